"""Strips: the rows of page numbers and paging words that a page shows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from caifeng.extract.lists import addresses
from caifeng.extract.outline import Box, Outline
from caifeng.extract.vocabulary import any_of, load

_WORDS = load("pagers")
_TURNING = [word for key in ("next", "previous", "more") for word in _WORDS[key]]
_TOKEN = re.compile(rf"(?:[\W\d]|{any_of([*_TURNING, *_WORDS['first'], *_WORDS['last'], *_WORDS['filler']])})++", re.I)
_TURNS = re.compile(any_of(_TURNING), re.I)
_PREVIOUS = re.compile(any_of(_WORDS["previous"]), re.I)
_NEXT = re.compile(rf"\W{{0,4}}{any_of(_WORDS['next'])}\W{{0,4}}", re.I)
_LAST = re.compile(rf"\W*+{any_of(_WORDS['last'])}\W*+", re.I)
_BARE_TURN = re.compile(r"\W*+(?:next|prev|previous|show more|older|newer)\W*+", re.I)
_DATE = re.compile(r"\d[-/.]\d\d?[-/.]\d|\d{4}[-/.]\d|^0\d[-/]|\d:\d\d")
_NUMBER = re.compile(r"\W{0,2}(?:第|page )? ?(\d{1,5}) ?页?\W{0,2}", re.I)
_N = r" ?(\d[\d,]{0,8}+) ?"
_POSITION = re.compile(rf"(?<![\d,]){_N}[页頁]? ?/ ?共?{_N}(?![条篇个])|page{_N}of{_N}", re.I)
_CURRENT = re.compile(rf"(?:当前[为是]?[页第：: ]{{0,3}}|(?<![到至转往])(?<![到至转往] )第){_N}")
_COUNT = re.compile(rf"(?:[共分]|总计)[有计]?{_N}[页頁]|总页数[：:]?{_N}|{_N}pages", re.I)
_TOTAL = re.compile(
    rf"(?:共|总计|合计)[有计]?{_N}[条篇个项记]|(?:记录数?|总数|total)[：: ]{_N}(?!page)|(?<!每)(?<!每 )页{_N}条"
    rf"|\d ?(?:-|–|to) ?\d{{1,9}} of{_N}|(?<![\d,]){_N}(?:results|items|records)",
    re.I,
)
_CURRENT_NAMES = frozenset(_WORDS["current_names"])
_CALENDAR = frozenset({"calendar"})
_LONGEST_TOKEN = 80


@dataclass(frozen=True)
class Strip:
    start: int
    end: int
    numbers: dict[int, Box]  # each page number, and the element that shows it
    current: int | None
    page_count: int | None
    total: int | None
    goes_back: bool  # whether it has a live link to the previous page
    ends_here: bool  # whether its link to the last page leads to this one
    is_spent: bool  # whether its "next" is disabled, or mere words

    @property
    def is_last(self) -> bool:
        return bool(self.current and self.page_count and self.current >= max([self.page_count, *self.numbers]))

    @cached_property
    def earlier_hrefs(self) -> set[str | None]:
        return {box.link.href for number, box in self.numbers.items() if box.link and number <= (self.current or 0)}


def find_strips(outline: Outline) -> list[Strip]:
    are_tokens = list(map(_is_token, outline.texts))
    stretches = (
        list(places) for is_token, places in groupby(range(len(are_tokens)), are_tokens.__getitem__) if is_token
    )
    return [strip for places in stretches if (strip := _strip(outline, places))]


def is_live(link: Box | None) -> bool:
    return bool(link and (link.href or link.handler))


def _strip(outline: Outline, places: list[int]) -> Strip | None:
    if len(places) == 1 and len(outline.texts[places[0]]) < 2:
        return None
    numbered = _page_numbers(outline, places)
    worded = [place for place in places if any(map(str.isalpha, outline.texts[place]))]
    if not (controls := sorted({*numbered.values(), *worded})):
        return None
    # Figures that end the last row, such as its clicks, are no part of the pager.
    block = outline.owners[controls[0]].block
    start = min((box.start for box in block.lineage(6) if box.start >= places[0]), default=places[0])
    end = places[-1] + 1
    text = " ".join(outline.texts[start:end])
    numbers = {number: outline.owners[place] for number, place in numbered.items()}
    current, count = _position(text)
    total = _first_number(_TOTAL, text)
    turns = any(
        _TURNS.search(word := outline.texts[place]) and _is_sure(word, outline.owners[place]) for place in worded
    )
    if not (
        turns or _are_page_links(numbers) or (worded and count is not None) or (total is not None and "共" in text)
    ):
        return None
    goes_back = any(_PREVIOUS.search(outline.texts[place]) and is_live(outline.owners[place].link) for place in worded)
    ends_here = any(_LAST.fullmatch(outline.texts[p]) and _leads_here(outline, outline.owners[p].link) for p in worded)
    is_spent = any(_is_spent_next(outline.texts[place], outline.owners[place]) for place in worded)
    return Strip(
        start, end, numbers, _marked(outline, numbers) or current, count, total, goes_back, ends_here, is_spent
    )


def _is_spent_next(text: str, owner: Box) -> bool:
    # An element of its own may have a handler that a script binds.
    is_mere_words = not owner.link and (owner.end - owner.start > 1 or not _NEXT.fullmatch(text))
    return bool(_NEXT.search(text)) and (is_mere_words or "disabled" in owner.attributes)


def _is_token(text: str) -> bool:
    return len(text) <= _LONGEST_TOKEN and bool(_TOKEN.fullmatch(text)) and not _DATE.search(text)


def _is_sure(word: str, owner: Box) -> bool:
    """Carousels and articles have a "Next" too."""
    return not _BARE_TURN.fullmatch(word) or bool(owner.link and addresses.is_paged(owner.link.href or ""))


def _page_numbers(outline: Outline, places: Sequence[int]) -> dict[int, int]:
    """The place of each number that is a link, or is next in order to another."""
    found = [(int(match[1]), place) for place in places if (match := _NUMBER.fullmatch(outline.texts[place]))]
    numbers: dict[int, int] = {}
    for index, (number, place) in enumerate(found):
        follows = index > 0 and found[index - 1][0] == number - 1
        precedes = index + 1 < len(found) and found[index + 1][0] == number + 1
        link = outline.owners[place].link
        is_linked = bool(link and link.href and link.end - link.start < 3 and numbers and number > max(numbers))
        if follows or precedes or is_linked:
            numbers.setdefault(number, place)
    return numbers


def _are_page_links(numbers: dict[int, Box]) -> bool:
    if len(numbers) < 2 or min(numbers) > 1900 or not any(box.link for box in numbers.values()):
        return False
    first = next(iter(numbers.values()))
    is_month = first.block.tag == "td" and len(numbers) >= 28
    links = [box.link for box in numbers.values() if box.link and box.link.end - box.link.start < 3]
    leads = any(map(is_live, links))
    is_named = any("pag" in box.names.lower() for box in first.lineage(4))
    return (leads or is_named) and not is_month and not any(box.is_named(_CALENDAR) for box in first.lineage(6))


def _position(text: str) -> tuple[int | None, int | None]:
    count = _first_number(_COUNT, text)
    if match := _POSITION.search(text):
        current, last = (int(group.replace(",", "")) for group in match.groups() if group)
        if current <= max(last, 1) and count in (None, last):
            return current, last
    return _first_number(_CURRENT, text) if count else None, count


def _first_number(pattern: re.Pattern[str], text: str) -> int | None:
    match = pattern.search(text)
    return int(next(filter(None, match.groups())).replace(",", "")) if match else None


def _marked(outline: Outline, numbers: dict[int, Box]) -> int | None:
    """The one number that is named as current, or does nothing, or leads to this page."""
    named = [number for number, box in numbers.items() if any(map(_is_named_current, box.lineage(3)))]
    idle = [number for number, box in numbers.items() if not is_live(box.link)]
    here = [number for number, box in numbers.items() if _leads_here(outline, box.link)]
    return next((found[0] for found in (named, idle, here) if len(found) == 1), None)


def _leads_here(outline: Outline, link: Box | None) -> bool:
    address = outline.page.resolve(link.href) if link and link.href else None
    return bool(address and addresses.is_same_page(address, outline.page.url or "?"))


def _is_named_current(box: Box) -> bool:
    return box.end - box.start < 3 and (box.is_named(_CURRENT_NAMES) or box.get("aria-current") in ("page", "true"))
