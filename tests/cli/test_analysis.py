"""The commands, once each. tests/store has the services' cases."""

import json

import pytest
from kit import Caifeng, Site, article, plain_site, title_of

HOSTILE = "<p>服务太差，读者很不满意。\x9b2J\x1b]0;标题\x07 School trip</p>"


@pytest.fixture(scope="module")
def collected(tmp_path_factory):
    caifeng = Caifeng(tmp_path_factory.mktemp("analysis"))
    with Site(plain_site(14) | {"/news/101.html": article(101, body=HOSTILE)}) as site:
        caifeng.crawl(site)
    return caifeng


def printed(caifeng, *arguments):
    done = caifeng.run(*arguments)
    assert done.returncode == 0, done.stderr
    assert not set(done.stdout) & set("\x1b\x9b\x07")
    return done.stdout


def lines(caifeng, *arguments):
    return [json.loads(line) for line in printed(caifeng, *arguments, "--json").splitlines()]


def test_search_gives_the_export_s_lines_and_ids_for_other_commands(collected):
    [found] = lines(collected, "search", "太差", "-schools")
    pk = found.pop("id")
    assert found in collected.lines("out.jsonl")
    assert f"[{pk}] {title_of(101)}" in printed(collected, "search", "太差", "--tone", "负面")
    assert "情感倾向：负面" in printed(collected, "show", pk, "--text", "--lang", "zh")
    [corrected] = lines(collected, "tone", pk, "--set", "negative")
    assert corrected["tone_corrected"]


def test_a_topic_from_adding_to_removing(collected):
    assert "Records in it: 2" in printed(collected, "topic", "add", "古籍", "-k", "古籍修复，善本")
    first, second = lines(collected, "topic", "show", "古籍")
    assert first["words"][0] == "古籍修复"
    printed(collected, "topic", "mark", "古籍", first["id"], "--clear")
    printed(collected, "topic", "edit", "古籍", "--rename", "修复", "--must-not", first["title"])
    printed(collected, "export", "-o", "topic.jsonl", "--topic", "修复", "--analysis", "--no-reprints")
    assert [(line["url"], line["topics"]) for line in collected.lines("topic.jsonl")] == [(second["url"], ["修复"])]
    printed(collected, "topic", "remove", "修复")


REPORTS = {
    "stats": (["stats", "--lang", "zh"], "共 14 条记录"),
    "hot": (["hot", "--days", "7"], "In the 7 days before: 7"),
    "keywords": (["keywords", "--runs", "--textrank"], "Keywords (records: 14)"),
    "clusters": (["clusters", "--count", "2"], "Clusters: 2"),
    "reprints": (["reprints"], "No reprints"),
}


@pytest.mark.parametrize(("arguments", "words"), REPORTS.values(), ids=REPORTS)
def test_reports(collected, arguments, words):
    assert words in printed(collected, *arguments)


MISTAKES = {
    "option": (["search", "讲座", "--sorce", "x"], "no option --sorce"),
    "tone": (["stats", "--tone", "angry"], "positive, neutral, negative"),
    "column": (["stats", "--column", "没有"], "stats --by column"),
    "topic": (["search", "讲座", "--topic", "没有"], "caifeng topic list"),
}


@pytest.mark.parametrize(("arguments", "words"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_exits_with_2_and_says_what_to_do(collected, arguments, words):
    done = collected.run(*arguments)
    assert (done.returncode, words in done.stderr) == (2, True)
