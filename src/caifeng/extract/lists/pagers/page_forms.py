"""Ordinary forms that ask for a page: by a field that a script sets to its number, or by a button of their own."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from caifeng.extract.lists.pagers.anchors import is_disabled, says_next
from caifeng.extract.lists.pagers.controls import called_number, forward_calls
from caifeng.extract.lists.pagers.forms import enclosing_form, inputs, submitted
from caifeng.extract.lists.pagers.paging import ListPage, Paging
from caifeng.extract.outline import Box
from caifeng.extract.outline.scripts import ACTION, Called
from caifeng.extract.vocabulary import any_of, load

_WORDS = load("pagers")
_PAGE_FIELD = re.compile(rf"(?:^|[.$:\[]){any_of(_WORDS['page_fields'])}\]?$", re.I)
_NEXT_NAMES = frozenset(_WORDS["next_names"])
# `form.pageNo.value = n`, `getElementById("pageNo").value = n` or `$("#pageNo").val(n)`
_SET = re.compile(
    r"""(?<!\w)(\w{1,60}+)["'\])]{0,4}+(?:\[0\])?\.(?:value\s*+=(?!=)|val\((?!\)))\s*+["']?([\w$]{0,40})"""
)
_WORD = re.compile(r"\w+")


def scripted_field(page: ListPage) -> Paging | None:
    return next(filter(None, (_calling(page, control) for control in forward_calls(page))), None)


def submit_button(page: ListPage) -> Paging | None:
    if not page.rows or (page.strip and page.strip.is_last):
        return None
    for button in filter(_submits, page.outline.boxes):
        is_next = says_next(page, button) or (button.get("type") == "image" and button.is_named(_NEXT_NAMES))
        form = enclosing_form(button.node) if is_next and page.is_beside_list(button.start) else None
        if form and not is_disabled(button):
            name = button.get("name")
            is_picture = button.get("type").lower() == "image"  # it sends where it was clicked
            return submitted(
                page, form, {f"{name}.x": "1", f"{name}.y": "1"} if is_picture else {name: button.get("value")}
            )
    return None


def _submits(box: Box) -> bool:
    if box.tag not in ("input", "button") or not box.get("name"):
        return False
    return (box.get("type").lower() or ("submit" if box.tag == "button" else "text")) in ("submit", "image")


def _calling(page: ListPage, control: Box) -> Paging | None:
    functions = page.outline.functions
    called = functions.called(control.handler) or Called(control.handler, {})
    if "submit(" not in called.body:
        return None if called.body != control.handler else _by_unseen_script(page, control)
    action, number = functions.built(called, ACTION), str(called_number(control.handler))
    targets = {name for name, value in _SET.findall(called.body) if called.arguments.get(value, value) == number}
    for form in _likely_forms(page, control, called.body):
        if field := _field_among(form, targets) or _page_field(form):
            return submitted(page, form, _turned(page, control, field), action)
        if action:
            return submitted(page, form, {}, action)
    return None


def _by_unseen_script(page: ListPage, control: Box) -> Paging | None:
    """The function is in another file. A form around the pager that holds this page's number is what it submits."""
    form = enclosing_form(control.node)
    field = _page_field(form) if form and "__doPostBack" not in control.handler else None
    return submitted(page, form, _turned(page, control, field)) if form and field else None


def _turned(page: ListPage, control: Box, field: LexborNode) -> dict[str, str]:
    """The field with the number that the control calls for. A call that names none adds 1."""
    value = field.attrs.get("value") or ""
    current = int(value) if value.isdecimal() and len(value) < 7 else page.current or 1
    return {field.attrs.get("name") or "": str(called_number(control.handler) or current + 1)}


def _likely_forms(page: ListPage, control: Box, script: str) -> Iterator[LexborNode]:
    """The forms that the script names, and only failing that the others: a search box has a page field too."""
    forms, words = page.outline.page.tree.css("form"), set(_WORD.findall(script))
    named = [form for form in forms if not words.isdisjoint((form.attrs.get("id"), form.attrs.get("name")))]
    own = enclosing_form(control.node)
    yield from named or ([own] if own else forms)


def _field_among(form: LexborNode, targets: set[str]) -> LexborNode | None:
    for node in inputs(form):
        if not targets.isdisjoint([node.attrs.get("id"), *_WORD.findall(node.attrs.get("name") or "")[-1:]]):
            return node
    return None


def _page_field(form: LexborNode) -> LexborNode | None:
    return next((node for node in inputs(form) if _PAGE_FIELD.search(node.attrs.get("name") or "")), None)
