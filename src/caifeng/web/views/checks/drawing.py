"""The office's spot checks, and a new one."""

from typing import Any

from django import forms
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone, translation
from django.views.decorators.http import require_POST

from caifeng.store.access import editable
from caifeng.store.checks import Order, checkable, delete_check, draw, kinds_in
from caifeng.store.collecting import office_limits
from caifeng.store.models.checks import SpotCheck
from caifeng.web.filtering import Filtering
from caifeng.web.forms import Form
from caifeng.web.pages import Request, confirmation, needs, page_of, posted
from caifeng.web.rows import label_of
from caifeng.web.words import LOCALES, t

_USUAL_SIZE = 50
_USUAL_FIELDS = {
    "news": ("title", "published", "credit", "body"),
    "activity": ("name", "type", "start", "place", "presenters", "organizers"),
}


class OrderForm(Form):
    words = "check.form_"
    name = forms.CharField(max_length=200)
    size = forms.IntegerField(min_value=1)
    judged = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple)
    is_as_extracted = forms.BooleanField(required=False)

    def __init__(self, data: Any, kind: str, count: int, names: list[str]) -> None:
        name = t("check.first_name", kind=t(f"kind.{kind}"), day=timezone.localdate())
        initial = {"name": name, "size": min(count, _USUAL_SIZE), "judged": _USUAL_FIELDS.get(kind, names)}
        super().__init__(data, initial=initial)
        self.fields["judged"].choices = [(name, label_of(name)) for name in names]  # type: ignore[attr-defined]


def checks(request: Request) -> HttpResponse:
    counted = SpotCheck.objects.annotate(size=Count("sample"), done=Count("sample", filter=Q(sample__is_judged=True)))
    return render(
        request, "checks/list.html", {"page": page_of(request, counted.select_related("owner").order_by("-id"))}
    )


@needs("records")
def add(request: Request) -> HttpResponse:
    filtering = Filtering(request)
    counts, asked = kinds_in(filtering.wanted), request.GET.get("of", "")
    if not counts:
        return render(request, "checks/add.html", {"filtering": filtering})
    kind = asked if asked in counts else next(iter(counts))
    form = OrderForm(posted(request), kind, counts[kind], checkable(filtering.wanted, kind))
    if form.is_valid():
        with form.showing_problems("size"):
            given = dict(form.cleaned_data)
            order = Order(kind=kind, fields=given.pop("judged"), **given)
            scope = {name: _in_words(request, locale) for name, locale in LOCALES.items()}
            return redirect("sampled", draw(request.user, filtering.wanted, scope, order, office_limits()).pk, 1)
    kinds = [(name, count, filtering.link(of=name)) for name, count in counts.items()]
    return render(request, "checks/add.html", {"filtering": filtering, "form": form, "kind": kind, "kinds": kinds})


def _in_words(request: Request, locale: str) -> list[str]:
    """A sample drawn in Chinese may be quoted in English."""
    with translation.override(locale):
        return [chip.label for chip in Filtering(request).chips]


@require_POST
def delete(request: Request, pk: int) -> HttpResponse:
    check = get_object_or_404(editable(request.user, SpotCheck, "records"), pk=pk)
    question, cancel = t("check.delete_question", name=check.name), reverse("spot-check", args=[pk])
    if page := confirmation(request, question, t("web.delete"), cancel, t("check.delete_detail")):
        return page
    delete_check(request.user, check)
    return redirect("spot-checks")
