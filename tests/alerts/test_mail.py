import pytest
from alert_kit import PASSWORD, text_of_mail
from django.utils import timezone

from caifeng.alerts.deliveries import Attachment, Item, Message, enqueue, send_due
from caifeng.alerts.mail import is_configured, send_mail, set_mail_server
from caifeng.messages import word
from caifeng.records import Problem

READER = "reader@library.example"


def refusal(to=READER):
    with pytest.raises(Problem) as caught:
        send_mail(to, "主题", "正文")
    assert PASSWORD not in word(caught.value.note, "zh") + word(caught.value.note, "en")
    return caught.value.note.code


@pytest.mark.parametrize("security", ["ssl", "starttls", "none"])
def test_mail_arrives(store, mail_servers, security):
    server = mail_servers(security).use(sender_name="采风, 信息科")
    send_mail(READER, "重设密码", "请打开这个链接。")
    (mail,) = server.to(READER)
    assert (mail["Subject"], text_of_mail(mail)) == ("重设密码", "请打开这个链接。\n")
    assert mail["From"].addresses[0].display_name == "采风, 信息科"


def test_without_settings_it_says_so(mailbox):
    assert is_configured()
    set_mail_server(None)
    assert not is_configured()
    assert refusal() == "mail.not_set_up"


MISTAKES = {
    "password": ("ssl", {"password": "login-password"}, "login_refused"),
    "sender": ("ssl", {"sender": "other@office.example"}, "sender_refused"),
    "ssl on a plain port": ("starttls", {"security": "ssl"}, "wrong_security"),
    "starttls not offered": ("none", {"security": "starttls"}, "wrong_security"),
}


@pytest.mark.parametrize(("security", "changes", "code"), MISTAKES.values(), ids=MISTAKES)
def test_each_mistake_in_the_settings_is_named(store, mail_servers, security, changes, code):
    server = mail_servers(security).use(**changes)
    assert refusal() == f"mail.{code}"
    assert not server.mails


@pytest.mark.parametrize("security", ["ssl", "starttls"])
def test_the_password_never_goes_to_a_server_that_cant_be_verified(store, mail_servers, security):
    server = mail_servers(security, is_trusted=False).use()
    assert refusal() == "mail.certificate"
    assert not server.logins


@pytest.mark.parametrize("address", ["nobody", "读者@library.example", "a@library.example\nBcc: b@library.example"])
def test_a_bad_address_is_refused(mailbox, address):
    assert refusal(address) == "mail.bad_address"


def test_a_sites_text_stays_text_in_the_subject_and_the_page(mailbox):
    title = "通知\r\nBcc: b@library.example =?utf-8?q?=0A?= <script>"
    items = (Item(title, 'https://library.example/"><b>', "<i>"), Item("脚本", "javascript:alert(1)"))
    file = Attachment("文化简报 第3期.docx", b"PK\x03\x04\xff")
    enqueue("key", {"mail": [READER]}, Message(title, title, attachment=file, items=items))
    send_due(timezone.now())
    (mail,) = mailbox.mails
    assert mail["Subject"].startswith("通知 Bcc:") and mail["Bcc"] is None
    assert not any(markup in text_of_mail(mail, "html") for markup in ("<script", "<b>", "<i>", "javascript"))
    assert [(part.get_filename(), part.get_content()) for part in mail.iter_attachments()] == [
        (file.name, file.content)
    ]
