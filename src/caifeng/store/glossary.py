"""The user's own terms and stop words: two text files in the data folder, with one entry a line."""

from caifeng.records import Problem
from caifeng.store.database import home
from caifeng.tables.text_file import decode
from caifeng.text.words import Glossary
from caifeng.urls import digest


def load_glossary() -> Glossary:
    return Glossary(_entries("terms.txt"), _entries("stop_words.txt"))


def glossary_stamp(glossary: Glossary) -> str:
    """Empty when the user has no words of their own."""
    entries = (sorted(glossary.terms), sorted(glossary.stop_words))
    return digest(repr(entries).encode()) if any(entries) else ""


def _entries(name: str) -> frozenset[str]:
    path = home() / name
    try:
        text = decode(path.read_bytes())
    except FileNotFoundError:
        return frozenset()
    except OSError:
        text = None
    if text is None:
        raise Problem("analysis.bad_word_file", file=str(path))
    return frozenset(entry for line in text.splitlines() if (entry := line.strip()) and not entry.startswith("#"))
