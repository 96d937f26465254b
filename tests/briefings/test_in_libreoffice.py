"""Our files as a word processor really lays them out and saves them."""

import re
import shutil
import subprocess
from datetime import date

import pypdfium2
import pytest
from briefing_kit import STORY, lines_of

from caifeng.briefings.output import Look, render
from caifeng.briefings.paper import KINDS, Contents, Entry, Masthead, lay_out
from caifeng.briefings.word.builtin import builtin_template
from caifeng.briefings.word.filling import fill

pytestmark = pytest.mark.skipif(not shutil.which("soffice"), reason="no LibreOffice")

MASTHEAD = Masthead("文化信息简报", date(2026, 5, 8), "zh", "办公室", 3, 41, "局领导", copies=20)
ENTRIES = [
    Entry(f"第{n}条的标题", STORY[: n * 7 % 140], f"栏目{n // 10}", "图书馆", url=f"https://library.example/{n}")
    for n in range(30)
]
PAPERS = {kind: lay_out(MASTHEAD, Contents(ENTRIES, kind)) for kind in KINDS}


@pytest.fixture(scope="module")
def convert(tmp_path_factory):
    folder = tmp_path_factory.mktemp("office")

    def converted(content, format):
        (folder / "in.docx").write_bytes(content)
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", format, "--outdir", "out", "in.docx"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=300)
        return (folder / f"out/in.{format}").read_bytes()

    return converted


@pytest.mark.parametrize("kind", KINDS)
def test_its_pages_are_numbered_and_none_opens_with_a_stray_line(convert, kind):
    document = pypdfium2.PdfDocument(convert(render(PAPERS[kind], "docx", Look()), "pdf"))
    pages = ["".join(page.get_textpage().get_text_range().split()) for page in document]
    assert len(pages) > 1 and all(f"—{number}—" in page for number, page in enumerate(pages, 1))
    tops = [page.replace(f"—{number}—", "") for number, page in enumerate(pages, 1)]
    assert tops[0].startswith("文化信息简报2026年第3期（总第41期）") and tops[-1].endswith("（共印20份）")
    assert not any(top.startswith(("（来源", "https:", "报：")) for top in tops)
    assert "".join(pages).count("详见原文链接") == (2 if kind == "digest" else 0)


def test_our_template_works_after_another_program_has_saved_it(convert):
    ours = builtin_template("zh")
    saved = convert(ours, "docx")
    assert all(lines_of(fill(saved, paper)) == lines_of(fill(ours, paper)) for paper in PAPERS.values())


def test_the_contents_give_each_item_its_page(convert):
    document = pypdfium2.PdfDocument(convert(render(PAPERS["digest"], "docx", Look()), "pdf"))
    pages = [re.sub(r"[^\S\n]", "", page.get_textpage().get_text_range()) for page in document]
    listed = re.findall(r"(第\d+条的标题)\n?(\d+)\n", "".join(pages))
    assert len(listed) == len(ENTRIES)
    assert all(f"{title}\n" in pages[int(page) - 1] for title, page in listed)
