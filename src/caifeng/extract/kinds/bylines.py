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
_BARE_NUMBERS = re.compile(r"(?<!\d)\d\d?[-/.]\d\d?[-/.](?:\d\d){1,2}(?!\d)")
_LONGEST_BYLINE = 160
_OPENING = 300  # the width of the prose that may come before an unlabelled byline
REACH = range(-6, 16)  # in texts from the headline


def has_credit(text: str) -> bool:
    return len(text) < _LONGEST_BYLINE and _CREDIT.search(text) is not None


def find_byline(outline: Outline, own: Sequence[int], headlines: Sequence[int], menu: Collection[str]) -> int | None:
    """The place of the first date line that is labelled as one, or sits by a headline. `menu` holds columns' names."""
    dated = [place for place in own if _is_date_line(outline, place)]
    repeats = Counter(_setting(outline, place) for place in dated)
    by_headline = {place + step for place in headlines if outline.texts[place] not in menu for step in REACH}
    body_start = _body_start(outline, own)
    for place in dated:
        is_alone = repeats[_setting(outline, place)] < 3 and not _is_in_row(outline, place)
        if is_alone + (place in by_headline) + _is_labelled(outline, place) >= 2:
            return place
        if is_alone and place <= body_start and headline_beside(outline, place, menu):
            return place
    return None


def headline_beside(outline: Outline, byline: int, menu: Collection[str]) -> str:
    """The headline that a date line seems to belong to."""
    places = range(byline + 1, min(byline + 3, len(outline.texts)))
    below = (outline.texts[place] for place in places if outline.owners[place].block.tag == "h1")
    return _line_above(outline, byline, menu) or next((text for text in below if text not in menu), "")


def _line_above(outline: Outline, byline: int, menu: Collection[str]) -> str:
    trail = outline.trail
    top = trail.end if trail and trail.end <= byline else 0
    for place in reversed(range(max(byline - 6, top), byline)):
        text, owner = outline.texts[place], outline.owners[place]
        is_heading = owner.block.tag in HEADINGS
        if owner.zone is Zone.FRAME or text in menu or (owner.link and not is_heading) or is_date_only(text):
            continue
        if (is_heading or 10 <= width(text) <= 160) and not (has_credit(text) or text.endswith(("。", "：", ":"))):
            return text
    return ""


def _is_date_line(outline: Outline, place: int) -> bool:
    text = outline.texts[place]
    if len(text) > _LONGEST_BYLINE or not (_YEAR.search(text) or _BARE_NUMBERS.search(text)):
        return False
    if _CLOCK.search(_with_label(outline, place)):
        return False
    if not (found := list(find_dates(text))):
        is_numeric = _BARE_NUMBERS.search(text) and _DATE_LABEL.search(_with_label(outline, place))
        return bool(is_numeric) or _is_part_of_date(outline, place)
    rest = text[: found[0].start] + text[found[0].end :]
    is_short = width(rest) < 40 and len(found) == 1
    return "。" not in rest and (is_short or bool(_DATE_LABEL.search(rest)) or has_credit(rest))


def _is_part_of_date(outline: Outline, place: int) -> bool:
    leaf = next((box for box in outline.owners[place].lineage(3) if box.end - box.start > 1), None)
    parts = outline.texts[leaf.start : leaf.end] if leaf and leaf.end - leaf.start < 6 else []
    return bool(parts) and all(map(is_date_only, parts)) and bool(read_dates([parts], is_chinese=True)[0])


def _with_label(outline: Outline, place: int) -> str:
    return outline.text(max(place - 1, 0), place + 1)


def _setting(outline: Outline, place: int) -> tuple[int, str]:
    """What the dates of a list's rows have in common, and the dates of a document's index card don't."""
    before = outline.texts[place - 1] if place else ""
    return outline.owners[place].path, before if len(before) < 8 and _DATE_LABEL.search(before) else ""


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
