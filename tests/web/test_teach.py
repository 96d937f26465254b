"""Teaching a site: what clicks teach, what is refused, and the journey in a browser."""

from dataclasses import replace
from datetime import timedelta

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone
from teach_kit import Pupil, archive, items

from caifeng.demo.catalogue import build_catalogue, catalogue
from caifeng.jobs.queue import analysis_jobs
from caifeng.store.models import Run
from caifeng.store.models.accounts import AuditEntry
from caifeng.store.models.lessons import Lesson
from caifeng.store.processes import process_name
from caifeng.store.wrappers import active_wrappers

BOOKS = catalogue()["books"]


@pytest.fixture
def teach(office, stand_in_worker):
    def begin(*pages, kind="other"):
        keys = archive(office.source, {f"p/{number}.html": page for number, page in enumerate(pages)}, kind)
        return Pupil(office, office.source, keys[0]), keys

    return begin


@pytest.fixture
def books(teach):
    return teach(*(page.content.decode() for path, page in build_catalogue().items() if path.endswith(".html")))[0]


def film(number, director, writer):
    return f"<h1>影片{number}</h1><p class='a'>{director}</p><p class='b'>{writer}</p>"


def test_a_value_that_stands_twice_is_learned_where_it_was_clicked(teach):
    pupil, _ = teach(film(1, "甲", "甲"), film(2, "乙", "丙"), film(3, "丁", "戊"))
    pupil.click("甲", nth=1)
    pupil.click("甲", nth=0)
    assert pupil.table == [["甲", "甲"], ["丙", "乙"], ["戊", "丁"]]


def test_a_click_leaves_out_the_label_and_takes_its_name_from_it(teach):
    pupil, _ = teach(
        *(f"<h1>讲座：第{n}讲</h1><p>地点：{n}楼</p><dl><dt>人数</dt><dd>{n}0</dd></dl>" for n in (1, 2, 3))
    )
    for text in ("讲座：第1讲", "地点：1楼", "10"):
        pupil.click(text)
    assert (pupil.names, pupil.table[1]) == (["Column 1", "地点", "人数"], ["讲座：第2讲", "2楼", "20"])


LISTS = {
    "table": ("<table><tr><th>名称</th><th>年份</th></tr>{}</table>", "<tr><td>{0}</td><td>{1}</td></tr>"),
    "list": ("<ul class='all'>{}</ul>", "<li><a href='/{1}'>{0}</a><span>{1}</span></li>"),
    "cards of like parts": ("<section>{}</section>", "<div class='card'><p>{0}</p><p>{1}</p></div>"),
}


@pytest.mark.parametrize("second", ["1901", "1903"], ids=["one row", "two rows"])
@pytest.mark.parametrize(("around", "row"), LISTS.values(), ids=LISTS)
def test_rows_are_found_from_clicks(teach, around, row, second):
    rows = [[f"地图{letter}", str(year)] for year, letter in enumerate("甲乙丙丁戊己", 1901)]
    pages = (around.format("".join(row.format(*one) for one in part)) for part in (rows[:3], rows[3:]))
    pupil, _ = teach(*pages, kind="list")
    pupil.click("地图甲")
    pupil.click(second)
    assert pupil.table == rows


def test_a_click_outside_the_list_is_explained_and_cannot_be_saved(teach, office):
    pupil, _ = teach("<h1>目录</h1><ul><li>甲书</li><li>乙书</li></ul>", kind="list")
    pupil.click("甲书")
    pupil.click("目录")
    assert [note["code"] for note in pupil.trial["notes"]] == ["teach.no_rows"]
    assert "no column to save" in pupil.save().text
    assert active_wrappers(office.source) == {}


def test_links_pictures_several_values_and_a_wider_reach(teach, office):
    def page(number, *names):
        people = " / ".join(f"<a href='/who/{name}'>{name}</a>" for name in names)
        notes = f"<div class='notes'><p>第{number}段</p><p>续{number}</p></div>"
        return f"<img class='cover' src='data:,' data-src='/{number}.jpg'><p class='by'>{people}</p>{notes}"

    pupil, _ = teach(page(1, "Ann", "Bo"), page(2, "Cy", "Di", "Ed"), page(3, "Flo"))
    pupil.send("picture", first=0)
    pupil.click("Ann")
    pupil.send("link", column=2)
    pupil.send("widen", column=2)
    pupil.send("type", column=2, text="list")
    pupil.click("第1段")
    pupil.send("widen", column=4)
    site = office.source.url
    assert pupil.table[1] == [f"{site}2.jpg", "Cy | Di | Ed", f"{site}who/Cy", "第2段\n续2"]


def test_saying_that_a_page_lacks_a_value_stops_a_neighbour_from_standing_in(teach):
    def page(number, note):
        return f"<h1>书{number}</h1><div class='facts'>{note}<p>{number}00页</p></div>"

    pupil, keys = teach(page(1, "<p><i>附光盘</i></p>"), page(2, ""), page(3, "<p><i>附地图</i></p>"), page(4, ""))
    pupil.click("书1")
    pupil.click("附光盘")
    pupil.send("absent", keys[1], column=2)
    assert pupil.table == [["书1", "附光盘"], ["书2", ""], ["书3", "附地图"], ["书4", ""]]


