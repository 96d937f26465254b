"""An article whose archived page has been removed keeps its record, whatever reads the archive next."""

from datetime import timedelta

import pytest
from django.utils import timezone
from kit import Answer, article, column, listing, plain_site, row, text_of, title_of, titles

from caifeng.crawl.options import Options, Settings
from caifeng.store.checkup import findings
from caifeng.store.collecting import Collecting, save_collecting
from caifeng.store.models import Archive, Page, Source
from caifeng.store.pages import sample_of_archive
from caifeng.store.reextraction import apply_wrappers, reextract
from caifeng.store.retention import remove_expired
from caifeng.store.runs import request_run
from caifeng.store.wrappers import add_version

WRAPPER = '[fields]\ncredit = { css = "h1" }\n'


def remove(after=31, days=30):
    save_collecting(Collecting(limits={"archived_page_days": days}))
    remove_expired(timezone.now() + timedelta(after))
    return Page.objects.filter(is_expired=True).count()


def remove_all():
    """With the pages that are kept for repairs."""
    for source in Source.objects.all():
        source.learned["usual"] = {}
        source.save()
    return remove()


def held(crawler):
    return list(crawler.records().order_by("id").values_list("id", "title", "day", "body", "flags"))


def tagged(page):
    return lambda asked: Answer(status=304) if "if-none-match" in asked.headers else Answer(page, headers={"ETag": "1"})


@pytest.fixture
def site(crawler, serve):
    site = serve({path: tagged(page) for path, page in plain_site(3).items()})
    crawler(site)
    return site


def test_only_old_articles_go_and_only_when_the_admin_says_so(crawler, serve):
    crawler(serve(plain_site(23)))
    before, copies = held(crawler), Archive.objects.count()
    for_repair = len(crawler.source.learned["usual"][""]["known"])
    assert (remove(after=9000, days=0), remove(after=29)) == (0, 0)
    assert 0 < remove() == 23 - for_repair == copies - Archive.objects.count()
    assert held(crawler) == before
    assert "checkup.no_archive" not in [note.code for note in findings()]
    assert len(list(sample_of_archive(crawler.source.pk, 100))) == Archive.objects.count()


def test_a_source_is_left_alone_during_its_run(crawler, site):
    request_run(crawler.source, Options())
    assert remove_all() == 0


def test_a_revisit_fetches_none_again_and_a_recheck_brings_them_back(crawler, site):
    before = held(crawler)
    assert remove_all() == 3
    assert (crawler(site).outcome, site.asked(".html")) == ("nothing_new", [])
    report = crawler(site, recheck=True)
    assert (report.failed, report.changed, held(crawler)) == (0, 0, before)
    assert not Page.objects.filter(is_expired=True).exists()
    assert reextract(crawler.source, Settings()).pages >= 3


def test_a_template_is_learned_and_a_namesake_kept_without_them(crawler, site):
    remove_all()
    namesake = article(101, body=f"<p>{text_of(150)}</p>")
    site.pages |= column(range(130, 101, -1)) | {
        "/news/130.html": article(130, after='<a href="/news/9.html">另见</a>')
    }
    site.pages["/news/9.html"] = namesake
    report = crawler(site)
    assert (report.failed, crawler.titles()) == (0, titles([101, *range(101, 131)]))
    assert site.asked("/102.html") == []


def test_reextraction_and_a_new_wrapper_leave_their_records_as_they_are(crawler, site):
    before = held(crawler)
    remove_all()
    assert reextract(crawler.source, Settings()).expired == 3
    add_version(crawler.source.pk, "credit", WRAPPER, [])
    apply_wrappers(crawler.source, Settings())
    assert (crawler(site).failed, site.asked(".html"), held(crawler)) == (0, [], before)


def test_a_corrected_row_has_its_article_fetched(crawler, site):
    remove_all()
    site.pages["/news/"] = listing([row(103, title="更正后的标题：开放时间调整"), 102, 101])
    site.pages["/news/103.html"] = tagged(article(103, "更正后的标题：开放时间调整"))
    assert crawler(site).changed == 1


def test_a_withdrawn_one_is_flagged_until_it_returns(crawler, site):
    record = crawler.records().filter(title=title_of(101)).values_list("body", "flags")
    remove_all()
    for page, flags in ((Answer("", 404), ["withdrawn"]), (Answer("", 404), ["withdrawn"]), (article(101), [])):
        site.pages["/news/101.html"] = page
        crawler(site, recheck=True)
        assert record.get() == (text_of(101), flags)


def test_the_record_s_page_does_without_its_copy(crawler, site, office):
    remove_all()
    address, client = f"/records/{crawler.records().get(title=title_of(101)).pk}/", office.client()
    assert text_of(101) in client.get(address).text
    assert client.get(f"{address}copy/").status_code == 200


def test_the_command_says_how_many_it_could_not_read_again(crawler, site, caifeng):
    remove_all()
    assert "3 more pages are past the limit archived_page_days" in caifeng.run("reextract").stdout
