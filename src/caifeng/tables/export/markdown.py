"""A folder for each source, holding a Markdown file for each record."""

import re
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from urllib.parse import quote

from caifeng.messages import Language, say
from caifeng.records import Record
from caifeng.tables.export.collection import Collection
from caifeng.tables.export.fields import fields_of, is_analysed, shown, worded
from caifeng.tables.export.files import aside
from caifeng.tables.export.identity import keyed
from caifeng.tables.export.text import as_text

_SLUG_LENGTH = 40  # keeps a name within 255 bytes, and a usual path within Windows' 260 characters
_MARKUP = re.compile(r"[\\`*_\[\]<>~$]|&(?=#?\w+;)|^[#+=-]", re.M)
_WEB_ADDRESS = re.compile(r"https?://", re.I)


def write(folder: Path, collection: Collection, language: Language) -> list[Path]:
    """Add or refresh the records' files. Nothing in the folder is ever deleted."""
    folder.mkdir(parents=True, exist_ok=True)
    written = []
    for key, record in keyed(collection.records):
        path = folder / _folder_name(record.source) / _file_name(record, key)
        _refresh(path, _document(record, language).encode())
        written.append(path)
    return written


def _refresh(path: Path, content: bytes) -> None:
    # An untouched file keeps its date, so that syncing and backups see only what changed.
    if not (path.is_file() and path.read_bytes() == content):
        with aside(path) as draft:
            draft.write_bytes(content)


def _folder_name(source: str) -> str:
    name = _slug(source)
    return f"{name}_" if PureWindowsPath(name).is_reserved() else name


def _file_name(record: Record, key: str) -> str:
    day = as_text(record.published)[:10]
    kind = "" if record.kind == "news" else record.kind
    return "-".join(filter(None, (day, kind, _slug(_title(record)), key[:10]))) + ".md"


def _slug(text: str) -> str:
    """Letters and digits only, so that no site can steer where a file goes."""
    return "-".join(re.findall(r"[^\W_]+", text))[:_SLUG_LENGTH].rstrip("-")


def _title(record: Record) -> str:
    name = None if record.kind == "map" else record.fields.get("name")
    return " ".join(as_text(name or record.title).split())


def _document(record: Record, language: Language) -> str:
    facts = (say("export.labelled", language, label=label, value=value) for label, value in _facts(record, language))
    body = as_text(record.body or record.fields.get("introduction"))
    blocks = [
        f"# {_escaped(_title(record) or as_text(record.url))}",
        "\n".join(f"- {fact}" for fact in facts),
        *(_escaped(paragraph.strip()) for paragraph in body.split("\n") if paragraph.strip()),
    ]
    return "\n\n".join(blocks) + "\n"


def _facts(record: Record, language: Language) -> Iterator[tuple[str, str]]:
    yield say("field.kind", language), worded("kind", record.kind, language)
    for field in fields_of(record.kind, is_analysed(record)):
        text = as_text(shown(record, field, language))
        if text and field.name != "body" and text not in (_title(record), record.body):
            items = map(_link if field.style == "link" else _escaped, text.split("\n"))
            yield say(f"field.{field.name}", language), "; ".join(items)
    for name, value in record.details.items():
        if value:
            yield _one_line(name), _one_line(value)


def _one_line(text: str) -> str:
    return _escaped(" ".join(as_text(text).split()))


def _link(address: str) -> str:
    return f"<{quote(address, safe='%/:?#[]@!$&()*+,;=')}>" if _WEB_ADDRESS.match(address) else _escaped(address)


def _escaped(text: str) -> str:
    """Sites' text stays text: no HTML, link or picture comes alive in a Markdown viewer."""
    return _MARKUP.sub(r"\\\g<0>", text)
