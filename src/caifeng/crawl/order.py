"""Which waiting page is read next."""

from caifeng.crawl.frontier import Entry
from caifeng.extract.links import promises_articles

# A column's rows are read at once and other links last, so that an article is mostly met with its row.
_BY_ROLE = {
    "row": 1,
    "hit": 3,
    "frame": 2,
    "next": 2,
    "menu": 3,
    "edition": 3,
    "teaser": 4,
    "page": 5,
    "index": 6,
    "link": 7,
}
_IN_HAND = ("start", "part", "attachment", "service", "map")
_LAST = 8
_LIST_WORTH = 0.3


def place(entry: Entry, serial: int, strategy: str, is_leftover: bool) -> tuple[float, float]:
    """The least comes first. A leftover is a page of an earlier run that this one hasn't found a link to."""
    link = entry.link
    if entry.reread:
        return -1, serial
    if link.role == "start" or (link.role in _IN_HAND and not is_leftover):
        return 0, serial
    if is_leftover:
        return _LAST, serial
    match strategy:
        case "breadth":
            return 1, serial
        case "depth":
            return 1, -serial
        case "best":
            # A list shows many links for one request, so it outranks a link with no word of its own.
            return 3 - link.score - (_LIST_WORTH if link.role in ("menu", "next", "frame") else 0), serial
    return _BY_ROLE["next" if link.role == "menu" and promises_articles(link.label) else link.role], serial
