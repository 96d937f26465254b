"""A first test, cheap enough for every page crawled, of whether a page may list maps."""

import re

from caifeng.extract.maps.words import FORMATS, WORDS, names_collection, names_map
from caifeng.extract.page import ParsedPage
from caifeng.extract.vocabulary import any_of

_ENDINGS = (*(f".{ending}" for ending in FORMATS), ".json")
_WITHIN = re.compile(rf"\.(?:{'|'.join(FORMATS)})[?#&;]")
_MARKS_OF_MAPS = ("分之一", "shp", "shapefile", "geojson", "geotiff", ".kml", ".kmz", "gpkg", "geopackage")
_SCALE = re.compile(r"1 ?[:：∶] ?\d[\d,. ]*(?:000|[万萬])")
_SCALE_LABEL = re.compile(rf">\s*{any_of(WORDS['labels']['scale'])}\s*[:：<]", re.I)
_NEAR = 600  # characters of the text round a link


def may_list_maps(page: ParsedPage) -> bool:
    """Whether it links to a file, and speaks of maps there or in a heading."""
    files, headings = [], []
    for node in page.tree.css("a[href], title, h1, h2, h3, h4, caption"):
        if node.tag != "a":
            headings.append(node)
        elif _may_be_file((node.attrs.get("href") or "").lower()):
            files.append(node)
    if not files:
        return False
    near = {block.mem_id: block for link in files if link.parent and (block := link.parent.parent)}
    words = " | ".join(node.text(separator=" ")[:_NEAR] for node in [*files, *near.values()])
    titles = " | ".join(node.text()[:200] for node in headings)
    marks = " ".join([words, *(link.attrs.get("href") or "" for link in files)]).lower()
    is_marked = any(mark in marks for mark in _MARKS_OF_MAPS) or _SCALE.search(f"{titles} {words}")
    return bool(is_marked or names_collection(titles) or names_map(words) or _SCALE_LABEL.search(page.markup))


def _may_be_file(href: str) -> bool:
    return (
        "download" in href
        or href.rstrip().endswith(_ENDINGS)
        or (("?" in href or "#" in href) and bool(_WITHIN.search(href)))
    )
