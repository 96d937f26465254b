"""From a notice to its events: decide whether there is any, divide the text, and read each field."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import Any

from caifeng.extract.events import audience, details, subject
from caifeng.extract.events.calendars import make_calendar
from caifeng.extract.events.deadlines import find_deadline
from caifeng.extract.events.kinds import Kind, guess_type, nouns, stated_type
from caifeng.extract.events.labels import read_labels
from caifeng.extract.events.names import find_name
from caifeng.extract.events.organizers import find_organizers
from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import Found, Passage, first
from caifeng.extract.events.places import find_place
from caifeng.extract.events.presenters import find_biography, find_presenters
from caifeng.extract.events.programmes import Programme, read_programme
from caifeng.extract.events.stages import Tense
from caifeng.extract.events.times import Timing, find_timing
from caifeng.extract.events.words import EventWords, load_event_words
from caifeng.records import Activity, ActivityType, Evidence

Findings = dict[str, Found[Any] | list[Found[str]] | None]

_LONGEST_TITLE = 300


def read_activities(
    text: str, title: str = "", published: date | None = None, *, column: str = "", words: EventWords | None = None
) -> list[Activity]:
    """The events that a text announces or reports. `column` is the name of the site's column that holds it."""
    words = (words or load_event_words()).for_texts(title, text, column)
    heading = Passage.of(title[:_LONGEST_TITLE], "title", words).strip(" \n\t")
    lead = Passage.of(text[: subject.LEAD], "body", words)
    if subject.is_ruled_out(heading, lead) or not subject.is_worth_reading(heading, lead, text):
        return []
    body = Passage.of(text, "body", words)
    labels = read_labels(body)
    notice = Part(heading, body, labels, make_calendar(heading, body, labels, published))
    return _read_notice(notice, Passage.of(column[:_LONGEST_TITLE], "column", words))


def _read_notice(notice: Part, column: Passage) -> list[Activity]:
    is_event = subject.is_event(notice)
    programme = read_programme(notice, is_expected=is_event or subject.may_be_programme(notice))
    if programme and (activities := [item for item in _read_items(programme, column, Tense.of(notice)) if item.name]):
        return activities
    if not is_event:
        return []
    kind = stated_type(notice, first(notice.values("name"))) or guess_type(notice, column)
    activity = _activity(notice, kind, find_timing(notice), _shareable_fields(notice, kind), Tense.of(notice))
    return [activity] if activity.name or activity.start else []


def _read_items(programme: Programme, column: Passage, tense: Tense) -> Iterator[Activity]:
    """What the text before or after the items states applies to each that does not say otherwise."""
    before, after = programme.before, programme.after
    is_mixed = len({kind.value for kind in nouns(before.heading)}) > 1 and before.heading.search("[、和与及]")
    common_kind = None if is_mixed else stated_type(before, None)
    likely_kind = guess_type(before, column)
    common = _filled(_shareable_fields(before, common_kind), _shareable_fields(after, common_kind))
    common_timing = find_timing(before).filled_from(find_timing(after))
    for item in programme.items:
        kind = _item_type(item, common_kind) or guess_type(item, column.cut(0, 0)) or likely_kind
        fields = _filled(_shareable_fields(item, kind), common)
        yield _activity(item, kind, find_timing(item).filled_from(common_timing), fields, tense)


def _item_type(item: Part, common: Kind | None) -> Kind | None:
    """In a programme of lectures, films or courses, a word in an item's name is only its subject."""
    if common and common.value in ("lecture", "screening", "training") and not first(item.values("type")):
        return common
    return stated_type(item, first(item.values("name", "topic"))) or common


def _filled(own: Findings, common: Findings) -> Findings:
    return {field: found or common[field] for field, found in own.items()}


def _type_name(kind: Kind | None) -> ActivityType:
    return kind.value if kind else "other"


def _shareable_fields(part: Part, kind: Kind | None) -> Findings:
    """The fields that a notice may state once for all its events."""
    presenters = find_presenters(part, _type_name(kind))
    return {
        "place": find_place(part),
        "presenters": presenters,
        "presenter_introduction": find_biography(part, presenters),
        "organizers": find_organizers(part),
        "age_limit": audience.find_age_limit(part),
        "capacity": audience.find_capacity(part),
        "contacts": details.find_contacts(part),
        "fee": details.find_fee(part),
        "signup": details.find_signup(part),
        "signup_deadline": find_deadline(part),
        "remarks": details.find_remarks(part),
    }


def _activity(part: Part, kind: Kind | None, timing: Timing, shareable: Findings, tense: Tense) -> Activity:
    start = timing.start(_type_name(kind))
    stage = tense.stage(start.value if start else None)
    fields: Findings = {
        "name": find_name(part, _type_name(kind)),
        "type": kind,
        "start": start,
        "end": timing.end(_type_name(kind)),
        **shareable,
        "introduction": details.find_introduction(part),
        "attendance": audience.find_attendance(part) if stage == "reported" else None,
    }
    return Activity(**_values(fields), stage=stage, evidence=[*_evidence(fields), *_separate_hour(start, timing)])


def _values(fields: Findings) -> dict[str, Any]:
    return {
        field: [each.value for each in found] if isinstance(found, list) else found.value
        for field, found in fields.items()
        if found
    }


def _evidence(fields: Findings) -> Iterator[Evidence]:
    for field, found in fields.items():
        yield from (each.evidence(field) for each in (found if isinstance(found, list) else [found]) if each)


def _separate_hour(start: Found[date] | None, timing: Timing) -> Iterator[Evidence]:
    if start and isinstance(start.value, datetime) and timing.hours and timing.hours.passage is not start.passage:
        yield timing.hours.evidence("start")
