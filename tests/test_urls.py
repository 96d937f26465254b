import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from caifeng.crawl.frontier import Link
from caifeng.crawl.options import Options
from caifeng.crawl.scope import reason_to_skip
from caifeng.limits import DEFAULTS
from caifeng.urls import page_key, spellings, typed_address

TYPED = {
    "a bare domain": ("Library.Example", "library.example/"),
    "a Chinese input method": ("ｈｔｔｐ：／／library。example／新闻", "http://library.example/新闻"),
    "one slash and a full stop": ("https:/library.example/news。", "https://library.example/news"),
    "a port": ("127.0.0.1:8000/news", "127.0.0.1:8000/news"),
    "a name": ("市图书馆", None),
    "an e-mail address": ("office@library.example", None),
    "another scheme": ("ftp://library.example/", None),
    "a number": ("3.14", None),
}


@pytest.mark.parametrize(("text", "address"), TYPED.values(), ids=TYPED)
def test_typed_addresses(text, address):
    assert typed_address(text) == address


@settings(derandomize=True, max_examples=300)
@given(st.text("htps:/.。[]@#?%中a1-\\ ", max_size=24))
def test_whatever_is_accepted_has_a_key(text):
    address = typed_address(text)
    assert address is None or len(page_key(address)) == 32


def test_a_bare_domain_is_tried_with_both_schemes_and_www():
    names = ("library.example/", "www.library.example/")
    assert spellings("library.example/") == [f"{scheme}://{name}" for name in names for scheme in ("http", "https")]


KEYS = {
    "scheme, www and port": ("https://WWW.a.example:443/x?b=2&a=1", "http://a.example/x?a=1&b=2", True),
    "session and campaign": ("http://a.example/x;jsessionid=1F?utm_source=m#top", "http://a.example/x", True),
    "escapes": ("http://a.example/新闻", "http://a.example/%E6%96%B0%E9%97%BB", True),
    "routes": ("http://a.example/#/news/1", "http://a.example/#/news/2", False),
    "another port": ("http://a.example:8080/", "http://a.example/", False),
    "a splash page and its index": ("http://a.example/", "http://a.example/index.htm", False),
}


@pytest.mark.parametrize(("one", "other", "is_same"), KEYS.values(), ids=KEYS)
def test_which_addresses_are_one_page(one, other, is_same):
    assert (page_key(one) == page_key(other)) == is_same


ROOT = "http://a.example/"
TRAPS = {
    "url_length": (ROOT.ljust(2083, "x"), ROOT.ljust(2084, "x")),
    "path_segments": tuple(ROOT + "/".join(f"p{number}" for number in range(count)) for count in (20, 21)),
    "segment_repeats": (f"{ROOT}a/a/2011/11/11/11/", f"{ROOT}a/a/a/"),
}


@pytest.mark.parametrize("name", TRAPS)
def test_traps_just_under_and_just_over(name):
    under, over = (reason_to_skip(Link(url, "link"), Options(), DEFAULTS) for url in TRAPS[name])
    assert (under, over.values["name"]) == (None, name)
