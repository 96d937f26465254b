"""What a file's name tells, and the name to save it under."""

import re
from collections.abc import Iterator
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from urllib.parse import unquote_to_bytes

from pathvalidate import sanitize_filename

from caifeng.extract.documents.text import tidy
from caifeng.extract.vocabulary import any_of, load

LONGEST_NAME = 180  # bytes: file systems allow 255, and the caller may add to it
_WORDS = load("documents")
_READABLE = {*_WORDS["suffixes"]["documents"], *_WORDS["suffixes"]["pictures"]}
_KNOWN = {*_READABLE, *_WORDS["suffixes"]["unreadable"]}
_SUFFIX = re.compile(r"\.([a-z0-9]{2,4})$", re.I)
_HOST = re.compile(r"^(?:[a-z]+:)?//[^/?#]*", re.I)
_IDENTIFIER = re.compile(
    rf"[a-z]{{0,3}}[\d_. -]*|(?=.*\d)[\w=-]{{16,}}|{any_of(_WORDS['nameless'])}[\d_-]*", re.I | re.A
)
_RARE_LETTERS = re.compile("[\0-\xff]*+[\u0100-\u07ff][\0-\u07ff]*")
_SIZE = re.compile(r"[(（\[]\d[\d.]* ?[KMG]i?B?[)）\]]$", re.I)


def is_readable(url_or_name: str) -> bool | None:
    """Whether a file of this name has text to read, or None if the name doesn't tell. A picture's needs OCR."""
    suffix = suffix_of(url_or_name)
    return suffix in _READABLE if suffix else None


def suffix_of(url_or_name: str) -> str:
    """The suffix of a known kind of file, without its dot: from the path, or else from a value in the query."""
    return next(filter(None, (_split(name)[1] for name in (*_names_in(url_or_name), _bare(url_or_name)))), "")


def file_name(
    url: str, content_disposition: str | None = "", label: str | None = "", content_type: str | None = ""
) -> str:
    """A name that is safe on every system, from the first of the header, the address and the link that says anything.

    >>> file_name("https://example.org/P020250105.pdf", label="附件1：报名表")
    '附件1：报名表.pdf'
    """
    stated = [_split(_last_part(name)) for name in (_disposed(content_disposition or ""), *_names_in(url))]
    labelled = _split(_SIZE.sub("", tidy(label or "")).strip())
    candidates = [stated[0], *(name for name in stated[1:] if name[1]), labelled]
    stems = [stem for stem, _ in candidates if stem]
    if not stated[0][0] and labelled[1] and not labelled[0].isascii():
        stems.insert(0, labelled[0])  # the link shows the name that the file had before the site gave it an ASCII one
    stem = next((stem for stem in stems if not _IDENTIFIER.fullmatch(stem)), stems[0] if stems else "")
    suffix = next((suffix for _, suffix in candidates if suffix), None) or _suffix_for(content_type or "")
    return _safe(stem, suffix)


def _suffix_for(content_type: str) -> str:
    # Any other suffix is the site's to choose, and could make the file a program.
    return str(_WORDS["types"].get(content_type.partition(";")[0].strip().lower(), "bin"))


def _safe(stem: str, suffix: str) -> str:
    cut = tidy(stem).encode()[: LONGEST_NAME - len(suffix) - 2].decode(errors="ignore").strip(". -")
    return str(sanitize_filename(f"{cut or 'file'}.{suffix}", "_", platform="universal"))


def _split(name: str) -> tuple[str, str]:
    name = name.strip()
    found = _SUFFIX.search(name)
    return (name[: found.start()], found[1].lower()) if found and found[1].lower() in _KNOWN else (name, "")


def _bare(url_or_name: str) -> str:
    """A plain name may hold a `#`."""
    return "" if "/" in url_or_name else url_or_name


def _names_in(url: str) -> Iterator[str]:
    path, _, query = _HOST.sub("", url).partition("#")[0].partition("?")
    yield _decoded(path.partition(";")[0])
    yield from (_decoded(pair.partition("=")[2]) for pair in query.split("&"))


def _last_part(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[2]


def _disposed(header: str) -> str:
    message = Message()
    # As Latin-1, raw bytes pass through the parser unharmed.
    message["Content-Disposition"] = _bytes(header).decode("latin-1")
    names = [value for key, value in message.get_params([], "Content-Disposition") if key == "filename"]
    if extended := next((name for name in names if isinstance(name, tuple)), None):
        return _text(extended[2].strip('"').encode("latin-1", "replace"))
    return _decoded(_without_encoded_words(names[0])) if names else ""


def _without_encoded_words(name: str) -> str:
    try:
        parts = decode_header(name) if name.startswith("=?") else [(name, None)]
    except HeaderParseError:
        return ""
    return _text(b"".join(part if isinstance(part, bytes) else part.encode("latin-1") for part, _ in parts))


def _decoded(text: str) -> str:
    """Some servers escape a name twice."""
    return _text(unquote_to_bytes(unquote_to_bytes(_bytes(text))))


def _bytes(text: str) -> bytes:
    """Bytes that weren't UTF-8 arrive as surrogate escapes."""
    return text.encode("utf-8", "surrogateescape")


def _text(data: bytes) -> str:
    """A short GBK name can also be valid UTF-8, which then reads as rare letters: 目录 as Ŀ¼."""
    is_doubtful = _RARE_LETTERS.fullmatch(data.decode("utf-8", "replace"))
    for encoding in ("gb2312", "utf-8") if is_doubtful else ("utf-8", "gb18030"):
        with suppress(UnicodeDecodeError):
            return data.decode(encoding)
    return data.decode("latin-1")
