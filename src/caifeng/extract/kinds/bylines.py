"""A page's own date line, told from a clock, a row's date and a date in the text."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from caifeng.extract.dates import find_dates
from caifeng.extract.lists.row_dates import is_date_only, read_dates
from caifeng.extract.outline import Outline, Zone, width
from caifeng.extract.outline.boxes import HEADINGS
from caifeng.extract.vocabulary import any_of, load

_WORDS = load("kinds")
_PUBLISHED = re.compile(any_of(_WORDS["published_labels"]), re.I)
_DATE_LABEL = re.compile(any_of(_WORDS["date_labels"] + _WORDS["published_labels"]), re.I)
_CREDIT = re.compile(rf"{any_of(_WORDS['byline_labels'])}[次量数率]{{0,2}} ?[：:]")
_CLOCK = re.compile(any_of(_WORDS["clock_labels"]), re.I)
_YEAR = re.compile(r"(?:19|20)\d\d")
_SHORT_YEAR = re.compile(r"(?<!\d)\d\d?[-/.]\d\d?[-/.]\d\d(?!\d)")
_LONGEST_BYLINE = 160
_OPENING = 300  # the width of the prose that may come before an unlabelled byline
REACH = range(-6, 16)  # in texts from the headline


def has_credit(text: str) -> bool:
    return len(text) < _LONGEST_BYLINE and _CREDIT.search(text) is not None


def find_byline(outline: Outline, own: Sequence[int], headlines: Collection[int], menu: Collection[str]) -> int | None:
    """The place of the first date line that is labelled as one, or sits by a headline. `menu` holds columns' names."""
    dated = [place for place in own if _is_date_line(outline, place)]
    repeats = Counter(outline.owners[place].path for place in dated)
    body_start = _body_start(outline, own)
    for place in dated:
        is_alone = repeats[outline.owners[place].path] < 3 and not _is_in_row(outline, place)
        if any(place - headline in REACH and outline.texts[headline] not in menu for headline in headlines) and (
            is_alone or _is_labelled(outline, place)
        ):
            return place
        if is_alone and (_is_labelled(outline, place) or (place <= body_start and line_above(outline, place, menu))):
            return place
    return None


def line_above(outline: Outline, byline: int, menu: Collection[str]) -> str:
    """The headline that a date line seems to belong to."""
    trail = outline.trail
    for place in range(byline - 1, max(byline - 7, trail.end - 1 if trail and trail.end <= byline else -1, -1), -1):
        text, owner = outline.texts[place], outline.owners[place]
        is_heading = owner.block.tag in HEADINGS
        if owner.zone is Zone.FRAME or text in menu or (owner.link and not is_heading) or is_date_only(text):
            continue
        if (is_heading or 10 <= width(text) <= 160) and not (has_credit(text) or text.endswith(("。", "：", ":"))):
            return text
    return ""


def _is_date_line(outline: Outline, place: int) -> bool:
    text = outline.texts[place]
    if len(text) > _LONGEST_BYLINE or not (_YEAR.search(text) or _SHORT_YEAR.search(text)):
        return False
    if _CLOCK.search(_with_label(outline, place)):
        return False
    if not (found := list(find_dates(text))):
        around = outline.texts[max(place - 2, 0) : place + 3]
        is_split = is_date_only(text) and read_dates([list(filter(is_date_only, around))], is_chinese=True)[0]
        return bool(is_split or (_SHORT_YEAR.search(text) and _DATE_LABEL.search(_with_label(outline, place))))
    rest = text[: found[0].start] + text[found[0].end :]
    is_short = width(rest) < 40 and len(found) == 1
    return "。" not in rest and (is_short or bool(_DATE_LABEL.search(rest)) or has_credit(rest))


def _with_label(outline: Outline, place: int) -> str:
    return outline.text(max(place - 1, 0), place + 1)


def _is_labelled(outline: Outline, place: int) -> bool:
    nearby = outline.texts[max(place - 3, 0) : place + 4]
    return bool(_PUBLISHED.search(_with_label(outline, place)[-_LONGEST_BYLINE:])) or any(map(has_credit, nearby))


def _is_in_row(outline: Outline, place: int) -> bool:
    """Whether a date shares a list item with a title, as in a row whose link leads nowhere."""
    item = outline.owners[place].block
    if item.tag != "li" or item.end - item.start > 4:
        return False
    places = range(item.start, item.end)
    return any(outline.owners[other].link and width(outline.texts[other]) > 20 for other in places if other != place)


def _body_start(outline: Outline, own: Sequence[int]) -> int:
    size = 0
    for place in own:
        owner, text = outline.owners[place], outline.texts[place]
        if len(text) > 20 and not owner.link and owner.zone is Zone.CONTENT and (size := size + width(text)) > _OPENING:
            return place
    return len(outline.texts)
