"""What is sent, whatever carries it."""

import re
from dataclasses import dataclass
from typing import cast

from caifeng.messages import Language
from caifeng.store.models import User
from caifeng.store.models.alerts import Notice
from caifeng.store.preferences import link_to

# Controls, lone surrogates, and the marks that turn text round.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str
    content: bytes


@dataclass(frozen=True, slots=True)
class Item:
    title: str
    url: str = ""
    detail: str = ""  # such as its source and date


@dataclass(frozen=True, slots=True)
class Message:
    """All of it is plain text: each channel adds its own markup."""

    title: str
    text: str = ""
    link: str = ""  # an address, or the path of a page of the web app
    attachment: Attachment | None = None  # goes by mail, WeCom and some of apprise's services
    items: tuple[Item, ...] = ()  # listed under the text
    language: Language = "zh"  # of the few words that a channel adds


def message_of(notice: Notice) -> Message:
    """As it is read outside the web app."""
    return Message(
        title=notice.title,
        text=notice.text,
        link=link_to(notice.link) if notice.link.startswith("/") else notice.link,
        attachment=None if notice.file is None else Attachment(notice.file_name, bytes(notice.file)),
        items=tuple(Item(*row) for row in notice.items),
        language=cast(Language, notice.language),
    )


def language_of(user: User | None) -> Language:
    return "en" if user and user.language == "en" else "zh"


def as_plain_text(message: Message) -> str:
    """Everything but the title."""
    items = (
        "\n".join(filter(None, (f"{number}. {item.title}", item.detail, web_address(item.url))))
        for number, item in enumerate(message.items, 1)
    )
    return "\n\n".join(filter(None, (message.text, *items, web_address(message.link))))


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def one_line(text: str, longest: int) -> str:
    line = " ".join(printable(text).split())
    return line if len(line) <= longest else f"{line[: longest - 1]}…"


def web_address(url: str) -> str:
    """Empty unless it is safe to link to."""
    return url if re.match(r"https?://", url, re.I) else ""
