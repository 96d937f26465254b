"""The process that runs users' XPaths.

It reads lines of `[markup or null for the same page, path, the root's number, seconds]`. It answers each with
`[[text or null for a whole element, the element's number], …]`, or with null for a faulty path.
"""

import faulthandler
import json
import signal
import sys
from functools import lru_cache
from typing import Any

from lxml import etree

_Result = tuple[str | None, int | None]


@lru_cache(maxsize=512)
def _compiled(path: str) -> etree.XPath:
    return etree.XPath(path, regexp=False)


class _Page:
    def __init__(self, markup: str, attribute: str) -> None:
        parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, no_network=True)
        self._root = etree.fromstring(markup.encode(errors="replace"), parser)
        stamps = ((element, element.attrib.pop(attribute, "")) for element in self._root.iter(etree.Element))
        self._numbers: dict[Any, int] = {element: int(stamp) for element, stamp in stamps if stamp}
        self._elements: dict[int | None, Any] = {number: element for element, number in self._numbers.items()}

    def find(self, path: str, root: int | None) -> list[_Result] | None:
        try:
            found = _compiled(path)(self._elements.get(root, self._root))
        except (etree.XPathError, ValueError):
            return None
        return [self._result(each) for each in (found if isinstance(found, list) else [found])]

    def _result(self, found: Any) -> _Result:
        if etree.iselement(found):
            return (None, self._numbers[found]) if found in self._numbers else (found.text or "", None)
        owner = found.getparent() if hasattr(found, "getparent") else None
        if owner is not None and found.is_tail:
            owner = owner.getparent()
        text = str(found).removesuffix(".0") if isinstance(found, float) else str(found)
        return "" if found != found else text, self._numbers.get(owner)  # NaN is no value


def main(attribute: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    for line in sys.stdin.buffer:
        markup, path, root, seconds = json.loads(line)
        if markup is not None:
            page = _Page(markup, attribute)
        # Its timer is a thread of its own in C, so it needs neither the parent nor the interpreter.
        faulthandler.dump_traceback_later(max(seconds, 0.001), exit=True)
        found = page.find(path, root)
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(found), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
