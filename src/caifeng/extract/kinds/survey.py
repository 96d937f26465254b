"""The parts of a page that tell its kind: headline, byline, prose and lists."""

import re
from collections import Counter
from functools import cached_property

from caifeng.extract.dates import find_dates
from caifeng.extract.kinds.declared import Declared, letters
from caifeng.extract.lists import PageLists, addresses
from caifeng.extract.lists.blocks import Block
from caifeng.extract.lists.columns import title_parts
from caifeng.extract.outline import Box, Outline, Zone, width
from caifeng.extract.outline.boxes import HEADINGS
from caifeng.extract.vocabulary import any_of, load

_WORDS = load("kinds")
_DATE_LABEL = re.compile(any_of(_WORDS["date_labels"]), re.I)
_BYLINE_LABEL = re.compile(rf"{any_of(_WORDS['byline_labels'])}[次量数率]{{0,2}} ?[：:]")
_CLOCK = re.compile(any_of(_WORDS["clock_labels"]), re.I)
_LEGAL = re.compile(any_of(_WORDS["legal"]), re.I)
_YEAR = re.compile(r"(?:19|20)\d\d")
_PUNCTUATED = re.compile(r"[，。；！？、,.;!?]")
_SHORTEST_PARAGRAPH = 40
_LONGEST_BYLINE = 160
_BYLINE_REACH = range(-6, 16)  # in texts from the headline


