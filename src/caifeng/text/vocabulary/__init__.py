"""Stop words, the tone lexicon and other word lists: one TOML file for each subject.

A list is one string, its entries parted by white space. Inside an entry, `_` stands for a space.
"""

import tomllib
from functools import cache
from importlib.resources import files


@cache
def load(subject: str) -> dict[str, frozenset[str]]:
    lists = tomllib.loads(files(__package__).joinpath(f"{subject}.toml").read_text("utf-8"))
    return {name: frozenset(entry.replace("_", " ") for entry in text.split()) for name, text in lists.items()}
