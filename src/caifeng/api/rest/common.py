"""What the operations share: who calls, what they may do, and paging."""

from collections.abc import Callable
from typing import Annotated, Any, Generic, TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from ninja.security import HttpBearer
from pydantic import BaseModel, Field

from caifeng.records import Note, Problem
from caifeng.store.access import Permission, may
from caifeng.store.models import User
from caifeng.store.models.tokens import Token
from caifeng.store.tokens import use_token

M = TypeVar("M", bound=Model)
T = TypeVar("T")

Limit = Annotated[int, Field(ge=1, le=200, description="Items on a page")]
_CURSOR = "The `next` of the page before"
PairCursor = Annotated[str, Field(pattern=r"^[0-9]{1,17}-[0-9]{1,17}$", description=_CURSOR)]


class Call(HttpRequest):
    auth: Token


class Bearer(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        found = use_token(token)
        if found and request.method != "GET" and not found.may_change:
            raise PermissionDenied(Note("api.read_only"))
        return found


class Error(BaseModel):
    code: str
    detail: str


class Paging(BaseModel):
    limit: Limit = 50
    cursor: Annotated[str, Field(pattern=r"^[0-9]{1,17}$", description=_CURSOR)] = "0"


class Page(BaseModel, Generic[T]):
    items: list[T]
    next: str | None


def answers(shape: Any, status: int = 200) -> dict[Any, Any]:
    return {status: shape, frozenset({400, 401, 403, 404, 422}): Error}


def allowed(call: Call, permission: Permission) -> User:
    if not may(call.auth.user, permission):
        raise PermissionDenied(Note("web.forbidden"))
    return call.auth.user


def refuse_unknown(call: Call, query: BaseModel) -> None:
    """A misspelt filter would otherwise give everything."""
    known = type(query).model_fields
    if unknown := [name for name in call.GET if name not in known]:
        raise Problem("api.unknown_parameter", name=unknown[0], known=", ".join(known))


def paged(rows: QuerySet[M], paging: Paging, shape: Callable[[list[M]], list[T]]) -> dict[str, Any]:
    """In the order of ids, from the last one given: rows that come or go meanwhile shift nothing."""
    found = list(rows.filter(pk__gt=int(paging.cursor)).order_by("pk")[: paging.limit + 1])
    shown = found[: paging.limit]
    return {"items": shape(shown), "next": str(shown[-1].pk) if len(found) > len(shown) else None}


def pair_in(cursor: str) -> tuple[int, int]:
    first, second = cursor.split("-")
    return int(first), int(second)
