"""Several machines on PostgreSQL and Redis, which share no disk."""

from threading import Event

from fault_kit import was_told
from kit import Answer, article, listing, plain_site, wait_until

STEADY = {"CAIFENG_LIMIT_LEASE_SECONDS": "600", "CAIFENG_LIMIT_PAGE_SECONDS": "600"}
ONE_COLLECTOR = ("worker", "--only", "collecting", "--processes", 1)


def test_collecting_and_analysis_on_machines_of_their_own(institute, news, robot, unbroken):
    institute.collect(news, robot)
    workers = [institute.start(*ONE_COLLECTOR, machine=name, **STEADY) for name in ("east", "west")]
    wait_until(institute.is_collected)
    assert institute.counts() == {"records": 90, "indexed": 0, "notices": 0}
    workers += [institute.start("worker", "--only", "analysis", machine=name, **STEADY) for name in ("north", "south")]
    assert institute.result() == unbroken and was_told(robot, unbroken)
    assert len(robot.messages) == institute.counts()["notices"]
    assert all(len(site.asked("/news/")) == len(set(site.asked("/news/"))) for site in news.sites)

    institute.ask_for_jobs(doomed=1)  # by way of Redis: with so long a lease, none is taken for lost
    wait_until(lambda: all(institute.jobs_done().values()))
    assert [worker.log for worker in workers] == [""] * 4


def test_priorities_hold_a_large_source_starves_none_and_no_run_starts_twice(institute, serve):
    gate = Event()

    def held_up():
        pages = plain_site(2)
        return pages | {"/": lambda _: gate.wait(300) and pages["/"]}

    def endless(asked):
        page = int(asked.values.get("page", 1))
        return listing(range(page * 2, page * 2 + 2), f'<a href="/news/?page={page + 1}">下一页</a>')

    # Two processes have room for 16 runs with no delay.
    low, high = ([serve(held_up()).url for _ in range(count)] for count in (4, 15))
    large = serve(
        {
            "/news/": endless,
            "*": lambda asked: article(int(asked.path[6:-5])) if asked.path.endswith(".html") else Answer("", 404),
        }
    )
    small = institute.add_sources(low, delay=0) + institute.add_sources(high, delay=0, priority=5)
    (largest,) = institute.add_sources([large.url + "news/"], delay=0, priority=9)
    institute.queue_runs([*small, largest])
    workers = [institute.start(*ONE_COLLECTOR, machine=name, **STEADY) for name in ("east", "west")]
    wait_until(lambda: len(institute.runs(lease_until__isnull=False)) == 16)
    assert institute.runs(lease_until=None) == small[:4]
    gate.set()
    wait_until(lambda: institute.runs(finished=None) == [largest] and large.log)

    institute.schedule([*small, largest])
    for turn in (2, 3):
        institute.make_schedules_due()
        wait_until(lambda: institute.is_scheduler_idle() and institute.runs(finished=None) == [largest])
        assert sorted(institute.runs()) == sorted([*small * turn, largest])
    assert [worker.log for worker in workers] == ["", ""]
