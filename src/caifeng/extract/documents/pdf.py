"""PDF, through PDFium: each page's words and rules, or its picture when it has no words."""

import re
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_float, c_int
from itertools import islice

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from caifeng.extract.documents.grids import THIN, Grid, Rule
from caifeng.extract.documents.paragraphs import read_pages
from caifeng.extract.documents.printed import Page, Piece
from caifeng.extract.documents.source import Source, Unreadable

_FEWEST_CHARACTERS = 30  # a scan may carry a page number or the scanner's name as text
_MOST_STROKES = 20_000  # more make a drawing
_SCAN_PIXELS = 1400  # across the page's shorter side
_LONGEST_SCAN = 20_000
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_SOFT_HYPHEN = 2  # PDFium's mark for a hyphen at the end of a line

Box = tuple[float, float, float, float]  # left, top, right, bottom


def read_pdf(source: Source) -> Iterator[str]:
    unread: list[int] = []
    with closing(_open(source.content)) as document:
        yield from read_pages(_pages(document, source, unread))
    if unread:
        raise Unreadable("scanned")


def _open(content: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise Unreadable("encrypted" if is_locked else "broken") from error


def _pages(document: pdfium.PdfDocument, source: Source, unread: list[int]) -> Iterator[Page]:
    for number in range(len(document)):
        with closing(document[number]) as page:
            view = _View(page)
            words = list(_words(page, view))
            if not _is_picture(page, "".join(word.text for word in words)):
                yield Page(list(_grid(page, view).lines(words)), page.get_width())
            elif source.may_read_picture:
                yield _recognise(page, source)
            else:
                unread.append(number)


class _View:
    """Turns a page's own coordinates into those of the page as it is shown."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._left, self._bottom, self._right, self._top = page.get_bbox()
        self._rotation = page.get_rotation()

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        if self._rotation == 90:
            return bottom - self._bottom, left - self._left, top - self._bottom, right - self._left
        if self._rotation == 180:
            return self._right - right, bottom - self._bottom, self._right - left, top - self._bottom
        if self._rotation == 270:
            return self._top - top, self._right - right, self._top - bottom, self._right - left
        return left - self._left, self._top - top, right - self._left, self._top - bottom


def _words(page: pdfium.PdfPage, view: _View) -> Iterator[Piece]:
    run: list[Piece] = []
    for character in _characters(page, view):
        if run and not _touches(run[-1], character):
            yield _word(run)
            run = []
        if not character.text.isspace():
            run.append(character)
        elif run:
            yield _word(run, " ")
            run = []
    if run:
        yield _word(run)


def _characters(page: pdfium.PdfPage, view: _View) -> Iterator[Piece]:
    box = raw.FS_RECTF()
    with closing(page.get_textpage()) as text:
        handle = text.raw
        for index in range(text.count_chars()):
            code = raw.FPDFText_GetUnicode(handle, index)
            if chr(code).isspace() and raw.FPDFText_IsGenerated(handle, index):
                continue  # PDFium's guess, made without regard to Chinese
            raw.FPDFText_GetLooseCharBox(handle, index, box)
            yield Piece("-" if code == _SOFT_HYPHEN else chr(code), *view.box(box.left, box.bottom, box.right, box.top))


def _touches(before: Piece, after: Piece) -> bool:
    return -before.height < after.left - before.right < before.height / 8 and after.is_level_with(before)


def _word(run: list[Piece], ending: str = "") -> Piece:
    text = "".join(character.text for character in run).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    tallest = max(run, key=lambda character: character.height)
    return Piece(text + ending, run[0].left, tallest.top, run[-1].right, tallest.bottom)


def _is_picture(page: pdfium.PdfPage, text: str) -> bool:
    """A scan, a poster whose letters are outlines, or text in a font that doesn't say which characters it draws."""
    if len(text) >= _FEWEST_CHARACTERS:
        return len(_UNMAPPED.findall(text)) > len(text) / 2
    width, height = page.get_size()
    pictures = (picture.get_bounds() for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in pictures)
    outlines = sum(raw.FPDFPath_CountSegments(path) > 10 for path in page.get_objects([raw.FPDF_PAGEOBJ_PATH]))
    return covered > width * height / 5 or (not text and (covered > 0 or outlines > 0))


def _recognise(page: pdfium.PdfPage, source: Source) -> Page:
    from caifeng.extract.documents.ocr import recognise

    shorter, longer = sorted(page.get_size())
    with closing(page.render(scale=min(_SCAN_PIXELS / shorter, _LONGEST_SCAN / longer))) as bitmap:
        return recognise(bitmap.to_pil(), source)


def _grid(page: pdfium.PdfPage, view: _View) -> Grid:
    paths = page.get_objects([raw.FPDF_PAGEOBJ_PATH], max_depth=1)
    strokes = [view.box(*stroke) for stroke in islice((s for path in paths for s in _strokes(path)), _MOST_STROKES)]
    across = (Rule(top, left, right) for left, top, right, bottom in strokes if bottom - top < THIN < right - left)
    down = (Rule(left, top, bottom) for left, top, right, bottom in strokes if right - left < THIN < bottom - top)
    return Grid(across, down)


def _strokes(path: pdfium.PdfObject) -> Iterator[Box]:
    """A rule is a stroked line, or a thin filled rectangle. The edges of a cell's shading are not rules."""
    fill, is_stroked = c_int(), c_int()
    raw.FPDFPath_GetDrawMode(path, fill, is_stroked)
    if not is_stroked.value:
        yield path.get_bounds()
        return
    matrix, x, y = path.get_matrix(), c_float(), c_float()
    start = (0.0, 0.0)
    for index in range(raw.FPDFPath_CountSegments(path)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        end = matrix.on_point(x.value, y.value)
        if raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_LINETO:
            yield min(start[0], end[0]), min(start[1], end[1]), max(start[0], end[0]), max(start[1], end[1])
        start = end
