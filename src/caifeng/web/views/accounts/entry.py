"""Setting up, registering, and logging in and out."""

from django import forms
from django.conf import settings
from django.contrib.auth import login, logout
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_POST

from caifeng.records import Problem
from caifeng.store import accounts
from caifeng.store.audit import audit
from caifeng.store.collecting import office_limits
from caifeng.store.logins import check_login, count_try
from caifeng.store.models import User
from caifeng.web.pages import address_of, back, posted, tell
from caifeng.web.views.accounts.forms import JoinForm, LoginForm, SetupForm
from caifeng.web.views.errors import explained
from caifeng.web.words import LANGUAGE_COOKIE, LOCALES, t

_YEAR = 365 * 24 * 3600


@login_not_required
def set_up(request: HttpRequest) -> HttpResponse:
    if accounts.admins().exists():
        return redirect("home")
    token = (request.POST.get("token") or request.GET.get("token", "")).strip()
    is_right = constant_time_compare(token, settings.SETUP_TOKEN)
    form = SetupForm(posted(request), initial={"token": token} if is_right else {})
    if is_right:
        form.fields["token"].widget = forms.HiddenInput()
    if form.is_valid():
        with form.showing_problems():
            if not is_right:
                raise Problem("account.wrong_token")
            user = accounts.add_first_admin(*_joining(form))
            audit(user, "account.did_set_up")
            login(request, user)
            return redirect("home")
    context = {"heading": t("account.set_up"), "lead": t("account.set_up_lead"), "button": t("account.create_admin")}
    return render(request, "form_page.html", {"form": form, **context})


@login_not_required
def log_in(request: HttpRequest) -> HttpResponse:
    if not accounts.admins().exists():
        return redirect("setup")
    if request.method == "GET" and request.user.is_authenticated:
        return back(request, "home")
    form = LoginForm(posted(request))
    if form.is_valid():
        with form.showing_problems():
            given = form.cleaned_data
            login(request, check_login(given["username"], given["password"], address_of(request), office_limits()))
            return back(request, "home")
    context = {"form": form, "may_register": accounts.registration() != "closed"}
    return render(request, "accounts/login.html", context | dict.fromkeys(("heading", "button"), t("account.log_in")))


@require_POST
def log_out(request: HttpRequest) -> HttpResponse:
    logout(request)
    return redirect("login")


@login_not_required
def join(request: HttpRequest) -> HttpResponse:
    if accounts.registration() == "closed":
        return explained(request, 403, t("account.registration_closed"))
    form = JoinForm(posted(request))
    if form.is_valid():
        with form.showing_problems():
            count_try("register", form.cleaned_data["username"], address_of(request), office_limits())
            user = accounts.register(*_joining(form))
            audit(user, "account.did_register")
            if user.is_waiting:
                tell(request, "account.registered_waiting")
                return redirect("login")
            login(request, user)
            return redirect("home")
    context = {"form": form, **dict.fromkeys(("heading", "button"), t("account.register"))}
    return render(request, "accounts/beside_login.html", context)


def _joining(form: JoinForm) -> tuple[str, str, str]:
    return form.cleaned_data["username"], form.cleaned_data["new_password"], form.cleaned_data["email"]


@login_not_required
@require_POST
def choose_language(request: HttpRequest) -> HttpResponse:
    response = back(request, "home")
    if (chosen := request.POST.get("language", "")) in LOCALES:
        response.set_cookie(LANGUAGE_COOKIE, chosen, max_age=_YEAR, samesite="Lax")
        User.objects.filter(pk=request.user.pk or 0).update(language=chosen)
    return response