class Survey:
    def __init__(self, declared: Declared) -> None:
        self.declared = declared
        self.row = declared.row
        self.url = declared.page.url or ""
        self.outline = Outline(declared.page)
        self.lists = PageLists(self.outline)

    @cached_property
    def main(self) -> Block | None:
        """The page's main list, unless that is only an article's own attachments or its link to itself."""
        main = self.lists.main
        return main if main and self._is_list(main) else None

    @cached_property
    def own(self) -> list[int]:
        """The places of the texts that are outside the frame, the trail, the pagers and the lists' rows."""
        spans = [(mark.start, mark.end) for mark in (*self.lists.strips, self.outline.trail) if mark]
        spans += [(s.box.start, s.box.end) for block in self.lists.blocks if self._is_list(block) for s in block.slots]
        taken = {place for start, end in spans for place in range(start, end)}
        owners = enumerate(self.outline.owners)
        return [place for place, owner in owners if owner.zone is not Zone.FRAME and place not in taken]

    @cached_property
    def words(self) -> list[str]:
        """The page's own unlinked texts, without legal small print."""
        outline = self.outline
        texts = (outline.texts[place] for place in self.own if not outline.owners[place].link)
        return [text for text in texts if len(text) > 200 or not _LEGAL.search(text)]

    @cached_property
    def prose(self) -> int:
        """The width of the page's own paragraphs."""
        outline = self.outline
        widths: Counter[Box] = Counter()
        for place in self.own:
            if not (owner := outline.owners[place]).link and owner.zone is Zone.CONTENT:
                widths[owner.block] += width(outline.texts[place])
        return sum(
            size for block, size in widths.items() if size >= _SHORTEST_PARAGRAPH and self._is_prose(block, size)
        )

    @cached_property
    def headlines(self) -> list[int]:
        """The places of texts that repeat the row's title or the page's."""
        names = {letters(part) for title in self.declared.titles for part in (title, *title_parts(title))}
        whole = letters(self.declared.titles[-1])
        found = []
        for place, text in self._unlinked_lines:
            if text in names or self.is_row_title(text) or (len(text) > 9 and text in whole):
                found.append(place)
        return found

    @cached_property
    def is_headed_as_row(self) -> bool:
        lines = (text for _, text in self._unlinked_lines)
        return bool(self.row) and any(map(self.is_row_title, (*lines, *map(letters, self.names))))

    @cached_property
    def names(self) -> list[str]:
        """What the page may be called: its headlines, and the start of its `<title>`."""
        shown = [self._line(place) for place in self.headlines]
        headings = [self._line(place) for place in self.own if self.outline.owners[place].block.tag == "h1"]
        return [*shown, *headings[:2], *title_parts(self.outline.title)[:1]]

    @cached_property
    def name(self) -> str:
        """The likeliest of `names`: the one over the byline, or else the first that isn't the site's."""
        over = [place for place in self.headlines if self.byline is not None and self.byline - place in _BYLINE_REACH]
        if over:
            return max(map(self._line, over), key=len)
        parts = title_parts(self.outline.title)
        site = parts[-1] if len(parts) > 1 else None
        return next((name for name in self.names if name != site), "")

    @cached_property
    def byline(self) -> int | None:
        """The place of the page's own date line."""
        outline = self.outline
        headings = {place for place in self.own if outline.owners[place].block.tag in HEADINGS}
        heads = headings.union(self.headlines)
        dated = [place for place in self.own if self._is_date_line(place)]
        for place in dated:
            nearby = " ".join(outline.texts[max(place - 3, 0) : place + 4])
            is_labelled = _BYLINE_LABEL.search(nearby) or _DATE_LABEL.search(
                self.outline.text(max(place - 1, 0), place + 1)
            )
            if is_labelled or any(place - step in heads for step in _BYLINE_REACH):
                return place
        return None

    @cached_property
    def has_credits(self) -> bool:
        return any(len(text) < _LONGEST_BYLINE and _BYLINE_LABEL.search(text) for text in self.words)

    @cached_property
    def is_named_in_menu(self) -> bool:
        """Whether a menu or the trail has a link with this page's name, as it has for a column or an About page."""
        outline, name = self.outline, self.name
        if not name or width(name) > 40:
            return False
        listed = {slot.link for block in self.lists.blocks for slot in block.slots}
        links = (link for link in outline.links if link not in listed and link.block.tag not in ("h1", "h2"))
        return any(link.href and link.end > link.start and outline.texts[link.start] == name for link in links)

    def is_row_title(self, text: str) -> bool:
        stem = self._row_stem
        return bool(stem) and (text == stem or (len(stem) > 5 and stem in text) or (len(text) > 9 and text in stem))

    @cached_property
    def _row_stem(self) -> str:
        return letters(self.row.title) if self.row else ""

    @cached_property
    def _unlinked_lines(self) -> list[tuple[int, str]]:
        owners = self.outline.owners
        places = (place for place in self.own if not owners[place].link or owners[place].block.tag in ("h1", "h2"))
        lines = ((place, self._line(place)) for place in places)
        return [(place, bare) for place, line in lines if 1 < len(line) < 200 and (bare := letters(line))]

    def _line(self, place: int) -> str:
        block = self.outline.owners[place].block
        is_heading = block.tag in HEADINGS and block.start == place and block.end - place < 6
        return self.outline.text_of(block) if is_heading else self.outline.texts[place]

    def _is_date_line(self, place: int) -> bool:
        text = self.outline.texts[place]
        if len(text) > _LONGEST_BYLINE or not _YEAR.search(text) or not (found := next(find_dates(text), None)):
            return False
        if _CLOCK.search(self.outline.text(max(place - 1, 0), place + 1)):
            return False
        rest = text[: found.start] + text[found.end :]
        return "。" not in rest and (width(rest) < 40 or bool(_DATE_LABEL.search(rest) or _BYLINE_LABEL.search(rest)))

    def _is_prose(self, block: Box, size: int) -> bool:
        if size > 400:
            return True
        text = self.outline.text(block.start, min(block.end, block.start + 30))
        return bool(_PUNCTUATED.search(text)) and not _LEGAL.search(text)

    def _is_list(self, block: Block) -> bool:
        if block.is_paged and len(block.rows) > 1:
            return True
        if all(addresses.is_file(row.url) for row in block.rows):
            return len(block.rows) > 1 and block.dated > 0.5 and block.slots[0].box.tag != "p" or block.is_paged
        if len(block.rows) > 1:
            return True
        address = self.outline.page.resolve(block.rows[0].url) or ""
        is_own = addresses.is_same_page(address, self.url) or letters(block.rows[0].title) in letters(
            self.outline.title
        )
        return not is_own and self._is_only_row(block)

    def _is_only_row(self, block: Block) -> bool:
        """One link and a date may be a list's last row, or all that an article has."""
        box, link = block.slots[0]
        headings = (part for part in self.outline.inside(box) if part.tag in HEADINGS and part.end > part.start)
        others = [part for part in headings if not (part.holds(link) or part.link)]
        titled = any(len(text) > 5 and text in self.outline.title for text in self.outline.texts[box.start : box.end])
        return block.is_paged or not (others or titled)
