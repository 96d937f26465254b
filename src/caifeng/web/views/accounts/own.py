"""What users change of their own account."""

from django.contrib.auth import logout, update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import redirect, render

from caifeng.records import Problem
from caifeng.store.accounts import delete_account, set_password
from caifeng.store.audit import audit
from caifeng.store.collecting import office_limits
from caifeng.store.logins import check_login
from caifeng.store.roles import role_name
from caifeng.web.forms import Form
from caifeng.web.pages import Request, address_of, back, posted, tell
from caifeng.web.views.accounts.forms import ChangePasswordForm, DeleteForm, ProfileForm, WatchedWordsForm
from caifeng.web.words import language, t


def account(request: Request) -> HttpResponse:
    role = role_name(request.user.role, language()) if request.user.role else ""
    return _edit(request, ProfileForm, "account", t("account.you_are", name=request.user.username, role=role))


def watched_words(request: Request) -> HttpResponse:
    return _edit(request, WatchedWordsForm, "watched-words")


def _edit(request: Request, kind: type[Form], route: str, lead: str = "") -> HttpResponse:
    user = request.user
    form = kind(posted(request), initial={name: getattr(user, name) for name in kind.base_fields})
    if not form.is_valid():
        return _page(request, form, lead=lead)
    for name, value in form.cleaned_data.items():
        setattr(user, name, value)
    user.save(update_fields=list(form.cleaned_data))
    if "email" in form.changed_data:
        audit(user, "account.did_change_email")
    tell(request, "web.saved")
    return back(request, route)


def change_password(request: Request) -> HttpResponse:
    form = ChangePasswordForm(posted(request))
    if _is_confirmed(request, form):
        with form.showing_problems("new_password"):
            set_password(request.user, form.cleaned_data["new_password"])
            update_session_auth_hash(request, request.user)
            audit(request.user, "account.did_change_password")
            tell(request, "account.password_changed")
            return redirect("account")
    return _page(request, form, button=t("account.change_password"))


def delete(request: Request) -> HttpResponse:
    form = DeleteForm(posted(request))
    if _is_confirmed(request, form):
        with form.showing_problems():
            delete_account(request.user, by=request.user)
            logout(request)
            tell(request, "account.deleted")
            return redirect("login")
    lead = t("account.delete_lead", name=request.user.username)
    return _page(request, form, lead=lead, button=t("account.delete"), style="danger")


def _is_confirmed(request: Request, form: Form) -> bool:
    if form.is_valid():
        password = form.cleaned_data["current_password"]
        try:
            check_login(request.user.username, password, address_of(request), office_limits())
        except Problem as problem:
            code = problem.note.code.replace("wrong_login", "wrong_password")
            form.add_error("current_password", t(code, **problem.note.values))
    return form.is_valid()


def _page(request: Request, form: Form, **context: str) -> HttpResponse:
    return render(request, "accounts/own.html", {"form": form, "heading": t("web.menu_account"), **context})
