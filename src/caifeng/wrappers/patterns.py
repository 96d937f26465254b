"""Users' regular expressions, run under a time limit."""

from caifeng.limits import Limits
from caifeng.records import Problem

_LONGEST = 2000  # characters; compiling has no time limit, and grows faster than the pattern


def search(pattern: str, text: str, limits: Limits) -> str | None:
    """The first group that took part in the match, or else the whole match."""
    import regex

    try:
        match = regex.search(pattern, text, timeout=limits.regex_seconds)
    except TimeoutError:
        raise Problem("wrapper.slow_regex", pattern=pattern, seconds=limits.regex_seconds) from None
    if match is None:
        return None
    return next((group for group in match.groups() if group is not None), match[0])


def fault_in(pattern: str) -> int | None:
    """The offset at which the pattern goes wrong, if it does."""
    import regex

    if len(pattern) > _LONGEST:
        return _LONGEST
    try:
        regex.compile(pattern)
    except regex.error as error:
        return getattr(error, "pos", None) or 0
    except (RecursionError, OverflowError, ValueError):
        return 0
    return None
