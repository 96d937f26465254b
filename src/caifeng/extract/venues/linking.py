"""Find the notices of one source that tell of the same event.

Notices are read in order of publication. Each joins an earlier event if exactly one fits, and so a report that
could be either of two sessions stays apart. Events are looked up by name and day, never compared all with all.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import pairwise

from caifeng.extract.dates import day_of
from caifeng.extract.venues.notices import Notice, bare_name, name_parts, serials

_REMEMBERED = 12  # events kept under one key; older ones of a long series are out of reach
_REPORT_DAYS = 10  # how long after an event a report that gives no date may appear
_SHORTEST_PART = 3  # of a name, for it to stand for the whole


@dataclass(slots=True, eq=False)
class _Event:
    """What the notices linked so far say; at first, one notice."""

    members: list[int]
    urls: set[str]
    name: str
    start: date | None
    place: str | None
    presenters: set[str]
    serials: dict[str, float]
    parts: set[str] = field(default_factory=set)

    def absorb(self, other: "_Event", *, is_moved: bool) -> None:
        self.members += other.members
        self.urls |= other.urls
        self.name = max(self.name, other.name, key=len)
        self.presenters |= other.presenters
        self.serials |= other.serials
        self.parts |= other.parts
        if other.start and (is_moved or not isinstance(self.start, datetime)):
            self.start = other.start
        self.place = (other.place or self.place) if is_moved else (self.place or other.place)


def link_events(notices: Sequence[Notice]) -> list[list[int]]:
    """Groups of two or more indexes that are one event, the primary notice first."""
    events: list[_Event] = []
    known: defaultdict[Hashable, deque[_Event]] = defaultdict(lambda: deque(maxlen=_REMEMBERED))
    for index in sorted(range(len(notices)), key=lambda index: _reading_order(notices[index])):
        notice = notices[index]
        event = _event(index, notice)
        if earlier := _only_match(event, notice, known):
            earlier.absorb(event, is_moved=notice.reschedules)
        else:
            events.append(event)
        _remember(earlier or event, known)
    sizes = Counter(notice.url for notice in notices)
    groups = (event.members for event in events if len(event.members) > 1)
    return [sorted(group, key=lambda index: _standing(notices[index], sizes)) for group in groups]


def _reading_order(notice: Notice) -> tuple[date, bool, bool]:
    day = notice.published or notice.activity.start or date.max
    return day_of(day), notice.activity.stage == "reported", notice.reschedules


def _standing(notice: Notice, sizes: Counter[str]) -> tuple[bool, bool, bool]:
    """An event's own announcement comes before a programme's line, a change of date and a report."""
    return notice.activity.stage == "reported", notice.reschedules, sizes[notice.url] > 1


def _event(index: int, notice: Notice) -> _Event:
    activity, name = notice.activity, notice.activity.name or ""
    return _Event(
        members=[index],
        urls={notice.url},
        name=bare_name(name),
        start=activity.start,
        place=activity.place,
        presenters=set(activity.presenters),
        serials=serials(notice),
        parts=name_parts(name),
    )


def _dated_keys(event: _Event) -> Iterator[Hashable]:
    if event.start:
        day = day_of(event.start)
        yield from ((day, word) for word in event.parts | event.presenters)
        yield day, event.name[:_SHORTEST_PART]


def _remember(event: _Event, known: defaultdict[Hashable, deque[_Event]]) -> None:
    for key in (*_dated_keys(event), *event.parts):
        if event not in known[key]:
            known[key].append(event)


def _only_match(event: _Event, notice: Notice, known: dict[Hashable, deque[_Event]]) -> _Event | None:
    is_moved = notice.reschedules
    keys = event.parts if is_moved or not event.start else _dated_keys(event)
    candidates = {earlier for key in keys for earlier in known.get(key, ())}
    fits = _is_moved_by if is_moved else _is_same_sitting if event.start else _is_reported_by
    matches = [earlier for earlier in candidates if fits(earlier, event, notice) and _is_same_subject(earlier, event)]
    return matches[0] if len(matches) == 1 else None


def _is_same_subject(earlier: _Event, event: _Event) -> bool:
    if not earlier.urls.isdisjoint(event.urls):
        return False
    if any(earlier.serials.get(unit, number) != number for unit, number in event.serials.items()):
        return False
    shares_presenter = not earlier.presenters.isdisjoint(event.presenters)
    if earlier.presenters and event.presenters and not shares_presenter:
        return False
    shorter, longer = sorted((earlier.name, event.name), key=len)
    if not shorter:
        return shares_presenter
    return shorter in longer and (len(shorter) >= _SHORTEST_PART or shorter in earlier.parts & event.parts)


def _is_same_sitting(earlier: _Event, event: _Event, _notice: Notice) -> bool:
    if not (earlier.start and event.start) or day_of(earlier.start) != day_of(event.start):
        return False
    both_timed = isinstance(earlier.start, datetime) and isinstance(event.start, datetime)
    return (earlier.start == event.start or not both_timed) and _places_agree(earlier.place, event.place)


def _is_moved_by(earlier: _Event, _event: _Event, notice: Notice) -> bool:
    """Only an event that is still to come can be moved."""
    return bool(earlier.start and notice.published and day_of(earlier.start) >= day_of(notice.published))


def _is_reported_by(earlier: _Event, event: _Event, notice: Notice) -> bool:
    if not (earlier.start and notice.published and notice.activity.stage == "reported"):
        return False
    days = (day_of(notice.published) - day_of(earlier.start)).days
    return 0 <= days <= _REPORT_DAYS and _places_agree(earlier.place, event.place)


def _places_agree(first: str | None, second: str | None) -> bool:
    """A report words a place more loosely than a notice does, but 城东分馆 is not 城西分馆."""
    if not (first and second):
        return True
    shorter, longer = sorted((set(pairwise(first.lower())), set(pairwise(second.lower()))), key=len)
    return 2 * len(shorter & longer) >= len(shorter)
