"""What a test of faults does to a store and asks of it. It runs in a process of its own, on that test's database."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from caifeng.alerts.rules import save_alert
from caifeng.jobs import deletion, errands, lessons, studies
from caifeng.jobs.status import pulse
from caifeng.store import queue
from caifeng.store.clusters import start_clustering
from caifeng.store.health import health_of
from caifeng.store.models import Analysis, Page, Pending, Record, Run, SearchText, Source, User
from caifeng.store.models.alerts import Alert, AlertCandidate, Channel, Delivery, Notice, SeenRecord
from caifeng.store.models.analysis import Study
from caifeng.store.models.errands import Errand
from caifeng.store.models.lessons import Lesson
from caifeng.store.models.schedules import Schedule
from caifeng.store.roles import built_in_role
from caifeng.store.schedules import Recheck, save_schedule
from caifeng.store.source_deletion import retire_source
from caifeng.store.sources import save_source
from caifeng.tables.site_list import SiteEntry
from caifeng.timetable import Timetable


def _officer():
    return User.objects.get_or_create(username="officer", role=built_in_role("operator"))[0]


def add_sources(urls, zone="Asia/Shanghai", delay=0.05, **settings):
    options = {"own_host": True, "delay": delay}
    sources = [save_source(SiteEntry(url), options=options) for url in urls]
    Source.objects.filter(url__in=urls).update(zone=zone, **settings)
    return [source.pk for source in sources]


def queue_runs(ids):
    for pk in ids:
        queue.queue_run(Source.objects.get(pk=pk))


def watch(word, address):
    channel = Channel.objects.create(owner=_officer(), kind="dingtalk", name="group", address=address)
    save_alert(
        _officer(), Alert(name="watch", trigger="words", query=f"q={word}", recipients={"channels": [channel.pk]})
    )


def schedule(ids):
    for source in Source.objects.filter(pk__in=ids):
        save_schedule(Schedule(source=source), Timetable("cron", cron="0 0 29 2 *"), Recheck(0))


def make_schedules_due():
    Schedule.objects.update(next_run_at=timezone.now())


def is_scheduler_idle():
    return not Schedule.objects.filter(next_run_at__lte=timezone.now()).exists()


def runs(field="source_id", **wanted):
    return list(Run.objects.filter(**wanted).order_by("id").values_list(field, flat=True))


def is_collected():
    return not Run.objects.filter(finished=None).exists()


def counts():
    return {"records": Record.objects.count(), "indexed": SearchText.objects.count(), "notices": Notice.objects.count()}


def workers():
    return len(pulse().workers)


def queued_jobs():
    return sum(pulse().jobs.values())


def is_settled():
    _skip_long_waits()
    waiting = (
        Run.objects.filter(finished=None),
        Record.objects.filter(is_pending=True),
        Pending.objects.exclude(step="topics"),
        Record.objects.exclude(pk__in=SeenRecord.objects.values("number")),
        AlertCandidate.objects.filter(judged=""),
        Alert.objects.filter(hits__is_waiting=True),
        Delivery.objects.filter(sent=None),
    )
    return not any(rows.exists() for rows in waiting)


def _skip_long_waits():
    """An alert rests for minutes after a burst, and a message stays for minutes with a worker that died sending it."""
    now = timezone.now()
    Notice.objects.filter(created__gt=now - timedelta(hours=1)).update(created=F("created") - timedelta(hours=1))
    Delivery.objects.filter(next_try__range=(now, now + timedelta(minutes=9, seconds=45))).update(next_try=now)


def collected():
    records = Record.objects.order_by("url", "kind", "position")
    return {
        "records": list(records.values_list("url", "kind", "title", "day", "column", "body", "fields", "flags")),
        "pages": sorted(Page.objects.values_list("url", "kind")),
        "unread": Page.objects.filter(state__in=("waiting", "failed")).count(),
        "outcomes": [health.outcome for health in health_of(Source.objects.all()).values()],
        "running": Run.objects.exclude(active_for=None).count(),
    }


def collected_in_all():
    """For a command that was run again: a site that it had finished before the fault then has nothing new."""
    result = collected()
    return result | {"outcomes": [outcome.replace("nothing_new", "complete") for outcome in result["outcomes"]]}


def missed():
    reasons = {run.source.url: [page["reason"] for page in run.report["missed"]] for run in Run.objects.all()}
    return {url: [why["values"].get("name", why["code"]) for why in whys] for url, whys in reasons.items()}


def analysed():
    return {
        "indexed": sorted(SearchText.objects.values_list("record__url", "title")),
        "tones": sorted(Analysis.objects.values_list("record__url", "tone")),
        "without keywords": sum(not found for found in Analysis.objects.values_list("keywords", flat=True)),
        "told": sorted(title for notice in Notice.objects.all() for title, *_ in notice.items),
    }


def ask_for_jobs(doomed):
    """One of each kind that the database remembers, as the pages ask for them."""
    studies.find_clusters(start_clustering("", 1.0, _officer()).pk)
    page = Page.objects.filter(kind="article").exclude(source=doomed).first()
    lesson = Lesson.objects.create(
        source=page.source, owner=_officer(), page=page.key, revision=1, offer={"asked": page.key}
    )
    lessons.answer_lesson(lesson.pk)
    lessons.offer_columns(lesson.pk, page.key)
    retire_source(Source.objects.get(pk=doomed))
    deletion.delete_sources([doomed])


def jobs_done():
    return {
        "study": not Study.objects.filter(answer__isnull=True).exists(),
        "lesson": not Lesson.objects.filter(answered=0).exists(),
        "offer": all(lesson.offer.get("columns") for lesson in Lesson.objects.all()),
        "deletion": not Source.objects.filter(is_paused=True).exists(),
    }


def test_channel():
    return errands.start_errand(_officer(), "channel", Channel.objects.get().pk).pk


def errand_outcome(pk):
    note, _ = errands.outcome_of(Errand.objects.get(pk=pk))
    return note and note.code
