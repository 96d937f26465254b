"""Relearning a broken wrapper from pages whose values are known, and switching to it if it passes."""

from dataclasses import replace
from typing import TYPE_CHECKING

from caifeng.crawl.frontier import Entry, Repaired
from caifeng.crawl.visit import Visitor
from caifeng.crawl.watch.fields import FieldCheck, Texts
from caifeng.crawl.work import Work
from caifeng.extract.page import ParsedPage
from caifeng.records import Note, Problem

if TYPE_CHECKING:
    from caifeng.wrappers import Wrapper

_PAIRED_PAGES = 200


async def mend(check: FieldCheck, fields: list[str], visitor: Visitor) -> tuple[bool, list[Note]]:
    """Whether the wrapper was replaced, and what changed or why nothing did."""
    from caifeng.wrappers import checked_repair

    work, name = check.work, check.name
    broken = work.wrappers[name] if name else _for_automatic(fields, work.wrappers.get(name))
    held, pages = await _known_pages(work, name, visitor)
    wanted = [
        [{field.name: record.get(field.name) for field in broken.fields} for record in records] for records in held
    ]
    repair = checked_repair(broken, wanted, pages, [page for _, page in check.pages])
    if not repair.wrapper:
        return False, [Note("run.not_repaired"), *repair.notes]
    # The known pages may have kept their old markup, and then they teach nothing about the new.
    trial = replace(check, work=replace(work, wrappers=work.wrappers | {name: repair.wrapper}))
    if (still := trial.broken()) and check.pages:
        return False, [Note("run.not_repaired"), Note("run.still_broken", {"field": still[0].values["field"]})]
    _switch(check, repair.wrapper, repair.notes)
    return True, [Note("run.repaired"), *repair.notes]


def _for_automatic(names: list[str], earlier: "Wrapper | None") -> "Wrapper":
    from caifeng.wrappers import Field, Wrapper

    names = list(dict.fromkeys([*names, *(field.name for field in (earlier.fields if earlier else ()))]))
    return Wrapper(tuple(Field(name, type="date" if name == "published" else "text") for name in names))


def _switch(check: FieldCheck, wrapper: "Wrapper", changes: list[Note]) -> None:
    work = check.work
    work.wrappers[check.name] = wrapper
    work.agenda.batch.repairs.append(Repaired(check.name, wrapper.dumps(), changes))
    # All that is new, because a page at a new address looked like nothing that was expected.
    for entry in {entry.key: entry for entry in (*_new_pages(work), *check.expected)}.values():
        if entry.state != "waiting":
            work.agenda.reread(entry)


def _new_pages(work: Work) -> list[Entry]:
    return [entry for entry in work.agenda.entries.values() if work.is_fresh(entry) and entry.state != "unchanged"]


async def _known_pages(work: Work, name: str, visitor: Visitor) -> tuple[list[list[Texts]], list[ParsedPage]]:
    """The values held from a few pages, and those pages as they are now, at whatever address."""
    from caifeng.wrappers import pair_pages

    entries, known = work.agenda.entries, work.site.usual[name]["known"]
    pages = {key: await _as_it_is_now(work, entries[key], visitor) for key in known}
    if gone := [key for key, page in pages.items() if page is None and not entries[key].is_expired]:
        old = [await work.archived_page(entries[key]) for key in gone]
        new = [await work.archived_page(entry) for entry in _likeliest(work, [entries[key] for key in gone])]
        pages |= {gone[was]: new[now] for was, now in pair_pages(old, new)}
    found = {key: page for key, page in pages.items() if page}
    return [known[key] for key in found], list(found.values())


def _likeliest(work: Work, gone: list[Entry]) -> list[Entry]:
    """A redesign mostly keeps the text of the link that leads to a page."""
    labels = {entry.link.label for entry in gone}
    return sorted(_new_pages(work), key=lambda entry: entry.link.label not in labels)[:_PAIRED_PAGES]


async def _as_it_is_now(work: Work, entry: Entry, visitor: Visitor) -> ParsedPage | None:
    if work.is_fresh(entry):
        return await work.archived_page(entry)
    if entry.in_run and entry.reason and entry.reason.code == "page.dead":
        return None
    try:
        reply = await visitor.read(visitor.page_call(entry.address))
        return None if visitor.wall(reply) else work.parse(reply.body, reply.url)
    except Problem:
        return None
