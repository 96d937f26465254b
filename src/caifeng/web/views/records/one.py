"""One record: its fields beside its text, its archived copy, or its changes."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from caifeng.store.access import editable, editable_records
from caifeng.store.analysis import Findings, findings_of
from caifeng.store.contents import shown_values
from caifeng.store.models import Record, Topic
from caifeng.store.originals import archived_copy, attachments_of
from caifeng.store.reading import favourites_among
from caifeng.store.sources import display_name, source_names
from caifeng.store.texts import text_of
from caifeng.store.tone import TONES
from caifeng.store.versions import versions_of
from caifeng.web.pages import Request
from caifeng.web.rows import badges_of, heading_of, held_text, highlighted, label_of
from caifeng.web.views.maps.facts import panel_of
from caifeng.web.views.records.evidence import difference, marked_text, values_of
from caifeng.web.words import t

_SUMMED_UP = 600  # characters, below which a summary would only repeat the text


def record(request: Request, pk: int) -> HttpResponse:
    context = _context(request, pk)
    row, values, words = context["record"], context["values"], request.GET.get("q", "")
    article = context["findings"].article
    attached = highlighted(text_of(article).attached, words)
    context |= {
        "title": marked_text(row, "title", values, words),
        "body": marked_text(row, "body", values, words),
        "has_summary": len(row.body) > _SUMMED_UP,
        "attachments": attachments_of(article),
        "attachment_text": attached,
        "is_found_attached": any(is_marked for _, is_marked in attached),
        "images": article.fields.get("images"),
    }
    if row.kind == "map":
        return render(request, "maps/record.html", context | panel_of(row) | {"attachment_text": None})
    return render(request, "records/text.html", context)


def copy(request: Request, pk: int) -> HttpResponse:
    return render(request, "records/copy.html", _context(request, pk))


def changes(request: Request, pk: int) -> HttpResponse:
    context = _context(request, pk)
    context["changes"] = [
        (
            version.at,
            t(f"version.{version.cause}", name=version.username),
            [(label_of(change[0]), difference(*change)) for change in version.changes],
        )
        for version in context["versions"]
    ]
    return render(request, "records/changes.html", context)


def _context(request: Request, pk: int) -> dict[str, Any]:
    row = get_object_or_404(Record.objects.select_related("source"), pk=pk)
    findings, values = findings_of(row), values_of(row)
    listed = [value for value in values if value.name != "body"]
    may_change = editable_records(request.user).filter(pk=pk).exists()
    return {
        "record": row,
        "heading": heading_of(row),
        "source": display_name(row.source),
        "badges": badges_of(row),
        "values": values,
        "stated": [value for value in listed if value.text or value.corrected_by],
        "unstated": [value for value in listed if not (value.text or value.corrected_by)],
        "body_value": next((value for value in values if value.name == "body"), None),
        "findings": findings,
        "copy": archived_copy(row),
        "versions": versions_of(row, findings.article),
        "is_favourite": bool(favourites_among(request.user, [pk])),
        "may_restore": may_change,
        "may_change": may_change and not row.deleted,
        "tones": TONES,
        **_topics(request, findings),
        **_related(row, findings),
    }


def _topics(request: Request, findings: Findings) -> dict[str, Any]:
    own = dict(editable(request.user, Topic, "topics").order_by("name").values_list("name", "id"))
    ids = dict(Topic.objects.filter(name__in=findings.topics).values_list("name", "id"))
    return {
        "topics": [(ids[name], name, name in own) for name in findings.topics if name in ids],
        "other_topics": [(pk, name) for name, pk in own.items() if name not in ids],
    }


def _related(row: Record, findings: Findings) -> dict[str, Any]:
    notices = list(row.copies.filter(deleted=None).only("title", "day", "same_as")) if row.kind == "activity" else []
    names = source_names(printing.source_id for printing in findings.printings)
    return {
        "events": [
            (event.pk, heading_of(event), held_text(event), shown_values(event).get("place"))
            for event in findings.events
            if event != row
        ],
        "notices": notices,
        "printings": [(printing, names[printing.source_id]) for printing in findings.printings],
    }
