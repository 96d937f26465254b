"""One change to a draft. The answer holds the parts of the page that it alters."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from caifeng.jobs.lessons import answer_lesson
from caifeng.records import Problem
from caifeng.store import lessons
from caifeng.store.collecting import office_limits
from caifeng.store.lesson_edits import Editor
from caifeng.store.shelves import open_page
from caifeng.web.pages import Request
from caifeng.web.views.teach.lessons import own_lesson, state
from caifeng.web.words import language, worded
from caifeng.wrappers.teaching.plan import Column
from caifeng.wrappers.values import TYPES

_LOCATORS = ("css", "xpath", "label")


class EditForm(forms.Form):
    """Sent by the page's script, and never shown."""

    action = forms.CharField()
    column = forms.IntegerField(required=False)
    first = forms.IntegerField(required=False, min_value=0)
    last = forms.IntegerField(required=False, min_value=0)
    text = forms.CharField(required=False)
    name = forms.CharField(required=False)
    by = forms.ChoiceField(required=False, choices=[(name, name) for name in _LOCATORS])
    attribute = forms.CharField(required=False)
    regex = forms.CharField(required=False)


@require_POST
def change(request: Request, pk: int) -> HttpResponse:
    draft, page = own_lesson(request, pk)
    region, form = open_page(draft.source_id, page, office_limits()), EditForm(request.POST)
    try:
        if not form.is_valid():
            raise Problem("teach.page_changed")
        with lessons.changing(draft) as plan:
            editor = Editor(draft, plan, page.key, region, language())
            added = _apply(editor, form.cleaned_data | {"names": request.POST.getlist("names")})
    except Problem as problem:
        return HttpResponse(worded(problem.note), "text/plain; charset=utf-8")
    answer_lesson(pk)
    draft.refresh_from_db()
    # After a renaming, the user may already be typing the next name.
    context = {"added": added, "keeps_columns": form.cleaned_data["action"] == "rename"}
    return render(request, "teach/changed.html", context | state(draft, page))


def _apply(editor: Editor, given: dict[str, Any]) -> Column | None:
    """Returns the column that is new, if one is."""
    column = editor.plan.column(given["column"]) if given["column"] else None
    first, text = given["first"] or 0, given["text"]
    match given["action"]:
        case "point":
            shown = editor.point(column, first, given["last"] or 0, text)
        case "picture":
            shown = editor.point_at_picture(column, first)
        case "value":
            shown = editor.type_value(column, text)
        case "link" if column:
            return editor.add_link(column)
        case _ if column:
            _change_column(editor, column, given)
            return None
        case _:
            _change_plan(editor, given)
            return None
    return None if column else shown


def _change_column(editor: Editor, column: Column, given: dict[str, Any]) -> None:
    match given["action"]:
        case "rename":
            editor.plan.rename(column, given["text"])
        case "type" if given["text"] in ("", *TYPES):
            editor.set_type(column, given["text"])
        case "widen":
            editor.widen(column)
        case "absent":
            editor.mark_absent(column)
        case "forget":
            editor.forget_example(column, given["first"] or 0)
        case "up" | "down":
            editor.plan.move(column, -1 if given["action"] == "up" else 1)
        case "remove":
            editor.plan.columns.remove(column)
        case _:
            raise Problem("teach.page_changed")


def _change_plan(editor: Editor, given: dict[str, Any]) -> None:
    text, by = given["text"], given["by"] or "css"
    match given["action"]:
        case "layout":
            editor.plan.set_layout(has_rows=text == "rows")
        case "write" if given["name"]:
            editor.write(given["name"], {by: text, "attribute": given["attribute"], "regex": given["regex"]})
        case "rows":
            editor.write_rows({by: text})
        case "file":
            editor.write_file(text.replace("\r\n", "\n") + "\n")
        case "address":
            editor.keep_to(text)
        case "dismiss":
            editor.lesson.offer = None
        case "take":
            editor.take_offered(given["names"])
        case _:
            raise Problem("teach.page_changed")
