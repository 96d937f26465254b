from web_kit import ADMIN, EVERYONE, OPERATORS, OWNER, Route

from caifeng.alerts.deliveries import Message, enqueue
from caifeng.store.models.alerts import Alert, Channel
from caifeng.store.models.errands import Errand

ROBOT = {"kind": "wecom", "name": "Office", "address": "https://robot.example/send?key=1"}


def alert(office):
    return [Alert.objects.create(owner=office.operator, name="Lectures", trigger="words", query="q=讲座").pk]


def alert_form(office):
    return {"trigger": "words", "q": "讲座", "users": office.operator.pk}


def channel(office):
    return [Channel.objects.create(owner=office.operator, **ROBOT).pk]


def notice(office):
    return [enqueue("key", {"users": [office.operator.pk]}, Message("Title", "Text"), office.operator).key]


def confirmed(office):
    return {"confirmed": 1}


ROUTES = {
    "alerts": Route(OPERATORS),
    "alert-add": Route(OPERATORS, "GET POST", data=alert_form),
    "alert-preview": Route(OPERATORS, query=lambda office: "trigger=negative"),
    "alert": Route(OWNER, "GET POST", alert, alert_form),
    "alert-pause": Route(OWNER, "POST", alert, lambda office: {"paused": 1}),
    "alert-delete": Route(OWNER, "POST", alert, confirmed),
    "channels": Route(OPERATORS),
    "channel-add": Route(OPERATORS, "GET POST", data=lambda office: ROBOT),
    "channel": Route(OWNER, "GET POST", channel, lambda office: ROBOT),
    "channel-test": Route(OWNER, "POST", channel),
    "channel-delete": Route(OWNER, "POST", channel, confirmed),
    "deliveries": Route(OPERATORS),
    "delivery-retry": Route(OPERATORS, "POST"),
    "errand": Route(frozenset({"operator"}), args=lambda office: [Errand.objects.create(owner=office.operator).pk]),
    "inbox": Route(EVERYONE),
    "inbox-read": Route(EVERYONE, "POST"),
    "notice": Route(EVERYONE, args=notice),
    "notice-read": Route(EVERYONE, "POST", notice),
    "mail-settings": Route(
        ADMIN, "GET POST", data=lambda office: {"sender": "a@office.example", "host": "127.0.0.1", "security": "ssl"}
    ),
    "mail-test": Route(OPERATORS, "POST"),
    "mail-delete": Route(ADMIN, "POST", data=confirmed),
}
