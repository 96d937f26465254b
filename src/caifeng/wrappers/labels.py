"""Labels, and the values that follow them."""

import re
from collections.abc import Iterator
from itertools import dropwhile, islice, pairwise, takewhile

from caifeng.wrappers.dom import (
    BLOCKS,
    CELLS,
    Node,
    children,
    element_of,
    leaves,
    lineage,
    place,
    raw_text,
    squash,
    text_of,
    tidy,
)
from caifeng.wrappers.region import Hit, Region, fold

LONGEST = 40
_LONGEST_UNMARKED = 25
_LARGEST_BOX = 8
_COLONS = ":："
_WORD = re.compile(r"[^\W_]")
_LEADING = re.compile(
    r"(?P<label>[^\W\d][^:：]{0,29})(?!(?<=\s\d):\d\d|(?<=[\sT]\d\d):\d\d)[:：](?!//)"
)  # not a time or URL
# Only a Chinese label is known by sight in the middle of a line; English has "Alien: Resurrection".
_INNER = re.compile(r"(?:^|(?<=[\s|\d【\[（(]))(?P<label>(?:[一-鿿] )?[一-鿿]{1,6}) ?[:：]")
_PLURAL = re.compile(r"(?<=[a-z]{3})(?:s|\(s\))$")


def has_words(text: str) -> bool:
    return _WORD.search(text) is not None


def is_sentence(label: str) -> bool:
    """A lead-in such as "You may also like:" is a poor witness to what a value is."""
    return len(label.split()) > 3


def key_of(label: str) -> str:
    """What stays the same when "Author:" is written "Authors"."""
    return _PLURAL.sub("", fold(tidy(label)).strip(":"))


def bare(label: str) -> str:
    return label.strip(_COLONS + " ")


def inline_labels(text: str) -> list[tuple[str, str]]:
    """Each label inside one text, with what follows it up to the next."""
    if ":" not in text and "：" not in text:
        return []
    marks = list(_INNER.finditer(text))
    if (first := _LEADING.match(text)) and not (marks and marks[0].start() < first.end()):
        marks.insert(0, first)
    ends = [mark.start() for mark in marks[1:]] + [len(text)]
    return [
        (mark["label"].strip(), text[mark.end() : end].rstrip(" |【[（(").strip())
        for mark, end in zip(marks, ends, strict=False)
    ]


def is_marked(region: Region, index: int) -> bool:
    """Whether a colon or its tag shows this text to be a label."""
    text = region.folded[index]
    if len(text) > LONGEST or not has_words(text):
        return False
    if text.endswith(":") or "".join(region.folded[index + 1 : index + 2]).startswith(":"):
        return True
    return any(element.tag in ("th", "dt", "label") for element in islice(lineage(region.nodes[index]), 3))


def heads_a_pair(region: Region, index: int) -> bool:
    """Whether the text opens a small box whose neighbour opens the same way, as a label with no colon does."""
    text, chain = region.texts[index], list(islice(lineage(region.nodes[index]), 4))
    if len(text) > _LONGEST_UNMARKED or any(map(str.isdigit, text)) or chain[0].tag == "a":
        return False
    for label, box in pairwise(chain):
        texts = [node.mem_id for node, _ in islice(leaves(box), _LARGEST_BOX + 1)]
        if len(texts) > 1:
            opens = texts[0] == region.nodes[index].mem_id and len(texts) <= _LARGEST_BOX
            return opens and any(_opens_with(peer, label) for peer in _neighbours(box))
    return False


def _neighbours(box: Node) -> Iterator[Node]:
    siblings = box.parent.iter() if box.parent else iter(())
    return (sibling for sibling in siblings if sibling.tag == box.tag and sibling.mem_id != box.mem_id)


def _opens_with(box: Node, label: Node) -> bool:
    return any(_look(first) == _look(label) for first in children(box)[:1])


def _look(element: Node) -> tuple[str | None, str | None]:
    return element.tag, element.attributes.get("class")


def label_before(region: Region, index: int) -> int | None:
    """The nearest text with words before this one, if it is short enough for a label."""
    before = next((i for i in range(index - 1, max(index - 4, -1), -1) if has_words(region.texts[i])), None)
    return before if before is not None and len(region.texts[before]) <= LONGEST else None


def column_header(cell: Node) -> str | None:
    """The text at the top of a table cell's column."""
    row = cell.parent
    table = next((element for element in lineage(cell) if element.tag == "table"), None)
    top = table.css_first("tr") if table else None
    if cell.tag not in CELLS or row is None or top is None or top.mem_id == row.mem_id:
        return None
    cells, headers = children(row), children(top)
    if len(cells) != len(headers) or any(map(_both_link, headers, cells)):
        return None
    return next(text_of(header) for header, own in zip(headers, cells, strict=True) if own.mem_id == cell.mem_id)


