from datetime import date, datetime

import pytest

from caifeng.extract.events import read_activities

WEDNESDAY = date(2024, 5, 15)

LABELLED = {
    "afternoon range": ("5月18日下午3:00—5:00", "05-18 15:00", "05-18 17:00"),
    "range over noon": ("5月18日上午11:00-1:00", "05-18 11:00", "05-18 13:00"),
    "chinese numerals": ("五月十八日晚七点半", "05-18 19:30", None),
    "hour shared by a range": ("5月18日下午2-4点", "05-18 14:00", "05-18 16:00"),
    "this saturday": ("本周六10:00", "05-18 10:00", None),
    "next monday": ("下周一", "05-20", None),
    "tomorrow evening": ("明晚7点", "05-16 19:00", None),
    "from today": ("即日起至6月底", "05-15", "06-30"),
    "next month": ("下月3日", "06-03", None),
    "days in one month": ("5月18-20日", "05-18", "05-20"),
    "days into the next month": ("5月30日至2日", "05-30", "06-02"),
    "into the following year": ("12月1日至次年12月5日", "12-01", "12-05"),
    "lunar day": ("腊月23日", None, None),
    "dotted days": ("5.18-6.2", "05-18", "06-02"),
    "evening alone is no hour": ("5月18日晚", "05-18", None),
    "past midnight": ("5月18日22:00-次日1:00", "05-18 22:00", "05-19 01:00"),
    "hours of a series": ("5月18日至6月8日，每周六9:00-11:00", "05-18", "06-08"),
    "weekly with no days": ("每周六9:00-11:00", None, None),
    "monthly with no days": ("每月第二个周日14:00", None, None),
    "doors open earlier": ("5月18日19:30（19:00入场）", "05-18 19:30", None),
    "no such day": ("2月30日", None, None),
    "month alone": ("2024年6月", None, None),
    "english range": ("May 18, 11-1pm", "05-18 11:00", "05-18 13:00"),
    "english days": ("18-20 May 2024", "05-18", "05-20"),
}

NARRATED = {
    "sign-up comes first": ("5月16日起报名。讲座于5月25日举行。", "05-25", None),
    "cut-off is not the end": ("讲座于5月25日举行，欢迎报名，5月20日截止。", "05-25", None),
    "dateline": ("本报5月15日讯 5月12日，讲座在报告厅举行。", "05-12", None),
    "signature": ("欢迎报名参加本次讲座。\n示例图书馆\n2024年5月15日", None, None),
    "hour in a later sentence": ("讲座于5月18日举行。当天下午2点开始，4点结束。", "05-18 14:00", "05-18 16:00"),
    "new day and old hour": ("原定5月18日14:00的讲座改至5月25日，时间不变。", "05-25 14:00", None),
}


def short(value):
    return value and value.strftime("%m-%d %H:%M" if isinstance(value, datetime) else "%m-%d")


@pytest.mark.parametrize(("value", "start", "end"), LABELLED.values(), ids=LABELLED)
def test_labelled_time(value, start, end):
    [activity] = read_activities(f"活动时间：{value}\n活动地点：报告厅", "示例活动", WEDNESDAY)
    assert (short(activity.start), short(activity.end)) == (start, end)


@pytest.mark.parametrize(("text", "start", "end"), NARRATED.values(), ids=NARRATED)
def test_narrated_time(text, start, end):
    [activity] = read_activities(text, "示例讲座", WEDNESDAY)
    assert (short(activity.start), short(activity.end)) == (start, end)


YEARS = {
    "after new year": ("讲座时间：1月6日", date(2023, 12, 27), date(2024, 1, 6)),
    "before new year": ("讲座时间：12月30日", date(2024, 1, 3), date(2023, 12, 30)),
    "published with its hour": ("讲座时间：明天", datetime(2024, 5, 15, 9, 30), date(2024, 5, 16)),
    "from the signature": ("讲座时间：6月1日\n示例图书馆\n2021年5月20日", None, date(2021, 6, 1)),
    "not from a biography": ("讲座时间：6月1日\n主讲人简介：2001年7月1日毕业。", None, None),
    "unknown": ("讲座时间：6月1日", None, None),
}


@pytest.mark.parametrize(("text", "published", "start"), YEARS.values(), ids=YEARS)
def test_missing_year(text, published, start):
    assert read_activities(text, "示例讲座", published)[0].start == start


def test_an_hour_stated_apart_has_its_own_evidence():
    [activity] = read_activities("日期：5月18日\n时间：14:00", "示例讲座", WEDNESDAY)
    assert [evidence.text for evidence in activity.evidence if evidence.field == "start"] == ["5月18日", "14:00"]
