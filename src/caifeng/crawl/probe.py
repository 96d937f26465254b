"""What a first look at a site says about collecting from it."""

from dataclasses import dataclass

from caifeng.crawl.glance import Glance
from caifeng.crawl.reasons import NEEDS_BROWSER, OUTCOMES
from caifeng.records import Note, Row

_SAMPLE_ROWS = 3
_UNREAD_LINKS = 60


@dataclass(frozen=True, slots=True)
class ProbedColumn:
    name: str
    url: str
    rows: list[Row]


@dataclass(frozen=True, slots=True)
class Probe:
    name: str
    url: str
    state: str  # an `outcome.*` message: `working`, `no_list`, or what stands in the way
    notes: list[Note]
    columns: list[ProbedColumn]
    unread: list[ProbedColumn]  # menu links that a full run would go on to


def judge(found: Glance) -> Probe:
    report = found.report
    columns = _columns(found) + _map_lists(found)
    waiting = (entry.link for entry in found.entries if entry.state == "waiting" and entry.link.role == "menu")
    unread = [ProbedColumn(link.label, link.url, []) for link in waiting if link.label][:_UNREAD_LINKS]
    start = [entry.reason for entry in found.entries if entry.link.role == "start" and entry.reason]
    walls = [page.reason for page in report.missed if page.reason.code in OUTCOMES]
    cut = [column.why for column in report.columns if column.why and column.why.code in NEEDS_BROWSER]
    if cut or (walls and not columns) or (start and not columns):
        reason = (cut or start or walls)[0]
        state, notes = OUTCOMES.get(reason.code, "unreachable"), [reason]
    elif columns:
        state, notes = "working", walls[:1]
    else:
        state, notes = "no_list", [Note("run.nothing_found")]
    return Probe(report.source, report.url, "no_list" if state == "nothing_found" else state, notes, columns, unread)


def _columns(found: Glance) -> list[ProbedColumn]:
    """A page of short blocks with no column of its own, such as a small site's home page, counts as one."""
    rows: dict[str, list[Row]] = {}
    for entry in found.entries:
        if (row := entry.link.row) and (entry.link.role == "row" or row.date):
            rows.setdefault(entry.link.column, []).append(row)
    known = {entry.key: entry for entry in found.entries}
    columns = [
        ProbedColumn(known[key].facts.get("name", ""), known[key].address or known[key].link.url, sample[:_SAMPLE_ROWS])
        for key, sample in rows.items()
        if key in known
    ]
    loose = [row for key, sample in rows.items() if key not in known for row in sample]
    return columns or ([ProbedColumn("", found.report.url, loose[:_SAMPLE_ROWS])] if loose else [])


def _map_lists(found: Glance) -> list[ProbedColumn]:
    """Each index page and service, with its first maps."""
    lists: dict[str, ProbedColumn] = {}
    for record in found.records:
        if record.kind == "map":
            url = record.fields.get("listed_on") or record.url
            rows = lists.setdefault(url, ProbedColumn(record.column, url, [])).rows
            rows += [Row(record.url, record.title or "")][: _SAMPLE_ROWS - len(rows)]
    return list(lists.values())
