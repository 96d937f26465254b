"""What an element's class and id say that it is."""

import re
from functools import lru_cache

from caifeng.extract.vocabulary import load

Roles = frozenset[str]
NO_ROLES: Roles = frozenset()

_WORDS = load("markup")
_CONTENT = frozenset(_WORDS["content"])
_UNSEEN = frozenset(_WORDS["names"]["unseen"])
_FOOTERS = frozenset(_WORDS["names"]["footer"])
_IGNORED = tuple(_WORDS["prefixes"]["ignored"])
_ROLES_OF_WORD = {
    word: [role for role, others in _WORDS["words"].items() if word in others]
    for words in _WORDS["words"].values()
    for word in words
}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


@lru_cache(maxsize=32768)
def roles_of(names: str) -> Roles:
    """The keys of `markup.toml` that these space-separated names fall under."""
    roles: set[str] = set()
    for name in names.split():
        lower = name.lower()
        if lower.rstrip("_0123456789") in _CONTENT:
            roles.add("content")
        elif lower in _UNSEEN:
            # Beside a name such as "md:block", it hides the element on some screens only.
            roles.update(() if ":" in names else ("unseen",))
        elif lower in _FOOTERS:
            roles.add("footer")
        elif not lower.startswith(_IGNORED):
            for word in _WORD.findall(name):
                roles.update(_ROLES_OF_WORD.get(word.lower(), ()))
    return frozenset(("content",) if "content" in roles else roles)
