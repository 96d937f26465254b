"""Numbers in digits or Chinese numerals."""

SMALL = r"(?:\d\d?|[一二三]?十[一二三四五六七八九]?|[一二两三四五六七八九])"
COUNT = r"(?:\d{1,3}(?:,\d{3})+|\d{1,7}|[一二两三四五六七八九十百千][零一二两三四五六七八九十百千]{0,6})"
_DIGITS = {numeral: value for value, numeral in enumerate("零一二三四五六七八九")} | {"〇": 0, "○": 0, "两": 2}
_UNITS = {"十": 10, "百": 100, "千": 1000}


def number(text: str) -> int:
    """The value of `35`, `1,200`, `三十五` or `二〇二四`."""
    if text[0].isdecimal():
        return int(text.replace(",", ""))
    total = digits = 0
    for numeral in text:
        if numeral in _UNITS:
            total, digits = total + (digits or 1) * _UNITS[numeral], 0
        else:
            digits = digits * 10 + _DIGITS[numeral]
    return total + digits
