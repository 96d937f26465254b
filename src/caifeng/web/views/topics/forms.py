"""A topic's definition, as the editor sends it."""

import re
from typing import Any

from django import forms

from caifeng.records import Problem
from caifeng.store import topics
from caifeng.store.models import Record, Source, Topic, User
from caifeng.store.models.topics import NAME_LENGTH
from caifeng.store.sources import source_names
from caifeng.store.texts import article_of
from caifeng.text.folding import HAN
from caifeng.web.forms import Form
from caifeng.web.words import language, t, worded

_MOST_MARKS = 500  # in one visit to the editor


class WordsField(forms.CharField):
    """Parted by commas of any kind, or lines. A space parts Chinese words, but not English ones."""

    widget = forms.Textarea({"rows": 1})
    parting = re.compile(rf"[,，、;；\r\n\t]|(?<=[{HAN}])\s+(?=[{HAN}])")

    def prepare_value(self, value: Any) -> Any:
        return ("，" if language() == "zh" else ", ").join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        try:
            return topics.checked_words(
                [word.strip().strip('"“”') for word in self.parting.split(super().clean(value))]
            )
        except Problem as problem:
            raise forms.ValidationError(worded(problem.note)) from None


class MarksField(forms.CharField):
    """Marks made in the editor and not saved yet: `12:yes 15:no`, and `9:` for one that is withdrawn."""

    widget = forms.HiddenInput

    def clean(self, value: Any) -> dict[Record, bool | None]:
        said = dict(re.findall(r"\b([0-9]{1,18}):(yes|no|)", super().clean(value))[-_MOST_MARKS:])
        records = Record.objects.filter(pk__in=said, deleted=None).only("kind", "source", "key")
        return {article_of(record): MARKS[said[str(record.pk)]] for record in records}


MARKS = {"yes": True, "no": False, "": None}


class DefinitionForm(Form):
    """What decides a topic's records, and so is enough for a preview."""

    words = "topics.form_"
    keywords = WordsField(required=False, widget=forms.Textarea({"rows": 3}))
    must = WordsField(required=False)
    must_not = WordsField(required=False)
    sources = forms.TypedMultipleChoiceField(required=False, coerce=int, widget=forms.CheckboxSelectMultiple)
    marks = MarksField(required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["sources"].choices = list(source_names().items())  # type: ignore[attr-defined]


class TopicForm(DefinitionForm):
    name = forms.CharField(max_length=NAME_LENGTH)
    parent = forms.TypedChoiceField(required=False, coerce=int, empty_value=None)
    threshold = forms.FloatField(min_value=topics.LOWEST_THRESHOLD, max_value=1)

    def __init__(self, data: Any, topic: Topic, user: User) -> None:
        names = ("name", "keywords", "must", "must_not", "threshold")
        sources = list(topic.sources.values_list("pk", flat=True)) if topic.pk else []
        initial = {name: getattr(topic, name) for name in names} | {"parent": topic.parent_id, "sources": sources}
        super().__init__(data, initial=initial)
        parents = topics.possible_parents(topic, user)
        self.parents = {parent.pk: parent.name for _, parent in parents}
        choices = [(parent.pk, "\u3000" * depth + parent.name) for depth, parent in parents]
        self.fields["parent"].choices = [("", t("topics.no_parent")), *choices]  # type: ignore[attr-defined]

    def changes(self) -> topics.Changes:
        given = self.cleaned_data
        return topics.Changes(
            **{name: given[name] for name in ("name", "keywords", "must", "must_not", "threshold", "marks")},
            parent=self.parents.get(given["parent"], ""),
            sources=list(Source.objects.filter(pk__in=given["sources"])),
        )
