import re
from importlib.resources import files
from pathlib import Path
from string import Formatter

from caifeng.messages import catalogue

PACKAGE = Path(str(files("caifeng")))
SUBJECTS = sorted(path.stem for path in (PACKAGE / "messages").glob("*.toml"))
CODE = r"""["']([a-z_]+\.\w+)["']"""
IN_TEMPLATES = re.compile(rf"\{{% *(?:t|action \S+|tab \S+) +{CODE}(?![|])")
IN_PYTHON = re.compile(rf"\b(?:t|later|say|Note|Problem|(?:tell|audit)(?=\([\w.]+,))\(\s*(?:[\w.]+,\s*)?{CODE}")


def placeholders(text):
    """Less what one language may spell differently: the parts of a date, and values worded for that language."""
    names = {re.sub(r"\..*|_zh$|_en$", "", name) for _, name, _, _ in Formatter().parse(text) if name}
    return names - {"year"}


def test_every_message_has_both_languages():
    entries = {f"{subject}.{name}": entry for subject in SUBJECTS for name, entry in catalogue(subject).items()}
    assert [code for code, entry in entries.items() if set(entry) != {"zh", "en"}] == []
    assert [code for code, entry in entries.items() if placeholders(entry["zh"]) != placeholders(entry["en"])] == []


def test_every_code_that_is_spelled_out_has_its_message():
    used = {
        code
        for pattern, suffix in ((IN_TEMPLATES, "html"), (IN_PYTHON, "py"))
        for path in PACKAGE.rglob(f"*.{suffix}")
        for code in pattern.findall(path.read_text("utf-8"))
    }
    assert {"web.save", "account.wrong_login", "office.did_approve"} <= used
    assert used - {f"{subject}.{name}" for subject in SUBJECTS for name in catalogue(subject)} == set()
