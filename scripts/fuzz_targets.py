"""The parsers that `fuzz.py` feeds, each with the tests whose samples are its seeds."""

import ast
import json
import re
import runpy
import sys
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime
from pathlib import Path
from typing import NamedTuple

from caifeng import extract
from caifeng.crawl.engines import ENGINES
from caifeng.extract import dates
from caifeng.extract.documents import read_document
from caifeng.extract.events import read_activities
from caifeng.extract.feeds.reading import read_feed
from caifeng.extract.feeds.sitemaps import read_sitemap
from caifeng.extract.json_lists.details import detail_page
from caifeng.extract.json_lists.embedded import embedded_article, embedded_listing
from caifeng.extract.json_lists.javascript import literal
from caifeng.extract.json_lists.recipe import Recipe, first_step
from caifeng.extract.json_lists.scripted import scripted_recipes
from caifeng.extract.maps.index_pages import listed_maps
from caifeng.extract.maps.services import read_service
from caifeng.extract.page import ParsedPage
from caifeng.extract.steps import read_step
from caifeng.limits import DEFAULTS
from caifeng.net.client import Reply
from caifeng.records import Problem, Row
from caifeng.store.database import configure
from caifeng.tables.site_list import parse_site_list
from caifeng.timetable import Timetable, typed_times
from caifeng.wrappers import Wrapper

TESTS = Path(__file__).parent.parent / "tests"
URL = "https://library.example/news/index.html"
ROWS = "".join(f'<li><a href="/a/{n}.html">第{n}期读书会活动报道</a><span>2024-03-1{n}</span></li>' for n in range(3))
ITEMS = [{"id": n, "title": f"第{n}期读书会活动报道", "url": f"/a/{n}.html", "time": 1710000000 + n} for n in range(4)]
LIST = json.dumps({"code": 0, "data": {"total": 40, "page": 1, "pageSize": 4, "list": ITEMS}})
HIT = {"url": URL, "title": "<em>地图</em>", "content": "摘要", "type": "web"}
REPLIES = (
    json.dumps({"query": "x", "results": [HIT], "unresponsive_engines": [["bing", "timeout"]]}),
    json.dumps({"references": [HIT]}),
    json.dumps({"code": 216003, "message": "Authentication error"}),
    f'<div tpl="www_index" mu="{URL}"><h3><a href="/link?url=x">地图</a></h3><span>摘要</span></div>',
    f'<div class="vrwrap"><h3 class="vr-title"><a href="/link?url=1">地图</a></h3><div data-url="{URL}"></div></div>',
    '<ol id="b_results"><li class="b_algo"><h2><a href="/ck/a?u=a1aHR0cHM6Ly9hLmV4YW1wbGUv">地图</a></h2></li></ol>',
)


class Target(NamedTuple):
    parse: Callable[[bytes], object]
    files: str  # patterns under tests/
    mark: str  # a pattern that its seeds have
    more: tuple[str, ...] = ()  # seeds that the tests only build as they run


def _text(data: bytes) -> str:
    return data.decode(errors="replace")


def _pagers(data: bytes) -> None:
    extract.listing(f"<div><ul>{ROWS}</ul><div>{_text(data)}</div></div>", URL)


def _scripts(data: bytes) -> None:
    text = _text(data)
    page = ParsedPage(text if "<script" in text else f"<script>{text}</script>", URL)
    for read in (scripted_recipes, embedded_listing, embedded_article):
        read(page)
    literal(text)


_STEP = first_step(Recipe(f"{URL}?page=1&size=4"), URL)


def _json_lists(data: bytes) -> None:
    detail_page(data, Row(URL, "读书会", None))
    read_step(data, _STEP, "Asia/Shanghai", DEFAULTS)


def _dates(data: bytes) -> None:
    for find in (dates.find_dates, dates.find_short_dates, dates.find_spelled_dates):
        list(find(_text(data)))


def _engines(data: bytes) -> None:
    for engine in ENGINES.values():
        with suppress(Problem):
            engine("https://engine.example", "key", DEFAULTS).read(Reply("https://engine.example/s", 200, {}, data))


def _wrapper(data: bytes) -> None:
    wrapper = Wrapper.loads(_text(data))
    wrapper.items(f"<h1>书名：地图</h1><ul>{ROWS}</ul><table><tr><td>a<td>1.5</table>", URL)
    Wrapper.loads(wrapper.dumps())


def _timetable(data: bytes) -> None:
    with suppress(Problem):
        typed_times(_text(data))
    timetable = Timetable("cron", cron=_text(data))
    timetable.upcoming(datetime(2026, 12, 31, tzinfo=UTC))
    timetable.describe("zh")


TARGETS = {
    "pagers": Target(_pagers, "extract/test_list_pagers.py crawl/test_pagers.py extract/test_steps.py", "<"),
    "scripts": Target(_scripts, "extract/test_json_scripts.py crawl/test_mechanisms.py", r"\w\(|var |<script"),
    "json": Target(_json_lists, "extract/test_json_*.py", r"\[\{|content", (LIST,)),
    "feeds": Target(lambda data: read_feed(data, URL), "extract/test_feeds.py", "<rss|<feed|<rdf|jsonfeed"),
    "sitemaps": Target(lambda data: read_sitemap(data, URL), "extract/test_sitemaps.py", "<|http"),
    "events": Target(
        lambda data: read_activities(_text(data), "周末讲座预告", date(2026, 5, 1)),
        "extract/event_notices/*.toml extract/test_event_*.py",
        r"\d",
    ),
    "dates": Target(_dates, "extract/test_dates.py", r"\d|年"),
    "services": Target(
        lambda data: read_service(data, URL), "maps/test_services.py map_kit.py", "Capabilit|Version|layers"
    ),
    "indexes": Target(lambda data: listed_maps(ParsedPage(data, URL)), "maps/index_pages/*.toml", "<a "),
    "engines": Target(_engines, "crawl/test_engines.py", '<|"', REPLIES),
    "wrappers": Target(_wrapper, "wrappers/test_written.py", r"fields[.\]]"),
    "sites": Target(
        lambda data: parse_site_list(data, "sites"),
        "tables/test_site_list_text.py extract/documents/*.xls*",
        "example|\0",
    ),
    "documents": Target(read_document, "extract/documents/[np]*", ""),
    "timetables": Target(_timetable, "jobs/test_timetable.py", r"\*|\d[:：]"),
}


def seeds_of(target: Target) -> list[bytes]:
    samples = (sample for pattern in target.files.split() for path in TESTS.glob(pattern) for sample in _samples(path))
    found = {sample for sample in samples if len(sample) < 100_000 and re.search(target.mark, _text(sample))}
    return [*sorted(found), *(seed.encode() for seed in target.more * (1 + len(found) // 4))]


def _samples(path: Path) -> Iterator[bytes]:
    if path.suffix == ".toml":
        yield from _values(tomllib.loads(path.read_text("utf-8")))
    elif path.suffix == ".py":
        literals = [node.value for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Constant)]
        tables = [value for name, value in runpy.run_path(str(path)).items() if name.isupper()]
        yield from _values([*literals, *tables])
    else:
        yield path.read_bytes()


def _values(value: object) -> Iterator[bytes]:
    if isinstance(value, str | bytes):
        yield value if isinstance(value, bytes) else value.encode(errors="replace")
    elif isinstance(value, dict | list | tuple):
        if isinstance(value, dict):
            with suppress(TypeError):
                yield json.dumps(value).encode()
        for part in value.values() if isinstance(value, dict) else value:
            yield from _values(part)


sys.path.append(str(TESTS))
configure("caifeng.web.settings")  # some of the tests import models
