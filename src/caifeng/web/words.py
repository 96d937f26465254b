"""Messages in the language of the request that is being answered."""

from typing import Any

from django.utils import translation
from django.utils.functional import lazy

from caifeng.messages import Language, catalogue, say
from caifeng.records import Note

LOCALES: dict[Language, str] = {"zh": "zh-hans", "en": "en"}
LANGUAGE_COOKIE = "caifeng_language"


def language() -> Language:
    return "en" if translation.get_language() == "en" else "zh"


def t(code: str, /, **values: Any) -> str:
    return say(code, language(), **values)


def worded(note: Note) -> str:
    """A message that names a command's options has a twin in `in_web.toml`, which names the page's instead."""
    twin = note.code.replace(".", "_")
    return t(f"in_web.{twin}" if twin in catalogue("in_web") else note.code, **note.values)


later = lazy(t, str)  # for what is declared before any request, such as a form's choices
