"""Each demo site states its events, flags, links and profile. Extraction must find just those in its pages."""

from functools import cache

import pytest

from caifeng import extract
from caifeng.demo.content import load_sites
from caifeng.demo.pages import build_pages
from caifeng.extract.venues import Notice, link_events, news_flags, venue_profile

SITES = {site.name: site for site in load_sites()}
each_site = pytest.mark.parametrize("site", SITES.values(), ids=["library", "culture centre", "museum"])


@cache
def pages_of(name):
    return build_pages(SITES[name])


def read(site, path):
    return extract.article(pages_of(site.name)[path].content, f"http://demo.example{path}")


def notices_of(site, row):
    article = read(site, row.path)
    activities = extract.activities(article.body, article.title, article.published)
    return [Notice(str(row.id), article.title, article.published, activity) for activity in activities]


@each_site
def test_events(site):
    assert {row.id: len(notices_of(site, row)) for row in site.articles} == {
        row.id: row.events for row in site.articles
    }


@each_site
def test_flags(site):
    found = {row.id: news_flags(read(site, row.path), [site.name]) for row in site.articles}
    assert found == {row.id: row.flags for row in site.articles}


@each_site
def test_links(site):
    notices = [notice for row in site.articles for notice in notices_of(site, row)]
    found = {frozenset(int(notices[index].url) for index in group) for group in link_events(notices)}
    assert found == {frozenset((row.follows, row.id)) for row in site.articles if row.follows}


@each_site
def test_profile(site):
    about = read(site, site.about.path)
    profile = venue_profile(about.body, about.title or "", site.name)
    assert {field: getattr(profile, field) for field in site.about.profile} == site.about.profile
