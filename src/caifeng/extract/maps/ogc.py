"""The capabilities documents of WMS, WFS, WCS and WMTS."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from caifeng.extract.maps.boxes import crs_name, in_degrees, in_system, union
from caifeng.extract.maps.elements import Element, content, distinct, find, name_of, text, texts
from caifeng.records import Box, MapLayer, MapService, Problem

_ROOTS = {"wmt_ms_capabilities": "WMS", "wms_capabilities": "WMS", "wfs_capabilities": "WFS", "wcs_capabilities": "WCS"}
_NO_TERMS = {"none", "no", "n/a", "null", "unknown", "无"}
_EDGES = ("westboundlongitude", "southboundlatitude", "eastboundlongitude", "northboundlatitude")
_MOST_SYSTEMS = 50  # a server may offer every layer in all the thousands that it knows


def read_capabilities(root: Element) -> MapService:
    service = _service_type(root)
    about = next(iter(find(root, "service", "serviceidentification")), root)
    terms = [term for term in texts(about, "accessconstraints", "fees") if term.lower() not in _NO_TERMS]
    common = MapLayer("", rights="; ".join(terms) or None)
    layers = {"WMS": _wms, "WFS": _wfs, "WCS": _wcs, "WMTS": _wmts}[service](root, common)
    return MapService(
        service,
        root.get("version") or text(about, "servicetypeversion"),
        text(about, "title", "label"),
        text(about, "abstract", "description"),
        text(
            root,
            "serviceprovider/providername",
            "service/contactinformation/contactpersonprimary/contactorganization",
            "service/responsibleparty/organisationname",
        ),
        list({layer.name: layer for layer in layers if layer.name}.values()),
    )


def _service_type(root: Element) -> str:
    name = name_of(root)
    if name.endswith("exceptionreport"):
        raise Problem("map_service.exception", reason=_reason(root))
    if name in _ROOTS:
        return _ROOTS[name]
    declared = f"{root.tag} {text(root, 'serviceidentification/servicetype')}"
    if name == "capabilities" and (service := re.search(r"\b(WMTS|WCS)\b", declared.upper())):
        return service[1]
    raise Problem("map_service.unknown")


def _reason(report: Element) -> str:
    codes = distinct(fault.get("code") or fault.get("exceptionCode") or "" for fault in report)
    return ": ".join(distinct([*codes, content(report)]))[:300].rstrip(".。") or "ExceptionReport"


def _described(element: Element, inherited: MapLayer, name: str | None) -> MapLayer:
    return replace(
        inherited,
        name=name or "",
        title=text(element, "title", "label"),
        abstract=text(element, "abstract", "description"),
        keywords=_keywords(element),
    )


def _keywords(element: Element) -> list[str]:
    listed = texts(element, "keywordlist/keyword", "keywords/keyword")
    # WFS 1.0 gives them all as one text.
    joined = " ".join(keywords.text or "" for keywords in find(element, "keywords"))
    return listed or distinct(re.split(r"[,;，；\n]", joined))


def _systems(names: Iterable[str], inherited: Iterable[str] = ()) -> list[str]:
    own = [crs_name(name) for spaced in names for name in spaced.split()]
    return distinct([*own, *inherited])[:_MOST_SYSTEMS]


def _wms(root: Element, common: MapLayer) -> Iterator[MapLayer]:
    common = replace(common, formats=texts(root, "capability/request/getmap/format"))
    latitude_first = name_of(root) == "wms_capabilities" and not root.get("version", "").startswith(("1.0", "1.1"))
    for element in find(root, "capability/layer"):
        yield from _wms_tree(element, common, latitude_first)


def _wms_tree(
    element: Element, parent: MapLayer, latitude_first: bool, credit: str | None = None, is_stated: bool = False
) -> Iterator[MapLayer]:
    """A layer and those within it. `is_stated` says that the parent's box is a geographic one, which is inherited."""
    stated = [in_degrees(_extremes(box)) for box in find(element, "latlonboundingbox")]
    stated += [in_degrees([text(box, edge) for edge in _EDGES]) for box in find(element, "ex_geographicboundingbox")]
    native = (
        in_system(_extremes(box), box.get("CRS") or box.get("SRS") or "", latitude_first=latitude_first)
        for box in find(element, "boundingbox")
    )
    if stated:
        bbox = _first(stated) or _first(native)
    else:
        bbox = parent.bbox if is_stated and parent.bbox else _first(native) or parent.bbox
    credit = text(element, "attribution/title") or credit
    layer = _described(element, parent, text(element, "name"))
    layer = replace(layer, bbox=bbox, crs=_systems(texts(element, "crs", "srs"), parent.crs))
    yield replace(layer, rights="; ".join(distinct([credit or "", layer.rights or ""])) or None)
    for child in find(element, "layer"):
        yield from _wms_tree(child, layer, latitude_first, credit, is_stated or bool(stated))


