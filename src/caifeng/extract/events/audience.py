"""Who may come, how many may, and how many did."""

from collections.abc import Iterable, Iterator

from caifeng.extract.events.numerals import COUNT, number
from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import HAN, Found, Passage, first, verbatim

_AGE = r"(?:\d\d?(?:\.5)?|[一二三四五六七八九十]{1,3})"
_YEARS = r" ?周?岁"
_TO = r" ?(?:[-—~至到]{1,2}) ?"
_BEYOND = r"(?:\(含\))?[及或]?以[上下内]"
_BARRED = r"(?:的?\w{0,4}<audience.barred><audience.entry>)?"  # without these words, 5岁以下 would say the opposite
_AGE_LIMIT = "|".join(
    [
        rf"(?<![\d.]){_AGE}(?:{_YEARS})?{_TO}{_AGE}{_YEARS}",
        rf"(?:[年未]?满|不超过|不低于){_AGE}{_YEARS}(?:{_BEYOND})?",
        rf"(?<![\d.]){_AGE}{_YEARS}(?:{_BEYOND}{_BARRED}|\+)",
        r"(?:19|20)\d\d年(?:\d\d?月(?:\d\d?日)?)?[以之]?[前后]出生",
        r"\b[Aa]ge[sd] \d\d?(?: ?(?:-|to) ?\d\d?|\+| (?:and|or) (?:up|over|older|above|under))",
        r"\b(?:[Uu]nder|[Oo]ver)[ -]\d\d?s\b|(?<=s )\d\d\+|\b\d\d?(?:-| to )\d\d? years?(?: old)?",
    ]
)
_GRADE = "[一二三四五六七八九1-9]"
_GRADES = rf"(?:小学)?{_GRADE}(?:(?:年级)?{_TO}{_GRADE}年级|年级及?以上)|<audience.ages>"
_NUMBER = rf"(?<![\d.第])({COUNT})"
_WHOM = rf":? ?(?:{_AGE_LIMIT})?(?:<audience.people>|[的为共仅有约只计: ]){{0,4}}"
_UNIT = rf" ?(?:<audience.units>(?![月小次])|<audience.counters>(?!{HAN}))"
_OFFERED = "|".join(
    [
        rf"<audience.limits>(?<!每人限){_WHOM}{_NUMBER}{_UNIT}",
        rf"{_NUMBER} ?[个组]?<audience.seats>",
        rf"[共(]{_NUMBER}(?:[座席]|组家庭)|家庭{_NUMBER}组|(?:座位|位子)(?:一?共|有)?{_NUMBER}个",
        rf"票[^。\n]{{0,8}}共{_NUMBER}张|名额[为共仅有: ]{{0,3}}{_NUMBER}",
        rf"(?:imited to|apacity(?: is| of)?) {_NUMBER}",
    ]
)
_SHARE = r"<audience.shares>[^，。；\n]*(?:，(?:不超过|最多))?\Z"
_CROWD = rf"{_NUMBER} ?[余多]?<audience.crowds>"


def find_age_limit(part: Part) -> Found[str] | None:
    values = list(part.values("audience"))
    return first(
        verbatim((value.find(_AGE_LIMIT) for value in values), "after_label"),
        verbatim(_narrated_ages(part), "in_sentence"),
        verbatim(part.prose.find_all(rf"(?:限|适合|面向|招募)({_GRADES})"), "in_sentence"),
        verbatim((value.find(rf"{_GRADES}|\A\d\d?(?:-\d\d?|\+)\Z") for value in values), "after_label"),
    )


def _narrated_ages(part: Part) -> Iterator[Passage]:
    for passage in (part.prose, part.heading):
        for age in passage.find_all(_AGE_LIMIT) if passage.search(r"岁|出生|[Aa]ge|\d[s+]|year") else ():
            if not _bars_nobody(passage, age):
                yield age


def _bars_nobody(text: Passage, age: Passage) -> bool:
    """6岁以下须陪同, or an age in a price list."""
    is_cared_for = age.search("以下|未满") and text.lead_out(age).search("陪|免|半价")
    return bool(is_cared_for or text.lead_in(age).search("半价|优惠|免票"))


def find_capacity(part: Part) -> Found[int] | None:
    counted = (value.find(rf"{_NUMBER}(?![\d岁周年~-]|.?(?:成行|起|开班))") for value in part.values("capacity"))
    sizes = (value.find(rf"{_NUMBER} ?(?:[人名位组对]|个家庭)") for value in part.values("audience"))
    beside_audience = (size for size in sizes if size and not _is_share(part.body, size))
    return first(
        _counts(counted, "after_label", 1),
        _counts(beside_audience, "after_label"),
        _counts(_offered(part.prose), "in_sentence"),
    )


def _offered(prose: Passage) -> Iterator[Passage]:
    return (count for count in prose.find_all(_OFFERED) if not _is_share(prose, count))


def _is_share(text: Passage, count: Passage) -> bool:
    """Whether a count is a day's, a team's or a school's, even in 每队不少于8人，不超过12人."""
    return bool(text.between(count.start - 40, count.start).search(_SHARE))


def find_attendance(part: Part) -> Found[int] | None:
    prose = part.prose
    crowds = (crowd for crowd in prose.find_all(_CROWD) if _attended(prose.lead_in(crowd), prose.lead_out(crowd)))
    return first(_counts(crowds, "in_sentence"))


def _attended(*sides: Passage) -> bool:
    return any(side.search("<audience.attended>") for side in sides)


def _counts(passages: Iterable[Passage | None], rule: str, least: int = 5) -> Iterator[Found[int]]:
    """Small numbers count something else: 限1名家长陪同."""
    return (Found(count, passage, rule) for passage in passages if passage and (count := number(passage.text)) >= least)
