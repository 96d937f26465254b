"""The request for a list's next page. Each signal gives one, or declines."""

from dataclasses import dataclass, field

from caifeng.extract.json_lists.calls import Call, Parameter
from caifeng.extract.json_lists.envelope import Envelope
from caifeng.extract.json_lists.keys import WORDS, has_role, plain
from caifeng.extract.json_lists.recipe import Recipe
from caifeng.extract.json_lists.templates import absolute
from caifeng.urls import origin_of

_PAGING = WORDS["paging"]
_SMALLEST_PAGE = 5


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
        key, total = self.envelope.counted("total") or ("", None)
        # `count` is as often the rows of this page, and a total that isn't worked out is left at 0.
        is_own_count = plain(key) == "count" and total == self.size and self.size == (self.asked_size or self.size)
        return None if total is None or total < self.size or is_own_count else total

    @property
    def page_count(self) -> int | None:
        return self.envelope.count("page_count") or None

    @property
    def has_more(self) -> bool | None:
        """None when the reply doesn't say."""
        if not self.size:
            return False
        if self.envelope.next_link or self.envelope.has_more:
            return True
        if self.page_count:
            return self.progress.pages < self.page_count and self.envelope.has_more is not False
        if self.total and self.total >= self.progress.rows:
            return self.progress.rows < self.total and self.envelope.has_more is not False
        return False if self.size < self.progress.widest and not self.envelope.cursor else self.envelope.has_more


def counters(call: Call, learned: str | None = None) -> list[Parameter]:
    """The parameters that count pages or rows."""
    numbers = [found for found in call.parameters if found.number is not None]
    named = [found for found in numbers if has_role(found.name, "page", "offset") or found.key == learned]
    # Beside a plainer name, `p` is something else.
    return [found for found in named if len(found.name) > 2 or found.key == learned] or named


def by_link(turn: Turn) -> Call | None:
    url = absolute(turn.call.url, turn.envelope.next_link or "")
    if not url or url == turn.call.url or turn.call.body is not None or counters(turn.call):
        return None  # a counter is safer: servers leave the list's own filters out of their links
    linked = Call(url)
    # Behind a proxy a server names its own inner address.
    is_same_path = linked.endpoint.removeprefix(origin_of(url)) == turn.call.endpoint.removeprefix(
        origin_of(turn.call.url)
    )
    if not is_same_path:
        return linked
    call = Call(turn.call.url)
    for parameter in linked.parameters:
        call = call.with_value(parameter, parameter.value) if parameter not in call.parameters else call
    return call


def by_template(turn: Turn) -> Call | None:
    return (
        turn.recipe.call(turn.call.url, turn.progress.turns, turn.progress.offset) if turn.recipe.is_template else None
    )


def by_cursor(turn: Turn) -> Call | None:
    if turn.envelope.cursor is None or any(has_role(found.name, "page") for found in counters(turn.call)):
        return None
    key, value = turn.envelope.cursor
    name = _PAGING["cursors"].get(plain(key), key)
    sent = [found for found in turn.call.parameters if has_role(found.name, "cursor") or found.name == name]
    return turn.call.with_value(sent[0], value) if sent else turn.call.adding(name, value)


def by_counter(turn: Turn) -> Call | None:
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
    is_page = page and page.number == turn.progress.turns
    return turn.call.with_number(page, turn.progress.turns + 1) if page and is_page else None


def by_guess(turn: Turn) -> Call | None:
    """The request names no page, so take the name from the reply, or try all the usual ones."""
    is_silent = any(part in turn.call.url for part in _PAGING["silent"])
    if is_silent and turn.size >= (turn.asked_size or 2 * _SMALLEST_PAGE):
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


SIGNALS = (by_template, by_link, by_cursor, by_counter, by_path, by_guess)


def next_call(turn: Turn) -> tuple[Call, Progress] | None:
    if _skipped_page_zero(turn):
        return rewound(turn.call, turn.recipe.page, first=0), Progress()
    if turn.has_more is False or turn.progress.turns - turn.progress.pages > 1:
        return None
    call = next((call for signal in SIGNALS if (call := signal(turn)) and call != turn.call), None)
    return (call, turn.progress) if call else None


def _skipped_page_zero(turn: Turn) -> bool:
    is_page_one = [found.number for found in counters(turn.call, turn.recipe.page)] == [1]
    return turn.progress.turns == 1 and is_page_one and turn.envelope.flag("is_first") is False


def rewound(call: Call, learned: str | None = None, first: int = 1) -> Call:
    """The same request for the start of the list."""
    found = counters(call, learned)
    skipped = min((counter.number or 0 for counter in found if has_role(counter.name, "offset")), default=0)
    for counter in found:
        number = counter.number or 0
        # Rows counted from 1 start their pages at 1, 11, 21.
        start = (
            number - skipped + (skipped % _SMALLEST_PAGE == 1)
            if has_role(counter.name, "offset")
            else min(number, first)
        )
        call = call.with_number(counter, start) if start != number else call
    return call
