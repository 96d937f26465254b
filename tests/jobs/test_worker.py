"""Real workers, reading sites on loopback."""

from kit import plain_site, wait_until

from caifeng.store.health import health_of
from caifeng.store.models import Record, SearchText
from caifeng.store.queue import queue_run
from caifeng.store.sources import save_source
from caifeng.store.workers import is_worker_running
from caifeng.tables.site_list import SiteEntry


def source_at(site, delay=0, **settings):
    return save_source(SiteEntry(site.url), options={"own_host": True, "delay": delay}, **settings)


def health(source):
    return health_of([source])[source.pk]


def test_a_queued_run_is_read_and_indexed(store, serve, start_worker):
    source = source_at(serve(plain_site(7)))
    assert queue_run(source) == queue_run(source)
    assert (health(source).state, is_worker_running()) == ("queued", False)
    worker = start_worker()
    wait_until(lambda: health(source).state == "ended")
    assert (health(source).outcome, Record.objects.count(), is_worker_running()) == ("complete", 7, True)
    wait_until(lambda: SearchText.objects.count() == 7)
    worker.stdin.close()
    assert (worker.wait(), is_worker_running()) == (0, False)
    assert (store.home / "caifeng.log").read_text() == ""
