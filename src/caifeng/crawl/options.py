"""What the user asks of one run, and what the operator sets for all of them."""

import os
import re
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Self

from caifeng import __version__
from caifeng.limits import DEFAULTS, Limits
from caifeng.records import Problem


@dataclass(frozen=True, slots=True)
class Options:
    since: date | None = None
    max_pages: int | None = None
    depth: int | None = None
    include: list[str] = field(default_factory=list)
    exclude: list[str] = field(default_factory=list)
    delay: float | None = None
    outside: bool = False  # fetch the rows that lead to other sites
    recheck: bool = False  # fetch known articles again
    accept_certificate: bool = False
    own_host: bool = False  # the operator gave the address, so it may be a private one


@dataclass(frozen=True, slots=True)
class Settings:
    limits: Limits = DEFAULTS
    contact: str = ""
    intranet: tuple[str, ...] = ()
    robots_exempt: tuple[str, ...] = ()
    vocabulary: str = ""  # the text of the user's own word file

    @classmethod
    def from_environment(cls, home: Path) -> Self:
        return cls(
            limits=Limits.from_environment(),
            contact=os.environ.get("CAIFENG_CONTACT", ""),
            intranet=_names("CAIFENG_INTRANET"),
            robots_exempt=_names("CAIFENG_ROBOTS_EXEMPT"),
            vocabulary=_own_words(home / "vocabulary.toml"),
        )

    @property
    def user_agent(self) -> str:
        contact = re.sub(r"[^ -~]|[()]", "", self.contact).strip()
        return f"Mozilla/5.0 (compatible; caifeng/{__version__}{f'; +{contact}' if contact else ''})"


def _names(variable: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\s,;，；]+", os.environ.get(variable, "").lower()))


def _own_words(path: Path) -> str:
    if not path.is_file():
        return ""
    from caifeng.tables.text_file import decode

    if (text := decode(path.read_bytes())) is None:
        raise Problem("cli.not_text", file=str(path))
    return text
