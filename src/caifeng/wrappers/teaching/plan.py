"""What a user has asked for so far, as plain data."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from caifeng.records import Problem
from caifeng.wrappers.fields import Field
from caifeng.wrappers.rules import Rule
from caifeng.wrappers.wrapper import Wrapper

_LONGEST_NAME = 60


@dataclass(frozen=True, slots=True)
class Example:
    """A value on a page. An empty one says that the page has none."""

    page: str
    value: str
    first: int = 0  # its texts, by their numbers in the page; for a picture, the picture's number
    last: int = 0
    attribute: str = ""  # `href` for a link's address, `src` for a picture's
    has_link: bool = False


@dataclass(slots=True)
class Column:
    id: int
    name: str
    type: str = ""  # empty to go by the values
    examples: list[Example] = field(default_factory=list)
    given: str = ""  # a wrapper file of this one field, which serves while there is no example

    @property
    def given_field(self) -> Field | None:
        return Wrapper.loads(self.given).fields[0] if self.given else None

    @property
    def holds_links(self) -> bool:
        return self.type == "link" or any(example.attribute == "href" for example in self.examples)

    def example_on(self, page: str) -> Example | None:
        return next((example for example in reversed(self.examples) if example.page == page), None)


@dataclass(slots=True)
class Plan:
    columns: list[Column] = field(default_factory=list)
    has_rows: bool = False
    rows: dict[str, str] = field(default_factory=dict)  # a `css` or `xpath` that was given; else the examples tell
    url: str = ""
    marks: list[str] | None = None  # None to learn them
    last_id: int = 0

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        columns = [
            Column(**column | {"examples": [Example(**example) for example in column["examples"]]})
            for column in data.get("columns", ())
        ]
        return replace(cls(**data), columns=columns)

    @classmethod
    def of(cls, wrapper: Wrapper) -> Self:
        plan = cls(url=wrapper.url or "")
        plan.adopt(wrapper, [own.name for own in wrapper.fields])
        return plan

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def given_rows(self) -> Rule | None:
        return Rule(css=self.rows.get("css"), xpath=self.rows.get("xpath")) if self.rows else None

    def column(self, number: int) -> Column:
        if found := next((column for column in self.columns if column.id == number), None):
            return found
        raise Problem("teach.column_gone")

    def add(self, name: str) -> Column:
        """Under this name, or the first like it that is free."""
        taken, name = {column.name for column in self.columns}, name[:_LONGEST_NAME]
        names = (name, *(f"{name} {number}" for number in range(2, len(taken) + 2)))
        self.last_id += 1
        self.columns.append(Column(self.last_id, next(free for free in names if free not in taken)))
        return self.columns[-1]

    def add_given(self, given: Field) -> Column:
        column = self.add(given.name)
        column.type, column.given = given.type, as_file(given)
        return column

    def adopt(self, wrapper: Wrapper, names: list[str]) -> None:
        """Take some of a wrapper's fields, with the rows that they are read from."""
        if self.columns and self.has_rows != bool(wrapper.rows):
            raise Problem("teach.other_layout")
        if not self.columns:
            self.marks = list(wrapper.marks)
        self.has_rows = bool(wrapper.rows)
        self.rows = {key: text for key in ("css", "xpath") if (text := getattr(wrapper.rows, key, None))}
        for own in wrapper.fields:
            if own.name in names:
                self.add_given(own)

    def rename(self, column: Column, name: str) -> None:
        if not (name := " ".join(name.split())) or len(name) > _LONGEST_NAME:
            raise Problem("teach.bad_name", most=_LONGEST_NAME)
        if any(other.name == name and other is not column for other in self.columns):
            raise Problem("teach.name_taken", name=name)
        column.name = name

    def show(self, column: Column, example: Example) -> None:
        """A page of one record has one value for a column, and a list has one in each row."""
        column.examples = [
            known
            for known in column.examples
            if known.page != example.page or (self.has_rows and not _overlap(known, example))
        ]
        column.examples.append(example)
        self.marks = None

    def move(self, column: Column, step: int) -> None:
        place = self.columns.index(column)
        self.columns.insert(max(place + step, 0), self.columns.pop(place))

    def set_layout(self, has_rows: bool) -> None:
        if has_rows == self.has_rows:
            return
        self.has_rows, self.rows, self.marks = has_rows, {}, None
        for column in self.columns:
            column.examples = list({example.page: example for example in column.examples if example.value}.values())


def as_file(given: Field) -> str:
    return Wrapper((replace(given, name="field"),)).dumps()


def _overlap(one: Example, other: Example) -> bool:
    return one.first <= other.last and other.first <= one.last
