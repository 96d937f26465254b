"""Kinds of input that `scripts/fuzz.py` turns up. The long ones would take minutes in quadratic time."""

from io import BytesIO
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

from caifeng.extract.feeds.reading import read_feed
from caifeng.extract.maps.index_pages import listed_maps
from caifeng.extract.page import ParsedPage
from caifeng.records import Problem
from caifeng.tables.site_list import parse_site_list
from caifeng.wrappers import Wrapper
from caifeng.wrappers.xpath import foreign_name

URL = "https://a.example.org/"


def refusal(read, *arguments):
    with pytest.raises(Problem) as raised:
        read(*arguments)
    return raised.value.note.code


def test_a_map_beside_a_very_long_number():
    digits = "9" * 100_000
    line = f'<p><a href="nepal.tif">Map of Nepal {digits}</a> 1:250,000, {digits}</p>'
    found = listed_maps(ParsedPage(f"<title>Maps of Asia</title><h1>Maps of Asia</h1>{line}", URL))
    assert [each.url for each in found] == [f"{URL}nepal.tif"]


def test_a_feed_with_a_space_in_a_namespace():
    item = f"<item><title>闭馆通知</title><link>{URL}1.html</link><dc:date>2026-03-01</dc:date></item>"
    feed = f'<rss version="2.0" xmlns:dc="http://purl.org/dc/ elements/1.1/"><channel>{item}</channel></rss>'
    assert [(row.title, str(row.date)) for row in read_feed(feed.encode(), URL).items] == [("闭馆通知", "2026-03-01")]


def test_a_wrapper_with_an_endless_key_or_number():
    assert refusal(Wrapper.loads, f"fields{'.x' * 100_000} = 1") == "wrapper.too_deep"
    assert refusal(Wrapper.loads, f"version = {'9' * 5000}") == "wrapper.bad_toml"


def test_a_foreign_function_after_a_very_long_name():
    start = f"//{'t' * 200_000}[1-"
    assert foreign_name(f"{start}document('x')]") == len(start)


def test_a_site_list_with_very_many_columns():
    (entry,) = parse_site_list(f"网址,备注\n{URL}{',三' * 50_000}".encode(), "sites.csv").entries
    assert (entry.url, len(entry.details)) == (URL, 50_000)


def test_a_workbook_whose_xml_names_an_unknown_encoding():
    Workbook().save(sound := BytesIO())
    with ZipFile(sound) as old, ZipFile(damaged := BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, b'<?xml version="1.0" encoding="UTF--1"?>' + old.read(name).rpartition(b"?>")[2])
    assert refusal(parse_site_list, damaged.getvalue(), "sites.xlsx") == "site_list.unreadable"
