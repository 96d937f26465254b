"""Pagers that TRS WCM and UCAP write by script, under the same function name but numbered differently."""

import re

from caifeng.extract.lists.pagers.paging import ListPage, Paging

_NUMBER = r"""\s*+["']?(\d{1,7})["']?\s*+"""
_WORD = r"""\s*+["']([\w.-]{1,80})["']\s*+"""
_CALL = r"createPage(?:HTML)?\w{0,12}\s*+\("
_TRS = re.compile(rf"{_CALL}{_NUMBER},{_NUMBER},{_WORD},{_WORD}(?:,{_NUMBER}\))?", re.I)
_UCAP = re.compile(rf"{_CALL}{_WORD},{_NUMBER},{_NUMBER},{_WORD},{_WORD}(?:,{_NUMBER})?", re.I)
_COUNT = re.compile(rf"countPage\s*+=(?:\s*+parseInt\()?{_NUMBER}")
_CURRENT = re.compile(rf"currentPage\s*+=(?:\s*+parseInt\()?{_NUMBER}")
_WRITTEN_NAME = re.compile(
    r"""\b([a-z]\w{0,30}?)(?:["']\s*+\+\s*+["'])?_["']\s*+\+[^.\n]{1,40}\.["'+ ]{0,9}(s?html?)"""
)
_OWN_NAME = re.compile(r"/([a-z]\w{0,30}?)(?:_\d++)?\.(s?html?)(?:$|[?#])")
_ARTICLE_EXTENSION = re.compile(r"t\d{8}_\d++\.(s?html?)")


def trs_call(page: ListPage) -> Paging | None:
    """`createPageHTML(count, current, stem, extension)`: pages count from 0, and the second is `stem_1`."""
    if not (call := _TRS.search(page.outline.script)):
        return None
    count, current = int(call[1]), int(call[2])
    return _numbered(page, f"{call[3]}_{current + 1}.{call[4]}", current + 1 < count, count, call[5])


def ucap_call(page: ListPage) -> Paging | None:
    """`createPageHTML(id, count, current, stem, extension, total)`: pages count from 1, and the second is `stem_2`."""
    if not (call := _UCAP.search(page.outline.script)):
        return None
    count, current = int(call[2]), int(call[3])
    return _numbered(page, f"{call[4]}_{current + 1}.{call[5]}", current < count, count, call[6])


def trs_variables(page: ListPage) -> Paging | None:
    """`var currentPage = 0; var countPage = 20`, numbered as in `trs_call`."""
    count, current = _COUNT.search(page.outline.script), _CURRENT.search(page.outline.script)
    if not count or not current:
        return None
    stem, extension = _file_name(page)
    following = int(current[1]) + 1
    return _numbered(page, f"{stem}_{following}.{extension}", following < int(count[1]), int(count[1]), None)


def _file_name(page: ListPage) -> tuple[str, str]:
    if name := _WRITTEN_NAME.search(page.outline.script) or _OWN_NAME.search(page.outline.page.url or ""):
        return name[1], name[2]
    article = _ARTICLE_EXTENSION.search(page.outline.page.markup)
    return "index", article[1] if article else "html"


def _numbered(page: ListPage, href: str, has_more: bool, count: int, total: str | None) -> Paging:
    return Paging(page.outline.page.resolve(href) if has_more else None, has_more, count, int(total) if total else None)
