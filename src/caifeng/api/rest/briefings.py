"""Issued briefings, and their files."""

from datetime import date, datetime
from typing import Any, Literal

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from ninja import Path, Query, Router
from pydantic import BaseModel, Field

from caifeng.api.rest.common import Call, Page, Paging, answers, paged
from caifeng.api.shapes import Id
from caifeng.briefings.drafts import in_order
from caifeng.briefings.issuing import file_of
from caifeng.briefings.items import text_of
from caifeng.briefings.output import FORMATS, file_name
from caifeng.briefings.scope import issued_briefings
from caifeng.store.models import briefings as models

router = Router(tags=["briefings"])

_FILES = {200: {"description": "The file", "content": {kind.partition(";")[0]: {} for kind in FORMATS.values()}}}


class Briefing(BaseModel):
    id: int
    title: str
    kind: Literal["catalogue", "digest"]
    issued: datetime
    year: int
    number: int = Field(description="Within its year")
    total: int = Field(description="Within its whole series")
    since: date | None
    until: date | None


class Item(BaseModel):
    record: int | None
    section: str
    title: str
    source: str = Field(description="Its name")
    day: date | None
    url: str
    text: str = Field(description="Empty in a catalogue")


class WholeBriefing(Briefing):
    note: str
    items: list[Item]


@router.get("/briefings", response=answers(Page[Briefing]))
def list_briefings(request: Call, paging: Query[Paging]) -> dict[str, Any]:
    """In the order that their drafts were begun."""
    rows = issued_briefings(request.auth.user)
    return paged(rows, paging, lambda shown: [Briefing.model_validate(row, from_attributes=True) for row in shown])


@router.get("/briefings/{id}", response=answers(WholeBriefing))
def get_briefing(request: Call, id: Path[Id]) -> WholeBriefing:
    briefing = get_object_or_404(issued_briefings(request.auth.user), pk=id)
    items = [_item(item, briefing) for item in in_order(briefing) if item.is_ticked]
    return WholeBriefing(**{name: getattr(briefing, name) for name in (*Briefing.model_fields, "note")}, items=items)


@router.get("/briefings/{id}/file", response=answers(None), openapi_extra={"responses": _FILES})
def download_briefing(request: Call, id: Path[Id], format: Literal["docx", "html", "md"] = "docx") -> HttpResponse:
    briefing = get_object_or_404(issued_briefings(request.auth.user), pk=id)
    headers = {"Content-Disposition": content_disposition_header(True, file_name(briefing.title, format))}
    return HttpResponse(file_of(briefing, format), FORMATS[format], headers=headers)


def _item(item: models.BriefingItem, briefing: models.Briefing) -> Item:
    own = {name: getattr(item, name) for name in ("section", "title", "source", "day", "url")}
    text = text_of(item, briefing.is_full_text) if briefing.kind == "digest" else ""
    return Item(**own, record=item.record_id, text=text)
