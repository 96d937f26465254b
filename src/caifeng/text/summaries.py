"""A text's own most telling sentences."""

from collections import Counter

from caifeng.text.vectors import Vector, dot, weigh
from caifeng.text.words import PLAIN, Glossary, Span, content_words, rarity, sentences

_MAX_SENTENCES = 200
_REPEATS = 0.6  # the cosine at which a sentence adds nothing to one already chosen
_ENDINGS = tuple('。！？!?.”’」』"')


def summary(body: str, title: str = "", length: int = 200, *, glossary: Glossary = PLAIN) -> str:
    """Up to three whole sentences in their own order, in at most `length` characters."""
    chosen = [body[slice(*span)].strip() for span in key_sentences(body, title, length, glossary=glossary)]
    text = "".join(sentence if sentence[-1] in "。！？”" else f"{sentence} " for sentence in chosen).rstrip()
    return text if len(text) <= length else f"{text[: max(length - 1, 0)]}…"[:length]


def key_sentences(body: str, title: str = "", length: int = 200, *, glossary: Glossary = PLAIN) -> list[Span]:
    """Where the summary's sentences are. The best is always among them, however long."""
    vectors = {span: _vector(body[slice(*span)], glossary) for span in sentences(body)[:_MAX_SENTENCES]}
    whole, headline = _vector(body, glossary), _vector(title, glossary)
    worth = {
        span: (dot(vector, whole) + dot(vector, headline) / 2 + 0.4 / (1 + place)) * _form(body[slice(*span)], title)
        for place, (span, vector) in enumerate(vectors.items())
    }
    chosen: list[Span] = []
    for span in sorted(worth, key=worth.__getitem__, reverse=True):
        fits = sum(end - start + 1 for start, end in (*chosen, span)) - 1 <= length
        fresh = all(dot(vectors[span], vectors[other]) < _REPEATS for other in chosen)
        if not chosen or (len(chosen) < 3 and fits and fresh and worth[span] > worth[chosen[0]] / 4):
            chosen.append(span)
    return sorted(chosen)


def _vector(text: str, glossary: Glossary) -> Vector:
    return weigh(Counter(content_words(text, glossary)), rarity)


def _form(sentence: str, title: str) -> float:
    """Bylines, captions and headings don't end as sentences do, and the reader already has the title."""
    if sentence.strip() == title.strip():
        return 0
    return (1 if sentence.rstrip().endswith(_ENDINGS) else 0.2) * min(len(sentence) / 15, 1)
