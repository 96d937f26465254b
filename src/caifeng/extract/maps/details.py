"""A map's scale, year, publisher and size, from the words that describe it. Rival values leave a field empty."""

import re
from collections.abc import Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from caifeng.extract.events.numerals import number
from caifeng.extract.maps.words import SIZE, WORDS, pattern
from caifeng.extract.vocabulary import any_of
from caifeng.text.folding import HAN, normalise

T = TypeVar("T")

_SHORTHAND = str.maketrans({"元": "一", "廿": "二十", "卅": "三十"})
_NUMERAL = "[〇零一二两三四五六七八九十廿卅百千]"
_AMOUNT = rf"(\d{{1,3}}(?:[, .]\d{{3}}(?![\d年]| ?[kmg]b?\b))+|\d{{1,9}}(?:\.\d{{1,3}})?|{_NUMERAL}{{1,8}})"
_DENOMINATOR = (
    rf"{_AMOUNT}(?: ?(?P<unit>百万|千万|万|千|million\b|(?<! )[km]\b)"
    rf"(?P<rest>(?<=万)(?:\d(?=千)|[一二两三四五六七八九](?=[千分])|\d{{4}}(?=分))千?(?:[一二三四五六七八九]百)?)?)?"
)
_RATIO = re.compile(rf"(?<![\d.:])1 ?[:∶︰/] ?{_DENOMINATOR}(?![\d:])")
_FRACTION = re.compile(rf"(?<![\d.]){_DENOMINATOR}分[之の]?[一1]")
_BARE = re.compile(_DENOMINATOR)
_INCH = re.compile(r"(?<![\w./-])(?<!half )(?<!quarter )(?:one|1)[ -]inch (?:to|=|equals) (one|the|\d{1,3}) miles?\b")
_INCHES_A_MILE = 63360
_TIMES = {"千": 1000, "万": 10**4, "百万": 10**6, "千万": 10**7, "million": 10**6, "m": 10**6, "k": 1000, None: 1}
_LARGEST_SCALE = 100  # below it, 1:30 is a time and 1:2 a ratio
_ERA = re.compile(rf"({any_of(WORDS['eras'])}) ?(\d{{1,3}}|元|{_NUMERAL}{{1,5}}) ?年")
_YEAR = re.compile(
    r"(?<![\da-z])(?<![\d][.,])(1[2-9]\d\d|20[0-4]\d|[一二][〇零一二三四五六七八九]{3}(?=年))(?![\da-z]|年代)"
)
_NO_YEAR = re.compile(
    r"\d{4} ?[-–—~至] ?\d{2,4}(?:[-/]\d+)?|\d{4}[-/.]\d\d?[-/.]\d\d?"
    r"|(?<!\d)\d+ ?[x×*] ?\d+|(?<!\d)\d+ ?[km]b?\b"
    rf"|(?<!\d)\d+ ?(?:{pattern(WORDS['units'])})|{any_of(WORDS['datums'])} ?\d+"
    rf"|(?:{pattern(WORDS['asides'])})[^\d|,;。(]{{0,12}}(?:\d\d?\D{{1,12}})?\d+"
    r"|(?:sheet|series|no\.?|number|plate|epsg|编号|图号|#)[ :]*[a-z-]*\d+|[a-z]-\d+"
    r"|[(〔\[]\d{4}[)〕\]] ?\d+号"
)
_DAY = re.compile(r"\d{4} ?年 ?\d\d? ?月 ?\d\d? ?日(?!出版|印行|发行)")
_PUBLISHED = re.compile(r"(\d{4})年?(?:\d+月)?(?:出版|印行|发行)|(?:published|printed)(?: in)? (\d{4})")
_CHINESE_PUBLISHER = re.compile(rf"[{HAN}]{{0,20}}{any_of(WORDS['chinese_publishers'])}")
_BEFORE_PUBLISHER = re.compile(r".*(?:[年月由万萬]|分之一|(?<![地海版])[图圖](?![书書出]))")
_ENGLISH_PUBLISHER = re.compile(pattern(WORDS["english_publishers"]))
_CLAUSES = re.compile(r"[,;，；|()\[\]（）]|\s[-–—]\s|(?<=[a-z\d]{3})\.\s|\b(?:[Bb]y|[Ff]rom)\b")
_PROPER_NAME = re.compile(r"(?:[A-Z][\w.'’-]*)(?: (?:[A-ZÉ][\w.'’-]*|of|the|and|for|de|du|&)){0,9}")
_BETWEEN = re.compile(r"1 ?: ?[\d,]+\d[,;] ([^,;\d|]{2,60})[,;] (?:ca?\. ?)?\d{4}\b")


