"""The changes that a user makes to a draft while looking at one page."""

import re
from dataclasses import dataclass, replace

import tomli_w

from caifeng.messages import Language, say
from caifeng.records import Problem
from caifeng.store.models.lessons import Lesson
from caifeng.wrappers import Wrapper
from caifeng.wrappers.region import Region
from caifeng.wrappers.teaching import pointing
from caifeng.wrappers.teaching.plan import Column, Example, Plan, as_file


@dataclass(frozen=True, slots=True)
class Editor:
    lesson: Lesson
    plan: Plan
    key: str
    page: Region
    language: Language  # of the names that new columns get

    def point(self, column: Column | None, first: int, last: int, part: str) -> Column:
        example = pointing.clicked(self.key, self.page, first, last, part)
        if column and example.has_link and column.holds_links:
            example = pointing.link_of(self.page, example)
        return self._show(column, example)

    def set_type(self, column: Column, kind: str) -> None:
        """The words of a link, asked for as an address, mean where it leads."""
        column.type = kind
        if kind == "link" and (example := column.example_on(self.key)) and example.has_link:
            column.examples = [pointing.link_of(self.page, example)]

    def point_at_picture(self, column: Column | None, number: int) -> Column:
        return self._show(column, pointing.picture(self.key, self.page, number), say("teach.picture", self.language))

    def type_value(self, column: Column | None, value: str) -> Column:
        near = column.example_on(self.key) if column else None
        return self._show(column, pointing.typed_in(self.key, self.page, value, near))

    def add_link(self, column: Column) -> Column:
        return self._show(None, pointing.link_of(self.page, self._shown(column)), say("teach.link", self.language))

    def widen(self, column: Column) -> None:
        self._show(column, pointing.widened(self.page, self._shown(column)))

    def mark_absent(self, column: Column) -> None:
        if self.plan.has_rows:
            raise Problem("teach.page_changed")
        self.plan.show(column, Example(self.key, ""))

    def forget_example(self, column: Column, number: int) -> None:
        del column.examples[number : number + 1]

    def write(self, name: str, rule: dict[str, str]) -> Column:
        """A typed rule is refused as a file's would be, with the place of its fault. It replaces its namesake."""
        stated = {key: text for key, text in rule.items() if text}
        given = self._loaded({"fields": {name: stated}}).fields[0]
        column = next((column for column in self.plan.columns if column.name == name), None) or self.plan.add(name)
        column.given, column.examples = as_file(given), []
        return column

    def write_rows(self, rows: dict[str, str]) -> None:
        self._loaded({"rows": rows, "fields": {"any": {"css": "*"}}})
        self.plan.set_layout(has_rows=True)
        self.plan.rows = rows

    def write_file(self, text: str) -> None:
        fresh = Plan.of(Wrapper.loads(text, self.page.limits))
        self.plan.columns = [replace(column, id=self.plan.last_id + column.id) for column in fresh.columns]
        self.plan.last_id += fresh.last_id
        self.plan.has_rows, self.plan.rows = fresh.has_rows, fresh.rows
        self.plan.url, self.plan.marks, self.lesson.file = fresh.url, fresh.marks, text

    def keep_to(self, part: str) -> None:
        if part != address_part(self.plan):
            self.plan.url = re.escape(part)

    def take_offered(self, names: list[str]) -> None:
        if not (text := (self.lesson.offer or {}).get("text")):
            raise Problem("teach.page_changed")
        if not names:
            raise Problem("teach.none_ticked")
        self.plan.adopt(Wrapper.loads(text), names)
        self.lesson.offer = None

    def _loaded(self, data: dict[str, object]) -> Wrapper:
        return Wrapper.loads(tomli_w.dumps(data), self.page.limits)

    def _shown(self, column: Column) -> Example:
        if example := column.example_on(self.key):
            return example
        raise Problem("teach.page_changed")

    def _show(self, column: Column | None, example: Example, name: str = "") -> Column:
        if column is None:
            numbered = say("teach.numbered_column", self.language, number=len(self.plan.columns) + 1)
            column = self.plan.add(name or pointing.label_of(self.page, example) or numbered)
        self.plan.show(column, example)
        return column


def address_part(plan: Plan) -> str:
    return re.sub(r"\\(\W)", r"\1", plan.url)
