"""What each version of a source's wrappers changed, and going back to one."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import unified_diff
from itertools import groupby
from operator import attrgetter

from django.db import transaction

from caifeng.records import Note
from caifeng.store.applications import ask_to_apply
from caifeng.store.audit import audit
from caifeng.store.models import Source, User, WrapperVersion
from caifeng.store.sources import display_name
from caifeng.store.wrappers import add_version
from caifeng.wrappers import Field, Wrapper


@dataclass(frozen=True, slots=True)
class Step:
    version: WrapperVersion
    earlier: WrapperVersion | None
    columns: list[str]
    has_rows: bool
    changes: list[Note]
    lines: list[str]  # those of the file that differ, each after + or -


def histories(source: Source) -> list[list[Step]]:
    """Each wrapper's versions, the newest first. Those in use come first."""
    found = []
    for _, group in groupby(source.wrappers.order_by("name", "number"), attrgetter("name")):
        versions = list(group)
        found.append([_step(*pair) for pair in zip(versions, [None, *versions], strict=False)][::-1])
    return sorted(found, key=lambda steps: not steps[0].version.is_active)


def _step(version: WrapperVersion, earlier: WrapperVersion | None) -> Step:
    now = Wrapper.loads(version.text)
    changes = list(_changes(Wrapper.loads(earlier.text), now)) if earlier else []
    lines = list(unified_diff(earlier.text.splitlines(), version.text.splitlines(), n=0))[2:] if earlier else []
    columns = [own.name for own in now.fields]
    return Step(version, earlier, columns, bool(now.rows), changes, [line for line in lines if line[0] != "@"])


def _changes(old: Wrapper, new: Wrapper) -> Iterator[Note]:
    if old.rows != new.rows:
        yield Note("teach.change_rows")
    if old.url != new.url:
        yield Note("teach.change_address")
    before = {own.name: own for own in old.fields}
    gone = [own for own in old.fields if own.name not in {kept.name for kept in new.fields}]
    for own in new.fields:
        if own.name in before:
            yield from _field_changes(before[own.name], own)
        elif was := next((other for other in gone if other.rules == own.rules), None):
            gone.remove(was)
            yield Note("teach.change_renamed", {"old": was.name, "new": own.name})
        else:
            yield Note("teach.change_added", {"name": own.name})
    yield from (Note("teach.change_removed", {"name": own.name}) for own in gone)


def _field_changes(old: Field, new: Field) -> Iterator[Note]:
    was, now = (next((rule.label for rule in own.rules if rule.label), None) for own in (old, new))
    if was and now and was != now:
        yield Note("teach.change_label", {"name": new.name, "old": was, "new": now})
    elif (old.rules, old.regex) != (new.rules, new.regex):
        yield Note("teach.change_place", {"name": new.name})
    if old.type != new.type:
        yield Note("teach.change_type", {"name": new.name})


@transaction.atomic
def restore(user: User, version: WrapperVersion) -> None:
    """As a new version, so that going back can itself be undone."""
    add_version(version.source_id, version.name, version.text, author=user.username, restores=version.number)
    ask_to_apply(version.source)
    audit(user, "teach.did_restore", name=version.name, number=version.number, source=display_name(version.source))


@transaction.atomic
def retire(user: User, version: WrapperVersion) -> None:
    version.source.wrappers.filter(name=version.name).update(is_active=False)
    ask_to_apply(version.source)
    audit(user, "teach.did_retire", name=version.name, source=display_name(version.source))
