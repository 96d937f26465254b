"""The formats that are zip archives, told apart by their members. Any other archive stays closed."""

import re
from collections.abc import Iterable, Iterator

from caifeng.extract.documents.archive import Archive
from caifeng.extract.documents.flow import OFFICE, read_flow
from caifeng.extract.documents.ofd import read_ofd
from caifeng.extract.documents.opendocument import read_open_document
from caifeng.extract.documents.sheets import read_xlsx
from caifeng.extract.documents.source import Source, Unreadable

_OFFICE_PART = re.compile(r"word/document\d?\.xml|ppt/slides/slide\d+\.xml")
_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|bmp|tiff?|webp)$", re.I)
_THUMBNAIL = re.compile("thumbnail", re.I)


def read_zipped(source: Source) -> Iterator[str]:
    archive = Archive(source.content, source.limits)
    lines = _reader(archive, source)
    archive.check()
    has_text = False
    for line in lines:
        has_text = has_text or bool(line)
        yield line
    if not has_text:
        yield from _read_pictures(archive, source)


def _reader(archive: Archive, source: Source) -> Iterator[str]:
    """Nothing is unpacked until the first line is asked for."""
    names = sorted(archive.names, key=_in_number_order)
    if parts := [name for name in names if _OFFICE_PART.fullmatch(name)]:
        return (line for part in parts for line in read_flow(archive.events(part), OFFICE))
    if "xl/workbook.xml" in names:
        return read_xlsx(archive, source.content)
    if "OFD.xml" in names:
        return read_ofd(archive)
    if "mimetype" in names and ("content.xml" in names or "encrypted-package" in names):
        return read_open_document(archive)
    raise Unreadable("unsupported")


def _in_number_order(name: str) -> tuple[int, str]:
    return len(name), name


def _read_pictures(archive: Archive, source: Source) -> Iterable[str]:
    """A poster or a scan is often pasted into an otherwise empty document."""
    for name in sorted(archive.names, key=_in_number_order):
        if _PICTURE.search(name) and not _THUMBNAIL.search(name):
            if not source.may_read_picture:
                raise Unreadable("scanned")
            from caifeng.extract.documents.ocr import read_picture

            yield from read_picture(archive.read(name), source)
