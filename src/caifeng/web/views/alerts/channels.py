"""Group robots and other services."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from caifeng.alerts.channels import KINDS, editable_channels, kinds_for, last_deliveries, remove_channel, save_channel
from caifeng.alerts.mail import mail_server
from caifeng.alerts.recipients import usable_channels
from caifeng.store.models.alerts import KEYWORD_LENGTH, NAME_LENGTH, Channel
from caifeng.web.forms import Form
from caifeng.web.pages import Request, confirmation, needs, posted, tell
from caifeng.web.views.alerts.deliveries import head_of
from caifeng.web.views.alerts.errands import started
from caifeng.web.views.alerts.parts import note_of, radios
from caifeng.web.words import t

_SHOWN = ("kind", "name", "keyword", "is_shared")


class ChannelForm(Form):
    words = "channel.form_"
    kind = radios(KINDS, "channel.")
    name = forms.CharField(max_length=NAME_LENGTH)
    address = forms.CharField(max_length=2000, widget=forms.TextInput({"autocomplete": "off"}))
    secret = forms.CharField(required=False, max_length=200, widget=forms.TextInput({"autocomplete": "off"}))
    keyword = forms.CharField(required=False, max_length=KEYWORD_LENGTH)
    is_shared = forms.BooleanField(required=False)

    def keep_secrets_of(self, channel: Channel) -> None:
        """They are never shown, so an empty box means the saved one."""
        self.fields["address"].required = False
        for name in ("address", "secret"):
            if getattr(channel, name):
                self.fields[name].widget.attrs["placeholder"] = t("channel.kept")

    def fill(self, channel: Channel) -> None:
        given = self.cleaned_data
        for name in _SHOWN:
            setattr(channel, name, given[name])
        if given["address"] or given["secret"]:  # another robot doesn't have the old one's secret
            channel.address, channel.secret = given["address"] or channel.address, given["secret"]


@needs("alerts")
def channels(request: Request) -> HttpResponse:
    own, latest = set(editable_channels(request.user).values_list("id", flat=True)), last_deliveries()
    rows = [
        (channel, channel.pk in own, last := latest.get(channel.pk), last and note_of(last.error))
        for channel in usable_channels(request.user).select_related("owner")
    ]
    context = {"rows": rows, "sender": (server := mail_server()) and server.sender}
    return render(request, "alerts/channels.html", context | head_of(request))


@needs("alerts")
def edit(request: Request, pk: int | None = None) -> HttpResponse:
    channel = get_object_or_404(editable_channels(request.user), pk=pk) if pk else Channel(kind=KINDS[0])
    form = ChannelForm(posted(request), initial={name: getattr(channel, name) for name in _SHOWN})
    form.fields["kind"].choices = [(kind, t(f"channel.{kind}")) for kind in kinds_for(request.user)]  # type: ignore[attr-defined]
    if pk:
        form.keep_secrets_of(channel)
    heading = channel.name or t("channel.add")
    if form.is_valid():
        with form.showing_problems("address"):
            form.fill(channel)
            save_channel(request.user, channel)
            tell(request, "channel.saved", name=channel.name)
            return redirect("channels")
    return render(request, "alerts/channel.html", {"form": form, "channel": channel, "heading": heading})


@require_POST
@needs("alerts")
def test(request: Request, pk: int) -> HttpResponse:
    return started(request, "channel", get_object_or_404(usable_channels(request.user), pk=pk).pk)


@require_POST
@needs("alerts")
def delete(request: Request, pk: int) -> HttpResponse:
    channel = get_object_or_404(editable_channels(request.user), pk=pk)
    question = t("channel.delete", name=channel.name)
    if page := confirmation(request, question, t("web.delete"), reverse("channels"), t("channel.delete_detail")):
        return page
    remove_channel(request.user, channel)
    tell(request, "channel.removed", name=channel.name)
    return redirect("channels")
