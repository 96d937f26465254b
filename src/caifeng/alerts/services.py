"""Whatever else apprise reaches. It makes its own connections, outside the address policy, so it is the admin's."""

import logging

import apprise
from apprise.attachment.memory import AttachMemory

from caifeng.alerts.message import Message, as_plain_text
from caifeng.records import Problem

_NO_MENTIONS = str.maketrans("@<>", "＠＜＞")

for _name in ("apprise", "urllib3.connectionpool"):  # their log lines can hold the address
    logging.getLogger(_name).disabled = True


def is_known(address: str) -> bool:
    return apprise.Apprise.instantiate(address) is not None


def notify(address: str, message: Message) -> None:
    if (service := apprise.Apprise.instantiate(address)) is None:
        raise Problem("channel.unknown_service")
    file = message.attachment if service.attachment_support else None
    is_sent = apprise.Apprise(service).notify(
        title=message.title.translate(_NO_MENTIONS),
        body=(as_plain_text(message) or message.title).translate(_NO_MENTIONS),
        body_format=apprise.NotifyFormat.TEXT,
        attach=file and AttachMemory(content=file.content, name=file.name),  # type: ignore[no-untyped-call]
    )
    if not is_sent:
        raise Problem("delivery.service_failed", service=str(service.service_name))