class Found(NamedTuple, Generic[T]):
    value: T
    text: str
    rule: str


def scale_in(text: str) -> Found[int] | None:
    return _only(_scales(text))


def _scales(text: str) -> Iterator[Found[int]]:
    plain = normalise(text.replace("，", "、"))
    for rule, form in (("ratio", _RATIO), ("fraction", _FRACTION)):
        for match in form.finditer(plain):
            scale = _denominator(match)
            is_date = "/" in match[0] and scale % 500
            if _LARGEST_SCALE <= scale < 10**9 and not is_date:
                yield Found(scale, text[match.start() : match.end()], rule)
    if ":" not in plain:  # a stated ratio is exact, and the words beside it rounded
        for match in _INCH.finditer(plain):
            miles = int(match[1]) if match[1].isdecimal() else 1
            yield Found(miles * _INCHES_A_MILE, text[match.start() : match.end()], "inch_to_miles")


def labelled_scale(text: str) -> Found[int] | None:
    """Under its label, a scale may be the denominator alone."""
    if (match := _BARE.fullmatch(normalise(text))) and (scale := _denominator(match)) >= _LARGEST_SCALE:
        return Found(scale, text, "label")
    return scale_in(text)


def _denominator(match: re.Match[str]) -> int:
    """一万二 is short for 一万二千."""
    unit, rest = match["unit"], match["rest"] or "0"
    lower = number(re.sub(r"\d(?=千)", lambda digit: "〇一二三四五六七八九"[int(digit[0])], rest))
    return round(_amount(match[1], is_decimal=bool(unit)) * _TIMES[unit]) + lower * (1000 if lower < 10 else 1)


def year_in(text: str) -> Found[int] | None:
    plain = normalise(text.replace("，", "、"))
    for form in (_RATIO, _NO_YEAR):
        plain = form.sub(lambda match: " " * len(match[0]), plain)
    stated = (Found(int(m[1] or m[2]), text[m.start() : m.end()], "published") for m in _PUBLISHED.finditer(plain))
    return _only(stated) or _only(_years(text, plain))


def year_beside(text: str) -> Found[int] | None:
    """With no label, a whole date is the day on which the map was put on the site."""
    return year_in(_DAY.sub(" ", text))


def _years(text: str, plain: str) -> Iterator[Found[int]]:
    for match in _YEAR.finditer(plain):
        yield Found(int(_amount(match[1])), text[match.start() : match.end()], "year")
    for match in _ERA.finditer(plain):
        before, length = WORDS["eras"][match[1]]
        if 1 <= (year := int(_amount(match[2]))) <= length:
            yield Found(before + year, text[match.start() : match.end()], "era")


def publisher_in(text: str) -> Found[str] | None:
    names = [_BEFORE_PUBLISHER.sub("", name) for name in _CHINESE_PUBLISHER.findall(text)]
    names = [name for name in names if len(name) > 3 or name.startswith("申")]
    for clause in _CLAUSES.split(_RATIO.sub(",", text)):
        name = re.sub(r"(?:\bca?\. ?)?\b\d{4}\b\.?", "", clause).strip(" :").removeprefix("the ")
        if _PROPER_NAME.fullmatch(name) and _ENGLISH_PUBLISHER.search(name):
            names.append(re.sub(r"(?<=[a-z]{3})\.$", "", name))
    if names:
        return _only(Found(name, name, "publisher_name") for name in names)
    between = _BETWEEN.search(text)
    if between and _PROPER_NAME.fullmatch(between[1]) and not re.search(r"(?i)sheet|series|edition", between[1]):
        return Found(between[1], between[0], "between_scale_and_year")
    return None


def size_in(text: str) -> Found[int] | None:
    sizes = []
    for match in SIZE.finditer(_RATIO.sub(" ", text)):
        amount, unit = match[1], match[2][0]
        power = "KMG".index(unit.upper().replace("兆", "M")) + 1
        sizes.append(Found(round(float(amount.replace(",", "")) * 1024**power), match[0], "size"))
    return _only(sizes)


def _only(found: Iterable[Found[T]]) -> Found[T] | None:
    by_value = {each.value: each for each in found}
    return next(iter(by_value.values())) if len(by_value) == 1 else None


def _amount(written: str, *, is_decimal: bool = False) -> float:
    if written[0].isdecimal():
        is_grouped = re.fullmatch(r"\d+(?:[, .]\d{3})+", written) and not (is_decimal and written.count(".") == 1)
        return float(re.sub("[, .]" if is_grouped else "[, ]", "", written))
    return number(written.translate(_SHORTHAND))
