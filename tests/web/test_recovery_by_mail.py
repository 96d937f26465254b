import re

import pytest
from alert_kit import mailbox, text_of_mail  # noqa: F401
from kit import wait_until
from web_kit import PASSWORD

from caifeng.store.preferences import set_preference

NEW = "another long phrase"


@pytest.mark.parametrize("typed", ["reader", "Reader@office.example"])
def test_the_mailed_link_sets_a_password_once(office, mailbox, typed):  # noqa: F811
    set_preference("address", "https://caifeng.office.example")
    client = office.client("anonymous", "zh")
    answers = [client.post("/recover/", {"name_or_email": name}, follow=True) for name in ("nobody", typed)]
    assert len({re.search('class="notice good">(.*?)<', answer.text)[1] for answer in answers}) == 1
    wait_until(lambda: mailbox.mails)
    (mail,) = mailbox.mails
    path = re.search(r"https://caifeng\.office\.example(/\S+/)", text_of_mail(mail))[1]
    assert mail["To"] == "reader@office.example"
    assert client.post(path, {"new_password": NEW, "repeated": NEW}).url == "/"
    office.reader.refresh_from_db()
    assert (office.reader.check_password(NEW), office.reader.check_password(PASSWORD)) == (True, False)
    assert office.client("anonymous").get(path).status_code == 400
