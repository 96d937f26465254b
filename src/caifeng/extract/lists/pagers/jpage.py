"""jpage, the pager of Hanweb JCMS and TrueCMS. Rows come in batches, each a `<datastore>` of `<record>`s."""

import re
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import urlencode, urljoin

from caifeng.extract.lists.pagers.paging import ListPage, Paging, marks, unseen
from caifeng.extract.outline.scripts import stored_records
from caifeng.records import Listing, Row, Step

_NEXT_GROUP = re.compile(r"""<nextgroup>\s*+<!\[CDATA\[\s*+<a\s++href=["']([^"'<>]++)""")
_TOTAL = re.compile(r"""totalrecord["']?\s*+[>:=]\s*+["']?(\d{1,9})""", re.I)
_SETTING = re.compile(r"""(?<![\w$])["']?(\w{1,30}+)["']?\s*+:\s*+(?:"([^"\n]*+)"|'([^'\n]*+)'|(\d++))""")
_PARAMETERS = re.compile(r"\{[^{}]{0,1000}?\bcolumnid\b[^{}]{0,1000}+\}", re.I)
_PROXY = re.compile(r"""proxyUrl["']?\s*+:\s*+["']([^"'\s]++)|["']([\w/.]{0,200}dataproxy\.jsp)["']""")
_BATCH = re.compile(r"(?<=[?&]page=)\d{1,6}")
_RANGE = re.compile(r"startrecord=(\d++)&endrecord=(\d++)")
_PAGES_IN_BATCH = 3
_USUAL_PAGE_SIZE = 15


def next_group(page: ListPage) -> Paging | None:
    """The embedded batch names the next."""
    parsed = page.outline.page
    if "<datastore" not in parsed.markup:
        return None
    total, count = _total(parsed.markup), len(stored_records(parsed.markup))
    if total is not None and count >= total:
        return Paging(None, False, None, total)
    address = _named_batch(parsed.markup, parsed.base) if count else None
    step = page.first_step("jpage", address, seen=count, total=total) if address else None
    return Paging(None, bool(step or total), None, total, step)


def record_range(page: ListPage) -> Paging | None:
    """The page's own call. It is made from the first record, since a page may embed any number of them."""
    parsed, script = page.outline.page, page.outline.script
    proxy = _PROXY.search(script) if "jpage" in script or "proxyUrl" in script else None
    if not proxy or not (parameters := _PARAMETERS.search(script)):
        return None
    settings, total = _settings(script[max(script.find(".jpage("), 0) :]), _total(script)
    if total is not None and total <= max(len(stored_records(parsed.markup)), page.row_count * page.has_own_rows):
        return Paging(None, False, None, total)
    if not (address := parsed.resolve(proxy[1] or proxy[2])):
        return None
    size = int(text) if (text := settings.get("perPage", "")[:4]).isdecimal() and int(text) else _USUAL_PAGE_SIZE
    address += f"{'&' if '?' in address else '?'}startrecord=1&endrecord={size * _PAGES_IN_BATCH}&perpage={size}"
    fields = _settings(parameters[0])
    # Hanweb posts all its parameters. TrueCMS, which spells the column's key its own way, asks by GET.
    url, body = (address, urlencode(fields)) if "columnid" in fields else (_truecms_call(address, fields), None)
    return page.from_start("jpage", url, body, total)


def read_batch(store: str, rows: Sequence[Row], step: Step) -> Listing:
    """A reply's rows, without those of the batch before: the first may repeat what the page embeds."""
    new = unseen(rows, step)
    total, count = _total(store) or step.state["total"], len(stored_records(store))
    seen = step.state.get("seen", 0) + len(new)
    url = None
    if count and (new or step.number == 1):
        url = _next_range(step.url, count, total) if _RANGE.search(step.url) else _next_batch(store, step, seen, total)
    state = {"shown": marks(rows), "seen": seen, "total": total}
    following = replace(step, url=url, number=step.number + 1, state=state) if url else None
    return Listing(new, step=following, has_more=bool(following), total=total)


def _next_range(url: str, count: int, total: int | None) -> str | None:
    first, last = map(int, _RANGE.findall(url)[0])
    start = min(first + count, last + 1)
    if total is not None and start > total:
        return None
    return _RANGE.sub(f"startrecord={start}&endrecord={start + last - first}", url)


def _next_batch(store: str, step: Step, seen: int, total: int | None) -> str | None:
    if total is not None and seen >= total:
        return None  # a last batch may still name another
    counted = _BATCH.sub(lambda number: str(int(number[0]) + 1), step.url) if total else None
    return next((url for url in (_named_batch(store, step.base), counted) if url and url != step.url), None)


def _named_batch(markup: str, base: str) -> str | None:
    group = _NEXT_GROUP.search(markup)
    try:
        return urljoin(base, group[1].replace("&amp;", "&")) if group else None
    except ValueError:
        return None


def _truecms_call(address: str, fields: dict[str, str]) -> str:
    return f"{address}&{urlencode({'contentTemplate': '', 'columnId': fields.get('columnId', ''), 'callback': 'rows'})}"


def _settings(script: str) -> dict[str, str]:
    """The first literal value of each key."""
    found: dict[str, str] = {}
    for key, *values in _SETTING.findall(script):
        found.setdefault(key, "".join(values))
    return found


def _total(text: str) -> int | None:
    stated = _TOTAL.search(text)
    return int(stated[1]) if stated else None
