"""The process that reads a pasted link: its address in, and an item's values or a fault out, both as JSON."""

import json
import sys
from dataclasses import asdict, replace

from caifeng.crawl.glance import ONE_PAGE, glance
from caifeng.crawl.options import Target
from caifeng.records import Problem
from caifeng.store.database import configure
from caifeng.store.values import storable
from caifeng.urls import site_of


def main() -> None:
    configure()
    try:
        print(json.dumps(_article(json.load(sys.stdin))))
    except Problem as problem:
        print(json.dumps({"fault": asdict(problem.note)}, default=str))


def _article(address: str) -> dict[str, str]:
    from caifeng.store.collecting import office_settings
    from caifeng.store.frontier import HostTable

    options = replace(ONE_PAGE, own_host=False)  # typed in the web app, so public addresses only
    [found] = glance([Target(address)], options, office_settings(), HostTable())
    if reason := found.entries[0].reason:
        raise Problem(reason.code, **reason.values)
    article = next((record for record in found.records if record.kind == "news"), None)
    if article is None or found.rows:
        raise Problem("briefing.link_not_article")
    values = {
        "title": article.title or article.url,
        "url": article.url,
        "body": article.body,
        "source": site_of(article.url) if found.report.source == address else found.report.source,
        "credit": article.fields.get("credit") or "",
        "day": article.published.isoformat()[:10] if article.published else "",
    }
    return {name: storable(value) for name, value in values.items()}


if __name__ == "__main__":
    main()
