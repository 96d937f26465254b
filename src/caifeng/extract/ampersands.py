"""XML that a template wrote leaves the & in its addresses bare."""

import re

_BARE = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)", re.S)


def escape_bare_ampersands(xml: str) -> str:
    return _BARE.sub(lambda match: match[1] or "&amp;", xml)
