"""Read the list of sites that a person keeps in a spreadsheet or a text file."""

from pathlib import Path

from caifeng.limits import DEFAULTS, Limits
from caifeng.records import Problem
from caifeng.tables.site_list.entries import SiteEntry, SiteList, collect
from caifeng.tables.site_list.grid import Sheet, check_limit
from caifeng.tables.site_list.layout import find_table
from caifeng.tables.site_list.text import read_text
from caifeng.tables.site_list.workbook import is_workbook, read_workbook

__all__ = ["SiteEntry", "SiteList", "parse_site_list", "read_site_list"]


def read_site_list(path: Path, limits: Limits = DEFAULTS) -> SiteList:
    """Return the list's sites and a note for each bad row; raise `Problem` if the whole file is unusable."""
    return parse_site_list(_read(path, limits), path.name, limits)


def parse_site_list(data: bytes, name: str, limits: Limits = DEFAULTS) -> SiteList:
    tables = [table for sheet in _sheets(data, name, limits) if (table := find_table(sheet))]
    # Beside a sheet that is plainly a list, one that merely mentions an address is a page of notes.
    tables = [table for table in tables if table.is_plain_list] or tables
    check_limit(name, "site_list_rows", sum(len(table.lines) for table in tables), limits)
    site_list = collect(tables)
    if not site_list.entries:
        raise Problem("site_list.no_addresses", file=name)
    return site_list


def _sheets(data: bytes, name: str, limits: Limits) -> list[Sheet]:
    # The content decides, as many a ".xls" is really text, and many a ".csv" a workbook.
    return read_workbook(data, name, limits) if is_workbook(data) else [read_text(data, name, limits)]


def _read(path: Path, limits: Limits) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limits.upload_bytes + 1)
    except FileNotFoundError:
        raise Problem("site_list.missing", file=str(path)) from None
    except OSError as error:
        raise Problem("site_list.unopenable", file=str(path), reason=error.strerror) from error
    check_limit(path.name, "upload_bytes", len(data), limits)
    return data
