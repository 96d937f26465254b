"""A web search's part of a run: asking each engine, offering its hits, and judging the pages that they lead to."""

from dataclasses import replace

from caifeng.crawl.columns import list_facts
from caifeng.crawl.engines import ENGINES
from caifeng.crawl.engines.engine import Answer, Engine, Hit, Question
from caifeng.crawl.engines.searxng import Searxng
from caifeng.crawl.fetcher import Fetcher
from caifeng.crawl.frontier import Entry, Link, Role
from caifeng.crawl.options import Settings
from caifeng.crawl.web_search import DEMO, WebSearch
from caifeng.crawl.work import Work
from caifeng.extract.documents import is_readable
from caifeng.extract.links import is_file
from caifeng.extract.page import ParsedPage
from caifeng.extract.reading import Reading
from caifeng.net.client import Call, Reply
from caifeng.records import Listing, Note, Problem, Row, Step
from caifeng.urls import page_key, site_of


def engine_for(name: str, settings: Settings) -> Engine:
    return ENGINES[name](settings.engines.get(name, ""), settings.engines.get(f"{name}_key", ""), settings.limits)


class Searcher:
    def __init__(self, work: Work, search: WebSearch, fetcher: Fetcher) -> None:
        self._work = work
        self._search = search
        self._fetcher = fetcher
        since = max(filter(None, (search.first_day(work.today), work.options.since)), default=None)
        self._question = Question(search.query, since, search.until, work.today, work.target.zone)

    async def take(self, entry: Entry) -> None:
        """The start, or one page of an engine's results."""
        if (step := entry.link.step) is None:
            entry.kind = "index"
            self._work.settle_unarchived(entry, b"")
            self._work.offer(self._page(name, 1) for name in self._search.engines)
            return
        engine = self._engine(step.reader)
        answer = await self._ask(step.reader, engine, step.number)
        hits = {page_key(hit.url): hit for hit in answer.hits if self._is_worth_fetching(hit, engine)}
        if answer.silent and not answer.hits and step.number == 1:
            raise Problem("engine.upstream", engine=engine.name, detail="; ".join(answer.silent))
        self._keep(entry, engine, list(hits.values()), answer)
        self._work.offer(self._link(hit, engine) for hit in hits.values())
        is_last = not engine.has_pages or step.number >= self._work.limits.result_pages
        if answer.hits and not is_last and not self._repeats(step, entry):
            self._work.offer([self._page(step.reader, step.number + 1)])

    def _engine(self, name: str) -> Engine:
        if name == DEMO:
            return Searxng(f"http://{self._search.host}", "", self._work.limits)
        return engine_for(name, self._work.settings)

    def _page(self, name: str, number: int) -> Link:
        first = Link(self._engine(name).base, "next", step=Step(name, self._search.url, self._search.url))
        return replace(first, column=first.key, step=Step(name, self._search.url, self._search.url, number))

    async def _ask(self, name: str, engine: Engine, number: int) -> Answer:
        if not engine.is_set_up:
            raise Problem("engine.not_set_up", engine=engine.name)
        # An address that the operator set may be a private one. That leave doesn't pass to the hits.
        fetcher = self._fetcher.trusting(engine.base) if self._work.settings.engines.get(name) else self._fetcher
        try:
            return engine.read(await _reply(fetcher, engine, engine.ask(self._question, number)))
        except Problem as problem:
            if problem.note.code not in ("page.robots", "page.paused"):
                raise
            raise Problem(problem.note.code.replace("page", "engine"), engine=engine.name) from problem

    def _is_worth_fetching(self, hit: Hit, engine: Engine) -> bool:
        if not (hit.title and hit.url.startswith(("http://", "https://")) and site_of(hit.url)):
            return False
        if is_file(hit.url) and not (is_readable(hit.url) and self._question.query.is_met_by(hit.title, hit.snippet)):
            return False
        return site_of(hit.url) == site_of(engine.base) or self._question.query.admits(hit.url)

    def _link(self, hit: Hit, engine: Engine) -> Link:
        """A page's own title and date count, never an engine's. A file has only the title that the engine gives."""
        role: Role = "row" if is_file(hit.url) else "hit"
        return Link(hit.url, role, hit.title, found_on=engine.base, column_name=site_of(hit.url), depth=1)

    def _keep(self, entry: Entry, engine: Engine, hits: list[Hit], answer: Answer) -> None:
        entry.kind = "list"
        self._work.settle_unarchived(entry, repr(answer.hits).encode(errors="replace"))
        entry.facts = list_facts(entry.link.column, engine.name, Listing([Row(h.url, h.title) for h in hits])) | {
            "opening": engine.name,  # two engines that agree are still two
            "hits": [[hit.url, hit.title, hit.snippet] for hit in hits],
            "silent": answer.silent,
            "cut": False,
        }

    def _repeats(self, step: Step, entry: Entry) -> bool:
        """An engine that has no more may give its last page again."""
        before = self._work.agenda.entries.get(self._page(step.reader, step.number - 1).key)
        return before is not None and before.digest == entry.digest


async def _reply(fetcher: Fetcher, engine: Engine, call: Call) -> Reply:
    if engine.is_api:
        return await fetcher.call_api(call)
    # A regional twin of the engine may answer, but its CAPTCHA isn't fetched.
    path = call.url.partition("?")[0].rpartition("/")[2]
    return await fetcher.follow(call, lambda url: url.partition("?")[0].endswith(f"/{path}"))


def reason_to_leave_out(work: Work, entry: Entry, page: ParsedPage, reading: Reading) -> Note | None:
    if (search := work.search) is None or entry.link.role != "hit" or entry.fingerprint:
        return None
    if not search.query.admits(entry.address):
        return Note("page.not_included")
    article = reading.article if reading.kind == "article" else None
    if article and not search.spans(article.published, work.today):
        return Note("page.too_old")
    title, body = (article.title or "", article.body) if article else (entry.link.label, _shown_text(page))
    return None if search.query.is_met_by(title, body) else Note("page.off_topic")


def _shown_text(page: ParsedPage) -> str:
    tree = page.tree.clone()
    tree.strip_tags(["script", "style"])
    return tree.text(separator=" ")
