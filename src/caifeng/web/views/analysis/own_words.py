"""The office's own terms and stop words."""

from typing import Any, get_args

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from caifeng.records import Problem
from caifeng.store.audit import audit
from caifeng.store.glossary import WordList, add_stop_word, check_lines, lines_of, save_lines
from caifeng.store.values import storable
from caifeng.web.forms import Form, LinesField
from caifeng.web.pages import Request, back, needs, posted, tell, warn
from caifeng.web.words import worded

_LISTS: tuple[WordList, ...] = get_args(WordList)


class WordsForm(Form):
    words = "charts."
    terms = LinesField(required=False)
    stop_words = LinesField(required=False)

    def clean(self) -> dict[str, Any]:
        for name, lines in list(self.cleaned_data.items()):
            with self.showing_problems(name):
                check_lines(lines)
        return self.cleaned_data


@needs("topics")
def own_words(request: Request) -> HttpResponse:
    form = WordsForm(posted(request))
    if form.is_valid():
        for name in _LISTS:
            save_lines(name, form.cleaned_data[name])
        audit(request.user, "charts.did_save_words", **{name: len(form.cleaned_data[name]) for name in _LISTS})
        tell(request, "charts.words_saved")
        return redirect("own-words")
    if not form.is_bound:
        form.initial = {name: _lines(request, name) for name in _LISTS}
    return render(request, "analysis/own_words.html", {"form": form})


@require_POST
@needs("topics")
def stop(request: Request) -> HttpResponse:
    if not (word := storable(request.POST.get("word", "")).strip()):
        raise Problem("web.bad_request")
    add_stop_word(word)
    audit(request.user, "charts.did_stop_word", word=word)
    tell(request, "charts.word_stopped", word=word)
    return back(request, "hot-words")


def _lines(request: Request, name: WordList) -> list[str]:
    """This page is where a file that can't be read is replaced."""
    try:
        return lines_of(name)
    except Problem as problem:
        warn(request, worded(problem.note))
        return []
