"""The text of files: a paragraph a line, and a table's row a line with tabs between its cells."""

from caifeng.extract.documents.formats import read_lines
from caifeng.extract.documents.names import file_name, is_readable
from caifeng.extract.documents.source import Source, Unreadable, ocr_available
from caifeng.limits import DEFAULTS, Limits
from caifeng.records import Document

__all__ = ["file_name", "is_readable", "ocr_available", "read_document"]


def read_document(content: bytes, name: str = "", limits: Limits = DEFAULTS, ocr: bool = False) -> Document:
    """Never raises: `fault` says what stopped the reading, and `text` holds what was read until then.

    The content decides the format. The name only tells CSV from text, and a web page from a document saved as one.
    PDFium is not thread-safe, so call this from one thread at a time.
    """
    source = Source(content, name, limits, ocr and ocr_available())
    lines: list[str] = []
    fault = None
    try:
        _collect(source, lines)
    except Unreadable as error:
        fault = error.fault
    except Exception:  # each format's library fails in ways of its own on a damaged file
        fault = "broken"
    text = "\n".join(lines)[: limits.document_characters]
    return Document(text, source.from_image and bool(text), fault)


def _collect(source: Source, lines: list[str]) -> None:
    length = -1
    for line in read_lines(source):
        if line.strip():
            lines.append(line)
            length += len(line) + 1
        if length > source.limits.document_characters:
            raise Unreadable("too_large")
