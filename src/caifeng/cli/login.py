"""The cookie or headers of the user's own login, as a command is given them."""

from pathlib import Path

from caifeng.cli.common import read_text
from caifeng.crawl.login import typed_login
from caifeng.limits import DEFAULTS


def login_headers(cookie: str | None, headers: list[str]) -> dict[str, str] | None:
    """None if nothing was given, and empty if what was given is to clear the login."""
    if cookie is None and not headers:
        return None
    return typed_login(_text(cookie or ""), map(_text, headers))


def _text(value: str) -> str:
    """`@file` keeps a secret out of the shell's history."""
    return (read_text(Path(value[1:]), DEFAULTS) if value.startswith("@") else value).strip()
