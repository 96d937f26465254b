from teach_kit import archive
from web_kit import OWNER, Route

from caifeng.store import lessons
from caifeng.store.shelves import held_page
from caifeng.store.wrappers import give_wrapper


def page(office):
    return archive(office.source, {"1.html": "<h1>青澜水利志</h1>"})[0]


def source(office):
    return [office.source.pk]


def lesson(office):
    return [lessons.begin(office.operator, office.source, held_page(office.source.pk, page(office)), "书目").pk]


def version(office):
    page(office)
    give_wrapper(office.source, "书目", '[fields]\ntitle = { css = "h1" }')
    return [office.source.wrappers.get().pk]


def confirmed(office):
    return {"confirmed": 1}


ROUTES = {
    "teach": Route(OWNER, "GET POST", source),
    "teach-progress": Route(OWNER, "GET", source),
    "teach-collect": Route(OWNER, "POST", source),
    "teach-begin": Route(OWNER, "POST", source, lambda office: {"page": page(office)}),
    "wrapper-download": Route(OWNER, "GET", version),
    "wrapper-edit": Route(OWNER, "POST", version),
    "wrapper-restore": Route(OWNER, "POST", version, confirmed),
    "wrapper-retire": Route(OWNER, "POST", version, confirmed),
    "lesson": Route(OWNER, "GET", lesson),
    "lesson-copy": Route(OWNER, "GET", lesson),
    "lesson-trial": Route(OWNER, "GET", lesson),
    "lesson-offer": Route(OWNER, "GET POST", lesson),
    "lesson-change": Route(OWNER, "POST", lesson, lambda office: {"action": "point", "first": 0, "last": 0}),
    "lesson-save": Route(OWNER, "POST", lesson),
    "lesson-discard": Route(OWNER, "POST", lesson),
}
