"""A weak sign that a page's scripts would show more than its HTML does."""

import re

from selectolax.lexbor import LexborNode

from caifeng.extract.links import own_scripts
from caifeng.extract.page import ParsedPage
from caifeng.extract.vocabulary import any_of, load

_WORDS = load("browser")
_GAP = re.compile(any_of(_WORDS["gaps"]), re.I)
_NO_GAP = re.compile(any_of(_WORDS["no_gaps"]), re.I)
_DRAWS = re.compile(any_of(_WORDS["drawing"]))
_HOLDERS = "div[id], div[class], ul[id], ul[class], tbody[id], section[id], main, article"


def has_gap(page: ParsedPage) -> bool:
    """An empty place for content, and a script of the site's own that could fill it."""
    if not (own_scripts(page) or any(_DRAWS.search(script.text()) for script in page.declared("script"))):
        return False
    for node in page.tree.css(_HOLDERS):
        names = f"{node.tag} {node.attrs.get('id') or ''} {node.attrs.get('class') or ''}"
        if _GAP.search(names) and not _NO_GAP.search(names) and _is_empty(node):
            return True
    return False


def _is_empty(node: LexborNode) -> bool:
    return all(child.is_comment_node or child.is_empty_text_node for child in node.iter(include_text=True))
