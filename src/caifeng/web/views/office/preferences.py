"""The office's own settings."""

import re

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render

from caifeng.store.accounts import REGISTRATION, registration
from caifeng.store.audit import audit
from caifeng.store.preferences import preference, set_preference
from caifeng.web.forms import Form
from caifeng.web.pages import Request, needs, posted, tell
from caifeng.web.words import later, t


class OfficeForm(Form):
    words = "office."
    registration = forms.ChoiceField(
        choices=[(name, later(f"office.registration_{name}")) for name in REGISTRATION], widget=forms.RadioSelect
    )
    address = forms.CharField(required=False, max_length=200)

    def clean_address(self) -> str:
        address: str = self.cleaned_data["address"].rstrip("/")
        if address and not re.fullmatch(r"https?://[^\s/?#@]+", address):
            raise forms.ValidationError(t("office.bad_address"))
        return address


@needs("manage")
def edit(request: Request) -> HttpResponse:
    form = OfficeForm(posted(request), initial={"registration": registration(), "address": preference("address", "")})
    if form.is_valid():
        for name in form.changed_data:
            set_preference(name, value := form.cleaned_data[name])
            shown = t(f"office.registration_{value}") if name == "registration" else value
            audit(request.user, f"office.did_set_{name}", value=shown)
        tell(request, "web.saved")
        return redirect("office-settings")
    return render(request, "office/settings.html", {"form": form, "heading": t("web.menu_users")})
