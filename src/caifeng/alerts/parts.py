"""A message as lines that a chat shows as they are, and in parts that a robot will take."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from urllib.parse import quote

from caifeng.alerts.message import Message, one_line, web_address
from caifeng.messages import say
from caifeng.store.models.alerts import KEYWORD_LENGTH

# Full-width twins, since the chats' kinds of Markdown share no way to escape.
_INERT = str.maketrans("[]<>*_`#@\\~|", "［］＜＞＊＿｀＃＠＼～｜")
_ENTITY = re.compile(r"&(?=#?\w{1,32};)")
_ADDRESS = re.compile(r"(https?://[!#-;=?-~]+)")
_LONGEST_ADDRESS = 2100
_WIDEST = "\U00020000"  # four bytes


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    url: str = ""
    before: str = ""
    after: str = ""


@dataclass(frozen=True, slots=True)
class Part:
    title: str
    lines: tuple[Line, ...]


def split(message: Message, keyword: str, fits: Callable[[Part], bool]) -> list[Part]:
    """The cuts leave room for any keyword, so a message that is half sent keeps them when its channel is put right."""
    title = _inert(one_line(message.title, 100))
    room = (Line(_WIDEST * KEYWORD_LENGTH),)
    groups = _packed(list(_lines(message)), lambda lines: fits(Part(f"{title} (999/999)", (*lines, *room))))
    footer = (Line(keyword),) if keyword else ()
    return [
        Part(f"{title} ({number}/{len(groups)})" if len(groups) > 1 else title, (*lines, *footer))
        for number, lines in enumerate(groups, 1)
    ]


def _inert(text: str) -> str:
    return _ENTITY.sub("＆", text).translate(_INERT)


def _lines(message: Message) -> Iterator[Line]:
    for paragraph in message.text.splitlines():
        for index, piece in enumerate(_ADDRESS.split(paragraph)):
            if index % 2:
                yield Line(_inert(one_line(piece, 60)), _linkable(piece))
            elif piece.strip():
                yield Line(_inert(piece.strip()))
    for number, item in enumerate(message.items, 1):
        title, detail = _inert(one_line(item.title, 120)), _inert(one_line(item.detail, 100))
        yield Line(title, _linkable(item.url), f"{number}. ", detail and f" {detail}")
    if link := _linkable(message.link):
        yield Line(say("delivery.open", message.language), link)


def _linkable(url: str) -> str:
    """With nothing left in it that could end a Markdown link."""
    quoted = quote(web_address(url), safe="%/:?#&=+,;!$")
    return quoted if len(quoted) <= _LONGEST_ADDRESS else ""


def _packed(lines: list[Line], fits: Callable[[list[Line]], bool]) -> list[list[Line]]:
    groups: list[list[Line]] = [[]]
    for line in (piece for whole in lines for piece in _pieces(whole, fits)):
        if fits([*groups[-1], line]):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _pieces(line: Line, fits: Callable[[list[Line]], bool]) -> list[Line]:
    if len(line.text) < 2 or fits([line]):
        return [line]
    middle = len(line.text) // 2
    cut = line.text.rfind("。", middle // 2, middle) + 1 or middle
    first, second = replace(line, text=line.text[:cut], after=""), replace(line, text=line.text[cut:], before="")
    return [*_pieces(first, fits), *_pieces(second, fits)]
