from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from caifeng.extract.dates import find_dates, find_short_dates, first_date

DAY = date(2024, 5, 3)
CASES = {
    "dashes": ("2024-05-03", DAY),
    "dots, unpadded": ("2024.5.3", DAY),
    "chinese with spaces": ("2024 年 5 月 3 日", DAY),
    "hour": ("2024/05/03 09:20", datetime(2024, 5, 3, 9, 20)),
    "hour run into the day": ("2024-05-0309:20", datetime(2024, 5, 3, 9, 20)),
    "weekday and afternoon": ("2024年5月3日 星期五 下午3:05", datetime(2024, 5, 3, 15, 5)),
    "iso keeps its wall clock": ("2024-05-03T23:10:07-05:00", datetime(2024, 5, 3, 23, 10, 7)),
    "impossible hour leaves the day": ("2024-05-03 25:61", DAY),
    "month first": ("May 3, 2024", DAY),
    "day first": ("Friday 3rd May 2024", DAY),
    "english hour": ("May 3, 2024 at 12:15 a.m.", datetime(2024, 5, 3, 0, 15)),
    "year last, only one reading": ("25/04/2024", date(2024, 4, 25)),
    "year last, two readings": ("03/05/2024", None),
    "no day": ("2024年5月", None),
    "no year": ("5月3日", None),
    "no such day": ("2023-02-29", None),
    "an id is no day": ("2021/04/12713", None),
    "two-digit year": ("24-05-03", None),
}


@pytest.mark.parametrize(("text", "value"), CASES.values(), ids=CASES)
def test_first_date(text, value):
    assert first_date(text) == value


def test_dates_come_in_order_with_their_spans():
    text = "From May 3, 2024 to 2024-06-01."
    assert [text[found.start : found.end] for found in find_dates(text)] == ["May 3, 2024", "2024-06-01"]


def test_two_digit_years_are_read_on_request():
    assert [found.value for found in find_short_dates("[24-05-03]")] == [DAY]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.dates(date(1990, 1, 1), date(2099, 1, 1)), st.sampled_from(["{0.year}年{0.month}月{0.day}日", "{0:%Y/%m/%d}"])
)
def test_any_day_is_read_back(day, form):
    assert first_date(f"发布：{form.format(day)} 来源") == day
