"""Services, recognised from their addresses alone."""

import re
from typing import NamedTuple
from urllib.parse import SplitResult, unquote, urlsplit

_OGC = ("WMS", "WFS", "WCS", "WMTS")
_REQUESTS = {
    **dict.fromkeys(("getmap", "getfeatureinfo", "getlegendgraphic"), "WMS"),
    **dict.fromkeys(("getfeature", "describefeaturetype"), "WFS"),
    **dict.fromkeys(("getcoverage", "describecoverage"), "WCS"),
    "gettile": "WMTS",
}
_HINT = re.compile(r"w(?:[mfc]s|mts)|/ows|mapserv|/rest/services|request=(?:get|describe)")
_ENDPOINT = re.compile(
    r"/(wms|wfs|wcs|wmts|ows|(?:qgis_)?mapserv(?!er))"
    r"(?:server|\.(?:f?cgi|php|ashx|axd|exe)|1[0-3][01](?:/[^/.]+)?)?/?$",  # SuperMap's is /wms130/China
    re.I,
)
_TILE_DOCUMENT = re.compile(r"/WMTSCapabilities\.xml$", re.I)
_ARCGIS = re.compile(r"(.*?/rest/services/.+?)/(Map|Feature|Image)Server(?:/.*)?", re.I)
_DIRECTORY = re.compile(r".*?/rest/services(?:/[^/.]+)?/?", re.I)
# These choose a picture or features. Any other parameter, such as MapServer's `map` or a key, chooses the service.
_OF_A_REQUEST = re.compile(
    r"service|request|(?:accept)?versions?|acceptformats|sections|updatesequence|(?:query_)?layers?|styles?|[sc]rs"
    r"|srsname|bbox|boundingbox|width|height|(?:info_|output)?format|format_options|transparent|bgcolor|exceptions"
    r"|time|elevation|dim_\w+|sld\w*|tile\w+|type_?names?|maxfeatures|count|startindex|(?:cql_)?filter|featureid"
    r"|propertyname|resulttype|sortby|coverage(?:id)?|identifiers?|subset|res[xy]|[ijxy]|feature_count|scale|dpi"
    r"|legend_options|utm_\w+|_",
    re.I,
)


class ServiceAddress(NamedTuple):
    service: str  # as `MapService.service`
    capabilities: str  # the address to fetch
    identity: str  # the same for every link to this service, whatever its scheme, version, request or layer


def service_addresses(url: str) -> list[ServiceAddress]:
    """The service that a link leads to: nearly always none, and three to try for a bare `/ows`.

    >>> service_addresses("https://geo.example/wms?request=GetMap&layers=roads")[0].capabilities
    'https://geo.example/wms?service=WMS&request=GetCapabilities'
    """
    if not _HINT.search(url.lower()):
        return []
    try:
        parts = urlsplit(url)
    except ValueError:
        return []
    if parts.scheme not in ("http", "https") or not parts.netloc:
        return []
    if _TILE_DOCUMENT.search(parts.path):
        return [_address("WMTS", parts, parts.path, _own_parameters(parts))]
    return _ogc(parts) or _arcgis(parts)


def is_bare(url: str) -> bool:
    """Whether only the end of its path suggests a service: `/wms/` may be a page about one, or about warehouses."""
    return not re.search(r"(?i)[?&;](?:service|request)=|/rest/services|WMTSCapabilities", url)


def _ogc(parts: SplitResult) -> list[ServiceAddress]:
    query = {name: unquote(value) for name, _, value in (pair.partition("=") for pair in _pairs(parts.query.lower()))}
    service, request = query.get("service", "").upper(), query.get("request", "")
    endpoint = match[1].upper() if (match := _ENDPOINT.search(parts.path)) else ""
    if service:
        services = [service] if service in _OGC else []
    elif endpoint in _OGC:
        services = [endpoint]
    elif request in _REQUESTS:
        services = [_REQUESTS[request]]
    else:
        services = ["WMS", "WFS", "WCS"] if endpoint or request == "getcapabilities" else []
    own = _own_parameters(parts)
    return [_address(each, parts, parts.path, own, f"service={each}", "request=GetCapabilities") for each in services]


def _arcgis(parts: SplitResult) -> list[ServiceAddress]:
    token = [pair for pair in _pairs(parts.query) if pair.lower().startswith("token=")]
    if match := _ARCGIS.fullmatch(parts.path):
        service = f"{match[2].title()}Server"
        return [_address(service, parts, f"{match[1]}/{service}", token, "f=json")]
    if _DIRECTORY.fullmatch(parts.path):
        return [_address("ArcGIS", parts, parts.path.rstrip("/"), token, "f=json")]
    return []


def _address(service: str, parts: SplitResult, path: str, own: list[str], *asked: str) -> ServiceAddress:
    host = parts.netloc.rpartition("@")[2].lower().removesuffix(":443" if parts.scheme == "https" else ":80")
    # GeoServer answers alike at /ows and /wms, and a key changes without changing the service.
    place = re.sub(r"(?i)/(?:wms|wfs|wcs)$", "/ows", unquote(path).rstrip("/"))
    named = ((name.lower(), unquote(value)) for name, _, value in (pair.partition("=") for pair in own))
    choice = sorted(f"{name}={value}" for name, value in named if not re.fullmatch(r"tk|\w*key|\w*token", name))
    identity = f"{service}:{host}{place}?{'&'.join(choice)}".rstrip("?")
    return ServiceAddress(
        service, parts._replace(path=path, query="&".join([*own, *asked]), fragment="").geturl(), identity
    )


def _own_parameters(parts: SplitResult) -> list[str]:
    return [pair for pair in _pairs(parts.query) if not _OF_A_REQUEST.fullmatch(pair.partition("=")[0])]


def _pairs(query: str) -> list[str]:
    return [pair for pair in query.replace("&amp;", "&").split("&") if pair]
