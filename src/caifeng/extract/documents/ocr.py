"""Posters and scans, read with RapidOCR. Only imported when the extra `[ocr]` is installed."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from io import BytesIO
from math import inf

import cv2
import numpy as np
import onnxruntime
from PIL import Image, ImageOps
from rapidocr import RapidOCR
from rapidocr.utils.output import RapidOCROutput

from caifeng.extract.documents.grids import Grid, Rule
from caifeng.extract.documents.paragraphs import read_pages
from caifeng.extract.documents.printed import Page, Piece, in_reading_order
from caifeng.extract.documents.source import Source, Unreadable

_MOST_PIXELS = 60_000_000
_SHORTEST_SIDE = 60
_FEWEST_PIXELS = 200 * 200  # fewer make an icon
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF")
_LEAST_CONFIDENCE = 0.8
_MOST_RULES = 2000
_WIDEST = 1600
_SLICE, _OVERLAP = 2000, 300  # RapidOCR shrinks anything longer; no line of text is as tall as the overlap


def read_picture(content: bytes, source: Source) -> Iterator[str]:
    try:
        picture = Image.open(BytesIO(content), formats=_FORMATS)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise Unreadable("too_large") from None
    with picture:
        yield from read_pages(_pages(picture, source))
        if picture.tell() + 1 < _page_count(picture):
            raise Unreadable("scanned")


def _page_count(picture: Image.Image) -> int:
    """A TIFF's frames are pages. Other formats' are an animation."""
    return getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1


def _pages(picture: Image.Image, source: Source) -> Iterator[Page]:
    for number in range(_page_count(picture)):
        if not source.may_read_picture:
            return
        picture.seek(number)
        pixels = picture.width * picture.height
        if pixels > _MOST_PIXELS:
            raise Unreadable("too_large")
        if pixels >= _FEWEST_PIXELS and min(picture.size) >= _SHORTEST_SIDE:
            yield recognise(ImageOps.exif_transpose(picture), source)


def recognise(picture: Image.Image, source: Source) -> Page:
    picture = _flattened(picture)
    picture.thumbnail((_WIDEST, _SLICE * max(source.limits.ocr_pages, 1)))
    pieces = [piece for top in _slice_tops(picture.height) for piece in _read_slice(picture, top)]
    source.pictures_read += 1
    source.from_image = source.from_image or bool(pieces)
    return Page(list(_grid(picture).lines(in_reading_order(pieces))), picture.width)


def _grid(picture: Image.Image) -> Grid:
    ink = cv2.adaptiveThreshold(
        np.asarray(picture.convert("L")), 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 15, 15
    )
    return Grid(_level_rules(ink, picture.width // 8), _level_rules(cv2.transpose(ink), picture.width // 20))


def _level_rules(ink: cv2.typing.MatLike, shortest: int) -> list[Rule]:
    """The unbroken runs of ink that are longer than a character's strokes."""
    runs = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((1, max(shortest, 1)), np.uint8))
    boxes = cv2.connectedComponentsWithStats(runs)[2].tolist()[1 : _MOST_RULES + 1]  # the first is the background
    return [Rule(top + height / 2, left, left + width) for left, top, width, height, _area in boxes]


def _flattened(picture: Image.Image) -> Image.Image:
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    # Grey shows both the black and the white lettering of a transparent picture.
    return Image.alpha_composite(Image.new("RGBA", picture.size, "darkgrey"), picture.convert("RGBA")).convert("RGB")


def _slice_tops(height: int) -> range:
    return range(0, max(height - _OVERLAP, 1), _SLICE - _OVERLAP)


def _read_slice(picture: Image.Image, top: int) -> Iterator[Piece]:
    """A line in the overlap of two slices belongs to the one in which it is further from the cut."""
    bottom = min(top + _SLICE, picture.height)
    first = top + _OVERLAP / 2 if top else 0
    last = bottom - _OVERLAP / 2 if bottom < picture.height else inf
    result = _engine()(picture.crop((0, top, picture.width, bottom)))
    if isinstance(result, RapidOCROutput) and result.boxes is not None and result.txts:
        for corners, text in zip(result.boxes.tolist(), result.txts, strict=True):
            piece = _piece(text, corners, top)
            if first <= piece.middle < last:
                yield piece


def _piece(text: str, corners: list[list[float]], offset: int) -> Piece:
    (left, top_left), (right, top_right), (_, bottom_right), (_, bottom_left) = corners
    return Piece(text, left, offset + (top_left + top_right) / 2, right, offset + (bottom_left + bottom_right) / 2)


@cache
def _engine() -> RapidOCR:
    # The runtime reports to its maker by default. Only ORT_DISABLE_TELEMETRY=1 also stops its start-up event.
    onnxruntime.disable_telemetry_events()
    # Given no path, RapidOCR downloads a model that it finds missing or changed.
    models = [model for model in files("rapidocr").joinpath("models").iterdir() if model.name.endswith(".onnx")]
    paths = {
        f"{step}.model_path": str(next(model for model in models if f"_{step.lower()}_" in model.name))
        for step in ("Det", "Cls", "Rec")
    }
    return RapidOCR(params={**paths, "Global.text_score": _LEAST_CONFIDENCE, "Global.log_level": "critical"})
