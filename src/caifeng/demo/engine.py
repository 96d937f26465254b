"""A fictional search engine that answers as SearXNG does, over the fictional sites."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from urllib.parse import parse_qs, urljoin, urlsplit

from caifeng.demo.content import read_data
from caifeng.demo.map_library import build_map_library
from caifeng.demo.pages import Response
from caifeng.demo.server import SERVED, Pages, served
from caifeng.extract.page import ParsedPage
from caifeng.records import Problem
from caifeng.text.web_query import WebQuery

_A_PAGE = 10


@contextmanager
def served_engine(port: int = 0) -> Iterator[str]:
    """It knows the sites that are up already, and a map archive that it serves on the next port."""
    archive = build_map_library(**read_data("map_archive.toml"))
    with served(archive, port and port + 1), served(_Results(SERVED), port) as url:
        yield url


class _Results(dict[str, Response]):
    def __init__(self, sites: Mapping[str, Pages]) -> None:
        self._pages = [
            _indexed(urljoin(url, path), response.content)
            for url, pages in sites.items()
            for path, response in pages.items()
            if response.media_type.startswith("text/html")
        ]

    def __missing__(self, target: str) -> Response:
        parts = urlsplit(target)
        if parts.path != "/search":
            raise KeyError(target)
        values, found = parse_qs(parts.query), []
        with suppress(Problem, KeyError, ValueError):
            query, start = WebQuery.parse(values["q"][0]), (int(values.get("pageno", "1")[0]) - 1) * _A_PAGE
            found = [page for page in self._pages if query.is_met_by(page["title"], page["content"])][start:][:_A_PAGE]
        return Response("application/json", json.dumps({"results": found, "unresponsive_engines": []}).encode())


def _indexed(url: str, content: bytes) -> dict[str, str]:
    tree = ParsedPage(content).tree
    title = node.text() if (node := tree.css_first("title")) else url
    tree.strip_tags(["head", "script", "style", "nav", "footer"])
    return {"url": url, "title": title, "content": " ".join(tree.text(separator=" ").split())}
