"""Managing roles."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from caifeng.store.access import ADMIN, PERMISSIONS
from caifeng.store.audit import audit
from caifeng.store.models.accounts import Role
from caifeng.store.roles import all_roles, delete_role, role_name, save_role
from caifeng.web.forms import Form
from caifeng.web.pages import Request, confirmation, needs, posted, tell
from caifeng.web.words import language, later, t


class RoleForm(Form):
    words = "office."
    role_name = forms.CharField(max_length=100)
    permissions = forms.MultipleChoiceField(
        required=False,
        choices=[(name, later(f"office.may_{name}")) for name in PERMISSIONS],
        widget=forms.CheckboxSelectMultiple,
    )


@needs("manage")
def roles(request: Request) -> HttpResponse:
    known = all_roles()
    columns = [(role, role_name(role, language())) for role in known]
    rows = {name: [role.code == ADMIN or name in role.permissions for role in known] for name in PERMISSIONS}
    return render(request, "office/roles.html", {"columns": columns, "rows": rows})


@needs("manage")
def edit(request: Request, pk: int | None = None) -> HttpResponse:
    role = get_object_or_404(Role.objects.exclude(code=ADMIN), pk=pk) if pk else Role()
    name = role_name(role, language())
    form = RoleForm(posted(request), initial={"role_name": name, "permissions": role.permissions})
    form.fields["role_name"].disabled = bool(role.code)
    if form.is_valid():
        with form.showing_problems("role_name"):
            given = form.cleaned_data
            save_role(role, given["role_name"], given["permissions"])
            allowed = "; ".join(t(f"office.may_{name}") for name in role.permissions)
            audit(request.user, "office.did_save_role", name=given["role_name"], permissions=allowed or "—")
            tell(request, "web.saved")
            return redirect("roles")
    context = {"form": form, "heading": name or t("office.add_role"), "cancel": reverse("roles"), "role": role}
    return render(request, "office/role.html", context)


@require_POST
@needs("manage")
def delete(request: Request, pk: int) -> HttpResponse:
    role = get_object_or_404(Role, pk=pk, code=None)
    if page := confirmation(request, t("office.delete_role", name=role.name), t("web.delete"), reverse("roles")):
        return page
    delete_role(role)
    audit(request.user, "office.did_delete_role", name=role.name)
    return redirect("roles")
