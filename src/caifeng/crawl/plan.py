"""What a run sets out to read, of all that earlier runs have left in the frontier."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from caifeng.crawl.agenda import FINAL_KINDS
from caifeng.crawl.frontier import Entry, Link
from caifeng.crawl.options import Options
from caifeng.crawl.quick import resting
from caifeng.crawl.reasons import FILTERED, may_change
from caifeng.crawl.work import Work
from caifeng.extract.documents import ocr_available
from caifeng.extract.links import is_column_name
from caifeng.urls import digest, page_key

_STALE = timedelta(hours=1)


def set_out(work: Work) -> None:
    _queue_pages(work)
    _apply_choices(work)
    _add_kinds(work)


def _queue_pages(work: Work) -> None:
    start = Link(work.target.url, "start")
    known = work.agenda.entries.get(start.key)
    if work.options.rechecks_recent:
        _recheck_recent(work)
    if work.options.is_recheck_alone:
        return
    if work.options.retry and known and known.kind and known.state not in ("failed", "waiting"):
        _retry(work, known)
    else:
        _revisit(work)
        work.agenda.offer(start)


def _revisit(work: Work) -> None:
    """Whatever earlier runs left undone, and the pages that may have changed since."""
    agenda, now = work.agenda, datetime.now(UTC)
    agenda.resting = resting(work, now) if work.options.quick and not work.options.rechecks_all else set()
    for entry in _admitted(work):
        if entry.state == "waiting":
            agenda.queue(entry, last=entry.has_failed or entry.is_recheckable)
        elif work.search and not (work.options.rechecks_all and entry.fingerprint):
            continue  # what the engines no longer give isn't asked for again
        elif entry.link.role == "map":
            if _is_map_due(entry, work, now):
                agenda.queue(entry, last=True)
        elif entry.key not in agenda.resting and (may_change(entry.reason) or _is_due(entry, work.options, now)):
            # Last, or a few pages that always fail would end every run before it got anywhere.
            agenda.queue(entry, last=True)


def _retry(work: Work, start: Entry) -> None:
    """The rest of the last reading is taken over as it stands, so that the report still tells of the whole source."""
    for entry in _admitted(work):
        is_current = entry.run >= start.run
        if entry.state == "waiting" or (is_current and (entry.state == "failed" or "why" in entry.facts)):
            work.agenda.queue(entry)
        elif is_current and not entry.in_run:
            work.agenda.carry(entry)


def _recheck_recent(work: Work) -> None:
    """Only what the budget pays for is queued, so nothing is left waiting."""
    agenda, entries = work.agenda, list(_admitted(work))
    if begun := [entry for entry in entries if entry.in_run and entry.rechecked >= work.began.timestamp()]:
        for entry in begun:
            if entry.state == "waiting":
                agenda.queue(entry, last=True)
        return
    first_day = work.today - timedelta(days=min(work.options.recheck_days or 0, work.today.toordinal() - 1))
    recent = {entry.key: [entry] for entry in entries if entry.is_recheckable and entry.day >= first_day.isoformat()}
    for entry in entries:
        if entry.kind == "part" and entry.link.parent in recent:
            recent[entry.link.parent].append(entry)
    newest_first = sorted(recent.values(), key=lambda pages: pages[0].day, reverse=True)
    in_turn = [entry for pages in sorted(newest_first, key=lambda pages: pages[0].rechecked) for entry in pages]
    now = datetime.now(UTC).timestamp()
    for entry in in_turn[: work.options.max_pages]:
        entry.rechecked = now
        agenda.queue(entry, last=True)


def _apply_choices(work: Work) -> None:
    """Known articles that a changed choice of the user's bears on are read again from the archive."""
    target, options, site = work.target, work.options, work.site
    choices = {
        "articles": (target.wrapper_marks, target.focus),
        "files": (options.attachments, options.files, options.attachments and ocr_available()),
    }
    applied = {name: digest(ascii(choice).encode()) for name, choice in choices.items()}
    changed = {name for name in applied if applied[name] != site.applied.get(name)}
    site.applied = applied
    work.keep_site()
    for entry in work.agenda.entries.values() if changed else ():
        is_concerned = "articles" in changed or "has_files" in entry.facts
        if is_concerned and entry.kind == "article" and _may_reread(entry) and entry.state not in ("waiting", "failed"):
            work.agenda.reread(entry)


def _add_kinds(work: Work) -> None:
    """Pages that yielded a kind of record which was not wanted then, and is now, are read from the archive."""
    wanted = work.options.kinds
    for entry in work.agenda.entries.values():
        lacks = any(not is_kept and (kind in wanted or not wanted) for kind, is_kept in entry.kinds.items())
        if lacks and _may_reread(entry) and entry.state in ("stored", "unchanged"):
            work.agenda.reread(entry)


def _may_reread(entry: Entry) -> bool:
    """A changed choice doesn't send for every article whose copy has expired, only for those that it left out."""
    is_left_out = entry.reason is not None and entry.reason.code in FILTERED
    return bool(entry.address) and (is_left_out or not entry.is_expired)


def _admitted(work: Work) -> Iterator[Entry]:
    for entry in work.agenda.entries.values():
        if work.chosen.admits(entry.link):
            yield entry
        elif entry.in_run and entry.state == "waiting":  # its column was unticked during a break in this run
            entry.in_run = False
            work.agenda.batch.entries[entry.key] = entry


def _is_due(entry: Entry, options: Options, now: datetime) -> bool:
    link = entry.link
    if entry.kind == "article" and _may_move_on(entry) and not entry.in_run and entry.state != "failed":
        return True
    if entry.withdrawn and options.rechecks_all and not entry.in_run:
        return True
    if entry.state not in ("stored", "unchanged") or link.is_carried:
        return False
    if entry.kind == "file" and _is_wanted_anew(entry, options):
        return True
    if entry.kind in FINAL_KINDS:
        return not entry.in_run and (options.rechecks_all or _may_move_on(entry))
    # A later page's address may move, and a twin's may hold a session id, so they are found afresh.
    is_first_page = link.role not in ("next", "page") and "twin_of" not in entry.whole
    if not entry.in_run:
        return is_first_page
    # The run was broken off. Under a cap, reading every column's first page each time might never let it end.
    is_stale = entry.fetched is not None and now - entry.fetched > _STALE
    return is_stale or (is_first_page and entry.kind in ("home", "list") and options.max_pages is None)


def _is_map_due(entry: Entry, work: Work, now: datetime) -> bool:
    """A library has thousands of links, and each check is a request."""
    if entry.in_run or not (entry.facts.get("descriptions") and work.options.keeps("map")):
        return False
    rest = timedelta(days=work.limits.days_between_map_checks)
    return not work.options.quick or entry.fetched is None or now - entry.fetched >= rest


def _may_move_on(entry: Entry) -> bool:
    """A menu's address may show a column's only article, or lead to the latest one or the latest edition."""
    link = entry.link
    return link.role == "menu" and (
        entry.kind == "edition" or is_column_name(link.label) or page_key(entry.address) != entry.key
    )


def _is_wanted_anew(entry: Entry, options: Options) -> bool:
    is_unsaved = bool(options.files) and not entry.facts.get("saved", "").startswith(options.files)
    return is_unsaved or (options.attachments and entry.facts.get("is_unread", False))
