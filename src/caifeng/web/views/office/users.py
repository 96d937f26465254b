"""Managing users."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from caifeng.store import accounts
from caifeng.store.audit import audit
from caifeng.store.models import User
from caifeng.store.models.accounts import Role
from caifeng.store.preferences import link_to, preference
from caifeng.store.roles import all_roles, built_in_role, role_name
from caifeng.web.forms import Form
from caifeng.web.pages import Request, confirmation, needs, page_of, posted, tell
from caifeng.web.views.accounts.recovery import reset_path
from caifeng.web.words import language, t


def _role_choices() -> list[tuple[int, str]]:
    return [(role.pk, role_name(role, language())) for role in all_roles()]


class UserForm(Form):
    words = "office."
    email = forms.EmailField(required=False, max_length=254)
    role = forms.TypedChoiceField(choices=_role_choices, coerce=lambda pk: Role.objects.get(pk=pk))


class NewUserForm(UserForm):
    field_order = ("username",)
    username = forms.CharField(max_length=150)


class KnownUserForm(UserForm):
    is_active = forms.BooleanField(required=False)


@needs("manage")
def users(request: Request) -> HttpResponse:
    page = page_of(request, User.objects.select_related("role").order_by("-is_waiting", "username"))
    rows = [(user, role_name(user.role, language()) if user.role else "") for user in page]
    return render(request, "office/users.html", {"page": page, "rows": rows, "registration": accounts.registration()})


@needs("manage")
def add(request: Request) -> HttpResponse:
    form = NewUserForm(posted(request), initial={"role": built_in_role("reader").pk})
    if form.is_valid():
        with form.showing_problems("username"):
            user = accounts.add_user(password=None, **form.cleaned_data)
            audit(request.user, "office.did_add_user", name=user.username)
            return _link_page(request, user)
    context = {"heading": t("office.add_user"), "lead": t("office.add_user_lead"), "button": t("web.add")}
    return render(request, "form_page.html", {"form": form, "cancel": reverse("users"), **context})


@needs("manage")
def edit(request: Request, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    form = KnownUserForm(
        posted(request), initial={"email": user.email, "role": user.role_id, "is_active": user.is_active}
    )
    if form.is_valid():
        with form.showing_problems():
            accounts.change_user(user, **form.cleaned_data)
            code = "office.did_change_user" if user.is_active else "office.did_disable_user"
            audit(request.user, code, name=user.username, role=role_name(form.cleaned_data["role"], language()))
            tell(request, "web.saved")
            return redirect("home" if user == request.user else "users")
    return render(
        request, "office/user.html", {"form": form, "heading": user.username, "cancel": reverse("users"), "pk": pk}
    )


@require_POST
@needs("manage")
def approve(request: Request, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    accounts.change_user(user, user.role or built_in_role("reader"), True, user.email)
    audit(request.user, "office.did_approve", name=user.username)
    tell(request, "office.approved", name=user.username)
    return redirect("users")


@require_POST
@needs("manage")
def new_link(request: Request, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    audit(request.user, "office.did_make_link", name=user.username)
    return _link_page(request, user)


def _link_page(request: Request, user: User) -> HttpResponse:
    path = reset_path(user)
    link = link_to(path) if preference("address") else request.build_absolute_uri(path)
    return render(request, "office/link.html", {"name": user.username, "link": link})


@require_POST
@needs("manage")
def delete(request: Request, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    question, detail = t("office.delete_user", name=user.username), t("account.delete_lead", name=user.username)
    if page := confirmation(request, question, t("account.delete"), reverse("users"), detail):
        return page
    accounts.delete_account(user, by=request.user)
    tell(request, "account.deleted")
    return redirect("users")
