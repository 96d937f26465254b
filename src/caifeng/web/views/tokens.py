"""A user's tokens for the REST API."""

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from caifeng.store.access import may
from caifeng.store.models.tokens import NAME_LENGTH
from caifeng.store.tokens import add_token, revoke_token
from caifeng.web.forms import Form
from caifeng.web.pages import Request, confirmation, posted, tell
from caifeng.web.views.feeds import full_address
from caifeng.web.words import t


class TokenForm(Form):
    words = "api.token_"
    name = forms.CharField(max_length=NAME_LENGTH)
    may_change = forms.BooleanField(required=False)


@never_cache
def tokens(request: Request) -> HttpResponse:
    """A new token is shown in the answer itself: to redirect, it would have to be stored."""
    form, secret = TokenForm(posted(request)), None
    if form.is_valid():
        with form.showing_problems():
            secret = add_token(request.user, **form.cleaned_data)
            form = TokenForm()
    if not (may(request.user, "sources") or may(request.user, "topics")):
        del form.fields["may_change"]
    context = {
        "form": form,
        "secret": secret,
        "tokens": request.user.tokens.order_by("-id"),
        "example": full_address(request, reverse("api:search_records")),
    }
    return render(request, "api/tokens.html", context)


@require_POST
def revoke(request: Request, pk: int) -> HttpResponse:
    token = get_object_or_404(request.user.tokens, pk=pk)
    question = t("api.revoke_token", name=token.name)
    if page := confirmation(request, question, t("api.revoke"), reverse("tokens"), t("api.revoke_token_lead")):
        return page
    revoke_token(token)
    tell(request, "api.token_revoked", name=token.name)
    return redirect("tokens")


urlpatterns = [
    path("account/tokens/", tokens, name="tokens"),
    path("account/tokens/<int:pk>/revoke/", revoke, name="token-revoke"),
]
