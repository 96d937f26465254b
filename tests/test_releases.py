"""Every release's database, backup and learned wrapper open in this version.

`scripts/make_release_sample.py` writes a version's sample.
"""

import json
from importlib.metadata import version
from pathlib import Path
from zipfile import ZipFile

import pytest
from kit import title_of

from caifeng.wrappers import Wrapper

SAMPLES = sorted(path.parent for path in Path(__file__).parent.glob("releases/*/home.zip"))
each_release = pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)


def values(lines):
    return sorted(
        ([record[name] for name in ("kind", "url", "title", "published", "body")] for record in lines), key=str
    )


def test_this_version_has_its_sample():
    assert version("caifeng") in [sample.name for sample in SAMPLES]


@each_release
@pytest.mark.parametrize("kept_as", ["database", "backup"])
def test_its_data_is_read_searched_and_extracted_again(caifeng, sample, kept_as):
    def run(*arguments):
        done = caifeng.run(*arguments)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    if kept_as == "backup":
        run("restore", sample / "backup.zip")
    else:
        caifeng.env["CAIFENG_DATABASE_URL"] = ""
        with ZipFile(sample / "home.zip") as home:
            home.extractall(caifeng.folder / "home")
    run("export", "-o", "now.jsonl")
    assert values(caifeng.lines("now.jsonl")) == values(
        map(json.loads, (sample / "records.jsonl").read_bytes().splitlines())
    )
    assert title_of(105) in run("search", "古籍修复", "--json")
    assert "5 pages read again" in run("reextract")
    run("backup", "again.zip")  # which reads every column of every table


@each_release
def test_its_wrapper_reads_a_page_that_it_was_not_taught_on(sample):
    wrapper = Wrapper.loads((sample / "wrapper.toml").read_text("utf-8"))
    assert wrapper.extract((sample / "103.html").read_bytes()) == {"title": title_of(103)}
