"""Hanweb JCMS, whose `<datastore>` of rows names the next batch."""

import re

from caifeng.extract.lists.pagers.paging import ListPage, Paging

_NEXT_GROUP = re.compile(r"""<nextgroup>\s*+<!\[CDATA\[\s*+<a\s++href=["']([^"'<>]++)""")
_TOTAL = re.compile(r"""totalrecord["']?\s*+[>:=]\s*+["']?(\d{1,9})""", re.I)
_BATCH = re.compile(r"[?&]page=(\d{1,6})")


def next_group(page: ListPage) -> Paging | None:
    parsed = page.outline.page
    if "<datastore" not in parsed.markup:
        return None
    stated, batch = _TOTAL.search(parsed.markup), _BATCH.search(parsed.url or "")
    total = int(stated[1]) if stated else None
    # A last batch may still name another. Batches are equal but for the last, so this never overcounts.
    seen = page.row_count * (int(batch[1]) if batch else 1)
    if not page.row_count or (total is not None and seen >= total):
        return Paging(None, False, None, total)
    group = _NEXT_GROUP.search(parsed.markup)
    paging = page.leading_to(group[1].replace("&amp;", "&")) if group else None
    return Paging(paging.next if paging else None, bool(paging) or (total is not None and not batch), None, total)
