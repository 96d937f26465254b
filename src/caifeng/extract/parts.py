"""The further pages of one article."""

import re
from urllib.parse import parse_qsl, urlsplit

from caifeng.extract.links import anchors, frames, is_label, web_address
from caifeng.extract.page import ParsedPage
from caifeng.extract.vocabulary import any_of, load
from caifeng.records import Article

_WORDS = load("links")
_PART_KEY = re.compile(rf"[?&;](?i:{any_of(_WORDS['part_keys'])})=\d")
_NUMBERED_FOLDERS = tuple(f"/{digit}" for digit in range(1, 10))
_NUMBERED = re.compile(r"(.+?)(?:[_-](\d{1,2})|/(\d{1,2})/?)?(\.\w{3,5})?")
_TRS_CALL = re.compile(
    r"""createPageHTML\(\s*["']?(\d{1,3})["']?\s*,\s*["']?(\d{1,3})["']?\s*,\s*["']([\w-]+)["']\s*,\s*["'](\w+)"""
)
_TRS_VARIABLE = r"""\b{}\s*=\s*["']?(\d{{1,3}})"""
_LATER_NUMBER = re.compile(r"\[?(?:[2-9]|\d\d)\]?")
_FRAMED_BODY = 30  # characters; with more, a frame is a video or a form beside the text


def next_part(page: ParsedPage, article: Article, is_first: bool) -> str | None:
    """The page that continues this one's text, or the frame that holds all of it."""
    if not page.url:
        return None
    if len(article.body) < _FRAMED_BODY and not (article.attachments or article.images):
        own = [url for url in frames(page) if urlsplit(url).netloc == urlsplit(page.url).netloc]
        if len(own) == 1:
            return own[0]
    linked = _linked(page, page.url) if _may_link_on(page.markup, page.url, is_first) else None
    is_scripted = "createPageHTML" in page.markup or "countPage" in page.markup
    return linked or (_scripted(page, page.url) if is_scripted else None)


def _may_link_on(markup: str, url: str, is_first: bool) -> bool:
    """Reading every link's text costs more than the article did, so first look for the address of a further page."""
    stem, number = _place(url)
    name = stem.partition("[")[0].rpartition("/")[2]
    if is_first and number is not None and (number > 1 or not ("?" in url or name[-1:].isdigit())):
        return False  # as in /news/12.html, the number is the article's own
    return bool(_PART_KEY.search(markup)) or any(f"{name}{mark}" in markup for mark in ("_", "-", *_NUMBERED_FOLDERS))


def _linked(page: ParsedPage, url: str) -> str | None:
    """下一页 continues an article, but some sites say it for the next article: the address must agree."""
    stem, number = _place(url)
    for anchor in anchors(page):
        label = anchor.label
        if not (is_label(label, "next_page") or _LATER_NUMBER.fullmatch(label)):
            continue
        if target := web_address(page, anchor.href):
            target_stem, target_number = _place(target)
            # The second page may be numbered 1 or 2.
            if target_stem == stem and target_number in ((1, 2) if number is None else (number + 1,)):
                return target
    return None


def _scripted(page: ParsedPage, url: str) -> str | None:
    stem, _, suffix = urlsplit(url).path.rpartition("/")[2].partition(".")
    if call := _TRS_CALL.search(page.markup):
        count, current, stem, suffix = int(call[1]), int(call[2]), call[3], call[4]
    else:
        stated = [re.search(_TRS_VARIABLE.format(name), page.markup) for name in ("countPage", "currentPage")]
        count, current = (int(match[1]) if match else 0 for match in stated)
        stem = stem.removesuffix(f"_{current}")
    is_own = stem in urlsplit(url).path and stem not in ("index", "")
    return page.resolve(f"{stem}_{current + 1}.{suffix}") if is_own and current + 1 < count else None


def _place(url: str) -> tuple[str, int | None]:
    """The address without its page number, and that number."""
    parts = urlsplit(url)
    query = dict(parse_qsl(parts.query))
    if name := next((name for name in query if name.lower() in _WORDS["part_keys"] and query[name].isdecimal()), None):
        number = int(query.pop(name)[:4])
        return f"{parts.path.rstrip('/')}{sorted(query.items())}", number
    match = None if query else _NUMBERED.fullmatch(parts.path[:500].rstrip("/") or "/")
    if not match:
        return f"{parts.path.rstrip('/')}{sorted(query.items())}", None
    return f"{match[1]}[]", int(digits) if (digits := match[2] or match[3]) else None
