"""ASP.NET, which turns a page by posting the whole form back with the name of what was clicked."""

import re

from caifeng.extract.lists.pagers.controls import forward_calls
from caifeng.extract.lists.pagers.forms import enclosing_form, submitted
from caifeng.extract.lists.pagers.paging import ListPage, Paging

# Inside `setTimeout('…')`, as a drop-down has it, the quotes are escaped.
_ARGUMENT = r"""\s*+\\?["']([^"'\\]{0,300}+)\\?["']\s*+"""
_CALL = re.compile(rf"(?:__doPostBack|WebForm_PostBackOptions)\({_ARGUMENT},{_ARGUMENT}")


def link(page: ListPage) -> Paging | None:
    for control in forward_calls(page):
        if event := event_fields(f"{control.get('href')};{control.get('onclick')}"):
            form = enclosing_form(control.node) or page.outline.page.tree.css_first("form:has([name=__VIEWSTATE])")
            return submitted(page, form, event) if form else None
    return None


def event_fields(handler: str) -> dict[str, str]:
    """The fields that a handler's postback sets, if it makes one."""
    call = _CALL.search(handler)
    return {"__EVENTTARGET": call[1], "__EVENTARGUMENT": call[2]} if call else {}
