"""The words and runs of words that could be keywords."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from caifeng.text.folding import HAN, normalise
from caifeng.text.keyphrases.names import with_whole_names
from caifeng.text.vocabulary import load
from caifeng.text.words import TERM, Glossary, Word, is_content, is_function_word, segment

MAX_WORDS = 4
_MAX_LENGTH = 10
# A form's or a notice's own words, such as 联系电话： or "Venue:" at the start of a line.
_LABEL = re.compile(rf"(?<=\n)[ \u3000]*(?:[{HAN}]{{2,5}}|[A-Z][a-z]+(?: [A-Za-z]+)?) ?[:：]")


@dataclass(slots=True)
class Candidate:
    text: str  # as first written
    words: list[Word]
    position: int  # of its first use, in words
    count: int = 0
    whole: int = 0  # uses that are not a part of a longer run
    clipped: int = 0  # uses that leave behind a prefix, as 模型 does of 大模型
    in_title: bool = False
    quoted: bool = False
    settings: set[str] = field(default_factory=set)  # the runs that it occurs in

    @property
    def length(self) -> int:
        return _length(self.words)


def find_candidates(title: str, body: str, glossary: Glossary) -> tuple[dict[str, Candidate], list[list[Word]]]:
    """Candidates by their normalised text, and the runs of words that they came from."""
    text = title + _LABEL.sub(lambda label: "" if label[0].strip(" :：") not in title else label[0], f"\n{body}")
    runs = list(_runs(with_whole_names(segment(text, glossary)), text, glossary))
    found: dict[str, Candidate] = {}
    position = 0
    for run in runs:
        setting = text[run[0].start : run[-1].end]
        prefixed = {word.end for word in run if word.text in load("phrases")["prefixes"]}
        for words in _phrases(run):
            start, end = words[0].start, words[-1].end
            candidate = found.setdefault(normalise(text[start:end]), Candidate(text[start:end], words, position))
            candidate.count += 1
            candidate.whole += len(words) == len(run)
            candidate.clipped += start in prefixed
            candidate.settings.add(setting)
            candidate.in_title |= start < len(title)
            candidate.quoted |= normalise(text[start - 1 : start] + text[end : end + 1]) in ('""', "《》")
        position += len(run)
    return found, runs


def _runs(words: list[Word], text: str, glossary: Glossary) -> Iterator[list[Word]]:
    """Stretches of words that no punctuation or function word interrupts."""
    run: list[Word] = []
    for place, word in enumerate(words):
        usable = _usable(word, glossary) and not (place and _counts(words[place - 1], word))
        if run and not (usable and _adjoins(run[-1], word, text)):
            yield from _trimmed(run)
            run = []
        if usable:
            run.append(word)
    yield from _trimmed(run)


def _trimmed(run: list[Word]) -> Iterator[list[Word]]:
    start = next((at for at, word in enumerate(run) if _opens(word)), len(run))
    end = next((at for at in range(len(run), start, -1) if _closes(run[at - 1])), start)
    if start < end:
        yield run[start:end]


def _usable(word: Word, glossary: Glossary) -> bool:
    lists = load("phrases")
    if word.text in glossary.ignored:
        return False
    if len(word.text) > 1 or word.tag == TERM:
        return is_content(word, glossary)
    affix = word.text in lists["prefixes"] or word.text in lists["suffixes"]
    return affix or not (is_function_word(word) or word.text in lists["breaks"])


def _counts(number: Word, word: Word) -> bool:
    """As 起 does in 3起案件, whatever jieba takes it for."""
    return len(word.text) == 1 and word.tag != TERM and number.end == word.start and number.text.isdecimal()


def _adjoins(before: Word, after: Word, text: str) -> bool:
    if TERM in (before.tag, after.tag):
        return False  # the user has said where it begins and ends
    gap = text[before.end : after.start]
    return not gap or (gap == " " and before.text[-1] < "\u3000" and after.text[0] < "\u3000")


def _phrases(run: list[Word]) -> Iterator[list[Word]]:
    for start, first in enumerate(run):
        if _opens(first):
            for end in range(start + 1, min(start + MAX_WORDS, len(run)) + 1):
                if _closes(run[end - 1]) and _fits(run[start:end]):
                    yield run[start:end]


def _opens(word: Word) -> bool:
    lists = load("phrases")
    if len(word.text) == 1 and word.tag != TERM:
        return word.text in lists["prefixes"] or word.tag[0] in "nexgj"
    return word.tag == TERM or word.text not in lists["vague"]


def _closes(word: Word) -> bool:
    lists = load("phrases")
    if len(word.text) == 1 and word.tag != TERM:
        return word.text in lists["suffixes"] or word.tag[0] in "nexgk"
    return word.tag == TERM or word.text not in lists["vague"] or word.text in lists["heads"]


def _fits(words: list[Word]) -> bool:
    if len(words) == 1:
        return len(words[0].text) > 1 or words[0].tag == TERM
    return _length(words) <= _MAX_LENGTH


def _length(words: list[Word]) -> int:
    """In Chinese characters. An English word says about as much as two, and one that stands alone as three."""
    if len(words) == 1 and words[0].tag == "eng":
        return 3
    return sum(2 if word.tag == "eng" else len(word.text) for word in words)
