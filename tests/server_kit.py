"""Database and broker servers of the tests' own, on loopback, which a test may kill and start again."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path
from tempfile import mkdtemp

import psutil
import pytest


def program(name):
    """Without it the test is skipped, except in CI."""
    folders = [os.environ["PATH"], "/usr/sbin", *sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")))[::-1]]
    if path := shutil.which(name, path=os.pathsep.join(folders)):
        return path
    assert not os.environ.get("CI"), f"{name} is missing"
    return pytest.skip(f"no {name}")


class Server:
    stop_signal = signal.SIGTERM

    def __init__(self):
        self.command = [program(self.name)]
        self.folder = Path(mkdtemp(prefix=f"caifeng-{self.name}-"))
        self.as_user = {"user": "nobody"} if os.geteuid() == 0 else {}  # PostgreSQL refuses to run as root
        if self.as_user:
            shutil.chown(self.folder, "nobody")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.command += self.set_up()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self.folder, ignore_errors=True)

    def run(self, *command):
        subprocess.run(command, check=True, capture_output=True, cwd=self.folder, **self.as_user)

    def start(self):
        with (self.folder / "log").open("ab") as log:
            self.process = psutil.Popen(self.command, stdout=log, stderr=log, cwd=self.folder, **self.as_user)
        while not self._answers():
            assert self.process.poll() is None, (self.folder / "log").read_text()
            time.sleep(0.1)

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait()

    def kill(self):
        with suppress(psutil.NoSuchProcess):
            family = [self.process, *self.process.children(recursive=True)]
            for member in family:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
            psutil.wait_procs(family, timeout=5)

    def _answers(self):
        try:
            self.ping()
        except Exception:  # each driver has its own
            return False
        return True


class Redis(Server):
    name = "redis-server"

    def set_up(self):
        self.url = f"redis://127.0.0.1:{self.port}/0"
        return ["--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]

    def client(self):
        return pytest.importorskip("redis").Redis.from_url(self.url)

    def ping(self):
        with self.client() as client:
            client.ping()


class Database(Server):
    def ping(self):
        self.query("SELECT 1")

    def query(self, sql, database=None):
        with closing(self.connect(database)) as connection, connection.cursor() as cursor:
            cursor.execute(sql)
            return list(cursor.fetchall()) if cursor.description else []

    def create(self, database):
        self.query(f"CREATE DATABASE {database}")
        return self.url(database)


class Postgresql(Database):
    name, stop_signal = "postgres", signal.SIGINT

    def set_up(self):
        self.driver = pytest.importorskip("psycopg")
        self.run(program("initdb"), "-D", "data", "-U", "test", "-A", "trust", "-E", "UTF8", "--no-locale", "-N")
        settings = ("listen_addresses=127.0.0.1", "unix_socket_directories=", "fsync=off", "max_connections=300")
        return ["-D", "data", "-p", str(self.port), *(f"--{setting}" for setting in (*settings, "timezone=Etc/GMT+7"))]

    def url(self, database):
        return f"postgres://test@127.0.0.1:{self.port}/{database}"

    def connect(self, database):
        return self.driver.connect(self.url(database or "postgres"), autocommit=True)

    def copy(self, original, database):
        self.query(f"CREATE DATABASE {database} TEMPLATE {original}")

    def drop(self, database):
        self.query(f"DROP DATABASE {database} WITH (FORCE)")


class Mysql(Database):
    """With the worst usual defaults: Latin-1, no time zone tables, and a zone that isn't UTC."""

    name = "mariadbd"

    def set_up(self):
        self.driver = pytest.importorskip("pymysql")
        options = ["--no-defaults", f"--datadir={self.folder}/data", "--innodb-log-file-size=16M"]
        options += [f"--tmpdir={self.folder}"]  # servers that share one remove each other's temporary tables
        self.run(program("mariadb-install-db"), *options, "--auth-root-authentication-method=normal", "--skip-test-db")
        options += [f"--port={self.port}", "--bind-address=127.0.0.1", f"--socket={self.folder}/socket"]
        options += ["--innodb-file-per-table=0", "--innodb-flush-log-at-trx-commit=2", "--debug-no-sync"]
        return [*options, "--character-set-server=latin1", "--default-time-zone=-07:00", "--max-connections=300"]

    def url(self, database):
        return f"mysql://root@127.0.0.1:{self.port}/{database}"

    def connect(self, database):
        return self.driver.connect(host="127.0.0.1", port=self.port, user="root", database=database, autocommit=True)

    def copy(self, original, database):
        self.query(f"CREATE DATABASE {database} CHARACTER SET utf8mb4 COLLATE utf8mb4_bin")
        with closing(self.connect(database)) as connection, connection.cursor() as cursor:
            cursor.execute("SET foreign_key_checks = 0")
            for (table,) in self.query("SHOW TABLES", original):
                cursor.execute(f"SHOW CREATE TABLE {original}.{table}")
                cursor.execute(cursor.fetchone()[1])
            cursor.execute(f"INSERT INTO django_migrations SELECT * FROM {original}.django_migrations")

    def drop(self, database):
        for (session,) in self.query(f"SELECT id FROM information_schema.processlist WHERE db = '{database}'"):
            with suppress(self.driver.Error):
                self.query(f"KILL {session}")
        self.query(f"DROP DATABASE {database}")


DATABASES = {"postgresql": Postgresql, "mysql": Mysql}
