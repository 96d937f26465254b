import json
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from caifeng.records import Problem
from caifeng.timetable import Timetable, typed_times

NIGHT, OFFICE = (time(22), time(2)), (time(8, 30), time(18))
BERLIN = "Europe/Berlin"  # in 2026, 02:00 to 03:00 is skipped on 29 March and repeated on 25 October

CASES = {
    "hourly, over New Year": (
        Timetable("interval", 60),
        "2026-12-31 22:10",
        ["2026-12-31 23:00+08", "2027-01-01 00:00+08", "2027-01-01 01:00+08"],
    ),
    "hours across midnight": (
        Timetable("interval", 120, hours=NIGHT),
        "2026-12-31 12:00",
        ["2026-12-31 22:00+08", "2027-01-01 00:00+08", "2027-01-01 02:00+08", "2027-01-01 22:00+08"],
    ),
    "an interval counts from the opening": (
        Timetable("interval", 300, hours=OFFICE),
        "2026-05-01 09:00",
        ["2026-05-01 13:30+08", "2026-05-02 08:30+08", "2026-05-02 13:30+08"],
    ),
    "every other day, between dates": (
        Timetable("interval", 2880, hours=OFFICE, start=date(2026, 5, 10), end=date(2026, 5, 12)),
        "2026-05-01 09:00",
        ["2026-05-10 08:30+08", "2026-05-12 08:30+08", None],
    ),
    "the first day's midnight counts": (
        Timetable("daily", times=(time(0),), start=date(2027, 1, 1), end=date(2027, 1, 1)),
        "2026-05-01 09:00",
        ["2027-01-01 00:00+08", None],
    ),
    "daily, in any order": (
        Timetable("daily", times=(time(14, 30), time(8))),
        "2026-05-01 08:00",
        ["2026-05-01 14:30+08", "2026-05-02 08:00+08"],
    ),
    "Friday and Sunday": (
        Timetable("weekly", times=(time(9),), weekdays=(4, 6)),
        "2026-12-26 08:00",
        ["2026-12-27 09:00+08", "2027-01-01 09:00+08"],
    ),
    "cron, within hours": (
        Timetable("cron", cron="0 */6 * * 1-5", hours=OFFICE),
        "2026-12-25 13:00",
        ["2026-12-25 18:00+08", "2026-12-28 12:00+08"],
    ),
    "cron, never within hours": (Timetable("cron", cron="0 3 * * *", hours=OFFICE), "2026-05-01 09:00", [None]),
    "a skipped time runs after the change": (
        Timetable("daily", times=(time(2, 30),), zone=BERLIN),
        "2026-03-28 12:00",
        ["2026-03-29 03:00+02", "2026-03-30 02:30+02"],
    ),
    "a repeated time runs once": (
        Timetable("daily", times=(time(2, 30),), zone=BERLIN),
        "2026-10-24 12:00",
        ["2026-10-25 02:30+02", "2026-10-26 02:30+01"],
    ),
    "an hour stays an hour": (
        Timetable("interval", 60, zone=BERLIN),
        "2026-10-25 01:30",
        ["2026-10-25 02:00+02", "2026-10-25 02:00+01", "2026-10-25 03:00+01"],
    ),
    "a day stays a day": (
        Timetable("interval", 1440, zone=BERLIN),
        "2026-03-28 12:00",
        ["2026-03-29 00:00+01", "2026-03-30 00:00+02"],
    ),
}


@pytest.mark.parametrize(("timetable", "local", "expected"), CASES.values(), ids=CASES)
def test_next_times(timetable, local, expected):
    moment = datetime.fromisoformat(local).replace(tzinfo=ZoneInfo(timetable.zone))
    assert timetable.upcoming(moment, len(expected)) == [datetime.fromisoformat(text) for text in expected if text]
    assert Timetable.from_json(json.loads(json.dumps(timetable.to_json()))) == timetable


def test_a_time_is_not_offered_again_in_the_repeated_hour():
    timetable = Timetable("daily", times=(time(2, 30),), zone=BERLIN)
    assert timetable.next_after(datetime.fromisoformat("2026-10-25 02:10+01")).day == 26


clocks = st.builds(time, st.integers(0, 23), st.sampled_from([0, 15, 30]))


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(
    st.integers(1, 5000) | st.sampled_from([1440, 2880]),
    st.none() | st.tuples(clocks, clocks).filter(lambda hours: hours[0] != hours[1]),
    st.sampled_from([datetime(2026, 3, 28, tzinfo=UTC), datetime(2026, 10, 24, tzinfo=UTC)]),
    st.integers(0, 3000),
)
def test_intervals_go_forward_and_are_allowed_when_they_come(minutes, hours, day, offset):
    timetable, moment = Timetable("interval", minutes, hours=hours, zone=BERLIN), day + timedelta(minutes=offset)
    for _ in range(4):
        following = timetable.next_after(moment)
        assert moment < following <= moment + timedelta(minutes=minutes, days=2)
        assert timetable.first_allowed(following) == following
        moment = following


FAULTS = {
    "bad_interval": {"kind": "interval", "minutes": 0},
    "bad_times": {"kind": "daily"},
    "bad_weekdays": {"kind": "weekly", "times": (time(8),)},
    "bad_cron": {"kind": "cron", "cron": "* * * * * *"},
    "bad_zone": {"kind": "interval", "minutes": 5, "zone": "Asia"},
    "bad_year": {"kind": "interval", "minutes": 5, "start": date(9999, 12, 31)},
    "ends_before_start": {"kind": "interval", "minutes": 5, "start": date(2026, 2, 1), "end": date(2026, 1, 1)},
    "empty_hours": {"kind": "interval", "minutes": 5, "hours": (time(8), time(8))},
    "outside_hours": {"kind": "daily", "times": (time(12),), "hours": NIGHT},
}


@pytest.mark.parametrize(("code", "values"), FAULTS.items(), ids=FAULTS)
def test_a_faulty_timetable_is_refused(code, values):
    with pytest.raises(Problem, match=f"timetable.{code}"):
        Timetable(**values)


def test_descriptions():
    weekly = Timetable("weekly", times=(time(9),), weekdays=(4, 0), end=date(2027, 1, 5))
    assert weekly.describe("zh") == "每周一、周五 09:00，到2027年1月5日为止"
    assert (
        Timetable("interval", 120, hours=NIGHT).describe("en") == "Every 2 hours, between 22:00 and 02:00 the next day"
    )


def test_times_as_people_type_them():
    assert typed_times("８：００，9点、14:30 18点05分") == (time(8), time(9), time(14, 30), time(18, 5))
    with pytest.raises(Problem, match="bad_time"):
        typed_times("25:00")
