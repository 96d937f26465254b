"""Finding, creating and upgrading the store."""

import os
import sqlite3
from contextlib import closing
from importlib import import_module
from importlib.resources import files
from pathlib import Path

import django
from django.apps import apps
from django.db import DatabaseError, connection
from platformdirs import user_data_path

from caifeng.records import Problem


def home() -> Path:
    return Path(os.environ.get("CAIFENG_HOME") or user_data_path("caifeng", appauthor=False)).expanduser().absolute()


def open_store() -> None:
    """Make the store ready for use, creating it on first use."""
    from filelock import FileLock

    try:
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        configure()
        with FileLock(home() / "upgrade.lock"):
            if connection.vendor == "sqlite":  # it may hold logins, so only its owner reads it
                Path(connection.settings_dict["NAME"]).touch(mode=0o600)
            _upgrade()
    except (OSError, DatabaseError) as error:
        raise Problem("store.unusable", place=str(home()), detail=str(error)) from error


def configure(module: str = "caifeng.store.settings") -> None:
    """The first call in a process chooses its settings."""
    if not apps.ready:
        os.environ["DJANGO_SETTINGS_MODULE"] = module
        django.setup()


def _upgrade() -> None:
    # Compared by name: loading Django's migration graph would add a quarter of a second to every command.
    ours = {path.name[:-3] for path in files("caifeng.store.migrations").iterdir() if path.name[0].isdigit()}
    applied = _applied_migrations()
    if applied - ours:
        raise Problem("store.newer", place=str(home()))
    if applied == ours:
        return
    if connection.vendor == "sqlite":
        if not applied:
            _create()
            return
        with closing(sqlite3.connect(home() / f"before-upgrade-{max(applied)[:4]}.sqlite3")) as copy:
            connection.connection.backup(copy)
    from django.core.management import call_command

    call_command("migrate", verbosity=0, skip_checks=True)


def _create() -> None:
    """Straight from the models, which is ten times quicker than replaying the migrations."""
    from django.db.migrations.loader import MigrationLoader
    from django.db.migrations.recorder import MigrationRecorder

    recorder = MigrationRecorder(connection)
    recorder.ensure_schema()
    with connection.schema_editor() as editor:
        for model in apps.get_models():
            editor.create_model(model)
        import_module("caifeng.store.migrations.0002_tokens").create(apps, editor)
        for app, name in sorted(MigrationLoader(None).disk_migrations):
            recorder.record_applied(app, name)


def _applied_migrations() -> set[str]:
    if "django_migrations" not in connection.introspection.table_names():
        return set()
    with connection.cursor() as cursor:
        cursor.execute("SELECT name FROM django_migrations WHERE app = 'store'")
        return {name for (name,) in cursor.fetchall()}
