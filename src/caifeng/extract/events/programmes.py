"""Notices of several events: tables, repeated blocks of labels, a line or a sentence for each date."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from caifeng.extract.events.kinds import nouns
from caifeng.extract.events.labels import BULLET, Label, field_of, read_labels
from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import QUOTED, SENTENCE_END, Passage, first
from caifeng.extract.events.people import NAME, names_in
from caifeng.extract.events.periods import Period, read_periods
from caifeng.extract.events.places import PLACE

_ORDINAL = r"[\d一二三四五六七八九十]{1,3}"
_ITEM_NUMBER = rf"(?:(?:<type.*>|<subject.events>|报告|场次|[Ss]ession) ?{_ORDINAL}|第{_ORDINAL}[场讲期课]|(?:NO|No|PART|Part)\.? ?\d\d?)(?![\w])[ :、.|】\]]*"
_ITEM_FIELDS = ("name", "topic", "time", "place", "presenter")
_LONGEST_HEADING = 60
_MOST_SENTENCES = 60


@dataclass(frozen=True, slots=True)
class Programme:
    items: list[Part]
    shared: list[Part]  # what comes before the items and after them


def read_programme(notice: Part) -> Programme | None:
    for layout in (_table_rows, _blocks, _dated_lines, _dated_sentences):
        items = list(layout(notice))
        if len(items) > 1 or (items and layout is _table_rows):
            start, end = min(items[0].body.start, _start_of(items[0])), items[-1].body.end
            before, after = notice.body.between(0, start), notice.body.between(end, notice.body.end)
            return Programme(items, [_part(notice, notice.heading, before), _part(notice, _nothing(notice), after)])
    return None


def _start_of(item: Part) -> int:
    return item.heading.start if item.heading else item.body.start


def _nothing(notice: Part) -> Passage:
    return notice.body.cut(0, 0)


def _part(notice: Part, heading: Passage, body: Passage) -> Part:
    return Part(heading, body, read_labels(body), notice.calendar)


def _table_rows(notice: Part) -> Iterator[Part]:
    header: list[tuple[str, Passage]] = []
    above: list[Passage] = []
    for row in notice.body.find_all(r"^[^\t\n]*+\t.*") if "\t" in notice.body.text else ():
        cells = [cell.strip() for cell in row.find_all(r"(?:^|\t)([^\t]*)")]
        if columns := _columns(cells):
            header, above = columns, []
        elif header and len(cells) <= len(header):
            above = cells = _with_merged_cells(cells, above, header)
            labels = [
                Label(field, key, cell) for (field, key), cell in zip(header, cells, strict=False) if field != "other"
            ]
            if any(label.field == "time" and label.rest.search(r"\d|[周月]") for label in labels):
                yield Part(_nothing(notice), row, labels, notice.calendar)


def _columns(cells: list[Passage]) -> list[tuple[str, Passage]]:
    """The field of each column, if the row is the header of a table of events."""
    fields = [field_of(cell.before(r"[(/]").text[:30], cell.words) for cell in cells]
    if "time" not in fields or sum(map(bool, fields)) <= len(cells) / 2:
        return []
    if not {"name", "topic"} & set(fields):
        fields = ["name" if field == "introduction" else field for field in fields]
    return (
        [(field or "other", cell) for field, cell in zip(fields, cells, strict=True)]
        if {"name", "topic"} & set(fields)
        else []
    )


def _with_merged_cells(cells: list[Passage], above: list[Passage], header: list[tuple[str, Passage]]) -> list[Passage]:
    """A cell that spans rows is missing from the lower ones, or empty there. It is usually the date."""
    if len(above) != len(header):
        return cells
    missing = len(header) - len(cells)
    if missing and not (cells[0].search("[月日/]") and above[0].search("[月日/]")):
        cells = above[:missing] + cells
    return [
        over if not cell and field == "time" else cell
        for cell, over, (field, _) in zip(cells, above, header, strict=False)
    ]


def _blocks(notice: Part) -> Iterator[Part]:
    """Runs of labels that repeat, each under its own heading or with its own name."""
    groups = _label_groups([label for label in notice.labels if label.field in _ITEM_FIELDS and label.rest])
    if len(groups) < 2:
        return
    floors = [notice.body.start] + [group[-1].value.end for group in groups[:-1]]
    headings = [
        _heading_above(notice.body.between(floor, group[0].key.start))
        for floor, group in zip(floors, groups, strict=True)
    ]
    starts = [heading.start if heading else group[0].key.start for heading, group in zip(headings, groups, strict=True)]
    ends = [*starts[1:], _end_of_last_block(notice, starts[0], groups[-1])]
    items = [
        _part(
            notice,
            heading.without_prefix(BULLET).without_prefix(_ITEM_NUMBER),
            notice.body.between(heading.end if heading else start, end),
        )
        for heading, start, end in zip(headings, starts, ends, strict=True)
    ]
    named = [
        item for item in items if first(item.values("name", "topic")) or (item.heading and not _is_step(item.heading))
    ]
    if len({(first(item.values("topic", "name")) or item.heading).text for item in named}) > 1:
        yield from named


def _label_groups(labels: list[Label]) -> list[list[Label]]:
    """A new group starts at each return of the first field that repeats."""
    labels = [label for above, label in pairwise([None, *labels]) if not (above and _continues(above, label))]
    counts = Counter(label.field for label in labels)
    most = max(counts[field] for field in ("time", "topic", "name"))
    if most < 2:
        return []
    leader = next(field for field, count in counts.items() if count >= most)
    starts = [index for index, label in enumerate(labels) if label.field == leader]
    return [labels[start:end] for start, end in pairwise([*starts, len(labels)])]


def _continues(above: Label, label: Label) -> bool:
    """日期 and then 时间 are one time, not two."""
    is_next_line = above.rest.end == above.value.end
    return above.field == label.field and is_next_line and label.field != "topic"


def _heading_above(gap: Passage) -> Passage:
    """The line that heads a block: a numbered one, else the short line just above its labels."""
    lines = [line for line in gap.lines() if line.search(r"\w\w") and len(line) <= _LONGEST_HEADING]
    for line, below in reversed(list(zip(lines, [*lines[1:], None], strict=False))):
        if number := line.match(rf"{BULLET}{_ITEM_NUMBER}"):
            return below if number.end() == len(line) and below else line
    numbered = [
        line for line in lines if line.match(r"[\d一二三四五六七八九十(①-⑳]") and line.match(BULLET + r"(?<=[^\n])")
    ]
    plain = [
        line for line in lines[-1:] if not gap.between(line.start, gap.end).search("[。]") and not read_labels(line)
    ]
    return first(plain, reversed(numbered)) or gap.cut(0, 0)


def _end_of_last_block(notice: Part, start: int, last: list[Label]) -> int:
    """Labels that no earlier block has, and sentences after the last block's own labels, speak for all."""
    earlier = {label.field for label in notice.labels if start <= label.key.start < last[0].key.start}
    end = last[0].value.end
    for label in notice.labels:
        if label.key.start > last[0].key.start:
            if label.field not in earlier and label.field not in (
                "time",
                "presenter",
                "biography",
                "audience",
                "capacity",
            ):
                return end
            end = (label.rest if label.field in ("biography", "introduction") else label.value).end
    return end


