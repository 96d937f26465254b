"""The pages that a wrapper command is given: files, folders of them, addresses, or a source's archive."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from caifeng.cli.common import is_file, read_file, terminal
from caifeng.crawl.glance import ONE_PAGE, Glance, glance
from caifeng.crawl.options import Options, Settings, Target
from caifeng.extract.page import ParsedPage
from caifeng.records import Note, Problem
from caifeng.store.database import open_store
from caifeng.urls import typed_address

_MOST_ARCHIVED = 300
_SUFFIXES = (".html", ".htm", ".shtml", ".xhtml")


def fetch_pages(addresses: Sequence[str], options: Options) -> list[Glance]:
    """At the pace, and under the contact, that the admin has set, and with the pauses that hosts have asked for."""
    open_store()
    from caifeng.store.collecting import office_settings
    from caifeng.store.frontier import HostTable

    return glance([Target(address) for address in addresses], options, office_settings(), HostTable())


def open_pages(names: Sequence[str], settings: Settings) -> dict[str, ParsedPage]:
    """By the name given. All the addresses are fetched in one go, because a process can fetch only once."""
    fetched = _fetched([name for name in dict.fromkeys(names) if not is_file(name)], settings)
    return {name: fetched.get(name) or _saved(Path(name), settings) for name in names}


def with_folders_opened(names: Iterable[str]) -> list[str]:
    found = []
    for name in names:
        if "://" not in name and Path(name).is_dir():
            found += sorted(str(path) for path in Path(name).rglob("*") if path.suffix.lower() in _SUFFIXES)
        else:
            found.append(name)
    return found


def archived_pages(source_names: Sequence[str], settings: Settings) -> list[ParsedPage]:
    if not source_names:
        return []
    open_store()
    from caifeng.store.pages import sample_of_archive
    from caifeng.store.sources import find_sources

    archived = (pair for source in find_sources(source_names) for pair in sample_of_archive(source.pk, _MOST_ARCHIVED))
    return [ParsedPage(content, url, settings.limits) for url, content in archived]


def _saved(path: Path, settings: Settings) -> ParsedPage:
    return ParsedPage(read_file(path, settings.limits, "page_bytes"), None, settings.limits)


def _fetched(names: list[str], settings: Settings) -> dict[str, ParsedPage]:
    addresses = [page_address(name) for name in names]
    if not addresses:
        return {}
    pages = {}
    for name, found in zip(names, fetch_pages(addresses, replace(ONE_PAGE, attachments=False)), strict=True):
        if not found.content:
            terminal.warn(found.entries[0].reason or Note("page.not_a_page"))
            raise Problem("cli.page_unread", value=name)
        pages[name] = ParsedPage(found.content, found.entries[0].address, settings.limits)
    return pages


def page_address(name: str) -> str:
    is_file_name = "/" not in name and name.lower().endswith(
        (*_SUFFIXES, ".pdf", ".doc", ".docx", ".xls", ".xlsx", ".txt")
    )
    if is_file_name or not (address := typed_address(name)):
        raise Problem("cli.no_such_page", value=name)
    return address
