"""The parts of a page that tell its kind: headline, byline, prose and lists."""

import re
from collections import Counter
from functools import cached_property

from caifeng.extract.kinds import bylines
from caifeng.extract.kinds.declared import Declared
from caifeng.extract.letters import letters
from caifeng.extract.lists import PageLists, addresses
from caifeng.extract.lists.blocks import Block
from caifeng.extract.lists.columns import title_parts
from caifeng.extract.outline import Box, Outline, Zone, width
from caifeng.extract.outline.boxes import HEADINGS
from caifeng.extract.vocabulary import any_of, load

_WORDS = load("kinds")
_LEGAL = re.compile(any_of(_WORDS["legal"]), re.I)
_PUNCTUATED = re.compile(r"[，。；！？、,.;!?]")
_BARE_PAGE = 120  # characters of visible text
_SHORTEST_PARAGRAPH = 40
_LONGEST_MENU_NAME = 40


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
    def is_bare(self) -> bool:
        return self.outline.size(0, len(self.outline.texts)) <= _BARE_PAGE

    @cached_property
    def small_print(self) -> str:
        """The legal lines, which name the site."""
        return " ".join(text for text in self.outline.texts[-30:] if len(text) < 200 and _LEGAL.search(text))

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
            if text in names or self._is_row_title(text) or (len(text) > 9 and text in whole):
                found.append(place)
        return found

    @cached_property
    def is_headed_as_row(self) -> bool:
        lines = (text for _, text in self._unlinked_lines)
        return bool(self.row) and any(map(self._is_row_title, (*lines, *map(letters, self.names))))

    @cached_property
    def names(self) -> list[str]:
        """What the page may be called: its headlines, and the start of its `<title>`."""
        shown = [self._line(place) for place in self.headlines]
        headings = [self._line(place) for place in self.own if self.outline.owners[place].block.tag == "h1"]
        return [*shown, *headings[:2], *title_parts(self.outline.title)[:1]]

    @cached_property
    def name(self) -> str:
        """The likeliest of `names`: the one over the byline, or else the first that isn't the site's."""
        if (byline := self.byline) is not None:
            over = [self._line(place) for place in self.headlines if byline - place in bylines.REACH]
            headline = max((line for line in over if line not in self.menu), key=len, default="")
            if headline := headline or bylines.headline_beside(self.outline, byline, self.menu):
                return headline
        parts = title_parts(self.outline.title)
        site = parts[-1] if len(parts) > 1 and parts[-1] not in self.menu else None
        return next((name for name in self.names if name != site), "")

    @cached_property
    def byline(self) -> int | None:
        """The place of the page's own date line."""
        return bylines.find_byline(self.outline, self.own, self.headlines, self.menu)

    @cached_property
    def has_credits(self) -> bool:
        return any(map(bylines.has_credit, self.words))

    @cached_property
    def menu(self) -> set[str]:
        """The short texts of the links that are no list's rows: the names of columns and standing pages."""
        listed = {slot.link for block in self.lists.blocks for slot in block.slots}
        links = (link for link in self.outline.links if link.href and link not in listed and link.end > link.start)
        texts = (self.outline.texts[link.start] for link in links if link.block.tag not in ("h1", "h2"))
        return {text for text in texts if width(text) <= _LONGEST_MENU_NAME}

    @cached_property
    def is_in_menu(self) -> bool:
        """Whether a menu has this page, by name or by address, as it has a column or an About page."""
        if self.name in self.menu:
            return True
        ending = self.url.rstrip("/").rpartition("/")[2]
        framed = (link.href for link in self.outline.links if link.zone is Zone.FRAME and link.href)
        found = (self.outline.page.resolve(href) for href in framed if ending and ending in href and "#" not in href)
        return any(addresses.path_of(address or "") == addresses.path_of(self.url) for address in found)

    def _is_row_title(self, text: str) -> bool:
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

    def _is_prose(self, block: Box, size: int) -> bool:
        if size > 400:
            return True
        text = self.outline.text(block.start, min(block.end, block.start + 30))
        return bool(_PUNCTUATED.search(text)) and not _LEGAL.search(text)

    def _is_list(self, block: Block) -> bool:
        if len(block.rows) == 1:
            return self._is_only_row(block)
        are_files = all(addresses.is_file(row.url) for row in block.rows)
        return block.is_paged or not are_files or (block.dated > 0.5 and block.slots[0].box.tag != "p")

    def _is_only_row(self, block: Block) -> bool:
        """One link and a date may be a list's last row, or an article's headline, credit or attachment."""
        outline, (box, link), row = self.outline, block.slots[0], block.rows[0]
        address = outline.page.resolve(row.url) or ""
        # By path alone: an exported site's links to itself may still name its old host.
        is_here = addresses.is_same_page(addresses.path_of(address), addresses.path_of(self.url))
        if is_here or letters(row.title) in letters(outline.title):
            return False
        if any(0 <= box.start - place < 8 for place in outline.headline_places) and box.tag not in ("li", "tr"):
            return False
        if block.is_paged or (block.dated and _is_set_as_row(outline, box, link)):
            return True
        headings = (part for part in outline.inside(box) if part.tag in HEADINGS and part.end > part.start)
        has_other_heading = any(not (part.holds(link) or part.link) for part in headings)
        is_titled = any(len(text) > 5 and text in outline.title for text in outline.texts[box.start : box.end])
        return not (has_other_heading or is_titled or addresses.is_file(row.url))


def _is_set_as_row(outline: Outline, box: Box, link: Box) -> bool:
    if box.tag in ("li", "article") or link.block.tag in HEADINGS:
        return True
    if box.tag == "tr" and not outline.headline_places:
        # A link, a date and little else, unlike the row that lays out a whole article.
        places = range(box.start, box.end)
        return sum(width(outline.texts[place]) for place in places if not outline.owners[place].link) <= 16
    # A card's first link is its picture's.
    return any(part.href == link.href and part.block.tag in HEADINGS for part in outline.inside(box))
