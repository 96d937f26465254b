"""Documents that are attached, embedded or listed, and official documents' own facts."""

from contextlib import ExitStack
from io import BytesIO
from types import SimpleNamespace
from urllib.parse import quote
from zipfile import ZipFile

import pytest
from kit import Answer, Caifeng, Site, article, day_of, home, listing, row, text_of, title_of
from openpyxl import Workbook

NOTICE = ["活动时间：2025年5月10日14:30", "活动地点：三楼报告厅", "主讲人：张三"]
FORM = ["报名表", "姓名、单位和联系方式由本人填写。"]
LIMIT = 20_000


def docx(lines):
    paragraphs = "".join(f"<w:p><w:r><w:t>{line}</w:t></w:r></w:p>" for line in lines)
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with ZipFile(buffer := BytesIO(), "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        archive.writestr(
            "word/document.xml", f'<w:document xmlns:w="{namespace}"><w:body>{paragraphs}</w:body></w:document>'
        )
    return buffer.getvalue()


def xlsx(rows):
    book = Workbook()
    for cells in rows:
        book.active.append(cells)
    book.save(buffer := BytesIO())
    return buffer.getvalue()


def pdf(line):
    stream = f"BT /F 12 Tf 72 700 Td ({line}) Tj ET"
    font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        f"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R{font}>>endobj\n"
        f"4 0 obj<</Length {len(stream)}>>stream\n{stream}\nendstream endobj\ntrailer<</Root 1 0 R>>\n%%EOF"
    ).encode()


def file(content, name=None):
    headers = {"Content-Disposition": f"attachment; filename={quote(name, encoding='gbk')}"} if name else {}
    return Answer(content, headers=headers, type="application/octet-stream")


def attaching(number, href, name, **page):
    return article(number, body=f'<p>{text_of(number)}</p><p>附件：<a href="{href}">{name}</a></p>', **page)


def pages():
    programme = [
        ("活动名称", "时间", "地点"),
        ("剪纸体验课", "2025年5月3日9:30", "一楼活动室"),
        ("古琴讲座", "2025年5月17日14:00", "报告厅"),
    ]
    lines = ("虚文发〔2025〕3号", "各县文化馆：", "现将有关事项通知如下。", "虚构市文化局", "二〇二五年四月二日")
    official = "".join(f"<p>{line}</p>" for line in lines)
    return {
        "/": home(),
        "/news/": listing(
            [
                *range(108, 101, -1),
                row(101, "/files/talk.docx", "讲座预告：看懂一张老地图"),
                row(100, "/files/gone.pdf"),
            ]
        ),
        "/files/talk.docx": file(docx(NOTICE)),
        "/news/102.html": attaching(102, "/download.jsp?id=7", "报名表.docx"),
        "/download.jsp": file(docx(FORM), "读者报名表.docx"),
        "/news/103.html": article(103, body='<div class="wp_pdf_player" pdfsrc="/files/hours.pdf"></div>'),
        "/files/hours.pdf": file(pdf("The reading room opens at nine.")),
        "/news/104.html": attaching(104, "/files/a1b2c3.xlsx", "五月活动安排.xlsx", title="五月活动预告"),
        "/files/a1b2c3.xlsx": file(xlsx(programme)),
        "/news/105.html": attaching(105, "/files/broken.pdf", "名单.pdf"),
        "/files/broken.pdf": file(b"%PDF-1.4 and nothing more"),
        "/news/106.html": attaching(106, "/files/big.pdf", "年报.pdf"),
        "/files/big.pdf": file(pdf("Too long.").ljust(LIMIT + 1)),
        "/news/107.html": attaching(107, "/files/full.pdf", "月报.pdf"),
        "/files/full.pdf": file(pdf("Just short enough.").ljust(LIMIT)),
        "/news/108.html": article(108, "虚构市文化局关于做好汛期工作的通知", official),
    }


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    with ExitStack() as stack:
        site, caifeng = stack.enter_context(Site(pages())), Caifeng(tmp_path_factory.mktemp("files"))
        caifeng.env["CAIFENG_LIMIT_ATTACHMENT_BYTES"] = str(LIMIT)
        got = caifeng.crawl(site)
        news = {record["url"].removeprefix(site.origin): record for record in got.of()}
        yield SimpleNamespace(site=site, caifeng=caifeng, got=got, news=news)


