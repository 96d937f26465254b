"""Fictional index pages. A map is (file, title, region, year, scale, publisher, format, size)."""

import tomllib
from pathlib import Path

import pytest

from caifeng.extract.maps.details import scale_in, year_in
from caifeng.extract.maps.hints import may_list_maps
from caifeng.extract.maps.index_pages import listed_maps
from caifeng.extract.page import ParsedPage

K, M = 1024, 1024**2
PROSE = "<p>" + "市图书馆昨日举办了一场活动，吸引了许多读者前来参加，现场气氛热烈。" * 12 + "</p>"

PAGES = {
    "list under headings": (
        """<title>Asia Maps - Example Library</title><a href="logo.png"><img src="logo.png" alt="Library logo"></a>
        <h1>Asia Maps</h1><h2>Country Maps</h2><ul>
        <li><a href="np.jpg">Nepal (Political)</a> 1:250,000, Example Mapping, 1996 (312K)
        <li><a href="ge.pdf">Georgia (Shaded Relief)</a> U.S. Central Intelligence Agency 1999 (1.5 MB)</ul>
        <h2>Japan</h2><ul><li><a href="h.gif">Harbour approaches</a> Sheet 1501, 1944</ul>
        <h2>Help</h2><ul><li><a href="order.pdf">Map order form</a> 2020</ul>""",
        [
            ("np.jpg", "Nepal (Political)", "NP", 1996, 250000, "Example Mapping", "JPEG", 312 * K),
            ("ge.pdf", "Georgia (Shaded Relief)", "GE", 1999, None, "U.S. Central Intelligence Agency", "PDF", 1.5 * M),
            ("h.gif", "Harbour approaches", "JP", 1944, None, None, "GIF", None),
        ],
    ),
    "lines in capitals": (
        """<TITLE>Maps</TITLE><B>United States</B><BR>
        <A HREF=ga.JPG>Georgia</A> 1:500,000 (90K)<BR><A HREF=tx.jpg>Texas</A><BR>Example Survey, 1922<BR><BR>
        <B>Africa</B><BR><A HREF=k.jpg>Kenya</A> 1941-1945<BR><P>Copyright 2019</P>""",
        [
            ("ga.JPG", "Georgia", "US-GA", None, 500000, None, "JPEG", 90 * K),
            ("tx.jpg", "Texas", "US-TX", 1922, None, "Example Survey", "JPEG", None),
            ("k.jpg", "Kenya", "KE", None, None, None, "JPEG", None),
        ],
    ),
    "chinese lines": (
        """<title>馆藏地图_北京示例大学</title><div><h3>辽宁省</h3>
        <p><a href="1.jpg">朝阳地形图</a> 比例尺 1∶5万，民国二十五年，陆地测量总局（2.5MB）</p>
        <p><a href="2.tif">沿岸水深图</a>，比例尺1：25万，示例地图出版社，1985年出版，大小30M</p>
        <h3>其他</h3><p><a href="3.jpg">河工全图</a> 光绪十六年 五万分之一</p>
        <p><a href="4.pdf">地图借阅办法</a></p></div>""",
        [
            ("1.jpg", "朝阳地形图", "g2038120", 1936, 50000, "陆地测量总局", "JPEG", 2.5 * M),
            ("2.tif", "沿岸水深图", "CN-LN", 1985, 250000, "示例地图出版社", "TIFF", 30 * M),
            ("3.jpg", "河工全图", None, 1890, 50000, None, "JPEG", None),
        ],
    ),
    "table with formats": (
        """<h1>地图下载</h1><table><tr><th>编号<th>图名<th>比例尺<th>年份<th>出版者<th>下载
        <tr><td>1901<td>四川省地图<td>1:100万<td>2005<td>示例社
        <td><a href="a.jpg">JPG</a> (1M) <a href="a.pdf">PDF</a> (2M)
        <tr><td>1902<td>云南省地图<td>1:150万<td>不详<td>不详<td><a href="download.jsp?id=2">下载</a></table>""",
        [
            ("a.jpg", "四川省地图", "CN-SC", 2005, 10**6, "示例社", "JPEG", M),
            ("a.pdf", "四川省地图", "CN-SC", 2005, 10**6, "示例社", "PDF", 2 * M),
            ("download.jsp?id=2", "云南省地图", "CN-YN", None, 1500000, None, None, None),
        ],
    ),
    "definition list": (
        """<h1>Historical maps</h1><dl><dt><a href="c.jpg">Ceylon</a><dd>Scale 1:63 360.<dd>Example Press, 1914.
        <dt>Siam and Burma<dd>Printed 1890. <a href="s.tif">GeoTIFF</a></dl>""",
        [
            ("c.jpg", "Ceylon", "LK", 1914, 63360, "Example Press", "JPEG", None),
            ("s.tif", "Siam and Burma", "035", 1890, None, None, "GeoTIFF", None),
        ],
    ),
    "thumbnails": (
        """<h1>Map gallery</h1><table><tr>
        <td><a href="p.jpg"><img src="t/p.jpg"></a><br>Peru, 1970<td><a href="c.jpg"><img src="t/c.jpg" alt="Chile"></a>
        <td><a href="r.jpg"><img src="t/r.jpg"></a><br>Photo of the reading room, 2001</table>""",
        [("p.jpg", "Peru", "PE", 1970, None, None, "JPEG", None), ("c.jpg", "Chile", "CL", *[None] * 3, "JPEG", None)],
    ),
    "cards of geodata": (
        """<title>Open data</title><div><div><h3>Rivers of Laos</h3><p>Publisher: Example Lab</p>
        <ul><li><a href="r.zip">Shapefile</a><li><a href="r.geojson">GeoJSON</a></ul></div>
        <div><h3>Wells</h3><a href="w.gpkg">Download</a></div>
        <div><h3>Budget</h3><a href="b.zip">Download</a></div></div>""",
        [
            ("r.zip", "Rivers of Laos", "LA", None, None, "Example Lab", "Shapefile", None),
            ("r.geojson", "Rivers of Laos", "LA", None, None, "Example Lab", "GeoJSON", None),
            ("w.gpkg", "Wells", None, None, None, None, "GeoPackage", None),
        ],
    ),
    "table with bare scales and states": (
        """<h1>United States Maps</h1><table><tr><th>Quadrangle<th>State<th>Scale<th>Date<th>Scanned
        <tr><td><a href="1.pdf">Lebanon</a><td>NH<td>24000<td>1959<td>2011
        <tr><td><a href="2.pdf">Jordan Valley</a><td>Oregon<td>62,500<td><td>2012
        <tr><td><a href="3.pdf">Atlanta</a><td>GA<td>24000<td>1964<td>2012</table>""",
        [
            ("1.pdf", "Lebanon", "US-NH", 1959, 24000, None, "PDF", None),
            ("2.pdf", "Jordan Valley", "US-OR", None, 62500, None, "PDF", None),
            ("3.pdf", "Atlanta", "g4180439", 1964, 24000, None, "PDF", None),
        ],
    ),
    "a page for one map": (
        """<h1>Plan of Dublin</h1><dl><dt>Date<dd>[1821]<dt>Scale<dd>ca. 1:7,920<dt>Language<dd>English
        <dt>Digitised<dd>2016</dl><p><a href="1.jpg">Download full image</a> (12 MB)<div>Since 1999</div>""",
        [("1.jpg", "Plan of Dublin", "g2964574", 1821, 7920, None, "JPEG", 12 * M)],
    ),
    "a page for one map, as a table": (
        """<h1>示例图书馆</h1><h2>云南省全图</h2><table><tr><td>出版年<td>1936<tr><td>比例尺<td>100万
        <tr><td>索书号<td>1902<tr><td>全文<td><a href="1.pdf">下载</a></table>""",
        [("1.pdf", "云南省全图", "CN-YN", 1936, 10**6, None, "PDF", None)],
    ),
    "a page for one map, with a wordy link": (
        """<h2>实测杭州西湖图</h2><ul><li>年代：民国十八年<li>比例尺：1:10000<li>国别：中国</ul>
        <p><a href="1.tif">点击此处下载高清图</a>""",
        [("1.tif", "实测杭州西湖图", "g1808926", 1929, 10000, None, "TIFF", None)],
    ),
    "a plate and its report": (
        """<h1>Geologic Maps</h1><table><tr><th>Title<th>Year<th>Scale<th>Files
        <tr><td>Geologic map of Oregon<td>1980<td>1:24,000<td><a href="1.pdf">Plate</a>, <a href="2.pdf">Report</a>""",
        [("1.pdf", "Geologic map of Oregon", "US-OR", 1980, 24000, None, "PDF", None)],
    ),
    "a page for one model": (
        '<h1>Tokyo Tower</h1><dl><dt>Year<dd>1930<dt>Scale<dd>1:350</dl><a href="1.pdf">PDF</a>',
        [],
    ),
    "a page for one thesis": (
        '<h1>云南土地利用</h1><p>年份：2019<p>地区：云南<p>摘要：使用1:5万地形图<p><a href="1.pdf">下载</a>',
        [],
    ),
    "days of posting": (
        """<h1>老地图</h1><ul><li><a href="1.jpg">民国十八年江苏全图</a> 2019年3月2日
        <li><a href="2.jpg">重庆街道图</a> 浏览 2011</ul>""",
        [
            ("1.jpg", "民国十八年江苏全图", "CN-JS", 1929, None, None, "JPEG", None),
            ("2.jpg", "重庆街道图", "CN-CQ", None, None, None, "JPEG", None),
        ],
    ),
    "a sheet's number before its name": (
        '<h1>地质图</h1><table><tr><td>J-50-01<td>北京幅<td>1:20万<td><a href="1.zip">下载</a></table>',
        [("1.zip", "北京幅", "CN-BJ", None, 200000, None, "ZIP", None)],
    ),
    "a page for one book": ('<h1>中国地图学史</h1><p>出版年：1998<p>出版社：示例社<p><a href="1.pdf">下载</a>', []),
    "news with attachments": (
        f"""<h1>关于公布新版地图的通知</h1>{PROSE}<p><a href="1.pdf">附件1：成都市地图</a></p>
        <p>附件2：<a href="2.jpg">成都市交通图</a></p><p><a href="3.pdf">四川省2020年名单</a></p>""",
        [],
    ),
    "photos of an exhibition of maps": (
        f"""<h1>古地图展开幕</h1>{PROSE}<p><a href="1.jpg"><img src="1.jpg" alt="北京的观众"></a></p>
        <p><a href="2.jpg"><img src="2.jpg" alt="来自上海的嘉宾"></a></p>""",
        [],
    ),
    "sheets of a series": (
        """<h1>Burma 1:250,000</h1><ul><li><a href="i.jpg">Index Map</a><li>NE 46-4 <a href="1.jpg">Thayetmyo</a>
        <li><a href="2.jpg">Pyinmana</a> 审图号 GS(2023)38号</ul>""",
        [
            ("i.jpg", "Index Map", "MM", None, None, None, "JPEG", None),
            ("1.jpg", "Thayetmyo", "MM", None, 250000, None, "JPEG", None),
            ("2.jpg", "Pyinmana", "MM", None, 250000, None, "JPEG", None),
        ],
    ),
    "a headline about maps": (
        '<h1>Our year: new maps of hope</h1><a href="1.pdf">Kenya 2021</a><br><a href="2.pdf">India 2022</a>',
        [],
    ),
    "papers about maps": (
        '<h1>地图管理</h1><a href="1.pdf">地图审核结果</a><br><a href="2.pdf">1:500地形图招标文件</a>',
        [],
    ),
    "scale models": ("".join(f'<p><a href="{n}.jpg">Ship {n}</a> 1:{n}00' for n in (3, 5, 7)), []),
    "site map": (
        '<h1>网站地图</h1><a href="1.pdf">北京2020年报</a><br><a href="2.pdf">上海2021年报</a>',
        [],
    ),
}


