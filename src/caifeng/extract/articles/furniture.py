"""Lines that are the site speaking: buttons, editor credits, breadcrumbs, footers, pointers to other articles."""

import re
from functools import lru_cache

from caifeng.extract.articles.labels import WORDS as LABELS
from caifeng.extract.vocabulary import any_of, load

WORDS = load("furniture")


def _opening_with(words: list[str]) -> str:
    """Like `any_of`, but a test of the first character spares trying each word in turn."""
    return f"(?=[{re.escape(''.join(sorted({word[0] for word in words})))}]){any_of(words)}"


_GAP = r"[\W\d_]*+"
_TOOLS = re.compile(rf"(?:{_GAP}(?>{_opening_with(WORDS['tools'])}))++{_GAP}", re.I)
_OPENING = r"[\W_]{0,4}"
_NOTICE = re.compile(_OPENING + _opening_with(WORDS["notices"] + WORDS["page_breaks"]), re.I)
_NEXT_SECTION = rf"{_opening_with(WORDS['next_sections'])}[\W\d]*+$"
_ENDING = re.compile(rf"{_OPENING}(?:{_opening_with(WORDS['endings'])}|{_NEXT_SECTION})", re.I)
_CREDITS = "|".join(r"\s?".join(word) if len(word) == 2 else word for word in LABELS["editor"] + LABELS["clicks"])
_EDITOR = re.compile(rf"{_OPENING}(?:{_CREDITS})(?:\s?[:：|｜丨/]|\s\S{{2,4}}$)")
_EDITOR_WITHIN = re.compile(rf"[\s（(【\[]{any_of(LABELS['editor'])}\s?[:：]")
_CLOSING_CREDIT = re.compile(rf"(?<=[。！？”.])\s?[（(【\[]\s?{any_of(LABELS['editor'])}\s?[:：][^。]{{0,40}}$")
_FOOTER = re.compile(any_of(WORDS["footer"]))
_NOT_FOOTER = re.compile(any_of(WORDS["not_footer"]))
_BREADCRUMB = re.compile(any_of(WORDS["breadcrumb"]))
_STYLE_SHEET = re.compile(r"[.#@]?[A-Za-z][\w .,#:-]{0,60}\{ ?[a-z-]{3,30} ?:[^{}]{1,400}\}")
_SHORT = 100


@lru_cache(maxsize=256)
def is_furniture(text: str) -> bool:
    if text.endswith("}"):
        return bool(_STYLE_SHEET.match(text))  # pasted in with the text
    if len(text) > _SHORT or text.endswith("。"):
        return len(text) < 2 * _SHORT and bool(_NOTICE.match(text))
    return bool(_TOOLS.fullmatch(text) or _NOTICE.match(text) or is_editor_credit(text) or is_breadcrumb(text))


def is_editor_credit(text: str) -> bool:
    return "。" not in text and bool(_EDITOR.match(text) or (len(text) < 60 and _EDITOR_WITHIN.search(text)))


def closing_credit(text: str) -> str:
    """An editor's credit tacked on to a paragraph's last sentence, or nothing."""
    match = _CLOSING_CREDIT.search(text, max(len(text) - 60, 0)) if text.endswith(("）", ")", "】", "]")) else None
    return match[0] if match else ""


def is_ending(text: str) -> bool:
    return bool(_ENDING.match(text))


def is_footer(text: str) -> bool:
    return len(text) < 300 and bool(_FOOTER.search(text)) and not _NOT_FOOTER.search(text)


def is_breadcrumb(text: str) -> bool:
    return bool(_BREADCRUMB.search(text, 0, 14))
