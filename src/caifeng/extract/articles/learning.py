"""Learn a site's template from a sample of its pages.

Repetition alone proves little, since the sample may be one column of near-identical weekly notices. So what
repeats must also be on the site's other pages, or stand outside the articles' text, or close unrelated articles.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from caifeng.extract.articles.files import address, links_to_file, picture_source
from caifeng.extract.articles.lines import Line
from caifeng.extract.articles.reading import Outline, outline
from caifeng.extract.articles.sheet import Sheet
from caifeng.extract.articles.template import NO_TEMPLATE, Template, line_key, place_of
from caifeng.extract.articles.titles import segments
from caifeng.extract.letters import letters
from caifeng.extract.page import ParsedPage

_FEWEST_PAGES = 3
_FEWEST_UNRELATED = 6
_LARGE_SAMPLE = 16
_MOST, _NEARLY_ALL = 0.6, 0.9
_CLOSING_LINES = 3


class _Sample(NamedTuple):
    sheet: Sheet
    outline: Outline


def learn_template(articles: Sequence[ParsedPage], others: Sequence[ParsedPage] = ()) -> Template:
    """What article pages of one site share. `others` are its list and home pages."""
    if len(articles) < _FEWEST_PAGES:
        return NO_TEMPLATE
    site_wide = _site_wide(articles, others)
    sheets = [Sheet(page, None, site_wide) for page in articles]
    samples = [_Sample(sheet, outline(sheet)) for sheet in sheets]
    margins = [(sample.sheet, _margins(sample)) for sample in samples]
    template = replace(
        site_wide,
        lines=site_wide.lines | _common(_keys(lines) for _, lines in margins),
        files=site_wide.files | _common(_files(sheet, lines) for sheet, lines in margins),
        headline=_usual(_headline_place(sample) for sample in samples),
        body=_usual(_body_place(sample) for sample in samples),
    )
    return _with_closing_lines(template, samples) if _are_unrelated(samples) else template


def _common(pages: Iterable[set[str]], share: float = _MOST) -> frozenset[str]:
    found = list(pages)
    counts = Counter(item for page in found for item in page)
    return frozenset(item for item, count in counts.items() if count >= share * len(found))


def _usual(places: Iterable[str]) -> str:
    return min(_common({place} for place in places), default="")


def _keys(lines: Iterable[Line]) -> set[str]:
    return {line_key(line) for line in lines if line.text and not line.is_link}


def _files(sheet: Sheet, lines: Iterable[Line]) -> set[str]:
    found = []
    for line in lines:
        found += [picture_source(mark) for mark in line.marks if mark.tag == "img"]
        if links_to_file(line):
            found += [mark.attributes.get("href") for mark in line.marks if mark.tag == "a"]
    return {url for href in found if (url := address(sheet.page, href))}


def _site_wide(articles: Sequence[ParsedPage], others: Sequence[ParsedPage]) -> Template:
    """What the articles share with pages that are no articles."""
    ours, theirs = ([Sheet(page, None, NO_TEMPLATE) for page in pages] for pages in (articles, others))

    def shared(items: Callable[[Sheet], set[str]]) -> frozenset[str]:
        return _common(map(items, ours)) & _common(map(items, theirs), 0.5)

    names = _common(set(segments(sheet.tab_title)) for sheet in ours)
    varied = len({sheet.tab_title for sheet in ours}) > len(ours) * _MOST
    return Template(
        lines=shared(lambda sheet: _keys(sheet.lines)),
        files=shared(lambda sheet: _files(sheet, sheet.lines)),
        names=names if varied else names & {part for sheet in theirs for part in segments(sheet.tab_title)},
    )


def _margins(sample: _Sample) -> list[Line]:
    """The lines that are not the article's. A byline or a file list may be the same throughout a small sample."""
    sheet, (headline, region, _) = sample
    if region is None:
        return []
    first = headline.start if headline and headline.start is not None else max(region.box.start - 6, 0)
    before = [line for line in sheet.lines[:first] if line.index not in region.outside]
    after = sheet.lines[region.box.end :]
    near = {line.index for line in (*before[-4:], *after[:12]) if sheet.is_byline(line) or links_to_file(line)}
    return [line for line in (*before, *after) if line.index not in near]


def _headline_place(sample: _Sample) -> str:
    headline = sample.outline.headline
    return place_of(sample.sheet.lines[headline.start].box) if headline and headline.start is not None else ""


def _body_place(sample: _Sample) -> str:
    """The place of the body's box, if it is the only box there."""
    region = sample.outline.region
    if region is None or not region.box.names:
        return ""
    place = place_of(region.box)
    alike = [box for box in sample.sheet.layout.boxes if box.names and box.tag == region.box.tag]
    return place if sum(place_of(box) == place for box in alike) == 1 else ""


def _are_unrelated(samples: list[_Sample]) -> bool:
    """Whether the articles are no series: their headlines share no wording, and their texts no opening or label."""
    if len(samples) < _FEWEST_UNRELATED:
        return False
    titles = [letters(headline.found.value) if (headline := sample.outline.headline) else "" for sample in samples]
    size = 2 if samples[0].sheet.is_chinese else 6
    wording = ({title[at : at + size] for at in range(len(title) - size + 1)} for title in titles)
    # Many sites word all their headlines alike, so in a large sample only shared labels mark a series.
    if len(samples) < _LARGE_SAMPLE and _common(wording):
        return False
    return not _common(
        {line.text[:4] for line in s.outline.lines[:-_CLOSING_LINES] if "：" in line.text[:8]} for s in samples
    )


def _with_closing_lines(template: Template, samples: list[_Sample]) -> Template:
    """Add the sentences and pictures that close nearly every article. A sign-off is no sentence, and stays."""
    closing = [(sample.sheet, sample.outline.lines[-_CLOSING_LINES:]) for sample in samples]
    lines = _common((_keys(filter(_is_sentence, lines)) for _, lines in closing), _NEARLY_ALL)
    files = _common((_files(sheet, lines) for sheet, lines in closing), _NEARLY_ALL)
    return replace(template, lines=template.lines | lines, files=template.files | files)


def _is_sentence(line: Line) -> bool:
    return len(line.text) > 12 and ("，" in line.text or line.text.endswith(("。", "！", ".", "!")))
