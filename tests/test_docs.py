import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from caifeng.limits import Limits
from caifeng.messages import catalogue, say
from caifeng.tables.export.fields import ANALYSIS_FIELDS, FIELDS

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")])


def prose(page):
    return re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        path = page.parent / target if target else page
        assert path.exists(), target
        assert not anchor or anchor in anchors(path), f"{target}#{anchor}"


@pytest.mark.parametrize("readme", ["README.md", "README.zh-CN.md"])
def test_the_readme_lists_every_page_and_the_test_command_that_ci_runs(readme):
    text = (ROOT / readme).read_text("utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in text] == []
    assert (ROOT / ".ci/run").read_text("utf-8").splitlines()[-1] in text


def test_every_limit_and_variable_is_documented():
    text = (ROOT / "docs/settings.md").read_text("utf-8")
    code = "".join(path.read_text("utf-8") for path in (ROOT / "src").rglob("*.py"))
    names = {limit.name for limit in fields(Limits)} | set(re.findall(r'"(CAIFENG_[A-Z_]+)"', code))
    assert {name for name in names if f"`{name}`" not in text} == set()


@pytest.mark.parametrize(("readme", "pattern"), [("README.md", "*[!N].md"), ("README.zh-CN.md", "*.zh-CN.md")])
def test_the_readme_leads_to_each_user_s_guide_in_its_language(readme, pattern):
    guides = [page.name for page in (ROOT / "docs/guides").glob(pattern)]
    assert len(guides) == 3
    assert [name for name in guides if f"(docs/guides/{name})" not in (ROOT / readme).read_text("utf-8")] == []


def test_the_page_of_commands_is_what_their_help_says(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts/make_command_reference.py", tmp_path / "page.md"], check=True)
    assert (ROOT / "docs/commands.md").read_text("utf-8") == (tmp_path / "page.md").read_text("utf-8")


def test_every_field_is_documented_with_its_chinese_heading_and_so_is_every_flag():
    text = (ROOT / "docs/fields.md").read_text("utf-8")
    rows = [f"| `{field.name}` | {say(f'field.{field.name}', 'zh')} |" for field in FIELDS + ANALYSIS_FIELDS]
    assert [row for row in rows if row not in text] == []
    assert [flag for flag in catalogue("flag") if f"`{flag}`" not in text] == []
