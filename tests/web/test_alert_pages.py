from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from alert_kit import PASSWORD, SENDER, TOKEN, mail_servers, robots  # noqa: F401
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from kit import Answer

from caifeng.alerts.deliveries import Message, enqueue, send_due
from caifeng.alerts.inbox import unread_count
from caifeng.alerts.mail import mail_server
from caifeng.alerts.watch import check
from caifeng.jobs.queue import collecting_jobs
from caifeng.store.analysis import analyse_all
from caifeng.store.entries import enter_record
from caifeng.store.models import Topic
from caifeng.store.models.accounts import AuditEntry
from caifeng.store.models.alerts import Alert, Channel, Delivery
from caifeng.store.models.errands import Errand
from caifeng.store.topics import Changes, add_topic
from caifeng.store.workers import beat

# ruff: noqa: F811


def work():
    """What a worker would do next, in a thread of its own: this one may have the browser's event loop."""

    def take_turn():
        while task := collecting_jobs.dequeue():
            collecting_jobs.execute(task)
        send_due(timezone.now())
        connection.close()

    with ThreadPoolExecutor() as pool:
        pool.submit(take_turn).result()


def outcome(client, url, **data):
    beat(timezone.now())
    assert "Working on it" in client.post(url, data).text
    work()
    return client.get(f"/errands/{Errand.objects.last().pk}/").text


def test_from_an_empty_page_to_a_read_message(office, browse):
    enter_record(office.operator, "news", {"title": "古籍旧闻", "published": timezone.localdate()})
    page = browse("operator")
    page.goto("/alerts/")
    page.click("text=Watch a word")
    assert page.is_hidden("text=Times the usual number")
    page.fill("main [name=q]", "古籍")
    page.wait_for_selector("aside >> text=古籍旧闻")
    page.click("button:text('Save')")
    page.wait_for_selector("text=Nothing sent yet")

    enter_record(office.operator, "news", {"title": "古籍<b>新闻</b>"})
    analyse_all()
    check(timezone.now())
    page.goto("/inbox/")
    with page.expect_response("**/read/"):
        page.click("text=1 new")
    assert page.inner_text("main li a.title") == "古籍<b>新闻</b>"
    assert unread_count(office.operator) == 0
    page.click("text=Mark as unread")
    page.wait_for_selector(".unread-dot")


def test_a_channel_is_added_and_tested_in_place(office, browse, robots):
    robot, page = robots("feishu", secret="right"), browse("operator")
    beat(timezone.now())
    page.goto("/alerts/channels/add/")
    page.check("[value=feishu]")
    for name, value in (("name", "值班群"), ("address", robot.address), ("secret", "wrong")):
        page.fill(f"[name={name}]", value)

    def save_and_test():
        page.click("button:text('Save')")
        page.click("button:text('Send a test')")
        page.wait_for_selector("text=Working on it")
        work()

    save_and_test()
    page.wait_for_selector("text=refused the signature")
    page.click("a:text('Edit')")
    assert TOKEN not in page.content()
    page.fill("[name=secret]", "right")
    save_and_test()
    page.wait_for_selector("text=took the test message")
    assert len(robot.messages) == 1 and TOKEN not in str(list(AuditEntry.objects.values()))


REFUSED = {
    "no topic": ({"trigger": "topic"}, "Choose at least one topic"),
    "no words": ({"q": ""}, "Give the words to watch"),
    "no trouble": ({"trigger": "source"}, "Choose at least one trouble"),
    "nobody": ({"mail": ""}, "Choose at least one user"),
    "a bad address": ({"mail": "a@office.example 张三"}, "&quot;张三&quot; is not a mail address"),
    "a colleague's channel": ({"channels": 1}, "Select a valid choice"),
}


@pytest.mark.parametrize(("changes", "why"), REFUSED.values(), ids=REFUSED)
def test_a_refused_alert_keeps_what_was_typed(office, changes, why):
    Channel.objects.create(pk=1, owner=office.other, name="Private", kind="wecom")
    typed = {"trigger": "words", "q": "古籍", "mail": "a@office.example", "name": "古籍动态"} | changes
    answer = office.client("operator").post("/alerts/add/", typed).text
    assert (why in answer, 'value="古籍动态"' in answer, Alert.objects.count()) == (True, True, 0)


def test_addresses_are_taken_as_a_mail_program_copies_them(office):
    typed = "张三 <zhang@office.example>；li＠office.example, ZHANG@office.example\nwang@office.example"
    office.client().post("/alerts/add/", {"trigger": "negative", "mail": typed, "digest_hour": 0})
    alert = Alert.objects.get()
    assert [address.lower().partition("@")[0] for address in alert.recipients["mail"]] == ["zhang", "li", "wang"]
    assert (alert.digest_hour, alert.name) == (0, "Negative tone")


