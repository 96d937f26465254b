import pytest
from briefing_kit import STORY, lines_of, may, template
from typer.testing import CliRunner

from caifeng.cli import app
from caifeng.records import Problem


@pytest.fixture
def brief(store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    store.add(STORY, "一证通借", may(4))
    store.add(STORY, "一证通借（转载）", may(5), source="museum")
    store.add("周一闭馆。", "闭馆通知", may(9))
    return lambda *arguments: CliRunner().invoke(app, [*arguments, "--lang", "en"], catch_exceptions=False)


def test_it_writes_all_the_news_of_those_days(brief, caifeng, tmp_path):
    done = caifeng.run("brief", "-o", "out/a.docx", "--since", "2026-05-04", "--until", "2026-05-05")
    lines = lines_of((tmp_path / "out/a.docx").read_bytes())
    assert (done.returncode, done.stdout.strip()[-9:]) == (0, "Items: 2.")
    assert {"1. 一证通借（转载）", "2. 一证通借", STORY} <= set(lines) and "闭馆" not in "".join(lines)
    assert "museum.example (never read in full)" in done.stderr


def test_it_is_narrowed_and_laid_out_as_asked(brief, tmp_path):
    brief(
        "brief", "-o", "a.MD", "--no-reprints", "--catalogue", "--group-by", "time", "--name", "Weekly", "--number", "3"
    )
    text = (tmp_path / "a.MD").read_text("utf-8")
    assert text.startswith("# Weekly\n\nNo. 3 of ") and "## B. 9 May 2026 (1)" in text and "转载" not in text
    assert "no news matches" in brief("brief", "-o", "a.html", "--words", "没有的词").stdout


@pytest.mark.slow
def test_our_template_can_be_saved_and_given_back(brief, tmp_path):
    brief("brief-template", "-o", "own.docx")
    brief("brief", "-o", "a.docx", "--template", "own.docx", "--source", "museum")
    assert "一证通借（转载）" in lines_of((tmp_path / "a.docx").read_bytes())


MISTAKES = {
    "bad_suffix": ["-o", "a.pdf"],
    "two_periods": ["-o", "a.docx", "--period", "last-week", "--since", "2026-05-01"],
    "misspelt_name": ["-o", "a.docx", "--template", "bad.docx"],
}


@pytest.mark.parametrize("code", MISTAKES)
def test_a_mistake_leaves_the_earlier_file(brief, tmp_path, code):
    (tmp_path / "bad.docx").write_bytes(template("{{ nmae }}"))
    (tmp_path / "a.docx").write_text("earlier")
    with pytest.raises(Problem, match=code):
        brief("brief", *MISTAKES[code])
    assert (tmp_path / "a.docx").read_text() == "earlier"
