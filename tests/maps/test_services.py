import json

import pytest

from caifeng import extract, messages
from caifeng.extract.maps.addresses import service_addresses
from caifeng.extract.maps.layers import layer_region, layer_year
from caifeng.extract.maps.pages import service_links
from caifeng.extract.page import ParsedPage
from caifeng.records import Box, MapLayer, MapService, Problem
from caifeng.text.places import gazetteer

REST = "https://geo.example/arcgis/rest/services"
OWS = 'xmlns:ows="http://www.opengis.net/ows/1.1"'


def wms(layers, version="1.3.0"):
    root = "WMS_Capabilities" if version == "1.3.0" else "WMT_MS_Capabilities"
    return f"""<{root} version="{version}"><Service><Title>示例</Title><Fees>none</Fees>
    <AccessConstraints>CC BY</AccessConstraints></Service><Capability>
    <Request><GetMap><Format>image/png</Format></GetMap></Request>{layers}</Capability></{root}>"""


def extent(tag, corners, crs=""):
    return '<{} {} minx="{}" miny="{}" maxx="{}" maxy="{}"/>'.format(tag, crs, *corners.split())


def ows_box(lower, upper, tag="WGS84BoundingBox", crs=""):
    corners = f"<ows:LowerCorner>{lower}</ows:LowerCorner><ows:UpperCorner>{upper}</ows:UpperCorner>"
    return f'<ows:{tag} crs="{crs}">{corners}</ows:{tag}>'


def test_wms_layers_inherit_and_folders_are_left_out():
    layers = f"""<Layer><Title>Folder</Title><SRS>EPSG:4326 EPSG:3857</SRS>{extent("LatLonBoundingBox", "1 2 3 4")}
    <Attribution><Title>Example</Title></Attribution><Layer><Name>a</Name><Title>Roads & rails</Title>
    <SRS>EPSG:4490</SRS>
    <Abstract>All</Abstract><KeywordList><Keyword>road</Keyword></KeywordList>
    <Style><Name>s</Name></Style></Layer></Layer>"""
    crs = ["EPSG:4490", "EPSG:4326", "EPSG:3857"]
    assert extract.map_service(wms(layers, "1.1.1")).layers == [
        MapLayer("a", "Roads & rails", "All", ["road"], "Example; CC BY", ["image/png"], crs, Box(1, 2, 3, 4))
    ]


BOXES = {
    "1.3.0 puts latitude first": ("1.3.0", 'CRS="EPSG:4490"', "18 73 54 135", (73, 18, 135, 54)),
    "1.1.1 does not": ("1.1.1", 'SRS="EPSG:4326"', "73 18 135 54", (73, 18, 135, 54)),
    "nor does CRS:84": ("1.3.0", 'CRS="CRS:84"', "10 20 30 40", (10, 20, 30, 40)),
    "wrong order": ("1.3.0", 'CRS="EPSG:4326"', "73 18 135 54", None),
    "web mercator": ("1.3.0", 'CRS="EPSG:3857"', "0 0 20037508.34 5621521.49", (0, 0, 180, 45)),
    "degrees called metres": ("1.3.0", 'CRS="EPSG:3857"', "10 20 30 40", None),
    "another projection": ("1.3.0", 'CRS="EPSG:32650"', "10 20 30 40", None),
    "past the antimeridian": ("1.3.0", 'CRS="CRS:84"', "160 -20 200 0", (160, -20, -160, 0)),
    "0 to 360": ("1.3.0", 'CRS="CRS:84"', "0 -90 360 90", (-180, -90, 180, 90)),
    "no data": ("1.3.0", 'CRS="CRS:84"', "-1 -1 0 0", None),
    "not numbers": ("1.3.0", 'CRS="CRS:84"', "NaN 0 1 1", None),
}


@pytest.mark.parametrize(("version", "crs", "corners", "box"), BOXES.values(), ids=BOXES)
def test_boxes(version, crs, corners, box):
    document = wms(f"<Layer><Name>a</Name>{extent('BoundingBox', corners, crs)}</Layer>", version)
    assert extract.map_service(document).layers[0].bbox == box


def test_parts_of_a_box_lie_within_the_globe():
    assert Box(170, 0, -170, 91).parts() == [(170, 0, 180, 90), (-180, 0, -170, 90)]
    assert Box(-181, 0, 181, 1).parts() == [(-180, 0, 180, 1)]


