"""The records that an article yields, with what its further pages and attached files add."""

from dataclasses import dataclass, field, fields, replace
from datetime import date
from typing import Any

from caifeng.crawl.frontier import Link
from caifeng.crawl.wrapping import NOT_WRAPPED, Wrapped
from caifeng.extract.dates import day_of
from caifeng.extract.events import EventWords, read_activities
from caifeng.extract.official import read_official
from caifeng.extract.venues import introduction_rank, news_flags, venue_profile
from caifeng.records import Activity, Article, Document, Evidence, Profile, Record

_NEWS_FIELDS = ("credit", "author", "html", "attachments", "attachment_names", "images", "clicks")
_ONLY_FILES = {"file_only", "poster_only"}


@dataclass(frozen=True, slots=True)
class Story:
    """One article, with all that is known about it."""

    url: str
    article: Article
    column: str = ""
    header: str = ""  # the page's table of official facts, if it has one
    parts: list[Article] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    wrapped: Wrapped = NOT_WRAPPED


def news_records(story: Story, own_names: list[str], words: EventWords) -> list[Record]:
    """The news record, and then one for each event."""
    article = _joined(story.article, story.parts)
    flags = [*news_flags(article, own_names), *story.flags]
    flags += dict.fromkeys(f"file_{document.fault}" for document in story.documents if document.fault)
    attached = [document for document in story.documents if document.text]
    if attached and _ONLY_FILES.intersection(flags):
        article = _with_body_from(article, attached)
        flags += ["from_image"] if any(document.from_image for document in attached) else []
        attached = []
    official = read_official(article.title or "", article.body, story.header)
    values = {name: getattr(article, name) for name in _NEWS_FIELDS} | {
        "attachment_text": "\n\n".join(document.text for document in attached) or None,
        "document_number": official.number,
        "issuer": official.issuer,
        "signed": official.signed,
    }
    evidence = [*article.evidence, *official.evidence]
    news = Record(
        "news", story.url, article.title, article.published, article.body, values, flags, evidence, column=story.column
    )
    return [news, *_events(news, attached, words, story.wrapped)]


def without_event_day(records: list[Record], first_seen: date) -> list[Record]:
    """A list of events dates each row by its event, which says nothing of when the page was published."""
    news, *events = records
    is_listed = any(found.field == "published" and found.where == "row" for found in news.evidence)
    if not (is_listed and news.published and _is_event_day(day_of(news.published), events, first_seen)):
        return records
    return [
        replace(record, published=None, evidence=[found for found in record.evidence if found.field != "published"])
        for record in records
    ]


def _is_event_day(day: date, events: list[Record], first_seen: date) -> bool:
    """Nothing is published after it was seen, and a notice seldom on its event's own day, though a report often is."""
    if day not in {day_of(moment) for event in events for end in ("start", "end") if (moment := event.fields[end])}:
        return False
    is_notice = len(events) == 1 and any((e.field, e.rule) == ("start", "after_label") for e in events[0].evidence)
    return day > first_seen or is_notice


def profile_record(story: Story, label: str, own_names: list[str]) -> tuple[int, Record | None]:
    """How well the page does as the venue's introduction, and its profile if it does at all."""
    article = story.article
    if not (rank := introduction_rank(article.title, label, story.url, article.body)):
        return 0, None
    profile = venue_profile(article.body, article.title or "", next(iter(own_names), ""))
    values = _values(profile)
    return rank, Record(
        "profile", story.url, article.title, article.published, article.body, values, [], profile.evidence
    )


def row_story(link: Link, url: str, is_file: bool = False) -> Story:
    """What a list says of a file, or of a page that isn't read."""
    evidence = [Evidence("title", link.label, "list_row", "row")]
    if link.date:
        evidence.append(Evidence("published", link.date.isoformat(), "list_row", "row"))
    article = Article(link.label or None, link.date, evidence=evidence)
    if is_file:
        article = replace(article, attachments=[url], attachment_names=[link.label])
    return Story(url, article, link.column_name, flags=[] if is_file else ["row_only"])


def _joined(first: Article, parts: list[Article]) -> Article:
    if not parts:
        return first
    pages = [first, *parts]
    files = {url: name for page in pages for url, name in zip(page.attachments, page.attachment_names, strict=True)}
    return replace(
        first,
        body="\n".join(page.body for page in pages if page.body),
        html="".join(page.html for page in pages),
        attachments=list(files),
        attachment_names=list(files.values()),
        images=list(dict.fromkeys(url for page in pages for url in page.images)),
    )


def _with_body_from(article: Article, documents: list[Document]) -> Article:
    body = "\n".join(filter(None, (article.body, *(document.text for document in documents))))
    start = len(article.body) + bool(article.body)
    rule = "read_from_image" if any(document.from_image for document in documents) else "read_from_file"
    first_line = body[start:].partition("\n")[0]
    found = Evidence("body", first_line, rule, "body", (start, start + len(first_line)))
    return replace(article, body=body, evidence=[*article.evidence, found])


def _events(news: Record, attached: list[Document], words: EventWords, wrapped: Wrapped) -> list[Record]:
    """From the body, unless an attachment, such as a month's programme, gives more events with a time."""
    readings = [
        (read_activities(text.text, news.title or "", news.published, column=news.column, words=words), text)
        for text in (Document(news.body), *attached)
    ]
    events, text = max(readings, key=lambda reading: sum(event.start is not None for event in reading[0]))
    shared = {name: news.fields[name] for name in ("credit", "clicks")}
    flags = [*news.flags, "from_image"] if text.from_image else news.flags
    return [
        replace(
            news, kind="activity", body=text.text, fields=_values(event) | shared, flags=flags, evidence=event.evidence
        )
        for event in wrapped.events(events)
    ]


def _values(found: Activity | Profile) -> dict[str, Any]:
    return {part.name: getattr(found, part.name) for part in fields(found) if part.name != "evidence"}
