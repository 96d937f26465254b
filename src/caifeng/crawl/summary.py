"""A run's report, from the state of its frontier."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import timedelta
from itertools import islice

from caifeng.crawl.frontier import Entry
from caifeng.crawl.maps.notes import CHANGES, GAP, map_notes
from caifeng.crawl.options import Options
from caifeng.crawl.reasons import FILTERED, GAPS, NEEDS_BROWSER, OUTCOMES, UNREMARKABLE, leaves_incomplete
from caifeng.extract.links import is_column_name
from caifeng.records import ColumnReport, MissedPage, Note, RunReport
from caifeng.urls import page_key

_NAMED_LINKS = 5
_NEWS = (*CHANGES, "run.new_sites")  # notes that tell of something new, though no record is


def summarise(report: RunReport, entries: Iterable[Entry], stop: list[Note], options: Options) -> RunReport:
    """Fill in a report that has the source's name and record counts. `stop` is why the run ended early."""
    known = {entry.key: entry for entry in entries}
    met = [entry for entry in known.values() if entry.in_run]
    states = Counter(entry.state for entry in met)
    report = replace(
        report,
        pages=len(met),
        stored=states["stored"],
        unchanged=states["unchanged"],
        skipped=states["skipped"],
        failed=states["failed"],
        waiting=states["waiting"],
        columns=list(_columns(met, known)),
        missed=[
            MissedPage(entry.link.url, entry.reason, entry.link.found_on)
            for entry in met
            if entry.reason and entry.reason.code not in UNREMARKABLE
        ],
    )
    outcome, notes = _verdict(report, met, stop, options)
    lost = [] if stop or options.is_recheck_alone else list(_lost_columns(met, options))
    maps = list(map_notes(known.values(), report.started.timestamp() if report.started else None))
    has_news = any(note.code in _NEWS for note in (*maps, *report.notes))
    outcome = "complete" if has_news and outcome == "nothing_new" else outcome
    has_gap = lost or any(note.code == GAP for note in maps)
    outcome = "gaps" if has_gap and outcome in ("complete", "nothing_new") else outcome
    notes += [*lost, *maps, *_reach(report, met, options), *_first_edition(known.values())]
    return replace(
        report, outcome=outcome, complete=outcome in ("complete", "nothing_new", "gaps"), notes=notes + report.notes
    )


def _verdict(report: RunReport, met: list[Entry], stop: list[Note], options: Options) -> tuple[str, list[Note]]:
    start = next((entry.reason for entry in met if entry.link.role == "start"), None)
    found = options.is_recheck_alone or any(_is_article(entry) or _is_answer(entry) for entry in met)
    if start and start.code != "page.duplicate" and not (start.code in NEEDS_BROWSER and found):
        return OUTCOMES.get(start.code, "unreachable"), [start]
    if stop:
        return _stopped_outcome(stop), [*stop, Note("run.waiting", {"count": report.waiting})]
    open_faults = Counter(page.reason.code for page in report.missed if leaves_incomplete(page.reason))
    notes = list(_notes(report, open_faults.total(), met))
    if not found:
        faults = open_faults or Counter(page.reason.code for page in report.missed if page.reason.code in OUTCOMES)
        if not faults:
            return "nothing_found", [
                Note("run.gone_silent" if report.held or report.items or report.maps else "run.nothing_found"),
                *notes,
            ]
        return OUTCOMES.get(faults.most_common(1)[0][0], "incomplete"), notes
    cuts = [column.why for column in report.columns if column.note and column.note.code == "run.column_cut"]
    is_broken = (
        any(note.code == "run.wrapper_broke" for note in report.notes) and Note("run.not_repaired") in report.notes
    )
    if is_broken:
        return "incomplete", notes
    if causes := {*open_faults, *(why.code if why else "" for why in cuts)}:
        return "needs_browser" if causes <= NEEDS_BROWSER else "incomplete", notes
    if any(column.note for column in report.columns) or any(page.reason.code in GAPS for page in report.missed):
        return "gaps", notes  # the site itself is short of them, so no later run would do better
    return ("complete" if report.new or report.changed else "nothing_new"), notes


def _stopped_outcome(stop: list[Note]) -> str:
    last = stop[-1].code
    if last == "run.interrupted":
        return "interrupted"
    return OUTCOMES.get(last, "unreachable") if last.startswith("page.") else "incomplete"


def _notes(report: RunReport, open_faults: int, met: list[Entry]) -> Iterator[Note]:
    yield from _engine_notes(met)
    skipped = Counter(entry.reason.code for entry in met if entry.reason)
    counts = {
        "run.failed_pages": open_faults,
        "run.off_topic": skipped["page.off_topic"],
        "run.withdrawn": skipped["page.withdrawn"],
        "run.barren": skipped["page.barren"],
        "run.columns_short": sum(column.note is not None for column in report.columns),
        "run.forbidden_pages": sum(page.reason.code == "page.robots" for page in report.missed),
        "run.dead_links": sum(page.reason.code in ("page.dead", "page.error_page") for page in report.missed),
    }
    yield from (Note(code, {"count": count}) for code, count in counts.items() if count)
    elsewhere = [e.link for e in met if e.link.role == "menu" and e.reason and e.reason.code == "page.outside"]
    if links := [f"{link.label} {link.url}" for link in elsewhere if is_column_name(link.label)][:_NAMED_LINKS]:
        yield Note("run.other_sites", {"links": "; ".join(links)})
    reasons = (*(page.reason for page in report.missed), *(column.why for column in report.columns))
    yield from islice((reason for reason in reasons if reason and reason.code in NEEDS_BROWSER), 1)


