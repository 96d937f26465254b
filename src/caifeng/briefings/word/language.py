"""What a template may say, and where it goes wrong.

A part's tags are tried as a template of their own, one to a line, so that Jinja's line number names the paragraph.
"""

import traceback
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

from jinja2 import StrictUndefined, TemplateSyntaxError, meta, nodes
from jinja2.exceptions import SecurityError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from caifeng.briefings.paper import Paper
from caifeng.briefings.word.chinese_names import BLOCKS, VALUES
from caifeng.briefings.word.tags import Tag

_BELONGS_TO = {"endfor": ("for",), "endif": ("if",), "elif": ("if",), "else": ("if", "for")}
_STATEMENTS = {"for", "if", "set", *_BELONGS_TO}


class _UnknownName(Exception):
    def __init__(self, name: str, known: Sequence[str]) -> None:
        self.name, self.known = name, known


class Sandbox(ImmutableSandboxedEnvironment):
    """With no loader, and no way to put unescaped text into the document."""

    def __init__(self) -> None:
        super().__init__(autoescape=True, undefined=StrictUndefined)
        self.globals = {"range": self.globals["range"]}
        for name in ("safe", "xmlattr", "urlize", "tojson"):
            del self.filters[name]

    def getattr(self, obj: Any, attribute: str) -> Any:
        """`section.items` is the section's items, and not a method of `dict`."""
        if not isinstance(obj, dict):
            return super().getattr(obj, attribute)
        if attribute not in obj:
            raise _UnknownName(attribute, list(obj))
        return obj[attribute]


def try_tags(tags: Sequence[Tag], values: Paper) -> None:
    """Raise a `Problem` that names the place of the first fault."""
    _check_blocks(tags)
    sandbox = Sandbox()
    try:
        tree = sandbox.parse("\n".join(map(str, tags)))
        _check_names(tree, tags, values)
        template = sandbox.from_string(tree)
    except TemplateSyntaxError as error:
        tags[min(error.lineno, len(tags)) - 1].place.refuse("syntax", detail=error.message or "")
    try:
        for _ in template.generate(values):
            pass
    except MemoryError:
        raise
    except Exception as error:  # an expression can raise anything
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == "<template>"]
        _refuse(tags[(lines[-1] or 1) - 1 if lines else 0], error)


def _check_blocks(tags: Sequence[Tag]) -> None:
    """A block that began in one cell or paragraph and ended in another would tear the XML."""
    opened: list[Tag] = []
    for tag in (tag for tag in tags if tag.is_statement):
        if (word := _keyword(tag)) not in _STATEMENTS:
            tag.place.refuse("unknown_statement", name=word)
        if word in ("for", "if"):
            opened.append(tag)
        elif word in _BELONGS_TO:
            if not opened or _keyword(opened[-1]) not in _BELONGS_TO[word]:
                tag.place.refuse("stray_end", name=word)
            if opened[-1].holder is not tag.holder:
                tag.place.refuse("torn_block", opening=str(opened[-1]))
            if word.startswith("end"):
                opened.pop()
    if opened:
        _refuse_unended(opened[-1])


def _refuse_unended(tag: Tag) -> None:
    names = list(BLOCKS)  # each opening, then its end
    for opening, end in zip(names[::2], names[1::2], strict=True):
        if opening in tag.place.text:
            tag.place.refuse("no_end", tag=f"{{{{{end}}}}}")
    tag.place.refuse("no_end", tag=f"{{%p end{_keyword(tag)} %}}")


def _keyword(tag: Tag) -> str:
    return next(iter(tag.code.split()), "")


def _check_names(tree: nodes.Template, tags: Sequence[Tag], values: Paper) -> None:
    """Also in the branches that these values don't reach."""
    own = {name.name for name in tree.find_all(nodes.Name) if name.ctx == "store"}
    unknown = meta.find_undeclared_variables(tree) - set(values) - own
    for name in tree.find_all(nodes.Name):
        if name.name in unknown:
            _refuse(tags[name.lineno - 1], _UnknownName(name.name, list(values)))


def _refuse(tag: Tag, error: Exception) -> None:
    if isinstance(error, _UnknownName):
        if error.name in ("item", "section"):
            tag.place.refuse(f"outside_{error.name}s")
        if close := get_close_matches(error.name, [*error.known, *VALUES, *BLOCKS], 1):
            tag.place.refuse("misspelt_name", name=error.name, meant=close[0])
        tag.place.refuse("unknown_name", name=error.name)
    if isinstance(error, SecurityError):
        tag.place.refuse("forbidden")
    tag.place.refuse("failed", detail=str(error)[:200])
