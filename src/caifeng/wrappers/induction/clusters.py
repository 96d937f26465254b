"""Grouping pages by template, in time linear in their number."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from caifeng.wrappers.dom import Node, tag_step
from caifeng.wrappers.learning.marks import MOST_MARKS
from caifeng.wrappers.learning.selectors import names
from caifeng.wrappers.region import Region

Frame = frozenset[str]  # CSS selectors of the elements that hold a page's own text
_SAME_TEMPLATE = 0.55
_MOST_CLUSTERS = 50
# An article's own formatting says nothing about its template.
_FORMATTING = frozenset({"p", "span", "b", "strong", "i", "em", "u", "font", "sup", "sub", "br", "*"})


@dataclass
class Cluster:
    members: list[int] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    core: Frame = frozenset()  # what at least half of the members have

    def add(self, members: Iterable[int], counts: Iterable[str]) -> None:
        self.members.extend(members)
        self.counts.update(counts)
        self.core = frozenset(part for part, count in self.counts.items() if 2 * count >= len(self.members))

    def share(self, part: str) -> float:
        return self.counts[part] / len(self.members)


def _framed_texts(region: Region) -> list[tuple[int, Frame]]:
    """Each text's hash, with the elements around it. This is all that clustering keeps of a page."""
    frames: dict[int, Frame] = {}
    for element in region.root.traverse():
        if element.is_element_node:
            outer = frames.get(element.parent.mem_id, frozenset()) if element.parent else frozenset()
            frames[element.mem_id] = outer | own if (own := _parts(element)) else outer
    pairs = zip(region.nodes, region.texts, strict=True)
    return [(hash(text), frames[up.mem_id]) for node, text in pairs if (up := node.parent) and up.tag != "title"]


def _parts(element: Node) -> set[str]:
    if own := names(element):
        return set(own[:2])
    parent = element.parent
    if parent is None or not parent.is_element_node or tag_step(element) in _FORMATTING:
        return set()
    return {f"{(names(parent) or [tag_step(parent)])[0]} > {tag_step(element)}"}


def cluster(pages: Iterable[Region]) -> list[Cluster]:
    """The largest first."""
    clusters: list[Cluster] = []
    for index, frame in enumerate(_own_frames([_framed_texts(page) for page in pages])):
        _join(clusters, Cluster([index], Counter(frame), frame))
    # Early members met a core that had not settled yet.
    merged: list[Cluster] = []
    for group in sorted(clusters, key=lambda group: -len(group.members)):
        _join(merged, group)
    return sorted(merged, key=lambda group: -len(group.members))


def _own_frames(pages: list[list[tuple[int, Frame]]]) -> list[Frame]:
    """Menus and footers cut across a site's templates, so the text that many pages share is left out."""
    counts = Counter(text for page in pages for text in {text for text, _ in page})
    shared = {text for text, count in counts.items() if count > max(1 if len(pages) < 6 else 2, len(pages) / 10)}
    own = [{frame for text, frame in page if text not in shared} for page in pages]
    # Nor do the boxes that every page has around all of its own text tell templates apart.
    shells = Counter(part for frames in own if frames for part in frozenset.intersection(*frames))
    shell = {part for part, count in shells.items() if count >= 0.9 * len(pages)}
    frames = [frozenset().union(*frames) - shell for frames in own]
    if len(pages) < 5:
        return frames
    used = Counter(part for frame in frames for part in frame)
    return [frozenset(part for part in frame if used[part] > 1) for frame in frames]


def _join(clusters: list[Cluster], group: Cluster) -> None:
    best = max(clusters, key=lambda other: _similarity(other.core, group.core), default=None)
    if best and _similarity(best.core, group.core) >= _SAME_TEMPLATE:
        best.add(group.members, group.counts)
    elif len(clusters) < _MOST_CLUSTERS:
        clusters.append(group)
    elif lone := next((other for other in clusters if len(other.members) == 1), None):
        clusters.remove(lone)
        clusters.append(group)


def _similarity(one: Frame, other: Frame) -> float:
    return len(one & other) / (len(one) * len(other)) ** 0.5 if one and other else float(one == other)


def marks(own: Cluster, clusters: list[Cluster]) -> list[str]:
    """Selectors that nearly all of a cluster's pages match, those that other templates lack first."""
    rivals = [other for other in clusters if other is not own]
    usual = sorted(part for part in own.core if own.share(part) >= 0.9)
    spread = {part: sum(other.counts[part] for other in rivals) for part in usual}
    rare = [part for part in usual if all(other.share(part) < 0.5 for other in rivals)]
    return sorted(rare or usual, key=spread.__getitem__)[:MOST_MARKS] if rivals else []
