"""The form of a web search."""

from typing import Any

from django import forms

from caifeng.crawl.engines import ENGINES
from caifeng.crawl.web_search import WebSearch
from caifeng.store.schedules import FREQUENCIES
from caifeng.store.web_searches import known_engines, ready_engines
from caifeng.text.web_query import WebQuery
from caifeng.web.forms import DayField, Form
from caifeng.web.words import later, t

_REPEATS = [("", later("review.once")), *((name, later(f"source.{name}")) for name in FREQUENCIES)]


class SearchForm(Form):
    words = "review.form_"
    query = forms.CharField(widget=forms.TextInput({"type": "search"}))
    engines = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)
    days = forms.IntegerField(required=False, min_value=1, max_value=36500)
    since = DayField(required=False)
    until = DayField(required=False)
    every = forms.ChoiceField(required=False, choices=_REPEATS)

    def __init__(self, data: Any = None) -> None:
        self.ready = ready_engines()
        super().__init__(data, initial={"engines": self.ready})
        offered = [
            name for name in known_engines() if name in self.ready or not (name in ENGINES and ENGINES[name].is_api)
        ]
        field = self.fields["engines"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [(name, t(f"engine.name_{name}")) for name in offered]
        self.fields["query"].widget.attrs["placeholder"] = t("review.example")

    def clean(self) -> None:
        with self.showing_problems("query"):
            if "query" in self.cleaned_data:
                WebQuery.parse(self.cleaned_data["query"])
        if self.cleaned_data.get("engines") == []:
            self.add_error("engines", t("in_web.engine_none"))

    @property
    def search(self) -> WebSearch:
        values = self.cleaned_data
        return WebSearch(values["query"], tuple(values["engines"]), values["since"], values["until"], values["days"])
