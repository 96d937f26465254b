"""The form in which place names are compared."""

import re
import unicodedata
from functools import cache

from caifeng.text.folding import HAN, fold

TOKEN = re.compile(rf"[{HAN}]|[^\W\d_{HAN}]+")


def key(name: str) -> str:
    """The same whatever the case, script, accents and punctuation.

    >>> key("Côte d’Ivoire"), key("臺灣")
    ('cote d ivoire', '台 湾')
    """
    return " ".join(map(token_key, TOKEN.findall(name)))


def token_key(token: str) -> str:
    return token.lower() if token.isascii() else "".join(map(_plain, token))


@cache
def _plain(letter: str) -> str:
    return unicodedata.normalize("NFD", fold(letter))[0]
