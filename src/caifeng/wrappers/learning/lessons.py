"""From pages and the values wanted from them to a wrapper."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from caifeng.records import Note, Problem
from caifeng.wrappers.fields import Field
from caifeng.wrappers.learning import rows
from caifeng.wrappers.learning.candidates import FixedTexts
from caifeng.wrappers.learning.fields import is_optional, learn_field
from caifeng.wrappers.learning.marks import learn_marks
from caifeng.wrappers.learning.spots import LINKS, Finder
from caifeng.wrappers.learning.trials import Example
from caifeng.wrappers.region import Region
from caifeng.wrappers.rules import Rule
from caifeng.wrappers.values import FieldType, type_of
from caifeng.wrappers.wrapper import Wrapper

T = TypeVar("T")
Values = Mapping[str, object]
Given = Values | Sequence[Values]  # one record, or the marked rows
Texts = Mapping[str, str | None]
_SAMPLE = 30  # unlabelled pages or rows; more break no more ties


def sample(things: Sequence[T], count: int = _SAMPLE) -> list[T]:
    """At most so many, evenly spread."""
    return list(things) if len(things) <= count else [things[n * len(things) // count] for n in range(count)]


def as_records(given: Given) -> list[Values]:
    return [given] if isinstance(given, Mapping) else list(given)


def as_texts(values: Values) -> dict[str, str | None]:
    return {name: _as_text(value) for name, value in values.items()}


def _as_text(value: object) -> str | None:
    if isinstance(value, list | tuple):
        return "\n".join(" ".join(str(part).split()) for part in value) or None
    return None if value is None else str(value).strip() or None


class Lesson:
    """The regions whose values are known, and the others from which ties are broken."""

    def __init__(
        self, pages: Sequence[tuple[Region, Sequence[Texts]]], others: Iterable[Region], *, has_rows: bool
    ) -> None:
        self.rows: Rule | None = None
        self.notes: list[Note] = []
        self.known: list[tuple[int, Finder, Texts]] = []  # each with the number of its example
        if has_rows:
            self._mark_rows(pages)
            others = self._rows_of([*(page for page, _ in pages), *others])
        else:
            self.known = [(n, Finder(page), own) for n, (page, records) in enumerate(pages, 1) for own in records]
        self.regions = [finder.region for _, finder, _ in self.known]
        taught = [region.texts for region in self.regions]
        self.others = sample([region for region in others if region.texts not in taught])
        self.fixed = FixedTexts([*self.regions, *self.others])

    def _mark_rows(self, pages: Sequence[tuple[Region, Sequence[Texts]]]) -> None:
        marked = []
        for number, (page, records) in enumerate(pages, 1):
            finder = Finder(page)
            found = [(own, holder) for own in records if (holder := rows.holder(finder, _worded(finder, own)))]
            if found:
                nodes = rows.marked_rows([holder for _, holder in found])
                marked.append((page, nodes))
                self.known += [(number, Finder(page.row(n)), own) for n, (own, _) in zip(nodes, found, strict=True)]
        if not (css := marked and rows.row_selector(marked)):
            raise Problem("wrapper.no_rows")
        self.rows = Rule(css=css)

    def _rows_of(self, pages: Iterable[Region]) -> list[Region]:
        return [row for page in pages for row in Wrapper((), self.rows).regions(page)]

    def examples(self, field: Field) -> list[Example]:
        """A value that its page doesn't show teaches nothing, not even that the field is absent."""
        found = []
        for number, finder, values in self.known:
            value = values.get(field.name)
            wording = value and finder.wording(value, field.type)
            if value and not wording:
                self.notes.append(
                    Note("wrapper.value_not_found", {"field": field.name, "example": number, "value": value})
                )
            else:
                found.append(Example(finder, wording))
        return found

    def teach(self, field: Field, examples: Sequence[Example]) -> Field:
        return learn_field(field, examples, self.others, self.fixed)

    def marks(self, fields: Sequence[Field]) -> tuple[str, ...]:
        return () if self.rows or not self.regions else learn_marks(fields, self.regions, self.others, self.fixed)


def _worded(finder: Finder, values: Texts) -> list[str]:
    firsts = (value.partition("\n")[0] for value in values.values() if value)
    return list(filter(None, map(finder.wording, firsts)))


def learn_wrapper(
    examples: Sequence[tuple[Region, Given]], others: Sequence[Region], types: Mapping[str, FieldType]
) -> Wrapper:
    records = [record for _, given in examples for record in as_records(given)]
    names = list(dict.fromkeys(name for record in records for name, text in as_texts(record).items() if text))
    if not names:
        raise Problem("wrapper.no_examples")
    pages = [(page, [as_texts(record) for record in as_records(given)]) for page, given in examples]
    lesson = Lesson(pages, others, has_rows=any(not isinstance(given, Mapping) for _, given in examples))
    lists = {name for record in records for name, value in record.items() if isinstance(value, list | tuple)}
    blanks = [Field(name, type=types.get(name, "list" if name in lists else "text")) for name in names]
    fields = _learn_fields(lesson, blanks)
    fields = [field if field.name in types else with_type(field, lesson.regions + lesson.others) for field in fields]
    marks = lesson.marks(fields)
    return Wrapper(tuple(fields), lesson.rows, marks=marks, notes=tuple(lesson.notes), limits=examples[0][0].limits)


def _learn_fields(lesson: Lesson, blanks: Sequence[Field]) -> list[Field]:
    taught = []
    for blank in blanks:
        examples = lesson.examples(blank)
        if not any(example.value for example in examples):
            continue
        if (field := lesson.teach(blank, examples)).rules:
            taught.append((field, examples))
        else:
            lesson.notes.append(Note("wrapper.no_rule", {"field": field.name}))
    if not taught:
        note = lesson.notes[0] if lesson.notes else Note("wrapper.no_examples")
        raise Problem(note.code, **note.values)
    fullest = max(field.scores.fill or 0 for field, _ in taught)
    return [replace(field, optional=is_optional(field, examples, fullest)) for field, examples in taught]


def with_type(field: Field, regions: Sequence[Region]) -> Field:
    """The field with the type that all its values have."""
    if field.type != "text":
        return field
    if all(rule.attribute in LINKS and not (rule.after or rule.before or rule.regex) for rule in field.rules):
        return replace(field, type="link")
    return replace(field, type=type_of(list(filter(None, map(field.text, regions)))))
