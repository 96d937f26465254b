"""A quick revisit: what each column held when it was last read to its end, and which pages need no request."""

from collections import defaultdict
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta

from caifeng.crawl.frontier import Entry
from caifeng.crawl.reasons import leaves_incomplete
from caifeng.crawl.work import Work
from caifeng.extract.links import is_column_name
from caifeng.urls import page_key

_DEAD_ROW_REST = timedelta(hours=1)  # a list is often published a little before its article
_DEAD_LINK_REST = timedelta(days=1)
_PUT_OFF = ("page.excluded", "page.too_deep", "page.not_asked", "page.robots")  # another run may read it


@dataclass(frozen=True, slots=True)
class Whole:
    """A column as it was when its last page was reached."""

    rows: list[str]
    pages: int
    total: int | None
    page_count: int
    newest: str  # its latest row's day
    since: str  # the day before which nothing was wanted
    at: float  # when every page of it was last fetched
    is_cut: bool  # it has further pages whose addresses can't be worked out
    dead_ends: list[str] = field(default_factory=list)  # next pages that no run can read

    def has_nothing_beyond(self, pages: list[Entry], seen: set[str]) -> bool:
        """Whether the pages read so far account for all that has changed."""
        known, facts = set(self.rows), pages[-1].facts
        if not facts["rows"] or not known.issuperset(facts["rows"]):
            return False
        if max(page.facts["newest"] for page in pages) < self.newest:
            return False  # so far only pinned rows, or a list that runs from old to new
        found = len(seen - known)
        if facts["total"] and self.total:
            return int(facts["total"]) - self.total <= found  # else a back-dated row lies further on
        return bool(found) or (facts["page_count"] or 0) <= self.page_count


def whole_of(work: Work, column: str) -> Whole | None:
    """If this run may rely on it."""
    head, options = work.agenda.entries.get(column), work.options
    if not (options.quick and not options.rechecks_all and head and "rows" in head.whole):
        return None
    whole = Whole(**{name: value for name, value in head.whole.items() if name != "twin_of"})
    is_recent = work.began.timestamp() - whole.at < timedelta(days=work.limits.days_between_full_reads).total_seconds()
    return whole if is_recent and whole.since <= _since(work) else None


def stop_at(work: Work, page: Entry, whole: Whole, seen: set[str], pages_read: int) -> None:
    """The page stands for the rest of its column, and what was amiss there stays in the report."""
    rest = sorted(set(whole.rows) - seen)
    page.facts |= {"rest": rest, "rest_pages": max(whole.pages - pages_read, 0), "rest_at": whole.at}
    page.facts["cut"] |= whole.is_cut
    for key in (*rest, *whole.dead_ends):
        if (entry := work.agenda.entries.get(key)) and entry.reason and not entry.in_run:
            work.agenda.carry(entry)


def remember_columns(work: Work) -> None:
    """Note each column that this run has read to its end, and which of them only repeat another."""
    pages: dict[str, list[Entry]] = defaultdict(list)
    unread: dict[str, list[Entry]] = defaultdict(list)
    for entry in work.agenda.entries.values():
        if entry.in_run and entry.is_list_page:
            pages[entry.facts["column"]].append(entry)
        elif entry.in_run and entry.link.role in ("next", "page") and (entry.reason or entry.state == "waiting"):
            unread[entry.link.column].append(entry)
    firsts: dict[tuple[str, str], str] = {}
    for column in sorted(
        pages, key=lambda key: -len(pages[key]) - sum(p.facts.get("rest_pages", 0) for p in pages[key])
    ):
        if (head := work.agenda.entries.get(column)) and head.in_run and head.is_list_page:
            if _has_ended(pages[column], unread[column]):
                head.whole = asdict(_whole(work, pages[column], unread[column]))
            first = firsts.setdefault((head.facts["name"], head.facts["opening"] or column), column)
            head.whole.pop("twin_of", None)
            head.whole |= {"twin_of": first} if first != column and head.link.role != "start" else {}
            work.agenda.batch.entries[column] = head


def _has_ended(pages: list[Entry], unread: list[Entry]) -> bool:
    # Items move from page to page as a list grows, so a list of them is always read whole.
    if any("why" in page.facts or page.items for page in pages):
        return False
    reasons = [entry.reason for entry in unread]
    return all(reason and not leaves_incomplete(reason) and reason.code not in _PUT_OFF for reason in reasons)


def _whole(work: Work, pages: list[Entry], unread: list[Entry]) -> Whole:
    facts = [page.facts for page in pages]
    return Whole(
        rows=sorted({key for page in facts for key in (*page["rows"], *page.get("rest", ()))}),
        pages=len(facts) + sum(page.get("rest_pages", 0) for page in facts),
        total=next((page["total"] for page in facts if page["total"]), None),
        page_count=max(page["page_count"] or 0 for page in facts),
        newest=max(page["newest"] for page in facts),
        since=_since(work),
        at=min(page.get("rest_at", work.began.timestamp()) for page in facts),
        is_cut=any(page.get("cut") for page in facts),
        dead_ends=[entry.key for entry in unread if entry.link.role == "next"],
    )


def _since(work: Work) -> str:
    return work.options.since.isoformat() if work.options.since else ""


def resting(work: Work, now: datetime) -> set[str]:
    """The pages that neither list articles nor lead to a list, and were asked for not long ago."""
    entries = work.agenda.entries.values()
    hubs = {page_key(url) for url in {entry.link.found_on for entry in entries if _is_worth_a_hub(entry)}}
    longest = timedelta(days=work.limits.days_between_full_reads)
    rests = ((entry, _rest(entry, hubs, longest)) for entry in entries if entry.fetched)
    return {entry.key for entry, rest in rests if entry.fetched and now - entry.fetched < rest}


def _is_worth_a_hub(entry: Entry) -> bool:
    """Whether the page that led here may one day lead to more of the kind."""
    if entry.link.role in ("menu", "link", "frame") and "rows" in entry.facts:
        return "twin_of" not in entry.whole
    return entry.link.role in ("teaser", "link", "menu", "frame") and entry.has_records


def _rest(entry: Entry, hubs: set[str], longest: timedelta) -> timedelta:
    link, reason = entry.link, entry.reason
    if link.role in ("start", "next") or entry.state == "waiting" or entry.items or entry.maps or entry.held_back:
        return timedelta()
    if reason and (leaves_incomplete(reason) or reason.code in ("page.emptied", "page.robots")):
        return timedelta()
    if entry.state == "failed" or (reason and reason.code in ("page.not_there", "page.sign_in")):
        return _DEAD_ROW_REST if link.row else _DEAD_LINK_REST
    if "twin_of" in entry.whole or (reason and reason.code == "page.redirected" and not link.row):
        return _DEAD_LINK_REST
    is_promising = link.role == "menu" and is_column_name(link.label)
    is_hub = entry.key in hubs or page_key(entry.address) in hubs
    is_aside = entry.kind in ("other", "home", "shell") and "rows" not in entry.facts and not (reason or link.row)
    return longest if is_aside and not (is_promising or is_hub) else timedelta()
