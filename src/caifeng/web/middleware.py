"""What every request goes through."""

from collections.abc import Callable
from zoneinfo import ZoneInfo

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone, translation
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from caifeng.messages import Language
from caifeng.records import Problem
from caifeng.store.accounts import note_visit
from caifeng.store.models import User
from caifeng.store.pending import deferred
from caifeng.web.views.errors import explained
from caifeng.web.words import LANGUAGE_COOKIE, LOCALES, worded

Respond = Callable[[HttpRequest], HttpResponseBase]

# Inline styles are for the chart library. No inline script runs.
POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'self'"
)


def protective_headers(respond: Respond) -> Respond:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = respond(request)
        response.setdefault("Content-Security-Policy", POLICY)
        response.setdefault("Cache-Control", "private, no-cache")
        response["Vary"] = "Cookie, Accept-Language, HX-Request"
        if request.is_secure():
            for cookie in response.cookies.values():
                cookie["secure"] = True
        return response

    return middleware


def as_the_visitor_likes(respond: Respond) -> Respond:
    """In their language and time zone, and without waiting for analysis."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        user = request.user if isinstance(request.user, User) else User()
        if user.pk and not HtmxDetails(request):  # a tab that polls is no visit
            note_visit(user, timezone.now())
        locale = LOCALES[_language(request, user)]
        with translation.override(locale), timezone.override(ZoneInfo(user.zone)), deferred():
            return respond(request)

    return middleware


def _language(request: HttpRequest, user: User) -> Language:
    wanted = user.language or request.COOKIES.get(LANGUAGE_COOKIE) or request.headers.get("Accept-Language") or "zh"
    return "zh" if wanted.lower().startswith("zh") else "en"


class LoginRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., HttpResponseBase]) -> HttpResponse:  # type: ignore[override]
        if htmx := HtmxDetails(request):  # or the login page would land inside a part of this one
            return HttpResponseClientRedirect(redirect_to_login(htmx.current_url_abs_path or "/").url)
        return redirect_to_login(request.get_full_path() if request.method == "GET" else "/")


class ExplainProblems(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return explained(request, 400, worded(error.note)) if isinstance(error, Problem) else None
