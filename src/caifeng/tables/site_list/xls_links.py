"""The links in an .xls file's cells, which calamine doesn't read. Layouts are those of [MS-XLS] and [MS-CFB]."""

import struct
from collections import defaultdict
from collections.abc import Iterator

from caifeng.tables.site_list.grid import Links

_BEGIN = b"\x09\x08\x10\x00\x00\x06"  # opens the workbook's part, and each sheet's
_END, _SHEET, _FORMULA, _LINK = 0x000A, 0x0085, 0x0006, 0x01B8
_URL_MONIKER = bytes.fromhex("e0c9ea79f9bace118c8200aa004ba90b")
_HAS_ANCHOR = 0x08
_STRING_TOKEN, _HYPERLINK_CALL = b"\x17", b"\x67\x01"


def read_links(data: bytes) -> dict[str, Links]:
    """Each sheet's links, by the sheet's name."""
    stream = _workbook_stream(data)
    return {
        _short_string(body[6:]): _sheet_links(stream, int.from_bytes(body[:4], "little"))
        for kind, body in _records(stream, 0)
        if kind == _SHEET
    }


def _workbook_stream(data: bytes) -> bytes:
    """Join the workbook's sectors, which the container scatters among its own."""
    if (start := data.find(_BEGIN + b"\x05\x00")) < 0:
        return b""
    size = 4096 if data[30:31] == b"\x0c" else 512
    sectors = [data[offset : offset + size] for offset in range(size, len(data), size)]
    table = b"".join(sectors[number] for number in _numbers(data[76:512]) if number < len(sectors))
    following = dict(enumerate(_numbers(table)[: len(sectors)]))
    chain, sector = [], start // size - 1
    while sector in following:
        chain.append(sectors[sector])
        sector = following.pop(sector)  # taken out, so that a damaged chain can't loop
    return b"".join(chain)[start % size :]


def _numbers(data: bytes) -> tuple[int, ...]:
    return struct.unpack_from(f"<{len(data) // 4}I", data)


def _records(data: bytes, position: int) -> Iterator[tuple[int, bytes]]:
    if not data.startswith(_BEGIN, position):
        return
    while position + 4 <= len(data):
        kind, length = struct.unpack_from("<HH", data, position)
        if kind in (_END, 0):
            return
        yield kind, data[position + 4 : position + 4 + length]
        position += 4 + length


def _sheet_links(data: bytes, start: int) -> Links:
    links: Links = defaultdict(dict)
    for kind, body in _records(data, start):
        if kind == _LINK and _URL_MONIKER in body[32:]:
            row, _last_row, column = struct.unpack_from("<HHB", body)
            links[row][column] = _link_target(body)
        elif kind == _FORMULA and body[22:23] == _STRING_TOKEN and body.endswith(_HYPERLINK_CALL):
            row, column = struct.unpack_from("<HB", body)
            links[row][column] = _short_string(body[23:])
    return links


def _link_target(body: bytes) -> str:
    moniker = body.partition(_URL_MONIKER)[2]
    end = 4 + int.from_bytes(moniker[:4], "little")
    target = _terminated(moniker[4:end])
    return f"{target}#{_terminated(moniker[end + 4 :])}" if body[28] & _HAS_ANCHOR else target


def _terminated(data: bytes) -> str:
    return data.decode("utf-16-le", "replace").partition("\0")[0]


def _short_string(data: bytes) -> str:
    length, is_wide = int.from_bytes(data[:1]), int.from_bytes(data[1:2]) & 1
    return (
        data[2 : 2 + 2 * length].decode("utf-16-le", "replace") if is_wide else data[2 : 2 + length].decode("latin-1")
    )
