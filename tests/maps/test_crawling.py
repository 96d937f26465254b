"""The real command, on fictional map libraries and services."""

import json

from kit import Answer, Site, article, as_json, layout, listing, plain_site, redirect, row, titles
from map_kit import SCAN, capabilities, index_page, library, wms

LISTED = ["Kyoto", "Laos (Shaded Relief)", "Nepal (Political)"]


def maps(crawled, site=None):
    return sorted(record["title"] for record in crawled.of(site, "map"))


def flags(crawled):
    return {record["title"]: record["flags"] for record in crawled.of(kind="map") if record["flags"]}


def notes(crawled, site):
    return {note["code"]: note["values"] for note in crawled.report(site)["notes"]}


def test_a_library_gives_each_map_and_layer_once_and_no_file_is_fetched(caifeng):
    links = '<a href="/geo/wms?request=GetMap&layers=roads">Preview</a> <a href="/geo/ows">Our service</a>'
    with Site(library(links) | {"/geo/wms": wms("roads"), "/geo/ows": wms("roads")}) as site:
        crawled = caifeng.crawl(site)
    assert (crawled.code, crawled.missed(site)) == (0, {})
    assert {record["kind"] for record in crawled.records} == {"map"}
    assert maps(crawled) == [*LISTED, "Roads of Nepal"]
    assert site.asked("/files/") == site.asked("GetMap") == []
    nepal, roads = (next(r for r in crawled.records if r["title"].startswith(word)) for word in ("Nepal", "Roads"))
    stated = [nepal[name] for name in ("url", "region", "year", "scale", "publisher", "format", "size")]
    assert stated == [f"{site.url}files/nepal.jpg", "Nepal", 1996, 250000, "Example Survey", "JPEG", 312 * 1024]
    assert nepal["regions"]["zh"] == ["尼泊尔", "南亚", "亚洲"]
    assert [roads[name] for name in ("name", "service", "bbox", "region")] == [
        "roads",
        "WMS",
        [80, 26, 88, 31],
        "Nepal",
    ]
    assert roads["url"].startswith(f"{site.url}geo/")
    assert crawled.report(site)["maps"] == 4


def test_one_index_page_is_read_to_its_last_page_and_no_further(caifeng):
    pages = library() | {
        "/maps/asia.html": index_page(["nepal", "laos", "kyoto"], '<a href="asia_2.html">Next page</a>'),
        "/maps/asia_2.html": index_page(["bhutan"]),
    }
    with Site(pages) as site:
        crawled = caifeng.crawl(f"{site.url}maps/asia.html")
    assert (crawled.code, maps(crawled)) == (0, ["Bhutan (Roads)", *LISTED])
    assert crawled.of() == site.asked("new.html") == []


def test_a_dated_list_of_maps_gives_no_news(caifeng):
    rows = [
        row(n, f"/files/{n}.pdf", f"{name}地形图") for n, name in enumerate(("四川省", "云南省", "贵州省", "湖南省"))
    ]
    with Site({"/maps/": listing(rows, name="地图下载")}) as site:
        crawled = caifeng.crawl(f"{site.url}maps/")
    assert (crawled.code, len(maps(crawled)), crawled.of(), site.asked(".pdf")) == (0, 4, [], [])


def test_news_stays_news(caifeng):
    photos = '<p>古地图展今日开幕。</p><p><a href="/1.jpg"><img src="/1.jpg" alt="北京的观众"></a></p>'
    route = '<p>徒步活动周六举行，欢迎报名参加。</p><p><a href="/route.kml">徒步路线</a></p>'
    pages = plain_site(3) | {"/news/101.html": article(101, body=photos), "/news/102.html": article(102, body=route)}
    pages["/"] = layout('<a href="/wms/">仓储管理系统</a>')
    pages["/wms/"] = article(50)
    with Site(pages) as site:
        crawled = caifeng.crawl(site)
    assert (crawled.code, crawled.titles(), crawled.missed(site)) == (0, titles([50, 101, 102, 103]), {})
    assert maps(crawled) == ["徒步路线"]


def test_services_are_found_however_they_are_addressed(caifeng):
    addresses = {
        "geo/wms": wms("bare"),
        "geo/ows": wms("shared"),
        "geo/wms?SERVICE=WMS&REQUEST=GetCapabilities&VERSION=1.1.1": capabilities("exact"),
        "cgi-bin/atlas": wms("complaining"),
        "atlas": wms("refusing", status=400),
        "static/atlas.xml": capabilities("saved"),
        "any/ows": capabilities("deaf"),
    }
    sites = [Site({f"/{path}": answer}) for path, answer in addresses.items()]
    typed = [site.url + path for site, path in zip(sites, addresses, strict=True)]
    for _ in range(2):
        crawled = caifeng.crawl(typed[0].removeprefix("http://"), *typed[1:])
        assert crawled.code == 0, crawled.done.stdout
        names = ["bare", "shared", "exact", "complaining", "refusing", "saved", "deaf"]
        assert [record["name"] for record in crawled.records] == names
        assert [report["missed"] for report in crawled.reports.values()] == [[]] * len(sites)
    for site in sites:
        site.__exit__()


