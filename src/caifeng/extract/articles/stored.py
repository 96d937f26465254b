"""A body that the page holds but leaves to a script to show."""

import re
from collections.abc import Iterator
from html import escape
from itertools import takewhile

from caifeng.extract.articles import wechat
from caifeng.extract.articles.evidence import Found
from caifeng.extract.articles.furniture import WORDS
from caifeng.extract.articles.lines import Line, plain
from caifeng.extract.articles.sheet import Sheet
from caifeng.extract.vocabulary import any_of

_SLIGHT = 150  # characters; a body as short as this may be only a teaser or a stray line
_SHORTEST = 60
_HEADER_LINES = 4
_MOST_TRIED = 8
_ESCAPED = re.compile(r"<(p|div|section)\b[^<>]*>.*</\1>\Z", re.S | re.I)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_SENTENCE = re.compile(r"。|[a-z]\.(?:\s|$)")
_APPEAL = re.compile(any_of(WORDS["appeals"]), re.I)


def find_stored_body(sheet: Sheet, start: int, shown: list[Line]) -> Found[str] | None:
    """The markup of the real body, if the lines on show, which follow line `start`, are not it."""
    if sheet.is_wechat and (markup := wechat.share(sheet.page)):
        return Found(markup, "", "wechat_share", "script")
    text = "\n".join([line.text for line in shown])
    if _ESCAPED.match(text) and not any(line.box.tag == "pre" or line.marks for line in shown):
        return Found(text, "", "escaped_markup", shown[0].box.node)
    if len(text) > _SLIGHT:
        return None
    # A notice of one sentence, or a poster, is a whole body: only the page's own data may say otherwise.
    stands = bool(_SENTENCE.search(text)) or any(not line.text for line in shown)
    stored = _in_scripts(sheet) if stands else (*_unshown(sheet, start), *_in_scripts(sheet), *_in_link(sheet, start))
    return next((found for found in stored if _is_fuller(found.value, text)), None)


def scripted_field(sheet: Sheet, field: str) -> Found[str] | None:
    text = sheet.scripted_article.get(field, "")
    return Found(plain(text), text, "script_data", "script") if text and "://" not in text else None


def _is_fuller(markup: str, shown: str) -> bool:
    text = _TAG.sub("", markup).strip()
    if len(text) < 400 and _APPEAL.search(text):
        return False
    return len(text) >= max(_SHORTEST, 2 * len(shown)) and bool(_SENTENCE.search(text))


def _unshown(sheet: Sheet, start: int) -> Iterator[Found[str]]:
    """A <textarea>, a <noscript> or a hidden element that stands where the text belongs."""
    placed = [node for index, node in sheet.layout.unshown if start <= index <= start + _HEADER_LINES]
    for node in placed[:_MOST_TRIED] if start or len(sheet.lines) <= _HEADER_LINES else ():
        if node.tag == "textarea":
            yield Found(_as_markup(node.text()), "", "unshown_element", node)
        elif not node.css_first("input, button"):
            yield Found(node.inner_html or "", "", "unshown_element", node)


def _in_scripts(sheet: Sheet) -> Iterator[Found[str]]:
    if body := sheet.scripted_article.get("body"):
        yield Found(_as_markup(body), "", "script_data", "script")


def _in_link(sheet: Sheet, start: int) -> Iterator[Found[str]]:
    """A link left open in the byline turns all the text after it into a link."""
    byline = next((line for line in sheet.lines[start : start + _HEADER_LINES] if line.linked), None)
    if byline and sheet.is_byline(byline) and (href := _last_link(byline)):
        run = takewhile(lambda line: _last_link(line) == href, sheet.lines[byline.index + 1 :])
        markup = "".join(f"<p>{escape(line.text)}</p>" for line in run if _SENTENCE.search(line.text))
        yield Found(markup, "", "unclosed_link", byline.box.node)


def _last_link(line: Line) -> str | None:
    return next((mark.attributes.get("href") for mark in reversed(line.marks) if mark.tag == "a"), None)


def _as_markup(text: str) -> str:
    return text if _TAG.search(text) else "".join(f"<p>{escape(line)}</p>" for line in text.splitlines())
