"""Records entered by hand. They are kept in one source that has no address, and so is never crawled."""

import secrets
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from django.db import transaction

from caifeng import records
from caifeng.messages import Language, say
from caifeng.store.audit import audit
from caifeng.store.contents import paragraphs
from caifeng.store.corrections import check_order, correctable
from caifeng.store.index import index_now
from caifeng.store.models import Record, Source, User
from caifeng.store.records import save_records

KINDS: tuple[records.Kind, ...] = ("news", "activity", "profile")

_KEY = "entered-by-hand"
_BLANKS: dict[str, Any] = {"news": records.Article(), "activity": records.Activity(), "profile": records.Profile()}


@transaction.atomic
def enter_record(user: User, kind: records.Kind, values: Mapping[str, Any], language: Language = "zh") -> Record:
    """`values` go by the names that `corrections.correctable` gives. An event gets an article, as on a site."""
    if unknown := set(values).difference(correctable(kind, is_entered=True)):
        raise records.Problem("records.not_correctable", name=min(unknown))
    title = values.get("title") or values.get("name")
    if not title:
        raise records.Problem("records.needs_title")
    check_order(*(values.get(name) and values[name].isoformat() for name in ("start", "end")))
    source, key = _source(user, language), secrets.token_hex(16)
    body = values.get("body") or _described(values)
    kinds: list[records.Kind] = ["news", kind] if kind == "activity" else [kind]
    url, published = values.get("url") or "", values.get("published")
    page = [records.Record(one, url, title, published, body, _fields(one, values, body)) for one in kinds]
    save_records(source.pk, None, {key: page})
    rows = Record.objects.filter(source=source, kind__in=kinds, key=key)
    rows.update(owner=user)
    index_now(list(rows.values_list("id", flat=True)))
    record = rows.get(kind=kind)
    audit(user, "records.audit_entered", id=record.pk, title=title)
    return record


def _source(user: User, language: Language) -> Source:
    defaults = {"url": "", "name": say("records.entered_by_hand", language), "zone": user.zone}
    return Source.objects.get_or_create(key=_KEY, defaults=defaults)[0]


def _described(values: Mapping[str, Any]) -> str:
    """A text for search and analysis to read, when only fields were given."""
    parts = (values.get("introduction"), values.get("place"), *(values.get("presenters") or ()))
    return "\n".join(filter(None, parts))


def _fields(kind: str, values: Mapping[str, Any], body: str) -> dict[str, Any]:
    general = ("title", "published", "body", "url", "evidence")
    blank = {name: value for name, value in asdict(_BLANKS[kind]).items() if name not in general}
    own = {
        name: values[name] for name in correctable(kind) if name not in general and values.get(name) not in (None, "")
    }
    return blank | own | ({"html": paragraphs(body)} if kind == "news" else {})
