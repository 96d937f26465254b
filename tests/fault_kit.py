"""Installations to break: machines with a name and a data folder each, one store, and the sites that they read."""

import os
import random
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from multiprocessing import get_context
from threading import Event

import psutil
from kit import Site, article, column, day_of, home, wait_until

WORD = "古籍修复"  # in every seventh title
LIMITS = {"CAIFENG_LIMIT_LEASE_SECONDS": "8", "CAIFENG_LIMIT_PAGE_SECONDS": "10"}

_WORDS = "读者 馆员 书目 展览 讲座 社区 学校 文献 借阅 阅览 活动 服务 整理 编目 征集 捐赠 推广 培训 交流 开放".split()  # noqa: SIM905


class News:
    """Three sites whose articles are all of today, in a zone where midnight is far off."""

    def __init__(self):
        now = datetime.now(UTC)
        self.zone, self._today = f"Etc/GMT{now.hour - 12:+d}", (now + timedelta(hours=12 - now.hour)).date()
        self._free, self._mark = Event(), 0
        self.sites = [Site(self._pages(range(first + 30, first, -1))) for first in (100, 200, 300)]
        self.urls = [site.url for site in self.sites]
        self.begin()

    def begin(self):
        self._free.set()
        for site in self.sites:
            site.log.clear()

    def read(self):
        return sum(len(set(site.asked())) for site in self.sites)

    def reach(self, pages):
        """Waits until so many have been asked for. Past that the sites are slow, so a fault comes before the end."""
        self._mark = pages
        self._free.clear()
        wait_until(lambda: self.read() >= pages)

    def go_on(self):
        self._free.set()

    def _pages(self, numbers):
        pages = {"/": home(), **column(numbers, size=10)}
        pages |= {f"/news/{number}.html": article(number, body=_body(number)) for number in numbers}
        for number in numbers:
            pages = {path: page.replace(str(day_of(number)), str(self._today)) for path, page in pages.items()}
        return {path: partial(self._answer, page) for path, page in pages.items()}

    def _answer(self, page, _asked):
        if self.read() > self._mark + 6:
            self._free.wait(2)
        return page


def _body(number):
    """Each its own, so that none is a reprint of another."""
    chance = random.Random(number)
    return "".join(f"<p>{''.join(chance.choices(_WORDS, k=20))}。</p>" for _ in range(3))


class Process:
    """A command, with all that it starts."""

    def __init__(self, arguments, env, folder):
        self.folder, self._seen = folder, set()
        self._output = folder / f"output-{time.monotonic_ns()}"
        with self._output.open("wb") as output:
            command = [sys.executable, "-m", "caifeng", *map(str, arguments)]
            self.head = psutil.Popen(
                command, env=env, cwd=folder, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )

    def family(self):
        """With those that have outlived it."""
        with suppress(psutil.NoSuchProcess):
            self._seen |= {self.head, *self.head.children(recursive=True)}
        return [member for member in sorted(self._seen, key=lambda member: member.pid) if is_alive(member)]

    def signal(self, name):
        for member in self.family():
            with suppress(psutil.NoSuchProcess):
                getattr(member, name)()

    def kill(self):
        self.signal("suspend")  # so that none starts another meanwhile
        self.signal("kill")
        self.head.wait()

    def wait(self):
        return self.head.wait(180)

    @property
    def said(self):
        return self._output.read_text("utf-8")

    @property
    def log(self):
        return (self.folder / "home/caifeng.log").read_text("utf-8")


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Installation(ExitStack):
    """Any name that it lacks is a function of `fault_desk`."""

    def __init__(self, folder, database="", broker=""):
        super().__init__()
        kept = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        kept = {name: value for name, value in kept.items() if not name.startswith(("CAIFENG_", "PYTHONDONT"))}
        ours = {"CAIFENG_DATABASE_URL": database, "CAIFENG_BROKER_URL": broker, "CAIFENG_INTRANET": "127.0.0.1"}
        self.folder, self.env = folder, kept | LIMITS | ours | {"CAIFENG_LANG": "en"}
        self._desk = self.enter_context(ProcessPoolExecutor(1, get_context("spawn")))

    def __getattr__(self, name):
        return lambda *values, **named: self._desk.submit(_call, self._env_of(""), name, values, named).result(180)

    def start(self, *arguments, machine="", **env):
        process = Process(arguments, self._env_of(machine) | env, self.folder / machine)
        self.callback(process.kill)
        return process

    def collect(self, news, robot):
        self.watch(WORD, robot.address)
        self.queue_runs(self.add_sources(news.urls, news.zone))

    def result(self):
        wait_until(lambda: time.sleep(0.2) or self.is_settled(), 180)
        return self.collected() | self.analysed()

    def _env_of(self, machine):
        """With a name of its own, its processes can't be seen from the others."""
        (folder := self.folder / machine).mkdir(exist_ok=True)
        env = self.env | {"CAIFENG_HOME": str(folder / "home")}
        if machine:
            (folder / "sitecustomize.py").write_text(f"import socket\nsocket.gethostname = lambda: {machine!r}\n")
            env["PYTHONPATH"] = os.pathsep.join(filter(None, (str(folder), env.get("PYTHONPATH"))))
        return env


def _call(env, name, values, named):
    from django.db import connection

    from caifeng.records import Problem
    from caifeng.store.database import open_store

    if "fault_desk" not in sys.modules:
        os.environ.clear()
        os.environ.update(env)
        open_store()
    import fault_desk

    try:
        return getattr(fault_desk, name)(*values, **named)
    except Problem as problem:
        raise RuntimeError(problem.note.code) from None  # a Problem can't be pickled
    finally:
        connection.close()


def moments(seed, count):
    """Numbers of pages read, spread over the run, each with a part of a second more."""
    chance, share = random.Random(seed), 75 // count
    return [(chance.randrange(n * share + 4, (n + 1) * share), chance.random() * 0.5) for n in range(count)]


def was_told(robot, result):
    return all(any(title in text for text in robot.texts) for title in result["told"])
