"""The commands of both READMEs, run as they are printed but for `uv run`, which the tests are under already."""

import re
import shlex
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest
from kit import Answer, plain_site, titles
from openpyxl import Workbook, load_workbook

ROOT = Path(__file__).parent.parent
READMES = ["README.md", "README.zh-CN.md"]


def commands(readme):
    blocks = re.findall(r"(?s)```sh\n(.*?)```", (ROOT / readme).read_text("utf-8"))
    lines = "".join(blocks).splitlines()
    return [shlex.split(re.sub(r"^(pip install uv && )?uv run (--all-extras )?", "", x), comments=True) for x in lines]


DEMO, TESTS, SERVE, _ = commands("README.md")


def test_the_chinese_readme_gives_the_same_commands():
    assert commands("README.zh-CN.md")[:-1] == [DEMO, TESTS, SERVE]
    assert [words[0] for words in commands("README.md")] == ["caifeng", "pytest", "caifeng", "caifeng"]


@pytest.mark.smoke
def test_the_demo_writes_its_workbook(caifeng):
    done = caifeng.run(*DEMO[1:])
    assert done.returncode == 0, done.stderr
    book = load_workbook(caifeng.folder / DEMO[-1])
    assert all(book[name].max_row > 1 for name in ("News", "Activities", "Venues"))


@pytest.mark.slow
def test_the_test_command_runs_tests():
    done = subprocess.run([sys.executable, "-m", *TESTS, "tests/test_urls.py"], cwd=ROOT, capture_output=True)
    assert (done.returncode, b" passed" in done.stdout) == (0, True)


def test_the_web_app_prints_a_link_that_creates_the_admin(caifeng):
    with caifeng.start(*SERVE[1:], "--port", 0) as server:
        try:
            link = next(line.strip() for line in server.stdout if "/setup/" in line)
            with build_opener(ProxyHandler({})).open(link) as page:
                assert 'type="password"' in page.read().decode()
        finally:
            server.terminate()


@pytest.mark.parametrize("readme", READMES)
def test_an_address_and_a_site_list_are_crawled_together(caifeng, serve, readme):
    _, *arguments = commands(readme)[-1]
    _, address, site_list, _, output = arguments
    typed, listed = plain_site(2), serve(plain_site(1))

    def as_the_typed_site(asked):
        return typed.get(asked.path, Answer("", 404)) if urlsplit(asked.target).hostname == address else Answer("", 403)

    proxy = serve({"*": as_the_typed_site})
    book = Workbook()
    book.active.append(["虚构县图书馆", listed.url])
    book.save(caifeng.folder / site_list)
    done = caifeng.run(*arguments, http_proxy=proxy.url, https_proxy=proxy.url, no_proxy="127.0.0.1")
    assert done.returncode == 0, done.stdout + done.stderr
    headings, *rows = load_workbook(caifeng.folder / output)["News"].values
    assert sorted(row[headings.index("Title")] for row in rows) == titles([101, 101, 102])
