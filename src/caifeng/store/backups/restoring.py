"""Putting a backup in place of the store."""

import json
import zlib
from hashlib import file_digest
from io import BufferedReader
from pathlib import Path
from typing import cast
from zipfile import BadZipFile, ZipFile

from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DatabaseError, connection, transaction
from django.utils import timezone

from caifeng.records import Problem
from caifeng.store.backups.making import FORMAT, MANIFEST, back_up
from caifeng.store.backups.rows import load, tables
from caifeng.store.database import create_tables, drop_tables, known_migrations, place
from caifeng.store.dialects import dialect
from caifeng.store.dialects.dialect import run
from caifeng.store.index import rebuild_index
from caifeng.store.leases import is_held
from caifeng.store.location import home
from caifeng.store.models import Run, Source, Topic, User
from caifeng.store.models.schedules import Heartbeat
from caifeng.store.own_files import NAMES
from caifeng.store.workers import live_workers
from caifeng.tables.export.files import aside

_MANIFEST_BYTES = 1_000_000


def restore(path: Path, may_overwrite: bool = False) -> Path | None:
    """Nothing changes until the whole file has passed. Returns the backup of what it replaced, if anything."""
    with _opened(path) as archive:
        migrations = _verified(archive, path)
        replaced = _make_way(may_overwrite)
        with dialect().lock("upgrade"):
            try:
                _load_tables(archive, migrations)
            except DatabaseError as error:
                code = "backup.failed_replacing" if replaced else "backup.failed"
                raise Problem(code, detail=str(error)[:200], file=str(replaced)) from error
            _put_files(archive)
    _forget_processes()
    rebuild_index()
    return replaced


def _opened(path: Path) -> ZipFile:
    try:
        return ZipFile(path)
    except OSError as error:
        raise Problem("site_list.unopenable", file=str(path), reason=error.strerror) from error
    except BadZipFile as error:
        raise Problem("backup.not_one", file=str(path)) from error


def _verified(archive: ZipFile, path: Path) -> list[str]:
    try:
        with archive.open(MANIFEST) as member:
            manifest = json.loads(member.read(_MANIFEST_BYTES))
        migrations, checksums = list(manifest["migrations"]), dict(manifest["sha256"])
        is_newer = manifest["format"] > FORMAT or max(migrations) not in known_migrations()
    except (KeyError, TypeError, ValueError, BadZipFile, zlib.error) as error:
        raise Problem("backup.not_one", file=str(path)) from error
    if is_newer:
        raise Problem("backup.newer", file=str(path), version=str(manifest.get("version"))[:20])
    for name in {*checksums, *(f"tables/{table}.jsonl" for table in tables(migrations))}:
        if _checksum(archive, name) != checksums.get(name, "absent"):
            raise Problem("backup.damaged", file=str(path), part=name)
    return migrations


def _checksum(archive: ZipFile, name: str) -> str | None:
    try:
        with archive.open(name) as member:
            return file_digest(cast(BufferedReader, member), "sha256").hexdigest()
    except (KeyError, EOFError, BadZipFile, zlib.error):
        return None


def _make_way(may_overwrite: bool) -> Path | None:
    if live_workers() or any(map(is_held, Run.objects.exclude(lease_until=None).defer("report"))):
        raise Problem("backup.running")
    has_files = any((home() / name).exists() for name in NAMES)
    if not (has_files or Source.objects.exists() or User.objects.exists() or Topic.objects.exists()):
        return None
    if not may_overwrite:
        raise Problem("backup.not_empty", place=place())
    back_up(replaced := home() / f"before-restore-{timezone.now():%Y%m%d-%H%M%S-%f}.zip")
    return replaced


def _load_tables(archive: ZipFile, migrations: list[str]) -> None:
    """An earlier release's rows go into its own tables, which the migrations then bring up to date."""
    is_current = set(migrations) == known_migrations()
    drop_tables()
    if is_current:
        create_tables()
    else:
        for target in (["auth"], ["sessions"], ["store", max(migrations)]):
            call_command("migrate", *target, verbosity=0, skip_checks=True)
    found = tables(migrations)
    with connection.constraint_checks_disabled(), transaction.atomic():
        for name, table in found.items():
            run(f"DELETE FROM {connection.ops.quote_name(name)}")  # `migrate` fills a few of Django's own
            with archive.open(f"tables/{name}.jsonl") as lines:
                load(table, iter(lines))
        for sql in connection.ops.sequence_reset_sql(no_style(), list(found.values())):
            run(sql)
    if not is_current:
        call_command("migrate", verbosity=0, skip_checks=True)


def _put_files(archive: ZipFile) -> None:
    for name in NAMES:
        if f"files/{name}" in archive.namelist():
            with aside(home() / name) as draft:
                draft.write_bytes(archive.read(f"files/{name}"))
        else:
            (home() / name).unlink(missing_ok=True)


def _forget_processes() -> None:
    """Those that were at work when the backup was taken are not at work here. Their runs carry on."""
    Heartbeat.objects.all().delete()
    Run.objects.exclude(lease_until=None).update(lease_until=None, holder="")
