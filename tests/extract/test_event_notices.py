"""Whole notices, each named for what makes it hard. `known_misses` lists the fields that are still read wrongly."""

import random
import re
import tomllib
from datetime import date
from pathlib import Path

import pytest

from caifeng.extract.events import read_activities

FILES = sorted(Path(__file__).with_name("event_notices").glob("*.toml"))
NOTICES = {name: notice for file in FILES for name, notice in tomllib.loads(file.read_text("utf-8")).items()}
EXACT = ("type", "start", "end", "presenters", "organizers", "capacity", "contacts")
SPANS = ("name", "place", "presenter_introduction", "age_limit")
VERBATIM = (*SPANS, "presenters", "organizers", "contacts", "introduction", "fee", "signup", "remarks")


def is_same_span(got, want):
    """People disagree on where a name ends, so one may hold the other if it is not much longer."""
    shorter, longer = sorted((re.sub(r"\W", "", value or "") for value in (got, want)), key=len)
    return shorter in longer and len(shorter) >= 0.6 * len(longer)


def wrong_fields(activity, want):
    exact = {field for field in EXACT if (getattr(activity, field) or None) != want.get(field)}
    return exact | {field for field in SPANS if not is_same_span(getattr(activity, field), want.get(field))}


def check_evidence(activity, text, title):
    for evidence in activity.evidence:
        assert {"body": text, "title": title}[evidence.where][slice(*evidence.span)] == evidence.text != ""
    for field in VERBATIM:
        value = getattr(activity, field) or []
        quoted = [evidence.text for evidence in activity.evidence if evidence.field == field]
        assert quoted == (value if isinstance(value, list) else [value])
    for field in ("start", "end", "capacity", "signup_deadline", "attendance"):
        assert any(evidence.field == field for evidence in activity.evidence) == bool(getattr(activity, field))


@pytest.mark.parametrize("notice", NOTICES.values(), ids=NOTICES)
def test_notice(notice):
    activities = read_activities(notice["text"], notice["title"], notice.get("published"))
    pairs = list(zip(activities, notice.get("events", []), strict=True))
    assert {field for pair in pairs for field in wrong_fields(*pair)} == set(notice.get("known_misses", []))
    for activity in activities:
        check_evidence(activity, notice["text"], notice["title"])


def spliced(chance):
    texts = [notice["text"] for notice in chance.sample(list(NOTICES.values()), 4)]
    cuts = [sorted(chance.randrange(len(text)) for _ in range(2)) for text in texts]
    return "".join(
        text[start:end] + chance.choice(["", "\n", "\t", "\r\n", "：", "　"])
        for text, (start, end) in zip(texts, cuts, strict=True)
    )


def test_spliced_notices_raise_nothing_and_keep_their_spans():
    chance = random.Random(1)
    for _ in range(300):
        text, title = spliced(chance), chance.choice(list(NOTICES.values()))["title"]
        for activity in read_activities(text, title, chance.choice([None, date(2024, 2, 29)])):
            check_evidence(activity, text, title)
