"""Web addresses: as people type them, and as one page's identity."""

import re
import unicodedata
from urllib.parse import urlsplit

_SCHEME = re.compile(r"(?i)(https?):/*")
_HOST = re.compile(
    r"(?:[\w-]+\.)+(?:[^\W\d_]{2,}|xn--[a-z0-9-]+)\.?|\d{1,3}(?:\.\d{1,3}){3}|localhost|[\da-f:]*:[\da-f:.]*"
)


def typed_address(text: str) -> str | None:
    """Tidy an address that a person typed, or return None if it isn't one.

    A bare domain stays without a scheme, so that the crawl knows it may try both.
    """
    text = text.strip().strip("<>\"'“”\u200b\ufeff").rstrip("。，；,; ")
    if not text.isascii():
        text = _half_width_origin(text)
    scheme = _SCHEME.match(text)
    rest = text[scheme.end() :] if scheme else text.removeprefix("//")
    try:
        parts = urlsplit(f"//{rest}")
        host, _port = parts.hostname or "", parts.port
        host.encode("idna")
    except ValueError:
        return None
    if "@" in parts.netloc or not (_HOST.fullmatch(host) or (scheme and re.fullmatch(r"[\w.-]+", host, re.ASCII))):
        return None
    tail = rest[len(parts.netloc) :]
    prefix = f"{scheme[1].lower()}://" if scheme else ""
    return prefix + parts.netloc.lower() + (tail if tail.startswith("/") else f"/{tail}")


def _half_width_origin(text: str) -> str:
    """Undo a Chinese input method in the scheme and host; a path may really hold such characters."""
    origin = re.match(r"(?:\w+[:：][/／]+)?[^/／]*／?", text)
    end = origin.end() if origin else 0
    return unicodedata.normalize("NFKC", text[:end]).replace("。", ".") + text[end:]
