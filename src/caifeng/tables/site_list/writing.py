"""Write a site list that reads back as it was."""

from collections.abc import Sequence
from io import BytesIO

from xlsxwriter import Workbook

from caifeng.messages import Language, say
from caifeng.tables.export.text import printable
from caifeng.tables.site_list.entries import SiteEntry

# The address comes first, because a row that starts with "#" is switched off.
_WIDTHS = {"url": 44, "name": 30, "group": 14, "priority": 9}


def site_list_workbook(entries: Sequence[SiteEntry], language: Language) -> bytes:
    details = list(dict.fromkeys(name for entry in entries for name in entry.details))
    own = [say(f"source.heading_{name}", language) for name in _WIDTHS]
    file = BytesIO()
    with Workbook(file, {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}) as book:
        sheet = book.add_worksheet(say("web.menu_sources", language))
        headings = [*own, *map(printable, details), say("source.heading_settings", language)]
        sheet.write_row(0, 0, headings, book.add_format({"bold": True}))
        for number, entry in enumerate(entries, 1):
            texts = (entry.url, entry.name, entry.group, *(entry.details.get(name, "") for name in details))
            for column, text in enumerate((*texts[:3], "", *texts[3:], entry.settings)):
                sheet.write_string(number, column, printable(text))
            sheet.write_number(number, 3, entry.priority)
        for column, width in enumerate([*_WIDTHS.values(), *[16] * len(details), 40]):
            sheet.set_column(column, column, width)
        sheet.freeze_panes(1, 0)
    return file.getvalue()
