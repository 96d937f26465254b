"""XPath, by lxml over lexbor's serialised tree, so that a path copied from a browser finds its `tbody`.

libxml2 can't be interrupted, so paths run in a child process, which ends itself at the time limit.
"""

import atexit
import json
import re
import subprocess
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path
from threading import Lock
from typing import Any

from caifeng.extract.page import ParsedPage
from caifeng.limits import DEFAULTS, Limits
from caifeng.records import Problem
from caifeng.wrappers.dom import Node, text_of, tidy
from caifeng.wrappers.region import Hit

_NUMBER = "data-caifeng-number"
_LITERAL = re.compile(r""""[^"]*"|'[^']*'""")
_NAME = re.compile(r"(?P<name>[^\W\d][\w.-]*)(?:(?P<call>\s*\()|(?P<prefix>:(?!:)))?|\$")
# XPath 1.0's own functions, node tests and operators. None reads anything but the page.
_KNOWN = re.compile(
    "last|position|count|id|local-name|namespace-uri|name|string|concat|starts-with|contains|substring"
    "|substring-before|substring-after|string-length|normalize-space|translate|boolean|not|true|false|lang"
    "|number|sum|floor|ceiling|round|text|node|comment|processing-instruction|and|or|div|mod"
)


class _Child:
    """Started at the first path, and again after one that was too slow. It holds one page."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._page = -1

    def ask(self, page: int, markup: str, path: str, root: int | None, limits: Limits) -> Any:
        """As `xpath_child` answers."""
        with self._lock:
            try:
                return self._exchange(page, markup, [path, root, limits.xpath_seconds])
            except (OSError, ValueError):
                self.close()
                raise Problem("wrapper.slow_xpath", path=path[:200], seconds=f"{limits.xpath_seconds:g}") from None
            except BaseException:  # its answer must not be taken for the next one's
                self.close()
                raise

    def _exchange(self, page: int, markup: str, question: list[Any]) -> Any:
        if self._process is None or self._process.poll() is not None:
            self.close()
            # By its path, which spares it the package's imports.
            command = [sys.executable, "-P", str(Path(__file__).with_name("xpath_child.py")), _NUMBER]
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
        assert self._process.stdin
        assert self._process.stdout
        self._process.stdin.write(json.dumps([None if page == self._page else markup, *question]).encode() + b"\n")
        self._process.stdin.flush()
        self._page = page
        return json.loads(self._process.stdout.readline())

    def close(self) -> None:
        process, self._process, self._page = self._process, None, -1
        if process:
            with suppress(OSError), process:
                process.kill()


_CHILD = _Child()
_PAGES = count(1)
atexit.register(_CHILD.close)


def is_valid(path: str) -> bool:
    return _CHILD.ask(0, "<html></html>", path, None, DEFAULTS) is not None


def foreign_name(path: str) -> int | None:
    """The offset of the first function, variable or prefix that XPath 1.0 lacks."""
    blanked = _LITERAL.sub(lambda literal: " " * len(literal[0]), path)
    return next((use.start() for use in _NAME.finditer(blanked) if _is_foreign(use)), None)


def _is_foreign(use: re.Match[str]) -> bool:
    return bool(not use["name"] or use["prefix"] or (use["call"] and not _KNOWN.fullmatch(use["name"])))


class Mirror:
    """A page with its elements numbered, so that what a path finds leads back to the page's own."""

    def __init__(self, page: ParsedPage, limits: Limits) -> None:
        self._nodes, self._limits, self._id = page.tree.css("*"), limits, next(_PAGES)
        self._numbers = {node.mem_id: number for number, node in enumerate(self._nodes)}
        copy = page.tree.clone()
        for number, element in enumerate(copy.css("*")):
            element.attrs[_NUMBER] = str(number)
        self._markup = copy.html or ""

    def find(self, path: str, root: Node) -> list[Hit]:
        found = _CHILD.ask(self._id, self._markup, path, self._numbers.get(root.mem_id), self._limits)
        # Wrong arguments in a predicate show only on a page that reaches it.
        return [self._hit(text, root if number is None else self._nodes[number]) for text, number in found or ()]

    def _hit(self, text: str | None, node: Node) -> Hit:
        return Hit(text_of(node) if text is None else tidy(text), node)
