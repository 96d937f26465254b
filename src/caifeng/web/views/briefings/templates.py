"""Word templates: ours to start from, and the office's own."""

from pathlib import PurePath

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from caifeng.briefings.paper import KINDS
from caifeng.briefings.series import add_template, remove_template
from caifeng.briefings.word.chinese_names import VALUES
from caifeng.messages import catalogue
from caifeng.store.access import editable, may_edit
from caifeng.store.collecting import office_limits
from caifeng.store.models.briefings import NAME_LENGTH, WordTemplate
from caifeng.web.forms import FileField, Form
from caifeng.web.pages import Request, confirmation, needs, posted, tell
from caifeng.web.views.briefings.parts import as_download
from caifeng.web.words import language, t


class UploadForm(Form):
    words = "briefing_word."
    file = FileField()


@needs("briefings")
def templates(request: Request) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    form.fields["file"].widget.attrs["accept"] = ".docx"
    if form.is_valid():
        with form.showing_problems("file"):
            file = form.cleaned_data["file"]
            template = add_template(request.user, PurePath(file.name).stem[:NAME_LENGTH], file.read())
            tell(request, "briefing_word.uploaded", name=template.name)
            return redirect("word-templates")
    known = WordTemplate.objects.defer("content").select_related("owner").prefetch_related("series").order_by("-id")
    rows = [(template, may_edit(request.user, template.owner_id, "briefings")) for template in known]
    return render(request, "briefings/templates.html", {"form": form, "rows": rows, **_placeholders()})


def _placeholders() -> dict[str, list[tuple[str, str]]]:
    """`item__title` is the entry of `item.title`."""
    meanings = {name.replace("__", "."): entry[language()] for name, entry in catalogue("briefing_placeholder").items()}
    chinese = VALUES if language() == "zh" else {}
    return {
        "placeholders": [(f"{{{{ {name} }}}}", meaning) for name, meaning in meanings.items()],
        "in_chinese": [(f"{{{{{word}}}}}", meanings[name]) for word, name in chinese.items()],
    }


@needs("briefings")
def ours(request: Request) -> HttpResponseBase:
    from caifeng.briefings.word.builtin import builtin_template

    return _file(request, builtin_template(language()), t("briefing_word.ours_file"))


@needs("briefings")
def download(request: Request, pk: int) -> HttpResponseBase:
    template = get_object_or_404(WordTemplate, pk=pk)
    return _file(request, bytes(template.content), template.name)


def _file(request: Request, template: bytes, name: str) -> HttpResponseBase:
    """The template itself, or a `sample` briefing of some kind made with it."""
    from caifeng.briefings.word.guarded import fill_guarded, sample_paper

    if (kind := request.GET.get("sample", "")) not in KINDS:
        return as_download(template, name, "docx")
    sample = fill_guarded(template, sample_paper(kind, language()), office_limits())
    return as_download(sample, f"{name} {t(f'briefing_word.sample_{kind}')}", "docx")


@require_POST
@needs("briefings")
def delete(request: Request, pk: int) -> HttpResponse:
    template = get_object_or_404(editable(request.user, WordTemplate, "briefings"), pk=pk)
    question, cancel = t("briefing_word.delete", name=template.name), reverse("word-templates")
    detail = t("briefing_word.delete_detail", count=template.series.count())
    if page := confirmation(request, question, t("web.delete"), cancel, detail):
        return page
    remove_template(request.user, template)
    return redirect(cancel)
