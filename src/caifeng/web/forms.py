"""Forms, worded from the message files."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, ClassVar
from zoneinfo import available_timezones

from django import forms
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.forms.renderers import TemplatesSetting

from caifeng.messages import catalogue
from caifeng.records import Problem
from caifeng.web.words import t, worded


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class Form(forms.Form):
    """A field's label is the message `<words><field>`, and its help `<words><field>_help` if there is one."""

    words: ClassVar[str]  # such as "account." or "source.form_"
    use_required_attribute = True

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        subject, _, prefix = self.words.partition(".")
        for name, field in self.fields.items():
            if field.label is None and not field.widget.is_hidden:
                field.label = t(self.words + name)
            if f"{prefix}{name}_help" in catalogue(subject):
                field.help_text = t(f"{self.words}{name}_help")

    @contextmanager
    def showing_problems(self, field: str | None = None) -> Iterator[None]:
        """A service's refusal becomes the form's error, and the view goes on to show the form again."""
        try:
            yield
        except Problem as problem:
            self.add_error(field, worded(problem.note))


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")


class FileField(forms.FileField):
    def validate(self, value: "UploadedFile[bytes] | None") -> None:
        super().validate(value)
        if value and (value.size or 0) > (limit := settings.LIMITS.upload_bytes):
            raise forms.ValidationError(t("limit.reached", name="upload_bytes", value=limit))


class LinesField(forms.CharField):
    """A list, typed one entry a line."""

    widget = forms.Textarea({"rows": 4})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return list(dict.fromkeys(filter(None, map(str.strip, super().clean(value).splitlines()))))


class ZoneField(forms.ChoiceField):
    def __init__(self, **options: Any) -> None:
        super().__init__(**{"initial": "Asia/Shanghai", **options}, choices=_zones)


@cache
def _zones() -> list[tuple[str, str]]:
    return [(name, name) for name in sorted(available_timezones() - {"localtime"})]
