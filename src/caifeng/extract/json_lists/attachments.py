"""The files that a JSON article lists beside its text."""

import re
from collections.abc import Iterator
from typing import Any

from caifeng.extract.json_lists.data import containers, holder_of
from caifeng.extract.json_lists.fields import Fields
from caifeng.extract.json_lists.keys import WORDS, is_beside_article, mentions, plain
from caifeng.extract.links import is_file

_ADDRESS = re.compile(r"(?:https?://|\.{0,2}/|[a-zA-Z][\w-]*+/)[^<>\n]++", re.A)
_MEDIA_TYPE = re.compile(r"(?:application|image|text|video|audio)/[^/]+")
_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp|bmp|svg)(?:$|[?!])", re.I)


def is_address(text: str) -> bool:
    return bool(_ADDRESS.fullmatch(text)) and not _MEDIA_TYPE.fullmatch(text)


def is_picture(url: str) -> bool:
    return bool(_PICTURE.search(url))


def find_attachments(data: Any) -> dict[str, str]:
    """Names by address."""
    found: dict[str, str] = {}
    for path, value in containers(data):
        if not any(map(is_beside_article, path)):
            for url, name in _files_in(holder_of(path), value):
                found.setdefault(url, name or url.partition("?")[0].rpartition("/")[2])
    return found


def _files_in(holder: str, value: dict[str, Any] | list[Any]) -> Iterator[tuple[str, str | None]]:
    members = value.items() if isinstance(value, dict) else ((holder, member) for member in value)
    addresses = [(key, text) for key, text in members if isinstance(text, str) and is_address(text)]
    if isinstance(value, dict) and _holds_files(holder):
        # An object that describes one file, whose address need have no extension.
        yield from [(url, Fields(value).line("file_name")) for _key, url in addresses if not is_picture(url)][:1]
        return
    urls = (url for key, text in addresses if _holds_files(key) for url in text.split(","))
    yield from ((url, None) for url in urls if is_file(url) and not is_picture(url))


def _holds_files(key: str) -> bool:
    return mentions(plain(key).replace("profile", ""), WORDS["holder"]["files"])
