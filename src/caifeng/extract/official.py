"""A government document's own number, issuing body and date signed. A wrong value is worse than none."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from itertools import chain, islice, takewhile
from typing import NamedTuple

from caifeng.extract.dates import day_of, first_date
from caifeng.extract.events.numerals import number as numeral_value
from caifeng.extract.page import ParsedPage
from caifeng.extract.vocabulary import any_of, load
from caifeng.records import Evidence

_WORDS = load("official")
_LABELS: dict[str, list[str]] = _WORDS["labels"]
_HAN = "[\u4e00-\u9fff]"
_HEAD_LINES, _HEAD_CHARACTERS = 12, 600
_MOST_ISSUERS = 30


def _label(words: Iterable[str]) -> str:
    spread = (r"\s{0,8}".join(word) for word in words)
    return rf"(?<!{_HAN})(?:{'|'.join(spread)})(?!{_HAN})[\s：:】\]]{{0,8}}"


_SERIAL = r"(?:\d{1,5}|[一二三四五六七八九十百零〇]{1,6})\s?号"
_NUMBER = (
    rf"(?P<value>{_HAN}{{1,12}}(?:[（(]{_HAN}{{1,4}}[）)]{_HAN}{{0,3}})?\s?[〔\[［【﹝（(]\s?(?:19|20)\d\d\s?[〕\]］】﹞）)]\s?第?\s?{_SERIAL}"
    rf"|(?:(?P<body>{_HAN}{{2,30}})\s?)?(?:令|公告|通告)\s?(?:\d{{4}}\s?年)?\s?第\s?{_SERIAL}"
    rf"|\d{{4}}\s?年\s?第\s?{_SERIAL})"
)
_NUMERALS = "[〇○ＯOΟ0零一二三四五六七八九]"
_DATE = (
    rf"(?P<value>(?P<year>\d{{4}}|[一二]{_NUMERALS}{{3}})\s?年\s?(?P<month>\d\d?|十?[一二三四五六七八九十])\s?月"
    r"\s?(?P<day>\d\d?|[一二三四五六七八九十]{1,3})\s?日|\d{4}[-./]\d\d?[-./]\d\d?(?!\d))"
)
_KIND = any_of(_WORDS["kinds"])
_IN_NUMERALS = re.compile(f"[一二三四五六七八九十](?:{_NUMERALS}|十)*")
_ZEROS = str.maketrans("ＯOΟ0", "〇〇〇〇")
_NUMBER_LINE = re.compile(rf"^[（(]?{_NUMBER}[）)]?(?:\s{{0,4}}签发人.{{0,20}})?$", re.M)
_NUMBER_IN_TITLE = re.compile(rf"(?:^|[\s（(》]|(?<=[^\s（(]的)(?:{_KIND})){_NUMBER}[）)]?$")
_CITES = re.compile(r"[^《].*》[\s（(]*$")
_ANNOUNCEMENT = re.compile("公告|通告")
_PROSE = re.compile(r"。|(?<!签发人)[：:]$", re.M)
_TITLE = re.compile(rf"(?P<value>[^《：:，]{{2,120}}?)\s?关于.+{_KIND}(?:\s?[（(][^（(]{{1,30}}[）)])?")
_ENDS_AS_DOCUMENT = re.compile(rf"{_KIND}(?:\s?[（(][^（(]{{1,30}}[）)])?$")
_MASTHEAD = re.compile(r"^(?P<value>.{2,60}?) ?文件$", re.M)
_DATED_LINE = re.compile(rf"^(?:(?P<names>{_HAN}.{{1,80}}?)[ \t]{{0,4}})??{_DATE}\t*$", re.M)
_DATE_LABEL = re.compile("(?:[：:]|日期|时间)$")
_SEAL = re.compile(r"[（(](?:盖章|公章|章|代章)[）)]")
_NAME = re.compile(rf"{_HAN}{{0,40}}(?:[（(]{_HAN}{{1,8}}[）)]{_HAN}{{0,20}})?")
_NAME_ENDINGS = (*_WORDS["governments"], *_WORDS["institutions"])
_VERB = re.compile(any_of(_WORDS["verbs"]))
_GOVERNMENT = re.compile(any_of(_WORDS["governments"]) + "$")
_JURISDICTION = re.compile(rf"{any_of(_WORDS['jurisdictions'])}|^{any_of(_WORDS['ministries'])}")
_UNKNOWN_NAME = re.compile(rf"(?!{any_of(_WORDS['closings'])}){_HAN}{{5,30}}")
_NOT_GOVERNMENT = re.compile(any_of(_WORDS["not_governments"]))
_ABOUT_ANOTHER = re.compile(rf"{any_of(_WORDS['commentary'])}|^{any_of(_WORDS['forwarding'])}")
_ANY_LABEL = re.compile(_label(chain(*_LABELS.values())))
_TELLING_LABELS = _WORDS["telling"]
_LABELLED = {
    "number": re.compile(_label(_LABELS["number"]) + _NUMBER),
    "signed": re.compile(_label(_LABELS["signed"]) + _DATE),
    **{
        name: re.compile(rf"{_label(_LABELS[name])}(?P<value>[^\n\t]{{2,200}}?)(?=\s*$|\t| {_ANY_LABEL.pattern})", re.M)
        for name in ("issuer", "publisher")
    },
}


@dataclass(frozen=True, slots=True)
class Official:
    number: str | None = None
    issuer: str | None = None  # joint issuers are joined by 、
    signed: date | None = None
    evidence: list[Evidence] = field(default_factory=list)


class _Found(NamedTuple):
    text: str
    rule: str
    where: str
    span: tuple[int, int]

    @classmethod
    def of(cls, match: re.Match[str], rule: str, where: str, group: str = "value") -> "_Found":
        return cls(match[group], rule, where, match.span(group))

    def evidence(self, name: str) -> Evidence:
        return Evidence(name, self.text, self.rule, self.where, None if self.where == "header" else self.span)


def official_header(page: ParsedPage) -> str:
    """The text of the page's disclosure table (索引号, 文号, 成文日期…), or nothing if it has none."""
    if not any(label in page.markup for label in _TELLING_LABELS) or page.tree.body is None:
        return ""
    lines = (" ".join(line.split()) for line in page.tree.body.text(separator="\n").split("\n"))
    text = "\n".join(filter(None, lines))
    for label in islice(_ANY_LABEL.finditer(text), 20):
        table = _whole_lines(text[label.start() :])
        if len({found.strip() for found in _ANY_LABEL.findall(table)}) > 1:
            return table
    return ""