def test_a_listed_file_is_an_article_and_goes_through_event_extraction(web):
    record = web.news["/files/talk.docx"]
    assert (record["published"], record["body"], record["flags"]) == (
        str(day_of(101)),
        "\n".join(NOTICE),
        ["file_only"],
    )
    [event] = [event for event in web.got.of(kind="activity") if event["url"] == record["url"]]
    assert (event["start"], event["place"], event["presenters"]) == ("2025-05-10T14:30:00", "三楼报告厅", ["张三"])


def test_an_attachment_s_text_stands_beside_the_body(web):
    record = web.news["/news/102.html"]
    assert (record["body"], record["attachment_text"], record["flags"]) == (text_of(102), "\n".join(FORM), [])


def test_an_embedded_file_is_the_body(web):
    assert web.news["/news/103.html"]["body"] == "The reading room opens at nine."


def test_an_attached_programme_gives_its_events_with_spans_into_its_text(web):
    events = [event for event in web.got.of(kind="activity") if event["title"] == "五月活动预告"]
    assert [(event["name"], event["start"]) for event in events] == [
        ("剪纸体验课", "2025-05-03T09:30:00"),
        ("古琴讲座", "2025-05-17T14:00:00"),
    ]
    [place] = [found for found in events[1]["evidence"] if found["field"] == "place"]
    assert events[1]["body"][slice(*place["span"])] == "报告厅"


def test_a_bad_file_is_flagged_and_stops_nothing(web):
    flags = {number: web.news[f"/news/{number}.html"]["flags"] for number in (105, 106, 107)}
    assert flags == {105: ["file_broken"], 106: ["file_unread"], 107: []}
    assert web.got.missed(web.site) == {"/files/gone.pdf": "page.dead", "/files/big.pdf": "page.limit"}
    assert title_of(100) not in web.got.titles()


def test_an_official_document_s_signing_is_kept_apart_from_its_publication(web):
    record = web.news["/news/108.html"]
    facts = [record[name] for name in ("document_number", "issuer", "signed", "published")]
    assert facts == ["虚文发〔2025〕3号", "虚构市文化局", "2025-04-02", str(day_of(108))]


def test_files_are_read_once_and_saved_with_their_chinese_names_when_asked_later(web):
    web.site.log.clear()
    assert web.caifeng.crawl(web.site).of() == web.got.of()
    assert sorted(web.site.asked("/files/") + web.site.asked("download")) == ["/files/big.pdf", "/files/gone.pdf"]

    web.caifeng.crawl(web.site, "--files", "saved")
    saved = {path.name: path.read_bytes() for path in (web.caifeng.folder / "saved").glob("*/*")}
    assert saved["读者报名表.docx"] == web.site.pages["/download.jsp"].body
    assert {"五月活动安排.xlsx", "名单.pdf", "月报.pdf"} <= saved.keys()


def test_attachments_can_be_left_unread(caifeng, serve):
    site = serve(pages())
    got = caifeng.crawl(site, "--no-attachments")
    assert (len(got.of()), site.asked("download"), site.asked("hours.pdf")) == (8, [], [])


def test_a_poster_is_read_and_its_values_are_marked(caifeng, serve):
    pytest.importorskip("rapidocr")
    from PIL import Image, ImageDraw, ImageFont

    poster = Image.new("RGB", (900, 500), "white")
    for index, line in enumerate(("Date: 10 May 2025", "Venue: Reading Room", "Speaker: Jane Doe")):
        ImageDraw.Draw(poster).text((60, 80 + 120 * index), line, "black", ImageFont.load_default(56))
    poster.save(buffer := BytesIO(), "PNG")
    notice = article(101, "Public lecture: old maps", '<p><img src="/upload/poster.png" width="900"></p>')
    site = serve({"/": home(), "/news/": listing([102, 101]), "/news/102.html": article(102), "/news/101.html": notice})
    site.pages["/upload/poster.png"] = Answer(buffer.getvalue(), type="image/png")
    [event] = caifeng.crawl(site).of(kind="activity")
    assert (event["start"], event["place"], event["flags"]) == (
        "2025-05-10",
        "Reading Room",
        ["poster_only", "from_image"],
    )
