"""Finding web addresses among other words."""

import re
from typing import NamedTuple

from caifeng.tables.site_list.vocabulary import WORDS
from caifeng.urls import typed_address

_BREAK = re.compile(
    r"""(
        [\s，；、（）【】《》<>|"“”]+
      | [,;:：](?=https?:|www\.)(?<!=.)     # before a second address, or after a label
      | \((?=https?:|www\.|[^\x00-\x7f])    # a bracket around the address, or around a remark
      | (?<=[\u4e00-\u9fff])(?:[:：]|(?=https?:|www\.))  # straight after a Chinese name
    )""",
    re.I | re.X,
)
_EXPLICIT = re.compile(r"https?://|www\.")
_HOST = re.compile(r"(?:https?://)?([^/:]*)")
_AROUND_A_NAME = ' ,;:：，；、|-–—=\t"“”<>'
_EMPTY_BRACKETS = re.compile(r"[（(【\[<]\s*[）)】\]>]?\s*$")
_LONGEST_TEXT = 10_000


class Found(NamedTuple):
    addresses: list[str]
    explicit: bool  # with a scheme or "www.", and so more than a word with a dot in it
    rest: str  # the other words


def find_addresses(text: str) -> Found:
    pieces = _BREAK.split(text[:_LONGEST_TEXT])
    found = {index: address for index, piece in enumerate(pieces) if (address := _address(piece))}
    explicit = {index: address for index, address in found.items() if _EXPLICIT.match(address)}
    if explicit and any(piece.strip() and index not in found for index, piece in enumerate(pieces) if index % 2 == 0):
        found = explicit  # "St.Mary" is part of a name when a plainer address follows
    rest = "".join(piece for index, piece in enumerate(pieces) if index not in found)
    return Found(list(found.values()), bool(explicit), _EMPTY_BRACKETS.sub("", rest).strip(_AROUND_A_NAME))


def _address(piece: str) -> str | None:
    if not any(mark in piece for mark in ".:。．：") or not (address := typed_address(_unbracketed(piece))):
        return None
    host = _HOST.findall(address)[0].rstrip(".")
    ending = host.rpartition(".")[2]
    if not (ending.isascii() or ending in WORDS["chinese_domains"]):  # "1.市图书馆" is a numbered name
        return None
    return None if ending in WORDS["file_endings"] and "://" not in address else address


def _unbracketed(piece: str) -> str:
    piece = piece.lstrip("([") if not piece.startswith("[:") else piece
    return piece.rstrip(")") if "(" not in piece else piece