OTHERS = {
    "WFS": (
        f"""<WFS_Capabilities version="2.0.0" {OWS}><ows:OperationsMetadata><ows:Operation name="GetFeature">
        <ows:Parameter name="outputFormat"><ows:AllowedValues><ows:Value>json</ows:Value></ows:AllowedValues>
        </ows:Parameter>
        </ows:Operation></ows:OperationsMetadata><FeatureTypeList><FeatureType><Name>a</Name>
        <DefaultCRS>urn:ogc:def:crs:EPSG::4326</DefaultCRS>
        {ows_box("176 -20", "180 -15")}{ows_box("-180 -21", "-178 -16")}
        </FeatureType></FeatureTypeList></WFS_Capabilities>""",
        MapLayer("a", formats=["json"], crs=["EPSG:4326"], bbox=Box(176, -21, -178, -15)),
    ),
    "WCS": (
        f"""<Capabilities xmlns="http://www.opengis.net/wcs/1.1" {OWS}><Contents>
        <CoverageSummary>{ows_box("1 2", "3 4")}
        <SupportedFormat>tiff</SupportedFormat><CoverageSummary><Identifier>a</Identifier></CoverageSummary>
        </CoverageSummary></Contents></Capabilities>""",
        MapLayer("a", formats=["tiff"], bbox=Box(1, 2, 3, 4)),
    ),
    "WMTS": (
        f"""<Capabilities xmlns="http://www.opengis.net/wmts/1.0" {OWS}><Contents><Layer>
        <ows:Identifier>a</ows:Identifier>
        {ows_box("18 73", "54 135", "BoundingBox", "urn:ogc:def:crs:EPSG::4490")}
        <TileMatrixSetLink><TileMatrixSet>c</TileMatrixSet></TileMatrixSetLink></Layer><TileMatrixSet>
        <ows:Identifier>c</ows:Identifier><ows:SupportedCRS>EPSG:4490</ows:SupportedCRS></TileMatrixSet>
        </Contents></Capabilities>""",
        MapLayer("a", crs=["EPSG:4490"], bbox=Box(73, 18, 135, 54)),
    ),
}


@pytest.mark.parametrize("service", OTHERS)
def test_other_standards(service):
    found = extract.map_service(OTHERS[service][0])
    assert (found.service, found.layers) == (service, [OTHERS[service][1]])


@pytest.mark.parametrize(("declared", "real"), [("GB2312", "gbk"), ("UTF-16", "utf-16"), ("ISO-8859-1", "utf-8-sig")])
def test_encodings(declared, real):
    assert extract.map_service(f'<?xml version="1.0" encoding="{declared}"?>{wms("")}'.encode(real)).title == "示例"


