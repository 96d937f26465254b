from dataclasses import asdict
from datetime import date

import pytest
from wrappers.catalogue import RENAMED, book, cards, grid_of, lines, page, row, table, table_of, unlabelled

from caifeng.messages import word
from caifeng.wrappers import Field, Health, Wrapper, broken_fields, checked_repair, learn, pair_pages, repair

BOOKS = [book(number) for number in range(16)]
OLD = [table(values) for values in BOOKS]
WRITTEN = """
[fields]
title = { css = "h1" }
press = { label = "Publisher" }
series = { label = "Series", optional = true }
issued = { xpath = "//td[.='Issued:']/following-sibling::td", type = "date" }
price = { css = "tr:last-child", type = "number", regex = '\\$[\\d.]+' }
"""
REDESIGNS = {
    "table to cards": cards,
    "renamed and reordered": lambda values: table(values, RENAMED),
    "cards, renamed": lambda values: cards(values, RENAMED),
    "lines, renamed": lambda values: lines(values, RENAMED),
    "labels dropped": unlabelled,
}


@pytest.fixture(scope="module", params=["learned", "written"])
def wrapper(request):
    return learn([(OLD[0], BOOKS[0])], OLD) if request.param == "learned" else Wrapper.loads(WRITTEN)


def settings(wrapper):
    return [(field.name, field.type, field.regex) for field in wrapper.fields]


@pytest.mark.parametrize("design", REDESIGNS.values(), ids=REDESIGNS)
def test_a_redesign_is_repaired(wrapper, design):
    new = [design(values) for values in BOOKS]
    outcome = checked_repair(wrapper, OLD[:6], new[:6])
    for mended in (outcome.wrapper, repair(wrapper, before=OLD[:3], after=new[:3])):
        assert [mended.extract(one) for one in new] == BOOKS
        assert all(map(mended.fits, new))
        assert settings(mended) == settings(wrapper)
        assert Wrapper.loads(mended.dumps()) == mended
    assert any("price" in word(note, "zh") for note in outcome.notes)


def test_rules_that_still_work_are_left_alone():
    written = Wrapper.loads(WRITTEN)
    outcome = checked_repair(written, OLD[:4], [one.replace("h1", "h3") for one in OLD[:4]])
    assert [note.values["field"] for note in outcome.notes] == ["title"]
    assert outcome.wrapper.fields[1:] == written.fields[1:]


def test_a_changed_price_and_a_new_date_format_do_not_stop_it(wrapper):
    def reworded(values):
        return cards(values | {"issued": "{}年{}月{}日".format(*map(int, values["issued"].split("-")))})

    new = [reworded(BOOKS[0] | {"price": "$99.00"}), *map(reworded, BOOKS[1:])]
    values = checked_repair(wrapper, OLD[:6], new[:6]).wrapper.items(new[7])[0].values
    assert (values["issued"], values["price"]) == (date(2017, 8, 17), 33.5)


def test_held_values_can_stand_in_for_old_pages():
    held = [{"title": values["title"], "issued": date.fromisoformat(values["issued"])} for values in BOOKS[:4]]
    blank = Wrapper((Field("title"), Field("issued", type="date")))
    mended = checked_repair(blank, held, [cards(values) for values in BOOKS[:4]]).wrapper
    assert mended.items(cards(BOOKS[9]))[0].values == {"title": BOOKS[9]["title"], "issued": date(2019, 1, 19)}


FAILURES = {
    "field dropped": ([cards(values | {"price": None}) for values in BOOKS[:4]], "field_gone"),
    "error pages": ([page("<h1>Back soon</h1>")] * 4, "field_gone"),
    "no one design": ([*map(cards, BOOKS[:2]), *map(unlabelled, BOOKS[2:4])], "check_failed"),
    "nothing to check on": ([cards(BOOKS[0])], "too_few_pages"),
}


@pytest.mark.parametrize(("new", "code"), FAILURES.values(), ids=FAILURES)
def test_a_failed_repair_says_why(wrapper, new, code):
    outcome = checked_repair(wrapper, OLD[: len(new)], new)
    assert outcome.wrapper is None
    assert f"wrapper.{code}" in {note.code for note in outcome.notes}
    assert all(word(note, "en") for note in outcome.notes)


@pytest.mark.parametrize(("old", "new"), [(table_of, grid_of), (grid_of, table_of)])
@pytest.mark.parametrize("pages", [1, 2])
def test_rows_are_repaired_though_the_list_has_moved_on(old, new, pages):
    wrapper = learn([(old(range(8)), [row(0), row(1)])], types={"price": "text"})
    before, after = [old(range(10, 22)), old(range(22, 34))], [new(range(8, 20)), new(range(20, 32))]
    outcome = checked_repair(wrapper, before[:pages], after[:pages])
    assert [item.values for item in outcome.wrapper.items(new(range(40, 45)))] == [row(n) for n in range(40, 45)]
    assert outcome.notes[0].code == "wrapper.rows_changed"


def test_pages_are_paired_by_content_and_strangers_are_left_out():
    new = [lines(BOOKS[number], RENAMED) for number in (5, 2, 14, 0)] + [page("<p>Back soon</p>")]
    assert pair_pages(OLD[:8], new) == [(0, 3), (2, 1), (5, 0)]


TITLES = [f"Title number {number}" for number in range(60)]
DAYS = [date(2024, 1, 1 + number % 28) for number in range(60)]
HEALTH = {
    "the same": (TITLES, TITLES[:10], None),
    "emptied": (TITLES, [None] * 6, "emptied"),
    "too few to tell": (TITLES, [None] * 3, None),
    "too little history": (TITLES[:3], [None] * 20, None),
    "a few gaps": (TITLES, [*TITLES[:7], None, None, None], None),
    "always sparse": (TITLES[:20] + [None] * 40, [None] * 30, None),
    "sparse, and gone for long": (TITLES[:20] + [None] * 40, [None] * 200, "emptied"),
    "dates became words": (DAYS, TITLES[:8], "reshaped"),
    "bodies became scraps": ([title * 20 for title in TITLES], TITLES[:8], "reshaped"),
    "the site's name for a title": (TITLES, ["Example Books"] * 8, "stuck"),
    "one day's news": (DAYS, [DAYS[0]] * 20, None),
    "one usual credit": (["本馆", "日报", "晚报"] * 20, ["本馆"] * 20, None),
}


@pytest.mark.parametrize(("usual", "now", "code"), HEALTH.values(), ids=HEALTH)
def test_health(usual, now, code):
    broken = broken_fields({"x": Health(**asdict(Health.of(usual)))}, {"x": Health.of(now)})
    assert {name: note.code for name, note in broken.items()} == ({"x": f"wrapper.{code}"} if code else {})
    assert all(word(note, "zh") for note in broken.values())
