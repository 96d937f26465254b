"""A briefing as Markdown."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from caifeng.briefings.paper import Paper
from caifeng.messages import say

_MARKUP = re.compile(r"[\\`*_\[\]<>~$|#]|&(?=#?\w+;)|^[+=-]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s|$)")


def as_markdown(paper: Paper) -> str:
    return "\n\n".join(filter(None, (*_opening(paper), *_sections(paper), *_closing(paper)))) + "\n"


def _opening(paper: Paper) -> Iterator[str]:
    yield f"# {_escaped(paper['name'])}"
    yield paper["issue"]
    yield _escaped(f"{paper['unit']}　{paper['date']}".strip())
    yield "---"
    if paper["note"]:
        yield "\n>\n".join(f"> {_escaped(line)}" for line in f"{_words(paper, 'note')}{paper['note']}".splitlines())
    yield paper["overview"]


def _sections(paper: Paper) -> Iterator[str]:
    for section in paper["sections"]:
        counted = _words(paper, "counted", count=section["count"]) if paper["is_catalogue"] else ""
        yield section["name"] and f"## {_escaped(section['heading'])}{counted}"
        if paper["is_catalogue"]:
            yield "\n".join(f"{i['number']}. {_linked(i)} {_escaped(i['origin'])}".strip() for i in section["items"])
            continue
        for item in section["items"]:
            yield f"### {_linked(item)}"
            yield from map(_escaped, (*item["text"].splitlines(), item["origin"]))


def _closing(paper: Paper) -> list[str]:
    lines = [
        _escaped(_words(paper, name) + paper[name]) for name in ("superiors", "peers", "subordinates") if paper[name]
    ]
    lines += [_words(paper, "copies", copies=paper["copies"])] if paper["copies"] else []
    return ["---", *lines] if lines else []


def _linked(item: Paper) -> str:
    title = _escaped(item["title"])
    return f"[{title}]({quote(item['url'], safe='%/:?#=&+,;@!$~')})" if item["url"] else title


def _words(paper: Paper, name: str, **values: object) -> str:
    return say(f"briefing_paper.{name}", paper["language"], **values)


def _escaped(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))
