"""One story on several pages: found through shared MinHash keys, never by comparing all pairs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from django.db.models import F, QuerySet

from caifeng.store.bulk import chunks, insert
from caifeng.store.collecting import office_limits
from caifeng.store.dialects import dialect
from caifeng.store.models import Analysis, Band, Record, Story
from caifeng.store.pending import Step, Within, catch_up
from caifeng.store.silence import silence_seconds
from caifeng.store.texts import Text, texts_of
from caifeng.text.reprints import band_keys, is_reprint

# With these two caps, a new record costs the same however many notices share its template.
_MAX_SHARERS = 20  # records kept under one key
MAX_CHECKS = 4

_EARLIEST_FIRST = (F("day").asc(nulls_last=True), F("time").asc(nulls_last=True), "collected", "id")


@dataclass(frozen=True, slots=True)
class _Placing:
    keys: list[int]
    twin: int | None  # a record that tells the same story


def stories_of(ids: Sequence[int]) -> dict[int, list[Record]]:
    """For each of these records that has reprints, all that tell its story, the earliest first."""
    numbers = _story_numbers(ids)
    told: dict[int | None, list[Record]] = defaultdict(list)
    for chunk in chunks(list(set(numbers.values()))):
        for record in _printings().filter(analysis__story__in=chunk):
            told[record.analysis.story_id].append(record)
    return {pk: told[number] for pk, number in numbers.items() if len(told[number]) > 1}


def reprinted_stories(ids: Sequence[int]) -> list[list[Record]]:
    """The stories that these records tell and that were printed more than once, the most printed first."""
    find_reprints()
    stories = {printings[0].pk: printings for printings in stories_of(ids).values()}
    return sorted(stories.values(), key=lambda printings: (-len(printings), -printings[0].pk))


def fold(ids: Sequence[int]) -> list[int]:
    """Each story once, as the earliest of its records among these, in the place of the first."""
    numbers, earliest = _story_numbers(ids), dict[int, int]()
    for pk, number in _members(numbers.values()):
        if pk in numbers:
            earliest.setdefault(number, pk)
    return list(dict.fromkeys(earliest.get(numbers.get(pk, 0), pk) for pk in ids))


def retellings(ids: Sequence[int], listed: Callable[[list[int]], set[int]]) -> set[int]:
    """Those of `ids` whose story an earlier record tells, of those that `listed` keeps: to fold a page at a time."""
    members = _members(_story_numbers(ids).values())
    among = listed([pk for pk, _ in members])
    earliest = {number: pk for pk, number in reversed(members) if pk in among}
    return {pk for pk, number in members if earliest.get(number, pk) != pk}.intersection(ids)


def printing_counts(ids: Sequence[int]) -> dict[int, int]:
    """How many records tell the story of each of these that has reprints."""
    numbers = _story_numbers(ids)
    sizes = Counter(number for _, number in _members(numbers.values()))
    return {pk: sizes[number] for pk, number in numbers.items() if sizes[number] > 1}


def find_reprints(within: Within = None) -> None:
    """`stories_of` and `fold` know only the records that have been through this."""
    catch_up(_REPRINTS, within)


def _printings() -> QuerySet[Record]:
    rows = Record.objects.filter(deleted=None).select_related("source", "analysis")
    return rows.defer("body", "fields", "evidence", "extracted", "source__learned").order_by(*_EARLIEST_FIRST)


def _members(numbers: Iterable[int]) -> list[tuple[int, int]]:
    """The records of these stories with their story's number, each story's earliest first."""
    rows = Record.objects.filter(deleted=None).order_by(*_EARLIEST_FIRST).values_list("id", "analysis__story")
    return [pair for chunk in chunks(list(set(numbers)), 900) for pair in rows.filter(analysis__story__in=chunk)]


def _story_numbers(ids: Sequence[int]) -> dict[int, int]:
    told = Analysis.objects.filter(story__isnull=False).values_list("pk", "story_id")
    return {pk: number for chunk in chunks(ids, 900) for pk, number in told.filter(pk__in=chunk)}


def _place(texts: list[Text]) -> dict[int, _Placing]:
    keys = {text: band_keys(text.content) if text.kind == "news" else [] for text in texts}
    sharers = _sharers([key for own in keys.values() for key in own], but={text.id for text in texts})
    placings = {}
    for text, own in keys.items():
        twin = _twin(text, (pk for key in own for pk in sharers[key]))
        placings[text.id] = _Placing([key for key in own if len(sharers[key]) < _MAX_SHARERS], twin)
        for key in placings[text.id].keys:
            sharers[key].append(text.id)
    return placings


def _sharers(keys: list[int], but: set[int]) -> dict[int, list[int]]:
    """`but` are the records at hand, whose old keys are no longer true."""
    sharers = defaultdict(list)
    for chunk in chunks(list(set(keys)), 900):
        for key, pk in Band.objects.filter(key__in=chunk).values_list("key", "record_id"):
            if pk not in but:
                sharers[key].append(pk)
    return sharers


def _twin(text: Text, sharers: Iterable[int]) -> int | None:
    others = texts_of(likeliest) if (likeliest := [pk for pk, _ in Counter(sharers).most_common(MAX_CHECKS)]) else []
    return next(
        (other.id for other in others if is_reprint(text.content, other.content, text.title, other.title)), None
    )


def _save(placings: dict[int, _Placing]) -> None:
    Band.objects.filter(record__in=placings).delete()
    insert(Band, ("key", "record_id"), [(key, pk) for pk, placing in placings.items() for key in placing.keys])
    for pk, placing in placings.items():
        if placing.twin and (twin := Analysis.objects.filter(pk=placing.twin).first()):
            Analysis.objects.filter(pk__in=(pk, twin.pk)).update(story=twin.story_id or Story.objects.create())


@contextmanager
def _alone() -> Iterator[None]:
    """One batch at a time, or two copies in two processes' batches would miss each other."""
    with dialect().ended_if_idle(silence_seconds(office_limits())), dialect().lock("reprints"):
        yield


_REPRINTS = Step("reprints", _place, _save, guard=_alone)
