"""Keeping a page's records: one set for each article, with its further pages and files."""

import json
from dataclasses import replace
from datetime import date

from caifeng.crawl.columns import deeper
from caifeng.crawl.copies import Copies, fingerprint
from caifeng.crawl.frontier import Entry
from caifeng.crawl.harvest import Story, news_records, profile_record, row_story, without_event_day
from caifeng.crawl.work import Work
from caifeng.crawl.wrapping import NOT_WRAPPED, Wrapped
from caifeng.extract.articles import read_article
from caifeng.extract.documents import is_readable, ocr_available
from caifeng.extract.events import load_event_words
from caifeng.extract.official import official_header
from caifeng.extract.page import ParsedPage
from caifeng.extract.parts import next_part
from caifeng.extract.reading import Reading
from caifeng.extract.venues import news_flags
from caifeng.records import Article, Document, Note, Record
from caifeng.urls import page_key, site_of, without_tracking

_POSTERS = 6  # pictures read for one notice; more make a gallery


class Keeper:
    def __init__(self, work: Work) -> None:
        self._work = work
        self._agenda = work.agenda
        self._words = load_event_words(work.settings.vocabulary)
        self._copies = Copies(work)
        self._holders = {
            str(e.items): key for key, e in work.agenda.entries.items() if e.items and "same_as" not in e.facts
        }

    @property
    def article_count(self) -> int:
        return self._copies.count

    async def keep_page(self, entry: Entry, page: ParsedPage, reading: Reading, wrapped: Wrapped = NOT_WRAPPED) -> None:
        self.forget(entry)
        url, column = without_tracking(entry.address), entry.link.column_name or page.meta.get("columnname", "")
        column = site_of(url) if entry.link.role == "hit" else column
        records = self._items(entry, wrapped, url, column)
        if reading.article:
            story = Story(url, wrapped.article(reading.article), column, wrapped=wrapped)
            if reading.kind == "article":
                if not await self._is_its_own(entry, story.article):
                    return
                story = replace(story, header=official_header(page))
                story = await self._with_parts(entry, story, next_part(page, reading.article, is_first=True))
                news = news_records(await self._with_files(entry, story), self._work.site.names, self._words)
                records += without_event_day(news, date.fromisoformat(entry.day) if entry.day else self._work.today)
            records += [] if self._work.search else self._profile(entry, story)
        self._keep(entry, records)

    def _keep(self, entry: Entry, records: list[Record]) -> None:
        """A kind that the page already has on record stays, whatever this run's choice."""
        wanted = self._work.options.kinds
        entry.kinds = {r.kind: not wanted or r.kind in wanted or entry.kinds.get(r.kind, False) for r in records}
        if records:
            entry.day = str(records[0].published or entry.day or self._work.today)[:10]
        kept = [record for record in records if entry.kinds[record.kind]]
        flagged = (replace(record, flags=[*record.flags, "withdrawn"]) for record in kept)
        self._agenda.batch.records[entry.key] = list(flagged) if entry.withdrawn else kept

    def _profile(self, entry: Entry, story: Story) -> list[Record]:
        rank, profile = profile_record(story, entry.link.label, self._work.site.names)
        if profile:
            entry.facts["introduction"] = rank
        return [profile] if profile else []

    def _items(self, entry: Entry, wrapped: Wrapped, url: str, column: str) -> list[Record]:
        """The same items at two addresses are kept at the first, unless that page is gone or has changed."""
        entry.items = wrapped.digests
        if not (records := wrapped.records(url, column)):
            return []
        other = self._agenda.entries[self._holders.setdefault(str(entry.items), entry.key)]
        if other is not entry and other.items == entry.items and not other.held_back:
            if other.kind == "article" or (other.in_run and other.state in ("stored", "unchanged")):
                entry.facts["same_as"] = other.key
                return []
            self.drop(other)
        self._holders[str(entry.items)] = entry.key
        return records

    def drop(self, entry: Entry) -> None:
        """For a page that has moved or is no longer listed: its items are elsewhere now."""
        self.forget(entry)
        self._agenda.batch.entries[entry.key] = entry

    def keep_row(self, entry: Entry, url: str, document: Document | None = None) -> bool:
        """Keep what a list says of a page that isn't read, or of a file. Returns whether there was a row to keep."""
        link = entry.link
        if (
            entry.fingerprint
            or entry.items
            or not link.label
            or not (link.role == "row" or (link.role == "teaser" and link.date))
        ):
            return False
        story = row_story(link, without_tracking(url), is_file=document is not None)
        story = replace(story, documents=[document]) if document else story
        self._keep(entry, news_records(story, self._work.site.names, self._words))
        entry.facts["row_kept"] = True
        return True

    def forget(self, entry: Entry) -> None:
        """Drop what the entry held, before it is read anew."""
        self._copies.remove(entry)
        entry.facts, entry.items = {}, {}
        self._agenda.batch.records[entry.key] = []

    async def _is_its_own(self, entry: Entry, article: Article) -> bool:
        """Otherwise the entry is skipped, as a copy or a filler."""
        mark, link = fingerprint(article), entry.link
        original = None if entry.withdrawn else await self._copies.original_of(entry, article, mark)
        if original and original.withdrawn and link.role == "row" and not entry.reread:
            original = None  # published again, at an address that works
        if original and link.role == "row" and original.link.role == "menu":
            # A menu's address shows something else tomorrow, so the row's is the one to keep.
            self.forget(original)
            self._skip_as_copy(original, entry)
        elif original:
            self._skip_as_copy(entry, original)
            if link.role == "row" and original.link.role != "row":  # it brings the row that the first lacked
                self._work.offer([replace(link, url=original.link.url)])
            return False
        elif self._copies.is_filler(entry, article):
            self._agenda.settle(entry, "skipped", Note("page.barren"))
            return False
        self._copies.add(entry, mark)
        return True

    def _skip_as_copy(self, entry: Entry, original: Entry) -> None:
        entry.facts["same_as"] = original.key
        self._agenda.settle(entry, "skipped", Note("page.duplicate"))

    async def _with_parts(self, entry: Entry, story: Story, url: str | None) -> Story:
        """Join the parts read so far. The first that isn't is offered, and has the article read again."""
        parts: list[Article] = []
        seen = {entry.key, page_key(entry.address)}
        while url and page_key(url) not in seen:
            if (known := self._agenda.entries.get(page_key(url))) and known.link.role == "row":
                break  # an article of its own
            part = self._agenda.offer(replace(entry.link, url=url, role="part", parent=entry.key, detail=None))
            if part.kind != "part" or len(parts) >= self._work.limits.article_parts:
                return replace(story, parts=parts, flags=["part_missing"])
            seen.add(part.key)
            page = await self._work.archived_page(part)
            article = read_article(page, entry.link.row, self._work.site.template)
            if all(article.body != known.body for known in (story.article, *parts)):  # a guessed page may be no new one
                parts.append(article)
            url = next_part(page, article, is_first=False)
        return replace(story, parts=parts)

    async def _with_files(self, entry: Entry, story: Story) -> Story:
        documents, flags = [], []
        if story.article.attachments or not story.article.body:
            entry.facts["has_files"] = True
        for url, name in self._files_of(story):
            if entry.lists_map(url):
                continue  # a record of its own, and often very large
            file = self._agenda.offer(
                replace(deeper(entry), url=url, role="attachment", label=name, parent=entry.key, depth=entry.link.depth)
            )
            if file.kind == "file" and file.address:
                documents.append(await self.document_of(file))
            elif file.kind != "file":
                flags = ["file_unread"]
        return replace(story, documents=documents, flags=[*story.flags, *flags])

    def _files_of(self, story: Story) -> list[tuple[str, str]]:
        options, article = self._work.options, story.article
        files = [
            pair
            for page in (article, *story.parts)
            for pair in zip(page.attachments, page.attachment_names, strict=True)
        ]
        is_poster = bool(article.images) and "poster_only" in news_flags(article, [])
        pictures = [url for url in article.images if not url.partition("?")[0].lower().endswith(".svg")]
        posters = [(url, article.title or "") for url in pictures[:_POSTERS]] if is_poster else []

        def is_wanted(url: str, is_picture: bool) -> bool:
            known = self._agenda.entries.get(page_key(url))
            if known and known.kind == "file":  # what was read once stays, whatever this run's options
                return True
            has_text = ocr_available() if is_picture else is_readable(url) is not False
            return (options.attachments and has_text) or (bool(options.files) and not is_picture)

        wanted = [pair for pair in files if is_wanted(pair[0], False)] + [p for p in posters if is_wanted(p[0], True)]
        return [(url, name) for url, name in wanted if url.lower().startswith(("http://", "https://")) and site_of(url)]

    async def document_of(self, entry: Entry) -> Document:
        return Document(**json.loads(await self._work.archived(entry)))
