"""Relearning a wrapper after a redesign, from pages whose values are known."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from caifeng.extract.dates import day_of
from caifeng.records import Note, Problem
from caifeng.wrappers.dom import squash
from caifeng.wrappers.fields import Field
from caifeng.wrappers.learning.lessons import Lesson, Texts, sample
from caifeng.wrappers.learning.spots import Finder
from caifeng.wrappers.learning.trials import Example
from caifeng.wrappers.region import Region
from caifeng.wrappers.values import typed
from caifeng.wrappers.wrapper import Wrapper

Known = tuple[Region, Sequence[Texts]]  # a page in its new markup, and the records that it used to give
_PASS_MARK = 0.8
_ROWS_A_PAGE = 4
_CHECKED_ROWS = 25
_TEACHING_PAGES = 6


@dataclass(frozen=True, slots=True)
class Repair:
    wrapper: Wrapper | None  # None when the repair failed
    notes: list[Note]  # what changed, or why it failed


def relearn(wrapper: Wrapper, known: Sequence[Known], others: Sequence[Region] = ()) -> Wrapper:
    """The wrapper with new rules wherever the old ones falter. A field that can't be relearned stays as it was."""
    pages = [(page, _still_listed(page, records) if wrapper.rows else records) for page, records in known]
    lesson = Lesson(pages, others, has_rows=wrapper.rows is not None)
    rows = wrapper.rows if _same_rows(wrapper, replace(wrapper, rows=lesson.rows), known) else lesson.rows
    fields = tuple(_relearned(field, lesson) for field in wrapper.fields)
    marks = wrapper.marks if all(wrapper.has_marks(page) for page, _ in known) else lesson.marks(fields)
    mended = replace(wrapper, fields=fields, rows=rows, marks=marks)
    return replace(mended, notes=tuple(_changes(wrapper, mended)))


def _still_listed(page: Region, records: Sequence[Texts]) -> list[Texts]:
    """A few of the old rows that the page still has, since lists move on."""
    finder = Finder(page)
    shown = [(_shown(finder, record), record) for record in sample(records, _CHECKED_ROWS)]
    most = max((count for count, _ in shown), default=0)
    return sample([record for count, record in shown if count == most > 0], _ROWS_A_PAGE)


def _shown(finder: Finder, record: Texts) -> int:
    return sum(bool(finder.wording(value.partition("\n")[0])) for value in record.values() if value)


def _same_rows(old: Wrapper, new: Wrapper, known: Sequence[Known]) -> bool:
    old_rows, new_rows = ([row.root.mem_id for page, _ in known for row in one.regions(page)] for one in (old, new))
    return old_rows == new_rows


def _relearned(field: Field, lesson: Lesson) -> Field:
    examples = lesson.examples(field)
    if not any(example.value for example in examples) or all(_is_intact(field, example) for example in examples):
        return field
    taught = lesson.teach(field, examples)
    return taught if taught.rules else field


def _is_intact(field: Field, example: Example) -> bool:
    reading = field.read(example.finder.region)
    if reading is None:
        return example.value is None
    return reading.support > 0.8 and squash(reading.text) == squash(example.value)


def _changes(old: Wrapper, new: Wrapper) -> Iterator[Note]:
    if old.rows != new.rows:
        yield Note("wrapper.rows_changed", {"old": str(old.rows), "new": str(new.rows)})
    for was, now in zip(old.fields, new.fields, strict=True):
        if was.rules != now.rules:
            lost = [str(rule) for rule in was.rules if str(rule) not in map(str, now.rules)]
            gained = [str(rule) for rule in now.rules if str(rule) not in map(str, was.rules)]
            values = {"old": next(iter(lost or was.rules), "-"), "new": next(iter(gained or now.rules))}
            yield Note("wrapper.field_changed", {"field": now.name} | {k: str(v) for k, v in values.items()})


def check_repair(wrapper: Wrapper, known: Sequence[Known], others: Sequence[Region] = ()) -> Repair:
    known = [(page, records) for page, records in known if any(any(record.values()) for record in records)]
    if len(known) < (1 if wrapper.rows else 2):
        return Repair(None, [Note("wrapper.too_few_pages", {"count": len(known)})])
    teaching, checking = _split(wrapper, known)
    try:
        mended = relearn(wrapper, teaching, [*(page for page, _ in checking), *others])
    except Problem as problem:
        return Repair(None, [problem.note])
    failures = list(_failures(mended, teaching, checking))
    if not failures and sum(mended.fits(page.page) for page, _ in checking) < _PASS_MARK * len(checking):
        failures.append(Note("wrapper.check_misfit"))
    return Repair(None, failures) if failures else Repair(mended, list(mended.notes))


def _split(wrapper: Wrapper, known: Sequence[Known]) -> tuple[list[Known], list[Known]]:
    """Half of the pages teach, chosen so that a rare field is among them, and the rest check."""
    rest, teaching = list(known), list[Known]()
    untaught = {field.name for field in wrapper.fields}
    while len(teaching) < min((len(known) + 1) // 2, _TEACHING_PAGES):
        best = max(range(len(rest)), key=lambda index: len(_filled(rest[index]) & untaught))
        teaching.append(rest.pop(best))
        untaught -= _filled(teaching[-1])
    # Only a few of a list's rows teach, so one page can check itself.
    return teaching, rest or teaching


def _filled(known: Known) -> set[str]:
    return {name for record in known[1] for name, value in record.items() if value}


def _failures(wrapper: Wrapper, teaching: Sequence[Known], checking: Sequence[Known]) -> Iterator[Note]:
    checked, taught = ([v for known in pages for v in _verdicts(wrapper, known)] for pages in (checking, teaching))
    for name in (field.name for field in wrapper.fields):
        # A rare field may have all its values on the teaching pages.
        is_rare = not any(name in _filled(known) for known in checking)
        verdicts = [is_right for field, is_right in checked + (taught if is_rare else []) if field == name]
        if not verdicts and any(name in _filled(known) for known in (*teaching, *checking)):
            yield Note("wrapper.field_gone", {"field": name})
        elif sum(verdicts) < _PASS_MARK * len(verdicts):
            yield Note("wrapper.check_failed", {"field": name, "right": sum(verdicts), "count": len(verdicts)})


def _verdicts(wrapper: Wrapper, known: Known) -> Iterator[tuple[str, bool]]:
    """Whether each known value comes out again. One that the page no longer shows has changed, and can't tell."""
    page, records = known
    finder, found = Finder(page), wrapper.texts(page)
    for record in sample(records, _CHECKED_ROWS):
        if wrapper.rows and 2 * _shown(finder, record) <= sum(map(bool, record.values())):
            continue
        row = max(found, key=lambda row: _shared(wrapper, row, record, page), default={})
        for field in wrapper.fields:
            got, want = row.get(field.name), record.get(field.name)
            if finder.wording(want, field.type) if want else got:
                yield field.name, _is_same(field, got, want, page)


def _shared(wrapper: Wrapper, row: Texts, record: Texts, page: Region) -> int:
    return sum(_is_same(field, row.get(field.name), record.get(field.name), page) for field in wrapper.fields)


def _is_same(field: Field, got: str | None, want: str | None, page: Region) -> bool:
    if not (got and want) or squash(got) == squash(want):
        return bool(got and want)
    ours, theirs = (typed(text, field.type, page.page.base) for text in (got, want))
    return day_of(ours) == day_of(theirs) if isinstance(ours, date) and isinstance(theirs, date) else ours == theirs
