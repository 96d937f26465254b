"""The user's own terms and stop words: two text files in the data folder, with one entry a line."""

from collections.abc import Sequence
from typing import Literal

from filelock import FileLock

from caifeng.records import Problem
from caifeng.store.database import home
from caifeng.tables.text_file import decode
from caifeng.text.words import Glossary
from caifeng.urls import digest

WordList = Literal["terms", "stop_words"]

MAX_LINES = 10_000
LINE_LENGTH = 100


def load_glossary() -> Glossary:
    return Glossary(_entries("terms"), _entries("stop_words"))


def glossary_stamp(glossary: Glossary) -> str:
    """Empty when the user has no words of their own."""
    entries = (sorted(glossary.terms), sorted(glossary.stop_words))
    return digest(repr(entries).encode()) if any(entries) else ""


def lines_of(name: WordList) -> list[str]:
    """With the comments."""
    path = home() / f"{name}.txt"
    try:
        text = decode(path.read_bytes())
    except FileNotFoundError:
        return []
    except OSError:
        text = None
    if text is None:
        raise Problem("analysis.bad_word_file", file=str(path))
    return list(filter(None, map(str.strip, text.splitlines())))


def check_lines(lines: Sequence[str]) -> None:
    if len(lines) > MAX_LINES or any(len(line) > LINE_LENGTH for line in lines):
        raise Problem("analysis.too_many_words", most=MAX_LINES, longest=LINE_LENGTH)


def save_lines(name: WordList, lines: Sequence[str]) -> None:
    with FileLock(home() / "words.lock"):
        _write(name, lines)


def add_stop_word(word: str) -> None:
    with FileLock(home() / "words.lock"):
        _write("stop_words", list(dict.fromkeys([*lines_of("stop_words"), " ".join(word.split())])))


def _write(name: WordList, lines: Sequence[str]) -> None:
    check_lines(lines)
    aside = home() / f"{name}.part"
    # The mark tells the encoding: a list of two or three words is too short to guess it from.
    aside.write_text("".join(f"{line}\n" for line in lines), "utf-8-sig")
    aside.replace(aside.with_suffix(".txt"))


def _entries(name: WordList) -> frozenset[str]:
    return frozenset(line for line in lines_of(name) if not line.startswith("#"))
