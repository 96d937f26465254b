"""What each reason for not storing a page means for the run."""

from caifeng.crawl.frontier import Entry
from caifeng.extract.links import is_action_label, promises_articles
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
    "page.sign_in",
    "page.barren",
    "page.not_there",
    "page.no_edition",
    "page.not_asked",
    "page.map_listed",
    "page.map_unchecked",
}
# Listed, but no later run could do better, so the run is still complete.
GAPS = frozenset({"page.no_article", "page.blank", "page.emptied"})
BEYOND_REACH = GAPS | {
    "page.dead",
    "page.error_page",
    "page.bad_address",
    "page.robots",
    "page.trap",
    "page.closed",
    "page.hit_closed",
    "page.withdrawn",
    "map_service.exception",
    "map_service.login",
    "map_service.unknown",
}
_SHUT = ("page.login", "page.forbidden", "page.challenge")

NEEDS_BROWSER = frozenset({"page.needs_browser", "page.no_browser", "page.browser_off", "page.browser_failed"})
# The article is there but closed to us, so what its row says is the best that can be had.
ROW_IS_KEPT = NEEDS_BROWSER | {"page.robots", "page.no_address", "page.no_article"}

# The run's outcome when this is why its start page failed, or why it gave up.
OUTCOMES = {
    "page.robots": "robots",
    "page.forbidden": "blocked",
    "page.closed": "blocked",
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
    "page.site_down": "unreachable",
    "page.not_a_page": "nothing_found",
    "engine.robots": "robots",
    "engine.paused": "paused",
    **dict.fromkeys(("engine.captcha", "engine.key_refused", "engine.quota", "engine.too_many"), "blocked"),
    "map_service.unknown": "nothing_found",
    "map_service.exception": "nothing_found",
    "map_service.broken": "incomplete",
    "map_service.login": "blocked",
}


def as_it_matters(reason: Note, entry: Entry, has_login: bool) -> Note:
    """Some failures are only to be expected of such a link."""
    link = entry.link
    is_missing = reason.code in ("page.dead", "page.error_page")
    if link.role == "edition" and link.idle and is_missing:
        return Note("page.no_edition")
    if link.role == "index" and not link.parent and reason.code not in ("page.limit", "page.paused", "page.internal"):
        return Note("page.not_there")  # only a help in finding pages, and often a guess
    is_loop = reason.code == "page.limit" and reason.values["name"] == "redirects"
    if link.role == "hit" and (is_loop or reason.code in _SHUT):
        return Note("page.hit_closed")  # someone else's site, which no later run would get into
    is_aside = link.role in ("menu", "link", "frame", "attachment") and not (entry.kind or has_login)
    if is_aside and reason.code == "page.login" and is_action_label(link.label):
        return Note("page.sign_in")  # most sites have a login page, and it is no wall
    if is_aside and (is_loop or reason.code in ("page.login", "page.forbidden")) and not promises_articles(link.label):
        return Note("page.closed")  # such as a back office: no later run would get in
    return reason


def leaves_incomplete(reason: Note) -> bool:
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
