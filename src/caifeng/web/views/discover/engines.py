"""The admin's settings for search engines."""

import os
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render

from caifeng.crawl.engines import ENGINES
from caifeng.crawl.options import ENGINE_VARIABLES, checked_engine_setting
from caifeng.store.audit import audit
from caifeng.store.collecting import save_engines, saved_engines
from caifeng.store.web_searches import ready_engines
from caifeng.web.forms import Form
from caifeng.web.pages import Request, needs, posted, tell
from caifeng.web.words import t

_KEY = "baidu_api_key"


def _address(name: str) -> forms.CharField:
    widget = forms.TextInput({"placeholder": ENGINES[name].usual_base or "https://search.example.org"})
    return forms.CharField(required=False, max_length=500, widget=widget)


class EnginesForm(Form):
    words = "review.engine_"
    searxng = _address("searxng")
    baidu_api_key = forms.CharField(
        required=False, max_length=500, widget=forms.PasswordInput({"autocomplete": "new-password"})
    )
    forget_key = forms.BooleanField(required=False)
    baidu_api = _address("baidu_api")
    baidu = _address("baidu")
    sogou = _address("sogou")
    bing = _address("bing")

    def __init__(self, data: Any, saved: dict[str, str]) -> None:
        super().__init__(data, initial=saved)
        if _KEY not in saved:
            del self.fields["forget_key"]
        for name, variable in ENGINE_VARIABLES.items():
            if os.environ.get(variable):
                self.fields[name].disabled = True
                self.fields[name].help_text = t("review.from_environment", variable=variable)

    def clean(self) -> None:
        values = self.cleaned_data
        for name in filter(values.get, ENGINE_VARIABLES):
            with self.showing_problems(name):
                values[name] = checked_engine_setting(name, values[name], str(self.fields[name].label))
        # A saved key must not follow its engine to an address that it wasn't given for.
        if not (values.get(_KEY) or values.get("forget_key") or "baidu_api" in self.changed_data):
            values[_KEY] = self.initial.get(_KEY, "")


@needs("manage")
def edit(request: Request) -> HttpResponse:
    form = EnginesForm(posted(request), saved_engines())
    if form.is_valid():
        save_engines({name: form.cleaned_data[name] for name in ENGINE_VARIABLES})
        audit(request.user, "review.did_set_engines")
        tell(request, "web.saved")
        return redirect("engine-settings")
    return render(request, "discover/engines.html", {"form": form, "is_ready": bool(ready_engines())})
