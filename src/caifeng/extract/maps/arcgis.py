"""The JSON of ArcGIS REST: a service, one of its layers, or a directory of services."""

import html
import re
from dataclasses import replace
from typing import Any
from urllib.parse import quote, unquote

from caifeng.extract.maps.boxes import in_system
from caifeng.extract.maps.elements import distinct
from caifeng.records import Box, MapLayer, MapService, Problem

Json = dict[str, Any]

_SERVICES = ("MapServer", "FeatureServer", "ImageServer")
_ADDRESS = re.compile(rf"([^/]+)/({'|'.join(_SERVICES)})(?![^/?#])", re.I)
_DIRECTORY = re.compile(r"[^?#]*?/rest/services(?![^/?#])", re.I)
# What the desktop program calls a map until its author renames it, and the account of whoever saved it.
_UNTITLED = re.compile(r"Layers|Map\d*|Untitled|图层|地图|无标题|.*\.(?i:mxd|aprx|msd|mapx)")
_ACCOUNT = re.compile(r"(?![A-Z]+$)[\w.\\-]+|ADMIN|USER", re.ASCII)
_LOGIN_CODES = (401, 403, 498, 499)
_WKT_SYSTEMS = {'GEOGCS["GCS_WGS_1984"': "EPSG:4326", 'GEOGCS["GCS_China_Geodetic_Coordinate_System_2000"': "EPSG:4490"}


def read_arcgis(reply: Json, url: str) -> MapService:
    if error := _part(reply, "error"):
        code = "map_service.login" if error.get("code") in _LOGIN_CODES else "map_service.exception"
        raise Problem(code, reason=f"{error.get('code', '')} {_text(error, 'message') or ''}".strip()[:300])
    if not reply.keys() & {"currentVersion", "serviceDescription", "geometryType", "folders", "mapName"}:
        raise Problem("map_service.unknown")
    version = _text(reply, "currentVersion")
    if "services" in reply or "folders" in reply:
        return MapService("ArcGIS", version, further=_further(reply, url))
    address = _ADDRESS.search(url)
    about = _part(reply, "documentInfo")
    names = [_text(about, "Title"), _text(reply, "mapName"), _text(reply, "name"), address and unquote(address[1])]
    title = next((name for name in names if name and not _UNTITLED.fullmatch(name)), None)
    abstract = _text(reply, "serviceDescription") or _text(reply, "description") or _text(about, "Comments")
    service = _service_type(reply, address[2] if address else "")
    author = author if (author := _text(about, "Author")) and not _ACCOUNT.fullmatch(author) else None
    return MapService(service, version, title, abstract, author, _layers(reply, abstract))


def _service_type(reply: Json, in_address: str) -> str:
    if in_address:
        return next(name for name in _SERVICES if name.casefold() == in_address.casefold())
    if "pixelType" in reply or "bandCount" in reply:
        return "ImageServer"
    return "FeatureServer" if "hasVersionedData" in reply or "allowGeometryUpdates" in reply else "MapServer"


def _layers(reply: Json, abstract: str | None) -> list[MapLayer]:
    formats = _text(reply, "supportedImageFormatTypes") or _text(reply, "supportedQueryFormats") or ""
    common = MapLayer(
        "",
        abstract=abstract,
        keywords=distinct(re.split("[,;，；]", _text(_part(reply, "documentInfo"), "Keywords") or "")),
        formats=distinct(formats.split(",")),
    )
    common = _layer(reply, common)
    if "layers" in reply:
        layers = [_layer(entry, common) for entry in _entries(reply, "layers") if not _is_group(entry)]
    elif common.name:
        layers = [] if reply.get("type") == "Table" else [common]
    else:
        raise Problem("map_service.unknown")
    return list({layer.name: layer for layer in layers if layer.name}.values())


def _is_group(entry: Json) -> bool:
    return entry.get("type") == "Group Layer" or ("type" not in entry and bool(entry.get("subLayerIds")))


def _layer(entry: Json, service: MapLayer) -> MapLayer:
    """A service lists its layers without their extents, so they take its own."""
    extent = _part(entry, "fullExtent") or _part(entry, "extent")
    crs = _system(_part(extent, "spatialReference") or _part(entry, "spatialReference")) or "".join(service.crs)
    return replace(
        service,
        name=_text(entry, "id") or _text(entry, "name") or "",
        title=_text(entry, "name"),
        abstract=_text(entry, "description") or service.abstract,
        rights=_text(entry, "copyrightText") or service.rights,
        crs=distinct([crs]),
        bbox=_box(extent, crs) if extent else service.bbox,
    )


def _box(extent: Json, crs: str) -> Box | None:
    return in_system([extent.get(name) for name in ("xmin", "ymin", "xmax", "ymax")], crs)


def _system(reference: Json) -> str:
    code = reference.get("latestWkid") or reference.get("wkid")
    if isinstance(code, int):
        return f"{'EPSG' if code < 32768 else 'ESRI'}:{code}"
    return _WKT_SYSTEMS.get(str(reference.get("wkt")).partition(",")[0], "")


def _further(directory: Json, url: str) -> list[str]:
    # A folder's services are named from the root, folder and all.
    if not (root := _DIRECTORY.match(url)):
        return []
    services = [each for each in _entries(directory, "services") if each.get("type") in _SERVICES and each.get("name")]
    folders = directory.get("folders")
    paths = [f"{service['name']}/{service['type']}" for service in services]
    paths += [str(folder) for folder in folders] if isinstance(folders, list) else []
    return distinct(f"{root[0]}/{quote(path, errors='replace')}?f=json" for path in paths if ".." not in path)


def _part(holder: Json, key: str) -> Json:
    return value if isinstance(value := holder.get(key), dict) else {}


def _entries(holder: Json, key: str) -> list[Json]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value := holder.get(key), list) else []


def _text(holder: Json, key: str) -> str | None:
    """A value as plain text: descriptions are often HTML."""
    if not isinstance(value := holder.get(key), str | int | float):
        return None
    plain = html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", " ", str(value)))
    return " ".join(plain.encode(errors="replace").decode().split()) or None
