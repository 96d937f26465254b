"""What each reason for not storing a page means for the run."""

from caifeng.records import Note

# The kinds of page that stand in the way of what was asked for.
NOT_CONTENT = {"challenge": "page.challenge", "login": "page.login", "error": "page.error_page"}

# The user's own choice, or nothing to store: the page is skipped and not listed as missed.
FILTERED = frozenset({"page.excluded", "page.not_included", "page.too_old", "page.too_deep"})
UNREMARKABLE = FILTERED | {"page.duplicate", "page.not_a_page", "page.outside", "page.redirected", "page.members_only"}
# Listed, but no later run could do better, so the run is still complete.
BEYOND_REACH = frozenset({"page.dead", "page.error_page", "page.bad_address", "page.robots", "page.trap"})

# The run's outcome when this is why its start page failed, or why it gave up.
OUTCOMES = {
    "page.robots": "robots",
    "page.forbidden": "blocked",
    "page.challenge": "blocked",
    "page.login": "blocked",
    "page.paused": "paused",
    "page.needs_browser": "needs_browser",
    "page.certificate": "certificate",
    "page.tls": "certificate",
    "page.refused": "refused",
    "page.limit": "incomplete",
    "page.internal": "incomplete",
    "page.not_a_page": "nothing_found",
}


def leaves_incomplete(reason: Note) -> bool:
    if reason.code == "page.trap":
        return bool(reason.values["name"] == "hops")  # the others mark a malformed address; this one is a cap
    return reason.code not in UNREMARKABLE and reason.code not in BEYOND_REACH


def may_change(reason: Note | None) -> bool:
    """Whether the next run should try the page again, even if no link leads to it."""
    if reason is None:
        return False
    return leaves_incomplete(reason) or reason.code in FILTERED or reason.code in ("page.robots", "page.outside")