def read_official(title: str, body: str, header: str = "") -> Official:
    """Empty unless the text is itself a government document. `header` is what `official_header` gives."""
    title, head = title.strip()[:300], _head(body)
    if _ABOUT_ANOTHER.search(title):
        return Official()
    number = next(_numbers(title, head, header), None)
    if not (number or _ENDS_AS_DOCUMENT.search(title)):
        return Official()
    stated = next(_labelled("signed", head, header), None)
    signers, signed = _sign_off(body)
    issuer = next((found for found in _issuers(title, head, header, signers, number) if _names(found.text)), None)
    if not (number or stated or (issuer and any(map(_is_government, _names(issuer.text))))):
        return Official()
    return _official(number, issuer, next((found for found in (stated, signed) if found and _day(found.text)), None))


def _official(number: _Found | None, issuer: _Found | None, signed: _Found | None) -> Official:
    found = {"number": number, "issuer": issuer, "signed": signed}
    return Official(
        _standard(number.text) if number else None,
        "、".join(_names(issuer.text)) if issuer else None,
        _day(signed.text) if signed else None,
        [value.evidence(name) for name, value in found.items() if value],
    )


def _head(body: str) -> str:
    """The lines above the first sentence or salutation. A number further down is one that the text cites."""
    lines = _whole_lines(body).split("\n")
    kept = takewhile(lambda line: not _PROSE.search(line) or _ANY_LABEL.search(line), lines[:_HEAD_LINES])
    return "\n".join(kept)


def _whole_lines(text: str) -> str:
    return text[:_HEAD_CHARACTERS].rpartition("\n")[0] if len(text) > _HEAD_CHARACTERS else text


