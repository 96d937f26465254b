"""A filter's records as one file, in any format that `caifeng export` writes."""

import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

from caifeng.messages import Language
from caifeng.records import Problem
from caifeng.store.exports import collection
from caifeng.store.filters import Filter
from caifeng.store.location import home
from caifeng.store.models import Source
from caifeng.tables.export import SUFFIXES, Collection, write, write_dataset
from caifeng.tables.export.files import explained

FORMATS = {suffix[1:]: suffix for suffix in SUFFIXES} | {"markdown": ".zip", "dataset": ".dataset.jsonl"}


def export_file(
    wanted: Filter, name: str, language: Language, *, with_analysis: bool = False, without_reprints: bool = False
) -> IO[bytes]:
    """Open at its start, and gone once it is closed. `name` is one of `FORMATS`."""
    if name not in FORMATS:
        raise Problem("records.no_such_format", name=name, known=", ".join(FORMATS))
    every = Source.objects.order_by("id").filter(**({"group__in": wanted.groups} if wanted.groups else {}))
    held = collection(
        list(every) if wanted.sources is None else wanted.sources,
        replace(wanted, with_copies=name == "dataset"),
        with_analysis=with_analysis,
        without_reprints=without_reprints,
    )
    with explained(home()), TemporaryDirectory(dir=home(), prefix="export-") as folder:
        return _lasting_copy(_written(Path(folder), name, held, language))


def _written(folder: Path, name: str, held: Collection, language: Language) -> Path:
    path = folder / f"records{FORMATS[name]}"
    if name == "markdown":
        write(folder / "records", held, language)
        shutil.make_archive(str(folder / "records"), "zip", folder / "records")
    elif name == "dataset":
        write_dataset(path, held.records)
    else:
        write(path, held, language)
    return path


def _lasting_copy(path: Path) -> IO[bytes]:
    """Windows can't remove a folder while a file in it is open."""
    copy = TemporaryFile(dir=home())  # noqa: SIM115
    with path.open("rb") as file:
        shutil.copyfileobj(file, copy)
    copy.seek(0)
    return copy
