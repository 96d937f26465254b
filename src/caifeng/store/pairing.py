"""Which of a page's new records is which of its old ones, however they have shifted."""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Any

from caifeng.store.contents import content_of, extracted_of
from caifeng.store.models import Record

VANISHED = "vanished"  # the flag of a record that is kept though its page no longer gives it

Traits = Callable[[dict[str, Any]], Iterable[Hashable]]


def pair_up(old: list[Record], new: list[Record]) -> dict[int, Record]:
    """For records of one kind, in the page's order: the old one that each new one's position continues.

    In doubt there is no pair, since a correction must never land on another event or item.
    """
    if not (old and new) or old[0].kind in ("news", "profile"):
        return dict(zip((row.position for row in new), old, strict=False))
    if old[0].kind == "map":  # a file's one record, or a service's layers
        by_name = {extracted_of(row)["fields"].get("name"): row for row in old}
        return {row.position: by_name[name] for row in new if (name := row.fields.get("name")) in by_name}
    pairing = _Pairing(old, new)
    pairing.by_all_values()
    if old[0].kind == "activity":
        for names in (("name", "start", "place"), ("name", "start"), ("name",), ("start", "place"), ("start",)):
            pairing.by(_event_traits(names), _may_be_one_event)
    else:
        pairing.by(_item_traits, _share_half)
    pairing.by_order()
    return pairing.pairs


class _Pairing:
    def __init__(self, old: list[Record], new: list[Record]) -> None:
        self.old, self.new = {row.pk: row for row in old}, {row.position: row for row in new}
        self.pairs: dict[int, Record] = {}

    def by_all_values(self) -> None:
        twins = defaultdict(list)
        for row in reversed(self.old.values()):
            twins[_text(extracted_of(row)["fields"])].append(row)
        for row in list(self.new.values()):
            if same := twins[_text(row.fields)]:
                self._pair(same.pop(), row)

    def by(self, traits: Traits, agree: Callable[[Record, Record], bool]) -> None:
        """A trait pairs two records when no other has it. An old one has its corrected traits too."""
        holders: dict[Hashable, tuple[list[Record], list[Record]]] = defaultdict(lambda: ([], []))
        for row in self.old.values():
            for trait in {*traits(extracted_of(row)["fields"]), *traits(content_of(row)["fields"])}:
                holders[trait][0].append(row)
        for row in self.new.values():
            for trait in traits(row.fields):
                holders[trait][1].append(row)
        for old, new in holders.values():
            is_free = len(old) == len(new) == 1 and old[0].pk in self.old and new[0].position in self.new
            if is_free and agree(old[0], new[0]):
                self._pair(old[0], new[0])

    def by_order(self) -> None:
        """The same text read another way, or a page's only record when nobody has touched it."""
        old, new = [row for row in self.old.values() if VANISHED not in row.flags], list(self.new.values())
        if not old or len(old) != len(new):
            return
        is_lone = len(old) == 1 and not (self.pairs or old[0].corrections or old[0].deleted)
        for one, other in zip(old, new, strict=True):
            if is_lone or extracted_of(one)["body"] == other.body:
                self._pair(one, other)

    def _pair(self, old: Record, new: Record) -> None:
        self.pairs[new.position] = self.old.pop(old.pk)
        del self.new[new.position]


def _event_traits(names: tuple[str, ...]) -> Traits:
    return lambda values: [tuple(map(values.get, names))] if values.get(names[0]) else []


def _may_be_one_event(old: Record, new: Record) -> bool:
    """Another name at the same time is another event, unless the text is the same or one name holds the other."""
    extracted, name = extracted_of(old), new.fields.get("name") or ""
    known = [values.get("name") or "" for values in (extracted["fields"], old.fields)]
    return extracted["body"] == new.body or any(name in one or one in name for one in known)


def _item_traits(values: dict[str, Any]) -> set[Hashable]:
    return {_text([values.get("wrapper"), *pair]) for pair in values.get("values", ()) if pair[1] is not None}


def _share_half(old: Record, new: Record) -> bool:
    before, after = _item_traits(extracted_of(old)["fields"]), _item_traits(new.fields)
    return 2 * len((before | _item_traits(old.fields)) & after) >= min(len(before), len(after))


def _text(value: object) -> str:
    return json.dumps(value, sort_keys=True)
