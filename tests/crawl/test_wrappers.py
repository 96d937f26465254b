"""Wrappers in a crawl: their items, their overrides, and their repair after a redesign."""

import csv
import json
import re

import pytest
from kit import Answer, article, column, day_of, home, layout, plain_site, text_of, title_of
from openpyxl import load_workbook

from caifeng.demo.catalogue import build_catalogue, catalogue

BOOKS = catalogue()["books"]
TRUE = sorted((b["title"], b["editor"], b["press"], b["pages"], float(b["price"]), b["mark"]) for b in BOOKS)


def shelf(redesigned=False):
    return {path: Answer(page.content) for path, page in build_catalogue(redesigned).items()}


def at_old_addresses(pages):
    def moved(text):
        return re.sub(r"/item/b(\d+)", r"/books/\1.html", text)

    return {moved(path): moved(page.body.decode()) for path, page in pages.items()}


def books(got):
    names = ("书名", "编者", "出版社", "页数", "定价", "索书号")
    return sorted(tuple(item[name] for name in names) for item in got.of(kind="item"))


@pytest.fixture
def wrapper(caifeng):
    (caifeng.folder / "books.toml").write_text(catalogue()["wrapper"], "utf-8-sig")
    return ("--wrapper", "books.toml")


def test_items_are_typed_follow_their_pages_and_export_with_their_own_columns(caifeng, serve, wrapper):
    site = serve(shelf())
    got = caifeng.crawl(site, *wrapper)
    assert (got.code, books(got), got.of()) == (0, TRUE, [])

    site.pages["/books/3101.html"].body = site.pages["/books/3101.html"].body.replace(b"68.00", b"70.00")
    again = caifeng.crawl(site)
    assert (again.report(site)["outcome"], again.report(site)["changed"]) == ("complete", 1)
    caifeng.run("export", "-o", "books.xlsx")
    headings, *rows = load_workbook(caifeng.folder / "books.xlsx")["Items"].values
    assert headings[1:7] == ("书名", "编者", "出版社", "页数", "定价", "索书号")
    assert ("青澜水利志", "青澜市水利局", "青澜出版社", 412, 70, "TV-09/12") in [row[1:7] for row in rows]
    caifeng.run("export", "-o", "books.csv")
    with (caifeng.folder / "books.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {row["索书号"] for row in csv.DictReader(file)} == {book["mark"] for book in BOOKS}


def swapped(pages):
    """The same markup, with two values in each other's places and no label to tell."""
    return {
        path: re.sub(
            r"<tr><th>编者</th>(.*?)</tr><tr><th>出版社</th>(.*?)</tr>",
            r"<tr><th>编者</th>\2</tr><tr><th>出版社</th>\1</tr>",
            page.body.decode(),
        )
        for path, page in pages.items()
    }


REDESIGNS = {
    "cards, new labels and a new order": lambda: at_old_addresses(shelf(redesigned=True)),
    "and new addresses": lambda: shelf(redesigned=True),
    "two values swapped": lambda: swapped(shelf()),
}


@pytest.mark.parametrize("redesign", REDESIGNS.values(), ids=REDESIGNS)
def test_a_wrapper_mends_itself_and_keeps_its_old_version(caifeng, serve, wrapper, redesign):
    site = serve(shelf())
    caifeng.crawl(site, *wrapper)
    site.pages = redesign()
    got = caifeng.crawl(site, *wrapper)
    assert (got.code, books(got)) == (0, TRUE), got.done.stdout
    assert "passed the check" in got.done.stdout
    assert 'The rule for "编者" changed' in got.done.stdout

    again = caifeng.crawl(site, *wrapper)  # the same command doesn't bring the old rules back
    assert (again.report(site)["outcome"], books(again)) == ("nothing_new", TRUE)
    assert caifeng.query("SELECT number, is_active FROM store_wrapperversion ORDER BY id") == [(1, 0), (2, 1)]


def test_a_failed_repair_flags_the_source_and_overwrites_nothing(caifeng, serve, wrapper):
    site = serve(shelf())
    caifeng.crawl(site, *wrapper)
    site.pages |= {f"/books/{b['id']}.html": layout(f"<h1>{b['title']}</h1><p>详情请到馆查询。</p>") for b in BOOKS}
    got = caifeng.crawl(site)
    assert (got.code, got.report(site)["outcome"], books(got)) == (1, "incomplete", TRUE)
    assert "The repair failed" in got.done.stdout
    caifeng.run("reextract")
    caifeng.run("export", "-o", "kept.jsonl")
    assert len(caifeng.lines("kept.jsonl")) == len(BOOKS)
    site.pages = shelf()
    assert caifeng.crawl(site).code == 0


def projects(numbers):
    def page(asked):
        index = int(asked.values.get("page", 1)) - 1
        rows = "".join(
            f"<tr><td>{title_of(n)}</td><td>{n}万元</td><td>{day_of(n)}</td></tr>"
            for n in numbers[index * 3 : index * 3 + 3]
        )
        head = "<tr><th>项目</th><th>经费</th><th>立项</th></tr>"
        pager = f'<a href="?page={index + 2}">下一页</a>' if index * 3 + 3 < len(numbers) else ""
        return layout(
            f'<table id="list">{head}{rows}</table><div class="pager">{pager}</div>',
            "项目",
        )

    return {"/projects/": page}


def test_rows_with_no_links_are_learned_from_one_and_read_through_every_page(caifeng, serve):
    site = serve(projects(range(115, 100, -1)))
    marked = (f"项目={title_of(115)}", "经费=115万元", f"立项={day_of(115)}")
    learned = caifeng.run("wrapper", "learn", f"{site.url}projects/", *marked, "--rows", "-o", "rows.toml")
    assert (learned.returncode, "100%" in learned.stdout) == (0, True), learned.stderr
    for numbers in (range(115, 100, -1), range(118, 100, -1), range(118, 112, -1)):  # rows shift, then pages go
        site.pages = projects(numbers)
        got = caifeng.crawl(f"{site.url}projects/", "--wrapper", "rows.toml")
        assert sorted(item["项目"] for item in got.of(kind="item")) == sorted(map(title_of, numbers))


def test_an_article_s_own_fields_are_overridden_from_the_archive(caifeng, serve):
    after = '<i class="unit">第{}编辑部</i><b class="at">2025年6月1日</b><b class="where">东馆</b>'
    site = serve(plain_site(2) | {f"/news/{n}.html": article(n, after=after.format(n)) for n in (101, 102)})
    caifeng.crawl(site)
    site.log.clear()
    rules = '[fields]\n"来源" = {css = "i.unit"}\nstart = {css = "b.at"}\nplace = {css = "b.where"}'
    (caifeng.folder / "own.toml").write_text(f"version = 1\n{rules}", "utf-8")
    got = caifeng.crawl(site, "--wrapper", "own.toml")
    assert [(record["title"], record["credit"]) for record in got.of()] == [
        (title_of(n), f"第{n}编辑部") for n in (102, 101)
    ]
    assert [(event["start"], event["place"]) for event in got.of(kind="activity")] == [("2025-06-01", "东馆")] * 2
    assert site.asked(".html") == []

    caifeng.run("wrapper", "remove", site.url)
    assert [(record["kind"], record["credit"]) for record in caifeng.crawl(site).records] == [("news", "办公室")] * 2


def test_automatic_extraction_is_watched_and_mended_too(caifeng, serve):
    def pages(numbers, markup):
        return {"/": home(), **column(numbers)} | {f"/news/{n}.html": markup(n) for n in numbers}

    def credited(number):
        return article(number).replace("办公室", f"第{number}分馆")

    def unlabelled(number):
        return credited(number).replace(" 来源：", '</div><div class="side"><p>本站</p></div><div class="org">')

    site = serve(pages(range(112, 100, -1), credited))
    caifeng.crawl(site)
    site.pages = pages(range(124, 100, -1), unlabelled)
    got = caifeng.crawl(site)
    assert '"credit" is usually filled in 100%' in got.done.stdout
    assert [(record["credit"], record["title"]) for record in got.of()] == [
        (f"第{n}分馆", title_of(n)) for n in range(124, 100, -1)
    ]
    assert (got.code, got.of(kind="item"), text_of(124) in got.of()[0]["body"]) == (0, [], True)
    assert "automatic extraction, version 1, repaired" in caifeng.run("wrapper", "history", site.url).stdout


def test_learn_induce_and_test_take_files_folders_and_a_source_s_archive(caifeng, serve):
    site = serve(shelf())
    (folder := caifeng.folder / "saved").mkdir()
    for book in BOOKS:
        (folder / f"{book['id']}.html").write_bytes(site.pages[f"/books/{book['id']}.html"].body)
    caifeng.run(
        "wrapper", "learn", "saved/3101.html", "书名=青澜水利志", "定价＝68.00", "--pages", "saved", "-o", "a.toml"
    )
    tested = caifeng.run("wrapper", "test", "a.toml", "saved/3110.html", "--json")
    assert json.loads(tested.stdout)["values"] == {"书名": "花灯制作技艺", "定价": 39.8}

    caifeng.crawl(site)
    induced = caifeng.run("wrapper", "induce", "--source", site.url, "-o", "b.toml")
    assert ("Template 1: pages 12" in induced.stdout, "索书号" in induced.stdout) == (True, True)
    assert {item["索书号"] for item in caifeng.crawl(site, "--wrapper", "b.toml").of(kind="item")} == {
        b["mark"] for b in BOOKS
    }


def test_a_wrong_selector_is_refused_with_its_place_before_any_request(caifeng, serve):
    site = serve(shelf())
    (caifeng.folder / "bad.toml").write_text('version = 1\n[fields]\nprice = {xpath = "//td[1"}', "utf-8")
    done = caifeng.run("crawl", site.url, "--wrapper", "bad.toml", "-o", "a.csv")
    assert (done.returncode, "fields.price" in done.stderr, "bad.toml" in done.stderr, site.log) == (2, True, True, [])
