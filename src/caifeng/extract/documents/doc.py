"""The main text of a Word 97-2003 file, with its tables. Structures and offsets are those of [MS-DOC].

Libraries for this format run a table's rows together, because only a paragraph's properties tell the end of a row
from an empty cell.
"""

import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from caifeng.extract.documents.flow import row_lines
from caifeng.extract.documents.source import Unreadable
from caifeng.extract.documents.text import tidy

_WORD_97 = 0xC0
_ENCRYPTED, _SECOND_TABLE = 0x0100, 0x0200
_TEXT_LENGTH, _PARAGRAPH_PAGES, _PIECES = 0x4C, 0x102, 0x1A2  # in the file information block
_ONE_BYTE_TEXT = 0x40000000
_PAGE = 512
_IN_TABLE, _ENDS_ROW = b"\x16\x24\x01", b"\x17\x24\x01"
_HUGE_PROPERTIES = b"\x46\x66"  # kept in another stream; only a row's are ever that large
_PARAGRAPH = re.compile("[^\r\x07]*[\r\x07]|[^\r\x07]+")
_FIELD_MARK = re.compile("([\x13\x14\x15])")
_PICTURE = re.compile("[\x01\x08]")


def table_stream_name(document: bytes) -> str:
    version, flags = struct.unpack_from("<H6xH", document, 2)
    if flags & _ENCRYPTED:
        raise Unreadable("encrypted")
    if version < _WORD_97:
        raise Unreadable("unsupported")
    return "1Table" if flags & _SECOND_TABLE else "0Table"


def read_doc(document: bytes, table: bytes) -> Iterator[str]:
    paragraphs = list(_paragraphs(document, table))
    whole = "".join(text for text, _ in paragraphs)
    if _PICTURE.search(whole) and not tidy(whole):
        raise Unreadable("scanned")
    cells: list[list[str]] = []
    lines: list[str] = []
    for text, properties in paragraphs:
        lines += filter(None, map(tidy, _without_field_codes(text).replace("\x1e", "-").splitlines()))
        if text == "\x07" and (_ENDS_ROW in properties or properties[2:4] == _HUGE_PROPERTIES):
            yield from row_lines(cells)
            cells = []
        elif text.endswith("\x07"):
            cells.append(lines)
            lines = []
        elif _IN_TABLE not in properties:
            yield from lines
            lines = []
    yield from row_lines([*cells, lines])


def _paragraphs(document: bytes, table: bytes) -> Iterator[tuple[str, bytes]]:
    """Each paragraph with its closing mark, and its properties."""
    runs = sorted(_property_runs(document, table))
    parts: list[str] = []
    for text, start, width in _pieces(document, table):
        for match in _PARAGRAPH.finditer(text):
            parts.append(match[0])
            if match[0].endswith(("\r", "\x07")):
                run = bisect_right(runs, start + (match.end() - 1) * width, key=lambda run: run[0]) - 1
                yield _paired("".join(parts)), runs[run][1] if run >= 0 else b""
                parts.clear()


def _pieces(document: bytes, table: bytes) -> Iterator[tuple[str, int, int]]:
    """Each stretch of the main text, where it lies, and its bytes a character."""
    length = min(struct.unpack_from("<I", document, _TEXT_LENGTH)[0], len(document))
    data, at = _structure(document, table, _PIECES), 0
    while data[at] == 1:  # formatting comes first
        at += 3 + struct.unpack_from("<H", data, at + 1)[0]
    count = (len(data) - at - 9) // 12
    edges = sorted(min(edge, length) for edge in struct.unpack_from(f"<{count + 1}I", data, at + 5))
    for index, (first, last) in enumerate(pairwise(edges)):
        (start,) = struct.unpack_from("<I", data, at + 9 + 4 * count + 8 * index + 2)
        if start & _ONE_BYTE_TEXT:
            start = (start ^ _ONE_BYTE_TEXT) // 2
            yield document[start : start + last - first].decode("cp1252", "replace"), start, 1
        else:  # unit by unit, so that offsets hold after a character that takes two
            yield "".join(map(chr, struct.unpack_from(f"<{last - first}H", document, start))), start, 2


def _property_runs(document: bytes, table: bytes) -> Iterator[tuple[int, bytes]]:
    """Where each run of paragraph properties starts, and the properties."""
    data = _structure(document, table, _PARAGRAPH_PAGES)
    count = (len(data) - 4) // 8
    for number in set(struct.unpack_from(f"<{count}I", data, 4 * count + 4)):
        page = document[number * _PAGE : (number + 1) * _PAGE]
        for index, start in enumerate(struct.unpack_from(f"<{page[-1]}I", page)):
            at = 2 * page[4 * page[-1] + 4 + 13 * index]
            yield start, _properties(page, at) if at else b""


def _properties(page: bytes, at: int) -> bytes:
    return page[at + 1 : at + 2 * page[at]] if page[at] else page[at + 2 : at + 2 + 2 * page[at + 1]]


def _structure(document: bytes, table: bytes, pointer: int) -> bytes:
    start, length = struct.unpack_from("<2I", document, pointer)
    return table[start : start + length]


def _paired(text: str) -> str:
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")


def _without_field_codes(text: str) -> str:
    """A field is its code, such as HYPERLINK "…", and then the result that is shown. Fields nest."""
    shown: list[str] = []
    in_code: list[bool] = []
    hidden = 0
    for part in _FIELD_MARK.split(text):
        if part == "\x13":
            in_code.append(True)
            hidden += 1
        elif part in ("\x14", "\x15") and in_code:
            hidden -= in_code.pop()
            in_code += [False] * (part == "\x14")
        elif not hidden:
            shown.append(part)
    return "".join(shown)
