"""What the words of a site list mean."""

import re
import tomllib
import unicodedata
from importlib.resources import files

WORDS = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text("utf-8"))


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold()
    return re.sub(r"[^\w#]|_", "", re.sub(r"(?<=.)[(\[][^(\[]*[)\]]", "", text))


_HEADINGS = {role: [_plain(word) for word in words] for role, words in WORDS["headings"].items()}
_PRIORITIES = {_plain(word): int(level) for level, words in WORDS["priorities"].items() for word in words}
_LONGEST_HEADING = 40


def heading_rank(text: str, role: str) -> int | None:
    """How well the text names a column of this role, from 0 for the best; None if it doesn't."""
    if len(text) > _LONGEST_HEADING:
        return None
    known = _HEADINGS[role]
    # A heading may be in two languages at once: "网址 URL", "名称/Name".
    halves = re.findall(r"[\u4e00-\u9fff]+|[A-Za-z][A-Za-z ]*", text)
    for words in ([text], halves if len(halves) == 2 and not text.isascii() else []):
        if ranks := [known.index(word) for word in map(_plain, words) if word in known]:
            return min(ranks)
    return len(known) if _plain(text).endswith(tuple(WORDS["endings"].get(role, ()))) else None


def is_heading(text: str) -> bool:
    return any(heading_rank(text, role) is not None for role in _HEADINGS)


def is_remark(text: str) -> bool:
    return text.casefold().startswith(tuple(WORDS["remarks"]))


def says_none(text: str) -> bool:
    """Whether a cell is empty, a dash, or a word for nothing."""
    return _plain(text) in ("", *map(_plain, WORDS["none"]))


def is_comment(text: str) -> bool:
    """Whether a line that starts so is switched off. "#" alone is a heading, "#3" a number and "#N/A" an error."""
    return bool(re.match(r"#(?!$|[,;|\t]|\d+(?:$|[,;|\t])|N/A|[A-Z/0]+[!?])|//(?:\s|https?:|www\.)", text))


def without_number(name: str) -> str:
    """A name without the number or bullet that a list gave it."""
    return re.sub(r"^(?:\d{1,4}[.、)）．](?!\d)|[(（]\d{1,4}[)）]|[-*•·](?!\S))\s*", "", name)


def priority_of(text: str) -> int | None:
    """Higher goes first; None if the text is no priority."""
    number = unicodedata.normalize("NFKC", text).replace("−", "-").lstrip("'")
    if whole := re.fullmatch(r"([+-]?\d{1,9})(?:[.,]0{1,2})?", number):
        return int(whole[1])
    word = _plain(text).removesuffix("优先级").removesuffix("priority")
    return _PRIORITIES.get(word) if word else 0
