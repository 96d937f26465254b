"""74 sites at a study's size and at a tenth of it: python benchmarks/scale.py [size | workers] [ARTICLES]

`size` crawls into SQLite, and then has one worker revisit at the polite pace. `workers` sets four beside one, on a
PostgreSQL and a Redis of its own.
"""

import json
import sqlite3
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from generated_site import many_served
from measure import Meter, finish, start

SITES = 74
POLITE_SECONDS = 90
START_SECONDS = 30
QUEUE = """
import sys
from caifeng.store.database import open_store
open_store()
from caifeng.store.queue import queue_run
from caifeng.store.sources import save_source
from caifeng.tables.site_list import SiteEntry
for url in sys.argv[2:]:
    queue_run(save_source(SiteEntry(url), options={"own_host": True, "delay": float(sys.argv[1])}))
"""


def follow(meters: Sequence[Meter], is_done: Callable[[], bool]) -> None:
    while not is_done():
        for meter in meters:
            meter.look()
        time.sleep(0.5)


def stop(meters: Sequence[Meter]) -> None:
    for meter in meters:
        meter.process.terminate()
        meter.process.wait()


def crawl(folder: str, urls: list[str], articles: int) -> tuple[float, float]:
    meter = finish(start(folder, "-m", "caifeng", "crawl", *urls, "--delay", "0", "-o", "out.jsonl"), every=0.5)
    with Path(folder, "out.jsonl").open(encoding="utf-8") as lines:
        assert sum(json.loads(line)["kind"] == "news" for line in lines) == articles
    export = finish(start(folder, "-m", "caifeng", "export", "-o", "again.jsonl"))
    cost, size = 1000 * meter.cpu_seconds / articles, Path(folder, "caifeng.sqlite3").stat().st_size / 1e6
    print(f"{articles:7} articles: {cost:.2f} ms each, {meter.peak_megabytes:.0f} MB; store {size:.0f} MB;", end=" ")
    print(f"export {export.peak_megabytes:.0f} MB", flush=True)
    return cost, meter.peak_megabytes


def polite(folder: str, urls: list[str]) -> None:
    finish(start(folder, "-c", QUEUE, "1", *urls))
    worker, end = start(folder, "-m", "caifeng", "worker"), time.monotonic() + POLITE_SECONDS
    follow([worker], lambda: time.monotonic() > end)
    with closing(sqlite3.connect(Path(folder, "caifeng.sqlite3"), timeout=60)) as database:
        [(busy,)] = database.execute("SELECT count(*) FROM store_run WHERE holder != '' AND done > 1")
    stop([worker])
    print(f"one worker at the polite pace, analysing too: {busy} sites at once, {worker.peak_megabytes:.0f} MB")


def size(articles: int) -> None:
    figures = []
    for each in (articles // 10 // SITES, articles // SITES):
        with many_served(SITES, each) as urls, TemporaryDirectory() as folder:
            figures.append(crawl(folder, urls, each * SITES))
            if len(figures) == 2:
                polite(folder, urls)
    print(f"full size to a tenth: time {figures[1][0] / figures[0][0]:.2f}, memory {figures[1][1] / figures[0][1]:.2f}")


def shared_by(count: int, urls: list[str], articles: int) -> float:
    """CPU a record, from when the workers stand ready."""
    sys.path.append(str(Path(__file__).parent.parent / "tests"))
    from server_kit import Postgresql, Redis

    with Postgresql() as database, Redis() as broker, TemporaryDirectory() as folder:
        env = {"CAIFENG_DATABASE_URL": database.create("scale"), "CAIFENG_BROKER_URL": broker.url}
        finish(start(folder, "-c", QUEUE, "0", **env))
        command = ("-m", "caifeng", "worker", "--only", "collecting", "--processes", "1")
        workers = [start(folder, *command, **env) for _ in range(count)]
        meters = [*workers, Meter(database.process), Meter(broker.process)]
        ready = time.monotonic() + START_SECONDS
        follow(meters, lambda: time.monotonic() > ready)
        before = [meter.cpu_seconds for meter in meters]
        finish(start(folder, "-c", QUEUE, "0", *urls, **env))
        follow(meters, lambda: not database.query("SELECT 1 FROM store_run WHERE finished IS NULL", "scale"))
        spent = [meter.cpu_seconds - earlier for meter, earlier in zip(meters, before, strict=True)]
        assert database.query("SELECT count(*) FROM store_record WHERE kind = 'news'", "scale") == [(articles,)]
        stop(workers)
    shares = ", ".join(f"{seconds / sum(spent[:count]):.0%}" for seconds in spent[:count])
    cost = 1000 * sum(spent) / articles
    print(
        f"{count} workers: {cost:.2f} ms a record, {1000 * spent[count] / articles:.2f} the database's; shares {shares}"
    )
    return cost


def workers(articles: int) -> None:
    with many_served(SITES, each := articles // 10 // SITES) as urls:
        one, four = (shared_by(count, urls, each * SITES) for count in (1, 4))
    print(f"four workers to one: {four / one:.2f}")


if __name__ == "__main__":
    for part in (size, workers):
        if sys.argv[1:2] in ([], [part.__name__]):
            part(int(sys.argv[2]) if sys.argv[2:] else 140_000)
