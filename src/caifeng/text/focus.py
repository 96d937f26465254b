"""How relevant a page or a link is to some keywords: cheap enough for every link of a crawl."""

import re
from collections.abc import Iterable
from urllib.parse import unquote

from caifeng.text.folding import fold
from caifeng.text.mentions import evidence, folded_keywords, mentions, strength
from caifeng.text.words import MAX_CHARACTERS

ON_TOPIC = 0.5  # the score from which a page is kept
ANCHOR, ADDRESS, PARENT = 0.55, 0.2, 0.25  # a link's own words outrank the best parent
_MAX_ANCHOR = 300
_ORIGIN = re.compile("^[a-z]+://[^/?]*")  # the same for every link of a site, so it tells none from another
_SEPARATORS = str.maketrans("-_+/", "    ")


class Focus:
    """Scores run from 0 to 1. Nothing is segmented, and no library is loaded but the script converter."""

    def __init__(self, keywords: Iterable[str], must: Iterable[str] = (), must_not: Iterable[str] = ()) -> None:
        self.must, self.must_not = folded_keywords(must), folded_keywords(must_not)
        self.keywords = folded_keywords(keywords) or self.must
        self.signs = tuple(dict.fromkeys((*self.keywords, *self.must)))

    def page(self, title: str, body: str) -> float:
        folded = fold(f"{title}\n{body[:MAX_CHARACTERS]}")
        if self._bars(folded) or not all(mentions(keyword, folded) for keyword in self.must):
            return 0.0
        return strength(evidence(self.keywords, folded))

    def link(self, anchor: str, url: str, parent: float = 0) -> float:
        """`parent` is the score of the page that shows the link."""
        words = fold(anchor[:_MAX_ANCHOR])
        if self._bars(words):
            return 0.0
        path = fold(unquote(_ORIGIN.sub("", url)))
        address = max(self._shows(path), self._shows(path.translate(_SEPARATORS)))
        return ANCHOR * self._shows(words) + ADDRESS * address + PARENT * parent

    def _bars(self, folded: str) -> bool:
        return any(mentions(keyword, folded) for keyword in self.must_not)

    def _shows(self, folded: str) -> float:
        return 1 - 0.3 ** sum(mentions(keyword, folded) > 0 for keyword in self.signs)
