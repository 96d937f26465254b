"""Values as text that any program can open."""

import re
from datetime import datetime

_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_LINE_BREAKS = "\r\x0b\x0c"


def printable(text: str) -> str:
    """Drop control characters and halves of surrogate pairs, which XML or UTF-8 cannot hold."""
    return _UNWRITABLE.sub(lambda found: "\n" if found[0] in _LINE_BREAKS else "", text.replace("\r\n", "\n"))


def as_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, datetime):
        return value.replace(tzinfo=None).isoformat(" ", "seconds" if value.second else "minutes")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return printable(str(value))
