"""A listed map's file: checked for being there, and downloaded only on request."""

import asyncio
import re
from dataclasses import replace
from pathlib import Path

from caifeng.crawl.fetcher import Fetcher, redirect_target
from caifeng.crawl.files import Files
from caifeng.crawl.frontier import Entry
from caifeng.crawl.maps.shelf import LISTED, keep_file
from caifeng.crawl.visit import Visitor
from caifeng.crawl.work import Work
from caifeng.extract.documents import file_name
from caifeng.extract.links import is_file
from caifeng.net.client import Call, Reply
from caifeng.records import Note, Problem

_START = 1024  # bytes, enough to tell a file from a page that stands in its place
_MARKUP = re.compile(rb"(?i)<(?:!doctype html|html|head|body|script|title)\b")
_UNCHECKED = Note("page.map_unchecked")


class MapFiles:
    def __init__(self, work: Work, fetcher: Fetcher, visitor: Visitor, files: Files) -> None:
        self._work = work
        self._fetcher = fetcher
        self._visitor = visitor
        self._files = files

    async def visit(self, entry: Entry) -> None:
        """Settles the entry, or raises a `page.*` Problem."""
        if not entry.facts.get("descriptions"):
            return self._work.agenda.settle(entry, "skipped", LISTED)
        try:
            return await self._fetch(entry)
        except Problem as problem:
            if problem.note.code in ("page.robots", "page.outside", "page.bad_address"):
                return self._work.agenda.settle(entry, "skipped", _UNCHECKED)
            if problem.note.code in ("page.login", "page.forbidden"):
                raise Problem("page.closed") from problem
            if problem.note.code == "page.error_page" or problem.note.values.get("status") in (404, 410):
                self._mark(entry, is_dead=True)
            raise

    async def _fetch(self, entry: Entry) -> None:
        saved, folder = entry.facts.get("saved", ""), self._work.options.files
        is_wanted = bool(folder) and not (saved.startswith(folder) and Path(saved).is_file())
        await (self._save(entry) if is_wanted else self._check(entry))
        self._mark(entry, is_dead=False)
        self._work.agenda.settle(entry, "stored" if is_wanted else "unchanged")

    async def _check(self, entry: Entry) -> None:
        """Servers refuse HEAD in many ways, so only a GET of the file's start can show that it is gone."""
        call = Call(entry.link.url, _START, self._work.limits.page_seconds, keep_start=True)
        head = await self._follow(entry, replace(call, is_head=True))
        if head.status != 200 or "html" in head.headers.get("content-type", ""):
            headers = {"Range": f"bytes=0-{_START - 1}", "Accept-Encoding": "identity"}
            self._raise_if_absent(entry, await self._follow(entry, replace(call, headers=headers)))

    async def _save(self, entry: Entry) -> None:
        reply = await self._follow(entry, self._files.call(entry.link.url))
        self._raise_if_absent(entry, reply)
        disposition, media_type = (reply.headers.get(name, "") for name in ("content-disposition", "content-type"))
        name = file_name(reply.url, disposition, entry.link.label, media_type)
        entry.facts["saved"] = await asyncio.to_thread(self._files.save, name, reply.body)

    async def _follow(self, entry: Entry, call: Call) -> Reply:
        for _ in range(self._work.limits.redirects + 1):
            reply = await self._fetcher.get(call)
            if not (target := redirect_target(reply)):
                return reply
            if not self._work.may_fetch(entry.link, target):
                raise Problem("page.outside")
            call = replace(call, url=target)
        raise Problem("page.limit", name="redirects", value=self._work.limits.redirects)

    def _raise_if_absent(self, entry: Entry, reply: Reply) -> None:
        if reply.status not in (200, 206, 416):
            raise self._visitor.fault(reply)
        # An address such as download.jsp may rightly lead to a page.
        if is_file(entry.link.url) and _MARKUP.search(reply.body[:_START]):
            raise self._visitor.wall(reply) or Problem("page.error_page")

    def _mark(self, entry: Entry, is_dead: bool) -> None:
        if entry.withdrawn != is_dead:
            entry.withdrawn = is_dead
            entry.facts["died"] = self._work.began.timestamp() if is_dead else None
            keep_file(self._work, entry)
