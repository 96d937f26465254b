"""A catalogue that yields nothing until it is taught, through a redesign and back."""

import pytest
from django.urls import reverse
from kit import Answer, layout
from teach_kit import Pupil, items

from caifeng.demo.catalogue import build_catalogue, catalogue
from caifeng.store.models import Record
from caifeng.store.runs import options_of
from caifeng.store.shelves import find_pages, shelves

BOOKS = [
    {"书名": book["title"], "出版社": book["press"], "定价": float(book["price"])} for book in catalogue()["books"]
]


def shelf(redesigned=False):
    return {path: Answer(page.content) for path, page in build_catalogue(redesigned).items()}


def same(found, wanted):
    return sorted(map(str, (list(map(str, one.values())) for one in found))) == sorted(
        map(str, ([str(value).removesuffix(".0") for value in one.values()] for one in wanted))
    )


@pytest.fixture
def taught(office, crawler, serve, stand_in_worker):
    site = serve(shelf())
    crawler(site)
    assert items(crawler.source) == []
    assert [len(pages) for pages in shelves(crawler.source.pk)] == [12, 3, 1]
    pupil = Pupil(office, crawler.source, find_pages(crawler.source.pk, "水利志")[0].key)
    pupil.click("青澜水利志")
    pupil.send("rename", column=1, text="书名")
    pupil.click("青澜出版社")
    pupil.click("68.00元", part="68.00")
    pupil.save()
    site.log.clear()
    stand_in_worker()
    return site


def test_what_is_taught_applies_to_held_pages_with_no_request_and_to_later_runs(taught, crawler):
    assert same(items(crawler.source), BOOKS)
    assert (taught.log, crawler.titles()) == ([], [])
    page = taught.pages["/books/3102.html"]
    page.body = page.body.replace(b"42.50", b"45.00")
    report = crawler(taught)
    assert (report.complete, report.items, report.changed) == (True, 12, 1)


def test_a_repair_says_what_changed_and_undoing_it_loses_no_record(taught, crawler, office, stand_in_worker):
    crawler(taught)
    taught.pages = shelf(redesigned=True)
    crawler(taught)
    client, overview = office.client(), reverse("teach", args=[crawler.source.pk])
    assert "used to follow &quot;出版社&quot;, and now follows &quot;出版者&quot;" in client.get(overview).text

    first, repair = crawler.source.wrappers.order_by("number")
    client.post(reverse("wrapper-restore", args=[first.pk]), {"confirmed": 1})
    stand_in_worker()
    assert crawler.source.wrappers.get(is_active=True).text == first.text
    assert "no longer fits: 12" in client.get(overview).text
    assert same(items(crawler.source), BOOKS)

    client.post(reverse("wrapper-restore", args=[repair.pk]), {"confirmed": 1})
    stand_in_worker()
    assert crawler(taught).complete
    assert same(items(crawler.source), BOOKS)


def test_a_redesign_that_defeats_repair_is_taught_again_on_a_broken_page(taught, crawler, office, stand_in_worker):
    crawler(taught)
    for number, book in enumerate(catalogue()["books"]):
        facts = f"<h2 class='t'>新书{number}号</h2><p class='p'>第{number}书局</p><p class='c'>{number + 10}元</p>"
        taught.pages[f"/books/{book['id']}.html"] = layout(f"<section>{facts}</section>", menu=())
    assert not crawler(taught).complete
    pupil = Pupil.editing(office, crawler.source.wrappers.get())
    title, press, price = pupil.texts[2:5]
    pupil.click(title, column=1)
    pupil.click(press, column=2)
    pupil.click(price, part=price[:-1], column=3)
    pupil.save()
    stand_in_worker()
    assert same(
        items(crawler.source), [{"书名": f"新书{n}号", "出版社": f"第{n}书局", "定价": n + 10} for n in range(12)]
    )
    assert crawler(taught).complete


def test_stopping_a_wrapper_takes_its_records_and_using_it_again_reads_them_back(
    taught, crawler, office, stand_in_worker
):
    client, version = office.client(), crawler.source.wrappers.get()
    assert "Its records (12) go" in client.post(reverse("wrapper-retire", args=[version.pk])).text
    client.post(reverse("wrapper-retire", args=[version.pk]), {"confirmed": 1})
    stand_in_worker()
    assert not Record.objects.filter(kind="item").exists()
    client.post(reverse("wrapper-restore", args=[version.pk]), {"confirmed": 1})
    stand_in_worker()
    assert same(items(crawler.source), BOOKS)


def test_the_rows_of_held_lists_become_records(office, crawler, serve, stand_in_worker):
    site = serve(shelf())
    crawler(site)
    pupil = Pupil(office, crawler.source, shelves(crawler.source.pk)[1][0].key)
    pupil.click("青澜水利志")
    pupil.click("K92/31")
    pupil.save()
    stand_in_worker()
    assert [list(item.values()) for item in items(crawler.source)] == [
        [book["title"], book["mark"]] for book in catalogue()["books"]
    ]
    assert crawler(site).items == 12


def test_pages_given_up_as_barren_are_read_once_they_are_taught(office, crawler, serve, stand_in_worker):
    def specimen(number):
        links = "".join(f'<a href="/show?id={other}"><img src="{other}.jpg"></a>' for other in range(1, 13))
        facts = f"<tr><th>编号</th><td>QL-{number}</td></tr><tr><th>产地</th><td>{number}号山</td></tr>"
        return layout(f"<table class='facts'>{facts}</table><div class='others'>{links}</div>", menu=())

    start = layout('<a href="/show?id=1">标本</a>', menu=())
    site = serve({"/": start, "/show": lambda asked: specimen(asked.values["id"])})
    crawler.limit(barren_pages=4)
    crawler(site)
    assert len(site.asked("show")) < 12
    pupil = Pupil(office, crawler.source, find_pages(crawler.source.pk, "id=1")[0].key)
    pupil.click("QL-1")
    pupil.click("1号山")
    pupil.save()
    stand_in_worker()
    assert crawler(site).items == 12


def test_a_source_with_no_page_offers_to_fetch_a_few_and_keeps_its_own_settings(office):
    client, source = office.client(), office.source
    assert "Fetch some pages" in client.get(reverse("teach", args=[source.pk])).text
    client.post(reverse("teach-collect", args=[source.pk]))
    source.refresh_from_db()
    assert (options_of(source.runs.get()).max_pages, source.options) == (40, {})
