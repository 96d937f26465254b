"""What the fictional sites say: one file a site in `sites/`, which is also the truth that tests compare with."""

import tomllib
from dataclasses import dataclass, field
from datetime import date, timedelta
from importlib.resources import files
from typing import Any


@dataclass(frozen=True, slots=True)
class DemoArticle:
    id: int
    column: str  # a key of the site's `columns`
    title: str
    published: date  # a datetime where the page shows the hour
    path: str  # from the site's root; a whole address for a row that leads to another site
    credit: str | None = None
    body: str = ""  # a paragraph a line; lines that start with "|" are a table's rows
    pinned: bool = False
    attachment: str | None = None  # the file's name
    poster: bool = False
    flags: list[str] = field(default_factory=list)
    events: int = 0  # how many it announces or reports
    follows: int | None = None  # the id of the article that first announced its event

    @property
    def is_outside(self) -> bool:
        return not self.path.startswith("/")


@dataclass(frozen=True, slots=True)
class About:
    path: str
    title: str
    body: str
    profile: dict[str, Any]  # the facts that the body states


@dataclass(frozen=True, slots=True)
class Content:
    name: str
    group: str
    details: dict[str, str]
    zone: str
    layout: dict[str, Any]  # paths and templates, from `layouts/`
    columns: dict[str, str]  # key -> name
    about: About
    rows: list[DemoArticle]

    @property
    def articles(self) -> list[DemoArticle]:
        return [row for row in self.rows if not row.is_outside]

    def rows_of(self, column: str) -> list[DemoArticle]:
        """A column's rows as it lists them: pinned ones, then the newest first."""
        rows = (row for row in self.rows if row.column == column)
        return sorted(rows, key=lambda row: (row.pinned, row.published.isoformat()), reverse=True)


def load_sites(today: date | None = None) -> list[Content]:
    """Given a day, the sites also have notices of the days around it."""
    names = sorted(file.name for file in files(__package__).joinpath("sites").iterdir())
    return [_content(read_data(f"sites/{name}"), today) for name in names if name.endswith(".toml")]


def _content(data: dict[str, Any], today: date | None) -> Content:
    if today:
        data["rows"] += [_dated(row, today) for row in read_data("coming.toml").get(data["name"], ())]
    layout = read_data(f"layouts/{data['layout']}.toml")
    rows = [DemoArticle(**{"path": layout["paths"]["article"].format(**row)} | row) for row in data["rows"]]
    data |= {"layout": layout, "about": About(**data["about"]), "rows": rows}
    return Content(**data)


def _dated(row: dict[str, Any], today: date) -> dict[str, Any]:
    published, day = today - timedelta(days=row.pop("days_ago")), today + timedelta(days=row.pop("days_ahead", 0))
    return row | {"published": published, "body": row["body"].format(day=day)}


def read_data(path: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(path).read_text("utf-8"))
