"""Saved views: an address of the list, with a name."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from caifeng.store.models.reading import NAME_LENGTH
from caifeng.store.reading import delete_view, rename_view, save_view
from caifeng.web.filtering import Filtering, Names
from caifeng.web.forms import Form
from caifeng.web.pages import Request, confirmation, page_of, posted, tell
from caifeng.web.words import t


class ViewForm(Form):
    words = "browse.view_"
    name = forms.CharField(max_length=NAME_LENGTH, widget=forms.TextInput({"autofocus": True}))


def views(request: Request) -> HttpResponse:
    page = page_of(request, request.user.views.order_by("name"))
    names = Names()
    lines = [(view, Filtering(request, view.query, names=names)) for view in page]
    return render(request, "records/saved.html", {"page": page, "lines": lines})


def add(request: Request) -> HttpResponse:
    filtering = Filtering(request, path=reverse("records"))
    suggestion = t("browse.and").join(chip.label for chip in filtering.chips)[:NAME_LENGTH]
    form = ViewForm(posted(request), initial={"name": suggestion})
    if form.is_valid():
        with form.showing_problems("name"):
            view = save_view(request.user, form.cleaned_data["name"], filtering.link().partition("?")[2])
            tell(request, "browse.view_saved", name=view.name)
            return redirect(filtering.link())
    context = {"form": form, "heading": t("browse.save_view"), "lead": t("browse.view_lead")}
    return render(request, "form_page.html", context | {"cancel": filtering.link()})


def rename(request: Request, pk: int) -> HttpResponse:
    view = get_object_or_404(request.user.views, pk=pk)
    form = ViewForm(posted(request), initial={"name": view.name})
    if form.is_valid():
        with form.showing_problems("name"):
            rename_view(view, form.cleaned_data["name"])
            return redirect("saved-views")
    context = {"form": form, "heading": t("browse.rename"), "cancel": reverse("saved-views")}
    return render(request, "form_page.html", context)


@require_POST
def delete(request: Request, pk: int) -> HttpResponse:
    view = get_object_or_404(request.user.views, pk=pk)
    question, detail = t("browse.delete_view", name=view.name), t("browse.delete_view_detail")
    if asking := confirmation(request, question, t("web.delete"), reverse("saved-views"), detail):
        return asking
    delete_view(view)
    tell(request, "browse.view_deleted", name=view.name)
    return redirect("saved-views")
