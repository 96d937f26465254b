import re
from datetime import timedelta

import pytest
from alert_kit import TOKEN, add_user
from django.utils import timezone
from kit import Answer, as_json, redirect

from caifeng.alerts.channels import check_address, save_channel, send_test
from caifeng.alerts.deliveries import Attachment, Item, Message, enqueue, send_due
from caifeng.alerts.robots import dingtalk_sign, feishu_sign
from caifeng.messages import word
from caifeng.records import Problem
from caifeng.store.models.accounts import AuditEntry
from caifeng.store.models.alerts import Channel, Delivery
from caifeng.store.preferences import set_preference
from caifeng.store.roles import built_in_role

KINDS = ("wecom", "dingtalk", "feishu")


def send(channel, message, key="key"):
    enqueue(key, {"channels": [channel.pk]}, message)
    send_due(timezone.now())
    return Delivery.objects.last()


def refusal(user, channel):
    with pytest.raises(Problem) as caught:
        send_test(user, channel)
    assert all(TOKEN not in word(caught.value.note, language) for language in ("zh", "en"))
    return caught.value.note.code


def test_signatures_equal_the_worked_examples():
    assert dingtalk_sign("SECdemo", 1700000000000) == "lOvVf9TQCVugV68mGbSZCg0gzOl1SVjxWi1MyVZCUuA="
    assert feishu_sign("demo", 1700000000) == "8oT2n3SMKFfEnDoiwer8BUM/SjKLwe9SqoEIHlhDTKo="


@pytest.mark.parametrize("kind", KINDS)
def test_a_long_message_arrives_whole_in_signed_parts_that_each_hold_the_keyword(store, robots, kind):
    robot = robots(kind, secret="SEC+密钥/1", keyword="监测_1")
    items = tuple(Item(f"第{n}条" + "馆𠀀" * 40, f"https://library.example/{n}", "市图书馆") for n in range(40))
    paragraph = "".join(f'第{n}句"引文"。' for n in range(1100))
    assert send(robot.channel(), Message("本周动态", paragraph, items=items)).sent
    assert len(robot.texts) > 1 and not robot.refusals
    assert all(f"本周动态 ({n}/{len(robot.texts)})" in text for n, text in enumerate(robot.texts, 1))
    whole = "".join(robot.texts)
    assert re.findall(r"第(\d+)条", whole) == [str(n) for n in range(40)]
    assert re.findall(r"第(\d+)句", whole) == [str(n) for n in range(1100)]


@pytest.mark.parametrize("kind", KINDS)
def test_the_longest_title_address_and_keyword_still_fit(store, robots, kind):
    robot = robots(kind, keyword="𠀀" * 50)
    items = [Item("𠀀" * 999, f"https://library.example/{'a' * length}", "𠀀" * 999) for length in (2070, 9000)]
    assert send(robot.channel(), Message("𠀀" * 999, items=tuple(items))).sent
    assert "a" * 2070 in str(robot.messages)


@pytest.mark.parametrize("kind", KINDS)
def test_a_sites_text_brings_no_markup_and_mentions_nobody(store, robots, kind):
    robot = robots(kind)
    text = '@all <@all> <at user_id="all"></at> [点此](//x.example) **急** `a` &lt;b&gt;\n# 标题'
    items = (Item(text, "https://library.example/a)(b <@all>", text), Item("脚本", "javascript:alert(1)"))
    send(robot.channel(), Message(text, text, items=items))
    ours = r"^\*\*|\*\*$|\[(?=[^\[\]]*\]\(https)|\]\(https://library\.example/a%29%28b%20%3C%40all%3E\)"
    shown = re.sub(ours, "", robot.texts[0], flags=re.M)
    assert shown.count("点此") == 4
    assert not re.search(r"[@<>\[\]*`#]|&lt;", shown)
    assert "javascript" not in str(robot.messages)


def test_links_lead_to_the_article_and_to_the_web_app(store, robots):
    robot = robots()
    set_preference("address", "https://caifeng.example/")
    item = Item("讲座", "https://library.example/a.html", "市图书馆")
    send(robot.channel(), Message("提醒", "见 https://library.example/t_1.html。", "/inbox/", items=(item,)))
    assert robot.texts[0].splitlines() == [
        "**提醒**",
        "见",
        "[https://library.example/t＿1.html](https://library.example/t_1.html)",
        "。",
        "1. [讲座](https://library.example/a.html) 市图书馆",
        "[在采风中查看](https://caifeng.example/inbox/)",
    ]


def test_wecom_gets_the_file(store, robots):
    robot, file = robots(), Attachment("文化简报 第3期.docx", b"PK\x03\x04\r\n\xff\x00 word")
    assert send(robot.channel(), Message("简报", attachment=file)).sent
    assert robot.files == [(file.name, file.content)]


