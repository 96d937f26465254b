"""Settling the pages that could not be read, and telling when a site has failed too often to go on."""

from caifeng.crawl.columns import Columns
from caifeng.crawl.frontier import Entry
from caifeng.crawl.keeper import Keeper
from caifeng.crawl.reasons import BEYOND_REACH, NEEDS_BROWSER, ROW_IS_KEPT, UNREMARKABLE
from caifeng.crawl.work import Work
from caifeng.records import Note


class Failures:
    def __init__(self, work: Work, keeper: Keeper, columns: Columns) -> None:
        self._work = work
        self._keeper = keeper
        self._columns = columns
        self._start_fault: Note | None = None
        self._in_a_row: list[Note] = []
        self._failed_columns: set[str] = set()  # of those

    def __bool__(self) -> bool:
        return bool(self._in_a_row)

    def clear(self) -> None:
        self._in_a_row.clear()
        self._failed_columns.clear()

    def reason_to_stop(self) -> list[Note]:
        limits, failures = self._work.limits, self._in_a_row
        if failures and failures[-1].code in ("page.paused", "page.site_down"):
            return [failures[-1]]
        if self._start_fault:
            return [self._start_fault]
        challenges = sum(failure.code == "page.challenge" for failure in failures)
        if failures and (len(failures) >= limits.failures_in_a_row or challenges >= limits.challenges_in_a_row):
            return [Note("run.gave_up", {"count": len(failures)}), failures[-1]]
        return []

    def add(self, entry: Entry, reason: Note) -> None:
        link = entry.link
        is_own = link.role == "start" or link.step or link.detail or self._work.is_on_site(link.url)
        if reason.code in ROW_IS_KEPT or not is_own:
            self._keeper.keep_row(entry, link.url)
        is_skipped = reason.code in UNREMARKABLE or reason.code == "page.robots"
        self._work.agenda.settle(entry, "skipped" if is_skipped else "failed", reason)
        if reason.code == "page.no_edition":
            self._pass_day(entry)
        if link.role == "start" and reason.code not in NEEDS_BROWSER:
            self._start_fault = reason
        if is_own and not (is_skipped or entry.reread) and reason.code not in BEYOND_REACH | ROW_IS_KEPT:
            self._count(entry, reason)

    def _pass_day(self, entry: Entry) -> None:
        link = entry.link
        entry.kind = "edition"  # a day that has passed is not asked for again
        entry.facts = {"last_of": link.idle} if link.idle >= self._work.limits.days_without_edition else {}
        self._columns.day_before(link, link.idle)

    def _count(self, entry: Entry, reason: Note) -> None:
        entry.has_failed = True
        self._in_a_row.append(reason)
        self._failed_columns.add(entry.link.column)
        # One closed column, such as a campus's own notices, must not cost the rest of the site.
        is_long = len(self._in_a_row) >= self._work.limits.failures_in_a_row
        if is_long and len(self._failed_columns) == 1 and self._work.agenda.put_off(entry.link.column):
            del self._in_a_row[1:]
