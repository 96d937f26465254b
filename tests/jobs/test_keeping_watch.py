"""From a site's new article to the group's chat and the briefing, through a real worker."""

from dataclasses import replace
from datetime import datetime, time

from alert_kit import mailbox, robots  # noqa: F401
from briefing_kit import lines_of, series_of
from django.utils import timezone
from kit import Answer, wait_until

from caifeng.alerts.rules import save_alert
from caifeng.briefings.plans import save_plan
from caifeng.briefings.spans import today_for
from caifeng.demo.content import DemoArticle, load_sites
from caifeng.demo.pages import build_pages
from caifeng.store.log import log_path
from caifeng.store.models import Pending, Record
from caifeng.store.models.alerts import Alert, AlertCandidate, Delivery, Notice, SeenRecord
from caifeng.store.models.briefings import Plan
from caifeng.store.models.schedules import Schedule
from caifeng.store.schedules import save_schedule
from caifeng.store.sources import save_source
from caifeng.tables.site_list import SiteEntry
from caifeng.timetable import Timetable

FIRST = (
    "我馆完成一部明代方志的修复",
    "历时八个月，我馆修复中心完成了一部明代方志的修复，全书共十二册，下月起接受读者预约查阅。",
)
SECOND = ("自习区延长开放时间", "自下周起，三楼自习区每天开放至二十二时，读者凭读者证入座，闭馆前请带走随身物品。")
YEARLY = Timetable("cron", cron="0 0 29 2 *")  # so that the test alone says when a time has come


class DemoLibrary:
    def __init__(self, site):
        self.site, self.content = site, load_sites()[0]
        self._serve()

    def publish(self, title, body):
        number = max(row.id for row in self.content.rows) + 1
        values = {"id": number, "column": "xwdt", "published": datetime.combine(today_for(None), time(0, 1))}
        path = self.content.layout["paths"]["article"].format(**values)
        article = DemoArticle(title=title, body=body, path=path, credit="本站", **values)
        self.content = replace(self.content, rows=[*self.content.rows, article])
        self._serve()

    def _serve(self):
        self.site.pages = {
            path: Answer(page.content, type=page.media_type) for path, page in build_pages(self.content).items()
        }


def is_all_told():
    seen = SeenRecord.objects.count() == Record.objects.count()
    waiting = (
        Record.objects.filter(is_pending=True),
        Pending.objects.exclude(step="topics"),
        AlertCandidate.objects.filter(judged=""),
        Alert.objects.filter(hits__is_waiting=True),
        Delivery.objects.filter(sent=None),
    )
    return seen and not any(rows.exists() for rows in waiting)


def test_a_new_article_gives_one_alert_and_is_in_one_briefing(office, serve, start_worker, robots, mailbox):  # noqa: F811
    officer, library, robot = office.operator, DemoLibrary(serve()), robots("dingtalk", secret="SECdemo")
    source = save_source(SiteEntry(library.site.url), options={"own_host": True, "delay": 0})
    save_schedule(Schedule(source=source), YEARLY)
    to_group = {"channels": [robot.channel(officer).pk]}
    save_alert(officer, Alert(name="修复", trigger="words", query="q=修复", recipients=to_group))
    sent_at_once = {"issues_at_once": True, "recipients": {"mail": ["director@office.example"]}}
    plan = Plan(owner=officer, series=series_of(officer), span="seven_days", timetable=YEARLY.to_json(), **sent_at_once)
    save_plan(plan, timezone.now())
    start_worker(CAIFENG_INTRANET="127.0.0.1")

    def visit():
        before = source.runs.count()
        Schedule.objects.update(next_run_at=timezone.now())
        wait_until(lambda: source.runs.exclude(finished=None).count() > before and is_all_told())

    def next_briefing():
        before = len(mailbox.mails)
        Plan.objects.update(next_run_at=timezone.now())
        wait_until(lambda: len(mailbox.mails) > before)
        (file,) = mailbox.mails[-1].iter_attachments()
        return "\n".join(lines_of(file.get_content()))

    visit()
    assert Record.objects.filter(body__contains="修复").exists() and robot.messages == []

    library.publish(*FIRST)
    visit()
    assert [FIRST[0] in text for text in robot.texts] == [True]
    first = next_briefing()
    assert FIRST[1] in first and "第1期（总第1期）" in first

    library.publish(*SECOND)
    visit()
    second = next_briefing()
    assert SECOND[0] in second and FIRST[0] not in second and "总第2期" in second
    assert (len(robot.messages), Notice.objects.count(), log_path().read_text()) == (1, 3, "")
