"""The options of `caifeng crawl` that are saved on its sources."""

import re
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import available_timezones

from caifeng.limits import Limits
from caifeng.records import Problem
from caifeng.urls import origin_of, spellings, typed_address

if TYPE_CHECKING:
    from caifeng.store.models import Source
    from caifeng.tables.site_list import SiteEntry


class Strategy(StrEnum):
    columns = "columns"
    breadth = "breadth"
    depth = "depth"
    best = "best"


@dataclass(frozen=True, slots=True)
class SourceSettings:
    """Each is None when it wasn't given, and so keeps its saved value."""

    zone: str | None
    login: dict[str, str] | None
    json_list: dict[str, str] | None
    focus: dict[str, object] | None
    wrappers: dict[str, str]

    def check(self, entries: list["SiteEntry"]) -> None:
        if self.zone is not None and self.zone not in available_timezones():
            raise Problem("cli.bad_zone", value=self.zone)
        if (self.login or self.json_list) and len(entries) != 1:
            raise Problem("cli.one_source_only")
        if self.login and "://" not in entries[0].url:
            raise Problem("cli.login_needs_scheme")

    def save(self, entry: "SiteEntry") -> "Source":
        from caifeng.store.sources import save_source, set_focus
        from caifeng.store.wrappers import give_wrapper

        source = save_source(entry, zone=self.zone, login=self.login, json_list=self.json_list)
        set_focus(source, self.focus or {})
        for name, text in self.wrappers.items():
            give_wrapper(source, name, text)
        return source


def column_addresses(typed: list[str], entries: list["SiteEntry"]) -> list[str]:
    """Each is a whole address, or a path on the one site."""
    if typed and len(entries) != 1:
        raise Problem("run.columns_of_one_site")
    return [_column_address(text.strip(), spellings(entries[0].url)[0]) for text in typed]


def _column_address(text: str, site: str) -> str:
    address = typed_address(origin_of(site) + text if re.match(r"/(?!/)", text) else text)
    if address is None:
        raise Problem("run.bad_column", value=text)
    return spellings(address)[0]


def json_list(list_url: str | None, **templates: str | None) -> dict[str, str] | None:
    stated = {name: template for name, template in templates.items() if template}
    if not list_url:
        if stated:
            raise Problem("cli.needs_list_url")
        return None if list_url is None else {}
    from caifeng.extract.json_lists import Recipe

    Recipe.stated(list_url, **stated)
    return {"list_url": list_url, **stated}


def focus(topic: str | None, keywords: list[str] | None, strategy: Strategy | None) -> dict[str, object] | None:
    if topic and any(keywords or ()):
        raise Problem("cli.topic_or_keywords")
    given: dict[str, object] = {"strategy": strategy.value} if strategy else {}
    if topic is not None or keywords is not None:
        words = [word.strip() for text in keywords or () for word in re.split(r"[,，、;；]", text)]
        given |= {"topic": topic, "keywords": list(filter(None, words))}
    return given or None


def wrapper_files(paths: list[Path], limits: Limits) -> dict[str, str]:
    """Each file's text by the wrapper's name. A bad one is refused before anything is fetched."""
    from caifeng.cli.wrapper import read_wrapper

    read = [(path, *read_wrapper(path, limits)) for path in paths]
    return {(wrapper.name or path.stem)[:200]: text for path, wrapper, text in read}
