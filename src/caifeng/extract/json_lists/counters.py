"""The parameters of a request that count pages or rows."""

from caifeng.extract.json_lists.calls import Call, Parameter
from caifeng.extract.json_lists.keys import WORDS, has_role, plain

_LARGEST = 10**7  # above it, `start` is a date
_SIZE_STEP = 5  # pages come in fives, so rows that are counted from 1 start theirs at 1, 11, 21


def counters(call: Call, learned: str | None = None) -> list[Parameter]:
    """`learned` is the key of one whose name doesn't give it away."""
    numbers = [found for found in call.parameters if found.number is not None and found.number < _LARGEST]
    named = [found for found in numbers if has_role(found.name, "page", "offset") or found.key == learned]
    return [found for found in named if plain(found.name) not in WORDS["paging"]["ambiguous"]] or named


def page_numbers(call: Call) -> list[int | None]:
    return [found.number for found in counters(call) if has_role(found.name, "page")]


def rewound(call: Call, learned: str | None = None, first: int = 1) -> Call:
    """The same request for the start of the list."""
    found = counters(call, learned)
    offset = min((counter.number or 0 for counter in found if has_role(counter.name, "offset")), default=0)
    skipped = offset - (offset % _SIZE_STEP == 1)
    for counter in found:
        number = counter.number or 0
        start = number - skipped if has_role(counter.name, "offset") else min(number, first)
        call = call.with_number(counter, start) if start != number else call
    return call
