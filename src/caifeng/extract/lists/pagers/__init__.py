"""The next page of a list. To support another pager, write a `Pager` and give it a place in `PAGERS`.

A pager that answers with a `Step` names the reader of its reply, which has a place in `extract.steps`.
"""

from dataclasses import replace

from caifeng.extract.lists.pagers import (
    anchors,
    drop_downs,
    jpaas,
    jpage,
    load_more,
    page_forms,
    postbacks,
    scripted,
    stated,
    trs,
    webplus,
)
from caifeng.extract.lists.pagers.paging import ListPage, Pager, Paging

# The most trusted first. Anchors come before scripts because a leftover one can name pages that no longer exist.
PAGERS: tuple[Pager, ...] = (
    load_more.stated_call,
    anchors.next_link,
    anchors.next_number,
    anchors.next_icon,
    anchors.head_link,
    drop_downs.page_menu,
    jpage.next_group,
    jpage.record_range,
    jpaas.unit,
    trs.ucap_call,
    trs.trs_call,
    trs.trs_variables,
    webplus.page_numbers,
    webplus.general_query,
    page_forms.submit_button,
    postbacks.link,
    page_forms.scripted_field,
    stated.in_words,
    scripted.higher_number,
    scripted.next_button,
    stated.in_script,
)


def find_paging(page: ListPage) -> Paging:
    """Take each value from the first pager that knows it."""
    found = [paging for pager in PAGERS if (paging := pager(page))]
    way_on = next((paging for paging in found if paging.next or paging.step), Paging())
    verdicts = (paging.has_more for paging in found if paging.has_more is not None)
    return replace(
        way_on,
        has_more=bool(way_on.next or way_on.step) or next(verdicts, False),
        page_count=next((paging.page_count for paging in found if paging.page_count is not None), None),
        total=next((paging.total for paging in found if paging.total is not None), None),
    )
