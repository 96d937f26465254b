"""Links and bookmarks.

A template gets them as plain text between marks, which are turned into Word's elements once it is filled. So it never
handles XML, and a link keeps the look that its placeholder was given.
"""

import re
from copy import deepcopy
from itertools import count
from typing import Any

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from w3lib.url import safe_url_string

from caifeng.briefings.paper import Paper
from caifeng.briefings.word.styles import element

# Non-characters, which `paper` keeps out of the text.
_OPEN, _MIDDLE, _CLOSE, _NOTHING = "\ufdd0\ufdd1\ufdd2\ufdd3"
_MARKED = re.compile(f"{_OPEN}(url|to|at|page)(\\w+){_MIDDLE}([^{_OPEN}{_CLOSE}]*){_CLOSE}")
_LEFT_OVER = re.compile(f"{_OPEN}\\w*|[{_MIDDLE}{_CLOSE}{_NOTHING}]")
_ESCAPED_BRACE = re.compile(r"(?<=[{}%])(?=_[{}%])")  # docxtpl would turn a site's `{_{` into `{{`
_NEW_PARAGRAPH = "\a"  # to docxtpl


def with_marks(paper: Paper) -> Paper:
    """The paper as a Word template sees it."""
    sections = [_marked_section(section) for section in paper["sections"]]
    return _prepared(paper) | {"sections": sections, "items": [item for s in sections for item in s["items"]]}


class Linker:
    def __init__(self, paper: Paper) -> None:
        self._urls = {str(item["number"]): item["url"] for item in paper["items"]}
        self._numbers = count(100_000)  # clear of the template's own bookmarks and relationships
        self._bookmarks: dict[str, list[Any]] = {}
        self._pages: list[tuple[str, Any]] = []

    def resolve(self, root: Any, part: Any) -> None:
        for text in list(root.iter(qn("w:t"))):
            while text is not None and (mark := _MARKED.search(text.text or "")):
                text = self._split(text, mark, part)
        for text in root.iter(qn("w:t")):
            text.text = _LEFT_OVER.sub("", text.text or "")

    def drop_lost_pages(self) -> None:
        """Word would print an error for the page of a heading that the template leaves out."""
        for name, field in self._pages:
            if name not in self._bookmarks:
                field.getparent().remove(field)

    def _split(self, text: Any, mark: re.Match[str], part: Any) -> Any:
        """Give the marked words a run of their own. Returns the text that follows them, if any does."""
        run, rest, following = text.getparent(), mark.string[mark.end() :], list(text.itersiblings())
        added = self._wrapped(_run_like(run, mark[3]), mark[1], mark[2], part)
        after = _run_like(run, rest)
        after.extend(following)
        for node in reversed([*added, after] if rest or following else added):
            run.addnext(node)
        text.text = mark.string[: mark.start()]
        if not text.text and all(child.tag == qn("w:rPr") or child is text for child in run):
            run.getparent().remove(run)
        return after.find(qn("w:t")) if rest else None

    def _wrapped(self, run: Any, kind: str, name: str, part: Any) -> list[Any]:
        number = next(self._numbers)
        if kind == "at":
            return self._bookmarked(run, name, number)
        if kind == "page":
            # Only a word processor knows the page, and one that doesn't work it out shows nothing, not a guess.
            link = element("fldSimple", instr=f"PAGEREF _{name} \\h")
            self._pages.append((name, link))
        elif kind == "to":
            link = element("hyperlink", anchor=f"_{name}")
        elif kind == "url" and (url := _target(self._urls.get(name, ""))):
            link = element("hyperlink")
            link.set(qn("r:id"), f"rId{number}")
            part.rels.add_relationship(RELATIONSHIP_TYPE.HYPERLINK, url, f"rId{number}", is_external=True)
        else:
            return [run]
        link.append(run)
        return [link]

    def _bookmarked(self, run: Any, name: str, number: int) -> list[Any]:
        """A heading that is printed twice stands first in the contents."""
        for earlier in self._bookmarks.get(name, ()):
            earlier.getparent().remove(earlier)
        start, end = element("bookmarkStart", id=number, name=f"_{name}"), element("bookmarkEnd", id=number)
        self._bookmarks[name] = [start, end]
        return [start, run, end]


def _marked_section(section: Paper) -> Paper:
    name, section = f"section{section['number']}", _prepared(section)
    return section | {
        "heading": _marked("at", name, section["heading"]),
        "contents_entry": _marked("to", name, section["heading"]),
        "page": _marked("page", name, _NOTHING),
        "items": [_marked_item(_prepared(item)) for item in section["items"]],
    }


def _marked_item(item: Paper) -> Paper:
    number, title = item["number"], item["title"]
    return item | {
        "heading": _marked("at", f"item{number}", title),
        "contents_entry": _marked("to", f"item{number}", title),
        "page": _marked("page", f"item{number}", _NOTHING),
        "linked_title": _marked("url", number, title),
        "link": _marked("url", number, item["url"]),
    }


def _marked(kind: str, name: str, text: str) -> str:
    return text and f"{_OPEN}{kind}{name}{_MIDDLE}{text}{_CLOSE}"


def _prepared(values: Paper) -> Paper:
    texts = {name: value for name, value in values.items() if isinstance(value, str)}
    return values | {
        name: _ESCAPED_BRACE.sub(_NOTHING, text).replace("\n", _NEW_PARAGRAPH) for name, text in texts.items()
    }


def _target(url: str) -> str:
    """Word calls a whole file corrupt for one address that it can't parse."""
    try:
        return safe_url_string(url)
    except ValueError:
        return ""


def _run_like(run: Any, words: str) -> Any:
    made, text = element("r"), element("t")
    made.extend(map(deepcopy, run.findall(qn("w:rPr"))))
    text.text = words
    text.set(qn("xml:space"), "preserve")
    made.append(text)
    return made
