"""The request for a list's next page. Each signal gives one, or declines."""

from dataclasses import dataclass, field, replace

from caifeng.extract.json_lists.calls import Call
from caifeng.extract.json_lists.counters import counters, page_numbers, rewound
from caifeng.extract.json_lists.envelope import Envelope
from caifeng.extract.json_lists.keys import WORDS, has_role, mentions, plain
from caifeng.extract.json_lists.recipe import Recipe
from caifeng.extract.json_lists.templates import absolute

_PAGING = WORDS["paging"]
_USUAL_SIZE = 10


@dataclass(frozen=True, slots=True)
class Progress:
    """How much of a list has been read. Counting rows makes it the same whether pages start at 0 or 1."""

    turns: int = 0  # replies, of which `pages` brought something new
    pages: int = 0
    rows: int = 0  # without those repeated from the page before, as pinned ones are
    offset: int = 0  # with them
    widest: int = 0
    marks: list[str] = field(default_factory=list)  # of the last page's rows

    def after(self, marks: list[str]) -> "Progress":
        new = len(set(marks) - set(self.marks))
        pages, offset = self.pages + bool(new), self.offset + len(marks)
        return Progress(self.turns + 1, pages, self.rows + new, offset, max(self.widest, len(marks)), marks)


@dataclass(frozen=True, slots=True)
class Turn:
    """One request and what came of it."""

    recipe: Recipe
    call: Call
    envelope: Envelope
    progress: Progress  # with this reply counted

    @property
    def size(self) -> int:
        return len(self.progress.marks)

    @property
    def asked_size(self) -> int | None:
        return next((found.number for found in self.call.parameters if has_role(found.name, "size")), None)

    @property
    def total(self) -> int | None:
        """None if it is left at 0, or only counts the rows of a later page."""
        total = self.envelope.count("total")
        return None if total is None or total < self.size + (self.progress.pages > 1) else total

    @property
    def page_count(self) -> int | None:
        return self.envelope.count("page_count") or None

    @property
    def has_more(self) -> bool | None:
        """None when the reply doesn't say."""
        if not self.size:
            return False
        if (said := self.envelope.has_more) is not None:
            return said
        if self.page_count:
            return self.progress.pages < self.page_count
        if self.total and self.total >= self.progress.rows and not self._may_count_itself:
            return self.progress.rows < self.total
        return False if self.size < self.progress.widest and not self.envelope.cursor else None

    @property
    def _may_count_itself(self) -> bool:
        """Some servers give a page's own length as the total, so a full page is not proof of the end."""
        return self.total == self.size == (self.asked_size or max(self.size, _USUAL_SIZE))


def _by_link(turn: Turn) -> Call | None:
    url = absolute(turn.call.url, turn.envelope.next_link or "")
    if not url or url == turn.call.url or turn.call.body is not None or counters(turn.call):
        return None  # a counter is safer: servers leave the list's own filters out of their links
    linked = Call(url)
    if linked.path != turn.call.path:
        return linked
    # Only its parameters are taken: behind a proxy a server names its own inner address.
    call = Call(turn.call.url)
    for parameter in linked.parameters:
        call = call.with_value(parameter, parameter.value) if parameter not in call.parameters else call
    return call


def _by_template(turn: Turn) -> Call | None:
    return (
        turn.recipe.call(turn.call.url, turn.progress.turns, turn.progress.offset) if turn.recipe.is_template else None
    )


def _by_cursor(turn: Turn) -> Call | None:
    if turn.envelope.cursor is None or page_numbers(turn.call):
        return None
    key, value = turn.envelope.cursor
    name = _PAGING["cursors"].get(plain(key), key)
    sent = [found for found in turn.call.parameters if has_role(found.name, "cursor") or found.name == name]
    return turn.call.with_value(sent[0], value) if sent else turn.call.adding(name, value)


def _by_counter(turn: Turn) -> Call | None:
    call = turn.call
    for counter in counters(call, turn.recipe.page):
        stride = min(turn.size, turn.asked_size or turn.size) if has_role(counter.name, "offset") else 1
        call = call.with_number(counter, (counter.number or 0) + stride)
    return call


def by_path(turn: Turn) -> Call | None:
    """A bare number in the path, as in `/list/1/10`, when it is this page's number and more is to come."""
    numbers = [found for found in turn.call.parameters if found.place == "path"]
    is_sized = len(numbers) > 1 and numbers[-1].number == turn.progress.widest
    page = numbers[-2] if is_sized else numbers[-1] if numbers and turn.has_more else None
    is_page = page and page.number == turn.progress.turns and not mentions(page.name, WORDS["others"])
    return turn.call.with_number(page, turn.progress.turns + 1) if page and is_page else None


def _by_guess(turn: Turn) -> Call | None:
    """The request names no page, so take the name from the reply, or try all the usual ones."""
    is_silent = any(part in turn.call.url for part in _PAGING["silent"])
    if is_silent and turn.size >= (turn.asked_size or _USUAL_SIZE):
        return turn.call.adding("page", 2)
    if not turn.has_more:
        return None
    if isinstance(number := turn.envelope.values.get("number"), int):  # Spring's name for its `page`
        return turn.call.adding("page", number + 1)
    if (offset := turn.envelope.counted("offset")) and not turn.envelope.counted("page"):
        return turn.call.adding(offset[0], offset[1] + turn.size)
    key, number = turn.envelope.counted("page") or ("page", 1)
    call = turn.call
    for name in dict.fromkeys((key, *_PAGING["usual"])):
        call = call.adding(name, number + 1)
    return call


_SIGNALS = (_by_template, _by_link, _by_cursor, _by_counter, by_path, _by_guess)


def next_call(turn: Turn) -> Call | None:
    is_repeating = turn.progress.turns - turn.progress.pages > 1
    went_back = turn.progress.turns > 1 and page_numbers(turn.call) == [0]
    if is_repeating or went_back:
        return None
    if turn.has_more is False:
        return rewound(turn.call, first=0) if _lacks_page_zero(turn) else None
    return next((call for signal in _SIGNALS if (call := signal(turn)) and call != turn.call), None)


def _lacks_page_zero(turn: Turn) -> bool:
    """Whether a list that was read from page 1 has ended exactly one page short."""
    missing = (turn.envelope.count("total") or 0) - turn.progress.rows
    is_one_page = missing in (turn.progress.widest, turn.asked_size) or not turn.progress.rows
    return missing > 0 and is_one_page and page_numbers(turn.recipe.call(turn.call.url)) == [1]


def restarted(turn: Turn) -> Recipe | None:
    """The recipe from page 0, when the reply to page 1 says that it is not the first."""
    if turn.progress.turns > 1 or turn.envelope.flag("is_first") is not False or page_numbers(turn.call) != [1]:
        return None
    call = rewound(turn.call, first=0)
    return replace(turn.recipe, url=call.url, body=call.body)
