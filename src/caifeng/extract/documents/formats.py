"""Tell a file's format by its content, and import only that format's reader."""

import re
from collections.abc import Iterable

from caifeng.extract.documents.source import Source, Unreadable

_ZIP = b"PK\x03\x04"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_PICTURE = re.compile(rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0|II\*\0|MM\0\*", re.S)
_PDF = re.compile(rb"%PDF-\d")
_PDF_REACH = 1024  # viewers accept this much before the header, and download scripts do put it there


def read_lines(source: Source) -> Iterable[str]:
    content = source.content
    if content.startswith(_ZIP):
        from caifeng.extract.documents.zipped import read_zipped

        return read_zipped(source)
    if content.startswith(_COMPOUND_FILE):
        from caifeng.extract.documents.compound import read_compound_file

        return read_compound_file(source)
    if _PICTURE.match(content):
        return _read_picture(source)
    if _PDF.search(content, 0, _PDF_REACH):
        from caifeng.extract.documents.pdf import read_pdf

        return read_pdf(source)
    from caifeng.extract.documents.textual import read_textual

    return read_textual(source)


def _read_picture(source: Source) -> Iterable[str]:
    if not source.may_read_picture:
        raise Unreadable("scanned")
    from caifeng.extract.documents.ocr import read_picture

    return read_picture(source.content, source)
