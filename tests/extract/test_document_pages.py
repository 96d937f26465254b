"""Printed pages: PDF layout, posters and scans."""

from dataclasses import replace
from datetime import datetime
from io import BytesIO
from pathlib import Path

import pypdfium2 as pdfium
import pytest

from caifeng import extract
from caifeng.extract.documents import ocr_available, read_document
from caifeng.extract.documents.paragraphs import read_pages
from caifeng.extract.documents.printed import Page, Piece
from caifeng.limits import DEFAULTS
from caifeng.records import Document

NOTICE = Path(__file__).parent / "documents" / "notice.pdf"
FONT = next(Path("/usr/share/fonts").rglob("NotoSansCJK-Regular.ttc"), None)
POSTER = ["宋词里的四季讲座", "时间：2025年5月10日14:00", "地点：三楼报告厅"]
FULL = "书" * 20
needs_ocr = pytest.mark.skipif(not (ocr_available() and FONT), reason="needs the ocr extra and Noto Sans CJK")


@pytest.fixture(autouse=True)
def no_telemetry(monkeypatch):
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "1")


def page(*lines):
    """Twenty characters fill a line, and each leading space indents it by one."""
    starts = (20 + 10 * (len(line) - len(line.lstrip())) for line in lines)
    pieces = [
        Piece(line.strip(), start, 15 * row, 20 + 10 * len(line), 15 * row + 10)
        for row, (line, start) in enumerate(zip(lines, starts, strict=True))
    ]
    return Page(pieces, 240)


PARAGRAPHS = {
    "wrapped": ([page("  " + FULL[2:], "展。")], [FULL[2:] + "展。"]),
    "short lines": ([page("书展", "画展")], ["书展", "画展"]),
    "label after a full line": ([page(FULL, "时间：周六")], [FULL, "时间：周六"]),
    "numbered item": ([page(FULL, "二、报名")], [FULL, "二、报名"]),
    "indent opens a paragraph": ([page(FULL, "  画展")], [FULL, "画展"]),
    "hanging indent": ([page("地点：" + FULL[3:], "   东馆")], ["地点：" + FULL[3:] + "东馆"]),
    "sentence ends at the margin": ([page("  " + FULL[3:] + "。", "欢迎")], [FULL[3:] + "。欢迎"]),
    "sign-off": (
        [page(FULL[1:] + "。", " " * 17 + "图书馆", " " * 16 + "五月一日")],
        [FULL[1:] + "。", "图书馆", "五月一日"],
    ),
    "over a page": ([page(FULL, "- 1 -"), page("展。", "第 2 页 共 2 页")], [FULL + "展。"]),
    "running head": ([page("馆讯", "甲", "乙"), page("馆讯", "丙", "丁")], ["馆讯", "甲", "乙", "丙", "丁"]),
    "number inside the page": ([page("名额", "30", "人")], ["名额", "30", "人"]),
    "english": (
        [page("A talk on some well-", "known poems of the", "Song")],
        ["A talk on some well-known poems of the Song"],
    ),
}


@pytest.mark.parametrize(("pages", "paragraphs"), PARAGRAPHS.values(), ids=PARAGRAPHS)
def test_paragraphs(pages, paragraphs):
    assert list(read_pages(pages)) == paragraphs


def saved(document):
    document.save(file := BytesIO())
    return file.getvalue()


def test_a_scanned_page_is_flagged_and_the_others_are_read():
    document = pdfium.PdfDocument(NOTICE)
    scan = pdfium.PdfImage.new(document)
    scan.set_bitmap(document[0].render(scale=0.2))
    scan.set_matrix(pdfium.PdfMatrix().scale(600, 800))
    added = document.new_page(600, 800)
    added.insert_obj(scan)
    added.gen_content()
    assert read_document(saved(document)) == Document(read_document(NOTICE.read_bytes()).text, fault="scanned")


def test_a_blank_page_is_no_scan():
    document = pdfium.PdfDocument(NOTICE)
    document.new_page(600, 800)
    assert read_document(saved(document)).fault is None


def poster(tops=(30, 120, 190), height=280):
    from PIL import Image, ImageDraw, ImageFont

    picture = Image.new("RGB", (700, height), "darkred")
    for line, top in zip(POSTER, tops, strict=True):
        ImageDraw.Draw(picture).text((40, top), line, "gold", ImageFont.truetype(FONT, 36))
    return picture


def encoded(picture, kind, **options):
    picture.save(file := BytesIO(), kind, **options)
    return file.getvalue()


def lines_of(document):
    """OCR is free to choose the width of a colon, and to add spaces."""
    return document.text.replace(":", "：").replace(" ", "").replace("14：00", "14:00").split("\n")


@pytest.mark.slow
@needs_ocr
@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "PDF"])
def test_a_poster_gives_its_event(kind):
    content = encoded(poster(), kind)
    document = read_document(content, ocr=True)
    assert (lines_of(document), document.from_image, document.fault) == (POSTER, True, None)
    [event] = extract.activities(document.text)
    assert (event.start, event.place) == (datetime(2025, 5, 10, 14), "三楼报告厅")
    assert read_document(content) == Document(fault="scanned")


@pytest.mark.slow
@needs_ocr
def test_a_tall_poster_gives_each_line_once_wherever_it_is_cut():
    assert lines_of(read_document(encoded(poster((1675, 1820, 1975), 2600), "PNG"), ocr=True)) == POSTER


@pytest.mark.slow
@needs_ocr
def test_a_scanned_table_keeps_its_wrapped_cells():
    scan = pdfium.PdfDocument(NOTICE)[0].render(scale=1.6).to_pil()
    events = extract.activities(read_document(encoded(scan, "PNG"), ocr=True).text)
    assert [event.place for event in events] == ["三楼报告厅", "少儿活动室", None, "南门广场"]


@pytest.mark.slow
@needs_ocr
@pytest.mark.parametrize(("kind", "pages", "fault"), [("TIFF", 2, None), ("TIFF", 1, "scanned"), ("PDF", 1, "scanned")])
def test_only_so_many_pages_are_recognised(kind, pages, fault):
    content = encoded(poster(), kind, save_all=True, append_images=[poster((40, 130, 200))])
    document = read_document(content, limits=replace(DEFAULTS, ocr_pages=pages), ocr=True)
    assert (lines_of(document), document.fault) == (POSTER * pages, fault)


@pytest.mark.slow
@needs_ocr
@pytest.mark.parametrize(("size", "fault"), [((48, 48), None), ((900, 20), None), ((10_000, 6001), "too_large")])
def test_icons_and_huge_pictures_are_not_read(size, fault):
    from PIL import Image

    assert read_document(encoded(Image.new("1", size), "PNG"), ocr=True) == Document(fault=fault)