def test_a_filter_is_kept_whole_even_when_its_topic_is_gone(office, browse):
    topic, page = add_topic("古籍", Changes(keywords=["古籍"])), browse()
    page.goto(f"/alerts/add/?topic={topic.pk}&source={office.source.pk}&column=通知&since=2026-01-01")
    page.click("button:text('Save')")
    page.wait_for_selector("text=Column: 通知")
    saved = Alert.objects.get()
    assert (saved.trigger, saved.query) == ("topic", f"topic={topic.pk}&source=1&column=%E9%80%9A%E7%9F%A5")
    topic.delete()
    page.goto(f"/alerts/{saved.pk}/")
    page.click("button:text('Save')")
    page.wait_for_selector(".meta >> text=A deleted topic")
    assert Alert.objects.get().query == saved.query


def test_a_failure_shows_with_its_reason_and_is_retried(office, robots):
    robot, client = robots(), office.client("operator")
    robot.script = [Answer("", 502)]
    enqueue("key", {"channels": [robot.channel(office.operator).pk]}, Message("提醒"), office.operator)
    work()
    assert "haven&#x27;t arrived: 1" in client.get("/alerts/").text
    assert all("HTTP 502" in client.get(f"/alerts/{path}").text for path in ("channels/", "deliveries/?state=failed"))
    assert "HTTP 502" not in office.client("other").get("/alerts/deliveries/").text
    client.post("/alerts/deliveries/retry/", {"delivery": Delivery.objects.get().pk})
    work()
    assert (len(robot.messages), "HTTP 502" in client.get("/alerts/channels/").text) == (1, False)


def test_the_admin_sets_up_mail_and_tests_it(office, mail_servers):
    server, client = mail_servers("ssl"), office.client()
    typed = {"sender": SENDER, "host": "127.0.0.1", "port": server.port, "security": "ssl", "password": "wrong"}
    client.post("/office/mail/", typed)
    assert "refused the account or password" in outcome(client, "/office/mail/test/")
    client.post("/office/mail/", typed | {"password": PASSWORD})
    assert PASSWORD not in client.get("/office/mail/").text
    kept = typed | {"username": SENDER, "password": "", "sender_name": "采风"}
    assert "needed again" in client.post("/office/mail/", kept | {"host": "localhost"}).text
    assert "only the server&#x27;s name" in client.post("/office/mail/", kept | {"host": "smtp.example:465"}).text
    client.post("/office/mail/", kept)
    assert mail_server().sender_name == "采风"
    assert "went to b@office.example" in outcome(client, "/office/mail/test/", to="b@office.example")
    outcome(office.client("operator"), "/office/mail/test/", to="b@office.example")
    assert [mail["To"] for mail in server.mails] == ["b@office.example", "operator@office.example"]


def test_a_test_that_no_worker_takes_says_so_and_is_never_sent_late(office, robots):
    robot, client = robots(), office.client("operator")
    url = f"/alerts/channels/{robot.channel(office.operator).pk}/test/"
    assert "No worker is running" in client.post(url).text
    beat(timezone.now())
    client.post(url)
    Errand.objects.update(created=timezone.now() - timedelta(minutes=6))
    work()
    assert ("No result came" in client.get(f"/errands/{Errand.objects.get().pk}/").text, robot.log) == (True, [])


def test_marking_all_as_read_spares_what_came_since(office):
    client, to = office.client("reader"), {"users": [office.reader.pk]}
    shown = enqueue("first", to, Message("甲")).entries.get().pk
    enqueue("second", to, Message("乙"))
    client.post("/inbox/read/", {"up_to": shown})
    unread = client.get("/inbox/?unread=1").text
    assert ("甲" in unread, "乙" in unread) == (False, True)


@pytest.mark.parametrize("path", ["/alerts/", "/alerts/channels/", "/alerts/deliveries/", "/inbox/"])
def test_queries_do_not_grow_with_rows(office, path):
    def queries_with_more(names):
        for name in names:
            channel = Channel.objects.create(owner=office.operator, name=name, kind="wecom")
            to = {"users": [office.admin.pk], "channels": [channel.pk]}
            Alert.objects.create(owner=office.operator, name=name, trigger="words", query="source=1", recipients=to)
            enqueue(name, to, Message(name))
        with CaptureQueriesContext(connection) as queries:
            assert client.get(path).status_code == 200
        return len(queries)

    (client := office.client()).get(path)
    assert queries_with_more("a") == queries_with_more("bcde")


def test_a_topic_s_alert_is_named_after_the_topic(office):
    topic = Topic.objects.create(name="Rare books")
    office.client().post("/alerts/add/", {"trigger": "topic", "topic": topic.pk, "mail": "a@office.example"})
    assert Alert.objects.get().name == "Topic: Rare books"
