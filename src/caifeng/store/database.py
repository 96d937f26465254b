"""Opening, creating and upgrading the store."""

import os
from importlib import import_module
from importlib.resources import files
from pathlib import Path

import django
from django.apps import apps
from django.db import DatabaseError, connection

from caifeng.records import Problem
from caifeng.store.dialects import dialect
from caifeng.store.dialects.dialect import run
from caifeng.store.location import home

_UNFINISHED = "store_unfinished"  # a table that stands while the others are being made


def open_store() -> None:
    """Make the store ready for use, creating it on first use."""
    configure()
    try:
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        with dialect().lock("upgrade"):
            if connection.vendor == "sqlite":  # it may hold logins, so only its owner reads it
                Path(connection.settings_dict["NAME"]).touch(mode=0o600)
            _upgrade()
    except (OSError, DatabaseError) as error:
        if connection.vendor != "sqlite" and isinstance(error, DatabaseError):
            raise Problem("store.unreachable", place=place(), detail=" ".join(str(error).split())) from error
        raise Problem("store.unusable", place=str(home()), detail=str(error)) from error


def configure(module: str = "caifeng.store.settings") -> None:
    """The first call in a process chooses its settings."""
    if not apps.ready:
        os.environ["DJANGO_SETTINGS_MODULE"] = module
        django.setup()


def place() -> str:
    """The store, as a message names it."""
    settings = connection.settings_dict
    return str(home()) if connection.vendor == "sqlite" else f"{settings['HOST']}/{settings['NAME']}"


def known_migrations() -> set[str]:
    # By name: loading Django's migration graph would add a quarter of a second to every command.
    return {path.name[:-3] for path in files("caifeng.store.migrations").iterdir() if path.name[0].isdigit()}


def applied_migrations() -> set[str]:
    tables = connection.introspection.table_names()
    if "django_migrations" not in tables or _UNFINISHED in tables:
        return set()
    return {name for (name,) in run("SELECT name FROM django_migrations WHERE app = 'store'")}


def _upgrade() -> None:
    ours, applied = known_migrations(), applied_migrations()
    if applied - ours:
        raise Problem("store.newer", place=place())
    if not applied:
        create_tables()
    elif applied != ours:
        from django.core.management import call_command

        from caifeng.store.backups import back_up

        back_up(home() / f"before-upgrade-{max(applied)[:4]}.zip")
        call_command("migrate", verbosity=0, skip_checks=True)


def create_tables() -> None:
    """Straight from the models, which is twenty times quicker than replaying the migrations."""
    from django.db.migrations.loader import MigrationLoader
    from django.db.migrations.recorder import MigrationRecorder

    tables = connection.introspection.table_names()
    if _UNFINISHED in tables:  # MySQL can't undo a table that was made before a crash
        drop_tables()
    elif foreign := [name for name in tables if _is_ours(name)]:
        raise Problem("store.not_ours", place=place(), table=foreign[0])
    dialect().prepare_new()
    run(f"CREATE TABLE {_UNFINISHED} (id integer PRIMARY KEY)")
    (recorder := MigrationRecorder(connection)).ensure_schema()
    with connection.schema_editor() as editor:
        for model in apps.get_models():
            editor.create_model(model)
        import_module("caifeng.store.migrations.0002_tokens").create(apps, editor)
        for app, name in sorted(MigrationLoader(None).disk_migrations):
            recorder.record_applied(app, name)
    run(f"DROP TABLE {_UNFINISHED}")


def drop_tables() -> None:
    """Broken off at any point, it leaves a store that the next start takes for unfinished."""
    run(f"CREATE TABLE IF NOT EXISTS {_UNFINISHED} (id integer PRIMARY KEY)")
    cascade = " CASCADE" * (connection.vendor == "postgresql")
    with connection.constraint_checks_disabled():
        for name in sorted(filter(_is_ours, connection.introspection.table_names()), key=_UNFINISHED.__eq__):
            run(f"DROP TABLE IF EXISTS {connection.ops.quote_name(name)}{cascade}")


def _is_ours(table: str) -> bool:
    return table.startswith(("store_", "auth_", "django_"))
