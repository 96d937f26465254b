"""The next page of a list. To support another pager, write a `Pager` and give it a place in `PAGERS`."""

from caifeng.extract.lists.pagers import anchors, hanweb, scripted, stated, trs, webplus
from caifeng.extract.lists.pagers.paging import ListPage, Pager, Paging

# The most trusted first. Anchors lead because a leftover script can name pages that no longer exist.
PAGERS: tuple[Pager, ...] = (
    anchors.next_link,
    anchors.next_number,
    anchors.next_icon,
    anchors.head_link,
    anchors.drop_down,
    hanweb.next_group,
    trs.ucap_call,
    trs.trs_call,
    trs.trs_variables,
    webplus.page_numbers,
    stated.in_words,
    scripted.higher_number,
    scripted.next_button,
    stated.in_script,
)


def find_paging(page: ListPage) -> Paging:
    """Take each value from the first pager that knows it."""
    found = [paging for pager in PAGERS if (paging := pager(page))]
    address = next((paging.next for paging in found if paging.next), None)
    verdicts = (paging.has_more for paging in found if paging.has_more is not None)
    return Paging(
        address,
        bool(address) or next(verdicts, False),
        next((paging.page_count for paging in found if paging.page_count is not None), None),
        next((paging.total for paging in found if paging.total is not None), None),
    )
