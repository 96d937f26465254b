"""The log of who changed what."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from caifeng.records import Note
from caifeng.store.models.accounts import AuditEntry
from caifeng.store.values import storable
from caifeng.web.pages import Request, needs, page_of


@needs("audit")
def log(request: Request) -> HttpResponse:
    entries = AuditEntry.objects.order_by("-id")
    names = AuditEntry.objects.order_by("username").values_list("username", flat=True).distinct()
    if chosen := storable(request.GET.get("user", "")):
        entries = entries.filter(username=chosen)
    page = page_of(request, entries)
    rows = [(entry, Note(entry.code, entry.values)) for entry in page]
    return render(request, "office/audit.html", {"page": page, "rows": rows, "names": names, "chosen": chosen})


urlpatterns = [path("audit/", log, name="audit")]
