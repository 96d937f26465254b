"""What views share."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render, resolve_url
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.middleware import HtmxDetails

from caifeng.store.access import Permission, may
from caifeng.store.models import User
from caifeng.web.words import t

P = ParamSpec("P")
R = TypeVar("R")


class Request(HttpRequest):
    """As a view gets it, once middleware has required a login."""

    user: User
    htmx: HtmxDetails


View = Callable[Concatenate[Request, P], R]


def needs(permission: Permission) -> Callable[[View[P, R]], View[P, R]]:
    def guard(view: View[P, R]) -> View[P, R]:
        @wraps(view)
        def guarded(request: Request, /, *args: P.args, **kwargs: P.kwargs) -> R:
            if not may(request.user, permission):
                raise PermissionDenied
            return view(request, *args, **kwargs)

        return guarded

    return guard


def posted(request: HttpRequest) -> Any:
    """The data to bind a form to. A POST with no fields is still a submission."""
    return request.POST if request.method == "POST" else None


def address_of(request: HttpRequest) -> str:
    return str(request.META["REMOTE_ADDR"])


def tell(request: HttpRequest, code: str, /, **values: Any) -> None:
    messages.success(request, t(code, **values))


def warn(request: HttpRequest, text: str) -> None:
    messages.error(request, text)


def back(request: HttpRequest, name: str, *args: object) -> HttpResponseRedirect:
    """To the request's `next`, if that is on this site, or else to the named page."""
    target = request.POST.get("next") or request.GET.get("next") or ""
    is_ours = target.startswith("/") and url_has_allowed_host_and_scheme(target, allowed_hosts=None)
    return HttpResponseRedirect(target if is_ours else resolve_url(name, *args))


def confirmation(
    request: HttpRequest, question: str, button: str, cancel: str, detail: str = ""
) -> HttpResponse | None:
    """The page that asks before something is destroyed, or None once the answer is yes. It posts the same fields."""
    if request.POST.get("confirmed"):
        return None
    kept = [(name, value) for name, values in request.POST.lists() for value in values if name != "csrfmiddlewaretoken"]
    context = {"question": question, "detail": detail, "button": button, "cancel": cancel, "kept": kept}
    return render(request, "confirm.html", context)


def page_of(request: HttpRequest, rows: Any, size: int = 50) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))
