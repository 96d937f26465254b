"""Series: the masthead, the closing lines and the count."""

from django import forms
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from caifeng.briefings.issuing import masthead_of
from caifeng.briefings.paper import Contents, lay_out
from caifeng.briefings.series import remove_series, save_series
from caifeng.briefings.spans import today_for
from caifeng.store.access import editable
from caifeng.store.models.briefings import NAME_LENGTH, Series, WordTemplate
from caifeng.web.forms import Form
from caifeng.web.pages import Request, back, confirmation, needs, page_of, posted, tell
from caifeng.web.words import language, t

_MOST = 100_000


class SeriesForm(Form):
    words = "briefing_series."
    name = forms.CharField(max_length=NAME_LENGTH)
    unit = forms.CharField(required=False, max_length=NAME_LENGTH)
    superiors = forms.CharField(required=False, max_length=1000)
    peers = forms.CharField(required=False, max_length=1000)
    subordinates = forms.CharField(required=False, max_length=1000)
    copies = forms.IntegerField(required=False, min_value=1, max_value=_MOST)
    earlier_number = forms.IntegerField(required=False, min_value=0, max_value=_MOST)
    earlier_total = forms.IntegerField(required=False, min_value=0, max_value=_MOST)
    template_id = forms.TypedChoiceField(required=False, coerce=int, empty_value=None)
    language = forms.ChoiceField(choices=[("zh", "中文"), ("en", "English")])
    has_official_fonts = forms.BooleanField(required=False)

    def fill(self, series: Series, year: int) -> None:
        for name, value in self.cleaned_data.items():
            setattr(series, name, value)
        series.earlier_year, series.earlier_number = year, series.earlier_number or 0
        series.earlier_total = max(series.earlier_total or 0, series.earlier_number)


@needs("briefings")
def series(request: Request) -> HttpResponse:
    rows = editable(request.user, Series, "briefings").select_related("template", "owner").defer("template__content")
    issues = Count("briefings", filter=Q(briefings__issued__isnull=False))
    page = page_of(request, rows.annotate(issues=issues).order_by("name", "id"))
    return render(request, "briefings/series_list.html", {"page": page})


@needs("briefings")
def edit(request: Request, pk: int | None = None) -> HttpResponse:
    user, today = request.user, today_for(request.user)
    new = Series(owner=user, language=language())
    series = get_object_or_404(editable(user, Series, "briefings"), pk=pk) if pk else new
    initial = {name: getattr(series, name) or None for name in SeriesForm.base_fields}
    if series.earlier_year != today.year:
        del initial["earlier_number"]
    form = SeriesForm(posted(request), initial=initial)
    templates = WordTemplate.objects.order_by("name", "id").values_list("id", "name")
    form.fields["template_id"].choices = [("", t("briefing_word.ours")), *templates]  # type: ignore[attr-defined]
    context = {"form": form, "series": series, "heading": series.name or t("briefing_series.add")}
    if form.is_valid():
        with form.showing_problems("name"):
            form.fill(series, today.year)
            save_series(user, series)
            tell(request, "briefing_series.saved", issue=lay_out(masthead_of(series, today), Contents([]))["title"])
            return back(request, "briefing-series")
    return render(request, "briefings/series.html", context)


@require_POST
@needs("briefings")
def delete(request: Request, pk: int) -> HttpResponse:
    series = get_object_or_404(editable(request.user, Series, "briefings"), pk=pk)
    question, cancel = t("briefing_series.delete", name=series.name), reverse("briefing-series")
    detail = t("briefing_series.delete_detail", drafts=series.briefings.count(), plans=series.plans.count())
    if page := confirmation(request, question, t("web.delete"), cancel, detail):
        return page
    remove_series(request.user, series)
    return redirect(cancel)
