"""The commands as a user meets them, on the demo sites."""

import csv
import json
import sys
from datetime import datetime
from subprocess import run
from types import SimpleNamespace

import pytest
from kit import Answer, Caifeng, article, home, layout, plain_site, text_of, title_of, titles
from openpyxl import load_workbook

from caifeng.demo.catalogue import catalogue
from caifeng.demo.content import load_sites
from caifeng.store.collecting import Collecting, save_collecting


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    caifeng = Caifeng(tmp_path_factory.mktemp("demo"))
    done = caifeng.run("crawl", "--demo", "-o", "demo.xlsx", "--lang", "zh", TZ="America/Los_Angeles")
    caifeng.run("export", "-o", "all.jsonl")
    return SimpleNamespace(caifeng=caifeng, done=done, records=caifeng.lines("all.jsonl"), sites=load_sites())


def of(records, kind):
    return [record for record in records if record["kind"] == kind]


def test_the_demo_gives_every_article_with_its_true_title_date_and_credit(demo):
    assert demo.done.returncode == 0, demo.done.stdout + demo.done.stderr
    read = [record for record in of(demo.records, "news") if "row_only" not in record["flags"]]
    found = sorted((record["title"], record["published"][:10], record["credit"]) for record in read)
    true = sorted((a.title, str(a.published)[:10], a.credit) for site in demo.sites for a in site.articles)
    assert found == true


def test_the_workbook_is_in_the_user_s_language_with_real_dates_and_the_list_s_columns(demo):
    book = load_workbook(demo.caifeng.folder / "demo.xlsx")
    assert "已完成" in demo.done.stdout
    headings, *rows = book.worksheets[0].values
    assert len(rows) == len(of(demo.records, "news"))
    assert {"标题", "来源", *demo.sites[0].details} <= set(headings)
    assert all(isinstance(row[headings.index("发布时间")], datetime) for row in rows)


def test_each_venue_has_one_profile_with_its_derived_count_of_events(demo):
    profiles, events = of(demo.records, "profile"), of(demo.records, "activity")
    assert len(of(demo.records, "item")) == len(catalogue()["books"])
    assert [profile["source"] for profile in profiles] == [site.name for site in demo.sites]
    for profile in profiles:
        assert profile["activity_count"] == sum(event["venue"] == profile["source"] for event in events) > 0
        assert "activity_count" in profile["derived"]


def test_an_announcement_and_its_report_are_one_event_whose_gaps_are_filled_and_marked(demo):
    events = of(demo.records, "activity")
    event = next(event for event in events if "attendance" in (event["filled"] or {}))
    assert (event["stage"], event["linked_urls"]) == ("announced", [event["filled"]["attendance"]])
    assert event["attendance"] > 0
    assert event["linked_urls"][0] not in {other["url"] for other in events}


def test_the_training_set_has_each_notice_s_own_spans(demo):
    assert demo.caifeng.run("export", "-o", "set.jsonl", "--dataset").returncode == 0
    lines = demo.caifeng.lines("set.jsonl")
    assert sum(len(line.get("activities", ())) for line in lines) > len(of(demo.records, "activity"))


def test_export_filters_by_source_kind_and_the_day_that_the_page_shows(demo):
    library = demo.sites[0]
    day = str(library.articles[0].published)[:10]
    filters = ("--source", library.name[:3], "--kind", "news", "--since", day, "--until", day.replace("-", "/"))
    assert demo.caifeng.run("export", "-o", "day.csv", *filters, TZ="Pacific/Kiritimati").returncode == 0
    with (demo.caifeng.folder / "day.csv").open(encoding="utf-8-sig", newline="") as file:
        found = [row["Title"] for row in csv.DictReader(file)]
    assert found == [a.title for a in library.articles if str(a.published)[:10] == day]


def test_the_demo_run_again_doubles_nothing(demo):
    again = demo.caifeng.crawl("--demo")
    demo.caifeng.run("export", "-o", "again.jsonl")
    assert len(demo.caifeng.lines("again.jsonl")) == len(again.records) == len(demo.records)


def test_a_site_list_s_bad_row_is_named_and_its_other_columns_are_carried(caifeng, serve):
    site = serve(plain_site(2))
    lines = ["全省公共图书馆网站一览", "名称;网址;省份", f"虚构县图书馆;{site.url};浙江", "另一家图书馆;待补充;江苏"]
    (caifeng.folder / "清单.csv").write_text("\r\n".join(lines), "gb18030")
    got = caifeng.crawl("清单.csv")
    assert got.titles() == titles([101, 102])
    assert {(record["source"], record["details"]["省份"]) for record in got.of()} == {("虚构县图书馆", "浙江")}
    assert "清单.csv, row 4" in got.done.stderr


