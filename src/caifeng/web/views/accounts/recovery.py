"""A forgotten password: a one-time link, by mail or from the admin."""

import logging
from threading import Thread

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.tokens import default_token_generator
from django.db import connection
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from caifeng.alerts.mail import is_configured, send_mail
from caifeng.messages import Language, say
from caifeng.store.accounts import set_password
from caifeng.store.audit import audit
from caifeng.store.collecting import office_limits
from caifeng.store.logins import count_try, forgive
from caifeng.store.models import User
from caifeng.store.preferences import link_to
from caifeng.web.pages import address_of, posted, tell
from caifeng.web.views.accounts.forms import NewPasswordForm, RecoverForm
from caifeng.web.views.errors import explained
from caifeng.web.words import language, t

logger = logging.getLogger(__name__)


def reset_path(user: User) -> str:
    return reverse("password-reset", args=[user.pk, default_token_generator.make_token(user)])


@login_not_required
def recover(request: HttpRequest) -> HttpResponse:
    if not is_configured():
        return render(request, "accounts/no_mail.html")
    form = RecoverForm(posted(request))
    if form.is_valid():
        with form.showing_problems():
            name = form.cleaned_data["name_or_email"]
            count_try("recover", name, address_of(request), office_limits())
            # Aside, so that the time of the answer doesn't tell who has an account.
            Thread(target=_mail_links, args=(name, language()), daemon=True).start()
            tell(request, "account.link_sent")
            return redirect("login")
    context = {"form": form, "heading": t("account.recover"), "button": t("account.send_link")}
    return render(request, "accounts/beside_login.html", context)


def _mail_links(name: str, language: Language) -> None:
    users = User.objects.filter(Q(username__iexact=name) | Q(email__iexact=name), is_active=True).exclude(email="")
    try:
        for user in users:
            text = say("account.mail_text", language, name=user.username, link=link_to(reset_path(user)))
            send_mail(user.email, say("account.mail_subject", language), text)
    except Exception:
        logger.exception("A link to set a password wasn't sent")
    finally:
        connection.close()


@login_not_required
def reset(request: HttpRequest, pk: int, token: str) -> HttpResponse:
    user = User.objects.filter(pk=pk, is_active=True).first()
    if user is None or not default_token_generator.check_token(user, token):
        return explained(request, 400, t("account.link_spent"))
    form = NewPasswordForm(posted(request))
    if form.is_valid():
        with form.showing_problems("new_password"):
            set_password(user, form.cleaned_data["new_password"])
            forgive(user)
            audit(user, "account.did_change_password")
            login(request, user)
            tell(request, "account.password_changed")
            return redirect("home")
    return render(request, "form_page.html", {"form": form, "heading": t("account.set_password", name=user.username)})
