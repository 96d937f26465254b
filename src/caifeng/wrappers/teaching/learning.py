"""From a plan to a wrapper. A clicked value is learned at the place of the click, wherever else the page has it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import cast

from caifeng.records import Note, Problem
from caifeng.urls import digest
from caifeng.wrappers import values
from caifeng.wrappers.dom import Node, common_ancestor, squash, tidy
from caifeng.wrappers.fields import Field
from caifeng.wrappers.labels import has_words
from caifeng.wrappers.learning import trials
from caifeng.wrappers.learning.candidates import FixedTexts
from caifeng.wrappers.learning.fields import USUAL_FILL, learn_field
from caifeng.wrappers.learning.lessons import sample, with_type
from caifeng.wrappers.learning.marks import learn_marks
from caifeng.wrappers.learning.spots import Finder, Spot
from caifeng.wrappers.region import Region
from caifeng.wrappers.rules import Rule
from caifeng.wrappers.teaching.plan import Column, Example, Plan, as_file
from caifeng.wrappers.teaching.pointing import nodes_of
from caifeng.wrappers.teaching.rows import Click, find_rows, row_of
from caifeng.wrappers.wrapper import Wrapper


class _PointedFinder(Finder):
    def __init__(self, region: Region, nodes: Sequence[Node]) -> None:
        super().__init__(region)
        self._pointed = {node.mem_id for node in nodes}

    def spots(self, value: str) -> list[Spot]:
        found = super().spots(value)
        return [spot for spot in found if self._node_of(spot).mem_id in self._pointed] or found

    def _node_of(self, spot: Spot) -> Node:
        return spot.node if spot.first is None else self.region.nodes[spot.first]


@dataclass(slots=True)
class Taught:
    wrapper: Wrapper
    notes: list[Note] = field(default_factory=list)
    known: dict[str, str] = field(default_factory=dict)  # each learned field, so that only what changes is relearned


class Teacher:
    """`alike` names the pages that seem to be of the template, the one that is taught on first."""

    def __init__(self, plan: Plan, pages: Mapping[str, Region], alike: Sequence[str]) -> None:
        self._plan, self._pages, self._notes = plan, pages, list[Note]()
        self._shown = {column.id: self._placed(column) for column in plan.columns}
        taught = [example.page for shown in self._shown.values() for example, _ in shown]
        self._taught = list(dict.fromkeys(taught)) or list(alike[:1])
        self._blank = Wrapper((), self._rows(), url=plan.url or None, limits=pages[alike[0]].limits)
        others = [key for key in alike if plan.has_rows or key not in self._taught]
        self._others = sample([region for key in others for region in self._blank.regions(pages[key])])
        self._fixed = FixedTexts([*self._others, *(pages[key] for key in self._taught if not plan.has_rows)])

    def teach(self, known: Mapping[str, str]) -> Taught:
        taught = Taught(self._blank, self._notes)
        fields = [own for column in self._plan.columns if (own := self._field(column, known, taught.known))]
        fullest = max((own.scores.fill or 0 for own in fields), default=0)
        fields = [replace(own, optional=own.optional or self._is_rare(own, fullest)) for own in fields]
        taught.wrapper = replace(self._blank, fields=tuple(fields), marks=self._marks(fields))
        return taught

    def _placed(self, column: Column) -> list[tuple[Example, list[Node]]]:
        placed = []
        for example in column.examples:
            page = self._pages.get(example.page)
            nodes = nodes_of(page, example) if page and example.value else []
            if page and (nodes or not example.value):
                placed.append((example, nodes))
            else:
                self._notes.append(Note("teach.example_gone", {"name": column.name, "value": example.value[:80]}))
        return placed

    def _rows(self) -> Rule | None:
        if not self._plan.has_rows:
            return None
        clicks = [
            Click(column, self._pages[example.page], nodes[0] if len(nodes) == 1 else common_ancestor(nodes))
            for column, shown in self._shown.items()
            for example, nodes in shown
        ]
        given = self._plan.given_rows
        if given and all(row_of(given, click.page, click.node) for click in clicks):
            return given
        if not (found := find_rows(clicks) if clicks else None):
            raise Problem("teach.no_rows")
        return found

    def _field(self, column: Column, known: Mapping[str, str], learned: dict[str, str]) -> Field | None:
        if not any(nodes for _, nodes in self._shown[column.id]):
            if given := column.given_field:
                is_optional = given.optional or bool(self._shown[column.id])
                given = replace(given, name=column.name, type=_type_of(column), optional=is_optional)
                return given if column.type else with_type(given, self._others)
            self._notes.append(Note("teach.no_example", {"name": column.name}))
            return None
        shown = [example for example, _ in self._shown[column.id]]
        key = digest(ascii((shown, column.type, self._blank.rows)).encode())
        own = Wrapper.loads(known[key]).fields[0] if key in known else self._learned(column)
        if not own.rules:
            self._notes.append(Note("teach.no_rule", {"name": column.name}))
            return None
        if own.scores.recall != 1 or own.scores.precision != 1:
            self._notes.append(Note("teach.examples_differ", {"name": column.name}))
        learned[key] = as_file(own)
        return replace(own, name=column.name)

    def _learned(self, column: Column) -> Field:
        examples = [self._example(column, *placed) for placed in self._shown[column.id]]
        own = learn_field(Field(column.name, type=_type_of(column)), examples, self._others, self._fixed)
        if own.rules and not column.type:
            own = with_type(own, [*(example.finder.region for example in examples), *self._others])
        return replace(own, optional=not all(example.value for example in examples))

    def _example(self, column: Column, example: Example, nodes: list[Node]) -> trials.Example:
        region, rows = self._pages[example.page], self._blank.rows
        if rows and (row := row_of(rows, region, nodes[0])):
            region = region.row(row)
        value = "\n".join(_parts(example, nodes)) if column.type == "list" else example.value
        return trials.Example(_PointedFinder(region, nodes), value or None)

    def _is_rare(self, own: Field, fullest: float) -> bool:
        is_learned = any(column.name == own.name and column.examples for column in self._plan.columns)
        return is_learned and own.scores.fill is not None and own.scores.fill < USUAL_FILL * fullest

    def _marks(self, fields: Sequence[Field]) -> tuple[str, ...]:
        if self._plan.marks is not None or self._plan.has_rows or not fields:
            return tuple(self._plan.marks or ())
        others = [page for key, page in self._pages.items() if key not in self._taught]
        return learn_marks(fields, [self._pages[key] for key in self._taught], others, self._fixed)


def _type_of(column: Column) -> values.FieldType:
    return cast(values.FieldType, column.type or "text")


def _parts(example: Example, nodes: Sequence[Node]) -> list[str]:
    """The several values in one selection: each text with words, or what punctuation parts."""
    texts = [tidy(node.text_content) for node in nodes if squash(node.text_content) in squash(example.value)]
    return list(filter(has_words, texts)) if len(texts) > 1 else values.split(example.value)
