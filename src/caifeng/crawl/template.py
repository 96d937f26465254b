"""Learning what repeats on a site's pages, once enough of them have been read."""

from caifeng.crawl.frontier import Entry
from caifeng.crawl.work import Work
from caifeng.extract.articles import learn_template
from caifeng.extract.page import ParsedPage

_ARTICLES = 24
_OTHERS = 8
_FEWEST_ARTICLES = 4


def is_due(work: Work, articles: int, is_ending: bool) -> bool:
    """With a full sample, or at the end of a small site's run if it has doubled since it was last learned from."""
    learned_from = work.site.template_articles
    if learned_from >= _ARTICLES or work.search:
        return False
    return articles >= _ARTICLES or (is_ending and articles >= max(_FEWEST_ARTICLES, 2 * learned_from))


async def learn(work: Work, articles: int) -> None:
    """The articles that were read without the template are queued to be read again from the archive."""
    own = [entry for entry in work.agenda.entries.values() if entry.address and work.is_on_site(entry.address)]
    own = [entry for entry in own if not entry.is_expired]
    read = [entry for entry in own if entry.fingerprint and not (entry.link.detail or entry.link.is_carried)]
    others = [entry for entry in own if entry.kind in ("home", "list")]
    work.site.template = learn_template(await _pages(work, read[:_ARTICLES]), await _pages(work, others[:_OTHERS]))
    work.site.template_articles = articles
    work.keep_site()
    for entry in read:
        if entry.state in ("stored", "unchanged") and not entry.held_back:
            work.agenda.reread(entry)


async def _pages(work: Work, entries: list[Entry]) -> list[ParsedPage]:
    return [await work.archived_page(entry) for entry in entries]
