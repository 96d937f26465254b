import pytest

from caifeng.store.checkup import findings
from caifeng.store.collecting import Collecting, save_collecting
from caifeng.store.dialects import dialect
from caifeng.store.dialects.dialect import run
from caifeng.store.index import rebuild_index, update_index
from caifeng.store.models import Page, SearchText
from caifeng.store.preferences import set_preference
from caifeng.store.schedules import schedule_simply


def page(store, kind, **trail):
    Page.objects.create(source=store.source(), key=kind, url="", state="stored", kind=kind, trail=trail)


FAULTS = {
    "no_archive": lambda store: page(store, "article", address="https://library.example/1"),
    "no_file": lambda store: page(store, "file", facts={"saved": str(store.home / "gone.pdf")}),
    "stale_index": lambda store: run(dialect().clearing),
    "no_worker": lambda store: schedule_simply([store.source()], "daily"),
    "open_folder": lambda store: store.home.chmod(0o755),
    "wide_intranet": lambda store: save_collecting(Collecting(intranet=["10.1.0.0/16", "0.0.0.0/0"])),
    "quick_pace": lambda store: save_collecting(Collecting(limits={"delay_seconds": 0.1})),
    "open_registration": lambda store: set_preference("registration", "open"),
    "plain_http": lambda store: set_preference("address", "http://office.example"),
}


@pytest.mark.parametrize("name", FAULTS)
def test_each_fault_is_found(store, name):
    store.add("古籍修复"), store.add("……")
    update_index()
    assert list(findings()) == []
    FAULTS[name](store)
    assert [note.code for note in findings()] == [f"checkup.{name}"]


def test_rebuilding_mends_the_index(store):
    store.add("古籍修复")
    update_index()
    SearchText.objects.all().delete()
    assert [note.values for note in findings()] == [{"count": 1}]
    rebuild_index()
    assert list(findings()) == []
