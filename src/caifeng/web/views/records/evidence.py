"""A record's fields, and its text with the words that each was read from marked."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any

from django.utils.html import format_html, format_html_join
from django.utils.safestring import mark_safe

from caifeng.store.contents import ITEM_VALUE, extracted_of, shown_values, values_in
from caifeng.store.corrections import correctable_in
from caifeng.store.models import Record
from caifeng.text.search import highlights, parse
from caifeng.web.rows import FIELD, label_of, value_text

_WHOLE_PASSAGES = ("introduction", "presenter_introduction", "remarks", "signup", "body")  # marked only on request
_BREAK = mark_safe('<span class="break"></span>')
_CONTEXT = 60  # characters kept on each side of a change


@dataclass(frozen=True, slots=True)
class Value:
    number: int  # what its marks in the text go by
    name: str
    label: str
    text: str
    is_link: bool
    is_marked: bool
    quote: str  # the page's words, when they aren't in the text and say more than the value
    rule: str
    notice: str  # the address of the other notice that gave it
    corrected_by: str
    corrected_at: datetime | None
    extracted: str


def values_of(record: Record) -> list[Value]:
    shown, extracted = shown_values(record), values_in(extracted_of(record))
    evidence = defaultdict(list)
    for name, *entry in _own_evidence(record):
        evidence[name].append(entry)
    return [
        Value(
            number=number,
            name=name,
            label=label_of(name),
            text=(text := value_text(name, shown.get(name))),
            is_link=name in FIELD and FIELD[name].style == "link",
            is_marked=any(span and where in ("title", "body") for _, _, where, span in evidence[name]),
            quote=next((quote for quote, _, _, span in evidence[name] if not span and quote != text), ""),
            rule=", ".join(dict.fromkeys(rule for _, rule, _, _ in evidence[name])),
            notice=(shown.get("filled") or {}).get(name, ""),
            corrected_by=(correction := (record.corrections or {}).get(name, {})).get("by", ""),
            corrected_at=datetime.fromisoformat(correction["at"]) if correction else None,
            extracted=value_text(name, extracted.get(name)),
        )
        for number, name in enumerate(correctable_in(record))
    ]


def marked_text(record: Record, where: str, values: list[Value], words: str) -> str:
    """The title or the body. Spans may overlap, so each stretch names all the fields that it is evidence for."""
    text, by_name = (record.title or "") if where == "title" else record.body, {value.name: value for value in values}
    spans = [
        (span[0], span[1], by_name[name])
        for name, _, _, its_place, span in _own_evidence(record)
        if span and its_place == where and name in by_name
    ]
    found = [edge for span in highlights(query, text) for edge in span] if (query := parse(words)) else []
    edges = sorted({0, len(text), *found, *(min(edge, len(text)) for span in spans for edge in span[:2])})
    pieces = (
        (text[a:b], [value for start, end, value in spans if start <= a < end], bool(bisect_right(found, a) % 2))
        for a, b in pairwise(edges)
    )
    return format_html_join("", "{}", ((_piece(*piece),) for piece in pieces))


def _own_evidence(record: Record) -> Iterator[list[Any]]:
    borrowed = (record.linked or {}).get("filled") or {}
    for name, *entry in record.evidence:
        if name not in borrowed:
            yield [ITEM_VALUE + name if record.kind == "item" else name, *entry]


def _piece(text: str, covering: list[Value], is_found: bool) -> str:
    values = list(dict.fromkeys(covering))
    lines = format_html_join(_BREAK, "{}", ((line,) for line in text.split("\n")))
    inner = format_html("<mark>{}</mark>", lines) if is_found else lines
    if not values:
        return inner
    brief = [value.label for value in values if value.name not in _WHOLE_PASSAGES]
    numbers = " ".join(str(value.number) for value in values)
    if not brief:
        return format_html('<span data-for="{}">{}</span>', numbers, inner)
    return format_html('<span class="evidence" data-for="{}" title="{}">{}</span>', numbers, " / ".join(brief), inner)


def difference(name: str, old: Any, new: Any) -> str:
    """A short value whole, and of a long text only the lines that changed."""
    before, after = value_text(name, old), value_text(name, new)
    if max(len(before), len(after)) <= 2 * _CONTEXT:
        return format_html("<del>{}</del><ins>{}</ins>", before, after)
    olds, news = before.split("\n"), after.split("\n")
    changed = (code[1:] for code in SequenceMatcher(None, olds, news).get_opcodes() if code[0] != "equal")
    pairs = (_narrowed("\n".join(olds[a:b]), "\n".join(news[c:d])) for a, b, c, d in changed)
    return format_html_join("", "<p>{}<del>{}</del><ins>{}</ins>{}</p>", pairs)


def _narrowed(old: str, new: str) -> tuple[str, str, str, str]:
    start = _shared_length(old, new)
    end = _shared_length(old[start:][::-1], new[start:][::-1])
    head, tail = old[:start], old[len(old) - end :]
    head, tail = "…" * (start > _CONTEXT) + head[-_CONTEXT:], tail[:_CONTEXT] + "…" * (end > _CONTEXT)
    return head, old[start : len(old) - end], new[start : len(new) - end], tail


def _shared_length(one: str, other: str) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
