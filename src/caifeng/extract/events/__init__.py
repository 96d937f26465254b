"""The events that a notice announces or a report tells of, each value with its place in the text."""

from caifeng.extract.events.reader import read_activities
from caifeng.extract.events.words import EventWords, load_event_words

__all__ = ["EventWords", "load_event_words", "read_activities"]
