"""The forms of accounts."""

from typing import Any

from django import forms

from caifeng.web.forms import Form, LinesField, ZoneField
from caifeng.web.words import later, t

_MOST_WATCHED_WORDS = 30


def secret(autocomplete: str) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(strip=False, max_length=1000, widget=widget)


def username() -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "username", "autocapitalize": "none", "autofocus": True})
    return forms.CharField(max_length=150, widget=widget)


class AccountForm(Form):
    words = "account."


class LoginForm(AccountForm):
    username = username()
    password = secret("current-password")


class NewPasswordForm(AccountForm):
    new_password = secret("new-password")
    repeated = secret("new-password")

    def clean(self) -> dict[str, Any]:
        if self.data.get("new_password") != self.data.get("repeated"):
            self.add_error("repeated", t("account.not_the_same"))
        return self.cleaned_data


class JoinForm(NewPasswordForm):
    field_order = ("username", "email")
    username = username()
    email = forms.EmailField(required=False, max_length=254)


class SetupForm(JoinForm):
    token = secret("off")
    field_order = ("token", *JoinForm.field_order)  # type: ignore[assignment]


class ChangePasswordForm(NewPasswordForm):
    field_order = ("current_password",)
    current_password = secret("current-password")


class DeleteForm(AccountForm):
    current_password = secret("current-password")


class RecoverForm(AccountForm):
    name_or_email = forms.CharField(max_length=254)


class ProfileForm(AccountForm):
    email = forms.EmailField(required=False, max_length=254)
    language = forms.ChoiceField(
        required=False, choices=[("", later("account.as_the_browser")), ("zh", "中文"), ("en", "English")]
    )
    zone = ZoneField()


class WatchedWordsForm(AccountForm):
    watched_words = LinesField(required=False, max_length=3000, widget=forms.Textarea({"rows": 8}))

    def clean_watched_words(self) -> list[str]:
        words: list[str] = self.cleaned_data["watched_words"]
        if len(words) > _MOST_WATCHED_WORDS:
            raise forms.ValidationError(t("account.too_many_words", count=len(words), most=_MOST_WATCHED_WORDS))
        return words
