"""A line for each date, whose name, place and presenter have no keys."""

from collections.abc import Iterator
from itertools import pairwise

from caifeng.extract.events.kinds import nouns
from caifeng.extract.events.labels import BULLET, NUMBERING, Label, read_labels
from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import QUOTED, Passage, first
from caifeng.extract.events.people import NAME, names_in
from caifeng.extract.events.periods import Period, read_periods
from caifeng.extract.events.places import PLACE
from caifeng.extract.events.programmes.items import (
    ITEM_NUMBER,
    LONGEST_HEADING,
    is_step,
    name_of,
    promises_several,
    unnumbered,
)

_LONGEST_LINE = 120
_HAS_TIME = r"\d[月日:./点]|[a-z] \d|\d [A-Z]|[周期月][一二三四五六七八九十日]"
# A single space divides Chinese cells, but not English words.
_CELL_GAP = r"[\t\n|，,；。@()]| - |  +|:(?=《)|(?<![!-~]) | (?![!-~])"
_RUNNING_TEXT = r"<verb.happens>.{0,80}[，。]|，.{0,80}<verb.happens>|[在将由].{0,80}。"


def dated_lines(notice: Part) -> Iterator[Part]:
    """A line that gives only the hour belongs to the date above."""
    has_time = any(notice.labelled("time"))
    if has_time and not promises_several(notice.heading):
        return
    lines = notice.body.lines()
    periods = {index: period for index, line in enumerate(lines) if (period := _period(notice, line))}
    if len(periods) < 2 or not (has_time or any(period.dated or period.weekly for period in periods.values())):
        return
    day: list[Label] = []
    for period, body in zip(periods.values(), _stretches(notice.body, lines, periods), strict=True):
        hour = [_keyless("time", period.passage)]
        if period.dated or period.weekly:
            day, hour = hour, []
        item = _item(notice, body, period, day + hour)
        if name_of(item) and not is_step(item.heading):
            yield item


def _period(notice: Part, line: Passage) -> Period | None:
    """The time that opens a line, or that follows the name which does."""
    if len(line) > _LONGEST_LINE or not line.search(_HAS_TIME):
        return None
    line = unnumbered(line)
    period = first(read_periods(line, notice.calendar, labelled=bool(line.match(r"\d\d?[./]\d\d?[ (]"))))
    if not period or not (name := line.between(0, period.passage.start)):
        return period
    is_name = name.fullmatch(r"[^，。]{2,40}[ |(，,:》—]") and not name.search("<label.time>|<time.asides>")
    return period if is_name and (name.search(QUOTED) or promises_several(notice.heading)) else None


def _stretches(body: Passage, lines: list[Passage], periods: dict[int, Period]) -> Iterator[Passage]:
    """The lines of each item. The last is as tall as the one before it."""
    starts = list(periods)
    if _names_are_above(lines, starts):
        starts = [index - 1 for index in starts]
    for start, end in pairwise([*starts, min(2 * starts[-1] - starts[-2], len(lines))]):
        yield body.between(lines[start].start, lines[end - 1].end)


def _names_are_above(lines: list[Passage], dated: list[int]) -> bool:
    """Whether each date follows its name. If a name might equally follow each date, numbers or tags decide."""
    if not dated[0] or any(later - index < 2 for index, later in pairwise(dated)):
        return False
    above = [lines[index - 1] for index in dated]
    if all(line.match(rf"{BULLET}{ITEM_NUMBER}|\W{{0,3}}{NUMBERING}|【") for line in above):
        return True
    return all(map(_could_be_name, above)) and not any(map(_could_be_name, lines[dated[-1] + 1 : dated[-1] + 2]))


def _could_be_name(line: Passage) -> bool:
    is_sentence = line.source.startswith("。", line.end) or line.search(r"[。，]|\A.{2,6}:")
    return len(line) <= LONGEST_HEADING and not is_sentence and not line.fullmatch(PLACE)


def _item(notice: Part, body: Passage, period: Period, times: list[Label]) -> Part:
    labels = read_labels(body)
    if labels and labels[0].field in ("name", "topic"):
        labels = labels[1:]  # 讲座：某某 报告厅, where the place that follows has no key
    keyless = unnumbered(body.between(0, labels[0].key.start if labels else body.end))
    heading = body.cut(0, 0)
    keyless = keyless.blank(line for line in keyless.find_all(".+") if line.search(_RUNNING_TEXT))
    for cell in _cells(keyless, period):
        if field := _field(cell, has_name=bool(heading)):
            labels.append(_keyless(field, cell))
        elif not heading or (cell.search(QUOTED) and not heading.search(QUOTED)):
            labels += [_keyless("presenter", heading)] if heading.fullmatch(NAME) else []  # 张三：《某某》
            heading = cell
    heading = heading or first(label.rest for label in labels if label.field == "type") or heading  # only 英语角
    return Part(heading, body, sorted(times + labels, key=lambda label: label.key.start), notice.calendar)


def _keyless(field: str, value: Passage) -> Label:
    return Label(field, value.cut(0, 0), value)


def _cells(text: Passage, period: Period) -> list[Passage]:
    masked = text.masked().blank([period.passage] if period.passage.end <= text.end else [], "|")
    cells = (text.between(cell.start, cell.end).strip(" :-—") for cell in masked.split(_CELL_GAP))
    return [cell for cell in cells if cell]


def _field(cell: Passage, *, has_name: bool) -> str | None:
    """What a cell holds, by its looks. None is a name, or a remark after it."""
    if cell.fullmatch(r"(?:周|星期)[一二三四五六日天]|<half.*>场?|[\W\d]+"):
        return "filler"
    if cell.fullmatch("<type.*>|<hint.workshop>") and not has_name:
        return "type"
    if cell.match(r"限|适合|\d\d?[-—~至]\d\d?周?岁|[Aa]ges? "):
        return "audience"
    if cell.search(QUOTED) or any(kind.passage.end == cell.end for kind in nouns(cell)):
        return None
    if cell.fullmatch(rf"{PLACE}|[A-Z][\w' ]{{0,40}}<place.english>[\w ]{{0,4}}") and (
        has_name or cell.search("[楼层厅室馆]")
    ):
        return "place"
    return "presenter" if has_name and cell.search(rf"\A{NAME}(?:、|\Z)|<person.roles>") and names_in(cell) else None
