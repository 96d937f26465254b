"""The cookie or headers of the user's own login, as they are typed."""

import re
from collections.abc import Iterable

from caifeng.records import Problem

_HEADER = re.compile(r"([\w-]+)\s*:\s*([ -~]*)", re.ASCII)
_OURS = ("Host", "User-Agent", "Content-Length", "Transfer-Encoding", "Connection", "Proxy-Authorization")


def typed_login(cookie: str, headers: Iterable[str]) -> dict[str, str]:
    """No error repeats a secret."""
    lines = [*headers, "Cookie: " + re.sub(r"(?i)^cookie\s*:", "", cookie) if cookie else ""]
    matches = [_HEADER.fullmatch(line) for line in lines if line]
    found = {match[1].title(): match[2].strip() for match in matches if match}
    if not all(matches) or found.keys() & set(_OURS):
        raise Problem("cli.bad_header")
    return found
