"""The office's mail server."""

from dataclasses import asdict

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from caifeng.alerts.mail import PORTS, MailServer, mail_server, set_mail_server
from caifeng.store.access import may
from caifeng.store.audit import audit
from caifeng.web.forms import Form
from caifeng.web.pages import Request, confirmation, needs, posted, tell
from caifeng.web.views.alerts.errands import started
from caifeng.web.views.alerts.parts import checked_address, radios
from caifeng.web.words import later, t


class MailForm(Form):
    words = "mail.form_"
    sender = forms.CharField(max_length=254, widget=forms.EmailInput)
    sender_name = forms.CharField(required=False, max_length=100)
    host = forms.RegexField(
        r"^([\w.-]+|[\da-fA-F]*:[\da-fA-F]*:[\da-fA-F:]*)$",
        max_length=253,
        strip=True,
        error_messages={"invalid": later("mail.bad_host")},
    )
    port = forms.IntegerField(required=False, min_value=1, max_value=65535)
    security = radios(PORTS, "mail.security_")
    username = forms.CharField(required=False, max_length=254, widget=forms.TextInput({"autocomplete": "off"}))
    password = forms.CharField(required=False, widget=forms.PasswordInput({"autocomplete": "new-password"}))

    def clean_sender(self) -> str:
        return checked_address(self.cleaned_data["sender"])

    def server(self, saved: MailServer | None) -> MailServer:
        """The saved password is kept only for the same account on the same server."""
        given = self.cleaned_data
        given["port"] = given["port"] or PORTS[given["security"]]
        if given["password"]:
            given["username"] = given["username"] or given["sender"]
        elif saved and (saved.host, saved.username) == (given["host"], given["username"]):
            given["password"] = saved.password
        return MailServer(**given)


@needs("manage")
def edit(request: Request) -> HttpResponse:
    saved = mail_server()
    form = MailForm(posted(request), initial=asdict(saved) if saved else {"security": "ssl"})
    if saved and saved.password:
        form.fields["password"].widget.attrs["placeholder"] = t("channel.kept")
    if form.is_valid():
        server = form.server(saved)
        if server.password or not server.username:
            set_mail_server(server)
            audit(request.user, "mail.did_set", host=server.host, sender=server.sender)
            tell(request, "mail.saved")
            return redirect("mail-settings")
        form.add_error("password", t("mail.needs_password"))
    return render(request, "alerts/mail.html", {"form": form, "saved": saved is not None})


@require_POST
def test(request: Request) -> HttpResponse:
    """Only the admin chooses where it goes."""
    is_admin = may(request.user, "manage")
    if not (is_admin or may(request.user, "alerts")):
        raise PermissionDenied
    address = ((is_admin and request.POST.get("to", "").strip()) or request.user.email)[:254]
    audit(request.user, "mail.did_test", address=address)
    return started(request, "mail", address)


@require_POST
@needs("manage")
def delete(request: Request) -> HttpResponse:
    cancel = reverse("mail-settings")
    if page := confirmation(request, t("mail.delete"), t("web.delete"), cancel, t("mail.delete_detail")):
        return page
    set_mail_server(None)
    audit(request.user, "mail.did_delete")
    return redirect(cancel)
