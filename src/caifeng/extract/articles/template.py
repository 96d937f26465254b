"""What a site repeats on its pages, and where it keeps their headlines and text."""

import re
from dataclasses import dataclass
from typing import Any, Self

from caifeng.extract.articles.lines import Box, Line

_DIGITS = re.compile(r"\d+")
_KEY_LENGTH = 80


@dataclass(frozen=True, slots=True)
class Template:
    lines: frozenset[str] = frozenset()  # by `line_key`
    names: frozenset[str] = frozenset()  # of the site and its columns, as <title> gives them
    files: frozenset[str] = frozenset()  # addresses of pictures and downloads
    headline: str = ""  # by `place_of`
    body: str = ""

    def to_data(self) -> dict[str, Any]:
        sets = {"lines": sorted(self.lines), "names": sorted(self.names), "files": sorted(self.files)}
        return {**sets, "headline": self.headline, "body": self.body}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        lines, names, files = (frozenset(data.get(name, ())) for name in ("lines", "names", "files"))
        return cls(lines, names, files, data.get("headline", ""), data.get("body", ""))


NO_TEMPLATE = Template()


def place_of(box: Box) -> str:
    """A box's address that holds across a site's pages: its last few tags, up to one with a name."""
    steps = []
    for outer in box.lineage():
        steps.append(".".join((outer.tag, *_DIGITS.sub("", outer.names).split()[:3])))
        if outer.names or len(steps) == 6:
            break
    return "<".join(steps)


def line_key(line: Line) -> str:
    """The place is part of the key, so that the footer's copy of a name doesn't condemn a sign-off."""
    return f"{place_of(line.box)}|{line.text[:_KEY_LENGTH]}"
