"""Sitemaps give addresses, within limits."""

import gzip

import pytest

from caifeng.extract.feeds import Sitemap, read_sitemap
from caifeng.limits import Limits
from caifeng.records import Problem

URL = "https://lib.example/sitemap.xml"
A, B = "https://lib.example/a/1", "https://lib.example/a?id=2&c=3"


def urlset(*locations, prolog=""):
    entries = "".join(f"<url><loc>{location}</loc><lastmod>2026-01-05</lastmod></url>" for location in locations)
    return f'{prolog}<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'.encode()


SITEMAPS = {
    "XML": (urlset(A, B.replace("&", "&amp;"), A), Sitemap([A, B])),
    "a bare ampersand": (urlset(A, B), Sitemap([A, B])),
    "CDATA and spaces": (urlset(f"\n {A}\n", f"<![CDATA[{B}]]>", prolog='\n<?xml version="1.0"?>'), Sitemap([A, B])),
    "relative and other schemes": (urlset("/a/1", "mailto:a@lib.example", " "), Sitemap([A])),
    "pictures": (
        f"<urlset><url><loc>{A}</loc><i:image><i:loc>/1.jpg</i:loc></i:image></url></urlset>".encode(),
        Sitemap([A]),
    ),
    "gzip": (gzip.compress(urlset(A)), Sitemap([A])),
    "index": (f"<sitemapindex><sitemap><loc>{A}</loc></sitemap></sitemapindex>".encode(), Sitemap([], [A])),
    "text": (f"\ufeff{A}\r\n\r\n{B}\n".encode(), Sitemap([A, B])),
    "empty": (urlset(), Sitemap()),
    "a page": (f"<html>\n<body>\n{A}\n</body></html>".encode(), None),
    "nothing": (b"", None),
    "damaged gzip": (gzip.compress(urlset(A))[:-20], None),
}


@pytest.mark.parametrize(("content", "sitemap"), SITEMAPS.values(), ids=SITEMAPS)
def test_addresses(content, sitemap):
    assert read_sitemap(content, URL) == sitemap


LIMITS = {
    "size": (urlset(A), "sitemap_bytes", len(urlset(A))),
    "inflated size": (gzip.compress(urlset(*[A] * 99)), "sitemap_bytes", len(urlset(*[A] * 99))),
    "depth": (urlset(A), "data_depth", 3),
}


@pytest.mark.parametrize(("content", "name", "needed"), LIMITS.values(), ids=LIMITS)
def test_limits(content, name, needed):
    assert read_sitemap(content, URL, Limits(**{name: needed})) == Sitemap([A])
    with pytest.raises(Problem) as raised:
        read_sitemap(content, URL, Limits(**{name: needed - 1}))
    assert raised.value.note.values == {"name": name, "value": needed - 1}


def test_entities_are_not_expanded(tmp_path):
    file = tmp_path / "other.txt"
    file.write_text("private")
    prolog = f'<!DOCTYPE urlset [<!ENTITY x SYSTEM "{file.as_uri()}"><!ENTITY y "private">]>'
    assert "private" not in str(read_sitemap(urlset("/&x;", "/&y;", prolog=prolog), URL))


def test_a_run_of_tags_that_never_close_is_text_and_builds_no_tree():
    assert read_sitemap(urlset(A).replace(b"<url>", b"<loc" * 50_000 + b"<url>"), URL) == Sitemap([A])
