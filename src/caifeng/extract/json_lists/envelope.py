"""What a reply says around its rows: how many there are, and how to get more."""

from collections.abc import Iterator
from typing import Any

from caifeng.extract.json_lists.data import Path
from caifeng.extract.json_lists.keys import WORDS, has_role, plain, ranked

_PAGING = frozenset(WORDS["holder"]["paging"])


class Envelope:
    def __init__(self, data: Any, rows_at: Path) -> None:
        self.values: dict[str, Any] = {}
        for holder in _holders(data, rows_at):  # the nearer to the rows has the last word
            self.values.update(_stated(holder))

    def counted(self, role: str) -> tuple[str, int] | None:
        """The likeliest key of this role that holds a count, and the count."""
        texts = ((key, str(self.values[key])) for key in ranked(self.values, role))
        return next(((key, int(text)) for key, text in texts if text.isdecimal() and len(text) < 10), None)

    def count(self, role: str) -> int | None:
        return found[1] if (found := self.counted(role)) else None

    def flag(self, role: str) -> bool | None:
        return next((value for key in ranked(self.values, role) if isinstance(value := self.values[key], bool)), None)

    @property
    def has_more(self) -> bool | None:
        if self.next_link:
            return True
        if (is_last := self.flag("is_last")) is not None:
            return not is_last
        if (has_more := self.flag("has_more")) is not None:
            return has_more
        # A null link is the end, but a null number may just be one that was never worked out.
        links = [key for key in ranked(self.values, "next") if plain(key) != "nextpage"]
        return False if links and not any(self.values[key] for key in links) else None

    @property
    def next_link(self) -> str | None:
        links = (self.values[key] for key in ranked(self.values, "next"))
        return next((link for link in links if isinstance(link, str) and ("?" in link or "/" in link)), None)

    @property
    def cursor(self) -> tuple[str, Any] | None:
        return next(((key, self.values[key]) for key in ranked(self.values, "cursor") if self.values[key]), None)

    @property
    def is_failure(self) -> bool:
        outcome = next((self.values[key] for key in ranked(self.values, "outcome")), True)
        return str(outcome).lower() not in WORDS["paging"]["successes"]

    @property
    def has_vacancy(self) -> bool:
        """Whether it has a key for rows with nothing under it: `"data": null`."""
        return any(plain(key) in WORDS["holder"]["rows"] and not value for key, value in self.values.items())


def _holders(data: Any, path: Path) -> Iterator[dict[str, Any]]:
    for key in (*path, ""):
        if not isinstance(data, dict):
            return
        yield data
        data = data.get(key)


def _stated(holder: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in holder.items():
        if not value or not isinstance(value, dict | list):
            yield key, value
        elif isinstance(value, dict) and has_role(key, "total", "next"):
            yield key, value.get("value", value.get("href"))
        elif isinstance(value, dict) and (plain(key) in _PAGING or plain(key).startswith("pag")):
            yield from _stated(value)
