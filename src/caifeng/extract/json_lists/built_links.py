"""The links that a page's scripts build for its rows, as display templates."""

import re
from collections.abc import Sequence
from contextlib import suppress

from caifeng.extract.json_lists.javascript import UNKNOWN, Token, evaluate, expression_at, positions, tokenize
from caifeng.extract.json_lists.keys import WORDS, has_role, mentions
from caifeng.extract.json_lists.templates import PLACEHOLDER
from caifeng.extract.json_lists.variables import Scope
from caifeng.extract.page import ParsedPage
from caifeng.records import Problem

_HREF = re.compile(r"""(?:href\s?=|window\.open\()\s?\\?["']?([^"'\s<>]+)""")
_NEARBY = 40  # tokens


def display_template(page: ParsedPage, scope: Scope) -> str | None:
    """The one form of link that a page's scripts or Vue markup build from a row."""
    built = [built_link(*position, scope) for script in scope.scripts for position in positions(script)]
    with suppress(Problem):
        bound = (node.attrs.get(":href") or "" for node in page.tree.css(r"a[\:href]"))
        built += [_row_template(str(evaluate(tokenize(code), scope.values))) for code in bound]
    templates = set(filter(None, built))
    return templates.pop() if len(templates) == 1 else None


def built_link(token: str, tokens: Sequence[Token], index: int, scope: Scope) -> str | None:
    is_markup = token[0] in "'\"`" and ("href" in token or "window.open" in token)
    if not is_markup and not (token == "=" and index and str(tokens[index - 1])[-5:] == ".href"):
        return None
    nearby = tokens[index + (not is_markup) : index + _NEARBY]
    text = str(evaluate(expression_at(nearby, 0), scope.values))
    hrefs = _HREF.findall(text) if is_markup else [text]
    return next(filter(None, map(_row_template, hrefs)), None)


def _row_template(href: str) -> str | None:
    """A link made of text and a row's values. One that is a value alone needs no template."""
    names = UNKNOWN.findall(href)
    if not names or any("." not in name for name in names) or href.startswith("javascript:"):
        return None
    template = UNKNOWN.sub(lambda mark: f"{{{mark[1].rpartition('.')[2]}}}", href).replace("&amp;", "&")
    keys = PLACEHOLDER.findall(template)
    is_paging = any(has_role(key, "page", "page_count") for key in keys)
    is_elsewhere = all(mentions(key, WORDS["others"]) for key in keys)  # to the row's category, say
    return None if is_paging or is_elsewhere or PLACEHOLDER.fullmatch(template) else template