def _is_step(name: Passage) -> bool:
    return bool(name.match(rf"\w{{0,4}}<subject.steps>\w{{0,2}}(?!\w)"))


def _dated_lines(notice: Part) -> Iterator[Part]:
    """Lines that start with a date. One that gives only the hour belongs to the date above."""
    if first(notice.labelled("time")) and not notice.heading.search("<subject.programmes>"):
        return
    lines = notice.body.lines()
    starts = [(index, period) for index, line in enumerate(lines) if (period := _opening_period(notice, line))]
    if len(starts) < 2 or not any(period.dated or period.weekly for _, period in starts):
        return
    day: list[Label] = []
    for (index, period), (following, _) in pairwise(
        [*starts, (min(starts[-1][0] + _height(starts), len(lines)), starts[-1][1])]
    ):
        when = Label("time", period.passage.cut(0, 0), period.passage)
        day = [when] if period.dated or period.weekly else day
        body = notice.body.between(lines[index].start, lines[following - 1].end)
        item = _line_item(notice, body, period, [when] if when in day else [*day, when])
        if item:
            yield item


def _height(starts: list[tuple[int, Period]]) -> int:
    """How many lines the last item takes: as many as the one before it."""
    return starts[-1][0] - starts[-2][0]


def _opening_period(notice: Part, line: Passage) -> Period | None:
    opening = line.without_prefix(BULLET).without_prefix(_ITEM_NUMBER).cut(0, 60)
    if len(line) > 120 or not opening.match(r"[\d一二三四五六七八九十本每周星上下晚A-Z]"):
        return None
    period = first(read_periods(opening, notice.calendar, labelled=bool(opening.match(r"\d\d?[./]\d\d?[ (]"))))
    return period if period and period.passage.start == opening.start else None


