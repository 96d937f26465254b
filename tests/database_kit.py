"""Which database the tests use: SQLite, or a server of their own of the kind that CAIFENG_TEST_DATABASE names."""

import atexit
import os
import subprocess
import sys
from functools import cache
from hashlib import sha256

from server_kit import DATABASES

KIND = os.environ.get("CAIFENG_TEST_DATABASE", "")
_made = set()


@cache
def server():
    found = DATABASES[KIND]().__enter__()
    atexit.register(found.__exit__)
    env = os.environ | {"CAIFENG_DATABASE_URL": found.create("new"), "CAIFENG_HOME": str(found.folder / "home")}
    opening = "from caifeng.store.database import open_store; open_store()"
    subprocess.run([sys.executable, "-c", opening], env=env, check=True)
    return found


def name_for(home):
    """Each data folder has a database of its own."""
    if (name := _name(home)) not in _made:
        server().copy("new", name)
        _made.add(name)
    return name


def settings_for(home):
    return {"CAIFENG_DATABASE_URL": server().url(name_for(home))} if KIND else {}


def forget(home):
    if (name := _name(home)) in _made:
        server().drop(name)
        _made.remove(name)


def _name(home):
    return f"store_{sha256(str(home).encode()).hexdigest()[:16]}"
