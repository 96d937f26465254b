"""What a key's name says about its value."""

import re
from collections.abc import Iterable
from functools import lru_cache

from caifeng.extract.vocabulary import load

WORDS = load("json_keys")
_PUNCTUATION = re.compile(r"[\W_]+")


@lru_cache(maxsize=4096)
def plain(key: str) -> str:
    """`Publish_Time` and `publishTime` are one name."""
    return _PUNCTUATION.sub("", key).lower()


def mentions(key: str, parts: Iterable[str]) -> bool:
    name = plain(key)
    return any(part in name for part in parts)


@lru_cache(maxsize=16384)
def rank(key: str, role: str) -> int | None:
    """How likely the key is to have this role, 0 being the likeliest, or None if it hasn't."""
    words, name = WORDS["role"][role], plain(key)
    if name in words["names"]:
        return int(words["names"].index(name))
    for place, ending in enumerate(words.get("endings", ()), len(words["names"])):
        if name.endswith(ending) and not mentions(name.removesuffix(ending), WORDS["others"] + words.get("never", [])):
            return place
    return None


def has_role(key: str, *roles: str) -> bool:
    return any(rank(key, role) is not None for role in roles)


def ranked(keys: Iterable[str], role: str) -> list[str]:
    """The keys that have this role, the likeliest first."""
    ranks = {key: place for key in keys if (place := rank(key, role)) is not None}
    return sorted(ranks, key=ranks.__getitem__)


def is_aside(key: str) -> bool:
    """Whether the key holds other articles: the popular, the related, the next."""
    return plain(key).startswith(tuple(WORDS["holder"]["aside"]))


def is_beside_article(key: str) -> bool:
    return is_aside(key) or plain(key) in WORDS["holder"]["neighbours"]
