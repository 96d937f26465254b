"""Write what was collected to a file, in the format that the file's name asks for."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from caifeng.messages import Language
from caifeng.records import Problem
from caifeng.tables.export import markdown
from caifeng.tables.export.collection import Collection
from caifeng.tables.export.dataset import write_dataset
from caifeng.tables.export.files import aside, check_file, check_folder, explained
from caifeng.tables.export.jsonl import record_json

__all__ = ["SUFFIXES", "Collection", "check_target", "record_json", "write", "write_dataset"]

# Each has a module of its name here, imported on first use.
SUFFIXES = (".xlsx", ".csv", ".jsonl", ".ics", ".geojson", ".xml")


def check_target(path: Path) -> None:
    """Raise the `Problem` that `write` would, so that a long crawl doesn't end in it."""
    with explained(path):
        if _means_folder(path):
            check_folder(path)
        elif path.suffix.lower() in SUFFIXES:
            check_file(path)
        else:
            raise Problem("export.unknown_suffix", path=str(path), suffix=path.suffix, known=", ".join(SUFFIXES))


def write(path: Path, collection: Collection, language: Language) -> list[Path]:
    """Write the collection and return the files written. A failure leaves an earlier file as it was."""
    check_target(path)
    with explained(path):
        if _means_folder(path):
            return markdown.write(path, collection, language)
        with aside(path) as draft:
            _writer(path.suffix.lower())(draft, collection, language)
    return [path]


def _means_folder(path: Path) -> bool:
    return not path.suffix or path.is_dir()


def _writer(suffix: str) -> Callable[[Path, Collection, Language], None]:
    writer: Callable[[Path, Collection, Language], None] = import_module(suffix, __name__).write
    return writer