BAD_USAGE = {
    "no site": (("crawl", "-o", "a.csv"), "--demo"),
    "no address": (("crawl", "市图书馆", "-o", "a.csv"), "市图书馆"),
    "no list": (("crawl", "sites.xlsx", "-o", "a.csv"), "sites.xlsx was not found"),
    "unknown format": (("crawl", "--demo", "-o", "a.pdf"), ".xlsx"),
    "half a date": (("crawl", "--demo", "-o", "a.csv", "--since", "2025-05"), "2026-01-31"),
    "a login for no one origin": (("crawl", "library.example", "-o", "a.csv", "--cookie", "a=b"), "https://"),
    "a header of two lines": (("crawl", "--demo", "-o", "a.csv", "--header", "A: b\r\nC: d"), "one line"),
    "nothing collected": (("export", "-o", "a.csv"), "caifeng crawl"),
}


@pytest.mark.parametrize(("arguments", "words"), BAD_USAGE.values(), ids=BAD_USAGE)
def test_bad_usage_exits_with_2_and_says_what_to_do(caifeng, arguments, words):
    done = caifeng.run(*arguments)
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr
    assert not list(caifeng.folder.glob("a.*"))


def test_data_from_a_newer_release_is_refused_untouched(caifeng):
    caifeng.run("export", "-o", "a.csv")
    caifeng.query("INSERT INTO django_migrations (app, name, applied) VALUES ('store', '9999_later', '2030-01-01')")
    done = caifeng.run("crawl", "--demo", "-o", "a.csv")
    assert (done.returncode, "newer caifeng" in done.stderr) == (2, True)
    assert caifeng.query("SELECT count(*) FROM store_source") == [(0,)]


@pytest.mark.smoke
def test_no_migration_is_missing(caifeng):
    command = [sys.executable, "-m", "django", "makemigrations", "--check", "--settings", "caifeng.store.settings"]
    done = run(command, env=caifeng.env | {"CAIFENG_HOME": str(caifeng.folder)}, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.smoke
def test_help_imports_nothing_heavy(caifeng):
    done = caifeng.run("--help", PYTHONPROFILEIMPORTTIME="1")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"django", "scrapy", "sklearn", "selectolax"}


def test_extract_reads_a_saved_page_an_address_and_a_list(caifeng, serve):
    site = serve(plain_site(7))
    (caifeng.folder / "page.html").write_bytes(article(101).encode("gbk"))
    for page in ("page.html", f"{site.url}news/101.html"):
        [record] = json.loads(caifeng.run("extract", page).stdout)
        assert (record["title"], record["body"]) == (title_of(101), text_of(101))
    site.log.clear()
    rows = json.loads(caifeng.run("extract", f"{site.url}news/").stdout)
    assert [row["title"] for row in rows] == [title_of(number) for number in range(107, 102, -1)]
    assert site.asked() == ["/robots.txt", "/news/"]


def test_extract_gives_the_contact_that_the_admin_has_saved(store, caifeng, serve):
    save_collecting(Collecting(contact="desk@office.example"))
    site = serve(plain_site(1))
    assert caifeng.run("extract", f"{site.url}news/101.html").returncode == 0
    assert ["desk@office.example" in asked.headers["user-agent"] for asked in site.log] == [True, True]


def test_probe_tells_each_site_s_state_in_a_few_requests(caifeng, serve):
    sites = {
        "working": serve(plain_site(40)),
        "blocked": serve({"/": Answer("", 403)}),
        "needs_browser": serve({"/": '<div id="app"></div><script src="/app.js"></script>'}),
        "no_list": serve({"/": home(), "/news/": layout("<p>本栏目正在建设中，敬请期待。</p>")}),
    }
    done = caifeng.run("probe", *(site.url for site in sites.values()), "--json", "--no-browser", "--delay", 0)
    probes = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.returncode, [probe["state"] for probe in probes]) == (1, list(sites))
    [column] = probes[0]["columns"]
    assert (column["name"], column["rows"][0]["title"]) == ("工作动态", title_of(140))
    assert sites["working"].asked() == ["/robots.txt", "/", "/news/"]
    assert caifeng.query("SELECT count(*) FROM store_source") == [(0,)]
    assert title_of(140) in caifeng.run("probe", sites["working"].url, "--delay", 0).stdout
