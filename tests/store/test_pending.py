import os
import subprocess
import sys
from dataclasses import replace

import pytest
from kit import wait_until
from text.themes import collection

from caifeng.store.analysis import analyse_all, start_over
from caifeng.store.filters import Filter
from caifeng.store.index import INDEX
from caifeng.store.models import Analysis, Band, Pending, Record, SearchText
from caifeng.store.pending import catch_up, deferred, take_in, watched
from caifeng.store.reprints import reprinted_stories
from caifeng.store.search import search
from caifeng.store.topics import match_new_records


def waiting():
    return set(Pending.objects.values_list("step", flat=True))


def test_a_crawl_only_marks_records(store):
    assert store.add("讲座").is_pending
    match_new_records()
    assert not (Pending.objects.exists() or Analysis.objects.exists() or SearchText.objects.exists())


def test_a_search_pays_only_for_the_index_and_a_filter_only_for_its_records(store):
    store.add("讲座很好"), store.add("展览很差")
    search(Filter(words="讲座"))
    assert waiting() == {"reprints", "keywords", "tone", "topics"}
    search(Filter(words="讲座", tones=["positive"]))
    assert Pending.objects.filter(step="tone").count() == 1


def test_a_page_read_again_unchanged_is_not_analysed_again(store):
    store.add("讲座", key="a")
    analyse_all()
    store.add("讲座", key="a", clicks=5)
    take_in()
    assert waiting() == {"topics"}


def test_work_on_a_text_that_changed_or_went_meanwhile_is_dropped(store):
    edited, deleted = store.add("讲座", key="a"), store.add("讲座")

    def overtaken(texts):
        store.add("展览", key="a")
        deleted.delete()
        take_in()
        return INDEX.work_out(texts)

    catch_up(replace(INDEX, work_out=overtaken))
    assert (search(Filter(words="讲座")), search(Filter(words="展览"))) == ([], [edited.pk])


def test_catching_up_can_be_watched_or_left_to_a_worker(store):
    store.add("讲座")
    with deferred():
        assert search(Filter(words="讲座")) == []
    seen = []
    with watched(lambda *progress: seen.append(progress)):
        assert search(Filter(words="讲座"))
    assert seen == [("intake", 1, 1), ("index", 1, 1)]


@pytest.mark.slow
def test_two_processes_and_a_kill_lose_and_double_nothing(store):
    documents, _ = collection(music=250, farming=250)
    for body in documents + documents[:20]:
        store.add(body)

    def start():
        command = [sys.executable, "-m", "caifeng", "analyse"]
        return subprocess.Popen(command, env=os.environ, stdout=subprocess.DEVNULL)

    def state():
        ids = search(Filter(words="钢琴"))
        stories = [[record.pk for record in story] for story in reprinted_stories(search(Filter()))]
        return ids, stories, Band.objects.count(), list(Analysis.objects.order_by("pk").values_list("tone", "keywords"))

    with start() as killed:
        wait_until(SearchText.objects.exists)
        killed.kill()
    with start() as one, start() as other:
        assert (one.wait(), other.wait()) == (0, 0)
    assert waiting() == {"topics"}
    assert SearchText.objects.count() == Record.objects.count()
    broken = state()
    start_over()
    analyse_all()
    assert state() == broken
    assert len(broken[1]) == 20
