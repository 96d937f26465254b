"""A user's messages."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from caifeng.alerts.inbox import entries_of, mark_all_read, mark_read, unread_count
from caifeng.alerts.message import Item
from caifeng.alerts.telling import lines_of, with_records
from caifeng.store.models.alerts import Notice
from caifeng.store.sources import display_name
from caifeng.web.pages import Request, back, page_of
from caifeng.web.views.alerts.parts import number_in
from caifeng.web.words import language


def inbox(request: Request) -> HttpResponse:
    entries = entries_of(request.user)
    page = page_of(request, entries.filter(is_read=False) if request.GET.get("unread") else entries)
    return render(request, "alerts/inbox.html", {"page": page, "newest": entries.values_list("id", flat=True).first()})


def notice(request: Request, key: str) -> HttpResponse:
    """Open to any user who has its address: a group's message links here, and not all of the group are recipients."""
    notice = get_object_or_404(Notice.objects.defer("file"), key=key)
    is_unread = entries_of(request.user).filter(notice=notice, is_read=False).exists()
    page = page_of(request, with_records(notice.hits.filter(record__isnull=False, record__deleted=None)), 100)
    lines = lines_of(list(notice.hits.filter(record=None).order_by("id")), language())
    has_hits = bool(lines or page)
    context = {
        "notice": notice,
        "page": page,
        "lines": lines if has_hits else notice.text.splitlines(),
        "rows": [(hit.record, display_name(hit.record.source)) for hit in page],
        "items": [] if has_hits else [Item(*row) for row in notice.items],
        "link": notice.link if notice.link.startswith("/") and key not in notice.link else "",
        "is_unread": is_unread,
        "unread": unread_count(request.user) - is_unread,
    }
    return render(request, "alerts/notice.html", context)


@require_POST
def read(request: Request, key: str) -> HttpResponse:
    mark_read(request.user, get_object_or_404(Notice.objects.only("id"), key=key), "unread" not in request.POST)
    return HttpResponse(status=204) if request.htmx else back(request, "inbox")


@require_POST
def read_all(request: Request) -> HttpResponse:
    mark_all_read(request.user, number_in(request.POST, "up_to"))
    return back(request, "inbox")
