"""What each reason for not storing a page means for the run."""

from caifeng.crawl.frontier import Link
from caifeng.records import Note

# The kinds of page that stand in the way of what was asked for.
NOT_CONTENT = {"challenge": "page.challenge", "login": "page.login", "error": "page.error_page"}

# The user's own choice, or nothing to store: the page is skipped and not listed as missed.
FILTERED = frozenset({"page.excluded", "page.not_included", "page.too_old", "page.too_deep", "page.off_topic"})
UNREMARKABLE = FILTERED | {
    "page.duplicate",
    "page.not_a_page",
    "page.outside",
    "page.redirected",
    "page.members_only",
    "page.not_there",
    "page.no_edition",
    "page.not_asked",
}
# Listed, but no later run could do better, so the run is still complete.
BEYOND_REACH = frozenset(
    {"page.dead", "page.error_page", "page.bad_address", "page.robots", "page.trap", "page.no_article"}
)

NEEDS_BROWSER = frozenset({"page.needs_browser", "page.no_browser", "page.browser_off", "page.browser_failed"})
# The article is there but closed to us, so what its row says is the best that can be had.
ROW_IS_KEPT = NEEDS_BROWSER | {"page.robots", "page.no_address", "page.no_article"}

# The run's outcome when this is why its start page failed, or why it gave up.
OUTCOMES = {
    "page.robots": "robots",
    "page.forbidden": "blocked",
    "page.challenge": "blocked",
    "page.login": "blocked",
    "page.paused": "paused",
    **dict.fromkeys(NEEDS_BROWSER, "needs_browser"),
    "page.not_a_list": "nothing_found",
    "page.certificate": "certificate",
    "page.tls": "certificate",
    "page.refused": "refused",
    "page.limit": "incomplete",
    "page.redesigned": "incomplete",
    "page.internal": "incomplete",
    "page.not_a_page": "nothing_found",
}


def as_it_matters(reason: Note, link: Link) -> Note:
    """Some failures are only to be expected of such a link."""
    is_missing = reason.code in ("page.dead", "page.error_page")
    if link.role == "edition" and link.idle and is_missing:
        return Note("page.no_edition")
    if link.role == "index" and not link.parent and reason.code not in ("page.limit", "page.paused", "page.internal"):
        return Note("page.not_there")  # only a help in finding pages, and often a guess
    if reason.code == "page.login" and link.role in ("menu", "link", "frame"):
        return Note("page.members_only")  # most sites have a login page, and it is no wall
    return reason


def leaves_incomplete(reason: Note) -> bool:
    if reason.code == "page.trap":
        return bool(reason.values["name"] == "hops")  # the others mark a malformed address; this one is a cap
    return reason.code not in UNREMARKABLE and reason.code not in BEYOND_REACH


def may_change(reason: Note | None) -> bool:
    """Whether the next run should try the page again, even if no link leads to it."""
    if reason is None or reason.code == "page.off_topic":  # read again from the archive if the focus changes
        return False
    return (
        leaves_incomplete(reason)
        or reason.code in FILTERED
        or reason.code in ("page.robots", "page.outside", "page.not_asked")
    )
