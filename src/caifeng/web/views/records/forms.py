"""Forms for a record's fields, made from the same table as an export's columns."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Any

from django import forms

from caifeng.messages import catalogue
from caifeng.store.contents import ITEM_VALUE
from caifeng.store.values import parse_moment
from caifeng.tables.export.text import as_text
from caifeng.web.forms import Form, LinesField
from caifeng.web.rows import FIELD, label_of
from caifeng.web.words import t

_LONG = ("body", "introduction", "presenter_introduction", "remarks", "signup")
_LARGEST = 10**12
_MOMENT = re.compile(
    r"([12]\d{3}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?: ?日)?(?:(?:(?<=日) ?|[ T])(\d\d?):(\d\d)(?::(\d\d))?)?"
)


class MomentField(forms.Field):
    """A day, with or without a time: a date picker would force one or the other."""

    def prepare_value(self, value: Any) -> str:
        return as_text(value)

    def to_python(self, value: Any) -> date | None:
        if not (text := " ".join(unicodedata.normalize("NFKC", value or "").split())):
            return None
        found = _MOMENT.fullmatch(text)
        try:
            numbers: list[Any] = [int(part) for part in found.groups() if part] if found else [0, 0, 0]
            return datetime(*numbers) if len(numbers) > 3 else date(*numbers)
        except ValueError:
            raise forms.ValidationError(t("record.bad_moment")) from None


class FigureField(forms.Field):
    """Takes a number as the page shows it, with commas, or in 万 and 亿."""

    def __init__(self, is_whole: bool, least: int = 0, most: int = _LARGEST, **options: Any) -> None:
        super().__init__(**options)
        self.is_whole, self.least, self.most = is_whole, least, most

    def prepare_value(self, value: Any) -> str:
        return as_text(value)

    def to_python(self, value: Any) -> float | None:
        if not (text := "".join(unicodedata.normalize("NFKC", value or "").split())):
            return None
        found = re.fullmatch(r"(-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)([万亿]?)", text[:40])
        number = round(float(found[1].replace(",", "")) * {"万": 1e4, "亿": 1e8, "": 1}[found[2]], 6) if found else None
        if number is None or not self.least <= number <= self.most or (self.is_whole and not number.is_integer()):
            code = "record.bad_whole_number" if self.is_whole else "record.bad_number"
            raise forms.ValidationError(t(code, least=self.least, most=self.most))
        return int(number) if number.is_integer() else number


class TextField(forms.CharField):
    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")  # as a browser sends every line break


class AddressField(forms.URLField):
    def __init__(self, **options: Any) -> None:
        super().__init__(assume_scheme="https", widget=forms.TextInput({"inputmode": "url"}), **options)


class RecordForm(Form):
    words = "field."

    def __init__(self, data: Any, names: Sequence[str], values: Mapping[str, Any]) -> None:
        super().__init__(data, initial={name: _typed(name, values.get(name)) for name in names})
        for name in names:
            self.fields[name] = field = _field(name, self.initial[name])
            field.label, field.required = label_of(name), False
            if isinstance(field, MomentField | LinesField):
                field.help_text = t("record.moment_help" if isinstance(field, MomentField) else "record.lines_help")


def _typed(name: str, value: Any) -> Any:
    if isinstance(value, dict):
        return parse_moment(value["date"])
    return parse_moment(value) if name in FIELD and FIELD[name].style == "date" else value


def _field(name: str, value: Any) -> forms.Field:
    if name.startswith(ITEM_VALUE):
        return _item_field(value)
    field = FIELD[name]
    if field.words:
        return forms.ChoiceField(choices=[(code, t(f"{field.words}.{code}")) for code in catalogue(field.words)])
    if field.many:
        return LinesField(widget=forms.Textarea({"rows": 2}))
    match field.style:
        case "date":
            return MomentField()
        case "number":
            return FigureField(is_whole=name != "area_m2")
        case "year":
            return FigureField(is_whole=True, least=1, most=2999)
        case "link":
            return AddressField()
    return _text_field(value, rows=12 if name == "body" else 4 if name in _LONG else 0)


def _item_field(value: Any) -> forms.Field:
    """A wrapper's field keeps the type that its value has."""
    if isinstance(value, date):
        return MomentField()
    if isinstance(value, int | float):
        return FigureField(is_whole=False, least=-(10**15), most=10**15)
    return LinesField() if isinstance(value, list) else _text_field(value)


def _text_field(value: Any, rows: int = 0) -> forms.Field:
    rows = rows or (4 if "\n" in (value or "") else 0)  # a one-line box would drop the line breaks
    return TextField(widget=forms.Textarea({"rows": rows}) if rows else forms.TextInput())
