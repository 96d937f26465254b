"""Web addresses: as people type them, and as one page's identity."""

import hashlib
import re
import unicodedata
from urllib.parse import unquote_to_bytes, urlsplit

_SCHEME = re.compile(r"(?i)(https?):/*")
_HOST = re.compile(
    r"(?:[\w-]+\.)+(?:[^\W\d_]{2,}|xn--[a-z0-9-]+)\.?|\d{1,3}(?:\.\d{1,3}){3}|localhost|[\da-f:]*:[\da-f:.]*"
)
_WECHAT = "mp.weixin.qq.com"
_WECHAT_IDENTITY = re.compile(r"(?:__biz|mid|idx|sn)=")
_PATH_SESSION = re.compile(r"(?i);jsessionid=[^/;]*")
_TRACKING = re.compile(r"(?i)(?:utm_\w+|spm|fbclid|gclid|jsessionid|phpsessid|replytocom|isappinstalled)=|$")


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


def site_of(url: str) -> str:
    """The host and any unusual port. `www.` and the scheme don't make another site."""
    try:
        host = urlsplit(url if "://" in url else f"//{url}").netloc.rpartition("@")[2].lower()
        host = host.removesuffix(":80").removesuffix(":443").removesuffix(".").removeprefix("www.")
        return host if host.isascii() else host.encode("idna").decode()
    except ValueError:
        return ""  # a malformed link belongs to no site


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"


def without_tracking(url: str) -> str:
    """The address without its fragment, session id and campaign tags, none of which choose the page."""
    url, _, fragment = url.partition("#")
    path, _, query = url.partition("?")
    if ";" in path:
        path = _PATH_SESSION.sub("", path)
    if query:
        query = "&".join(pair for pair in query.split("&") if not _TRACKING.match(pair))
    return path + (f"?{query}" if query else "") + (f"#{fragment}" if is_route(fragment) else "")


def is_route(fragment: str) -> bool:
    """Whether a fragment chooses a page of a scripted site, as in `#/news`, and not a place on one page."""
    return fragment.startswith(("/", "!/")) and bool(fragment.strip("!/"))


def page_key(url: str) -> str:
    """One key for all the spellings of an address."""
    if not (site := site_of(url)):
        return digest(url.encode(errors="replace"))
    parts = urlsplit(without_tracking(url if "://" in url else f"//{url}"))
    pairs = parts.query.split("&")
    if site == _WECHAT and (identity := list(filter(_WECHAT_IDENTITY.match, pairs))):
        pairs = identity  # the rest changes each time that an article is shared
    place = f"{parts.path or '/'}?{'&'.join(sorted(pairs))}#{parts.fragment}"
    return digest(site.encode() + unquote_to_bytes(place.encode(errors="replace")))


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def spellings(address: str) -> list[str]:
    """The URLs that a typed address may mean, likeliest first."""
    if "://" in address:
        return [address]
    host = urlsplit(f"//{address}").hostname or ""
    needs_no_www = host.startswith("www.") or "." not in host or host[-1].isdigit()
    names = [address] if needs_no_www else [address, f"www.{address}"]
    # Plain HTTP first: a site that prefers HTTPS redirects, and many serve something else on port 443.
    return [f"{scheme}://{name}" for name in names for scheme in ("http", "https")]
