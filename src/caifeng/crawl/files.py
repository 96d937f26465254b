"""Files that are attached to an article or listed as one: read for their text, and saved on request."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from itertools import count
from pathlib import Path

from caifeng.crawl.frontier import Entry
from caifeng.crawl.keeper import Keeper
from caifeng.crawl.visit import Arrival, note_validators
from caifeng.crawl.work import Work
from caifeng.extract.documents import file_name, is_readable, ocr_available, read_document
from caifeng.net.client import Call
from caifeng.records import Document, Note
from caifeng.tables.export.files import aside, explained
from caifeng.urls import site_of

_READER = ThreadPoolExecutor(1, "documents")  # PDFium allows one thread, and the other runs must not wait for it
_NO_TEXT = ("audio/", "video/", "application/x-rar", "application/x-7z")


class Files:
    def __init__(self, work: Work, keeper: Keeper) -> None:
        self._work = work
        self._keeper = keeper

    def call(self, url: str) -> Call:
        """A file that is neither read nor saved is only checked for being there."""
        limits, options = self._work.limits, self._work.options
        has_text = options.attachments and (is_readable(url) is not False or ocr_available())

        def wanted(content_type: str) -> bool:
            return "html" in content_type or bool(options.files) or (has_text and not content_type.startswith(_NO_TEXT))

        return Call(url, limits.attachment_bytes, limits.attachment_seconds, "attachment_bytes", wanted=wanted)

    async def take(self, entry: Entry, arrival: Arrival) -> None:
        work, link = self._work, entry.link
        if link.role != "attachment" and not link.row:
            entry.kind = "file"
            work.agenda.settle(entry, "skipped", Note("page.not_a_page"))
            return
        if arrival.unchanged:
            document, is_new = await self._keeper.document_of(entry), False
        else:
            document = await self._read(entry, arrival)
            is_new = work.archive(entry, json.dumps(asdict(document)).encode(), arrival.url)
            note_validators(entry, arrival)
        entry.kind = "file"
        entry.withdrawn &= entry.reread
        work.agenda.settle(entry, "stored" if is_new or entry.reread else "unchanged")
        self._keeper.keep_row(entry, arrival.url, document)
        if is_new and (parent := work.agenda.entries.get(link.parent)):
            work.agenda.reread(parent)

    async def _read(self, entry: Entry, arrival: Arrival) -> Document:
        entry.facts["is_unread"] = not self._work.options.attachments
        if not arrival.content or not arrival.reply:
            return Document()
        headers, options = arrival.reply.headers, self._work.options
        name = file_name(
            arrival.url, headers.get("content-disposition", ""), entry.link.label, headers.get("content-type", "")
        )
        if options.files:
            entry.facts["saved"] = await asyncio.to_thread(self.save, name, arrival.content)
        if not options.attachments:
            return Document()
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(
            _READER, read_document, arrival.content, name, self._work.limits, ocr_available()
        )

    def save(self, name: str, content: bytes) -> str:
        """Never over another file: many are called 附件1.doc."""
        folder = Path(self._work.options.files, site_of(self._work.target.url).replace(":", "_"))
        stem, suffix = Path(name).stem, Path(name).suffix
        with explained(folder):
            folder.mkdir(parents=True, exist_ok=True)
            paths = (folder / (f"{stem} ({number}){suffix}" if number > 1 else name) for number in count(1))
            path = next(path for path in paths if not path.exists() or path.read_bytes() == content)
            with aside(path) as draft:
                draft.write_bytes(content)
        return str(path)
