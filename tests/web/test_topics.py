import re
from html import unescape

import pytest
import topic_kit
from django.db import connection
from django.test.utils import CaptureQueriesContext
from topic_kit import EACH, charts_in, ids_behind

from caifeng.store import matching, studies, trials
from caifeng.store.analysis import analyse_all
from caifeng.store.filters import Filter
from caifeng.store.models import Topic
from caifeng.store.models.accounts import AuditEntry
from caifeng.store.models.analysis import Study
from caifeng.store.ranking import rank
from caifeng.store.tone import correct_tone
from caifeng.store.topics import Changes, add_topic, marks_of, size_of, sizes

pytestmark = pytest.mark.usefixtures("with_context")

HTMX = {"HX-Request": "true"}


@pytest.fixture
def records(office):
    return topic_kit.fill(office.store)


@pytest.fixture
def books(office, records):
    topic = add_topic("古籍", Changes(keywords=["古籍", "善本"]), office.operator)
    analyse_all()
    topic.refresh_from_db()
    return topic


def tried(client, threshold=0.5, **definition):
    client.post("/topics/try/", {"editor": "one", **definition}, headers=HTMX)
    query = {"study": Study.objects.get().pk, "threshold": threshold}
    return client.get("/topics/preview/", query, headers=HTMX).context["preview"]


def test_a_preview_saves_nothing_and_foretells_the_saved_topic(office, records, quick_worker):
    client = office.client("operator")
    definition = {"keywords": "古籍，善本", "must_not": "第3期", "marks": f"{records['books'][0].pk}:no"}
    preview = tried(client, **definition)
    assert not Topic.objects.exists()
    assert (preview.count, preview.is_estimate) == (EACH - 2, False)
    assert all({"古籍", "善本"} & set(row.words) for row in preview.best)
    assert [row.record for row in preview.refused] == records["books"][:1]
    client.post("/topics/add/", {"name": "古籍", "threshold": 0.5, **definition})
    saved = rank(Topic.objects.get(), Filter()).above
    assert [(row.record.pk, row.score) for row in preview.best] == [(score.record_id, score.value) for score in saved]


def test_a_higher_threshold_turns_matches_into_near_misses(office, records, quick_worker):
    client = office.client("operator")
    usual, strict = tried(client, keywords="古籍"), tried(client, 1, keywords="古籍")
    assert (usual.count, strict.count, strict.best) == (EACH, 0, [])
    assert [row.record for row in strict.missed] == [row.record for row in usual.best[: trials.NEAR]]


def test_a_preview_keeps_to_the_ticked_sources(office, records, quick_worker):
    preview = tried(office.client("operator"), keywords="古籍，乐团", sources=[records["music"][0].source_id])
    assert {row.record for row in preview.best} == set(records["music"])


def test_a_preview_of_a_large_collection_estimates_from_a_sample(office, records, quick_worker, monkeypatch):
    monkeypatch.setattr(matching.pure, "SAMPLE_SIZE", 6)
    monkeypatch.setattr(matching, "MAX_HITS", 4)
    analyse_all()
    preview = tried(office.client("operator"), keywords="古籍")
    assert preview.is_estimate
    assert len(preview.best) == 4
    assert (preview.count, preview.total) == (EACH, 3 * EACH)


def test_without_a_worker_the_preview_says_so(office, records):
    page = office.client("operator").post("/topics/try/", {"keywords": "古籍"}, headers=HTMX)
    assert "needs the worker" in page.text
    assert "hx-trigger" not in page.text


def test_a_study_that_breaks_or_loses_its_worker_ends(office, quick_worker):
    broken, orphan = (studies.ask("trial", key, {}, office.admin) for key in "ab")
    with pytest.raises(ZeroDivisionError):
        studies.answer(broken.pk, lambda study: 1 / 0)
    broken.refresh_from_db()
    orphan.holder = studies.process_name() + "0"  # this process's id, with another time of birth
    assert [studies.trouble_with(study).code for study in (broken, orphan)] == ["study.broken", "study.cut_off"]


def test_keywords_are_parted_as_people_type_them(office):
    typed = "古籍、善本 修复；“线装”\nrare books, ，古籍"
    office.client("operator").post("/topics/add/", {"name": "古籍", "keywords": typed, "threshold": 0.5})
    assert Topic.objects.get().keywords == ["古籍", "善本", "修复", "线装", "rare books"]


REFUSED = {
    "a name that is taken": ({"name": "音乐"}, "already a topic"),
    "too long a word": ({"must": "长" * 101}, "up to 100 characters"),
    "a threshold out of range": ({"threshold": 2}, "less than or equal to 1"),
}


@pytest.mark.parametrize(("given", "reason"), REFUSED.values(), ids=REFUSED)
def test_a_refused_edit_keeps_what_was_typed_and_changes_nothing(office, books, records, given, reason):
    add_topic("音乐", Changes())
    marks = f"{records['music'][0].pk}:yes"
    data = {"name": "古籍", "keywords": "碑帖", "threshold": 0.4, "marks": marks} | given
    page = office.client("operator").post(f"/topics/{books.pk}/edit/", data)
    assert all(text in page.text for text in (reason, "碑帖", marks))
    books.refresh_from_db()
    assert (books.name, books.keywords, marks_of(books)) == ("古籍", ["古籍", "善本"], {})