def test_typed_values_order_and_addresses(books):
    books.send("value", text="TV-09/12")
    books.send("value", text="412页")
    books.send("value", column=2, text="412")
    books.send("up", column=2)
    books.send("address", text="/p/1.html")
    assert (books.names, books.table) == (["页数", "索书号"], [["236", "K92/31"]])


def test_induced_columns_are_picked_and_join_clicked_ones(books):
    books.click("青澜水利志")
    offer = books.client.post(reverse("lesson-offer", args=[books.pk])).text
    assert "江左古籍书社" in offer
    assert "Tick at least one" in books.send("take")
    books.send("take", names=["出版社"])
    assert books.table == [[book["title"], book["press"]] for book in BOOKS]


def test_a_typed_selector_is_tried(books):
    books.send("write", name="号", by="xpath", text="//tr[5]/td", regex=r"\d+$")
    assert books.table[:2] == [["12"], ["31"]]


REFUSALS = {
    "css": ({"action": "write", "name": "价", "text": "td.price >> b"}, "goes wrong from character 10"),
    "xpath": ({"action": "write", "name": "价", "by": "xpath", "text": "//td[@"}, "goes wrong from character 5"),
    "regex": ({"action": "write", "name": "价", "text": "td", "regex": "a(b"}, "goes wrong at character"),
    "rows": ({"action": "rows", "text": "tr[["}, "rows: the CSS selector"),
    "file": ({"action": "file", "text": "[fields]\n书名 = 1"}, "Line 2, character 1"),
    "value": ({"action": "value", "text": "没有这句"}, "doesn't have"),
    "name taken": ({"action": "rename", "column": 1, "text": "出版社"}, "already a column"),
    "no name": ({"action": "rename", "column": 1, "text": " "}, "needs a name"),
    "column gone": ({"action": "remove", "column": 9}, "has been removed"),
    "text gone": ({"action": "point", "first": 900, "last": 900}, "has changed"),
    "other words": ({"action": "point", "first": 0, "last": 0, "text": "别的"}, "has changed"),
    "nonsense": ({"action": "point", "first": "x"}, "has changed"),
}


@pytest.mark.parametrize(("sent", "said"), REFUSALS.values(), ids=REFUSALS)
def test_a_refused_change_says_why_and_changes_nothing(books, sent, said):
    books.click("青澜水利志")
    books.click("青澜出版社")
    before = Lesson.objects.values().get()
    assert said in books.send(**sent)
    assert Lesson.objects.values().get() == before


def test_an_example_survives_a_recrawl_that_moves_it_and_is_named_when_it_goes(teach, office):
    pupil, _ = teach(film(1, "甲", "乙"), film(2, "丙", "丁"))
    pupil.click("影片1")
    pupil.click("甲")
    archive(office.source, {"p/0.html": "<b>公告</b>" + film(1, "戊", "乙")})
    pupil.send("type", column=1, text="text")
    assert pupil.table == [["影片1"], ["影片2"]]
    assert "hasn&#x27;t been learned" in pupil.save().text


def test_a_draft_is_not_saved_before_its_last_change_is_learned(books, office):
    books.click("青澜水利志")
    analysis_jobs.immediate = False
    books.click("青澜出版社")
    assert "still being learned" in books.save().text
    assert active_wrappers(office.source) == {}


def test_a_change_waits_for_the_run_under_way(books, office, stand_in_worker):
    until, source = timezone.now() + timedelta(hours=1), office.source
    run = Run.objects.create(source=source, active_for=source, holder=process_name(), lease_until=until)
    books.click("青澜水利志")
    assert "when that run ends" in books.save().text
    stand_in_worker()
    assert items(source) == []
    run.delete()
    stand_in_worker()
    assert len(items(source)) == 12