def _is_answer(entry: Entry) -> bool:
    """A search engine's, even if it has no results."""
    return "hits" in entry.facts and entry.is_list_page


def _engine_notes(met: list[Entry]) -> Iterator[Note]:
    yield from (entry.reason for entry in met if entry.reason and entry.reason.code.startswith("engine."))
    for entry in met:
        if _is_answer(entry) and entry.key == entry.link.column:
            values = {"engine": entry.facts["name"], "detail": "; ".join(entry.facts["silent"])}
            yield from [Note("engine.partly", values)] if entry.facts["silent"] else []
            yield from [] if entry.facts["hits"] else [Note("engine.no_results", values)]


def _lost_columns(met: list[Entry], options: Options) -> Iterator[Note]:
    """The ticked columns that showed no article."""
    if options.columns:
        lists = [entry for entry in met if entry.is_list_page or entry.fingerprint or entry.maps]
        shown = {key for e in lists for key in (e.key, e.link.column, page_key(e.address))}
        shown |= {entry.key for entry in met if "same_as" in entry.facts and entry.kind == "index"}
        shown |= {page_key(entry.link.found_on) for entry in met if entry.link.row or entry.link.role == "frame"}
        yield from (Note("run.column_lost", {"url": url}) for url in options.columns if page_key(url) not in shown)


def _reach(report: RunReport, met: list[Entry], options: Options) -> Iterator[Note]:
    """What a run that set out to read less than everything has read."""
    if options.rechecks_recent:
        since = report.started.timestamp() if report.started else 0
        count = sum(entry.is_recheckable and entry.rechecked >= since and entry.state != "waiting" for entry in met)
        yield Note("run.rechecked", {"count": count, "days": options.recheck_days})
    if options.retry:
        yield Note("run.retried")
    elif count := sum("rest" in entry.facts for entry in met):
        yield Note("run.quick", {"count": count})


def _first_edition(entries: Iterable[Entry]) -> Iterator[Note]:
    """Nothing tells a newspaper's first day from the end of a long break."""
    days = sorted((e for e in entries if e.kind == "edition" and e.link.date), key=lambda e: str(e.link.date))
    if days and (count := days[0].facts.get("last_of")) and (day := days[0].link.date):
        yield Note("run.first_edition", {"day": str(day + timedelta(days=count)), "count": count})


def _is_article(entry: Entry) -> bool:
    if entry.reason and entry.reason.code in FILTERED:
        return True  # left out by the user's choice, so not the site's silence
    if entry.reason and entry.reason.code == "page.robots":
        return False
    return entry.state != "failed" and (
        entry.kind in ("article", "redirect") or "row_kept" in entry.facts or bool(entry.items or entry.maps)
    )


def _columns(met: list[Entry], known: Mapping[str, Entry]) -> Iterator[ColumnReport]:
    pages: dict[str, list[Entry]] = defaultdict(list)
    for entry in met:
        if entry.is_list_page:
            pages[entry.facts["column"]].append(entry)
    unread = {
        entry.link.column: entry
        for entry in met
        if entry.link.role == "next" and (entry.reason or entry.state == "waiting")
    }
    # One column often has several addresses; the one that led furthest speaks for it.
    distinct: dict[str, str] = {}
    for key in sorted(pages, key=lambda key: -_page_count(pages[key])):
        opening = next((page.facts["opening"] for page in pages[key] if page.facts["rows"]), None)
        distinct.setdefault(opening or pages[key][0].facts["name"] or key, key)
    shown = set(distinct.values())
    return (_column(pages[key], known, unread.get(key)) for key in pages if key in shown)


def _column(pages: list[Entry], known: Mapping[str, Entry], unread: Entry | None) -> ColumnReport:
    """`unread` is the next page at which the column's reading stopped, if there is one."""
    keys = {key for page in pages for key in (*page.facts["rows"], *page.facts.get("rest", ()))}
    rows, reached = [known[key] for key in keys if key in known], _page_count(pages)
    held = sum(_holds_record(row, known) for row in rows)
    listed = next((page.facts["total"] for page in pages if page.facts.get("total")), None)
    page_count = max(page.facts.get("page_count") or 0 for page in pages)
    is_filtered = unread is not None or any(row.reason and row.reason.code in FILTERED for row in rows)
    note = why = None
    if cut := next((page for page in pages if page.facts.get("cut")), None):
        note, why = Note("run.column_cut"), Note(*cut.facts["why"]) if "why" in cut.facts else None
    elif unread and unread.reason and unread.reason.code not in UNREMARKABLE:
        note, why = Note("run.column_broken"), unread.reason
    elif listed and len(rows) < listed and not is_filtered:
        note = Note("run.column_short", {"listed": listed, "reached": len(rows)})
    elif not listed and reached < page_count and not is_filtered and not any(page.link.step for page in pages):
        note = Note("run.column_few_pages", {"listed": page_count, "reached": reached})
    return ColumnReport(pages[0].facts["name"], pages[0].address or pages[0].link.url, reached, held, listed, note, why)


def _page_count(pages: list[Entry]) -> int:
    """With those that a quick revisit had no need to read again."""
    return len(pages) + sum(page.facts.get("rest_pages", 0) for page in pages)


def _holds_record(entry: Entry, known: Mapping[str, Entry]) -> bool:
    for _ in range(3):  # a redirect to a copy of the original
        if entry.has_records or "row_kept" in entry.facts:
            return True
        entry = known.get(entry.facts.get("same_as", ""), entry)
    return False
