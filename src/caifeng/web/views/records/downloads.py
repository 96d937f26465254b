"""Exports, and what sites served: as downloads, or in a sandbox."""

from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.safestring import mark_safe

from caifeng.store.downloads import FORMATS, export_file
from caifeng.store.filter_query import filter_from_query
from caifeng.store.models import Record
from caifeng.store.originals import archived_copy, attachments_of
from caifeng.store.pages import archived_content
from caifeng.store.texts import article_of
from caifeng.web.pages import Request, needs
from caifeng.web.words import language, t

_SANDBOX = (
    "sandbox allow-popups allow-popups-to-escape-sandbox; default-src 'none'; style-src 'unsafe-inline'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)
_BYTES = "application/octet-stream"


@needs("download")
def export(request: Request) -> FileResponse:
    name = request.GET.get("format", "xlsx")
    file = export_file(
        filter_from_query(request.GET, request.user),
        name,
        language(),
        with_analysis=bool(request.GET.get("analysis")),
        without_reprints=bool(request.GET.get("no_reprints")),
    )
    filename = t("download.name", day=timezone.localdate()) + FORMATS[name]
    return FileResponse(file, as_attachment=True, filename=filename)


def sandboxed_copy(request: Request, pk: int) -> HttpResponse:
    from caifeng.store.copies import sanitised_copy  # loads the HTML parser

    response = render(request, "records/copy_page.html", {"markup": mark_safe(sanitised_copy(_archived(pk)))})
    response["Content-Security-Policy"] = _SANDBOX
    return response


@needs("download")
def raw_copy(request: Request, pk: int) -> HttpResponse:
    record = _archived(pk)
    headers = {"Content-Disposition": content_disposition_header(True, f"page-{pk}.html") or ""}
    return HttpResponse(archived_content(record.source_id, record.key), _BYTES, headers=headers)


@needs("download")
def attachment(request: Request, pk: int, number: int) -> FileResponse:
    files = attachments_of(article_of(get_object_or_404(Record, pk=pk)))
    if number >= len(files) or (path := files[number].saved) is None:
        raise Http404
    return FileResponse(path.open("rb"), as_attachment=True, filename=path.name, content_type=_BYTES)


def _archived(pk: int) -> Record:
    record = get_object_or_404(Record, pk=pk)
    if not archived_copy(record):
        raise Http404
    return record
