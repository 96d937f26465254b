"""Write this version's sample of a database, a backup and a learned wrapper to tests/releases/VERSION/.

Run it for each release, after its last migration. A released version's sample never changes.
"""

import os
import shutil
import sqlite3
import sys
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_LZMA, ZipFile

TESTS = Path(__file__).parent.parent / "tests"


def make_sample(work: Path, sample: Path) -> None:
    from kit import Caifeng, Site, article, plain_site, title_of

    caifeng = Caifeng(work)

    def run(*arguments: object) -> None:
        if (done := caifeng.run(*arguments)).returncode:
            sys.exit(done.stdout + done.stderr)

    for number in (101, 102, 103):
        (work / f"{number}.html").write_text(article(number), "utf-8")
    examples = [word for number in (101, 102) for word in (f"{number}.html", f"title={title_of(number)}")]
    run("wrapper", "learn", *examples, "-o", "wrapper.toml")
    with Site(plain_site(5)) as site:
        run("crawl", site.url, "--delay", 0, "--wrapper", "wrapper.toml", "-o", "records.jsonl")
    run("topic", "add", "古籍", "-k", "古籍")
    run("analyse")
    run("backup", "backup.zip")
    sample.mkdir(parents=True, exist_ok=True)
    for name in ("wrapper.toml", "103.html", "records.jsonl", "backup.zip"):
        shutil.copyfile(work / name, sample / name)
    with closing(sqlite3.connect(work / "home/caifeng.sqlite3")) as database:
        database.execute("VACUUM INTO ?", [str(work / "packed")])
    with ZipFile(sample / "home.zip", "w", ZIP_LZMA) as home:
        home.write(work / "packed", "caifeng.sqlite3")


if __name__ == "__main__":
    os.environ.pop("CAIFENG_TEST_DATABASE", None)
    sys.path.append(str(TESTS))
    with TemporaryDirectory() as folder:
        make_sample(Path(folder), TESTS / "releases" / version("caifeng"))