REFUSALS = {
    "dingtalk's secret": ("dingtalk", {"secret": "wrong"}, "guarded"),
    "dingtalk's keyword": ("dingtalk", {"keyword": ""}, "guarded"),
    "feishu's secret": ("feishu", {"secret": ""}, "bad_signature"),
    "feishu's keyword": ("feishu", {"keyword": ""}, "no_keyword"),
}


@pytest.mark.parametrize(("kind", "wrong", "code"), REFUSALS.values(), ids=REFUSALS)
def test_a_refusal_under_http_200_is_read_from_the_body(officer, robots, kind, wrong, code):
    robot = robots(kind, secret="right", keyword="监测")
    assert refusal(officer, robot.channel(**wrong)) == f"delivery.{code}"
    send_test(officer, robot.channel())
    assert len(robot.messages) == 1


@pytest.mark.parametrize("kind", KINDS)
def test_a_removed_robot_is_named_as_such(officer, robots, kind):
    robot = robots(kind)
    assert refusal(officer, robot.channel(address=f"{robot.address}0")) == "delivery.unknown_robot"


@pytest.mark.parametrize("answer", ["<html>登录</html>", as_json({}), as_json([0]), Answer("", 502), redirect("/next")])
def test_what_is_not_a_robots_yes_is_a_failure(officer, robots, answer):
    robot = robots()
    robot.script = [answer]
    assert refusal(officer, robot.channel()) == "delivery.not_a_robot"
    assert len(robot.log) == 1


def test_a_private_address_needs_the_admins_allow_list(officer, robots, monkeypatch):
    robot = robots()
    monkeypatch.delenv("CAIFENG_INTRANET")
    assert refusal(officer, robot.channel()) == "delivery.private"
    assert not robot.log


@pytest.mark.parametrize(("kind", "at_once"), [("wecom", 20), ("dingtalk", 20), ("feishu", 5)])
def test_two_channels_to_one_robot_share_its_rate(store, robots, kind, at_once):
    robot, now = robots(kind), timezone.now()
    robot.clock = lambda: now.timestamp()
    channels = [robot.channel().pk, robot.channel().pk]
    for number in range(13):
        enqueue(str(number), {"channels": channels}, Message(f"第{number}条"))
    send_due(timezone.now())
    assert len(robot.messages) == at_once
    for _ in range(6):
        send_due(now := now + timedelta(seconds=40))
    assert len(robot.messages) == 26
    assert not robot.refusals and not Delivery.objects.filter(failures__gt=0)


def test_dingtalk_is_left_alone_for_ten_minutes_once_it_says_too_many(officer, robots):
    robot, now = robots("dingtalk"), timezone.now()
    robot.script = [robot.reply(130101, "send too fast")]
    send(channel := robot.channel(), Message("提醒"))
    assert refusal(officer, channel) == "channel.busy"
    send_due(now + timedelta(minutes=9))
    assert len(robot.log) == 1
    send_due(now + timedelta(minutes=11))
    assert len(robot.messages) == 1


ADDRESSES = {
    "words": ("wecom", "我的机器人", "bad_address"),
    "a file": ("wecom", "file:///notes?key=1", "bad_address"),
    "a bad port": ("wecom", "https://robot.example:x/send?key=1", "bad_address"),
    "cut short": ("dingtalk", "https://oapi.dingtalk.com/robot/send", "no_token"),
    "another's": ("wecom", "https://open.feishu.cn/open-apis/bot/v2/hook/1", "other_kind"),
    "no service": ("apprise", "nosuch://robot.example", "unknown_service"),
}


@pytest.mark.parametrize(("kind", "address", "code"), ADDRESSES.values(), ids=ADDRESSES)
def test_a_bad_address_is_refused_before_it_is_saved(kind, address, code):
    with pytest.raises(Problem) as caught:
        check_address(kind, address)
    assert caught.value.note.code == f"channel.{code}"


def test_apprise_is_the_admins_alone(officer, serve, monkeypatch, caplog):
    monkeypatch.setenv("no_proxy", "*")
    caplog.set_level(1)
    site, admin = serve({"*": "ok"}), add_user("admin", "admin")
    channel = Channel(name="值班", kind="apprise", address=f"json://127.0.0.1:{site.server_port}/{TOKEN}")
    with pytest.raises(Problem, match="admin_only"):
        save_channel(officer, channel)
    save_channel(admin, channel)
    assert send(channel, Message("提醒", "@everyone", attachment=Attachment("a.txt", b"12345678"))).sent
    assert all(part in site.log[0].body for part in (b"\\uff20everyone", b"a.txt"))
    site.pages["*"] = Answer("no", 500)
    assert refusal(admin, channel) == "delivery.service_failed"
    admin.role = built_in_role("operator")
    admin.save()
    assert send(channel, Message("提醒"), "later").error["code"] == "channel.admin_only"
    logged = [record.getMessage() for record in caplog.records]
    assert TOKEN not in str(logged) + str(list(AuditEntry.objects.values()))
