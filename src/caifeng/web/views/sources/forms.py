"""The forms of a source."""

import re
from typing import Any

from django import forms

from caifeng.crawl.login import typed_login
from caifeng.crawl.web_search import SCHEME
from caifeng.records import KINDS
from caifeng.store.collecting import office_limits
from caifeng.store.models import Source, User
from caifeng.store.source_settings import check_json_list, settings_of
from caifeng.store.topics import focus_of, tree
from caifeng.urls import spellings, typed_address
from caifeng.web.forms import DayField, FileField, Form, LinesField, ZoneField
from caifeng.web.views.sources.shared import PRIORITIES, priority_name
from caifeng.web.words import later, t

_STRATEGIES = ("", "columns", "breadth", "depth", "best")
_SECTIONS = {
    "what": (("kinds",), ("topic", "keywords"), ("attachments",)),
    "scope": (("since", "max_pages", "depth"), ("include", "exclude"), ("columns",), ("outside",)),
    "manner": (("strategy", "delay", "zone"), ("browser",), ("accept_certificate",)),
    "login": (("cookie",), ("header",), ("forget_login",)),
    "json": (("list_url",), ("list_body",), ("detail_url", "display_url")),
}


def _lines(rows: int = 2) -> LinesField:
    return LinesField(required=False, max_length=20_000, widget=forms.Textarea({"rows": rows}))


def _text(longest: int, **attributes: str) -> forms.CharField:
    return forms.CharField(required=False, max_length=longest, widget=forms.TextInput(attributes))


def _secret() -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"}, render_value=True)
    return forms.CharField(required=False, max_length=8000, widget=widget)