def read(markup, changes=""):
    return listed_maps(ParsedPage(markup, "https://maps.example/"), changes)


def row(found):
    name = found.url.removeprefix("https://maps.example/")
    return name, found.title, found.region, found.year, found.scale, found.publisher, found.format, found.size


@pytest.mark.parametrize(("markup", "maps"), PAGES.values(), ids=PAGES)
def test_listed_maps(markup, maps):
    assert [row(found) for found in read(markup)] == maps


@pytest.mark.parametrize("markup", [markup for markup, maps in PAGES.values() if maps], ids=lambda _: "page")
def test_every_value_has_evidence_in_the_page(markup):
    for found in read(markup):
        stated = {name for name in ("title", "region", "year", "scale", "publisher", "size") if getattr(found, name)}
        assert stated <= {evidence.field for evidence in found.evidence}
        assert all(part in markup for evidence in found.evidence for part in evidence.text.split(", "))


def test_description_and_thumbnail():
    assert read(PAGES["list under headings"][0])[0].description == "1:250,000, Example Mapping, 1996 (312K)"
    assert read(PAGES["thumbnails"][0])[0].thumbnail == "https://maps.example/t/p.jpg"


def test_a_users_place_names_apply():
    assert read('<h1>地图</h1><a href="1.jpg">廓尔喀全图</a>', "尼泊尔 = 廓尔喀")[0].region == "NP"


