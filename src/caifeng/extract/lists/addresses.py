"""What the shape of an address says of the page behind it."""

import re

from caifeng.extract.vocabulary import any_of, load

_WORDS = load("lists")
_INDEX = r"(?:(?:index|default|main|home)\.[a-z]{3,5})?"
_ORIGIN = re.compile(r"(?:https?:)?//[^/?#]*+", re.I)
_ROOT = re.compile(rf"/?{_INDEX}(?:#.*)?", re.I)
_ARCHIVE = re.compile(
    rf"(?:^|/){any_of(_WORDS['archive_folders'])}/[^/]++/?(?:page/\d++/?)?{_INDEX}$"
    rf"|(?:^|/)(?:19|20)\d\d(?:/\d\d){{0,2}}/{_INDEX}$|\?(?:tag|cat|author|s)=[^&/]*+(?:&paged=\d++)?$",
    re.I,
)
_PAGED = re.compile(
    rf"[?&]{any_of(_WORDS['page_keys'])}(?:_(?!id)[a-z]{{1,9}})?=\d"
    r"|/page[/_-]?\d++(?:/|\.|$)|(?:^|/)(?:index|default|list)[_-]?\d{{1,3}}\.",
    re.I,
)
_LIST = re.compile(
    rf"(?:^|[/=_]){any_of(_WORDS['list_stems'])}[\d_-]{{0,20}}(?:\.[a-z]{{2,5}}(?:\?|$)|&|/?$)|/col/col\d|list\.[a-z]{{3,4}}\b",
    re.I,
)
_ARTICLE = re.compile(
    rf"\d{{5}}[^/]{{0,60}}/?$|[\da-f]{{24}}|(?:^|/)(?:19|20)\d\d[/-]?\d\d?(?:[/-]?\d\d?)?/(?!index|page/)[^/]|c\d{{1,9}}a\d"
    rf"|{any_of(_WORDS['article_stems'])}[/_-]?(?:id/)?\d|[?&]{any_of(_WORDS['article_keys'])}=\w"
    rf"|(?:^|/)\d{{3,}}+\.[a-z]{{3,5}}$|(?:^|/)(?:[a-z\d]++-){{3,}}+[a-z\d]++(?:/|\.html?)?{_INDEX}$",
    re.I,
)
_FILE = re.compile(rf"\.{any_of(_WORDS['files'])}(?:$|[?#&])|download|attach", re.I)
_PICTURE = re.compile(rf"\.{any_of(_WORDS['pictures'])}(?:$|\?)", re.I)
_NUMBERED = re.compile(r"\d(?:\.[a-z]{3,5}|/)?$", re.I)
_VARYING = re.compile(r"[^/?&=.]*+")
_INDEX_FILE = re.compile(r"(?<=/)(?:index|default)\.[a-z]{3,5}$", re.I)


def path_of(address: str) -> str:
    """An address without its scheme and host."""
    origin = _ORIGIN.match(address)
    return (address[origin.end() :] if origin else address)[:500]


def is_root(address: str) -> bool:
    return bool(_ORIGIN.match(address) or address.startswith("/")) and bool(_ROOT.fullmatch(path_of(address)))


def is_archive(address: str) -> bool:
    """Whether it is a tag's, a category's, an author's, a month's or a search's."""
    return _ARCHIVE.search(path_of(address)) is not None


def is_paged(address: str) -> bool:
    return _PAGED.search(path_of(address)) is not None


def suggests_list(address: str) -> bool:
    return is_archive(address) or is_paged(address) or _LIST.search(path_of(address)) is not None


def suggests_article(address: str) -> bool:
    return _ARTICLE.search(path_of(address)) is not None and not suggests_list(address)


def is_numbered(address: str) -> bool:
    return _NUMBERED.search(address) is not None and not suggests_list(address)


def is_file(address: str) -> bool:
    return _FILE.search(path_of(address)) is not None


def is_picture(address: str) -> bool:
    return _PICTURE.search(address) is not None


def shape(address: str) -> str:
    """An address's punctuation, which the articles of one column share."""
    return _VARYING.sub("", address)


def is_same_page(one: str, other: str) -> bool:
    one, other = (_INDEX_FILE.sub("", address.partition("#")[0]).rstrip("/") for address in (one, other))
    return one == other
