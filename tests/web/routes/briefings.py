from briefing_kit import draft_of, series_of, template
from web_kit import EVERYONE, OPERATORS, OWNER, Route

from caifeng.briefings.drafts import pick
from caifeng.briefings.issuing import issue
from caifeng.store.models.briefings import Plan, WordTemplate

RECIPE = {"series": "new", "span": "today", "shape": "catalogue", "grouping": "source"}
PLAN = RECIPE | {"repeat": "daily", "at": "08:00", "outcome": "draft"}


def series(office):
    return [series_of(office.operator).pk]


def filled(office):
    pick(draft := draft_of(series_of(office.operator)), [office.record.pk])
    return draft


def draft(office):
    return [filled(office).pk]


def item(office):
    return [(made := filled(office)).pk, made.items.get().pk]


def issued(office):
    return [issue(filled(office), office.operator).pk]


def plan(office):
    timetable = {"kind": "daily", "times": ["08:00"]}
    return [
        Plan.objects.create(owner=office.operator, series_id=series(office)[0], span="today", timetable=timetable).pk
    ]


def word_template(office):
    return [WordTemplate.objects.create(owner=office.operator, name="Ours", content=template("{{ name }}")).pk]


def given(**data):
    return lambda office: data


ROUTES = {
    "briefings": Route(EVERYONE),
    "briefing-add": Route(OPERATORS, "GET POST", data=given(**RECIPE)),
    "briefing-offer": Route(OPERATORS, query=lambda office: "series=new&span=today"),
    "briefing-pick": Route(OWNER, "POST", data=lambda office: {"record": office.record.pk, "draft": draft(office)}),
    "briefing": Route(OWNER, args=draft),
    "briefing-file": Route(EVERYONE, args=lambda office: [*issued(office), "docx"]),
    "briefing-preview": Route(OWNER, "GET POST", draft, given(revision=1)),
    "briefing-send": Route(OWNER, "GET POST", issued, given(mail="a@office.example")),
    "briefing-tick": Route(OWNER, "POST", draft),
    "briefing-arrange": Route(OWNER, "POST", draft, given(move="up")),
    "briefing-note": Route(OWNER, "POST", draft),
    "briefing-layout": Route(OWNER, "POST", draft, given(**RECIPE)),
    "briefing-top-up": Route(OWNER, "POST", draft),
    "briefing-delete": Route(OWNER, "POST", draft, given(confirmed=1)),
    "briefing-link": Route(OWNER, "POST", draft),
    "briefing-item-add": Route(OWNER, "GET POST", draft, given(title="Title")),
    "briefing-item": Route(OWNER, "GET POST", item, given(restore=1)),
    "briefing-series": Route(OPERATORS),
    "series-add": Route(OPERATORS, "GET POST", data=given(name="Weekly", language="en")),
    "series": Route(OWNER, "GET POST", series, given(name="Weekly", language="en")),
    "series-delete": Route(OWNER, "POST", series, given(confirmed=1)),
    "plans": Route(OPERATORS),
    "plan-add": Route(OPERATORS, "GET POST", data=given(**PLAN)),
    "plan-preview": Route(OPERATORS, query=lambda office: "repeat=daily&at=08:00&span=today"),
    "plan": Route(OWNER, "GET POST", plan, given(**PLAN)),
    "plan-pause": Route(OWNER, "POST", plan, given(paused=1)),
    "plan-delete": Route(OWNER, "POST", plan, given(confirmed=1)),
    "word-templates": Route(OPERATORS, "GET POST"),
    "word-template-ours": Route(OPERATORS),
    "word-template": Route(OPERATORS, args=word_template),
    "word-template-delete": Route(OWNER, "POST", word_template, given(confirmed=1)),
}
