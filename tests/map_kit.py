"""Fictional map libraries and services, and maps put straight into a store."""

from kit import Answer, layout

from caifeng.records import Record

MENU = (("/maps/asia.html", "Asia"), ("/maps/new.html", "Recent additions"))
SHEETS = {
    "nepal": "Nepal (Political)</a> 1:250,000, Example Survey, 1996 (312K)",
    "laos": "Laos (Shaded Relief)</a> 1:2,000,000, Example Survey, 2003 (1.5 MB)",
    "kyoto": "Kyoto</a> 1:12,500, Sample Press, 1945 (6 MB)",
    "bhutan": "Bhutan (Roads)</a> 1:750,000, Sample Press, 2012 (90K)",
}
SCAN = Answer(b"\xff\xd8\xff" + b"0" * 5000, type="image/jpeg")


def index_page(names, after="", heading="Asia Maps"):
    lines = "".join(f'<li><a href="/files/{name}.jpg">{SHEETS[name]}</li>' for name in names)
    return layout(f"<h1>{heading}</h1><ul>{lines}</ul>{after}", heading, MENU)


def library(after=""):
    """Nepal is on both index pages, and described on only one."""
    recent = '<h1>New maps</h1><p><a href="/files/nepal.jpg">Map of Nepal</a></p>'
    return {
        "/": layout(f"<p>Welcome to a fictional map library.</p>{after}", menu=MENU),
        "/maps/asia.html": index_page(["nepal", "laos", "kyoto"], after),
        "/maps/new.html": layout(recent, "New maps", MENU),
        **{f"/files/{name}.jpg": SCAN for name in SHEETS},
    }


def capabilities(*names):
    box = '<LatLonBoundingBox minx="80" miny="26" maxx="88" maxy="31"/>'
    layers = "".join(f"<Layer><Name>{name}</Name><Title>{name.title()} of Nepal</Title></Layer>" for name in names)
    return Answer(
        '<?xml version="1.0"?><WMT_MS_Capabilities version="1.1.1"><Service><Title>Example service</Title></Service>'
        f"<Capability><Layer><Title>All</Title><SRS>EPSG:4326</SRS>{box}{layers}</Layer></Capability>"
        "</WMT_MS_Capabilities>",
        type="application/vnd.ogc.wms_xml",
    )


def wms(*names, status=200):
    """Like a real one, it complains of any other request."""
    complaint = "<ServiceExceptionReport><ServiceException>No such request</ServiceException></ServiceExceptionReport>"

    def answer(asked):
        values = {name.lower(): value.lower() for name, value in asked.values.items()}
        is_right = (values.get("service"), values.get("request")) == ("wms", "getcapabilities")
        return capabilities(*names) if is_right else Answer(complaint, status, type="text/xml")

    return answer


def add_map(store, title, code=None, body="", source="library", **fields):
    from caifeng.store import models
    from caifeng.store.records import save_records
    from caifeng.text.places import gazetteer

    key, source = f"map{next(store.numbers)}", store.source(source)
    values = {"region": code and gazetteer().get(code).en, "region_code": code} | fields
    save_records(source.pk, None, {key: [Record("map", f"{source.url}{key}.jpg", title, None, body, values)]})
    return models.Record.objects.get(source=source, key=key)


def add_atlas(store):
    """By short name."""
    layer = {"service": "WMS", "version": "1.3.0", "keywords": ["coral"], "crs": ["EPSG:4326"], "rights": "CC0"}
    return {
        "nepal": add_map(store, "Political", "NP", year=1996, scale=250_000, publisher="Example Survey", format="JPEG"),
        "chengdu": add_map(store, "街市图", "g1815286", year=1934, scale=10_000),
        "france": add_map(store, "Départements", "FR", year=1950, scale=1_000_000),
        "reefs": add_map(store, "Reefs", "FJ", name="demo:reefs", bbox=[176.8, -21, -178.2, -12.4], **layer),
        "nowhere": add_map(store, "Harbour approaches"),
    }
