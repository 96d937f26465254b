"""Search and analysis at two sizes: python benchmarks/analysis.py [RECORDS...]

Each size runs in a process of its own, on a new store. Times are CPU time.
"""

import json
import os
import random
import re
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from datetime import date, timedelta
from itertools import accumulate
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from caifeng.records import Record

QUERIES = 60
PYTHON_SCANS = 12  # of the queries are also timed against the slower scan
ARRIVALS = 30
SUBJECTS = 50
FIRST_DAY = date(2024, 1, 1)


class Writer:
    """Articles of about 600 characters: invented words with Zipf's frequencies, a subject each, and some English."""

    def __init__(self) -> None:
        self.chance = chance = random.Random(0)
        characters = [bytes([0xB0 + n // 94, 0xA1 + n % 94]).decode("gb2312") for n in range(3700)]
        chance.shuffle(characters)
        weights = list(accumulate(1 / (rank + 20) for rank in range(len(characters))))
        spell = lambda: "".join(chance.choices(characters, cum_weights=weights, k=chance.choice((2, 2, 3))))  # noqa: E731
        self.words = [spell() for _ in range(30_000)]
        self.english = ["".join(chance.choices("abcdefghiklmnoprstu", k=chance.randint(4, 9))) for _ in range(5000)]
        self.weights = list(accumulate(1 / (rank + 10) for rank in range(len(self.words))))
        self.subjects = [chance.sample(self.words[2000:], 30) for _ in range(SUBJECTS)]
        self.last = ""

    def article(self, number: int) -> Record:
        subject = self.subjects[number % SUBJECTS]
        is_reprint = number % 20 == 19
        body = f"{self.last}（来源：示例网）" if is_reprint else "".join(self.sentence(subject) for _ in range(22))
        self.last = body
        day = FIRST_DAY + timedelta(days=self.chance.randrange(730))
        return Record("news", f"https://example.org/{number}", body[:16], day, body)

    def sentence(self, subject: list[str]) -> str:
        words = self.chance.choices(self.words, cum_weights=self.weights, k=8) + self.chance.choices(subject, k=2)
        self.chance.shuffle(words)
        english = f" {self.chance.choice(self.english).title()} " if self.chance.random() < 0.1 else ""
        return f"{''.join(words[:5])}，{english}{''.join(words[5:])}。"

    def query(self, number: int, bodies: Callable[[], str]) -> str:
        """A stretch of one to six characters from some article; every sixth query is an English word or its start."""
        if number % 6 == 5:
            word = self.chance.choice(self.english)
            return word if number % 12 == 5 else f"{word[:4]}*"
        length = self.chance.choice((1, 2, 2, 3, 4, 6))
        run = self.chance.choice(re.findall(f"[一-鿿]{{{length},}}", bodies()))
        start = self.chance.randrange(len(run) - length + 1)
        return run[start : start + length]


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


class Trial:
    def __init__(self, size: int) -> None:
        from caifeng.store.models import Source

        self.size, self.writer = size, Writer()
        self.source = Source.objects.create(key="example", url="https://example.org/")
        for start in range(0, size, 500):
            self.save(range(start, min(start + 500, size)))

    def save(self, numbers: range) -> None:
        from caifeng.store.records import save_records

        save_records(self.source.pk, None, {str(number): [self.writer.article(number)] for number in numbers})

    def body(self) -> str:
        from caifeng.store.texts import find_record

        return find_record(self.writer.chance.randint(1, self.size)).body

    def search(self) -> dict[str, float]:
        from caifeng.store.filters import Filter
        from caifeng.store.index import rebuild_index
        from caifeng.store.search import search

        indexing, _ = timed(rebuild_index)
        queries = [self.writer.query(number, self.body) for number in range(QUERIES)]
        ours = [timed(lambda query=query: search(Filter(words=query))) for query in queries]
        like = [timed(lambda query=query: sql_scan(query)) for query in queries]
        folding = [timed(lambda query=query: folding_scan(query)) for query in queries[:PYTHON_SCANS]]
        exact = [
            set(ids) == whole_words(query, rows) for query, (_, ids), (_, rows) in zip(queries, ours, like, strict=True)
        ]
        exact += [set(ids) == scanned for (_, ids), (_, scanned) in zip(ours, folding, strict=False)]
        return {
            "index, ms a record": 1000 * indexing / self.size,
            "answers equal to the scans', %": 100 * sum(exact) / len(exact),
            "hits, median": median(len(ids) for _, ids in ours),
            "search, median ms": 1000 * median(seconds for seconds, _ in ours),
            "search, slowest ms": 1000 * max(seconds for seconds, _ in ours),
            "SQL scan, median ms": 1000 * median(seconds for seconds, _ in like),
            "folding scan, median ms": 1000 * median(seconds for seconds, _ in folding),
            "times faster than the SQL scan": median(b[0] / a[0] for a, b in zip(ours, like, strict=True)),
            "times faster than the folding scan": median(b[0] / a[0] for a, b in zip(ours, folding, strict=False)),
        }

    def analysis(self) -> dict[str, float]:
        from caifeng.store.analysis import analyse_all
        from caifeng.store.clusters import find_clusters
        from caifeng.store.filters import Filter
        from caifeng.store.hot_words import hot_words
        from caifeng.store.statistics import count_by
        from caifeng.store.topics import Changes, add_topic

        for number in range(3):
            add_topic(f"subject {number}", Changes(keywords=self.writer.subjects[number][:4]))
        figures = {"all other analysis, ms a record": 1000 * timed(analyse_all)[0] / self.size}
        arrivals = [
            timed(lambda n=n: (self.save(range(n, n + 1)), analyse_all()))[0]
            for n in range(self.size, self.size + ARRIVALS)
        ]
        return figures | {
            "one more record, median ms": 1000 * median(arrivals),
            "hot words of 30 days, ms": 1000 * timed(lambda: hot_words(Filter()))[0],
            "hot words of all time, ms": 1000 * timed(lambda: hot_words(Filter(since=FIRST_DAY)))[0],
            "statistics by month, ms": 1000 * timed(lambda: count_by("month", Filter()))[0],
            "clusters, s": timed(lambda: find_clusters(Filter()))[0],
        }


def sql_scan(query: str) -> list[int]:
    """The quickest scan there is, in C. It knows nothing of full-width or traditional forms, or of whole words."""
    from django.db import connection

    with connection.cursor() as cursor:
        cursor.execute("SELECT id FROM store_record WHERE title LIKE %s OR body LIKE %s", [f"%{query.strip('*')}%"] * 2)
        return [pk for (pk,) in cursor.fetchall()]


def whole_words(query: str, ids: list[int]) -> set[int]:
    """Of the SQL scan's rows, those where an English word stands whole, or begins as the query does."""
    from caifeng.store.texts import texts_of

    if not query.isascii():
        return set(ids)
    pattern = re.compile(f"(?<![a-z]){query[:-1] if query.endswith('*') else f'{query}(?![a-z])'}")
    return {text.id for text in texts_of(ids) if pattern.search(text.whole.lower())}


def folding_scan(query: str) -> set[int]:
    """What it takes to give search's own answers with nothing prepared: read, fold and test every record."""
    from caifeng.store.models import Record
    from caifeng.text.search import matches, parse

    parsed = parse(query)
    rows = Record.objects.values_list("id", "title", "body").iterator()
    return {pk for pk, title, body in rows if matches(parsed, title, body)}


def measure(size: int) -> None:
    from caifeng.store.database import open_store
    from caifeng.store.location import home

    open_store()
    trial = Trial(size)
    figures = trial.search()
    print(size, figures, file=sys.stderr, flush=True)
    figures |= trial.analysis()
    figures["peak memory, MB"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )
    figures["database, MB"] = (home() / "caifeng.sqlite3").stat().st_size / 1e6
    print(json.dumps(figures))


def in_own_process(size: int) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        env = os.environ | {"CAIFENG_HOME": folder, "OMP_NUM_THREADS": "1", "CAIFENG_LIMIT_QUERY_SECONDS": "600"}
        return json.loads(subprocess.check_output([sys.executable, __file__, "--one", str(size)], env=env))


def main(sizes: list[int]) -> None:
    results = [in_own_process(size) for size in sizes]
    print(f"{'records':36}" + "".join(f"{size:12,}" for size in sizes))
    for name in results[0]:
        print(f"{name:36}" + "".join(f"{figures[name]:12,.1f}" for figures in results))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        measure(int(sys.argv[2]))
    else:
        main([int(size) for size in sys.argv[1:]] or [10_000, 100_000])