def arcgis():
    def service(name):
        return as_json({"currentVersion": 10.9, "mapName": name, "layers": [{"id": 0, "name": name}]})

    def directory(name, folders=()):
        return as_json({"currentVersion": 10.9, "folders": folders, "services": [{"name": name, "type": "MapServer"}]})

    return {
        "/arcgis/rest/services?f=json": directory("Roads", ["Water"]),
        "/arcgis/rest/services/Water?f=json": directory("Water/Lakes"),
        "/arcgis/rest/services/Roads/MapServer?f=json": service("Roads"),
        "/arcgis/rest/services/Water/Lakes/MapServer?f=json": service("Lakes"),
    }


def test_an_arcgis_root_folder_and_service(caifeng):
    with Site(arcgis()) as root, Site(arcgis()) as folder, Site(arcgis()) as one:
        paths = {root: "/", folder: "/Water", one: "/Roads/MapServer/0"}
        crawled = caifeng.crawl(*(f"{site.url}arcgis/rest/services{path}" for site, path in paths.items()))
    assert (crawled.code, [maps(crawled, site) for site in paths]) == (0, [["Lakes", "Roads"], ["Lakes"], ["Roads"]])
    assert crawled.of(one, "map")[0]["url"] == f"{one.url}arcgis/rest/services/Roads/MapServer"


def test_a_service_that_fails_says_why(caifeng):
    cut = Answer(capabilities("roads").body[:-40], type="text/xml")
    token = as_json({"error": {"code": 499, "message": "Token Required"}})
    with Site({"*": cut}) as broken, Site({"*": token}) as closed, Site({"*": article(1)}) as page:
        paths = {broken: "wms", closed: "rest/services/A/MapServer", page: "?service=WMS"}
        crawled = caifeng.crawl(*(site.url + path for site, path in paths.items()))
    assert (crawled.code, crawled.records) == (1, [])
    reasons = [next(iter(notes(crawled, site))) for site in paths]
    assert reasons == ["map_service.broken", "map_service.login", "map_service.unknown"]


def test_a_revisit_reports_layers_and_dead_links_and_keeps_their_records(caifeng):
    with Site(library('<a href="/wms?service=WMS">WMS</a>') | {"/wms": wms("roads", "rivers")}) as site:
        first = caifeng.crawl(site)
        assert caifeng.crawl(site).report(site)["outcome"] == "nothing_new"
        assert [asked.method for asked in site.log if "/files/" in asked.path] == ["HEAD"] * 3
        whole = dict(site.pages)
        site.pages |= {"/wms": wms("roads", "peaks"), "/files/laos.jpg": redirect("/")}
        del site.pages["/files/kyoto.jpg"]
        crawled = caifeng.crawl(site)
        said = notes(crawled, site)
        assert [said[f"map.layers_{way}"]["names"] for way in ("added", "removed")] == ["peaks", "rivers"]
        assert (crawled.code, said["map.died"]["count"]) == (0, 2)
        assert crawled.missed(site) == {"/files/kyoto.jpg": "page.dead", "/files/laos.jpg": "page.error_page"}
        gone = {"Kyoto": ["dead_link"], "Laos (Shaded Relief)": ["dead_link"], "Rivers of Nepal": ["vanished"]}
        assert flags(crawled) == gone
        assert not [code for code in notes(caifeng.crawl(site), site) if code.startswith("map.")]
        site.pages = whole
        healed = caifeng.crawl(site)
    assert flags(healed) == {"Peaks of Nepal": ["vanished"]}
    assert maps(healed) == sorted([*maps(first), "Peaks of Nepal"])


def test_a_map_that_moves_keeps_its_record_and_one_that_goes_is_flagged(caifeng):
    with Site(library()) as site:
        caifeng.crawl(site)
        ids = caifeng.query("SELECT id, url FROM store_record ORDER BY id")
        site.pages |= {"/maps/asia.html": index_page(["nepal"]), "/maps/new.html": index_page(["laos"])}
        crawled = caifeng.crawl(site)
    assert caifeng.query("SELECT id, url FROM store_record ORDER BY id") == ids
    assert (flags(crawled), notes(crawled, site)["map.unlisted"]["names"]) == ({"Kyoto": ["vanished"]}, "Kyoto")


