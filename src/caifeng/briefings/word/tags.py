"""Finding a template's placeholders, and undoing what Word and Chinese input methods do to them."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NoReturn, get_args

from docx.oxml.ns import qn

from caifeng.briefings.word.chinese_names import BLOCKS, VALUES, statement_of
from caifeng.messages import Language, say
from caifeng.records import Problem

_OPENING = re.compile(r"[{｛][{｛%％]")
_TAG = re.compile(r"[{｛][{｛]((?:(?![{｛][{｛%％]).)*?)[}｝][}｝]|[{｛][%％]((?:(?![{｛][{｛%％]).)*?)[%％][}｝]")
_QUOTES = str.maketrans("“”„＂‘’＇", '""""\'\'\'')
_STRING = re.compile(r"""("[^"]*"|'[^']*')""")
_SCOPE = re.compile(r"(p|tr|tc)\s+", re.I)
_EXCERPT = 60
# docxtpl doesn't expect these signs within a tag, so they pass its tidying as non-characters.
_SIGNS, _STAND_INS = "%}&", "\ufde0\ufde1\ufde2"


@dataclass(frozen=True, slots=True)
class Place:
    part: str  # `body`, `header` or `footer`
    number: int  # of the paragraph, counting those with text
    text: str

    def refuse(self, fault: str, **values: str) -> NoReturn:
        text = self.text if len(self.text) <= _EXCERPT else f"{self.text[:_EXCERPT]}…"
        # The reader's language isn't known here, so each language's message takes its own wording of the place.
        place = {
            f"place_{language}": say(f"briefing_template.in_{self.part}", language, number=self.number, text=text)
            for language in get_args(Language)
        }
        raise Problem(f"briefing_template.{fault}", **place, **values)


@dataclass(frozen=True, slots=True)
class Tag:
    code: str  # what is between the braces, without a leading `p` or `tr`
    is_statement: bool
    holder: Any  # the element in which it will stand: its paragraph, or the parent of what it replaces
    place: Place

    def __str__(self) -> str:
        return f"{{% {self.code} %}}" if self.is_statement else f"{{{{ {self.code} }}}}"


def tidy_tags(root: Any, part: str) -> list[Tag]:
    """Rewrite each placeholder whole, in the run where it begins."""
    paragraphs = [(paragraph, texts) for paragraph in root.iter(qn("w:p")) if (texts := _own_texts(paragraph))]
    tags: list[Tag] = []
    for number, (paragraph, texts) in enumerate(paragraphs, 1):
        _tidy(paragraph, texts, Place(part, number, "".join(text.text for text in texts)), tags)
    return tags


def unmasked(xml: str) -> str:
    return xml.translate(str.maketrans(_STAND_INS, _SIGNS))


def _masked(code: str) -> str:
    return code.translate(str.maketrans(_SIGNS, _STAND_INS))


def _own_texts(paragraph: Any) -> list[Any]:
    """Not those of a text box that it holds."""
    return [
        text for text in paragraph.iter(qn("w:t")) if text.text and next(text.iterancestors(qn("w:p"))) is paragraph
    ]


def _tidy(paragraph: Any, texts: list[Any], place: Place, tags: list[Tag]) -> None:
    """Adds the paragraph's tags to those before it."""
    matches, rest = list(_TAG.finditer(place.text)), _TAG.sub("", place.text)
    if _OPENING.search(rest) or "}}" in rest or "%}" in rest or "{#" in rest:
        place.refuse("unclosed")
    is_alone = len(matches) == 1 and not rest.strip()
    spellings = []
    for match in matches:
        tag, written = _read(*_code(match, paragraph, tags), paragraph, place, is_alone)
        tags.append(tag)
        spellings.append(written)
    starts = [0, *accumulate(len(text.text) for text in texts)]
    for match, written in reversed(list(zip(matches, spellings, strict=True))):
        _overwrite(texts, starts, match.start(), match.end(), written)


def _code(match: re.Match[str], paragraph: Any, earlier: list[Tag]) -> tuple[str, bool]:
    """In Jinja's words, and whether it is a statement."""
    if match[2] is not None:
        return _plain(match[2]), True
    code = _plain(match[1])
    if (name := "".join(code.split())) not in BLOCKS:
        return VALUES.get(name, code), False
    statement = statement_of(name, [tag.code for tag in earlier if tag.is_statement])
    return f"tr {statement}" if _has_its_row(paragraph, match) else statement, True


def _has_its_row(paragraph: Any, match: re.Match[str]) -> bool:
    row = next(paragraph.iterancestors(qn("w:tr")), None)
    return row is not None and "".join(text.text or "" for text in row.iter(qn("w:t"))).strip() == match[0]


def _read(code: str, is_statement: bool, paragraph: Any, place: Place, is_alone: bool) -> tuple[Tag, str]:
    """The tag, and how docxtpl must see it."""
    if not is_statement:
        return Tag(code, False, paragraph, place), f"{{{{ {_masked(code)} }}}}"
    stated = _SCOPE.match(code)
    scope, code = (stated[1].lower(), code[stated.end() :]) if stated else ("p" if is_alone else "", code)
    if not scope:
        return Tag(code, True, paragraph, place), f"{{% {_masked(code)} %}}"
    replaced = paragraph if scope == "p" else next(paragraph.iterancestors(qn(f"w:{scope}")), None)
    if replaced is None:
        place.refuse("not_in_table")
    if not is_alone:
        place.refuse("not_alone")
    return Tag(code, True, replaced.getparent(), place), f"{{%{scope} {_masked(code)} %}}"


def _plain(code: str) -> str:
    """Straight quotes, and half-width signs outside them. Word also capitalises what looks like a sentence."""
    pieces = _STRING.split(code.translate(_QUOTES))
    pieces[::2] = [
        unicodedata.normalize("NFKC", piece).replace("。", ".").replace("\u200b", "").lower() for piece in pieces[::2]
    ]
    return "".join(pieces).strip()


def _overwrite(texts: list[Any], starts: list[int], start: int, end: int, written: str) -> None:
    for text, first, last in zip(texts, starts, starts[1:], strict=False):
        if first < end and start < last:
            own = written if first <= start else ""
            text.text = text.text[: max(start - first, 0)] + own + (text.text[end - first :] if end < last else "")
            text.set(qn("xml:space"), "preserve")
