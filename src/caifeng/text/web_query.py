"""What someone types for a search engine, and whether a page is really about it."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from caifeng.records import Problem
from caifeng.text.folding import fold
from caifeng.text.mentions import folded_keywords, mentions
from caifeng.text.words import MAX_CHARACTERS, content_words
from caifeng.urls import site_of, typed_address

LONGEST = 200  # characters
_SHARE = 0.7  # of the plain words, by length, that a page must have
_TERM = re.compile(r"""([-－]?)(?:(?i:site)[:：]\s*(\S*)|["“”＂]([^"“”＂]*)["“”＂]?|([^\s"“”＂，,、]+))""")


@dataclass(frozen=True)
class WebQuery:
    words: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()
    excluded: tuple[str, ...] = ()
    site: str = ""
    excluded_sites: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: str) -> Self:
        if len(text) > LONGEST:
            raise Problem("engine.query_too_long", most=LONGEST)
        terms = [(bool(found[1]), found) for found in _TERM.finditer(text)]
        sites = [(is_not, _site(found[2])) for is_not, found in terms if found[2] is not None]
        wanted_sites = {site for is_not, site in sites if not is_not}
        if len(wanted_sites) > 1:
            raise Problem("engine.one_site")
        texts = [(is_not, bool(found[3]), " ".join((found[3] or found[4] or "").split())) for is_not, found in terms]
        texts = [term for term in dict.fromkeys(texts) if re.search(r"\w", term[2])]
        query = cls(
            tuple(term for is_not, is_phrase, term in texts if not (is_not or is_phrase)),
            tuple(term for is_not, is_phrase, term in texts if is_phrase and not is_not),
            tuple(term for is_not, _, term in texts if is_not),
            next(iter(wanted_sites), ""),
            tuple(site for is_not, site in sites if is_not),
        )
        if not (query.words or query.phrases):
            raise Problem("engine.no_words")
        return query

    def __str__(self) -> str:
        """In the spelling that the engines share."""
        parts = [
            *self.words,
            *(f'"{phrase}"' for phrase in self.phrases),
            *(f'-"{term}"' if " " in term else f"-{term}" for term in self.excluded),
            *([f"site:{self.site}"] if self.site else []),
            *(f"-site:{site}" for site in self.excluded_sites),
        ]
        return " ".join(parts)

    @property
    def plain(self) -> str:
        return " ".join((*self.words, *self.phrases))

    def admits(self, url: str) -> bool:
        is_under = f".{site_of(url)}".endswith
        return (not self.site or is_under(f".{self.site}")) and not any(is_under(f".{s}") for s in self.excluded_sites)

    def is_met_by(self, title: str, body: str) -> bool:
        """Engines treat every operator as a hint, so each is checked again on the page itself."""
        folded = fold(f"{title}\n{body[:MAX_CHARACTERS]}")
        if any(mentions(term, folded) for term in folded_keywords(self.excluded)):
            return False
        if not all(mentions(phrase, folded) for phrase in folded_keywords(self.phrases)):
            return False
        present = sum(weight for term, weight in self._weights.items() if mentions(term, folded))
        return present >= _SHARE * sum(self._weights.values())

    @cached_property
    def _weights(self) -> dict[str, int]:
        """Chinese is typed without spaces, and few pages have 量子计算最新进展 in just that order."""
        words = (part for word in self.words for part in content_words(word) or [word])
        parts = folded_keywords(half for word in words for half in _halves(word))
        return {part: 2 if part.isascii() else len(part) for part in parts}


def _halves(word: str) -> list[str]:
    """The segmenter keeps common pairs of words, such as 最新进展, as one."""
    return [word] if word.isascii() or len(word) < 4 else [word[:2], word[2:]]


def _site(text: str) -> str:
    if (address := typed_address(text if "." in text.strip(".") else f"http://{text.strip('.')}")) is None:
        raise Problem("engine.bad_site", value=text)
    return site_of(address)