def test_a_doctype_is_ignored_and_its_entities_stay_text(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    doctype = f'<!DOCTYPE x SYSTEM "x.dtd" [<!-- it\'s ] --><!ENTITY e SYSTEM "{secret.as_uri()}"><!ENTITY f "]>">]>'
    layer = '<Layer><Name>a</Name><Title>&e;&f;</Title><OnlineResource xlink:href="x"/></Layer>'
    assert extract.map_service(doctype + wms(layer, "1.1.1")).layers[0].title == "&e;&f;"


FAILURES = {
    "exception": (
        '<ServiceExceptionReport><ServiceException code="X">No</ServiceException></ServiceExceptionReport>',
        "map_service.exception",
    ),
    "token": ('{"error": {"code": 499, "message": "Token Required"}}', "map_service.login"),
    "cut short": (wms("<Layer><Name>a</Name></Layer>")[:-30], "map_service.broken"),
    "cut JSON": ('{"layers": [', "map_service.broken"),
    "page": ("<!DOCTYPE html><html><p>Hello", "map_service.unknown"),
    "other JSON": ('{"name": "x"}', "map_service.unknown"),
    "empty": ("", "map_service.unknown"),
    "deep XML": (wms("<Layer>" * 5000 + "</Layer>" * 5000), "limit.reached"),
    "deep JSON": ('{"a":' * 200 + "1" + "}" * 200, "limit.reached"),
}


@pytest.mark.parametrize(("document", "code"), FAILURES.values(), ids=FAILURES)
def test_failures_are_named(document, code):
    with pytest.raises(Problem) as caught:
        extract.map_service(document.encode())
    assert caught.value.note.code == code
    assert messages.word(caught.value.note, "zh") != messages.word(caught.value.note, "en")


def test_arcgis_service_and_layer():
    box = {"xmin": 73, "ymin": 18, "xmax": 135, "ymax": 54, "spatialReference": {"wkid": 4490}}
    layers = [{"id": 1, "name": "Group", "subLayerIds": [0]}, {"id": 0, "name": "河流", "subLayerIds": None}]
    reply = {
        "currentVersion": 10.8,
        "mapName": "Layers",
        "description": "<p>水系</p>",
        "layers": layers,
        "fullExtent": box,
    }
    expected = [MapLayer("0", "河流", "水系", crs=["EPSG:4490"], bbox=Box(73, 18, 135, 54))]
    found = extract.map_service(json.dumps(reply), f"{REST}/Water/MapServer?f=json")
    assert (found.service, found.title, found.layers) == ("MapServer", "Water", expected)
    alone = {"currentVersion": 10.8, "id": 0, "name": "河流", "description": "水系", "extent": box}
    assert extract.map_service(json.dumps(alone), f"{REST}/Water/FeatureServer/0").layers == expected


def test_arcgis_directory_lists_further_addresses():
    services = [{"name": "base/水", "type": "MapServer"}, {"name": "base/tools", "type": "GPServer"}]
    found = extract.map_service(json.dumps({"folders": ["old"], "services": services}), f"{REST}/base?f=json")
    assert found.further == [f"{REST}/base/%E6%B0%B4/MapServer?f=json", f"{REST}/old?f=json"]


ADDRESSES = {
    "https://geo.example/cgi?map=a.map&REQUEST=GetMap&BBOX=1,2,3,4": [
        "https://geo.example/cgi?map=a.map&service=WMS&request=GetCapabilities"
    ],
    "https://geo.example/ows": [
        f"https://geo.example/ows?service={s}&request=GetCapabilities" for s in ("WMS", "WFS", "WCS")
    ],
    "https://geo.example/1.0.0/WMTSCapabilities.xml": ["https://geo.example/1.0.0/WMTSCapabilities.xml"],
    f"{REST}/a/b/MapServer/3/query?where=1": [f"{REST}/a/b/MapServer?f=json"],
    f"{REST}/": [f"{REST}?f=json"],
    f"{REST}/a/GPServer": [],
    "https://geo.example/m/wms130/China": ["https://geo.example/m/wms130/China?service=WMS&request=GetCapabilities"],
    "https://geo.example/ows?service=CSW&request=GetCapabilities": [],
    "https://news.example/wcs/2020/1.html": [],
    "https://news.example/windows/shows": [],
    "http://[bad/wms": [],
}


@pytest.mark.parametrize("url", ADDRESSES)
def test_capabilities_address(url):
    assert [each.capabilities for each in service_addresses(url)] == ADDRESSES[url]


def test_identity_is_the_services_own():
    same = ["http://GEO.example:80/g/wms?layers=a&tk=1", "https://geo.example/g/ows?SERVICE=WMS&version=1.1.1"]
    others = ["https://geo.example/g/wfs", "https://geo.example/g/wms?map=b"]
    identities = [service_addresses(url)[0].identity for url in same + others]
    assert identities[0] == identities[1] and len(set(identities)) == 3


def test_an_address_written_out_counts_as_a_link():
    page = ParsedPage(
        """<p>地址：https://geo.example/a/wfs。<input value="https://geo.example/b/wms?">
        <script>base("https://tiles.example/wmts")</script>""",
        "https://geo.example/",
    )
    assert service_links(page) == ["https://geo.example/a/wfs", "https://geo.example/b/wms"]


@pytest.mark.parametrize(
    ("about", "title", "publisher"),
    [
        ({"Title": "D:/work/roads.mxd", "Author": "Administrator"}, "Roads", None),
        ({"Title": "道路", "Author": "示例测绘院"}, "道路", "示例测绘院"),
    ],
)
def test_a_desktop_file_and_its_account_are_no_title_and_publisher(about, title, publisher):
    reply = json.dumps({"mapName": "Layers", "documentInfo": about, "layers": []})
    service = extract.map_service(reply, f"{REST}/Roads/MapServer")
    assert (service.title, service.publisher) == (title, publisher)


CITATION = "Sea ice trends. 1999. Boulder, Colorado: Example Data Center. " + "It was made from soundings. " * 6


@pytest.mark.parametrize(
    ("title", "region", "year"),
    [
        ("Nepal_cover_2010", "NP", 2010),
        ("Contour 1500", None, None),
        ("DLG 1:2000", None, None),
        (CITATION, None, None),
    ],
)
def test_a_layers_region_and_year(title, region, year):
    layer = MapLayer("a", title)
    found = layer_region(layer, MapService("WMS", "1.3.0"), gazetteer()), layer_year(layer)
    assert [each and each[0] for each in found] == [region, year]
