"""The formats that are OLE compound files: Word and Excel 97-2003, and WPS's .wps and .et."""

from collections.abc import Iterator
from io import BytesIO

from olefile import OleFileIO

from caifeng.extract.documents.doc import read_doc, table_stream_name
from caifeng.extract.documents.sheets import read_xls
from caifeng.extract.documents.source import Source, Unreadable
from caifeng.extract.documents.text import aligned


def read_compound_file(source: Source) -> Iterator[str]:
    _check_header(source.content)
    with OleFileIO(BytesIO(source.content)) as file:
        if file.exists("EncryptedPackage"):  # a .docx or .xlsx with a password
            raise Unreadable("encrypted")
        if file.exists("WordDocument"):
            document = _stream(file, "WordDocument", source)
            return aligned(read_doc(document, _stream(file, table_stream_name(document), source)))
        if name := next(filter(file.exists, ("Workbook", "Book")), None):
            return read_xls(_stream(file, name, source), source.content)
    raise Unreadable("unsupported")


def _check_header(content: bytes) -> None:
    """The libraries size their buffers and loops by the header's counts of sectors."""
    counts = (int.from_bytes(content[at : at + 4], "little") for at in (0x28, 0x2C, 0x40, 0x48))
    if content[0x1E:0x22] not in (b"\x09\0\x06\0", b"\x0c\0\x06\0") or max(counts) > len(content) // 512:
        raise Unreadable("broken")


def _stream(file: "OleFileIO[str]", name: str, source: Source) -> bytes:
    # A chain of sectors may loop, and olefile follows it for as long as the stated size lasts.
    if max(file.get_size(name), getattr(file.root, "size", 0)) > len(source.content):
        raise Unreadable("broken")
    return file.openstream(name).read()
