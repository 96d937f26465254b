"""Files that are text underneath: plain text, CSV, RTF, and the HTML and XML that sites serve as .doc or .xls."""

import csv
import re
from collections.abc import Iterable, Iterator
from email import message_from_bytes
from io import BytesIO, StringIO

from charset_normalizer import from_bytes
from selectolax.lexbor import LexborNode
from striprtf.striprtf import rtf_to_text

from caifeng.extract.documents.archive import Event, xml_events
from caifeng.extract.documents.flow import HTML, OFFICE, read_flow
from caifeng.extract.documents.names import suffix_of
from caifeng.extract.documents.source import Source, Unreadable
from caifeng.extract.documents.text import aligned, row_line
from caifeng.extract.page import ParsedPage
from caifeng.extract.vocabulary import any_of, load
from caifeng.records import Problem

_WORDS = load("documents")
_OPENING = 4096
_SHORTEST_DOCUMENT = 200  # characters; an error page says less
# A short file is too little for an open guess: a few lines of GBK would pass for Korean.
_ENCODINGS = ["utf_8", "gb18030", "big5", "cp1252", "utf_16"]
_BINARY = re.compile(rb"(?!\xff\xfe|\xfe\xff)(?:[^\0-\x08]*+[\0-\x08]){3}")  # an export may leave a stray one
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<[a-zA-Z!?]|\xff\xfe<\0")
_WORD_XML = re.compile(rb"<w:wordDocument|<pkg:package")
_EXCEL_XML = re.compile(rb"<(?:\w+:)?Workbook\s")
_FROM_OFFICE = re.compile(r"urn:schemas-microsoft-com:office|content=\"?(?:Word\.Document|Excel\.Sheet)")
_ERROR = re.compile(any_of(_WORDS["errors"]), re.I)
_RTF_CELL_END = re.compile(r"\\cell\b")
_RTF_BREAK = re.compile(r"\\(?:par|line)\b")
_RTF_PICTURE = re.compile(r"[0-9a-f\r\n]{1000,}")


def read_textual(source: Source) -> Iterable[str]:
    content, suffix = source.content, suffix_of(source.name)
    opening = content[:_OPENING]
    if opening.startswith(b"{\\rtf"):
        return aligned(_read_rtf(content))
    if opening.startswith(b"MIME-Version:"):
        return _read_html(_page_in_web_archive(content), source)
    if _MARKUP.match(opening):
        return _read_markup(opening, source)
    if not content.strip():
        raise Unreadable("broken")
    if _BINARY.match(opening) or suffix in _WORDS["suffixes"]["never_text"]:
        raise Unreadable("broken" if suffix in _WORDS["suffixes"]["documents"] else "unsupported")
    return aligned(_read_text(source, suffix))


def _read_text(source: Source, suffix: str) -> Iterable[str]:
    if (best := from_bytes(source.content, cp_isolation=_ENCODINGS).best()) is None:
        raise Unreadable("unsupported")
    text = str(best)
    if suffix not in ("txt", "csv", "tsv"):
        _refuse_error_message(text)
    if suffix in ("csv", "tsv"):
        delimiter = max(",;\t", key=text[:_OPENING].count)
        return map(row_line, csv.reader(StringIO(text, newline=""), delimiter=delimiter))
    return (row_line(line.split("\t")) for line in text.splitlines())


def _read_rtf(content: bytes) -> Iterator[str]:
    markup = _RTF_PICTURE.sub("", content.decode("latin-1"))
    markup = "\\cell".join(map(_cell_on_one_line, _RTF_CELL_END.split(markup)))
    text: str = rtf_to_text(markup, errors="replace")  # type: ignore[no-untyped-call]
    for line in text.splitlines():
        yield row_line(line.split("|") if line.endswith("|") else [line])  # the library ends each cell with a bar


def _cell_on_one_line(markup: str) -> str:
    before, start, cell = markup.partition("\\intbl")
    return before + start + _RTF_BREAK.sub("{ }", cell)


def _page_in_web_archive(content: bytes) -> bytes:
    pages = (part for part in message_from_bytes(content).walk() if part.get_content_type() == "text/html")
    page = next((part.get_payload(decode=True) for part in pages), None)
    if not isinstance(page, bytes):
        raise Unreadable("unsupported")
    return page


def _read_markup(opening: bytes, source: Source) -> Iterable[str]:
    if _WORD_XML.search(opening):
        return read_flow(xml_events(BytesIO(source.content), source.limits), OFFICE)
    if _EXCEL_XML.search(opening):
        raise Unreadable("unsupported")
    return _read_html(source.content, source)


def _read_html(content: bytes, source: Source) -> Iterable[str]:
    """A web page in place of a file is the site's error or login page, unless Word or Excel would open it."""
    try:
        page = ParsedPage(content, limits=source.limits)
    except Problem:
        raise Unreadable("too_large") from None
    lines = list(read_flow(_html_events(page.tree.root), HTML))
    if not _FROM_OFFICE.search(page.markup, 0, _OPENING):
        is_site_page = page.tree.css_first("form, script, meta[http-equiv=refresh i]") is not None
        if is_site_page or not lines or suffix_of(source.name) not in _WORDS["suffixes"]["may_be_html"]:
            raise Unreadable("broken")
        _refuse_error_message("".join(lines))
    return lines


def _refuse_error_message(text: str) -> None:
    if len(text) < _SHORTEST_DOCUMENT and _ERROR.search(text):
        raise Unreadable("broken")


def _html_events(root: LexborNode | None) -> Iterator[Event]:
    waiting: list[LexborNode | Event] = [root] if root else []
    while waiting:
        node = waiting.pop()
        if isinstance(node, Event):
            yield node
        elif node.is_text_node:
            yield Event("text", node.text_content or "", {})
        elif node.is_element_node and node.tag:
            yield Event("start", node.tag, {name: value or "" for name, value in node.attributes.items()})
            waiting += [Event("end", node.tag, {}), *reversed(list(node.iter(include_text=True)))]