def test_a_subtopic_goes_only_under_one_s_own_topic(office, books):
    data = {"name": "碑帖", "parent": books.pk, "threshold": 0.5}
    assert office.client("other").post("/topics/add/", data).context["form"].errors.keys() == {"parent"}
    office.client("operator").post("/topics/add/", data)
    child = books.children.get()
    page = office.client("admin").post(f"/topics/{books.pk}/edit/", data | {"name": "古籍", "parent": child.pk})
    assert page.context["form"].errors.keys() == {"parent"}


def test_a_mark_counts_at_once_is_logged_and_can_be_withdrawn(office, books, records):
    client, record = office.client("operator"), records["books"][0]

    def shown(name):
        return [row.record for row, _ in client.get(f"/topics/{books.pk}/?list={name}").context["rows"]]

    client.post(f"/topics/{books.pk}/mark/", {"record": record.pk, "mark": "no"})
    assert (record in shown("best"), shown("marked")) == (False, [record])
    assert AuditEntry.objects.last().values == {"name": "古籍", "title": record.title}
    client.post(f"/topics/{books.pk}/mark/", {"record": record.pk, "mark": ""})
    analyse_all()
    assert (shown("newest"), shown("marked")) == (records["books"][::-1], [])


def test_the_tree_counts_subtopics_into_their_parents(office, books, records):
    music = add_topic("音乐", Changes(parent="古籍", keywords=["乐团"], marks={records["music"][0]: False}))
    analyse_all()
    rows = office.client("reader").get("/topics/").context["rows"]
    assert [row[:3] for row in rows] == [(0, books, size_of(books)), (1, music, size_of(music))]
    assert sizes()[books.pk] > EACH


def test_each_column_of_a_topic_s_chart_leads_to_its_records(office, books, records):
    correct_tone(records["books"][:1], "negative")
    correct_tone(records["books"][1:], "positive")
    analyse_all()
    page = office.client("reader").get(f"/topics/{books.pk}/?unit=month")
    [chart] = charts_in(page)
    assert chart["labels"] == ["2026-03", "2026-04"]
    assert sum(sum(series["values"]) for series in chart["series"]) == EACH
    assert page.context["negative"] == 1
    for series in chart["series"]:
        assert [len(ids_behind(link)) for link in series["links"]] == series["values"]
    assert "古籍修复" in [row.hot.word for row in page.context["hot"]]


def test_a_new_topic_s_page_waits_for_the_matching_and_then_reloads(office, records, quick_worker):
    client = office.client("operator")
    page = client.post("/topics/add/", {"name": "古籍", "keywords": "古籍", "threshold": 0.5}, follow=True)
    poll = unescape(re.search(r'hx-get="(/topics/backlog/[^"]*)"', page.text)[1])
    assert "Learning the topic" in client.get(poll, headers=HTMX).text
    analyse_all()
    assert client.get(poll, headers=HTMX)["HX-Refresh"] == "true"


def test_renaming_a_topic_keeps_the_sources_that_collect_by_it(office, books):
    source = office.store.source("focused", focus={"topic": "古籍"})
    client = office.client("operator")
    client.post(f"/topics/{books.pk}/edit/", {"name": "善本", "threshold": 0.5})
    source.refresh_from_db()
    assert source.focus == {"topic": "善本"}
    assert "will need another: 1" in client.post(f"/topics/{books.pk}/delete/").text


@pytest.mark.parametrize("path", ["/topics/", "/topics/1/", "/analysis/", "/analysis/hot/", "/analysis/fill/"])
def test_queries_do_not_grow_with_the_rows(office, books, path):
    client = office.client()

    def queries():
        client.get(path)
        with CaptureQueriesContext(connection) as made:
            client.get(path)
        return len(made)

    before = queries()
    for number in range(5):
        add_topic(f"专题{number}", Changes(keywords=["乐团"]))
        office.store.add("古籍与善本的修复。", "古籍修复", topic_kit.FIRST_DAY, source=f"site{number}")
    analyse_all()
    assert queries() <= before


def test_make_a_topic_in_the_browser(browse, records, quick_worker):
    page = browse("operator")
    page.goto("/topics/")
    page.get_by_role("link", name="New topic").click()
    page.get_by_label("Name", exact=True).fill("Rare books")
    page.get_by_label("Keywords").fill("古籍")
    page.get_by_text(f"Would hold {EACH}").wait_for()
    slider = page.get_by_role("slider")
    slider.fill("1")
    page.get_by_text("Would hold 0").wait_for()
    slider.fill("0.45")
    page.get_by_text(f"Would hold {EACH}").wait_for()
    page.locator(f"#no-{records['books'][0].pk}").click()
    page.get_by_text("Marked not relevant").wait_for()
    page.get_by_role("button", name="Save").click()
    page.get_by_text("Learning the topic").wait_for()
    topic = Topic.objects.get()
    assert (topic.threshold, marks_of(topic)) == (0.45, {records["books"][0].pk: False})
    analyse_all()
    page.locator(".chart .main-svg").first.wait_for()
    page.get_by_role("button", name="Relevant", exact=True).first.click()
    page.locator("[data-mark=yes][aria-pressed=true]").wait_for()
    assert sorted(marks_of(topic).values()) == [False, True]
