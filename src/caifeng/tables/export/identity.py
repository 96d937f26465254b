"""A key for each record that stays the same from one export to the next."""

from collections import Counter
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import groupby
from operator import attrgetter

from caifeng.records import Record


def keyed(records: Iterable[Record]) -> Iterator[tuple[str, Record]]:
    """Pair records with keys. Dates are no part of one, so that a rescheduled event is still the same event."""
    for _source, its_records in groupby(records, attrgetter("source")):
        seen: Counter[str] = Counter()
        for record in its_records:
            identity = _digest(record.kind, record.url, record.fields.get("name"))
            seen[identity] += 1  # a series may hold many events of one name
            yield _digest(identity, seen[identity]), record


def _digest(*parts: object) -> str:
    return sha256(ascii(parts).encode()).hexdigest()[:32]
