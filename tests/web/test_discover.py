import re

from caifeng.store.collecting import office_settings
from caifeng.store.models import Source


def test_a_rejected_search_keeps_what_was_typed_and_says_why(office):
    page = office.client("operator").post("/discover/search/", {"query": "-games", "days": 7}).text
    assert all(text in page for text in ('value="-games"', "at least one word", "at least one search engine"))
    assert not Source.objects.exists()


def test_another_operator_s_search_is_shown_and_not_rescheduled(office):
    asked = {"query": "maps", "engines": "bing"}
    first = office.client("operator").post("/discover/search/", asked)
    second = office.client("other").post("/discover/search/", asked | {"every": "hourly"})
    source = Source.objects.get()
    assert (first.url, source.owner, source.schedules.count()) == (second.url, office.operator, 0)
    assert "Web search: Bing" in office.client("reader").get(f"/sources/{source.pk}/").text


def test_the_key_is_never_shown_and_does_not_follow_a_new_address(office):
    admin = office.client()
    admin.post("/office/engines/", {"searxng": "https://s.example/search?q=x", "baidu_api_key": "Bearer k-1"})
    admin.post("/office/engines/", {"searxng": "https://s.example"})
    assert office_settings().engines == {"searxng": "https://s.example", "baidu_api_key": "k-1"}
    assert not re.search("k-1", admin.get("/office/engines/").text + admin.get("/audit/").text)
    admin.post("/office/engines/", {"baidu_api": "https://elsewhere.example"})
    assert office_settings().engines == {"baidu_api": "https://elsewhere.example"}
