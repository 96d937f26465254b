"""What every search engine is asked, and what it answers."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import ClassVar
from urllib.parse import urlencode

from caifeng.extract.page import ParsedPage
from caifeng.limits import Limits
from caifeng.net.client import Call, Reply
from caifeng.records import Problem
from caifeng.text.folding import HAN
from caifeng.text.web_query import WebQuery


@dataclass(frozen=True, slots=True)
class Question:
    query: WebQuery
    since: date | None
    until: date | None
    today: date
    zone: str

    @property
    def language(self) -> str | None:
        """Left to the engine, unless the words are Chinese. Kana tell Japanese from it."""
        words = self.query.plain
        return "zh-CN" if re.search(f"[{HAN}]", words) and not re.search("[ぁ-ヺ]", words) else None

    def recency(self, spans: Mapping[str, int]) -> str | None:
        """The shortest of an engine's spans, given in days, that reaches back to the start of the first day."""
        age = (self.today - self.since).days if self.since else None
        return next((name for name, days in spans.items() if age is not None and age < days), None)


@dataclass(frozen=True, slots=True)
class Hit:
    url: str
    title: str
    snippet: str = ""


@dataclass(frozen=True, slots=True)
class Answer:
    hits: list[Hit]
    silent: list[str] = field(default_factory=list)  # the engines behind this one that failed


class Engine(ABC):
    """One of these asks nothing itself. It raises an `engine.*` Problem for any reply that isn't a true answer."""

    name: ClassVar[str]
    usual_base: ClassVar[str] = ""
    is_api: ClassVar[bool] = False  # made for programs, and set up by the operator, so robots.txt is not its rule
    has_pages: ClassVar[bool] = True

    def __init__(self, base: str, key: str, limits: Limits) -> None:
        self.base, self._key, self._limits = (base or self.usual_base).rstrip("/"), key, limits

    @property
    def is_set_up(self) -> bool:
        return bool(self.base)

    @abstractmethod
    def ask(self, question: Question, page: int) -> Call: ...

    @abstractmethod
    def read(self, reply: Reply) -> Answer: ...

    def _get(self, path: str, **values: object) -> Call:
        query = urlencode({name: value for name, value in values.items() if value is not None})
        return Call(f"{self.base}{path}{'?' * bool(query)}{query}", self._limits.page_bytes, self._limits.page_seconds)

    def _fault(self, name: str, **values: object) -> Problem:
        return Problem(f"engine.{name}", engine=self.name, **values)


def plain_text(value: object) -> str:
    """Engines mark the words that matched, even in JSON."""
    text = value[:2000] if isinstance(value, str) else ""
    return " ".join((ParsedPage(text).tree.text() if "<" in text or "&" in text else text).split())[:300]
