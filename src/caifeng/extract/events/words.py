"""The vocabulary of event notices, with a user's additions, and the patterns made from it."""

import re
import tomllib
from collections import defaultdict
from functools import cached_property, lru_cache
from typing import Any

from caifeng.extract import vocabulary
from caifeng.extract.events.folding import fold, squeeze
from caifeng.records import Problem

Tables = dict[str, dict[str, list[str]]]

_SUBJECTS = ("event_labels", "event_types", "event_prose")
_LONGEST_WORD = 40
_MOST_LONE_BRANCHES = 30  # more single characters, as surnames are, compile and match faster as one class
_LATIN = re.compile("[A-Za-zＡ-Ｚａ-ｚ]{2}")
_LIST_NAME = re.compile(r"<([a-z]+)\.([a-z_]+|\*)>")


class EventWords:
    """Word lists by table and name. Patterns are compiled on first use and kept."""

    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._patterns: dict[str, re.Pattern[str]] = {}
        self._expansions: dict[str, str] = {}
        self._meanings: dict[str, dict[str, str]] = {}

    def for_texts(self, *texts: str) -> "EventWords":
        """English words take half of the compiling, so they wait for the first text in which one could match."""
        return self if self._patterns or any(map(_LATIN.search, texts)) else self._chinese

    @cached_property
    def _chinese(self) -> "EventWords":
        return EventWords({name: _without_english(table) for name, table in self._tables.items()})

    def pattern(self, template: str) -> re.Pattern[str]:
        """A regex in which `<place.ends>` stands for any word of that list, and `<type.*>` for any of that table."""
        if template not in self._patterns:
            self._patterns[template] = re.compile(_LIST_NAME.sub(self._expand, template), re.M)
        return self._patterns[template]

    def meanings(self, table: str) -> dict[str, str]:
        """The name of the list that holds each squeezed word of a table."""
        if table not in self._meanings:
            lists = self._tables[table].items()
            self._meanings[table] = {squeeze(fold(word)): name for name, words in lists for word in words}
        return self._meanings[table]

    def _expand(self, reference: re.Match[str]) -> str:
        if reference[0] not in self._expansions:
            table, name = self._tables[reference[1]], reference[2]
            lists = table.values() if name == "*" else [table[name]]
            self._expansions[reference[0]] = _by_initial([fold(word) for words in lists for word in words])
        return self._expansions[reference[0]]


def _without_english(table: dict[str, list[str]]) -> dict[str, list[str]]:
    return {name: [word for word in words if not _LATIN.search(word)] for name, words in table.items()}


def _by_initial(words: list[str]) -> str:
    """Like `any_of`, with one branch an initial, which `re` scans far faster. Latin words match whole, in any case."""
    letters = [word for word in words if len(word) == 1 and not word.isascii()]
    in_class = set(letters) if len(letters) > _MOST_LONE_BRANCHES else set()
    tails = defaultdict(list)
    for word in words:
        if word not in in_class:
            tails[word[0].lower()].append(word[1:])
    branches = [branch for initial, rest in tails.items() for branch in _branches(initial, rest)]
    branches += [f"[{''.join(sorted(in_class))}]"] if in_class else []
    word_end = "(?!(?<=[A-Za-z])[A-Za-z])" if any(initial.isascii() for initial in tails) else ""
    return f"(?:(?:{'|'.join(branches)}){word_end})" if branches else "(?!)"


def _branches(initial: str, tails: list[str]) -> list[str]:
    rest = vocabulary.any_of(tails) if len(tails) > 1 else re.escape(tails[0])
    if not (initial.isascii() and initial.isalpha()):
        return [re.escape(initial) + rest]
    return [f"{letter}(?<![A-Za-z].)(?ai:{rest})" for letter in (initial, initial.upper())]


@lru_cache(maxsize=8)
def load_event_words(extra_toml: str = "") -> EventWords:
    """The package's vocabulary, extended by the text of a user's own file."""
    tables = {name: dict(lists) for subject in _SUBJECTS for name, lists in vocabulary.load(subject).items()}
    for table, lists in _parse(extra_toml).items():
        if table not in tables or not isinstance(lists, dict):
            raise Problem("vocabulary.unknown_table", table=table, known=", ".join(tables))
        for name, words in lists.items():
            _check(tables, table, name, words)
            _add(tables, table, name, [word.strip() for word in words])
    return EventWords(tables)


def _parse(toml: str) -> dict[str, Any]:
    try:
        return tomllib.loads(toml.removeprefix("\ufeff"))  # Notepad writes a byte-order mark
    except tomllib.TOMLDecodeError as error:
        raise Problem("vocabulary.bad_toml", reason=str(error)) from error


def _check(tables: Tables, table: str, name: str, words: object) -> None:
    if name not in tables[table]:
        raise Problem("vocabulary.unknown_list", table=table, name=name, known=", ".join(tables[table]))
    if not isinstance(words, list) or not all(map(_is_word, words)):
        raise Problem("vocabulary.not_words", table=table, name=name, longest=_LONGEST_WORD)


def _is_word(word: object) -> bool:
    return isinstance(word, str) and 0 < len(fold(word).strip()) <= _LONGEST_WORD


def _add(tables: Tables, table: str, name: str, words: list[str]) -> None:
    if table in ("label", "type", "hint"):  # a word has one meaning in these, and the user's wins
        tables[table] = {key: [word for word in old if word not in words] for key, old in tables[table].items()}
    tables[table][name] = tables[table][name] + words
