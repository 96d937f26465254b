"""An article that arrived as data, written as a plain page for the article reader."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime
from html import escape, unescape
from urllib.parse import unquote, unquote_plus

from caifeng.extract.json_lists.keys import WORDS
from caifeng.extract.page import ParsedPage
from caifeng.records import Problem

LABELS = WORDS["labels"]
_TAGS = "p|div|br|span|section|img|a|table|ul|ol|h[1-6]|strong|b|em|font|iframe|embed|video"
_MARKUP = re.compile(rf"<(?:{_TAGS})[\s/>]", re.I)
_ESCAPED_MARKUP = re.compile(rf"&(?:amp;)?lt;(?:{_TAGS})[\s/&>]", re.I)
_PERCENT_ENCODED = re.compile(r"%3C[a-z]|%u[\dA-F]{4}|(?:%[\dA-F]{2}){6}", re.I)
_PERCENT_U = re.compile(r"%u((?!D[89A-F])[\dA-F]{4})", re.I)


@dataclass(frozen=True, slots=True)
class Draft:
    title: str
    body: str = ""  # HTML or plain text, perhaps percent-encoded or escaped
    published: date | None = None
    credit: str | None = None
    author: str | None = None
    facts: dict[str, str] = field(default_factory=dict)  # by their labels
    files: dict[str, str] = field(default_factory=dict)  # names by address


def write_page(draft: Draft) -> str:
    published = written_time(draft.published, "seconds") if draft.published else None
    meta = {"ArticleTitle": draft.title, "PubDate": published, "ContentSource": draft.credit, "Author": draft.author}
    head = "".join(f'<meta name="{name}" content="{escape(value)}">' for name, value in meta.items() if value)
    byline = {LABELS["published"]: published, LABELS["credit"]: draft.credit, LABELS["author"]: draft.author}
    title = escape(draft.title)
    return (
        f'<!DOCTYPE html><html><head><meta charset="utf-8"><title>{title}</title>{head}</head><body>'
        f'<h1>{title}</h1><div class="info">{_labelled(byline, "span")}</div>'
        f'<article class="article-content">{_labelled(dict(draft.facts), "p")}{_body(draft.body)}</article>'
        f"{_files(draft.files)}</body></html>"
    )


def written_time(value: date, timespec: str = "minutes") -> str:
    return value.isoformat(" ", timespec) if isinstance(value, datetime) else value.isoformat()


def is_markup(text: str) -> bool:
    return bool(_MARKUP.search(text))


def decoded_body(text: str) -> str:
    """Undo the encodings that editors apply to get HTML past a server's filters."""
    if not is_markup(text) and _PERCENT_ENCODED.search(text) and text.isascii() and " " not in text.strip():
        # Java's encoder writes a space as +, and JavaScript's as %20.
        text = _PERCENT_U.sub(lambda code: chr(int(code[1], 16)), text)
        text = unquote(text) if "%20" in text else unquote_plus(text)
    for _layer in range(2):
        if not is_markup(text) and _ESCAPED_MARKUP.search(text):
            text = unescape(text)
    return text.strip()


def _body(text: str) -> str:
    text = decoded_body(text)
    if not is_markup(text):
        return "".join(f"<p>{escape(unescape(line))}</p>" for line in text.splitlines() if line.strip())
    try:
        tree = ParsedPage(text).tree
    except Problem:
        return text  # reading the page reports the limit, for this article alone
    tree.strip_tags(["script", "style", "meta", "base", "link", "title"])
    return (tree.body.inner_html or "") if tree.body else ""


def _labelled(values: dict[str, str | None], tag: str) -> str:
    return " ".join(f"<{tag}>{label}：{escape(value)}</{tag}>" for label, value in values.items() if value)


def _files(files: dict[str, str]) -> str:
    links = "".join(f'<li><a href="{escape(url)}" download>{escape(name)}</a></li>' for url, name in files.items())
    return f'<div class="attachments"><p>{LABELS["files"]}：</p><ul>{links}</ul></div>' if files else ""
