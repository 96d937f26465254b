from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Event

import pytest
from alert_kit import add_user
from django.db import connection
from django.utils import timezone
from kit import Answer, Caifeng, wait_until

from caifeng.alerts.channels import remove_channel, save_channel
from caifeng.alerts.deliveries import BACKOFF_MINUTES, Message, deliveries_of, enqueue, retry, send_due, state_of
from caifeng.alerts.inbox import entries_of, mark_all_read, mark_read, unread_count
from caifeng.store.models import User
from caifeng.store.models.alerts import Channel, Delivery

THREE_PARTS = Message("简报", "\n".join(letter * 1200 for letter in "甲乙丙"))


def later(**span):
    return timezone.now() + timedelta(**span)


def states():
    return [state_of(delivery) for delivery in Delivery.objects.order_by("id")]


def test_a_key_is_sent_once_to_each_recipient(officer, mailbox, robots):
    robot = robots()
    addresses = ["a@library.example", "A@library.example", "b@library.example"]
    recipients = {"users": [officer.pk, 999], "mail": addresses, "channels": [robot.channel().pk, 999]}
    for _ in range(2):
        enqueue("key", recipients, Message("提醒"))
        send_due(later(hours=1))
    assert (unread_count(officer), len(mailbox.mails), len(robot.messages)) == (1, 2, 1)


def test_a_retry_begins_at_the_part_that_failed_even_if_the_channel_was_edited(officer, robots):
    robot = robots()
    robot.script = [None, Answer("", 502)]
    enqueue("key", {"channels": [(channel := robot.channel(officer)).pk]}, THREE_PARTS)
    send_due(later(seconds=0))
    send_due(later(seconds=50))
    assert (states(), len(robot.log)) == (["retrying"], 2)
    channel.keyword = "词" * 50
    save_channel(officer, channel)
    send_due(later(seconds=0))
    assert [text.splitlines()[1][0] for text in robot.texts] == ["甲", "乙", "丙"]
    assert states() == ["sent"]


def test_it_backs_off_gives_up_tells_the_owner_and_can_be_retried(officer, robots):
    robot, minutes = robots(), 0
    robot.script = [Answer("", 502)] * (len(BACKOFF_MINUTES) + 1)
    enqueue("key", {"channels": [robot.channel(officer).pk]}, Message("提醒"), officer)
    for tries, wait in enumerate((0, *BACKOFF_MINUTES)):
        minutes += wait + 0.25
        if tries:
            send_due(later(minutes=minutes - 0.75))
        assert len(robot.log) == tries
        send_due(later(minutes=minutes))
    assert states() == ["failed"]
    assert "HTTP 502" in entries_of(officer).get().notice.text
    stranger = add_user("colleague")
    assert retry(stranger, deliveries_of(stranger)) == 0
    assert retry(officer, deliveries_of(officer)) == 1
    send_due(later(days=1))
    assert (states(), len(robot.messages), retry(officer, deliveries_of(officer))) == (["sent"], 1, 0)


def test_one_bad_recipient_holds_up_no_other(mailbox, robots):
    broken, working = robots(), robots()
    broken.script = [Answer("", 502)]
    mailbox.refuse["gone@library.example"] = "450 Try later"
    channels = [broken.channel().pk, working.channel().pk]
    enqueue("key", {"mail": ["gone@library.example", "here@library.example"], "channels": channels}, Message("提醒"))
    send_due(timezone.now())
    assert states() == ["retrying", "sent", "retrying", "sent"]
    mailbox.refuse.clear()
    send_due(later(minutes=2))
    assert [mail["To"] for mail in mailbox.mails] == ["here@library.example", "gone@library.example"]


def test_workers_at_once_send_each_message_once_and_keep_the_rate(store, robots):
    robot, now = robots(), timezone.now()
    robot.clock = lambda: now.timestamp()
    channel = robot.channel()
    for number in range(30):
        enqueue(str(number), {"channels": [channel.pk]}, Message(f"第{number}条"))

    def work(moment):
        send_due(moment)
        connection.close()

    for _ in range(2):
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(work, [now := now + timedelta(minutes=2)] * 4))
    assert sorted(robot.texts) == sorted(f"**第{number}条**" for number in range(30))
    assert not robot.refusals


@pytest.mark.slow
def test_after_a_worker_is_killed_the_rest_is_sent_when_its_lease_ends(store, robots, tmp_path):
    robot, killed = robots(), Event()

    def never_answered():
        killed.wait(120)
        yield b""

    robot.script = [None, never_answered()]
    enqueue("key", {"channels": [robot.channel().pk]}, THREE_PARTS)
    with Caifeng(tmp_path).start("worker", CAIFENG_INTRANET="127.0.0.1", CAIFENG_LIMIT_WEBHOOK_SECONDS="99") as worker:
        try:
            wait_until(lambda: len(robot.log) == 2)
        finally:
            worker.kill()
    killed.set()
    send_due(later(minutes=5))
    assert len(robot.messages) == 1
    send_due(later(minutes=11))
    assert [text.splitlines()[1][0] for text in robot.texts] == ["甲", "乙", "丙"]


CHANGES = {
    "no longer shared": (lambda user, channel: Channel.objects.update(is_shared=False), "no_right"),
    "sender deactivated": (lambda user, channel: User.objects.filter(pk=user.pk).update(is_active=False), "no_right"),
    "channel deleted": (remove_channel, "channel_gone"),
}


@pytest.mark.parametrize(("change", "code"), CHANGES.values(), ids=CHANGES)
def test_rights_are_those_of_the_moment_of_sending(officer, robots, change, code):
    robot = robots()
    channel = robot.channel(add_user("colleague"), is_shared=True)
    enqueue("before", {"channels": [channel.pk]}, Message("提醒"), officer)
    send_due(timezone.now())
    enqueue("after", {"channels": [channel.pk]}, Message("提醒"), officer)
    change(officer, channel)
    send_due(timezone.now())
    assert (states(), len(robot.log)) == (["sent", "failed"], 1)
    assert Delivery.objects.last().error["code"] == f"delivery.{code}"


def test_each_user_has_their_own_unread_state(officer):
    colleague = add_user("colleague")
    notices = [enqueue(key, {"users": [officer.pk, colleague.pk]}, Message(key)) for key in "abc"]
    mark_read(officer, notices[0])
    assert (unread_count(officer), unread_count(colleague)) == (2, 3)
    mark_all_read(officer, up_to=entries_of(officer)[1].pk)
    assert [entry.notice.title for entry in entries_of(officer).filter(is_read=False)] == ["c"]
