import doctest
import subprocess
import sys

import pytest

from caifeng import text
from caifeng.text import folding
from caifeng.text.search import parsing

ODD_TEXTS = ["", " \n", "。！？", "的", "\x00\ud800", "😀" * 50, "9" * 5000, "啊" * 30_000, "a " * 9000]


def test_importing_loads_no_heavy_library():
    modules = "text, text.focus, text.reprints, text.search, text.summaries, text.topics, text.trends"
    imports = ", ".join(f"caifeng.{name}" for name in modules.split(", "))
    script = f"import sys, {imports}; print(*{{'numpy', 'sklearn', 'rjieba', 'opencc'}} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "\n"


@pytest.mark.parametrize("module", [text, folding, parsing])
def test_docstring_examples(module):
    assert doctest.testmod(module).failed == 0


@pytest.mark.parametrize("odd", ODD_TEXTS, ids=range(len(ODD_TEXTS)))
def test_texts_without_a_subject(odd):
    assert len(text.keywords(odd, title=odd)) <= 5
    assert text.sentiment(odd) == 0
    assert text.match_topics([odd] * 20, {"天文": ["星系"], "空": []}) == [[]] * 20
    assert len(text.cluster([odd] * 3)) == len(text.cluster([odd] * 3, count=2)) == 3


def test_no_documents_and_no_topics():
    assert text.match_topics([], {"天文": ["星系"]}) == []
    assert text.match_topics(["星系"], {}) == [[]]
    assert text.cluster([]) == text.cluster([], count=3) == []
