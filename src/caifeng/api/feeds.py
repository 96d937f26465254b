"""Subscriptions: an Atom feed of records, and a calendar of events. A signed address stands in for the login."""

from typing import Any
from uuid import NAMESPACE_URL, uuid5

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpResponse
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import linebreaks
from django.views.decorators.http import conditional_page, require_safe

from caifeng.store.access import may
from caifeng.store.exports import values_of
from caifeng.store.feeds import current_events, feed_query, latest_records
from caifeng.store.models import Record, Source, User
from caifeng.store.records import published_instant
from caifeng.store.sources import display_name
from caifeng.store.tokens import feed_reader
from caifeng.tables.export import Collection
from caifeng.tables.export.text import printable
from caifeng.web.pages import Request
from caifeng.web.tags import web_address
from caifeng.web.views.feeds import full_address, subscription_of
from caifeng.web.words import LOCALES, language

_OPENING = 2000  # characters of a record's text


@login_not_required
@require_safe
@conditional_page
def atom(request: Request, user: int, signature: str) -> HttpResponse:
    request.user = _admitted(request, user, signature)
    with translation.override(_locale(request.user)):
        subscription = subscription_of(request)
        feed = Atom1Feed(
            title=printable(subscription.title),
            link=full_address(request, f"{reverse('records')}?{subscription.filtering.query}"),
            description="",
            language=LOCALES[language()],
            feed_url=full_address(request, request.get_full_path()),
            feed_guid=uuid5(NAMESPACE_URL, f"caifeng:{request.user.date_joined}:{subscription.query}").urn,
        )
    ids = latest_records(subscription.filtering.wanted)
    records = Record.objects.defer("evidence", "extracted").prefetch_related("source").in_bulk(ids)
    for record in filter(None, map(records.get, ids)):
        feed.add_item(**_entry(request, record))
    return HttpResponse(feed.writeString("utf-8"), feed.content_type)


@login_not_required
@require_safe
@conditional_page
def calendar(request: Request, user: int, signature: str) -> HttpResponse:
    from caifeng.tables.export.ics import pieces

    request.user = _admitted(request, user, signature)
    with translation.override(_locale(request.user)):
        subscription = subscription_of(request)
        wanted = subscription.filtering.wanted
        found = dict(values_of(sorted(current_events(wanted, timezone.localdate())), wanted))
        events = Collection(
            records=sorted(found.values(), key=lambda record: record.source),  # as their lasting ids need
            zones={display_name(source): source.zone for source in Source.objects.all()},
        )
        return HttpResponse(b"".join(pieces(events, language(), subscription.title)), "text/calendar; charset=utf-8")


def _admitted(request: Request, user_id: int, signature: str) -> User:
    """The address's owner, if they still have the right."""
    user = feed_reader(user_id, feed_query(request.GET), signature)
    if user is None or not may(user, "download"):
        raise Http404
    return user


def _locale(user: User) -> str:
    return LOCALES["en" if (user.language or language()) == "en" else "zh"]


def _entry(request: Request, record: Record) -> dict[str, Any]:
    name = (record.fields | (record.linked or {})).get("name") if record.kind != "news" else None
    text = record.body[:_OPENING] + "…" * (len(record.body) > _OPENING)
    return {
        "title": printable(name or record.title or record.url),
        "link": web_address(printable(record.url)) or full_address(request, reverse("record", args=[record.pk])),
        "description": linebreaks(printable(text).replace("\n", "\n\n"), autoescape=True),
        "author_name": printable(display_name(record.source)),
        "pubdate": published_instant(record),
        "updateddate": record.updated,
        "unique_id": uuid5(NAMESPACE_URL, f"caifeng:{record.source.key}:{record.key}:{record.pk}").urn,
        "categories": [printable(record.column)] if record.column else [],
    }
