"""The cookie or headers of the user's own login, as they are typed."""

import re
from pathlib import Path

from caifeng.cli.common import read_text
from caifeng.limits import DEFAULTS
from caifeng.records import Problem

_HEADER = re.compile(r"([\w-]+)\s*:\s*([ -~]*)", re.ASCII)
_OURS = ("Host", "User-Agent", "Content-Length", "Transfer-Encoding", "Connection", "Proxy-Authorization")


def login_headers(cookie: str | None, headers: list[str]) -> dict[str, str] | None:
    """None if nothing was given, and empty if what was given is to clear the login. No error repeats a secret."""
    if cookie is None and not headers:
        return None
    lines = [_text(header) for header in headers]
    if cookie:
        lines.append("Cookie: " + re.sub(r"(?i)^cookie\s*:", "", _text(cookie)))
    matches = [_HEADER.fullmatch(line) for line in lines if line]
    found = {match[1].title(): match[2].strip() for match in matches if match}
    if not all(matches) or found.keys() & set(_OURS):
        raise Problem("cli.bad_header")
    return found


def _text(value: str) -> str:
    """`@file` keeps a secret out of the shell's history."""
    return (read_text(Path(value[1:]), DEFAULTS) if value.startswith("@") else value).strip()