def test_a_service_that_has_gone_keeps_its_layers(caifeng):
    with Site({"/wms": wms("roads")}) as site:
        caifeng.crawl(f"{site.url}wms")
        site.pages.clear()
        crawled = caifeng.crawl(f"{site.url}wms")
    assert (crawled.code, flags(crawled)) == (1, {"Roads of Nepal": ["dead_link"]})


def test_checks_keep_to_the_site_its_robots_rules_and_a_quick_run_s_rest(caifeng):
    with Site({"*": SCAN}) as other:
        links = f'<p><a href="{other.url}a.jpg">Map of Japan</a></p><a href="{other.url}wms?service=WMS">WMS</a>'
        robots = Answer("User-agent: *\nDisallow: /files/kyoto", type="text/plain")
        with Site(
            library() | {"/maps/asia.html": index_page(["nepal", "kyoto"], links), "/robots.txt": robots}
        ) as site:
            caifeng.crawl(site)
            crawled = caifeng.crawl(site, "--quick")
            caifeng.crawl(site, "--quick")
    assert (other.log, site.asked("/files/")) == ([], ["/files/nepal.jpg"])
    said = notes(crawled, site)
    assert (crawled.code, flags(crawled), said["map.unchecked"], said["map.elsewhere"]["count"]) == (
        0,
        {},
        {"count": 2},
        1,
    )


def test_files_are_saved_on_request_and_only_once(caifeng):
    with Site(library()) as site:
        for _ in range(2):
            assert caifeng.crawl(site, "--files", "saved").code == 0
    saved = {path.name: path.read_bytes() for path in caifeng.folder.glob("saved/*/*")}
    assert sorted(saved.values()) == [SCAN.body] * 3
    assert [asked.method for asked in site.log if "/files/" in asked.path] == ["GET"] * 3 + ["HEAD"] * 3


def test_other_kinds_alone_cost_no_request_to_a_service(caifeng):
    with Site(plain_site(2) | library('<a href="/news/">工作动态</a><a href="/wms?service=WMS">WMS</a>')) as site:
        crawled = caifeng.crawl(site, "--kind", "news")
    assert (caifeng.query("SELECT DISTINCT kind FROM store_record"), site.asked("wms")) == ([("news",)], [])
    assert crawled.code == 0


def test_re_extraction_uses_the_archive_and_the_user_s_place_names(caifeng):
    page = layout(
        '<h1>馆藏地图</h1><a href="/1.jpg">廓尔喀全图</a> <p><a href="/wms?service=WMS">WMS</a></p>', "馆藏地图"
    )
    with Site({"/": page, "/wms": wms("roads")}) as site:
        assert [record["region"] for record in caifeng.crawl(site).records if not record["name"]] == [None]
    (caifeng.folder / "places.txt").write_bytes("尼泊尔 = 廓尔喀\r\n".encode("gbk"))
    assert caifeng.run("places", "--load", "places.txt").returncode == 0
    assert "NP  Nepal < Southern Asia < Asia" in caifeng.run("places", "廓尔喀").stdout
    caifeng.query("DELETE FROM store_record WHERE title LIKE 'Roads%'")
    assert caifeng.run("reextract").returncode == 0
    found = caifeng.run("search", "亚洲", "--region", "Nepal", "--json").stdout.splitlines()
    assert sorted(json.loads(line)["title"] for line in found) == ["Roads of Nepal", "廓尔喀全图"]


def test_extract_reads_a_saved_index_page_and_a_service(caifeng):
    (caifeng.folder / "asia.html").write_text(index_page(["nepal", "laos", "kyoto"]), "utf-8")
    (caifeng.folder / "wms.xml").write_text(capabilities("roads").body, "utf-8")
    with Site({"/wms": wms("roads")}) as site:
        read = [json.loads(caifeng.run("extract", name).stdout) for name in ("asia.html", "wms.xml", f"{site.url}wms")]
    assert [sorted(record["title"] for record in records) for records in read] == [LISTED, *[["Roads of Nepal"]] * 2]


def test_a_first_look_shows_maps_and_what_it_shows_can_be_chosen(caifeng, serve):
    site, services = serve(library()), serve(arcgis())
    probed = caifeng.run("probe", site.url, f"{services.url}arcgis/rest/services", "--delay", "0")
    assert probed.returncode == 0
    assert ("Kyoto" in probed.stdout, "Roads" in probed.stdout) == (True, True)
    crawled = caifeng.crawl(site, "--column", f"{site.url}maps/asia.html")
    assert (maps(crawled), crawled.report(site)["outcome"]) == (LISTED, "complete")
    roads = f"{services.url}arcgis/rest/services/Roads/MapServer"
    services.pages["/"] = layout(f'<a href="{roads}">Roads</a>')
    crawled = caifeng.crawl(services, "--column", roads)
    assert (maps(crawled, services), crawled.report(services)["outcome"]) == (["Roads"], "complete")
