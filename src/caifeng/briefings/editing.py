"""An editor's changes to a draft."""

import secrets
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.utils import timezone

from caifeng.briefings.drafts import add_items, changing, in_order, in_sections, save_order
from caifeng.briefings.grouping import sections_of
from caifeng.briefings.items import text_of
from caifeng.briefings.paper import paragraphs
from caifeng.records import Problem
from caifeng.store.audit import audit
from caifeng.store.models.accounts import AuditEntry, User
from caifeng.store.models.briefings import Briefing, BriefingItem
from caifeng.urls import digest, page_key

WRITTEN = ("title", "text", "source", "day", "url", "section")
MOVES = ("up", "down", "top")

_SITTING = timedelta(minutes=30)


def version_of(written: BriefingItem | str) -> str:
    """Of what an editor was shown, so that saving never overwrites what somebody else has typed since."""
    texts = [written] if isinstance(written, str) else [getattr(written, name) for name in WRITTEN if name != "section"]
    return digest(repr(texts).encode())


def audit_editing(user: User, draft: Briefing) -> None:
    """One entry for a sitting, or each tick would be a line of the log."""
    values: dict[str, str | int] = {"name": draft.series.name, "id": draft.pk}
    last = AuditEntry.objects.filter(user=user).order_by("-id").first()
    if not (last and last.values == values and timezone.now() - last.at < _SITTING):
        audit(user, "briefing_audit.edited", **values)


def set_note(draft: Briefing, note: str, version: str) -> None:
    with changing(draft):
        draft.refresh_from_db(fields=["note"])
        if draft.note != note and version_of(draft.note) != version:
            raise Problem("briefing.changed_meanwhile", theirs=draft.note)
        draft.note = note
        draft.save(update_fields=["note"])


def rewrite(item: BriefingItem, values: Mapping[str, Any], version: str) -> None:
    """`values` are some of `WRITTEN`. A text left as it was shown still follows the choice of summary or full text."""
    draft = item.briefing
    with changing(draft):
        item.refresh_from_db(fields=WRITTEN)
        shown = text_of(item, draft.is_full_text)
        changed = {name: value for name, value in values.items() if value != getattr(item, name)}
        if "text" in changed and paragraphs(changed["text"]) == paragraphs(shown):
            del changed["text"]
        if changed and version_of(item) != version:
            raise Problem("briefing.changed_meanwhile", theirs=f"{item.title}\n{shown}")
        for name, value in changed.items():
            setattr(item, name, value)
        if "title" in changed and "text" in values and item.text is None and text_of(item, draft.is_full_text) != shown:
            item.text = shown  # a summary is chosen by its title, and must not shift under the editor's hands
        item.save(update_fields=WRITTEN)
        if "section" in changed:
            save_order([*(other for other in in_order(draft) if other.pk != item.pk), item])


def restore_text(item: BriefingItem) -> None:
    with changing(item.briefing):
        item.text = None
        item.save(update_fields=["text"])


def add_entry(draft: Briefing, values: Mapping[str, Any]) -> None:
    """One that the editor has written: `values` are of `WRITTEN`."""
    key = page_key(values["url"]) if values.get("url") else secrets.token_hex(16)
    if draft.items.filter(key=key).exists():
        raise Problem("briefing.has_address")
    add_items(draft, [BriefingItem(key=key, **values)])


def tick(draft: Briefing, is_ticked: bool, **which: object) -> None:
    """`which` is an item's `pk` or a `section`; with neither, all of them."""
    with changing(draft):
        draft.items.filter(**which).update(is_ticked=is_ticked)


def move_item(item: BriefingItem, move: str) -> None:
    """Within its section."""
    with changing(item.briefing):
        sections = sections_of(in_order(item.briefing))
        save_order([each for section in sections for each in _moved(section, item, move)])


def move_section(draft: Briefing, name: str, move: str) -> None:
    with changing(draft):
        sections = sections_of(in_order(draft))
        section = next((section for section in sections if section[0].section == name), None)
        save_order([item for each in _moved(sections, section, move) for item in each])


def rename_section(draft: Briefing, name: str, new_name: str) -> None:
    """Given another section's name, it joins that one."""
    with changing(draft):
        draft.items.filter(section=name).update(section=new_name)
        save_order(in_order(draft))


def set_layout(draft: Briefing, kind: str, is_full_text: bool, grouping: str) -> None:
    """Another grouping makes the sections and their order anew. What was ticked and written stays."""
    is_regrouped = grouping != draft.grouping
    draft.kind, draft.is_full_text, draft.grouping = kind, is_full_text, grouping
    items = in_sections(draft, in_order(draft)) if is_regrouped else []
    with changing(draft):
        draft.save(update_fields=["kind", "is_full_text", "grouping"])
        BriefingItem.objects.bulk_update(items, ["section"], batch_size=200)
        save_order(items)


def discard(draft: Briefing) -> None:
    with changing(draft):
        draft.delete()


def _moved(members: list[Any], member: object, move: str) -> list[Any]:
    if member not in members:
        return members
    place, others = members.index(member), [other for other in members if other != member]
    others.insert({"up": max(place - 1, 0), "down": place + 1, "top": 0}[move], members[place])
    return others
