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
from caifeng.urls import typed_address

RUNS_A_PROCESS = 100  # at once: a polite run is nearly idle
ENGINE_VARIABLES = {
    "searxng": "CAIFENG_SEARXNG_URL",
    "baidu_api_key": "CAIFENG_BAIDU_API_KEY",
    "baidu_api": "CAIFENG_BAIDU_API_URL",
    "baidu": "CAIFENG_BAIDU_URL",
    "sogou": "CAIFENG_SOGOU_URL",
    "bing": "CAIFENG_BING_URL",
}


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
    recheck_days: int | None = None  # with `recheck`: only the known articles of so many days
    columns: list[str] = field(default_factory=list)  # the addresses of the columns to keep to; none means all
    kinds: list[str] = field(default_factory=list)  # the kinds of record to keep; none means all
    quick: bool = False  # read each known column only as far as it shows something new
    retry: bool = False  # fetch only the pages that failed, and what they lead to
    accept_certificate: bool = False
    attachments: bool = True  # read the text of attached files
    files: str = ""  # a folder to save attached files in
    browser: bool = True
    only: list[str] = field(default_factory=list)  # for a short look: the roles of the links to follow
    own_host: bool = False  # the operator gave the address, so it may be a private one

    def keeps(self, kind: str) -> bool:
        return not self.kinds or kind in self.kinds

    @property
    def rechecks_all(self) -> bool:
        return self.recheck and self.recheck_days is None

    @property
    def rechecks_recent(self) -> bool:
        """Then `max_pages` is the budget for that, and no cap on the run."""
        return self.recheck and self.recheck_days is not None

    @property
    def is_recheck_alone(self) -> bool:
        """Such a run reads no list."""
        return self.rechecks_recent and not self.quick


@dataclass(frozen=True, slots=True)
class Target:
    """A source, as the crawler needs it."""

    url: str
    name: str = ""
    zone: str = "Asia/Shanghai"
    json_list: dict[str, str] = field(default_factory=dict)  # the arguments of `Recipe.stated`
    wrappers: dict[str, str] = field(default_factory=dict)  # each one's file, by name
    wrapper_marks: dict[str, int] = field(default_factory=dict)  # changes when the user gives another, not on repair
    focus: dict[str, list[str]] = field(default_factory=dict)  # the arguments of `text.focus.Focus`
    strategy: str = ""  # `breadth`, `depth` or `best`; by default, column by column
    places: str = ""  # the office's changes to the table of places
    headers: dict[str, str] = field(default_factory=dict, repr=False)  # the user's own login


@dataclass(frozen=True, slots=True)
class Settings:
    limits: Limits = DEFAULTS
    contact: str = ""
    intranet: tuple[str, ...] = ()
    robots_exempt: tuple[str, ...] = ()
    browser: str = ""  # the program's path, if it isn't in a usual place
    vocabulary: str = ""  # the text of the user's own word file
    engines: dict[str, str] = field(default_factory=dict, repr=False)  # by the names of `ENGINE_VARIABLES`

    @classmethod
    def from_environment(cls, home: Path) -> Self:
        return cls(
            limits=Limits.from_environment(),
            contact=os.environ.get("CAIFENG_CONTACT", ""),
            intranet=_names("CAIFENG_INTRANET"),
            robots_exempt=_names("CAIFENG_ROBOTS_EXEMPT"),
            browser=os.environ.get("CAIFENG_BROWSER", ""),
            vocabulary=_own_words(home / "vocabulary.toml"),
            engines={
                name: checked_engine_setting(name, value, variable)
                for name, variable in ENGINE_VARIABLES.items()
                if (value := os.environ.get(variable, "").strip())
            },
        )

    @property
    def user_agent(self) -> str:
        contact = re.sub(r"[^ -~]|[()]", "", self.contact).strip()
        return f"Mozilla/5.0 (compatible; caifeng/{__version__}{f'; +{contact}' if contact else ''})"


def checked_engine_setting(name: str, value: str, called: str) -> str:
    """People paste the address of a page of results, and a key with the header's word before it."""
    if name.endswith("_key"):
        if not re.fullmatch(r"[!-~]+", key := value.removeprefix("Bearer ")):
            raise Problem("engine.bad_key", name=called)
        return key
    if "://" not in (address := typed_address(value) or ""):
        raise Problem("engine.bad_base", name=called)
    return re.sub(r"(?:/(?:search|s|web|v2/ai_search/web_search))?/?(?:[?#].*)?$", "", address, count=1)


def _names(variable: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\s,;，；]+", os.environ.get(variable, "").lower()))


def _own_words(path: Path) -> str:
    if not path.is_file():
        return ""
    from caifeng.tables.text_file import decode_short

    if (text := decode_short(path.read_bytes())) is None:
        raise Problem("cli.not_text", file=str(path))
    return text