def test_an_ordinary_page_fails_the_first_test():
    assert not may_list_maps(ParsedPage('<h1>通知</h1><a href="/map.html">网站地图</a><a href="1.pdf">名单</a>'))


@pytest.mark.parametrize(
    ("text", "scale", "year"),
    [
        ("1:2.5万 民國38年", 25000, 1949),
        ("１：５００００，１９５８年", 50000, 1958),
        ("1:2000, 1987", 2000, 1987),
        ("1:1.000.000 (1600x1200)", 10**6, None),
        ("1:50,000 312K", 50000, None),
        ("1:5M, 1950s", 5 * 10**6, None),
        ("二十万分之一 一九三六年", 200000, 1936),
        ("opens 1:30, 1/2020", None, None),
        ("1:50,000 and 1:25,000; 1901, 1932", None, None),
        ("surveyed 1901, published 1932", None, 1932),
        ("一万二千分之一", 12000, None),
        ("二万五分之一", 25000, None),
        ("1:2万5千 1940", 25000, 1940),
        ("one inch to 16 miles, 1890", 1013760, 1890),
        ("half inch to the mile; 1/4 inch to 1 mile", None, None),
        ("下载次数：1890 | 1932次", None, None),
        ("1914. Scanned 2011", None, 1914),
        ("Updated 12 March 2024", None, None),
        ("2000国家大地坐标系, GDA 2020, 1500 m", None, None),
        ("上传于 2023-05-01", None, None),
    ],
)
def test_scale_and_year(text, scale, year):
    assert [found and found.value for found in (scale_in(text), year_in(text))] == [scale, year]


SAMPLES = [
    page
    for path in sorted(Path(__file__).with_name("index_pages").glob("*.toml"))
    for page in tomllib.loads(path.read_text("utf-8"))["page"]
]


@pytest.mark.parametrize("page", SAMPLES, ids=lambda page: page["name"])
def test_maps_are_told_from_what_only_speaks_of_them(page):
    assert sorted(row(found)[0] for found in read(page["html"])) == sorted(page["maps"])
