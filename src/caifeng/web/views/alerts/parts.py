"""The parts that the forms of alerts and of briefings share: which records, and to whom."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.core.validators import validate_email
from django.http import QueryDict

from caifeng.alerts.mail import is_configured
from caifeng.alerts.recipients import Recipients, addresses_in, usable_channels
from caifeng.messages import catalogue
from caifeng.records import Note
from caifeng.store.models import Source, Topic, User
from caifeng.store.sources import display_name
from caifeng.store.topics import tree
from caifeng.web.forms import Form
from caifeng.web.words import language, t

_LISTS = ("topic", "source", "group")
_OTHERS = ("kind", "column", "tone", "type", "favourites", "held_since", "held_until")
_WORDED = {"kind": "kind", "tone": "tone", "type": "activity_type"}
_MOST_ADDRESSES = 100


def ticks(choices: Any = (), **options: Any) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(choices=choices, required=False, widget=forms.CheckboxSelectMultiple, **options)


def radios(names: Any, prefix: str) -> forms.ChoiceField:
    return forms.ChoiceField(choices=lambda: [(name, t(prefix + name)) for name in names], widget=forms.RadioSelect)


def note_of(saved: dict[str, Any] | None) -> Note | None:
    return Note(**saved) if saved else None


def number_in(values: QueryDict, name: str) -> int:
    """An id, or 0, which no row has."""
    text = str(values.get(name, ""))
    return int(text) if text.isdecimal() and len(text) < 19 else 0


def keep_language(user: User) -> None:
    """The worker words a user's messages, and has no browser to ask."""
    if not user.language and language() == "en":
        User.objects.filter(pk=user.pk).update(language="en")


class Names:
    """Words any number of filters' queries, in two queries of the database."""

    def __init__(self) -> None:
        self.sources = {str(source.pk): source for source in Source.objects.order_by("group", "id")}
        self.topics = {str(pk): name for pk, name in Topic.objects.values_list("id", "name")}

    def of(self, query: str) -> list[str]:
        values = QueryDict(query)
        return [self.of_part(name, value) for name in ("q", *_LISTS, *_OTHERS) for value in values.getlist(name)]

    def of_part(self, name: str, value: str) -> str:
        if name == "source":
            return display_name(self.sources[value]) if value in self.sources else t("scope.source_gone")
        if name == "topic":
            return t("scope.is_topic", value=self.topics[value]) if value in self.topics else t("scope.topic_gone")
        if (subject := _WORDED.get(name)) and value in catalogue(subject):
            value = t(f"{subject}.{value}")
        return t(f"scope.is_{name}", value=value)


class ScopeForm(Form):
    """A filter, without its days. What came in its query and has no field of its own is a tick under `others`."""

    words = "scope."
    topic = ticks()
    source = ticks()
    group = ticks()
    q = forms.CharField(required=False, max_length=1000)
    others = ticks()

    def __init__(self, data: Any, user: User, query: str) -> None:
        given, names = QueryDict(query), Names()
        others = dict(_others(QueryDict("&".join(data.getlist("others"))) if data is not None else given, names))
        initial = {name: given.getlist(name) for name in _LISTS} | {"q": given.get("q"), "others": list(others)}
        super().__init__(data, initial=initial)
        self.views = user.views.order_by("name")
        choices = {
            "topic": {str(topic.pk): f"{'– ' * depth}{topic.name}" for depth, topic in tree()},
            "source": {pk: display_name(source) for pk, source in names.sources.items()},
            "group": {source.group: source.group for source in names.sources.values() if source.group},
            "others": others,
        }
        for name in _LISTS:  # one that has been deleted stays until it is unticked, or saving would widen the filter
            gone = [value for value in given.getlist(name) if value and value not in choices[name]]
            choices[name] |= {value: names.of_part(name, value) for value in gone}
        for name, own in choices.items():
            self.fields[name].choices = list(own.items())  # type: ignore[attr-defined]

    @property
    def query(self) -> str:
        given = self.cleaned_data
        pairs = [(name, value) for name in _LISTS for value in given[name]] + [("q", given["q"])] * bool(given["q"])
        return "&".join(filter(None, (urlencode(pairs), *given["others"])))


def _others(query: QueryDict, names: Names) -> Iterator[tuple[str, str]]:
    for name in _OTHERS:
        yield from ((urlencode({name: value}), names.of_part(name, value)) for value in query.getlist(name) if value)


class RecipientsForm(Form):
    words = "scope.to_"
    users = ticks()
    channels = ticks()
    mail = forms.CharField(required=False, widget=forms.Textarea({"rows": 2, "placeholder": "name@library.example"}))

    def __init__(self, data: Any, sender: User, recipients: Recipients) -> None:
        super().__init__(data, initial={**recipients, "mail": "\n".join(addresses_in(recipients))})
        self.has_mail = is_configured()
        users = User.objects.filter(is_active=True).order_by("username").values_list("id", "username")
        for name, choices in (("users", users), ("channels", usable_channels(sender).values_list("id", "name"))):
            self.fields[name].choices = list(choices)  # type: ignore[attr-defined]

    def clean_mail(self) -> list[str]:
        """As copied from a mail program too: `张三 <zhang@library.example>; …`."""
        entries = re.split(r"[\n,;，；、]", self.cleaned_data["mail"].replace("＠", "@"))
        addresses = [word for entry in entries for word in re.findall(r"<([^<>]*)>", entry) or entry.split()]
        if len(addresses) > _MOST_ADDRESSES:
            raise forms.ValidationError(t("scope.too_many_addresses", most=_MOST_ADDRESSES))
        return addresses_in({"mail": list(map(checked_address, addresses))})

    @property
    def recipients(self) -> dict[str, list[Any]]:
        given = self.cleaned_data
        lists = {name: list(map(int, given[name])) for name in ("users", "channels")} | {"mail": given["mail"]}
        return {name: values for name, values in lists.items() if values}

    def names_somebody(self) -> bool:
        if self.is_valid() and not self.recipients:
            self.add_error("users", t("scope.nobody"))
        return self.is_valid()


def checked_address(address: str) -> str:
    try:
        validate_email(address)
    except forms.ValidationError:
        raise forms.ValidationError(t("mail.bad_address", address=address[:100])) from None
    if len(address) > 254:
        raise forms.ValidationError(t("mail.bad_address", address=address[:100]))
    return address
