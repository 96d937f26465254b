"""The user's own terms and stop words: two text files in the data folder, with one entry a line."""

from collections.abc import Sequence
from typing import Literal

from caifeng.records import Problem
from caifeng.store.dialects import dialect
from caifeng.store.own_files import read_own, write_own
from caifeng.text.words import Glossary
from caifeng.urls import digest

WordList = Literal["terms", "stop_words"]

_MAX_LINES = 10_000
_LINE_LENGTH = 100


def load_glossary() -> Glossary:
    return Glossary(_entries("terms"), _entries("stop_words"))


def glossary_stamp(glossary: Glossary) -> str:
    """Empty when the user has no words of their own."""
    entries = (sorted(glossary.terms), sorted(glossary.stop_words))
    return digest(repr(entries).encode()) if any(entries) else ""


def lines_of(name: WordList) -> list[str]:
    """With the comments."""
    return list(filter(None, map(str.strip, read_own(f"{name}.txt").splitlines())))


def check_lines(lines: Sequence[str]) -> None:
    if len(lines) > _MAX_LINES or any(len(line) > _LINE_LENGTH for line in lines):
        raise Problem("analysis.too_many_words", most=_MAX_LINES, longest=_LINE_LENGTH)


def save_lines(name: WordList, lines: Sequence[str]) -> None:
    with dialect().lock("words"):
        _write(name, lines)


def add_stop_word(word: str) -> None:
    with dialect().lock("words"):
        _write("stop_words", list(dict.fromkeys([*lines_of("stop_words"), " ".join(word.split())])))


def _write(name: WordList, lines: Sequence[str]) -> None:
    check_lines(lines)
    write_own(f"{name}.txt", "".join(f"{line}\n" for line in lines))


def _entries(name: WordList) -> frozenset[str]:
    return frozenset(line for line in lines_of(name) if not line.startswith("#"))
