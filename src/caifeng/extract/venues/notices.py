"""One article's account of one event, and the traits by which two accounts are compared."""

import re
from dataclasses import dataclass
from datetime import date

from caifeng.extract.profiles.numbers import number_value
from caifeng.extract.profiles.words import word_pattern, words
from caifeng.extract.vocabulary import load
from caifeng.records import Activity

_LONGEST_NAME = 120

_WORDS = load("venue")["linking"]
_RESCHEDULED = word_pattern(_WORDS["rescheduled"])
_NUMBER = r"([\d零一二三四五六七八九十百]{1,6})"
_COUNTED = rf"第 ?{_NUMBER} ?({words(_WORDS['serial_units'])})"
_SERIAL = re.compile(rf"{_COUNTED}|[（(]{_NUMBER}[）)]|{words(_WORDS['english_serials'])} ?(\d{{1,4}})")
_PADDING = re.compile(rf"{words(_WORDS['padding'])}|[\W_]")
_NAME_PART = re.compile(r"[^“”\"《》「」【】：:—|｜·]+")


@dataclass(frozen=True, slots=True)
class Notice:
    url: str
    title: str | None
    published: date | None
    activity: Activity

    @property
    def reschedules(self) -> bool:
        return bool(_RESCHEDULED.search(self.title or ""))


def bare_name(name: str) -> str:
    """A name without its punctuation, serial number and words such as 活动."""
    return _PADDING.sub("", _SERIAL.sub("", name[:_LONGEST_NAME])).lower()


def name_parts(name: str) -> set[str]:
    """The name and each piece of it, such as a series and a topic, that another notice may use alone."""
    parts = _NAME_PART.findall(name[:_LONGEST_NAME])
    return {bare for part in {name, *parts} if len(bare := bare_name(part)) > 1}


def serials(notice: Notice) -> dict[str, float]:
    """{"期": 3} for 第三期, in the event's name or else its title."""
    found = _SERIAL.findall(f"{notice.title or ''}\n{notice.activity.name or ''}")
    return {unit: number_value(counted or bracketed or english) for counted, unit, bracketed, english in found}
