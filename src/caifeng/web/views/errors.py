"""What a page says when it can't do as asked."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from caifeng.web.words import language, t


def explained(request: HttpRequest, status: int, text: str) -> HttpResponse:
    if request.headers.get("HX-Request"):  # the page's script shows it
        return HttpResponse(text, "text/plain; charset=utf-8", status)
    return render(request, "error.html", {"heading": t(f"web.error_{status}"), "text": text}, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _bare(400, t("web.bad_request"))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return explained(request, 403, t("web.forbidden"))


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return explained(request, 403, t("web.stale_form"))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return explained(request, 404, t("web.not_found"))


def broken(request: HttpRequest) -> HttpResponse:
    return _bare(500, t("web.broken"))


def _bare(status: int, text: str) -> HttpResponse:
    """Without the menu, which needs the request and the database that may be at fault."""
    context = {"language": language(), "heading": t(f"web.error_{status}"), "text": text}
    return HttpResponse(render_to_string("error.html", context), status=status)
