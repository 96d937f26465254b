"""From a notice to its events: decide whether there is any, divide the text, and read each field."""

from datetime import date
from typing import Any

from caifeng.extract.events import audience, details, subject
from caifeng.extract.events.kinds import Kind, find_own_type, guess_type
from caifeng.extract.events.labels import read_labels
from caifeng.extract.events.names import find_name
from caifeng.extract.events.organizers import find_organizers
from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import Found, Passage, first
from caifeng.extract.events.people import find_biography, find_presenters
from caifeng.extract.events.places import find_place
from caifeng.extract.events.programmes import Programme, read_programme
from caifeng.extract.events.times import Timing, find_deadline, find_timing, make_calendar
from caifeng.extract.events.words import EventWords, load_event_words
from caifeng.records import Activity

Findings = dict[str, Found[Any] | list[Found[str]] | None]

_LONGEST_TITLE = 300


def read_activities(
    text: str, title: str = "", published: date | None = None, *, column: str = "", words: EventWords | None = None
) -> list[Activity]:
    """The events that a text announces or reports. `column` is the name of the site's column that holds it."""
    words = words or load_event_words()
    heading = Passage.of(title[:_LONGEST_TITLE], "title", words).strip(" \n\t")
    lead = Passage.of(text[: subject.LEAD], "body", words)
    if subject.is_ruled_out(heading, lead) or not subject.is_worth_reading(heading, lead, text):
        return []
    body = Passage.of(text, "body", words)
    labels = read_labels(body)
    notice = Part(heading, body, labels, make_calendar(heading, body, labels, published))
    column_name = Passage.of(column[:_LONGEST_TITLE], "column", words)
    is_event = subject.is_event(notice)
    programme = read_programme(notice) if is_event or subject.may_be_programme(notice) else None
    if programme and (activities := _read_items(programme, column_name)):
        return activities
    return [_read_single(notice, column_name)] if is_event else []


def _read_single(notice: Part, column: Passage) -> Activity:
    kind = find_own_type(notice, first(notice.values("name"))) or guess_type(notice, column)
    return _activity(notice, kind, find_timing(notice), _own_fields(notice, kind) | _shareable_fields(notice, kind))


def _read_items(programme: Programme, column: Passage) -> list[Activity]:
    before, after = programme.before, programme.after
    common_kind = find_own_type(before, None)
    common = _filled(_shareable_fields(before, common_kind), _shareable_fields(after, common_kind))
    common_timing = find_timing(before).filled_from(find_timing(after))
    activities = []
    for item in programme.items:
        kind = _item_type(item, common_kind) or guess_type(item, column) or guess_type(before, column.cut(0, 0))
        timing = find_timing(item).filled_from(common_timing)
        fields = _own_fields(item, kind) | _filled(_shareable_fields(item, kind), common)
        activities.append(_activity(before, kind, timing, fields))
    return [activity for activity in activities if activity.name]


def _item_type(item: Part, common: Kind | None) -> Kind | None:
    """In a programme of lectures or films, a word in an item's name is only its subject."""
    if common and common.value in ("lecture", "screening", "training") and not first(item.values("type")):
        return common
    return find_own_type(item, first(item.values("name", "topic"))) or common


def _filled(own: Findings, common: Findings) -> Findings:
    return {field: found or common[field] for field, found in own.items()}


def _own_fields(part: Part, kind: Kind | None) -> Findings:
    return {"name": find_name(part, kind.value if kind else "other"), "introduction": details.find_introduction(part)}


def _shareable_fields(part: Part, kind: Kind | None) -> Findings:
    """The fields that a notice may state once for all its events."""
    presenters = find_presenters(part, kind.value if kind else "other")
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


def _activity(notice: Part, kind: Kind | None, timing: Timing, fields: Findings) -> Activity:
    type_name = kind.value if kind else "other"
    start = timing.start(type_name)
    stage = subject.find_stage(notice, start.value if start else None)
    fields = {"type": kind, "start": start, "end": timing.end(type_name)} | fields
    if stage == "reported":
        fields["attendance"] = audience.find_attendance(notice)
    values: dict[str, Any] = {}
    evidence = []
    for field, found in fields.items():
        if found:
            values[field] = [each.value for each in found] if isinstance(found, list) else found.value
            evidence += [each.evidence(field) for each in (found if isinstance(found, list) else [found])]
    return Activity(**values, stage=stage, evidence=evidence)
