"""A briefing as plain, worded data: all that a template of any format is given."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from typing import Any

from caifeng.messages import Language, say

Paper = dict[str, Any]

KINDS = ("digest", "catalogue")

# What XML can't hold, and the non-characters that `word.links` takes for its marks.
_UNPRINTABLE = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe\uffff]")
_WEB_ADDRESS = re.compile(r"https?://", re.I)
_DIGITS = "零一二三四五六七八九"


@dataclass(frozen=True, slots=True)
class Masthead:
    name: str
    day: date
    language: Language = "zh"
    unit: str = ""
    number: int | None = None
    total: int | None = None
    superiors: str = ""
    peers: str = ""
    subordinates: str = ""
    copies: int | None = None


@dataclass(frozen=True, slots=True)
class Entry:
    title: str
    text: str = ""
    section: str = ""
    source: str = ""
    credit: str = ""
    column: str = ""
    day: date | None = None
    url: str = ""


@dataclass(frozen=True, slots=True)
class Contents:
    entries: Sequence[Entry]  # each section's together
    kind: str = "digest"
    note: str = ""
    since: date | None = None
    until: date | None = None


def lay_out(masthead: Masthead, contents: Contents) -> Paper:
    language = masthead.language
    items = [_item(number, entry, language) for number, entry in enumerate(contents.entries, 1)]
    for item in items if contents.kind == "digest" else ():  # a poster or a video: a bare headline looks like a slip
        item["text"] = item["text"] or (item["url"] and say("briefing_paper.see_original", language))
    return _masthead(masthead) | {
        "is_catalogue": contents.kind == "catalogue",
        "period": period_words(contents.since, contents.until, language),
        "count": len(items),
        "overview": overview_words(contents.since, contents.until, len(items), language),
        "note": "\n".join(paragraphs(contents.note)),
        "sections": _sections(items, language),
        "items": items,
    }


def day_words(day: date, language: Language, form: str = "day") -> str:
    month_name = say("briefing_paper.months", language).split()[day.month - 1]
    return say(f"briefing_paper.{form}", language, year=day.year, month=month_name, day=day.day)


def period_words(since: date | None, until: date | None, language: Language) -> str:
    if not (since and until):
        return ""
    if since == until:
        return day_words(since, language)
    first, last = ("first_day", "last_day") if since.year == until.year else ("day", "day")
    return say(
        "briefing_paper.period",
        language,
        since=day_words(since, language, first),
        until=day_words(until, language, last),
    )


def overview_words(since: date | None, until: date | None, count: int, language: Language) -> str:
    period = period_words(since, until, language)
    return say(f"briefing_paper.{'overview_of_period' if period else 'overview'}", language, period=period, count=count)


def paragraphs(text: str) -> list[str]:
    """A table's row comes with tabs between its cells."""
    lines = (_UNPRINTABLE.sub("", row).strip().replace("\t", "　") for row in text.splitlines())
    return list(filter(None, lines))


def line(text: str) -> str:
    return " ".join(paragraphs(text))


def _masthead(masthead: Masthead) -> Paper:
    language, numbers = masthead.language, {"number": masthead.number, "total": masthead.total}
    form = "issue_with_total" if masthead.total else "issue"
    issue = say(f"briefing_paper.{form}", language, year=masthead.day.year, **numbers) if masthead.number else ""
    names = ("name", "unit", "superiors", "peers", "subordinates")
    return {
        **{name: line(getattr(masthead, name)) for name in names},
        **{name: number or "" for name, number in numbers.items()},
        "language": language,
        "title": f"{line(masthead.name)} {issue}".strip(),
        "issue": issue,
        "year": masthead.day.year,
        "date": day_words(masthead.day, language),
        "copies": masthead.copies or "",
    }


def _item(number: int, entry: Entry, language: Language) -> Paper:
    source, credit = line(entry.source), line(entry.credit)
    day = day_words(entry.day, language) if entry.day else ""
    named = say("briefing_paper.source", language, source=source or credit) if source or credit else ""
    facts = say("briefing_paper.comma", language).join(filter(None, (named, day)))
    return {
        "number": number,
        "title": line(entry.title),
        "text": "\n".join(paragraphs(entry.text)),
        "section": line(entry.section),
        "source": source,
        "credit": credit,
        "column": line(entry.column),
        "date": day,
        "short_date": entry.day.isoformat() if entry.day else "",
        "origin": facts and say("briefing_paper.bracketed", language, text=facts),
        "url": line(entry.url).replace(" ", "%20") if _WEB_ADDRESS.match(entry.url) else "",
    }


def _sections(items: list[Paper], language: Language) -> list[Paper]:
    groups = [(name, list(members)) for name, members in groupby(items, lambda item: item["section"])]
    other = say("briefing_paper.other", language) if len(groups) > 1 else ""
    return [_section(number, name or other, members, language) for number, (name, members) in enumerate(groups, 1)]


def _section(number: int, name: str, items: list[Paper], language: Language) -> Paper:
    ordinal = _in_chinese(number) if language == "zh" else _in_letters(number)
    heading = name and say("briefing_paper.section", language, ordinal=ordinal, name=name)
    return {"number": number, "name": name, "heading": heading, "count": len(items), "items": items}


def _in_chinese(number: int) -> str:
    if number > 999:
        return str(number)
    hundreds, tens, ones = (_DIGITS[int(digit)] for digit in f"{number:03}")
    words = f"{hundreds}百{tens}十{ones}".removeprefix("零百").replace("零十", "零").strip("零")
    return words.removeprefix("一") if 10 <= number < 20 else words


def _in_letters(number: int) -> str:
    """A to Z, then AA: the items have the digits."""
    rest, last = divmod(number - 1, 26)
    return (_in_letters(rest) if rest else "") + chr(ord("A") + last)
