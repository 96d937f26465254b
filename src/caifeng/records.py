"""The values that extraction returns and that exports write."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal, NamedTuple, get_args

Kind = Literal["news", "activity", "profile", "map", "item"]
KINDS: tuple[Kind, ...] = get_args(Kind)
ActivityType = Literal[
    "lecture", "exhibition", "training", "performance", "screening", "reading", "competition", "workshop", "other"
]


@dataclass(frozen=True, slots=True)
class Evidence:
    """Where one value came from, and by which rule."""

    field: str
    text: str  # as the page words it
    rule: str
    where: str = ""  # an element's CSS path, or a name such as "body", "title", "row" or "url"
    span: tuple[int, int] | None = None  # offsets into the record's body or title, as `where` says


@dataclass(frozen=True, slots=True)
class Article:
    title: str | None = None
    published: date | None = None  # a datetime, in the page's own local time, when it gives the hour
    credit: str | None = None
    author: str | None = None
    body: str = ""
    html: str = ""
    attachments: list[str] = field(default_factory=list)
    attachment_names: list[str] = field(default_factory=list)  # in step with `attachments`
    images: list[str] = field(default_factory=list)
    clicks: int | None = None
    evidence: list[Evidence] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Row:
    """One row of a list page."""

    url: str
    title: str
    date: "date | None" = None
    detail: str | None = None  # an address that gives the article as JSON, when `url` is only for people
    content: str | None = None  # the article as a whole HTML page, when the list itself carries its text


@dataclass(frozen=True, slots=True)
class Step:
    """A request for more of a list, where that takes more than opening the address of a page."""

    reader: str  # the mechanism that reads the reply
    url: str
    base: str  # the page that shows the list, against which rows' links resolve
    number: int = 1  # with `reader`, `url` and `name`, what tells this step from the list's others
    name: str = ""  # tells apart two lists that are posted to one address
    body: str | None = None  # makes it a POST
    headers: dict[str, str] = field(default_factory=dict)
    state: dict[str, Any] = field(default_factory=dict)  # the reader's own, as plain JSON


@dataclass(frozen=True, slots=True)
class Listing:
    items: list[Row] = field(default_factory=list)
    next: str | None = None
    step: Step | None = None  # how to go on when there is no `next`
    has_more: bool = False  # true with no `next` when the following page has no address
    column: str | None = None  # the list's own name
    page_count: int | None = None  # as the page states it
    total: int | None = None  # rows in the whole column, as the page states it


@dataclass(frozen=True, slots=True)
class Document:
    """The text of a file."""

    text: str = ""
    from_image: bool = False  # some of it was read from a picture, so it may hold misread characters
    fault: Literal["scanned", "encrypted", "broken", "unsupported", "too_large"] | None = None


@dataclass(frozen=True, slots=True)
class Activity:
    name: str | None = None
    type: ActivityType = "other"
    start: date | None = None
    end: date | None = None
    place: str | None = None
    presenters: list[str] = field(default_factory=list)
    presenter_introduction: str | None = None
    organizers: list[str] = field(default_factory=list)
    age_limit: str | None = None
    capacity: int | None = None
    contacts: list[str] = field(default_factory=list)
    introduction: str | None = None
    fee: str | None = None
    signup: str | None = None
    signup_deadline: date | None = None
    attendance: int | None = None
    remarks: str | None = None
    stage: Literal["announced", "reported"] = "announced"
    evidence: list[Evidence] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Profile:
    name: str | None = None
    introduction: str | None = None
    province: str | None = None
    city: str | None = None
    founded: int | None = None
    area_m2: float | None = None
    collection_size: int | None = None
    staff_count: int | None = None
    branch_count: int | None = None
    yearly_visitors: int | None = None
    evidence: list[Evidence] = field(default_factory=list)


class Box(NamedTuple):
    """WGS84 degrees. West exceeds east across the antimeridian, and a grid's edge may overshoot the globe a little."""

    west: float
    south: float
    east: float
    north: float

    def parts(self) -> "list[Box]":
        """The same area as one or two boxes that lie within the globe and cross nothing: for searching and drawing."""
        south, north = max(self.south, -90), min(self.north, 90)
        if self.east - self.west >= 360:
            return [Box(-180, south, 180, north)]
        west, east = (x if abs(x) <= 180 else (x + 180) % 360 - 180 for x in (self.west, self.east))
        if west <= east:
            return [Box(west, south, east, north)]
        return [Box(west, south, 180, north), Box(-180, south, east, north)]


