"""What the pages of briefings share."""

from io import BytesIO
from typing import Any

from django import forms
from django.http import FileResponse
from django.shortcuts import get_object_or_404

from caifeng.briefings.grouping import GROUPINGS
from caifeng.briefings.output import FORMATS, file_name
from caifeng.briefings.series import save_series
from caifeng.records import Problem
from caifeng.store.access import editable
from caifeng.store.models import User
from caifeng.store.models.briefings import NAME_LENGTH, Briefing, Recipe, Series
from caifeng.web.forms import Form
from caifeng.web.pages import Request
from caifeng.web.views.alerts.parts import radios
from caifeng.web.words import language, later, t

_SHAPES = {"summaries": ("digest", False), "full_text": ("digest", True), "catalogue": ("catalogue", False)}
_NEW = "new"


def draft_at(request: Request, pk: int) -> Briefing:
    """A page that was opened before the draft was issued gets the reason, and not a 404."""
    draft = get_object_or_404(editable(request.user, Briefing, "briefings").select_related("series"), pk=pk)
    if draft.issued:
        raise Problem("briefing.frozen")
    return draft


def as_download(content: bytes, title: str, format: str) -> FileResponse:
    return FileResponse(
        BytesIO(content), as_attachment=True, filename=file_name(title, format), content_type=FORMATS[format]
    )


def shape_of(recipe: Recipe) -> str:
    return "catalogue" if recipe.kind == "catalogue" else "full_text" if recipe.is_full_text else "summaries"


class LayoutForm(Form):
    words = "briefing_page."
    shape = radios(_SHAPES, "briefing_page.as_")
    grouping = forms.ChoiceField(choices=[(name, later(f"briefing_page.by_{name}")) for name in GROUPINGS])

    def __init__(self, data: Any, recipe: Recipe) -> None:
        super().__init__(data, initial={"shape": shape_of(recipe), "grouping": recipe.grouping})

    @property
    def layout(self) -> dict[str, Any]:
        kind, is_full_text = _SHAPES[self.cleaned_data["shape"]]
        return {"kind": kind, "is_full_text": is_full_text, "grouping": self.cleaned_data["grouping"]}


class WhichSeriesForm(Form):
    """One of the user's series, or the name of a new one."""

    words = "briefing_series."
    series = forms.ChoiceField()
    name = forms.CharField(required=False, max_length=NAME_LENGTH)
    unit = forms.CharField(required=False, max_length=NAME_LENGTH)

    def __init__(self, data: Any, user: User, chosen: int | None = None) -> None:
        self.user = user
        self.known = {str(series.pk): series for series in editable(user, Series, "briefings").order_by("name", "id")}
        last = Briefing.objects.filter(owner=user).order_by("-id").values_list("series", flat=True).first()
        first = next((str(pk) for pk in (chosen, last, *self.known) if str(pk) in self.known), _NEW)
        super().__init__(data, initial={"series": first})
        choices = [*((pk, series.name) for pk, series in self.known.items()), (_NEW, t("briefing_series.another"))]
        self.fields["series"].choices = choices  # type: ignore[attr-defined]
        self.fields["name"].widget.attrs["placeholder"] = t("briefing_paper.default_name")

    @property
    def chosen(self) -> Series | None:
        return self.known.get(self.cleaned_data["series"])

    def saved(self) -> Series:
        """A name that the user has already means that series."""
        name = self.cleaned_data["name"] or t("briefing_paper.default_name")
        new = Series(owner=self.user, name=name, unit=self.cleaned_data["unit"], language=language())
        return self.chosen or Series.objects.filter(owner=self.user, name=name).first() or save_series(self.user, new)
