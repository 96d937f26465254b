import sqlite3
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from caifeng.text.folding import fold
from caifeng.text.search import And, Not, Or, Term, highlights, index_query, index_tokens, matches, parse, snippets

A, B, C = Term("甲"), Term("乙"), Term("丙")
QUICK = settings(derandomize=True, max_examples=300, deadline=None, database=None)
PIECES = ["图", "圖", "书", "馆", "a", "B", "ｂ", "é", "1", "２", " ", "\n", "%", "_", "，", "㎡", "İ"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
QUERIES = st.lists(st.sampled_from([*PIECES, " OR ", " NOT ", " -", "(", ")", '"']), max_size=10).map("".join)

TREES = {
    "side by side": ("甲 乙", And((A, B))),
    "AND": ("甲 AND 乙", And((A, B))),
    "OR binds loosely": ("甲 乙 OR 丙", Or((And((A, B)), C))),
    "brackets": ("甲 (乙 | 丙)", And((A, Or((B, C))))),
    "NOT": ("甲 NOT 乙", And((A, Not(B)))),
    "minus before brackets": ("甲 -(乙 丙)", And((A, Not(And((B, C)))))),
    "full-width": ("甲　（乙 ＯＲ 丙）－甲", And((A, Or((B, C)), Not(A)))),
    "phrase": ("“Open  Day”", Term("open day")),
    "quoted operator": ('"OR"', Term("or")),
    "lower-case or is a word": ("甲 or", And((A, Term("or")))),
    "hyphen inside a word": ("COVID-19", Term("covid-19")),
    "lone dash": ("甲 - 乙", And((A, B))),
    "open quote": ('"甲 乙', Term("甲 乙")),
    "stray brackets": (") 甲 (乙", And((A, B))),
    "stray operators": ("OR 甲 AND NOT", A),
    "too deep": ("(" * 40 + "甲" + ")" * 40 + "乙", And((A, B))),
    "nothing": (' () "" ', None),
}


@pytest.mark.parametrize(("typed", "tree"), TREES.values(), ids=TREES)
def test_parsing(typed, tree):
    assert parse(typed) == tree


def test_a_long_query_is_cut():
    assert len(parse(" ".join(map(str, range(5000)))).parts) == 100


MATCHES = {
    "one character": ("书", "市图书馆", True),
    "across words": ("书馆讲", "图书馆讲座", True),
    "bigrams apart": ("图书馆", "图书在书馆", False),
    "traditional text": ("图书馆", "圖書館", True),
    "traditional query": ("乾燥的臺灣", "干燥的台湾", True),
    "shared character": ("看著", "看着", True),
    "width and case": ("ai 2026", "ＡＩ大会２０２６", True),
    "english is whole words": ("art", "party", False),
    "english before digits": ("iphone", "新iPhone15", True),
    "digits are characters": ("第3", "第35届", True),
    "phrase over a line": ('"open day"', "Open\nDay", True),
    "phrase out of order": ('"open day"', "day open", False),
    "signs": ("c++", "学习C++编程", True),
    "excluded": ("讲座 -取消", "讲座取消", False),
}


@pytest.mark.parametrize(("typed", "text", "found"), MATCHES.values(), ids=MATCHES)
def test_matching(typed, text, found):
    assert matches(parse(typed), text) is found


def test_terms_may_be_in_different_texts_but_a_phrase_may_not():
    assert matches(parse("open day"), "open", "day")
    assert not matches(parse('"open day"'), "open", "day")


def test_index_tokens():
    assert index_tokens("圖書，AI 5月", "书") == ["5", "5月", "ai", "书", "图", "图书", "月"]


NARROWED = {
    "bigrams": ("图书馆", And((Term("图书"), Term("书馆")))),
    "exclusions wait for the recheck": ("甲 -乙", A),
    "only an exclusion": ("-甲", None),
    "an alternative with no token": ("甲 OR %", None),
    "two negations": ("-(-甲 -乙)", Or((A, B))),
}


@pytest.mark.parametrize(("typed", "tree"), NARROWED.values(), ids=NARROWED)
def test_index_query(typed, tree):
    assert index_query(parse(typed)) == tree


def fts(tree):
    if isinstance(tree, Term):
        return f'"{tree.text}"'
    return "(" + (" AND " if isinstance(tree, And) else " OR ").join(map(fts, tree.parts)) + ")"


@QUICK
@given(QUERIES, st.lists(TEXTS, min_size=5, max_size=10))
def test_a_real_index_misses_no_match(typed, texts):
    query = parse(typed)
    if not (query and (narrowed := index_query(query))):
        return
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("create virtual table t using fts5(tokens, detail=none)")
        db.executemany("insert into t values (?)", [[" ".join(index_tokens(text))] for text in texts])
        fetched = {row for (row,) in db.execute("select rowid from t where t match ?", [fts(narrowed)])}
    assert fetched >= {row for row, text in enumerate(texts, 1) if matches(query, text)}


@QUICK
@given(st.text(), st.text())
def test_no_input_is_an_error(typed, text):
    if query := parse(typed):
        index_query(query)
        matches(query, text)
        assert all("".join(p for p, _ in s.pieces(text)) == text[slice(*s.span)] for s in snippets(query, text))


def test_folding_keeps_offsets_and_is_final():
    everything = "".join(map(chr, range(0x10000)))
    assert len(fold(everything)) == len(everything)
    assert fold(fold(everything)) == fold(everything)


def test_highlights_are_in_the_original_text():
    assert highlights(parse("图书 书馆 ai -讲座"), "㎡ＡＩ圖書館講座") == [(1, 6)]


def test_the_snippet_shows_the_most_terms():
    text = "讲座" + "。" * 100 + "周六有天文讲座，欢迎参加" + "。" * 100
    (snippet,) = snippets(parse("讲座 周六"), text, width=12)
    assert snippet.pieces(text) == [
        ("。。。", False),
        ("周六", True),
        ("有天文", False),
        ("讲座", True),
        ("，欢", False),
    ]
    assert len(snippets(parse("讲座 周六"), text, count=3, width=12)) == 2


def test_without_a_hit_the_snippet_is_the_opening():
    assert [(s.span, s.marks) for s in snippets(parse("天文"), "一二三四五六", width=4)] == [((0, 4), [])]