def _labelled(name: str, head: str, header: str) -> Iterator[_Found]:
    for where, text in (("header", header), ("body", head)):
        matches = list(_LABELLED[name].finditer(text))
        if len({match["value"] for match in matches}) == 1:  # several make a list of other documents
            yield _Found.of(matches[0], "label", where)


def _numbers(title: str, head: str, header: str) -> Iterator[_Found]:
    if not any("号" in text for text in (title, head, header)):
        return
    yield from _labelled("number", head, header)
    lines = [match for match in _NUMBER_LINE.finditer(head) if _is_own(match["value"], title + head)]
    if len({_standard(match["value"]) for match in lines}) == 1:
        yield _Found.of(lines[0], "own_line", "body")
    match = _NUMBER_IN_TITLE.search(title) if title.rstrip("）)").endswith("号") else None
    if match and _is_own(match["value"], title) and not _CITES.match(title, 0, match.start("value")):
        yield _Found.of(match, "ends_title", "title")


def _is_own(number: str, context: str) -> bool:
    """2024年第3号 is also how a newsletter counts its issues."""
    return bool(_ANNOUNCEMENT.search(context)) if number[0].isdecimal() else not _VERB.match(number)


def _standard(number: str) -> str:
    """With the brackets of GB/T 9704, so that one document has one number however it was typed."""
    return re.sub(r"\W(\d{4})\W", r"〔\1〕", "".join(number.split()))


def _issuers(title: str, head: str, header: str, signers: _Found | None, number: _Found | None) -> Iterator[_Found]:
    yield from _labelled("issuer", head, header)
    if signers:
        yield signers
    if masthead := _MASTHEAD.search(head):
        yield _Found.of(masthead, "masthead", "body")
    if prefix := _TITLE.match(title):
        yield _Found.of(prefix, "opens_title", "title")
    if number and (order := re.fullmatch(_NUMBER, number.text)) and order["body"]:
        start = number.span[0]
        yield _Found(order["body"], "opens_number", number.where, (start, start + len(order["body"])))
    # Last, as a site also publishes the documents of the governments above it.
    yield from _labelled("publisher", head, header)


def _sign_off(body: str) -> tuple[_Found | None, _Found | None]:
    """The first date under a body's name, as attachments have their own; or else a date that ends the text."""
    for dated in _DATED_LINE.finditer(body, max(body.find("。"), 0)):
        if dated["names"] and ("\t" in dated[0].strip() or not _names(dated["names"])):
            continue  # a table's row, or a label
        start = _start_of_names(body, dated.start())
        names = body[start : dated.start("value")].rstrip()
        above = body[max(start - 100, 0) : start].rstrip().rpartition("\n")[2]
        signed = _Found.of(dated, "sign_off", "body")
        if names:
            # An unknown name above may be a joint issuer, or the first half of this one.
            is_whole = not _UNKNOWN_NAME.fullmatch(above)
            return _Found(names, "sign_off", "body", (start, start + len(names))) if is_whole else None, signed
        if dated.end() == len(body) and not _DATE_LABEL.search(above):
            return None, signed
    return None, None


def _start_of_names(body: str, start: int) -> int:
    for _ in range(_MOST_ISSUERS):
        above = body.rfind("\n", 0, max(start - 1, 0)) + 1
        if not start or not _names(body[above:start]):
            break
        start = above
    return start


def _names(text: str) -> list[str]:
    """The bodies that a text names, if it holds nothing else."""
    names = re.split(r"[\s、，,;；]+", _SEAL.sub("", text).strip())
    return names if all(map(_is_name, names)) else []


def _is_name(text: str) -> bool:
    return len(text) > 2 and text.endswith(_NAME_ENDINGS) and bool(_NAME.fullmatch(text)) and not _VERB.search(text)


def _is_government(name: str) -> bool:
    return bool(_GOVERNMENT.search(name) and _JURISDICTION.search(name)) and not _NOT_GOVERNMENT.search(name)


def _day(text: str) -> date | None:
    value = first_date(_IN_NUMERALS.sub(lambda part: str(numeral_value(part[0].translate(_ZEROS))), text))
    return day_of(value) if value and value != date(1970, 1, 1) else None  # what a site shows for an empty field
