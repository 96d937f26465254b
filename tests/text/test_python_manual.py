"""The examples of docs/python.md assert their own results."""

import re
from pathlib import Path

import pytest

MANUAL = (Path(__file__).parents[2] / "docs" / "python.md").read_text("utf-8")
EXAMPLES = dict(re.findall(r"^## (\w+)\n\n```python\n(.*?)```", MANUAL, re.S | re.M))


@pytest.mark.parametrize("module", ["extract", "wrappers", "text"])
def test_the_example_holds(module):
    exec(EXAMPLES[module], {})
