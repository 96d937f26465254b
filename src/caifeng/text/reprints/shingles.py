"""A text as its overlapping pieces, and MinHash keys that similar sets of pieces share."""

import hashlib
import re
import zlib
from functools import cache

from caifeng.text.folding import LETTERS, fold
from caifeng.text.vocabulary import load
from caifeng.text.words import MAX_CHARACTERS

_WIDTH = 3
# Texts with half their shingles in common share a key 96 times in 100; with a twentieth, 3 times in 1,000.
BANDS, ROWS = 24, 3
_UNIT = re.compile(rf"[{LETTERS}]+|[0-9]+|[^\W_]")


def band_keys(body: str) -> list[int]:
    """24 numbers that fit a signed 64-bit column, the same on every machine; none for a text with no words."""
    import numpy as np

    if not (pieces := shingles(story(body))):
        return []
    hashes = np.array([zlib.crc32(piece.encode()) for piece in pieces], dtype=np.uint64)
    factors = np.frombuffer(hashlib.shake_128(b"caifeng").digest(8 * BANDS * ROWS), "<u8") | np.uint64(1)
    bands = np.outer(factors, hashes).min(axis=1).astype("<u8").reshape(BANDS, ROWS)
    return [int.from_bytes(hashlib.blake2b(band.tobytes(), digest_size=8).digest(), signed=True) for band in bands]


def shingles(text: str) -> set[str]:
    units = _UNIT.findall(fold(text))
    return {" ".join(units[at : at + _WIDTH]) for at in range(max(len(units) - _WIDTH + 1, 1))} - {""}


def story(body: str) -> str:
    """The body without the datelines, bylines and credits that each site adds."""
    body = body[:MAX_CHARACTERS]
    edges = [0, *(edge for found in _furniture().finditer(fold(body)) for edge in found.span()), len(body)]
    return " ".join(body[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


@cache
def _furniture() -> re.Pattern[str]:
    credits, datelines, bylines = ("|".join(sorted(load("reprints")[n])) for n in ("credits", "datelines", "bylines"))
    credit = rf"(?<![^\s(\[【|。])\w{{0,2}}(?:{credits}) ?:[^\n。)\]】]{{0,60}}(?=[\n)\]】]|\Z)"
    dateline = rf"\A\s*\w{{2,16}}(?:{datelines})(?=[ (:])"
    byline = rf"\([^()\n]{{0,10}}(?:{bylines})[^()\n]{{0,30}}\)"
    return re.compile(f"{credit}|{dateline}|{byline}")
