"""Writing files so that a failure spoils nothing, and says what to do."""

import errno
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from caifeng.records import Problem

_WINDOWS_IN_USE = (32, 33)  # a sharing or a lock violation


@contextmanager
def aside(path: Path) -> Iterator[Path]:
    """Yield a draft's path, and rename the draft to `path` once it is whole."""
    path = path.resolve()  # a symbolic link stays one
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".caifeng-{secrets.token_hex(6)}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the system's errors into problems that name a remedy."""
    try:
        yield
    except OSError as error:
        raise Problem(_cause(error, path), path=str(path), reason=error.strerror or str(error)) from error


def _cause(error: OSError, path: Path) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return "export.disk_full"
    if getattr(error, "winerror", None) in _WINDOWS_IN_USE:
        return "export.in_use"
    # Windows reports a file that Excel holds as a lack of permission for that file.
    about_the_file = {str(path), os.path.realpath(path)} & {error.filename, error.filename2}
    if isinstance(error, PermissionError) and about_the_file and os.access(path, os.F_OK):
        return "export.in_use"
    return "export.unwritable"


def check_file(path: Path) -> None:
    check_folder(path.parent)
    if path.exists():
        path.open("r+b").close()


def check_folder(folder: Path) -> None:
    """Try to write in the folder or, if it is yet to be made, in the nearest one above it."""
    folder = folder.absolute()
    nearest = next((place for place in (folder, *folder.parents) if place.exists()), folder)
    if nearest.is_file():
        raise Problem("export.not_a_folder", path=str(nearest))
    TemporaryFile(dir=nearest).close()
