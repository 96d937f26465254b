"""Numbers as introductions write them: 12,460, 3 500, 5.1万, 20余万, 四千六百, 1.2 million, twelve."""

import re

_DIGITS = dict(zip("〇零○一二两三四五六七八九", (0, 0, 0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
_POWERS = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
_ENGLISH_POWERS = {"hundred": 100, "thousand": 1000, "million": 10**6}
_ENGLISH_NAMES = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen twenty"
)
_ENGLISH = {name: value for value, name in enumerate(_ENGLISH_NAMES.split(), 1)}

_ARABIC = r"(?:\d{1,3}(?:[,， ]\d{3}(?!\d)){1,3}|\d{1,10})(?:\.\d{1,4})?"
_NUMERAL = "[零一二两三四五六七八九十百千万亿]"
# 数万 and 十几万 state no figure.
CHINESE_NUMBER = rf"(?<![数几第])(?<!{_NUMERAL})(?:(?<=[近上逾过])|(?![零万亿])){_NUMERAL}{{1,13}}(?:[余多]万)?"
ARABIC_NUMBER = (  # not the 2 of m2
    rf"(?<![\d.mM]){_ARABIC}(?:[余多]?[百千]?[万亿](?:\d{{1,4}}千?)?|[百千]| (?:{'|'.join(_ENGLISH_POWERS)}))?(?!\d)"
)
ENGLISH_NUMBER = rf"(?i:(?<![a-z-])(?:{'|'.join(_ENGLISH)})(?: (?:{'|'.join(_ENGLISH_POWERS)}))?(?![a-z-]))"
_TOKEN = re.compile(r"[\d.]+|[a-z]+|.")


def number_value(text: str) -> float:
    total = group = digit = 0.0
    for token in _TOKEN.findall(re.sub("[,，余多]|(?<=\\d) ", "", text.lower())):
        power = _POWERS.get(token) or _ENGLISH_POWERS.get(token)
        if power is None:
            digit = float(token) if token[0].isdigit() else _DIGITS.get(token, _ENGLISH.get(token, digit))
        elif power < _POWERS["万"]:
            group, digit = group + (digit or 1) * power, 0
        else:
            total, group, digit = total + (group + digit or 1) * power, 0, 0
    return round(total + group + digit, 2)


def year_value(text: str) -> int:
    """1951 from either 1951 or 一九五一."""
    return int("".join(str(_DIGITS.get(character, character)) for character in text))
