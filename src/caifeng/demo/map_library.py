"""A fictional map library: index pages, stand-ins for the files that they list, and a WMS."""

import json
import re
from typing import Any

from caifeng.demo.content import read_data
from caifeng.demo.files import one_page_pdf
from caifeng.demo.markup import Markup, fill, joined
from caifeng.demo.pages import Response

_FILE = re.compile(r'href="(/files/[^"]+)"')
_NO_FEATURES = json.dumps({"type": "FeatureCollection", "features": []}).encode()


def map_library() -> dict[str, Any]:
    return read_data("map_library.toml")


def build_map_library(**changes: Any) -> dict[str, Response]:
    site = map_library() | changes
    responses = {site["service"]["path"] + "?*": _capabilities(site)}
    for path, page in site["pages"].items():
        markup = fill(site["page"], site=site["name"], heading=page["heading"], main=Markup(page["main"]))
        responses[path] = Response("text/html", markup.encode())
        responses |= {file: _stand_in(file) for file in _FILE.findall(markup)}
    return responses


def _capabilities(site: dict[str, Any]) -> Response:
    service = site["service"]
    layers = joined(fill(service["layer"], **layer) for layer in service["layers"])
    return Response("text/xml", fill(service["document"], site=site["name"], layers=layers).encode())


def _stand_in(path: str) -> Response:
    if path.endswith(".geojson"):
        return Response("application/geo+json", _NO_FEATURES)
    return Response("application/pdf", one_page_pdf())
