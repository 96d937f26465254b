"""Telling when two addresses give one article."""

import re
from collections import Counter, defaultdict

from caifeng.crawl.frontier import Entry
from caifeng.crawl.work import Work
from caifeng.extract.articles import read_article
from caifeng.records import Article
from caifeng.urls import digest

_SHORT_BODY = 200  # characters; below this, pictures and files help tell two articles apart
_SHORTEST_TELLING = 20
_SHARED = 0.8
_COMPARED = 3
_SAME_FILLERS = 3


class Copies:
    def __init__(self, work: Work) -> None:
        self._work = work
        self._by_heading: dict[str, dict[str, Entry]] = defaultdict(dict)
        self._fillers: Counter[str] = Counter()
        self._suspects: dict[str, list[Entry]] = defaultdict(list)  # new pages, kept until their words recur
        self.count = 0
        for entry in work.agenda.entries.values():
            if entry.fingerprint:
                self.add(entry, entry.fingerprint)
            if entry.filler:
                self._fillers[entry.filler] = _SAME_FILLERS

    def add(self, entry: Entry, mark: str) -> None:
        entry.fingerprint = mark
        self._by_heading[_heading(mark)][mark] = entry
        self.count += 1

    def remove(self, entry: Entry) -> None:
        if entry.fingerprint:
            self._by_heading[_heading(entry.fingerprint)].pop(entry.fingerprint, None)
            entry.fingerprint = ""
            self.count -= 1

    async def original_of(self, entry: Entry, article: Article, mark: str) -> Entry | None:
        """The entry with this very article or, under the same title and day, its print, whole-text or edited form."""
        namesakes = self._by_heading.get(_heading(mark), {})
        if mark in namesakes:
            return namesakes[mark]
        for other in list(namesakes.values())[:_COMPARED]:
            # What today's lists give two rows is two articles.
            if not (other.is_expired or (entry.link.role == other.link.role == "row" and other.in_run)):
                theirs = read_article(await self._work.archived_page(other), other.link.row, self._work.site.template)
                if _is_mostly_in(*sorted((article.body, theirs.body), key=len)):
                    return other
        return None

    def is_filler(self, entry: Entry, article: Article) -> bool:
        """A few words that page after page repeats under a new heading, such as a calendar's "no events today"."""
        was, entry.filler = entry.filler, ""
        if entry.link.row or not 0 < len(article.body) < _SHORT_BODY or article.images or article.attachments:
            return False
        mark = digest(article.body.encode(errors="replace"))
        if entry.reread:  # the archive has nothing new to say on that
            entry.filler = was
        elif not entry.kinds:
            self._suspect(entry, mark)
        return bool(entry.filler)

    def _suspect(self, entry: Entry, mark: str) -> None:
        self._fillers[mark] += 1
        if self._fillers[mark] <= _SAME_FILLERS:
            self._suspects[mark].append(entry)
            return
        entry.filler = mark
        for earlier in self._suspects.pop(mark, ()):
            earlier.filler, earlier.kinds = mark, {}
            self._work.agenda.reread(earlier)


def fingerprint(article: Article) -> str:
    """The same for one article under any of its addresses. Its first half is of the title and day alone."""
    content = [article.body]
    if len(article.body) < _SHORT_BODY:
        # By name alone: a relative picture has another address under each of the article's URLs.
        content += [url.rpartition("/")[2] for url in (*article.images, *article.attachments)]
    halves = (f"{article.title}|{str(article.published)[:10]}", "|".join(content))
    return "".join(digest(re.sub(r"\s", "", half).encode(errors="replace"))[:16] for half in halves)


def _heading(mark: str) -> str:
    return mark[:16]


def _is_mostly_in(shorter: str, longer: str) -> bool:
    lines = set(longer.split("\n"))
    shared = sum(len(line) + 1 for line in shorter.split("\n") if line in lines)
    return len(shorter) >= _SHORTEST_TELLING and shared >= _SHARED * len(shorter)
