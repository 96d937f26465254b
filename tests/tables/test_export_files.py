"""Where an export may go, and what a failure leaves behind."""

import errno
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from tables.samples import ACTIVITY, NEWS

from caifeng.messages import word
from caifeng.records import Problem
from caifeng.tables.export import SUFFIXES, Collection, check_target, write

TARGETS = {
    "unknown suffix": ("out.pdf", "export.unknown_suffix"),
    "a file in place of the folder": ("taken", "export.not_a_folder"),
    "a file on the way": ("taken/new/out.csv", "export.not_a_folder"),
    "a name too long": ("a" * 300 + ".csv", "export.unwritable"),
}


@pytest.mark.parametrize(("name", "code"), TARGETS.values(), ids=TARGETS)
def test_a_bad_target_is_refused_early(tmp_path, name, code):
    (tmp_path / "taken").touch()
    with pytest.raises(Problem) as raised:
        check_target(tmp_path / name)
    assert raised.value.note.code == code
    assert all(str(tmp_path) in word(raised.value.note, language) for language in ("zh", "en"))


def test_checking_leaves_nothing_and_writing_makes_the_folders(tmp_path):
    path = tmp_path / "new" / "OUT.XLSX"
    check_target(path)
    assert not list(tmp_path.iterdir())
    assert write(path, Collection([NEWS]), "zh") == [path] == list(path.parent.iterdir())


def test_an_existing_folder_takes_markdown_whatever_its_name(tmp_path):
    (folder := tmp_path / "2026.05").mkdir()
    assert [path.suffix for path in write(folder, Collection([NEWS]), "zh")] == [".md"]


@pytest.fixture(params=SUFFIXES)
def earlier(request, tmp_path):
    """An earlier export, which the test must leave whole and alone in its folder."""
    path = tmp_path / f"out{request.param}"
    path.write_text("earlier")
    yield path
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "earlier"


def test_a_full_disk(earlier):
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    write(earlier.with_stem("warm"), Collection([]), "en")[0].unlink()  # imports happen before the limit
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, before[1]))
    try:
        with pytest.raises(Problem, match=r"export\.disk_full"):
            write(earlier, Collection([NEWS, ACTIVITY, replace(NEWS, kind="map")] * 100), "en")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_file_that_excel_has_open(earlier, monkeypatch):
    def refuse(draft, target):
        raise PermissionError(errno.EACCES, "Access is denied", os.fspath(draft), None, os.fspath(target))

    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(Problem, match=r"export\.in_use"):
        write(earlier, Collection([NEWS]), "en")


def test_an_interrupted_export(earlier):
    def records():
        yield ACTIVITY
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write(earlier, Collection(records()), "en")


def test_a_formats_library_is_imported_only_for_it():
    code = "import sys, caifeng.tables.export; sys.exit(bool({'xlsxwriter', 'icalendar'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
