"""What each engine is asked, and how its replies are read."""

import json
from datetime import date
from urllib.parse import parse_qsl, urlsplit

import pytest

from caifeng.crawl.engines import ENGINES
from caifeng.crawl.engines.engine import Question
from caifeng.crawl.options import checked_engine_setting
from caifeng.limits import DEFAULTS
from caifeng.net.client import Reply
from caifeng.records import Problem
from caifeng.text.web_query import WebQuery


def engine(name):
    return ENGINES[name]("https://engine.example", "secret", DEFAULTS)


def asked(name, words="地图", since=None, until=None, page=2):
    question = Question(WebQuery.parse(words), since, until, date(2026, 1, 10), "Asia/Shanghai")
    call = engine(name).ask(question, page)
    return json.loads(call.body) if call.body else dict(parse_qsl(urlsplit(call.url).query))


def test_a_date_range_is_asked_for_in_each_engine_s_way():
    week = {"since": date(2026, 1, 5), "until": date(2026, 1, 6)}
    assert asked("searxng", **week).items() >= {"time_range": "month", "pageno": "2", "language": "zh-CN"}.items()
    assert asked("baidu", **week).items() >= {"gpc": "stf=1767542400,1767715199|stftype=2", "pn": "10"}.items()
    assert asked("sogou", **week).items() >= {"s_from": "inttime_week", "tsn": "1", "page": "2"}.items()
    assert asked("baidu_api", **week)["search_recency_filter"] == "week"
    assert "time_range" not in asked("searxng", since=date(2020, 1, 1))


def test_searxng_gets_no_word_that_would_steer_it():
    assert asked("searxng", "!!g maps :fr")["q"] == "g maps fr"


def test_baidu_s_api_gets_the_words_alone_when_the_operators_do_not_fit():
    assert asked("baidu_api", f"{'图' * 36} -游戏")["messages"][0]["content"] == "图" * 36
    with pytest.raises(Problem, match="too_long_for"):
        asked("baidu_api", "图" * 37)


FAULTS = {
    "JSON is off": ("searxng", 403, "<h1>Forbidden</h1>", "json_off"),
    "not SearXNG": ("searxng", 200, "<html>Welcome</html>", "not_understood"),
    "no list of failures": ("searxng", 200, '{"results": [], "unresponsive_engines": 1}', "not_understood"),
    "a wrong key": ("baidu_api", 200, '{"code": 216003, "message": "Authentication error: secret"}', "key_refused"),
    "no key": ("baidu_api", 401, "", "key_refused"),
    "a spent quota": ("baidu_api", 429, '{"code": "QUOTA_USER_DAILY_FREE", "message": "exceeded"}', "quota"),
    "too quick": ("baidu_api", 200, '{"code": 18, "message": "Open api qps request limit reached"}', "too_many"),
    "its own fault": ("baidu_api", 200, '{"code": 500, "message": "Internal"}', "error"),
    "no list": ("baidu_api", 200, '{"request_id": "1"}', "not_understood"),
    "a CAPTCHA": ("baidu", 200, "<title>百度安全验证</title><p>网络不给力，请稍后重试</p>", "captcha"),
    "a challenge": ("bing", 200, "<p>One last step. Please solve the challenge below to continue</p>", "captcha"),
    "a redesign": ("sogou", 200, "<div class=new><a href='https://a.example/'>地图</a></div>", "not_understood"),
    "words for none in a script": ("bing", 200, "<script>a='There are no results'</script>", "not_understood"),
    "a refusal": ("bing", 403, "", "too_many"),
}


@pytest.mark.parametrize(("name", "status", "body", "code"), FAULTS.values(), ids=FAULTS)
def test_a_failure_is_named_and_never_taken_for_no_results(name, status, body, code):
    with pytest.raises(Problem) as raised:
        engine(name).read(Reply("https://engine.example/", status, {}, body.encode()))
    assert raised.value.note.code == f"engine.{code}"
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("typed", ["https://s.example/x", "https://s.example/x/", " https://S.example/x/search?q=a"])
def test_a_pasted_address_gives_the_base(typed):
    assert checked_engine_setting("searxng", typed, "") == "https://s.example/x"


@pytest.mark.parametrize(("words", "language"), [("地图", "zh-CN"), ("carte d'Égypte", None), ("日本の地図", None)])
def test_only_chinese_words_ask_for_chinese_results(words, language):
    assert (asked("searxng", words).get("language"), asked("bing", words).get("mkt")) == (language, language)
