"""Finding the list in a sheet: its headings, its rows, and what each column holds."""

import re
from collections import Counter
from dataclasses import dataclass

from caifeng.tables.site_list.grid import Cell, Line, Sheet, column_letters
from caifeng.tables.site_list.vocabulary import heading_rank, is_comment, is_heading, is_remark, priority_of

_HEADINGS_WITHIN = 30  # lines from the top
_MISTYPED_ADDRESS = re.compile(r"//|www|http", re.I)


@dataclass(frozen=True, slots=True)
class Table:
    place: str
    lines: list[Line]
    roles: dict[str, int]  # the column of "url" and, if there is one, of "name", "group", "priority" and "settings"
    details: dict[int, str]  # the other columns' names
    has_headings: bool

    @property
    def is_plain_list(self) -> bool:
        addresses = [line[self.roles["url"]] for line in self.lines if line.has_address]
        bare = sum(bool(cell.link or not cell.found.rest) for cell in addresses)
        return self.has_headings or 2 * max(bare, len(addresses) - 1) >= len(self.lines)


def find_table(sheet: Sheet) -> Table | None:
    headings = _headings(sheet.lines)
    lines = [line for line in sheet.lines if _is_row(line, headings)]
    if (url := _address_column(lines, headings)) is None:
        return None
    if headings is None:
        lines = _without_titles(lines)
    roles = _named_roles(lines, headings, url) if headings else _guessed_roles(lines, url)
    return Table(sheet.place, lines, roles, _details(lines, headings, roles), headings is not None)


def _headings(lines: list[Line]) -> Line | None:
    """The line with the most known headings above the list; a title may mention an address, or be one such word."""
    candidates: list[tuple[int, Line]] = []
    for line in lines[:_HEADINGS_WITHIN]:
        if any(cell.found.addresses and not cell.found.rest for cell in line.cells) and candidates:
            break
        if not line.has_address and (known := sum(map(is_heading, line.texts))):
            candidates.append((known, line))
    best = max(reversed(candidates), key=lambda candidate: candidate[0], default=None)
    if best is None:
        return None
    known, line = best
    rows_above = sum(above.has_address for above in lines if above.number < line.number)
    return line if rows_above == 0 or (known > 1 and rows_above < 3) else None


def _is_row(line: Line, headings: Line | None) -> bool:
    if headings and (line.number <= headings.number or line.texts == headings.texts):
        return False
    first = line.texts[0] if line.texts else ""
    if is_comment(first):
        return False
    return line.has_address or not (is_remark(first) or all(map(_is_number, line.texts)))


def _without_titles(lines: list[Line]) -> list[Line]:
    """Above a list of several columns, a line with one value is a title."""
    first = next(index for index, line in enumerate(lines) if line.has_address)
    if len(lines[first].texts) == 1:
        return lines
    rows = [line for line in lines[:first] if len(line.texts) > 1 or _MISTYPED_ADDRESS.search("".join(line.texts))]
    return rows + lines[first:]


def _address_column(lines: list[Line], headings: Line | None) -> int | None:
    scores: Counter[int] = Counter()
    for line in lines:
        for column, cell in enumerate(line.cells):
            if cell.found.addresses:  # an address alone on its line says little about the columns
                scores[column] += _weight(cell) * min(len(line.texts), 2)
    if headings:
        columns = [column for column in scores if heading_rank(headings[column].text, "contact") is None]
        named = [column for column in columns if heading_rank(headings[column].text, "url") is not None]
        return max(sorted(named or columns), key=scores.__getitem__, default=None)
    return max(sorted(scores), key=scores.__getitem__, default=None)


def _weight(cell: Cell) -> int:
    return 1 + cell.found.explicit + 2 * (not cell.found.rest)


def _named_roles(lines: list[Line], headings: Line, url: int) -> dict[str, int]:
    roles = {"url": url}
    for role in ("group", "priority", "settings", "name"):
        ranks = {column: heading_rank(cell.text, role) for column, cell in enumerate(headings.cells)}
        ranked = [(rank, column) for column, rank in ranks.items() if rank is not None and column not in roles.values()]
        if ranked:
            roles[role] = min(ranked)[1]
    if "name" not in roles:  # under an unknown heading, only values that all differ are taken for names
        values = _columns(lines)
        names = [c for c in _wordy_columns(lines, roles) if c < url and 1 < len(set(values[c])) == len(values[c])]
        roles |= {"name": names[-1]} if names else {}
    return roles


def _guessed_roles(lines: list[Line], url: int) -> dict[str, int]:
    """Without headings, the order is taken to be name, address, group, priority."""
    roles = {"url": url}
    for column, values in _columns(lines).items():
        if column > url and 2 * sum(priority_of(value) is not None for value in values) >= len(values):
            roles.setdefault("priority", column)
    if (name := _guessed_name(lines, roles)) is not None:
        roles["name"] = name
    if groups := [column for column in _wordy_columns(lines, roles) if column > url]:
        roles["group"] = groups[0]
    return roles


def _guessed_name(lines: list[Line], roles: dict[str, int]) -> int | None:
    """Names differ from row to row, and stand next to the address, usually before it."""
    url, values, columns = roles["url"], _columns(lines), _wordy_columns(lines, roles)
    if before := [column for column in columns if column < url]:
        return max(before, key=lambda column: (len(set(values[column])), column))
    named_in_place = all(line[url].found.rest for line in lines if line.has_address)
    return columns[0] if columns and not named_in_place else None


def _wordy_columns(lines: list[Line], roles: dict[str, int]) -> list[int]:
    """Those without a role that hold words, rather than numbers, telephones or e-mail addresses."""
    return [
        column
        for column, values in _columns(lines).items()
        if column not in roles.values() and 2 * sum(map(_is_words, values)) > len(values)
    ]


def _details(lines: list[Line], headings: Line | None, roles: dict[str, int]) -> dict[int, str]:
    names: dict[int, str] = {}
    values, taken = _columns(lines), set()
    for column in sorted({*values, *range(len(headings.cells) if headings else 0)} - set(roles.values())):
        heading, letters = headings[column].text if headings else "", column_letters(column)
        counts_rows = heading_rank(heading, "serial") is not None if heading else column < roles["url"]
        if counts_rows and all(map(_is_number, values.get(column, ()))):
            continue
        if heading or column in values:
            names[column] = f"{heading} ({letters})" if heading in taken else heading or letters
            taken.add(names[column])
    return names


def _columns(lines: list[Line]) -> dict[int, list[str]]:
    """The values in each column that has any, on the lines that have an address and something more."""
    columns: dict[int, list[str]] = {}
    for line in lines:
        for column, cell in enumerate(line.cells if line.has_address and len(line.texts) > 1 else ()):
            if cell.text:
                columns.setdefault(column, []).append(cell.text)
    return dict(sorted(columns.items()))


def _is_words(text: str) -> bool:
    return "@" not in text and "://" not in text and any(map(str.isalpha, text))


def _is_number(text: str) -> bool:
    return text.strip("#.、()（）").replace(".", "").isdigit()
