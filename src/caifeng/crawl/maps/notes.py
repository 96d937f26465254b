"""What a run's report says of maps."""

from collections.abc import Iterable, Iterator

from caifeng.crawl.frontier import Entry
from caifeng.records import Note

CHANGES = ("map.layers_added", "map.layers_removed", "map.died", "map.unlisted")
GAP = "map.more_pages"

_NAMED = 10


def map_notes(entries: Iterable[Entry], began: float | None) -> Iterator[Note]:
    held = [
        entry for entry in entries if entry.maps or entry.kind == "service" or entry.link.role in ("map", "service")
    ]
    for entry in held:
        yield from _layer_changes(entry, began)
    met = [entry for entry in held if entry.in_run]
    reasons = [(entry.link, entry.reason.code) for entry in met if entry.reason]
    lists = {
        "map.died": [_name(entry) for entry in held if began and entry.facts.get("died") == began],
        "map.unlisted": [_name(entry) for entry in held if began and entry.facts.get("unlisted") == began],
        GAP: [entry.address for entry in met if "more_maps" in entry.facts],
        "map.elsewhere": [
            link.url for link, code in reasons if link.role == "service" and link.parent and code == "page.outside"
        ],
    }
    yield from (Note(code, _listed(names)) for code, names in lists.items() if names)
    if count := sum(link.role == "map" and code in ("page.outside", "page.map_unchecked") for link, code in reasons):
        yield Note("map.unchecked", {"count": count})


def _layer_changes(entry: Entry, began: float | None) -> Iterator[Note]:
    changes = entry.facts.get("layers")
    if changes and changes["at"] == began:
        for way in ("added", "removed"):
            if changes[way]:
                yield Note(f"map.layers_{way}", _listed(changes[way]) | {"service": _name(entry)})


def _name(entry: Entry) -> str:
    return entry.facts.get("title") or entry.link.label or entry.link.url


def _listed(names: list[str]) -> dict[str, object]:
    return {"count": len(names), "names": "; ".join(names[:_NAMED]) + ("; …" if len(names) > _NAMED else "")}