def _both_link(top: Node, cell: Node) -> bool:
    """A plain cell that links as the one under it does is a record's. Sortable headers all link."""
    row = top.parent
    is_sortable = row is not None and all(other.css_first("a[href]") for other in children(row))
    return top.tag == "td" and not is_sortable and bool(top.css_first("a[href]") and cell.css_first("a[href]"))


def labelled(region: Region, label: str, *, first_text: bool) -> list[Hit]:
    """The value at each place where the label stands, the surest first. A label with no value gives an empty hit."""
    key = key_of(label)
    sure, unsure = list(_under_header(region, key)), list[Hit]()
    for index in [index for index, text in enumerate(region.folded) if key in text]:
        if key_of(region.texts[index]) == key:
            (sure if is_marked(region, index) else unsure).append(value_after(region, index, first_text=first_text))
        else:
            sure.extend(_within(region, index, key, first_text))
    return sure + unsure


def _under_header(region: Region, key: str) -> Iterator[Hit]:
    if region.root.tag == "tr":
        for cell in children(region.root):
            if key_of(column_header(cell) or "") == key:
                yield Hit(text_of(cell), cell)


def _within(region: Region, index: int, key: str, first_text: bool) -> Iterator[Hit]:
    node, pairs = region.nodes[index], inline_labels(region.texts[index])
    for number, (label, value) in enumerate(pairs, 1):
        if key_of(label) != key:
            continue
        if number < len(pairs) or (value and first_text):
            yield Hit(value, node)
        elif value:
            yield Hit(value + _line(node).removeprefix(region.texts[index]), node)
        else:
            yield value_after(region, index, first_text=first_text)


def value_after(region: Region, index: int, *, first_text: bool) -> Hit:
    label = region.nodes[index]
    if below := _cell_below(label):
        return Hit(text_of(below), below)
    following = (i for i in range(index + 1, len(region.texts)) if region.texts[i].strip(_COLONS + " "))
    start = next(following, None)
    if start is None or _is_next_label(region, index, start):
        return Hit("", label)
    around = {element.mem_id for element in lineage(label)}
    holders = [element for element in lineage(region.nodes[start]) if element.mem_id not in around]
    holder = holders[-1] if holders else region.nodes[start]
    if holder.tag == "tr" and _has_next_cell(label):
        return Hit("", label)
    if first_text:
        return Hit(_up_to_next_label(region.texts[start]), region.nodes[start])
    return Hit(text_of(holder) if holder.tag in BLOCKS else _up_to_next_label(_line(holder)), holder)


def _cell_below(label: Node) -> Node | None:
    """The cell under a label in a row of headers."""
    cell = next((element for element in islice(lineage(label), 3) if element.tag == "th"), None)
    if cell is None or (top := cell.parent) is None or len(headers := children(top)) < 2:
        return None
    table = next((element for element in lineage(cell) if element.tag == "table"), None)
    rows = table.css("tr") if table and all(header.tag == "th" for header in headers) else []
    following = dropwhile(lambda row: row.mem_id != top.mem_id, rows)
    below = list(takewhile(lambda row: row.css_first("td"), islice(following, 1, 3)))
    cells = children(below[0]) if len(below) == 1 else []  # more rows make a list, not one record
    return cells[place(cell) - 1] if len(cells) == len(headers) else None


def value_parts(region: Region, value: Hit) -> list[str]:
    """The texts that make up a label's value, which a list has as links or items of their own."""
    parts, rest = [], squash(value.text)
    for text in map(bare, region.texts[region.index_of(value.node) :]):
        if not rest.startswith(squash(text)):
            break
        parts.append(text)
        rest = rest.removeprefix(squash(text))
    return [value.text] if rest else list(filter(has_words, parts))


def _is_next_label(region: Region, index: int, start: int) -> bool:
    text = region.texts[start]
    if is_marked(region, start) and not text.startswith(tuple(_COLONS)):
        return True
    ours, theirs = element_of(region.nodes[index]), element_of(region.nodes[start])
    return ours.tag == theirs.tag and ours.tag not in CELLS and bool(_INNER.match(text))


def _has_next_cell(label: Node) -> bool:
    cell = next((element for element in lineage(label) if element.tag in CELLS), None)
    return cell is not None and cell.parent is not None and children(cell.parent)[-1].mem_id != cell.mem_id


def _up_to_next_label(text: str) -> str:
    text = text.lstrip(_COLONS + " ")
    following = _INNER.search(text, 1)
    return text[: following.start()].rstrip(" |") if following else text


def _line(start: Node) -> str:
    """The text from this node to the end of its line, or to the next label."""
    parts, node = [raw_text(start)], start.next
    while node is not None and node.tag not in BLOCKS:
        text = raw_text(node)
        if text.strip().endswith(tuple(_COLONS)) or _INNER.match(text.strip()):
            break
        parts.append(text)
        node = node.next
    return tidy("".join(parts).replace("\0", " "))
