"""Keeping to the columns that the user ticked."""

from collections.abc import Iterator
from dataclasses import replace

from caifeng.crawl.frontier import Entry, Link
from caifeng.extract.links import anchors, web_address
from caifeng.extract.page import ParsedPage
from caifeng.urls import page_key

_ALWAYS = ("start", "part", "attachment", "map")
_LEADS_ON = ("menu", "frame", "edition")


class Chosen:
    """With no address, every link is admitted."""

    def __init__(self, addresses: list[str]) -> None:
        self._addresses = {page_key(address): address for address in addresses}
        self._keys = set(self._addresses)  # and those of their frames, redirects and printed pages

    def __bool__(self) -> bool:
        return bool(self._addresses)

    def admits(self, link: Link) -> bool:
        if not self or link.role in _ALWAYS:
            return True
        is_shown = (
            link.role in ("row", "teaser", "frame", "edition", "service") and page_key(link.found_on) in self._keys
        )
        is_admitted = is_shown or link.column in self._keys or (link.role == "menu" and link.key in self._keys)
        if is_admitted and link.role in _LEADS_ON:
            self._keys.add(link.key)
        return is_admitted

    def holds(self, entry: Entry) -> bool:
        """Whether the page is a ticked column's own."""
        keys = {entry.key, page_key(entry.address)}
        if is_held := not self._keys.isdisjoint(keys):
            self._keys |= keys
        return is_held

    def links(self, start: Entry, page: ParsedPage, pattern: Link) -> Iterator[Link]:
        """To each column, under the name that the start page gives it."""
        named = ((web_address(page, anchor.href), anchor) for anchor in reversed(list(anchors(page))))
        labels = {page_key(url): anchor.label for url, anchor in named if url}
        for key, address in self._addresses.items():
            if key not in (start.key, page_key(start.address)):
                yield replace(pattern, url=address, role="menu", label=labels.get(key, ""), column=key)