def _line_item(notice: Part, body: Passage, period: Period, times: list[Label]) -> Part | None:
    labels = read_labels(body)
    if labels and labels[0].field in ("name", "topic") and labels[0].key.start < body.before(r"\n").end:
        labels = labels[1:]  # 讲座：某某 报告厅, where the place that follows has no key
    rest = body.between(period.passage.end, labels[0].key.start if labels else body.end).strip(" \t\n，,:)|-—")
    if rest.search("<verb.happens>.*[，。]|，.*<verb.happens>|，.*。"):  # running text: `_dated_sentences` reads it
        return None
    heading = _nothing(notice)
    for cell in _cells(rest):
        if field := _field_of_cell(cell, has_name=bool(heading)):
            labels.append(Label(field, cell.cut(0, 0), cell))
        elif not heading or (cell.search(QUOTED) and not heading.search(QUOTED)) or heading.fullmatch("<type.*>"):
            labels += [Label("type", heading.cut(0, 0), heading)] if heading else []
            heading = cell
    is_named = (heading and not _is_step(heading)) or any(label.field in ("name", "topic") for label in labels)
    return (
        Part(heading, body, sorted([*times, *labels], key=lambda label: label.key.start), notice.calendar)
        if is_named
        else None
    )


def _cells(text: Passage) -> list[Passage]:
    masked = text.blank(quoted.cut(1, -1) for quoted in text.find_all(QUOTED))
    gaps = r"[\t\n|，,；。@()]| - |(?<![A-Za-z:0-9 《“]) +(?![ 》”])|(?<=[0-9A-Za-z]) +(?![ -~])"
    return [text.between(cell.start, cell.end) for cell in masked.split(gaps)]


def _field_of_cell(cell: Passage, *, has_name: bool) -> str | None:
    if cell.search(r"\A(?:限|适合|\d\d?[-—~至]\d\d?周?岁|[Aa]ges? )"):
        return "audience"
    if not cell.search(QUOTED) and not first(nouns(cell.cut(max(len(cell) - 3, 0)))):
        if cell.fullmatch(rf"{PLACE}|[A-Z][\w' ]*<place.english>[\w ]{{0,4}}") and (
            has_name or cell.search("[楼层厅室馆]")
        ):
            return "place"
        if has_name and cell.search(rf"\A{NAME}(?:、|\Z)|<person.roles>") and names_in(cell):
            return "presenter"
    return None


def _dated_sentences(notice: Part) -> Iterator[Part]:
    """Sentences that each give a time and name an event, under a headline that promises several."""
    if first(notice.labelled("time")) or not _promises_several(notice.heading):
        return
    periods = [period for period in notice.periods if period.opens or (period.dated and not period.vague)]
    for sentence in notice.prose.split(f"{SENTENCE_END}|;")[:_MOST_SENTENCES]:
        own = [period for period in periods if sentence.start <= period.passage.start < sentence.end]
        if own and _names_an_item(sentence):
            yield _sentence_item(notice, sentence, own, periods)


def _promises_several(title: Passage) -> bool:
    if title.search(r"[两二三四五六多\d]场(?<!第..)|系列活动"):
        return True
    return bool(title.search("<subject.programmes>")) and not title.search(QUOTED) and not title.search("<verb.hosts>")


def _names_an_item(sentence: Passage) -> bool:
    is_named = sentence.search(QUOTED) or (first(nouns(sentence)) and sentence.search("<verb.happens>|有"))
    return bool(is_named) and not sentence.before(rf"{QUOTED}|<type.*>").search("<time.former>|<subject.steps>")


def _sentence_item(notice: Part, sentence: Passage, own: list[Period], periods: list[Period]) -> Part:
    """A sentence that gives only the hour is on the day last mentioned."""
    item = Part(_nothing(notice), sentence, [], notice.calendar)
    earlier = [period for period in periods if period.first and period.passage.end <= sentence.start]
    if earlier and not own[0].dated:
        own = [replace(own[0], dated=True, first=earlier[-1].first), *own[1:]]
    item.periods = own
    return item
