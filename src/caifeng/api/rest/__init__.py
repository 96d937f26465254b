"""The REST API."""

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.urls import URLPattern, URLResolver
from ninja import NinjaAPI, Swagger
from ninja.errors import AuthenticationError, HttpError, ValidationError

from caifeng.api.rest import briefings, records, sources, topics
from caifeng.api.rest.common import Bearer
from caifeng.records import Note, Problem
from caifeng.web.words import worded

_DESCRIPTION = """
Make a token under **My account → API tokens**, and send it as `Authorization: Bearer TOKEN`.
It can do what its user can do in the web app, and only read unless it was made to change things too.

A list gives `items` and `next`. Pass `next` back as `cursor`, with the same filter, until it is null.
An error gives a `code`, and a `detail` in the language of `Accept-Language`.
"""

api = NinjaAPI(
    title="caifeng",
    version="1",
    description=_DESCRIPTION,
    urls_namespace="api",
    auth=Bearer(),
    docs=Swagger(settings={"validatorUrl": None}),  # or the page would send the spec's address to a validator
)
for module in (records, sources, topics, briefings):
    api.add_router("", module.router)


def routes() -> tuple[list[URLPattern | URLResolver], str, str]:
    """A token stands in for the login. The spec holds no data, so it needs neither; the page of docs needs a login."""
    patterns, app, namespace = api.urls
    for pattern in patterns:
        if isinstance(pattern, URLPattern) and pattern.name != "openapi-view":
            login_not_required(pattern.callback)
    return patterns, app, namespace


def _refusal(request: HttpRequest, error: Exception) -> HttpResponse:
    status, note = _reason(error)
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    return JsonResponse({"code": note.code, "detail": worded(note)}, status=status, headers=headers)


def _reason(error: Exception) -> tuple[int, Note]:
    match error:
        case Problem():
            return 400, error.note
        case AuthenticationError():
            return 401, Note("api.no_token")
        case PermissionDenied():
            return 403, error.args[0]
        case Http404():
            return 404, Note("api.not_found")
        case ValidationError():
            faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors)
            return 422, Note("api.invalid", {"faults": "; ".join(faults)})
    return 400, Note("api.bad_body")


for kind in (Problem, AuthenticationError, PermissionDenied, Http404, ValidationError, HttpError):
    api.add_exception_handler(kind, _refusal)  # type: ignore[arg-type]