class SettingsForm(Form):
    words = "source.form_"
    kinds = forms.MultipleChoiceField(
        required=False, choices=[(kind, later(f"kind.{kind}")) for kind in KINDS], widget=forms.CheckboxSelectMultiple
    )
    topic = forms.ChoiceField(required=False)
    keywords = _text(2000)
    attachments = forms.BooleanField(required=False)
    since = DayField(required=False)
    max_pages = forms.IntegerField(required=False, min_value=1, max_value=10_000_000)
    depth = forms.IntegerField(required=False, min_value=0, max_value=1000)
    include = _lines()
    exclude = _lines()
    columns = _lines()
    outside = forms.BooleanField(required=False)
    strategy = forms.ChoiceField(
        required=False, choices=[(name, later(f"source.strategy_{name or 'usual'}")) for name in _STRATEGIES]
    )
    delay = forms.FloatField(required=False, min_value=0, max_value=300)
    zone = ZoneField()
    browser = forms.BooleanField(required=False)
    accept_certificate = forms.BooleanField(required=False)
    list_url = _text(2000, placeholder="https://example.org/api/list?page={page}")
    list_body = _text(4000)
    detail_url = _text(2000, placeholder="https://example.org/api/detail?id={id}")
    display_url = _text(2000, placeholder="https://example.org/news/{id}")

    def __init__(self, *args: Any, source: Source, initial: dict[str, Any] | None = None) -> None:
        saved = settings_of(source)
        super().__init__(*args, initial=saved | {"keywords": "，".join(saved["keywords"])} | (initial or {}))
        self._least_delay = office_limits().delay_seconds
        self.fields["delay"].widget.attrs["placeholder"] = f"{self._least_delay:g}"
        topics = {topic.name: "\u3000" * depth + topic.name for depth, topic in tree()}
        gone = {saved["topic"]: saved["topic"]} if saved["topic"] and saved["topic"] not in topics else {}
        self.choose("topic", {"": t("source.any_topic")} | topics | gone)

    def choose(self, name: str, choices: dict[Any, str]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = list(choices.items())

    def clean_keywords(self) -> list[str]:
        return list(filter(None, map(str.strip, re.split(r"[,，、;；]", self.cleaned_data["keywords"]))))

    def clean_columns(self) -> list[str]:
        return [spellings(_address(line))[0] for line in self.cleaned_data["columns"]]

    def clean_delay(self) -> float | None:
        """Only the admin may quicken the pace. One that a command gave can stay."""
        delay: float | None = self.cleaned_data["delay"]
        if delay is not None and delay < self._least_delay and delay != self.initial["delay"]:
            raise forms.ValidationError(t("source.too_quick", seconds=f"{self._least_delay:g}"))
        return delay

    def clean(self) -> None:
        values = self.cleaned_data
        if values.get("topic") and values.get("keywords"):
            self.add_error("keywords", t("source.topic_or_keywords"))
        with self.showing_problems("topic"):
            if values.get("topic"):
                focus_of(values["topic"])
        with self.showing_problems("list_url"):
            check_json_list(values)

    @property
    def settings(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if name in SettingsForm.base_fields}

    @property
    def sections(self) -> list[tuple[str, bool, list[list[forms.BoundField]]]]:
        """Each one's name, whether it starts open, and its lines of fields."""
        usual, found = settings_of(Source()), []
        for name, lines in _SECTIONS.items():
            shown = [[self[field] for field in line if field in self.fields] for line in lines]
            fields = [field for line in shown for field in line]
            is_set = any((f.initial or None) != (usual[f.name] or None) for f in fields if f.name in usual)
            found.append((name, is_set or any(field.errors for field in fields), list(filter(None, shown))))
        return found


class _SourceForm(SettingsForm):
    group = _text(200, list="groups", autocomplete="off")
    priority = forms.TypedChoiceField(coerce=int)
    cookie = _secret()
    header = _secret()

    def __init__(self, *args: Any, source: Source, **initial: Any) -> None:
        super().__init__(*args, source=source, initial={"group": source.group, "priority": source.priority, **initial})
        self.choose("priority", {n: priority_name(n) for n in sorted({*PRIORITIES, source.priority}, reverse=True)})
        self.login: dict[str, str] = {}

    def clean(self) -> None:
        super().clean()
        cookie, header = self.cleaned_data.get("cookie", ""), self.cleaned_data.get("header", "")
        with self.showing_problems("header" if header else "cookie"):
            self.login = typed_login(cookie, [header])


class AddForm(_SourceForm):
    addresses = forms.CharField(
        required=False, strip=False, widget=forms.Textarea({"rows": 6, "autofocus": True, "spellcheck": "false"})
    )
    file = FileField(required=False, widget=forms.FileInput({"accept": ".xlsx,.xls,.csv,.txt,.tsv"}))

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["addresses"].widget.attrs["placeholder"] = t("source.addresses_example")

    def clean(self) -> None:
        super().clean()
        if not (self.errors or self.cleaned_data["addresses"].strip() or self.cleaned_data["file"]):
            self.add_error("addresses", t("source.no_addresses"))


class EditForm(_SourceForm):
    url = forms.CharField(max_length=2083)
    name = _text(200)
    details = _lines()
    owner = forms.TypedChoiceField(required=False, coerce=int, empty_value=None)
    forget_login = forms.BooleanField(required=False)

    def __init__(self, *args: Any, source: Source, may_hand_over: bool) -> None:
        details = [f"{name}：{value}" for name, value in source.details]
        initial = {"url": source.url, "name": source.name, "details": details, "owner": source.owner_id}
        super().__init__(*args, source=source, **initial)
        self._details = dict(zip(details, source.details, strict=True))
        self.choose(
            "owner", {"": t("source.nobody")} | dict(User.objects.order_by("username").values_list("pk", "username"))
        )
        if not may_hand_over:
            del self.fields["owner"]
        if source.url.startswith(SCHEME):  # another search is another source
            self.fields["url"].disabled, self.fields["url"].widget = True, forms.HiddenInput()
        if not source.login:
            del self.fields["forget_login"]

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"]
        return url if url == self.initial["url"] else _address(url)

    def clean_details(self) -> list[list[str]]:
        return [self._details.get(line) or _detail(line) for line in self.cleaned_data["details"]]


def _address(text: str) -> str:
    if (address := typed_address(text)) is None:
        raise forms.ValidationError(t("source.bad_address", value=text[:100]))
    return address


def _detail(line: str) -> list[str]:
    if (found := re.fullmatch(r"([^:：]+?)\s*[:：]\s*(.*)", line)) is None:
        raise forms.ValidationError(t("source.bad_detail", value=line[:100]))
    return list(found.groups())