def _wfs(root: Element, common: MapLayer) -> Iterator[MapLayer]:
    formats = _wfs_formats(root)
    for element in find(root, "featuretypelist/featuretype"):
        crs = _systems(texts(element, "srs", "defaultsrs", "defaultcrs", "othersrs", "othercrs"))
        # WFS 1.0 puts this box in the layer's own system, though many servers write degrees whatever that is.
        extents = map(_extremes, find(element, "latlongboundingbox"))
        old_box = union(in_degrees(extent) or in_system(extent, "".join(crs[:1])) for extent in extents)
        yield replace(
            _described(element, common, text(element, "name")),
            formats=texts(element, "outputformats/format") or formats,
            crs=crs,
            bbox=_ows_box(element) or old_box,
        )


def _wfs_formats(root: Element) -> list[str]:
    operations = [each for each in find(root, "operationsmetadata/operation") if each.get("name") == "GetFeature"]
    return distinct(
        value
        for holder in [*operations, *find(root, "operationsmetadata")]
        for parameter in find(holder, "parameter")
        if parameter.get("name", "").lower() == "outputformat"
        for value in texts(parameter, "value", "allowedvalues/value")
    ) or [name_of(each).upper() for each in find(root, "capability/request/getfeature/resultformat/*")]


def _wcs(root: Element, common: MapLayer) -> Iterator[MapLayer]:
    for element in find(root, "contentmetadata/coverageofferingbrief"):
        corners = [each for position in find(element, "lonlatenvelope/pos") for each in content(position).split()[:2]]
        yield replace(_described(element, common, text(element, "name")), bbox=in_degrees(corners))
    extension = "servicemetadata/extension"
    systems = texts(root, "contents/supportedcrs", f"{extension}/crssupported", f"{extension}/*/crssupported")
    formats = texts(root, "contents/supportedformat", "servicemetadata/formatsupported")
    for element in find(root, "contents/coveragesummary"):
        yield from _wcs_tree(element, replace(common, formats=formats, crs=_systems(systems)))


def _wcs_tree(element: Element, parent: MapLayer) -> Iterator[MapLayer]:
    layer = replace(
        _described(element, parent, text(element, "identifier", "coverageid")),
        formats=distinct([*texts(element, "supportedformat"), *parent.formats]),
        crs=_systems(texts(element, "supportedcrs"), parent.crs),
        bbox=_ows_box(element) or (None if find(element, "wgs84boundingbox") else parent.bbox),
    )
    yield layer
    for child in find(element, "coveragesummary"):
        yield from _wcs_tree(child, layer)


def _wmts(root: Element, common: MapLayer) -> Iterator[MapLayer]:
    systems = {text(grid, "identifier"): text(grid, "supportedcrs") for grid in find(root, "contents/tilematrixset")}
    for element in find(root, "contents/layer"):
        yield replace(
            _described(element, common, text(element, "identifier")),
            formats=texts(element, "format"),
            crs=_systems(systems.get(grid) or "" for grid in texts(element, "tilematrixsetlink/tilematrixset")),
            bbox=_ows_box(element),
        )


def _ows_box(element: Element) -> Box | None:
    return union(in_degrees(_corners(box)) for box in find(element, "wgs84boundingbox")) or _first(
        # Only a system's URN or URL promises EPSG's axis order; the short name and GML's old URL mean x, y.
        in_system(_corners(box), box.get("crs", ""), latitude_first=":def:" in crs or "/def/" in crs)
        for box in find(element, "boundingbox")
        if (crs := box.get("crs", ""))
    )


def _corners(box: Element) -> list[str]:
    return [each for corner in find(box, "lowercorner", "uppercorner") for each in content(corner).split()[:2]]


def _extremes(box: Element) -> list[str | None]:
    return [box.get(name) for name in ("minx", "miny", "maxx", "maxy")]


def _first(boxes: Iterable[Box | None]) -> Box | None:
    return next(filter(None, boxes), None)
