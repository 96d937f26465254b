"""What a run keeps between pages and between starts, and the protocol of whatever keeps it."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal, Protocol

from caifeng.records import Note, Record, Row, Step
from caifeng.urls import digest, page_key

Role = Literal[
    "start",
    "row",  # of a column's list
    "next",  # page of a column
    "page",  # of a column, by its number
    "teaser",  # a row of any other block, or of a feed that the site names
    "menu",  # any other link on a home or list page
    "link",  # any other link at all
    "hit",  # of a search engine
    "frame",
    "edition",  # a newspaper's printed page
    "part",  # a further page of an article
    "attachment",
    "index",  # a feed, sitemap or menu script, read for its links alone
    "map",  # a file that an index page lists
    "service",  # the description of a map service
]
State = Literal["waiting", "stored", "unchanged", "skipped", "failed"]


@dataclass(frozen=True, slots=True)
class Link:
    url: str
    role: Role
    label: str = ""
    date: "date | None" = None
    found_on: str = ""
    column: str = ""  # the key of the column's first page
    column_name: str = ""
    depth: int = 0  # clicks from the start, paging aside
    hops: int = 0  # clicks since the last new article, paging aside
    idle: int = 0  # list pages or days in a row that brought nothing; for a sitemap, those above it
    step: Step | None = None  # how to ask for it, if not by opening `url`
    detail: str | None = None  # where its article is given as JSON
    content: str | None = None  # its article, when the list carries it; archived when the link is offered
    is_carried: bool = False  # it had `content`, so the archive is all there is to read
    score: float = 0  # how much it promises of the source's focus, from 0 to 1
    parent: str = ""  # the key of the article that a part or attachment belongs to
    identity: str = ""  # of a service, whatever request its address makes

    @property
    def key(self) -> str:
        if step := self.step:
            return digest(f"{step.reader} {page_key(step.url)} {step.name} {step.number}".encode())
        if self.role in ("map", "service"):  # the same address may be a page's or an attachment's too
            return digest(f"{self.role} {self.identity or page_key(self.url)}".encode(errors="replace"))
        return page_key(self.url)

    @property
    def row(self) -> Row | None:
        return Row(self.url, self.label, self.date) if self.role in ("row", "teaser") else None


@dataclass(slots=True)
class Entry:
    """One address in the frontier, and what became of it."""

    key: str
    link: Link
    state: State = "waiting"
    reason: Note | None = None
    in_run: bool = True  # met by the present run, not only by an earlier one
    kind: str = ""  # what the page was when it was last read
    address: str = ""  # where it was read, after redirects; set once it is archived
    etag: str = ""
    modified: str = ""
    digest: str = ""  # of its bytes
    fingerprint: str = ""  # of the article that it holds
    reread: bool = False  # to be read again from the archive, not fetched
    fetched: datetime | None = None
    facts: dict[str, Any] = field(default_factory=dict)  # a list's rows and totals; a copy's original
    score: float = 0  # how much of the source's focus it has
    items: dict[str, str] = field(default_factory=dict)  # a digest of the items that it holds, by wrapper
    maps: list[str] = field(default_factory=list)  # the keys of the files that it lists; of a service, its layers
    filled: list[str] = field(default_factory=list)  # the fields that its article has
    has_failed: bool = False  # when it was last tried
    held_back: bool = False  # its records are from an earlier copy than the archived one
    day: str = ""  # its article's; for one with no date, the day that it was first read
    kinds: dict[str, bool] = field(default_factory=dict)  # of the records that it yields, and whether each is kept
    filler: str = ""  # a digest of its text, if that is what many pages repeat
    withdrawn: bool = False
    rechecked: float = 0  # when a recheck last chose it, in seconds since the epoch
    whole: dict[str, Any] = field(default_factory=dict)  # of a column's first page: see `quick.Whole`
    is_expired: bool = False  # retention has removed its archived copy
    run: int = 0  # the one that last met it, when it was loaded

    @property
    def is_list_page(self) -> bool:
        return "rows" in self.facts and self.kind != "article" and self.state in ("stored", "unchanged")

    @property
    def has_records(self) -> bool:
        return bool(self.fingerprint or self.items or self.maps)

    def lists_map(self, url: str) -> bool:
        return bool(self.maps) and Link(url, "map").key in self.maps

    @property
    def is_recheckable(self) -> bool:
        """It holds an article that has an address of its own."""
        has_article = bool(self.fingerprint) or (self.kind == "file" and "row_kept" in self.facts)
        return has_article and bool(self.address) and not self.link.is_carried

    @property
    def is_archived_page(self) -> bool:
        return bool(self.address) and self.kind in ("article", "home", "list", "other") and not self.is_expired


@dataclass(frozen=True, slots=True)
class Repaired:
    name: str
    text: str
    changes: list[Note]


@dataclass(slots=True)
class Batch:
    """Everything that some pages changed. It is written whole or not at all."""

    entries: dict[str, Entry] = field(default_factory=dict)
    contents: dict[str, bytes] = field(default_factory=dict)
    records: dict[str, list[Record]] = field(default_factory=dict)  # all of a page's, replacing what it had
    withdrawn: list[str] = field(default_factory=list)  # pages whose records are flagged as they stand
    learned: dict[str, Any] | None = None
    repairs: list[Repaired] = field(default_factory=list)
    waiting: int = 0
    done: int = 0


@dataclass(frozen=True, slots=True)
class Pause:
    until: float = 0  # seconds since the epoch
    strikes: int = 0


class Frontier(Protocol):
    async def commit(self, batch: Batch) -> None: ...

    async def archived(self, key: str) -> bytes: ...


class HostMemory(Protocol):
    """What hosts have asked of us, kept across restarts, and whose turn it is among all processes."""

    async def pause_of(self, site: str) -> Pause: ...

    async def keep_pause(self, site: str, pause: Pause) -> None: ...

    async def take_turn(self, site: str, seconds: float) -> float: ...

    async def end_turn(self, site: str, delay: float) -> None: ...

    async def robots_of(self, origin: str, max_age: float) -> str | None: ...

    async def keep_robots(self, origin: str, text: str) -> None: ...
