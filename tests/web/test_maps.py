import json
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from kit import Answer, wait_until
from map_kit import add_atlas, add_map

from caifeng.store.index import update_index
from caifeng.store.places import place_changes
from caifeng.store.tiles import Tiles, office_tiles, set_tiles

DOT = '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'


@pytest.fixture
def atlas(office):
    office.store.add("本馆举办讲座。", "讲座")
    maps = add_atlas(office.store)
    update_index()
    return maps


def titles(response):
    return sorted(re.sub("</?mark>", "", title) for title in re.findall(r'class="title"[^>]*>(.*?)</a>', response.text))


def test_an_empty_page_leads_to_adding_a_source(office):
    assert "Add a source" in office.client("operator").get("/maps/").text


def test_the_filter_and_its_export(office, atlas):
    client = office.client()
    assert len(titles(client.get("/maps/"))) == 5
    assert titles(client.get("/maps/?q=亚洲&year=1990-")) == ["Political"]
    file = client.get("/records/export/?format=geojson&kind=map&region=Oceania")
    assert [feature["properties"]["title"] for feature in json.loads(file.getvalue())["features"]] == ["Reefs"]
    assert "Region: Asia" in client.get("/records/?region=Asia").text


@pytest.mark.parametrize(("name", "typed"), [("region", "Atlantis"), ("box", "1,2"), ("year", "old"), ("scale", "big")])
def test_a_bad_filter_is_explained_and_keeps_what_was_typed(office, atlas, name, typed):
    text = office.client().get("/maps/", {name: typed}).text
    assert f'name="{name}" value="{typed}"' in text
    assert f"&quot;{typed}&quot;" in text


def test_queries_do_not_grow_with_maps(office, atlas):
    def count():
        client = office.client()
        client.get("/maps/")
        with CaptureQueriesContext(connection) as queries:
            client.get("/maps/")
        return len(queries)

    before = count()
    for code in ("JP", "LA", "KE", "PE") * 3:
        add_map(office.store, "Roads", code)
    assert count() == before


def test_the_tile_server_is_allowed_on_the_maps_page_alone(office, atlas):
    client = office.client()
    client.post("/maps/tiles/", {"url": "https://t{s}.tiles.example/{z}/{x}/{y}.png?key=k"})
    paths = ("/maps/", "/", f"/records/{atlas['reefs'].pk}/")
    policies = [client.get(path)["Content-Security-Policy"] for path in paths]
    assert ["img-src https://*.tiles.example " in policy for policy in policies] == [True, False, False]
    assert "key=k" not in client.get("/audit/").text


@pytest.mark.parametrize(
    "url",
    [
        "tiles.example/{z}/{x}/{y}",
        "https://tiles.example/",
        "https://a;b/{z}/{x}/{y}",
        "https://*/{z}/{x}/{y}",
        "https://tiles.example/{z}/{x}/{y}?key={key}",
    ],
)
def test_a_bad_tile_address_is_refused(office, url):
    assert "not a tile address" in office.client().post("/maps/tiles/", {"url": url}).text
    assert office_tiles() == Tiles()


def test_place_names_are_changed_unless_a_line_is_wrong(office, atlas):
    client = office.client("operator")
    client.post("/maps/places/", {"changes": "Nepal = Gorkha\r\n"})
    refused = client.post("/maps/places/", {"changes": "Nepal = Gorkha\r\nAtlantis = Mu"}).text
    assert "line 2" in refused
    assert "Atlantis = Mu</textarea>" in refused
    assert (place_changes(), titles(client.get("/maps/?region=Gorkha"))) == ("Nepal = Gorkha\n", ["Political"])


def test_browsing_by_region_and_area_with_no_tile_server(office, atlas, browse):
    add_map(office.store, "<img src=x onerror=alert(1)>", "FJ", bbox=[177, -19, 179, -17])
    page = browse("reader")
    page.goto("/maps/")
    page.locator(".place-name span").first.wait_for()
    assert page.locator(".footprint").count() == 5
    page.get_by_role("link", name="Oceania 2").click()
    page.wait_for_url("**/?region=Oceania")
    page.get_by_role("button", name="Search this area").click()
    page.wait_for_url("**box=1*")
    west, _, east, _ = map(float, page.locator("#map-filter [name=box]").input_value().split(","))
    assert (west > 0 > east, page.locator("#found").inner_text()) == (True, "2 maps")
    page.locator(".footprint").last.hover()
    assert page.locator(".leaflet-tooltip").last.inner_text() == "<img src=x onerror=alert(1)>"
    page.get_by_role("link", name="Reefs").click()
    page.locator(".map-panel .footprint").wait_for()
    assert page.locator("h1").inner_text() == "Reefs"
    assert "demo:reefs" in page.locator(".map-panel").inner_text()


def test_tiles_come_from_the_admin_s_server(office, atlas, browse, serve):
    server = serve({"*": Answer(DOT, type="image/svg+xml")})
    set_tiles(Tiles(server.url + "{z}/{x}/{y}.svg", "<b>Example</b> tiles"))
    page = browse("reader")
    page.goto("/maps/")
    wait_until(lambda: server.log)
    assert "<b>Example</b> tiles" in page.locator(".leaflet-control-attribution").inner_text()
