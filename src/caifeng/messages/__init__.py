"""What caifeng says, in Chinese and English.

Code `sheet.news` is the entry `news` of `sheet.toml`: a table with the keys `zh` and `en`.
"""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from caifeng.records import Note

Language = Literal["zh", "en"]


@cache
def catalogue(subject: str) -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath(f"{subject}.toml").read_text("utf-8"))


def say(code: str, language: Language, /, **values: Any) -> str:
    subject, _, name = code.partition(".")
    return catalogue(subject)[name][language].format(**values)


def word(note: Note, language: Language) -> str:
    return say(note.code, language, **note.values)
