"""What the words and addresses of an index page say about its files."""

import re
from collections.abc import Iterable

from caifeng.extract.vocabulary import any_of, load
from caifeng.text.folding import normalise

WORDS = load("maps")
FORMATS: dict[str, str] = WORDS["formats"]
GEODATA = {"GeoTIFF", "Shapefile", "GeoJSON", "KML", "KMZ", "GeoPackage"}


def pattern(words: Iterable[str]) -> str:
    """Chinese words anywhere; English ones whole, with or without a plural s."""
    listed = list(words)
    english = any_of(word for word in listed if word.isascii())
    chinese = [re.escape(word) for word in sorted(listed, key=len, reverse=True) if not word.isascii()]
    return "|".join([*chinese, f"(?<![a-zA-Z]){english}s?(?![a-zA-Z])"])


SIZE = re.compile(r"(?<![\da-zA-Z.])(\d{1,5}(?:,\d{3})?(?:\.\d+)?) ?([KMG](?:i?[Bb])?|[kmg][Bb]|k|兆)(?![a-zA-Z])")
TITLE_PARTS = re.compile(r"\s[-–—]\s|[|_]|(?<=[^\x00-\x7f])[-—]")
_OTHER_FILE = re.compile(pattern(WORDS["other_files"]), re.I)
ATTACHMENT = re.compile(pattern(WORDS["attachments"]), re.I)
_ASIDE = re.compile(pattern(WORDS["asides"]))
_LONGEST_LABEL = 24
_CLUES = [word.lower() for word in WORDS["maps"] + WORDS["collections"]]
_MAP = re.compile(pattern(WORDS["maps"]), re.I)
_COLLECTION = re.compile(pattern(WORDS["maps"] + WORDS["collections"]), re.I)
_ANY_MAP = re.compile(pattern(["地图", "地圖", "map", "atlas"]), re.I)
_TOOL = re.compile(pattern(WORDS["tools"]), re.I)
_NOT_MAP = re.compile(pattern(WORDS["not_maps"]), re.I)
_PLAIN = re.compile(rf"{SIZE.pattern}|(?<!\d)\d+ ?(?:dpi|px)|{pattern([*WORDS['plain_links'], *FORMATS])}", re.I)
_ENDING = re.compile(rf"\.({any_of(FORMATS)})(?=$|[?#&;])", re.I)
_STATED = re.compile(pattern(["geotiff", "shapefile", "shp", "geojson", "kml", "geopackage", "gpkg"]), re.I)
_DOWNLOAD = re.compile(r"download[^/]*(?:\?.|/\d+$)", re.I)
_FIELDS: dict[str, str] = {label: name for name, labels in WORDS["labels"].items() for label in labels}


def _may_speak_of_maps(text: str) -> bool:
    # Looking for each word in turn is several times quicker than one regex of them all.
    return any(map(text.lower().__contains__, _CLUES))


def names_map(text: str) -> bool:
    return bool(_may_speak_of_maps(text) and _MAP.search(_NOT_MAP.sub(" ", text)))


def names_kind_of_map(text: str) -> bool:
    """Such as a topographic one: a plain "map" may be of anything."""
    return names_map(_ANY_MAP.sub(" ", _NOT_MAP.sub(" ", text)))


def names_tool(text: str) -> bool:
    return bool(_TOOL.search(text))


def names_collection(text: str) -> bool:
    return bool(_may_speak_of_maps(text) and _COLLECTION.search(_NOT_MAP.sub(" ", text)))


def is_collection_name(heading: str) -> bool:
    """Whether it is a short name, such as "Maps of Asia", and not a headline that speaks of maps."""
    parts = TITLE_PARTS.split(heading)
    return any(
        names_collection(part) and len(re.findall(r"[^\x00-\x7f]|[a-zA-Z]+", part)) <= (7 if part.isascii() else 12)
        for part in parts
        if not re.search(r"[，！？!?“]|[:：](?! ?\d)", part)
    )


def names_section(heading: str) -> bool:
    """Such as "Details", on the page of one item."""
    return is_plain(heading) or heading.strip().lower() in WORDS["sections"]


def names_other_file(text: str) -> bool:
    return bool(_OTHER_FILE.search(normalise(text)))


def is_plain(text: str) -> bool:
    """Whether it says no more than "download", a format or a size."""
    return not re.search(r"\w", _PLAIN.sub("", text))


def field_of(label: str) -> str:
    label = label.strip(" :：").lower()
    is_aside = (
        len(label) <= _LONGEST_LABEL and _ASIDE.search(label) and not (names_map(label) or re.search(r"\d", label))
    )
    return _FIELDS.get(label, "other" if is_aside else "")


def is_file(href: str, label: str) -> bool:
    is_json = href.lower().endswith(".json") and "geojson" in (href + label).lower()
    return is_json or bool(_ENDING.search(href) or _DOWNLOAD.search(href))


def format_of(href: str, beside: str) -> str | None:
    """By the file's ending, unless that hides what the words beside the link tell: a ZIP of shapefiles."""
    ending = FORMATS[endings[-1].lower()] if (endings := _ENDING.findall(href)) else None
    stated = {
        FORMATS[name.lower().removesuffix("s")] for name in _STATED.findall(f"{href.rpartition('/')[2]} {beside}")
    }
    if ending == "TIFF" and "GeoTIFF" in stated:
        return "GeoTIFF"
    if ending in ("ZIP", "RAR", "7z", None) and len(stated) == 1:
        return stated.pop()
    return ending or FORMATS.get(beside.strip(" []()（）").partition(" ")[0].lower())
