from teach_kit import archive
from web_kit import EVERYONE, OPERATORS, OWNER, Route

from caifeng.limits import DEFAULTS
from caifeng.store.checks import Order, draw
from caifeng.store.filters import Filter


def check(office):
    office.store.add("正文", "标题", key=archive(office.source, {"1.html": "<h1>标题</h1><p>正文</p>"})[0])
    return [draw(office.operator, Filter(), {"zh": [], "en": []}, Order("抽查", "news", 1, ["title"]), DEFAULTS).pk]


def sampled(office):
    return [*check(office), 1]


def order(office):
    return {"name": office.record.title, "size": 1, "judged": "title"}


ROUTES = {
    "spot-checks": Route(EVERYONE),
    "spot-check-add": Route(OPERATORS, "GET POST", data=order),
    "spot-check": Route(EVERYONE, "GET", check),
    "spot-check-verdicts": Route(EVERYONE, "GET", check),
    "spot-check-delete": Route(OWNER, "POST", check, lambda office: {"confirmed": 1}),
    "sampled": Route(EVERYONE, "GET", sampled),
    "sampled-judge": Route(OWNER, "POST", sampled, lambda office: {"verdict:title": "right"}),
    "sampled-copy": Route(EVERYONE, "GET", sampled),
}
