"""The addresses at which a feed reader or a calendar follows some records."""

from dataclasses import dataclass

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from caifeng.store.feeds import ENTRIES, PAST_DAYS, feed_query, saved_view
from caifeng.store.preferences import preference
from caifeng.store.sources import source_names
from caifeng.store.tokens import feed_signature, revoke_feeds
from caifeng.store.topics import tree
from caifeng.web.filtering import Filtering
from caifeng.web.pages import Request, confirmation, needs, tell
from caifeng.web.words import t


@dataclass(frozen=True, slots=True)
class Subscription:
    query: str  # that its signature is for
    filtering: Filtering
    name: str

    @property
    def title(self) -> str:
        return f"{self.name} · {t('web.name')}"


def subscription_of(request: Request) -> Subscription:
    """One to a saved view follows that view."""
    query = feed_query(request.GET)
    view = saved_view(query, request.user)
    if view is None and query.startswith("view="):
        raise Http404
    filtering = Filtering(request, view.query if view else query)
    words = t("export.separator").join(chip.label for chip in filtering.chips)
    return Subscription(query, filtering, view.name if view else words or t("api.all_records"))


def full_address(request: HttpRequest, path: str) -> str:
    """At the address that the admin has set or, since it goes back to whoever asked, the one that they used."""
    base = preference("address")
    return f"{base.rstrip('/')}{path}" if base else request.build_absolute_uri(path)


@never_cache
@needs("download")
def feeds(request: Request) -> HttpResponse:
    user = request.user
    subscription = subscription_of(request)
    key = [user.pk, feed_signature(user, subscription.query)]
    context = {
        "subscription": subscription,
        "addresses": {
            name: full_address(request, f"{reverse(f'feed-{name}', args=key)}?{subscription.query}".rstrip("?"))
            for name in ("atom", "calendar")
        },
        "choices": {
            "topic": {topic.pk: "\u3000" * depth + topic.name for depth, topic in tree()},
            "source": source_names(),
            "view": dict(user.views.order_by("name").values_list("id", "name")),
        },
        "entries": ENTRIES,
        "past_days": PAST_DAYS,
    }
    return render(request, "api/feeds.html", context)


@require_POST
@needs("download")
def revoke(request: Request) -> HttpResponse:
    if page := confirmation(
        request, t("api.revoke_feeds"), t("api.revoke"), reverse("feeds"), t("api.revoke_feeds_lead")
    ):
        return page
    revoke_feeds(request.user)
    tell(request, "api.feeds_revoked")
    return redirect("feeds")


urlpatterns = [
    path("account/feeds/", feeds, name="feeds"),
    path("account/feeds/revoke/", revoke, name="feeds-revoke"),
]
