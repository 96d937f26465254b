"""The tables, a module for each subject."""

from caifeng.store.models import (
    alerts,
    briefings,
    candidates,
    checks,
    errands,
    lessons,
    maps,
    probes,
    reading,
    schedules,
    tokens,
)
from caifeng.store.models.accounts import User
from caifeng.store.models.analysis import Analysis, Band, Fitted, Pending, SearchText, Story, ToneCorrection
from caifeng.store.models.hosts import Host, RobotsFile
from caifeng.store.models.pages import Archive, Page
from caifeng.store.models.records import Record
from caifeng.store.models.sources import Run, Source
from caifeng.store.models.topics import Mark, Match, Topic
from caifeng.store.models.wrappers import WrapperVersion

__all__ = [
    "Analysis",
    "Archive",
    "Band",
    "Fitted",
    "Host",
    "Mark",
    "Match",
    "Page",
    "Pending",
    "Record",
    "RobotsFile",
    "Run",
    "SearchText",
    "Source",
    "Story",
    "ToneCorrection",
    "Topic",
    "User",
    "WrapperVersion",
    "alerts",
    "briefings",
    "candidates",
    "checks",
    "errands",
    "lessons",
    "maps",
    "probes",
    "reading",
    "schedules",
    "tokens",
]
