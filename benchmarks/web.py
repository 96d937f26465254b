"""Pages against the login page: python benchmarks/web.py [RECORDS] [--home FOLDER]

Each page goes through the whole web app in this process, as a logged-in admin. Times are CPU time. With --home, the
store is kept, and used again as it is.
"""

import os
import sys
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote
from wsgiref.util import setup_testing_defaults

from analysis import Writer

ROUNDS = 9
TARGET = 20  # times the login page


def pages(writer: Writer, size: int) -> Iterator[tuple[str, str]]:
    from caifeng.store.models import Record, Source, Topic

    source, topic = Source.objects.order_by("id")[7].pk, Topic.objects.order_by("id")[0].pk
    rare, usual, common = (quote(writer.words[rank]) for rank in (20_000, 1500, 0))
    filters = {
        "all": "",
        "a source": f"source={source}",
        "a topic": f"topic={topic}",
        "a tone, 30 days": "tone=negative&days=30",
        "events": "kind=activity",
        "lectures": "type=lecture",
        "exhibitions, of which there are none": "type=exhibition",
        "a rare word": f"q={rare}",
        "a usual word": f"q={usual}",
        "the commonest word": f"q={common}",
        "a word that is nowhere": "q=absent",
        "without the commonest word": f"q=-{common}",
        "two words": f"q={usual}+{common}",
        "a word that a topic lacks": f"q={quote(writer.subjects[30][0])}&topic={topic}",
        "a frequent word, a topic and a tone": f"q={quote(writer.words[300])}&topic={topic}&tone=negative",
        "a usual word and a tone": f"q={usual}&tone=negative",
        "a topic and a tone": f"topic={topic}&tone=negative",
        "events of a topic, with a word": f"kind=activity&topic={topic}&q={usual}",
        "new in two days": f"new_since={int(time.time()) - 2 * 86400}",
        "new in a year": f"new_since={int(time.time()) - 365 * 86400}",
        "favourites": "favourites=1",
        "a word in a topic and a source": f"q={common}&topic={topic}&source={source}",
    }
    yield "home", "/"
    yield from ((f"records: {name}", f"/records/?{query}") for name, query in filters.items())
    yield "records: as a table", "/records/?view=table"
    yield "records: events by their date", "/records/?kind=activity&order=held"
    yield "records: oldest first", "/records/?order=oldest"
    yield "records: half way down", f"/records/?at={size // 2}"
    yield from ((f"counts: {name}", f"/records/counts/?{query}") for name, query in filters.items())
    yield "one record", f"/records/{Record.objects.filter(kind='activity').latest('id').pk}/"
    yield from ((name, f"/records/{name}/") for name in ("calendar", "venues", "trash"))
    yield "calendar: the commonest word", f"/records/calendar/?q={common}"
    yield "calendar: a topic", f"/records/calendar/?topic={topic}"
    yield from (("sources", "/sources/"), ("one source", f"/sources/{source}/"))
    yield from (("topics", "/topics/"), ("one topic", f"/topics/{topic}/"))
    for page in ("", "hot/", "clusters/", "fill/"):
        for name in ("all", "a source", "a usual word"):
            yield f"analysis/{page}: {name}", f"/analysis/{page}?{filters[name]}"


def cost(app: Any, url: str, cookie: str = "") -> float:
    """Not through Django's test client, whose own work would flatter every ratio."""
    path, _, query = url.partition("?")
    environ, statuses = (
        {"PATH_INFO": path, "QUERY_STRING": query, "HTTP_COOKIE": cookie, "REMOTE_ADDR": "127.0.0.1"},
        [],
    )
    setup_testing_defaults(environ)
    start = time.process_time()
    with closing(app(environ, lambda status, _: statuses.append(status))) as response:
        b"".join(response)
    assert statuses == ["200 OK"], (url, statuses)
    return time.process_time() - start


def measure(size: int, only: str) -> bool:
    from caifeng.web.server import application

    app = application()
    from django.core.cache import cache
    from django.test import Client
    from generated_store import admin, fill

    from caifeng.store.models import Record

    writer = Writer()
    if not Record.objects.exists():
        fill(size, writer)
    client, slow = Client(), []
    client.force_login(admin())
    visit = partial(cost, app, cookie=client.cookies.output(attrs=[], header="", sep=";"))
    print(f"{Record.objects.count():,} records{'':30}  uncached ms  cached ms  login ms  times")
    for name, url in pages(writer, size):
        if only not in name:
            continue
        visit(url)  # loads its modules and templates
        cache.clear()
        first = visit(url)
        if name.startswith("records"):  # as the page does, so that it shows its facets from now on
            visit(url.replace("/records/", "/records/counts/"))
        # In turns, so that both see the same machine.
        pairs = [(visit(url), min(cost(app, "/login/") for _ in range(3))) for _ in range(ROUNDS)]
        usual, login = (median(times) for times in zip(*pairs, strict=True))
        slow += [name] * (usual > TARGET * login)
        print(
            f"{name:45} {1000 * first:12.1f} {1000 * usual:10.1f} {1000 * login:9.2f} {usual / login:6.1f}", flush=True
        )
    print(f"Over {TARGET} times the login page:", ", ".join(slow) or "none")
    return not slow


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("records", nargs="?", type=int, default=100_000)
    parser.add_argument("--home")
    parser.add_argument("--only", default="", help="the pages with this in their name")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        os.environ["CAIFENG_HOME"] = options.home or folder
        sys.exit(0 if measure(options.records, options.only) else 1)


if __name__ == "__main__":
    main()
