"""Finding maps in a store, and writing them out."""

import csv
import json

import pytest
from lxml import etree
from map_kit import add_atlas, add_map
from openpyxl import load_workbook

from caifeng.extract.maps.layers import layer_region
from caifeng.records import Box, MapLayer, MapService, Problem
from caifeng.store.corrections import correct
from caifeng.store.exports import collection
from caifeng.store.filter_query import filter_from_query
from caifeng.store.filters import Filter, select
from caifeng.store.places import change_places, place_changes
from caifeng.tables.export import write
from caifeng.text.map_filter import MapFilter
from caifeng.text.places import gazetteer

QUERIES = {
    "q=亚洲": "chengdu nepal",
    "q=asia": "chengdu nepal",
    "q=coral": "reefs",
    "q=example survey": "nepal",
    "region=亚洲": "chengdu nepal",
    "region=Sichuan&region=FR": "chengdu france",
    "region=World": "chengdu france nepal reefs",
    "year=1950": "france",
    "year=-1950": "chengdu france",
    "year=1950-&region=Asia": "nepal",
    "scale=1:25万": "nepal",
    "scale=1:1,000,000-1:50k": "france nepal",
    "box=80,26,89,31": "nepal",
    "box=-179,-20,-170,-15": "reefs",
    "box=170,-20,177,-15": "reefs",
    "box=179,-20,-179,-15": "reefs",
    "box=100,-30,-100,40": "chengdu reefs",
    "box=-177,-30,176,0": "",
    "box=-180,-90,180,90": "chengdu france nepal reefs",
}


@pytest.fixture
def atlas(store):
    store.add("本馆举办讲座。", "讲座")
    return add_atlas(store)


def found(atlas, query):
    names = {record.pk: name for name, record in atlas.items()}
    return " ".join(sorted(names[record.pk] for record in select(filter_from_query(query))))


def test_filters(atlas):
    assert {query: found(atlas, query) for query in QUERIES} == QUERIES


@pytest.mark.parametrize(
    ("part", "typed"),
    [
        *(("box", text) for text in ("1,2,3", "a,b,c,d", "0,50,10,40", "0,0,nan,1", "0,0,inf,1", "30,100,40,110")),
        *(("year", text) for text in ("-", "五十", "1900-1950-2000", "9" * 5000)),
        *(("scale", text) for text in ("-", "2:500", "large", "1-2-3")),
    ],
    ids=lambda value: value[:16],
)
def test_what_cannot_be_read_is_refused(part, typed):
    with pytest.raises(Problem, match=f"map.bad_{part}"):
        MapFilter.typed(**{part: typed})


def test_a_chinese_keyboard_s_forms_are_read():
    typed = MapFilter.typed(box="８０，２６，８８，３１", year="1900年至1950年", scale="１：２.５万～1∶5万")
    assert typed == MapFilter((), Box(80, 26, 88, 31), (1900, 1950), (25000, 50000))


def test_an_unknown_region_is_no_empty_result(atlas):
    with pytest.raises(Problem, match="no_such_region"):
        found(atlas, "region=Atlantis")


def test_a_change_to_places_applies_to_the_maps_held_and_a_bad_one_to_nothing(atlas):
    assert (found(atlas, "q=喜马拉雅"), found(atlas, "region=Europe")) == ("", "france")
    change_places(changes := "喜马拉雅 < 亚洲\n尼泊尔 < 喜马拉雅\nFrance < Asia")
    with pytest.raises(Problem, match=r"place\.circular"):
        change_places("亚洲 < 尼泊尔")
    assert place_changes() == changes
    assert [found(atlas, query) for query in ("q=喜马拉雅", "region=喜马拉雅", "region=Europe")] == [
        "nepal",
        "nepal",
        "",
    ]


def test_a_correction_moves_a_map(atlas, office):
    assert found(atlas, "region=Japan") == ""
    correct(office.admin, atlas["nowhere"], {"region": "京都", "year": 1944})
    assert found(atlas, "region=Japan&year=1944") == found(atlas, "q=东亚 harbour") == "nowhere"


@pytest.mark.parametrize(
    ("title", "service", "box", "code"),
    [
        ("Glaciers of Nepal", None, (80, 26, 88, 31), "NP"),
        ("Roads", "四川省地图服务", (97, 26, 108, 34), "CN-SC"),
        ("Countries", "四川省地图服务", (-180, -90, 180, 90), None),
        ("Streets of Paris", None, (-95.7, 33.6, -95.4, 33.8), None),
        ("Reefs of Fiji", None, (-179.9, -19, -178, -16), "FJ"),
        ("Roads", None, (80, 26, 88, 31), None),
    ],
)
def test_a_layer_s_region(title, service, box, code):
    region = layer_region(MapLayer("a", title, bbox=Box(*box)), MapService("WMS", title=service), gazetteer())
    assert (region and region[0]) == code


def exported(store, name, language="en", **options):
    write(path := store.home / name, collection([store.source()], Filter(), **options), language)
    return path


def test_geojson_cuts_a_box_at_the_antimeridian(store, atlas):
    features = {f["properties"]["title"]: f for f in json.loads(exported(store, "a.geojson").read_bytes())["features"]}
    assert (len(features), features["Harbour approaches"]["geometry"]) == (5, None)
    assert features["Political"]["geometry"] == {"type": "Point", "coordinates": [84.44, 27.68]}
    assert features["Political"]["properties"]["regions"] == "Southern Asia; Asia"
    reefs = features["Reefs"]
    assert (reefs["bbox"], reefs["geometry"]["type"]) == ([176.8, -21, -178.2, -12.4], "MultiPolygon")
    assert reefs["geometry"]["coordinates"][1] == [
        [[-180, -21], [-178.2, -21], [-178.2, -12.4], [-180, -12.4], [-180, -21]]
    ]


def test_dublin_core(store, atlas):
    add_map(store, "<b>&\x01")
    records = {}
    for element in etree.parse(exported(store, "a.xml")).getroot():
        records[element[0].text] = [(etree.QName(child).localname, child.text) for child in element[1:]]
    assert len(records) == 6
    assert "<b>&" in records
    assert records["Political"] == [
        ("description", "Scale 1:250,000"),
        ("publisher", "Example Survey"),
        ("date", "1996"),
        ("type", "StillImage"),
        ("format", "JPEG"),
        ("identifier", atlas["nepal"].url),
        *(("coverage", name) for name in ("Nepal", "Southern Asia", "Asia")),
    ]
    assert ("coverage", "northlimit=-12.4; eastlimit=-178.2; southlimit=-21; westlimit=176.8") in records["Reefs"]


@pytest.mark.parametrize("with_analysis", [False, True])
def test_the_maps_sheet_and_csv(store, atlas, with_analysis):
    headings, *rows = load_workbook(exported(store, "a.xlsx", "zh", with_analysis=with_analysis))["地图"].values
    with exported(store, "a.csv", "zh", with_analysis=with_analysis).open(encoding="utf-8-sig") as file:
        columns, *lines = csv.reader(file)
    for names, table in ((headings, rows), (columns, lines)):
        assert len(set(names)) == len(names)
        by_title = {row[names.index("标题")]: dict(zip(names, row, strict=True)) for row in table}
        assert [str(by_title["Political"][name]) for name in ("地区", "年份", "比例尺 1:")] == [
            "尼泊尔",
            "1996",
            "250000",
        ]
        assert by_title["Reefs"]["关键词"] == "coral"
        assert by_title["Reefs"]["范围（西、南、东、北）"] == "176.8, -21, -178.2, -12.4"
