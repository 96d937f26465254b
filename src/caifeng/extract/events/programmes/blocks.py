"""Runs of labels that repeat, each under its own heading or with its own name."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from caifeng.extract.events.labels import BULLET, NUMBERING, Label, read_labels
from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import Passage, first
from caifeng.extract.events.programmes.items import (
    ITEM_NUMBER,
    LONGEST_HEADING,
    is_step,
    make_part,
    name_of,
    unnumbered,
)

_REPEATING = ("name", "topic", "time", "place", "presenter")
_QUALIFIER = r"\w\w"  # the start of a key that the vocabulary lacks: 正式演出时间
_PERSONAL = ("presenter", "biography", "audience", "capacity")  # rarely stated once for a whole programme


def blocks(notice: Part) -> Iterator[Part]:
    groups = _groups([label for label in notice.labels if label.field in _REPEATING and label.rest])
    if not groups or _follows_day(notice.body, groups[0][0]):
        return
    floors = [notice.body.start, *(group[-1].value.end for group in groups)]
    headings = [
        _heading(notice.body.between(floor, group[0].key.start), group[0])
        for floor, group in zip(floors, groups, strict=False)
    ]
    if groups[0][0].field == "presenter" and not _are_talks(groups, headings):
        return
    ends = [*(heading.start for heading in headings[1:]), _end_of_last(notice, headings[0].start, groups[-1][0])]
    for heading, end in zip(headings, ends, strict=True):
        item = make_part(notice, unnumbered(heading), notice.body.between(heading.end, end))
        if name_of(item) and not is_step(item.heading):
            yield item


def _groups(labels: list[Label]) -> list[list[Label]]:
    """A new group starts at each return of the first field that repeats."""
    labels = labels[:1] + [label for above, label in pairwise(labels) if not _continues(above, label)]
    counts = Counter(label.field for label in labels)
    most = max(counts[field] for field in ("time", "topic", "name"))
    most = most if most > 1 else counts["presenter"]
    if most < 2:
        return []
    leader = next(field for field, count in counts.items() if count >= most)
    starts = [index for index, label in enumerate(labels) if label.field == leader]
    return [labels[start:end] for start, end in pairwise([*starts, len(labels)])]


def _follows_day(body: Passage, leader: Label) -> bool:
    """In 5月1日 讲座：某某, the line is the item."""
    line = body.between(leader.key.start - 30, leader.key.start).after(r"\n")
    return leader.field == "name" and bool(line.match(r"\W{0,3}\d\d?月\d"))


def _are_talks(groups: list[list[Label]], headings: list[Passage]) -> bool:
    """Several speakers share one event, unless each has a time, a topic or a numbered heading."""
    has_own = all(any(label.field in ("time", "topic", "name") for label in group) for group in groups[:2])
    return has_own or all(heading.match(BULLET + ITEM_NUMBER) for heading in headings)


def _continues(above: Label, label: Label) -> bool:
    """日期 and then 时间 are one time, not two."""
    return above.field == label.field != "topic" and above.rest.end == above.value.end


def _heading(gap: Passage, leader: Label) -> Passage:
    """The line that heads a block: a numbered one, else the short line above its labels, else an empty one."""
    lines = [line for line in gap.find_all(r"\S[^\n]*") if line.search(r"\w\w")]
    if numbered := first(_after_item_numbers(lines)):
        return numbered
    if leader.field in ("name", "topic"):
        return gap.cut(len(gap))
    short = [line for line in lines[-8:] if len(line) <= LONGEST_HEADING and "。" not in line.text]
    short = [line for line in short if line.end != leader.key.start or not line.fullmatch(_QUALIFIER)]
    plain = [line for line in reversed(short) if all(label.field == "name" for label in read_labels(line)[:1])]
    return first((line for line in plain if line.match(rf"\W{{0,3}}{NUMBERING}|\d[“《]")), plain) or gap.cut(len(gap))


def _after_item_numbers(lines: list[Passage]) -> Iterator[Passage]:
    """From the bottom up, each line that starts like 活动二, or the one below if that is all it says."""
    for index, line in reversed(list(enumerate(lines))):
        if number := line.match(BULLET + ITEM_NUMBER):
            yield lines[index + 1] if number.end() == len(line) and index + 1 < len(lines) else line


def _end_of_last(notice: Part, start: int, leader: Label) -> int:
    """Labels that no earlier block has, and sentences after the last block's own labels, speak for all."""
    own = {label.field for label in notice.labels if start <= label.key.start < leader.key.start}
    if own - {"name", "topic"}:  # else the blocks are only a list of topics, with one speaker
        own |= set(_PERSONAL)
    end = leader.value.end
    for label in notice.labels:
        if label.key.start > leader.key.start:
            if label.field not in own:
                break
            end = (label.rest if label.field in ("biography", "introduction") else label.value).end
    return end
