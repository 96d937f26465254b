"""The lines around an article's text, where its date, credit and author are stated."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from caifeng.extract.articles.furniture import is_ending, is_footer
from caifeng.extract.articles.headline import Headline
from caifeng.extract.articles.labels import LONGEST_BYLINE, Field, fields_of, seamed
from caifeng.extract.articles.lines import Line
from caifeng.extract.articles.margins import index_card_lines
from caifeng.extract.articles.sheet import Sheet, roles_apart

_MAY_STATE = re.compile(r"[:：|｜/]|20\d\d")
_BELOW, _ABOVE, _AFTER = 24, 4, 12


class Nearby(NamedTuple):
    line: Line
    side: str  # "below" or "above" the headline, in the index "card", or "after" the text
    anchor: int  # the headline's line, or failing that the text's last
    text: str  # with seams
    fields: Sequence[Field]


def find_surroundings(sheet: Sheet, headline: Headline | None, body: list[Line]) -> list[Nearby]:
    """The short lines near the headline and the end of the text, the likeliest first."""
    texts = [line for line in body if line.text] or body
    shown = headline is not None and headline.start is not None
    if headline and headline.start is not None:
        first, end = headline.start, headline.end
    elif texts:
        first = end = max(texts[0].index - 6, 0)
    else:
        return []
    own = {line.index for line in texts}
    opening = next((line.index for line in texts if len(line.text) > 60), end + _BELOW)
    last = texts[-1].index if texts else end
    # A byline may follow the standfirst.
    below = sheet.lines[end - shown : min(opening, end + _BELOW)]
    below += filter(sheet.is_byline, sheet.lines[opening + 1 : min(opening + 4, end + _BELOW, last)])
    sides = {
        "below": [line.index for line in below if line.index not in own],
        "card": sorted(index_card_lines(sheet, end)),
        "above": list(range(first - 1, max(first - 1 - _ABOVE, -1), -1)),
        "after": list(range(max(last - 2, end), last + _AFTER)),
    }
    anchor = first if shown else last
    return [near for side, indexes in sides.items() for near in _read(sheet, side, indexes, anchor)]


def _read(sheet: Sheet, side: str, indexes: list[int], anchor: int) -> list[Nearby]:
    found = []
    for line in (sheet.lines[index] for index in indexes if index < len(sheet.lines)):
        if (
            not (line.parts and 0 < len(line.text) <= LONGEST_BYLINE)
            or line.index in sheet.repeated
            or is_footer(line.text)
        ):
            continue
        if is_ending(line.text):
            if side == "below" or "：" not in line.text:
                break
        elif side == "after" and (line.is_link or (len(line.text) > 12 and not _MAY_STATE.search(line.text))):
            continue
        elif "comments" not in roles_apart(line, anchor):
            text = seamed(line)
            found.append(Nearby(line, side, anchor, text, _completed(sheet, line, fields_of(text))))
    return found


def _completed(sheet: Sheet, line: Line, fields: Sequence[Field]) -> Sequence[Field]:
    """A label alone in a cell or a <dt> takes its value from the next one."""
    if len(fields) != 1 or fields[0].start or fields[0].value.strip() or line.index + 1 == len(sheet.lines):
        return fields
    following = sheet.lines[line.index + 1]
    cell = next((box for box in (line.box, line.box.parent) if box and box.tag in ("td", "th", "dt")), line.box)
    beside = cell.parent is not None and following.index < cell.parent.end and cell.parent.end - cell.parent.start < 12
    if not beside or len(following.text) > 40 or fields_of(following.text) or following.box.tag == "p" != line.box.tag:
        return fields
    return [fields[0]._replace(value=following.text)]
