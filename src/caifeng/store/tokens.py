"""The secrets by which other programs act for a user: API tokens, and the signatures in feeds' addresses."""

import secrets
from datetime import timedelta
from hashlib import sha256

from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from caifeng.records import Problem
from caifeng.store.audit import audit
from caifeng.store.models import User
from caifeng.store.models.tokens import FeedSalt, Token

MAX_TOKENS = 20  # for each user

_USE_STEP = timedelta(minutes=1)


def add_token(user: User, name: str, may_change: bool) -> str:
    """The secret, which can never be shown again."""
    if user.tokens.count() >= MAX_TOKENS:
        raise Problem("api.too_many_tokens", most=MAX_TOKENS)
    secret = f"cf_{secrets.token_urlsafe(32)}"
    user.tokens.create(name=name, digest=_digest(secret), ending=secret[-4:], may_change=may_change)
    audit(user, "api.did_add_token", name=name)
    return secret


def revoke_token(token: Token) -> None:
    audit(token.user, "api.did_revoke_token", name=token.name)
    token.delete()


def use_token(secret: str) -> Token | None:
    """None if it is unknown or revoked, or its user may no longer log in."""
    token = Token.objects.select_related("user__role").filter(digest=_digest(secret), user__is_active=True).first()
    if token and not (token.last_used and timezone.now() - token.last_used < _USE_STEP):
        Token.objects.filter(pk=token.pk).update(last_used=timezone.now())
    return token


def feed_signature(user: User, query: str) -> str:
    """It opens this one filter, so an address that is passed on gives away nothing else."""
    salt = FeedSalt.objects.filter(user=user).values_list("value", flat=True).first() or ""
    return salted_hmac("caifeng.feeds", f"{user.pk} {salt} {query}", algorithm="sha256").hexdigest()[:32]


def feed_reader(user_id: int, query: str, signature: str) -> User | None:
    user = User.objects.select_related("role").filter(pk=user_id, is_active=True).first()
    return user if user and constant_time_compare(signature, feed_signature(user, query)) else None


def revoke_feeds(user: User) -> None:
    FeedSalt.objects.update_or_create(user=user, defaults={"value": secrets.token_hex(16)})
    audit(user, "api.did_revoke_feeds")


def _digest(secret: str) -> str:
    """A quick hash is enough: unlike a password, 256 random bits can't be guessed."""
    return sha256(secret.encode(errors="replace")).hexdigest()
