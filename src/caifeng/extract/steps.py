"""Reading the reply to a `Step`, by the mechanism that asked for it."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from caifeng.extract.json_lists import Recipe, read_json_step
from caifeng.extract.json_lists.calls import Call
from caifeng.extract.json_lists.counters import counters
from caifeng.extract.json_lists.data import containers, read_data
from caifeng.extract.json_lists.keys import has_role
from caifeng.extract.kinds import Declared, Survey
from caifeng.extract.kinds.walls import find_wall
from caifeng.extract.lists.fragments import fragment_rows, parse_fragment
from caifeng.extract.lists.pagers import jpaas, jpage, load_more
from caifeng.extract.lists.pagers.paging import marks, unseen
from caifeng.extract.outline.scripts import records_markup
from caifeng.extract.page import ParsedPage, decode
from caifeng.limits import Limits
from caifeng.records import Listing, Problem, Step

_WHOLE_PAGE = re.compile(r"<(?:html|head|body|title)[\s>]", re.I)


class _Reply(NamedTuple):
    content: bytes
    step: Step
    zone: str
    limits: Limits

    @property
    def is_markup(self) -> bool:
        return self.content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")

    def member(self, is_wanted: Callable[[str, str], bool]) -> str:
        """A text in its JSON, chosen by its key and its value."""
        holders = (part for _, part in containers(read_data(self.content, self.limits)) if isinstance(part, dict))
        for key, value in (pair for holder in holders for pair in holder.items()):
            if isinstance(value, str) and is_wanted(key, value):
                return value
        raise Problem("page.not_a_list")


def read_step(content: bytes, step: Step, zone: str, limits: Limits) -> Listing:
    """Raises `page.not_a_list` if the reply is something else."""
    return _READERS[step.reader](_Reply(content, step, zone, limits))


def _read_json(reply: _Reply) -> Listing:
    """A script's call doesn't say whether it is answered with data or with markup."""
    if reply.is_markup and _counted_on(reply.step, 0) and not _WHOLE_PAGE.search(decode(reply.content)):
        listing = _read_fragment(reply._replace(step=replace(reply.step, reader="fragment")))
        if listing.items:
            return listing
    return read_json_step(*reply)


def _read_form(reply: _Reply) -> Listing:
    """A whole page, whose own form asks for the next."""
    step = reply.step
    survey = Survey(Declared(ParsedPage(reply.content, step.url, reply.limits), None))
    listing = survey.lists.listing
    if find_wall(survey) or not (listing.items or survey.lists.strips):
        raise Problem("page.not_a_list")
    if not unseen(listing.items, step):
        # Some "next" buttons stay live on the last page, and show it again.
        return replace(listing, next=None, step=None, has_more=(listing.page_count or 0) > step.number)
    if listing.step:
        return replace(listing, step=replace(listing.step, base=step.base, name=step.name, number=step.number + 1))
    # Every page has the first one's address, so only a count shows that there are more.
    return replace(listing, has_more=bool(listing.next) or (listing.page_count or 0) > step.number + 1)


def _read_jpage(reply: _Reply) -> Listing:
    store = decode(reply.content) if reply.is_markup else reply.member(lambda _, text: "<datastore" in text)
    if "<datastore" not in store:
        raise Problem("page.not_a_list")
    rows = fragment_rows(parse_fragment(records_markup(store), reply.step.base, reply.limits))
    return jpage.read_batch(store, rows, reply.step)


def _read_jpaas(reply: _Reply) -> Listing:
    lists = parse_fragment(reply.member(lambda key, _: key == "html"), reply.step.base, reply.limits)
    return jpaas.read_unit(lists.outline.page, fragment_rows(lists), reply.step)


def _read_fragment(reply: _Reply) -> Listing:
    """Rows to append. Past the last of them, a site sends nothing, a `0` or a few words."""
    step = reply.step
    if not reply.is_markup and isinstance(read_data(reply.content, reply.limits), dict | list):
        return read_json_step(*reply._replace(step=replace(step, reader="json")))
    lists = parse_fragment(markup := decode(reply.content), step.base, reply.limits)
    is_page = bool(_WHOLE_PAGE.search(markup))
    if is_page and find_wall(Survey(Declared(lists.outline.page, None))):
        raise Problem("page.not_a_list")
    rows = lists.listing.items if is_page else fragment_rows(lists)
    if not unseen(rows, step):
        return Listing()
    stated = load_more.more_address(lists.outline, lists.main.end if lists.main else 0)
    call = Call(stated) if stated and stated != step.url else _counted_on(step, len(rows))
    if not call:
        return Listing(rows, next=lists.listing.next, has_more=lists.listing.has_more)
    state = step.state | {"shown": marks(rows), "count": step.state.get("count", 0) + len(rows)}
    following = replace(step, url=call.url, body=call.body, number=step.number + 1, state=state)
    return Listing(rows, step=following, has_more=True)


def _counted_on(step: Step, rows: int) -> Call | None:
    """The same call for the rows that follow these, if it counts pages or rows."""
    if "recipe" in step.state and (recipe := Recipe.from_data(step.state["recipe"])).is_template:
        return recipe.call(step.base, step.number, step.state.get("count", 0) + rows)
    call = Call(step.url, step.body)
    found = counters(call)
    for counter in found:
        call = call.with_number(counter, (counter.number or 0) + (rows if has_role(counter.name, "offset") else 1))
    return call if found else None


_READERS: dict[str, Callable[[_Reply], Listing]] = {
    "json": _read_json,
    "form": _read_form,
    "jpage": _read_jpage,
    "jpaas": _read_jpaas,
    "fragment": _read_fragment,
}
