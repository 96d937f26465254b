from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from threading import Barrier

import pytest
from briefing_kit import draft_of, lines_of, may, officer, series_of, template
from django.db import connection

from caifeng.briefings import editing, issuing
from caifeng.briefings.drafts import pick, top_up
from caifeng.briefings.issuing import file_of, issue
from caifeng.briefings.output import FORMATS
from caifeng.records import Problem
from caifeng.store.models import Source, User
from caifeng.store.models.briefings import Briefing, Series, WordTemplate


def written(series=None):
    editing.add_entry(draft := draft_of(series, since=None, until=None), {"title": "来稿"})
    return draft


def test_numbers_carry_on_from_the_offices_own_and_restart_with_the_users_year(store):
    series = series_of(earlier_year=2026, earlier_number=2, earlier_total=40)
    moments = [datetime(2026, 12, 31, hour, tzinfo=UTC) for hour in (14, 15, 16)]  # Shanghai's midnight is the last
    assert [issue(written(series), officer(), now=now).title for now in moments] == [
        "文化简报 2026年第3期（总第41期）",
        "文化简报 2026年第4期（总第42期）",
        "文化简报 2027年第1期（总第43期）",
    ]
    assert issue(written(series_of(name="专报")), officer()).total == 1


@pytest.mark.parametrize(("is_one_draft", "totals"), [(True, [1, 1]), (False, [1, 2])])
def test_two_clicks_at_once(store, monkeypatch, is_one_draft, totals):
    first, user = written(), officer()
    both_numbered, look_of, calls = Barrier(2, timeout=60), issuing.look_of, iter(range(9))

    def after_both_have_a_number(series):
        if next(calls) < 2:
            both_numbered.wait()
        return look_of(series)

    def click(draft):
        try:
            return issue(draft, user)
        finally:
            connection.close()

    monkeypatch.setattr(issuing, "look_of", after_both_have_a_number)
    with ThreadPoolExecutor(2) as pool:
        issued = list(pool.map(click, [first, first if is_one_draft else written()]))
    assert sorted(briefing.total for briefing in issued) == totals
    for briefing in issued:
        assert f"（总第{briefing.total}期）" in lines_of(file_of(briefing, "docx"))[1]


def test_an_issued_briefing_outlives_its_records_template_and_account(store):
    store.add("正文。", "新馆开放", may(5))
    own = WordTemplate.objects.create(content=template("{{ name }}：{{ items[0].title }}"))
    briefing = issue(draft_of(series_of(template=own)), officer())
    before = [file_of(briefing, format) for format in FORMATS]
    for model in (Source, WordTemplate, User):
        model.objects.all().delete()
    Series.objects.update(name="改名")
    briefing = Briefing.objects.get()
    assert [file_of(briefing, format) for format in FORMATS] == before
    assert lines_of(before[0]) == ["文化简报：新馆开放"]
    assert briefing.issuer == "officer" and briefing.title.startswith("文化简报")


CHANGES = {
    "note": lambda draft, item: editing.set_note(draft, "按", editing.version_of("")),
    "rewrite": lambda draft, item: editing.rewrite(item, {"title": "改"}, editing.version_of(item)),
    "restore": lambda draft, item: editing.restore_text(item),
    "tick": lambda draft, item: editing.tick(draft, False),
    "move": lambda draft, item: editing.move_item(item, "down"),
    "rename": lambda draft, item: editing.rename_section(draft, "", "改"),
    "layout": lambda draft, item: editing.set_layout(draft, "catalogue", False, "time"),
    "entry": lambda draft, item: editing.add_entry(draft, {"title": "加"}),
    "pick": lambda draft, item: pick(draft, []),
    "top up": lambda draft, item: top_up(draft),
    "discard": lambda draft, item: editing.discard(draft),
}


def test_nothing_changes_it_even_from_a_page_opened_before(store):
    draft = written()
    item = draft.items.get()
    issue(draft, officer())
    for change in CHANGES.values():
        with pytest.raises(Problem, match="frozen"):
            change(draft, item)


def test_what_changed_since_the_preview_or_is_empty_takes_no_number(store):
    draft = written()
    draft.refresh_from_db()
    editing.tick(draft, False)
    with pytest.raises(Problem, match="changed_since_preview"):
        issue(draft, officer(), draft.revision)
    with pytest.raises(Problem, match="empty"):
        issue(draft, officer())
    assert issue(written(), officer()).total == 1
