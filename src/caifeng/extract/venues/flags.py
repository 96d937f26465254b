"""Flags on news: it isn't the venue's own, or its content is only a picture or a file. In doubt, no flag."""

import re
from collections.abc import Sequence

from caifeng.extract.profiles.words import word_pattern, words
from caifeng.extract.venues.names import short_forms
from caifeng.extract.vocabulary import load
from caifeng.records import Article

_EDGE = 120  # characters at each end of a body, where a reprint names its origin
_LONGEST_POINTER = 500  # a longer body is content, whatever file names it lists
_MOST_STRAY_LETTERS = 3

_WORDS = load("venue")["credit"]
_OWN = word_pattern(_WORDS["own"])
_SELF_REFERENCE = word_pattern(_WORDS["self_references"])
_OUTSIDE = re.compile(rf"{words(_WORDS['outside_endings'])}(?![\u3400-\u9fff])|{words(_WORDS['outside_words'])}")
_CHANNEL = re.compile(r"(?:官方)?(?:微信)?(?:网站|官网|公众号|微信|微博)$")
_REPRINTED_FROM = re.compile(rf"{words(_WORDS['reprinted_from'])}(?![于自])[：: 《]*([^\n，。,.）)》]{{2,40}})")
_DATELINE = re.compile(rf"\W{{0,3}}({words(_WORDS['agencies'])})[^，。\n]{{0,15}}(?:电|讯|消息)")
_POINTER = re.compile(rf"{words(load('venue')['contentless']['pointers'])}|[\W\d_]")


def news_flags(article: Article, own_names: Sequence[str]) -> list[str]:
    """`own_names` are the site's own name and the one in the user's site list."""
    flags = ["reprint"] if _is_reprint(article, own_names) else []
    if (article.attachments or article.images) and _says_nothing(article):
        flags.append("file_only" if article.attachments else "poster_only")
    return flags


def _is_reprint(article: Article, own_names: Sequence[str]) -> bool:
    origin = _CHANNEL.sub("", (article.credit or _origin_in(article.body)).strip().lower())
    if not _OUTSIDE.search(origin) or _OWN.search(origin):
        return False
    forms = {form for name in own_names for form in short_forms(name)}
    if not forms or _is_own_name(origin, forms):
        return False
    text = f"{article.title}\n{article.body}".lower()
    return not (any(form in text for form in forms) or _SELF_REFERENCE.search(text))


def _origin_in(body: str) -> str:
    edges = f"{body[:_EDGE]}\n{body[-_EDGE:]}"
    match = _DATELINE.match(edges) or _REPRINTED_FROM.search(edges)
    return match[1] if match else ""


def _is_own_name(origin: str, forms: set[str]) -> bool:
    """It starts with a form of the name (市图书馆少儿部), holds the whole one, or is cut from it (县人社局)."""
    longest = max(forms, key=len)
    return longest in origin or any(origin.startswith(form) or _is_cut_from(origin, form) for form in forms)


def _is_cut_from(short: str, name: str) -> bool:
    letters = iter(name)
    return all(letter in letters for letter in short)


def _says_nothing(article: Article) -> bool:
    """Whether the body only repeats the title and file names, or points at them."""
    body = article.body
    if len(body) > _LONGEST_POINTER:
        return False
    for repeated in sorted([article.title or "", *article.attachment_names], key=len, reverse=True):
        body = body.replace(repeated, "")
    return len(_POINTER.sub("", body)) <= _MOST_STRAY_LETTERS
