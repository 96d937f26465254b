"""What holds for any date, address, query and pager. The seeds are fixed."""

from contextlib import suppress
from datetime import date, datetime
from urllib.parse import quote

from hypothesis import given, settings
from hypothesis import strategies as st

from caifeng import extract
from caifeng.extract.dates import find_dates, find_spelled_dates, first_date
from caifeng.records import Problem
from caifeng.text.search.parsing import parse
from caifeng.text.search.query import matches
from caifeng.text.web_query import WebQuery
from caifeng.urls import page_key, site_of, typed_address, without_tracking

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def strung(*pieces, most=12):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


DAYS = st.dates(date(1900, 1, 1), date(2099, 12, 31))
MOMENTS = st.datetimes(datetime(1900, 1, 1), datetime(2099, 12, 31)).map(lambda at: at.replace(second=0, microsecond=0))
FORMS = ["%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:00", "%Y.%m.%d%H:%M", "%B %d, %Y at %I:%M %p", "%d %b %Y %H:%M"]


@seeded
@given(MOMENTS, st.sampled_from(FORMS))
def test_any_moment_is_read_back(moment, form):
    assert first_date(f"发布： {moment.strftime(form)} 来源") == moment


@seeded
@given(DAYS)
def test_a_date_with_its_year_last_is_right_or_none(day):
    is_plain = day.day > 12 or day.day == day.month
    assert first_date(f"{day:%d/%m/%Y}") == first_date(f"{day:%m/%d/%Y}") == (day if is_plain else None)


@seeded
@given(DAYS)
def test_any_day_in_chinese_numerals_is_read_back(day):
    def counted(number):
        return ("", "十", "二十", "三十")[number // 10] + " 一二三四五六七八九"[number % 10].strip()

    year = "".join("〇一二三四五六七八九"[int(digit)] for digit in str(day.year))
    assert [found.value for found in find_spelled_dates(f"{year}年{counted(day.month)}月{counted(day.day)}日")] == [day]


@seeded
@given(strung("2024", "２０２４", "-", "/", "年", "月", "日", "5", "13", "31", " ", ":", "May", "pm", ", ", most=20))
def test_dates_come_in_order_and_never_overlap(text):
    edges = [edge for found in find_dates(text) for edge in (found.start, found.end)]
    assert edges == sorted(edges)


NAMES = st.text("ab1中-_", min_size=1, max_size=4)
PAIRS = st.dictionaries(st.sampled_from(["id", "page", "q"]), NAMES)


def address(path, pairs):
    return f"library.example/{'/'.join(path)}?{'&'.join(f'{name}={value}' for name, value in pairs)}"


@seeded
@given(st.lists(NAMES, max_size=3), PAIRS, st.sampled_from(["", "#top", "&utm_source=a", "&spm=1#x"]))
def test_every_spelling_of_an_address_has_one_key(path, pairs, tail):
    other = "https://WWW." + quote(address(path, reversed(pairs.items())), "/?&=") + tail
    assert page_key(f"http://{address(path, pairs.items())}") == page_key(other)


@seeded
@given(st.lists(st.tuples(st.lists(NAMES, max_size=2), PAIRS), min_size=2, max_size=2))
def test_different_pages_have_different_keys(pages):
    one, other = (page_key(address(path, pairs.items())) for path, pairs in pages)
    assert (one == other) == (pages[0] == pages[1])


@seeded
@given(strung("http://", "a.example", "www.", *"/?#&=;:@[]%!。 ", "utm_a=1", ";jsessionid=1", ":80", "中", "\ud800"))
def test_any_link_has_a_key_and_tidying_it_twice_changes_nothing(text):
    assert len(page_key(text)) == 32
    assert without_tracking(tidy := without_tracking(text)) == tidy
    if typed := typed_address(text):
        assert site_of(typed)


WORDS = st.sampled_from(["讲座", "古籍", "书", "maps", "old"])


@seeded
@given(WORDS, WORDS, st.lists(WORDS).map(" ".join))
def test_a_search_s_operators_mean_what_they_say(one, other, text):
    has, has_other = one in text, other in text
    wanted = {"{} {}": has and has_other, "{} OR {}": has or has_other, "{} -{}": has and not has_other}
    assert {form: matches(parse(form.format(one, other)), text) for form in wanted} == wanted


@seeded
@given(strung("地图", "maps", "a.example", "site:", *' -－"“”，、:'))
def test_a_web_query_is_refused_or_means_the_same_as_it_is_spelled(text):
    query = None
    with suppress(Problem):
        query = WebQuery.parse(text)
    assert query is None or WebQuery.parse(str(query)) == query


FOLDER = "http://library.example/news/"
ROWS = "".join(f'<li><a href="/a/{n}.html">第{n}期读书会活动报道</a><span>2024-03-1{n}</span></li>' for n in range(3))
PLACES = st.integers(1, 60).flatmap(lambda count: st.tuples(st.integers(1, count), st.just(count)))


def next_of(pager, name):
    return extract.listing(f"<div><ul>{ROWS}</ul><div>{pager}</div></div>", FOLDER + name).next


@seeded
@given(
    PLACES,
    st.sampled_from(["list_{}.html", "list.jsp?page={}", "page/{}/"]),
    st.sampled_from(["<b>{}</b>", '<span class="current">{}</span>', '<a class="on" href="#">{}</a>']),
    st.booleans(),
)
def test_a_strip_of_numbers_leads_to_the_next_page_and_ends_at_the_last(place, name, marked, has_words):
    def link(number, label):
        return f'<a href="{FOLDER}{name.format(number)}">{label}</a>'

    page, count = place
    window = range(max(page - 3, 1), min(page + 3, count) + 1)
    pager = " ".join(marked.format(n) if n == page else link(n, n) for n in window)
    if has_words:
        pager = link(max(page - 1, 1), "上一页") + pager + link(min(page + 1, count), "下一页") + link(count, "尾页")
    assert next_of(pager, name.format(page)) == (FOLDER + name.format(page + 1) if page < count else None)


@seeded
@given(PLACES)
def test_a_script_s_pager_leads_to_the_next_page_and_ends_at_the_last(place):
    page, count = place
    pager = f'<script>createPageHTML({count}, {page - 1}, "index", "html");</script>'
    found = next_of(pager, f"index_{page - 1}.html" if page > 1 else "index.html")
    assert found == (f"{FOLDER}index_{page}.html" if page < count else None)