@dataclass(frozen=True, slots=True)
class MapLayer:
    name: str  # unique within its service
    title: str | None = None
    abstract: str | None = None
    keywords: list[str] = field(default_factory=list)
    rights: str | None = None
    formats: list[str] = field(default_factory=list)
    crs: list[str] = field(default_factory=list)
    bbox: Box | None = None


@dataclass(frozen=True, slots=True)
class MapService:
    service: str  # WMS, WFS, WCS, WMTS, MapServer, FeatureServer, ImageServer, or ArcGIS for a directory
    version: str | None = None
    title: str | None = None
    abstract: str | None = None
    publisher: str | None = None
    layers: list[MapLayer] = field(default_factory=list)
    further: list[str] = field(default_factory=list)  # a directory's services and folders, as addresses to fetch


@dataclass(frozen=True, slots=True)
class ListedMap:
    """One map on the index page of a collection."""

    url: str
    title: str
    region: str | None = None  # a place's code
    description: str | None = None
    year: int | None = None
    scale: int | None = None  # the denominator
    publisher: str | None = None
    format: str | None = None
    size: int | None = None  # bytes, as the page states it
    thumbnail: str | None = None
    evidence: list[Evidence] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Record:
    """One result, with what its source adds to it."""

    kind: Kind
    url: str
    title: str | None
    published: date | None
    body: str
    fields: dict[str, Any] = field(default_factory=dict)  # the kind's own attributes, by their names above
    flags: list[str] = field(default_factory=list)  # each is a `flag.*` message
    evidence: list[Evidence] = field(default_factory=list)
    source: str = ""
    group: str = ""
    column: str = ""
    details: dict[str, str] = field(default_factory=dict)  # the site list's other columns
    collected: datetime | None = None  # aware, in the source's time zone


@dataclass(frozen=True, slots=True)
class Note:
    """A message before it is worded: a code in `caifeng.messages`, and its values."""

    code: str
    values: dict[str, Any] = field(default_factory=dict)


class Problem(Exception):
    """Something that the user can put right."""

    def __init__(self, code: str, **values: Any) -> None:
        super().__init__(code, values)
        self.note = Note(code, values)


@dataclass(frozen=True, slots=True)
class ColumnReport:
    name: str
    url: str
    pages: int
    held: int  # records that its rows led to
    listed: int | None = None  # the total that the column states
    note: Note | None = None  # why it wasn't read to its end
    why: Note | None = None  # and what stood in the way, if that is known


@dataclass(frozen=True, slots=True)
class MissedPage:
    url: str
    reason: Note
    found_on: str = ""


@dataclass(frozen=True, slots=True)
class RunReport:
    """What one run did. `pages` is the sum of `stored`, `unchanged`, `skipped`, `failed` and `waiting`."""

    source: str
    url: str
    outcome: str  # an `outcome.*` message
    complete: bool
    notes: list[Note] = field(default_factory=list)  # why it stopped, and what to do
    started: datetime | None = None
    finished: datetime | None = None
    pages: int = 0
    stored: int = 0
    unchanged: int = 0
    skipped: int = 0
    failed: int = 0
    waiting: int = 0
    new: int = 0  # articles, items and maps
    changed: int = 0
    held: int = 0  # articles that the source now holds, old and new
    items: int = 0  # records of its wrappers that it now holds
    maps: int = 0
    columns: list[ColumnReport] = field(default_factory=list)
    missed: list[MissedPage] = field(default_factory=list)
    group: str = ""
    details: dict[str, str] = field(default_factory=dict)