def upload(office, content, name="书目.toml"):
    file = SimpleUploadedFile(name, content)
    return office.client().post(reverse("teach", args=[office.source.pk]), {"file": file}, follow=True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
def test_a_file_is_tried_saved_and_downloaded_with_its_comments(books, office, encoding):
    text = f"# 馆藏目录的规则\n{catalogue()['wrapper']}".replace("\n", "\r\n")
    page = upload(office, text.encode(encoding))
    assert ("江左古籍书社" in page.text, active_wrappers(office.source)) == (True, {})
    page.client.post(reverse("lesson-save", args=[Lesson.objects.latest("id").pk]), {"name": "书目"})
    assert page.client.get(reverse("wrapper-download", args=[office.source.wrappers.get().pk])).text == text
    assert AuditEntry.objects.latest("id").code == "teach.did_save"


def test_bad_files_are_refused(books, office, monkeypatch):
    assert "fields.a: the CSS selector" in upload(office, b'[fields]\na = { css = "p[" }').text
    assert "is not a text file" in upload(office, bytes(range(256)) * 4).text
    monkeypatch.setattr(settings, "LIMITS", replace(settings.LIMITS, upload_bytes=10))
    assert "upload_bytes" in upload(office, b"#" * 11).text
    assert Lesson.objects.count() == 1


def test_an_edit_is_a_new_version_that_says_what_changed(books, office, stand_in_worker):
    books.click("青澜水利志")
    books.click("青澜出版社")
    books.save()
    editing = Pupil.editing(office, office.source.wrappers.get())
    editing.send("rename", column=1, text="书名")
    editing.send("remove", column=2)
    editing.send("write", name="编者", by="label", text="编者")
    said = editing.save().text.replace("&quot;", "'")
    assert all(change in said for change in ("'Column 1' is renamed '书名'", "'编者' is added", "'出版社' is removed"))
    stand_in_worker()
    assert items(office.source)[0] == {"书名": "青澜水利志", "编者": "青澜市水利局"}


def test_the_copy_loads_nothing_and_runs_nothing(teach, browse, serve):
    site = serve({"*": "asked"})
    pupil, _ = teach(
        f"""<base href="{site.url}"><link rel=stylesheet href=a.css><meta http-equiv=refresh content="0;url={site.url}">
        <style>p {{ background: url(b.png) }}</style><script src=c.js></script><script>parent.ran = 1</script>
        <body onload="parent.ran = 1"><img src=d.png onerror="parent.ran = 1"><iframe src=e.html></iframe>
        <svg><image href="f.png"/></svg><form action=g><button>提交</button></form><video poster=h.png></video>
        <p style="background: url(i.png)" data-text="0">
        <a href="j.html" onclick="parent.ran = 1">&lt;b&gt;链接</a></p>"""
    )
    page = opened(browse, pupil)
    page.frame_locator("#copy").get_by_text("<b>链接").click()
    page.locator("#trial td", has_text="<b>链接").wait_for()
    assert (site.log, page.evaluate("window.ran")) == ([], None)


def opened(browse, pupil):
    page = browse()
    page.goto(reverse("lesson", args=[pupil.pk]))
    page.wait_for_selector("#lesson[data-ready]")
    return page


def drag_across(page, text, count):
    """The first `count` characters of the copy's text."""
    box = page.frame_locator("#copy").get_by_text(text).bounding_box()
    width = (
        page.frame_locator("#copy")
        .get_by_text(text)
        .evaluate(
            """(span, count) => { const range = new Range(); range.setStart(span.firstChild, 0);
        range.setEnd(span.firstChild, count); return range.getBoundingClientRect().width }""",
            count,
        )
    )
    page.mouse.move(box["x"] + 1, box["y"] + 8)
    page.mouse.down()
    page.mouse.move(box["x"] + width, box["y"] + 8, steps=3)
    page.mouse.up()


def test_teaching_in_a_browser(books, browse, office, stand_in_worker):
    page = browse("operator")
    page.goto(reverse("teach", args=[office.source.pk]))
    page.get_by_role("button", name="Use this page").click()
    page.wait_for_selector("#lesson[data-ready]")
    copy = page.frame_locator("#copy")
    copy.get_by_text("青澜市水利局").click()
    page.locator("#trial td", has_text="望舒县档案馆").wait_for()

    page.get_by_role("button", name="Show").click()  # it was the wrong value
    copy.get_by_text("青澜出版社").click()
    page.locator("#trial td", has_text="江左古籍书社").first.wait_for()
    page.get_by_label("Column name").fill("Press")
    drag_across(page, "68.00元", 5)
    page.locator("#trial td", has_text="42.5").wait_for()
    assert copy.locator("[data-shown]").all_inner_texts() == ["青澜出版社", "68.00元"]

    page.get_by_text("Advanced", exact=True).click()
    page.get_by_label("Name of the column").fill("Bad")
    page.get_by_label("Selector", exact=True).fill("td[")
    page.get_by_role("button", name="Add the rule").click()
    page.get_by_role("alert").get_by_text("goes wrong from character 3").wait_for()
    assert page.get_by_label("Selector", exact=True).input_value() == "td["

    copy.locator("h1").get_by_text("青澜水利志").click()
    page.wait_for_selector("[data-column='3'] input:focus")
    page.keyboard.type("Book")
    page.get_by_role("button", name="Save the wrapper").click()
    page.get_by_text("Applying the change").wait_for()
    stand_in_worker()
    page.get_by_text("read from this source: 12").wait_for()
    assert items(office.source)[1] == {"Press": "江左古籍书社", "定价": 42.5, "Book": "望舒县地名考略"}


def test_a_column_of_addresses_takes_where_a_link_leads(teach, office):
    pupil, _ = teach(*(f"<a class='a' href='/a{n}'>甲{n}</a><a class='b' href='/b{n}'>乙{n}</a>" for n in (1, 2)))
    pupil.click("甲1")
    pupil.send("type", column=1, text="link")
    pupil.send("write", name="typed", text="a.a", attribute="href")
    assert pupil.table[1] == [f"{office.source.url}a2"] * 2
    pupil.click("乙1", column=1)
    assert pupil.table[1][0] == f"{office.source.url}b2"
