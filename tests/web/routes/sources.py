from web_kit import ADMIN, EVERYONE, OPERATORS, OWNER, Route

from caifeng.store.models.schedules import Schedule
from caifeng.store.previews import begin_preview, look_at_source
from caifeng.store.queue import queue_run
from caifeng.store.schedules import save_schedule
from caifeng.tables.site_list import SiteEntry
from caifeng.timetable import Timetable

AUTHOR = OWNER - ADMIN  # a preview is its author's alone


def source(office):
    return [office.source.pk]


def preview(office):
    office.preview = begin_preview(office.operator, [(SiteEntry("https://museum.example/"), {})])
    return [office.preview.pk]


def schedule(office):
    return [save_schedule(Schedule(source=office.source, owner=office.operator), Timetable("interval", 60)).pk]


ROUTES = {
    "sources": Route(EVERYONE, query=lambda office: f"q={office.source.name}"),
    "sources-export": Route(EVERYONE),
    "sources-act": Route(OPERATORS, "POST", data=lambda office: {"source": office.source.pk, "act": "pause"}),
    "source-add": Route(OPERATORS, "GET POST", data=lambda office: {"addresses": "museum.example"}),
    "source-preview": Route(AUTHOR, "GET POST", preview),
    "source-preview-again": Route(AUTHOR, "POST", preview, lambda office: {"again": office.preview.probes.get().pk}),
    "source-preview-discard": Route(AUTHOR, "POST", preview),
    "source": Route(EVERYONE, args=source),
    "source-edit": Route(OWNER, "GET POST", source),
    "source-act": Route(OWNER, "POST", source, lambda office: {"act": "start"}),
    "source-look": Route(OWNER, "POST", source),
    "source-columns": Route(OWNER, "GET POST", lambda office: [look_at_source(office.operator, office.source).pk]),
    "run": Route(EVERYONE, args=lambda office: [queue_run(office.source).pk]),
    "schedules": Route(EVERYONE),
    "schedule-add": Route(OPERATORS, "GET POST"),
    "schedule-coming": Route(OPERATORS),
    "schedule": Route(OWNER, "GET POST", schedule),
    "schedule-delete": Route(OWNER, "POST", schedule, lambda office: {"confirmed": "1"}),
    "collecting-settings": Route(ADMIN, "GET POST"),
}
