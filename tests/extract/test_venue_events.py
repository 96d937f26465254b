from datetime import date, datetime

import pytest

from caifeng.extract.venues import Notice, link_events, merge_events
from caifeng.records import Activity, Evidence

DAY = date(2026, 3, 14)
MORNING, AFTERNOON = datetime(2026, 3, 14, 9), datetime(2026, 3, 14, 14)
NEW_TIME = datetime(2026, 3, 28, 10)


def notice(url, name="宋词里的江南", start=AFTERNOON, *, title="", on=1, **values):
    return Notice(url, title, date(2026, 3, on), Activity(name=name, start=start, **values))


def report(url, name="“宋词里的江南”讲座", start=DAY, *, on=16, **values):
    return notice(url, name, start, on=on, stage="reported", **values)


def postponement(url, **values):
    return notice(url, start=NEW_TIME, title="讲座延期通知", on=10, **values)


CASES = {
    "announcement and report": ([report("b"), notice("a")], [[1, 0]]),
    "reminder": ([notice("a"), notice("b", on=13)], [[0, 1]]),
    "own notice before the programme's line": ([notice("a"), notice("a", "剪纸课"), notice("b", on=9)], [[2, 0]]),
    "series name in front": ([notice("a", "文澜讲坛：宋词里的江南"), report("b")], [[0, 1]]),
    "rescheduled, then reported": ([notice("a"), postponement("b"), report("c", start=NEW_TIME, on=30)], [[0, 1, 2]]),
    "report with no date": ([notice("a"), report("b", start=None)], [[0, 1]]),
    "report with only the presenter": (
        [notice("a", presenters=["张三"]), report("b", None, presenters=["张三"])],
        [[0, 1]],
    ),
    "place worded loosely": ([notice("a", place="三楼报告厅"), report("b", place="我馆报告厅")], [[0, 1]]),
    "weekly sessions": ([notice("a"), notice("b", start=date(2026, 3, 21))], []),
    "morning and afternoon": ([notice("a"), notice("b", start=MORNING)], []),
    "report of either session": ([notice("a"), notice("b", start=MORNING), report("c")], []),
    "serial numbers": ([notice("a", title="第3期"), report("b", start=None, title="第四期")], []),
    "one notice": ([notice("a"), notice("a")], []),
    "one series, two topics": ([notice("a", "文澜讲坛：宋词"), notice("b", "文澜讲坛：古桥")], []),
    "two branches": ([notice("a", place="城东分馆"), notice("b", place="城西分馆")], []),
    "two presenters": ([notice("a", presenters=["张三"]), notice("b", presenters=["李四"])], []),
    "undated report long after": ([notice("a"), report("b", start=None, on=31)], []),
    "a past event isn't moved": ([notice("a", start=date(2026, 3, 7)), postponement("b")], []),
    "names that say nothing": ([notice("a", "公益讲座"), notice("b", "公益讲座")], []),
}


@pytest.mark.parametrize(("notices", "groups"), CASES.values(), ids=CASES)
def test_links(notices, groups):
    assert link_events(notices) == groups


def test_gaps_are_filled_and_credited():
    group = [notice("a", start=DAY, place="报告厅"), report("b", start=AFTERNOON, place="我馆", attendance=90)]
    merged, origins = merge_events(group)
    assert (merged.start, merged.place, merged.attendance, merged.stage) == (AFTERNOON, "报告厅", 90, "announced")
    assert origins == {"start": "b", "attendance": "b"}


def test_a_new_time_replaces_the_old_with_its_end_and_evidence():
    old_end = datetime(2026, 3, 14, 16)
    evidence = [Evidence(field, "", "label") for field in ("name", "start", "end")]
    group = [notice("a", end=old_end, evidence=evidence), notice("b", end=old_end), postponement("c")]
    merged, origins = merge_events(group)
    assert (merged.start, merged.end, origins) == (NEW_TIME, None, {"start": "c"})
    assert [found.field for found in merged.evidence] == ["name"]
