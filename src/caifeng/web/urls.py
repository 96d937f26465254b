"""Each subject declares its own routes."""

from django.urls import include, path

_SUBJECTS = (
    "home",
    "accounts",
    "office",
    "audit",
    "sources",
    "teach",
    "discover",
    "records",
    "maps",
    "topics",
    "analysis",
    "checks",
    "schedules",
    "alerts",
    "briefings",
    "tokens",
    "feeds",
)

urlpatterns = [
    *(path("", include(f"caifeng.web.views.{subject}")) for subject in _SUBJECTS),
    path("", include("caifeng.api.urls")),
]
handler400 = "caifeng.web.views.errors.bad_request"
handler403 = "caifeng.web.views.errors.forbidden"
handler404 = "caifeng.web.views.errors.not_found"
handler500 = "caifeng.web.views.errors.broken"
