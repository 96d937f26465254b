"""Which new page is which old one, when a redesign has changed the addresses too."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from caifeng.wrappers.region import Page, Region

_WORD = re.compile(r"\w+")
_MOST_HOLDERS = 3  # a word on more pages of one side tells little, and would make pairing quadratic
_LEAST_SHARE = 0.4
_MARGIN = 1.5


def pair_pages(before: Sequence[Page], after: Sequence[Page]) -> list[tuple[int, int]]:
    """The indexes of each old page and its new self. A page with no clear match is left out."""
    old, new = _rare_words(before), _rare_words(after)
    holders = defaultdict(list)
    for index, words in enumerate(new):
        for word in words:
            holders[word].append(index)
    claims = defaultdict(list)
    for index, words in enumerate(old):
        shared = Counter(holder for word in words for holder in holders.get(word, ()))
        shares = [(count / min(len(words), len(new[other])), other) for other, count in shared.items()]
        if best := _clear_best(shares):
            claims[best[1]].append((best[0], index))
    return sorted((best[1], other) for other, rivals in claims.items() if (best := _clear_best(rivals)))


def _clear_best(options: list[tuple[float, int]]) -> tuple[float, int] | None:
    best, second, *_ = [*sorted(options, reverse=True), (0, 0), (0, 0)]
    return best if best[0] >= max(_LEAST_SHARE, _MARGIN * second[0]) else None


def _rare_words(pages: Sequence[Page]) -> list[set[str]]:
    """Each page's texts and words that few of the others have."""
    texts = [Region.of(page).texts for page in pages]
    words = [{*own, *_WORD.findall(" ".join(own))} for own in texts]
    counts = Counter(word for own in words for word in own)
    most = max(1, min(_MOST_HOLDERS, len(pages) // 3))
    return [{word for word in own if counts[word] <= most} for own in words]
