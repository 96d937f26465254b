"""Taking a backup, while everything else goes on running."""

import json
from collections.abc import Iterable, Iterator
from hashlib import sha256
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.utils import timezone

from caifeng import __version__
from caifeng.store.backups.rows import lines_of, tables
from caifeng.store.database import applied_migrations
from caifeng.store.dialects import dialect
from caifeng.store.location import home
from caifeng.store.own_files import NAMES
from caifeng.tables.export.files import aside, explained

FORMAT = 1
MANIFEST = "manifest.json"


def back_up(path: Path) -> None:
    with explained(path), aside(path) as draft:
        draft.touch()
        draft.chmod(0o600)  # it holds logins and keys
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive, dialect().snapshot():
            migrations = sorted(applied_migrations())
            checksums = {name: _add(archive, name, chunks) for name, chunks in _members(migrations)}
            manifest = {
                "format": FORMAT,
                "version": __version__,
                "made": timezone.now().isoformat(),
                "migrations": migrations,
                "sha256": checksums,
            }
            archive.writestr(MANIFEST, json.dumps(manifest, indent=1))


def _members(migrations: list[str]) -> Iterator[tuple[str, Iterable[bytes]]]:
    yield from ((f"tables/{name}.jsonl", lines_of(table)) for name, table in tables(migrations).items())
    yield from ((f"files/{name}", [(home() / name).read_bytes()]) for name in NAMES if (home() / name).is_file())


def _add(archive: ZipFile, name: str, chunks: Iterable[bytes]) -> str:
    checksum = sha256()
    with archive.open(name, "w", force_zip64=True) as member:
        for chunk in chunks:
            checksum.update(chunk)
            member.write(chunk)
    return checksum.hexdigest()
