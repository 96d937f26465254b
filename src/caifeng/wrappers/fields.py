"""A named value, and the vote among its rules."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

from caifeng.wrappers import patterns, values
from caifeng.wrappers.dom import Node, squash
from caifeng.wrappers.labels import value_parts
from caifeng.wrappers.region import Hit, Region
from caifeng.wrappers.rules import Rule
from caifeng.wrappers.values import FieldType

_LEAST_SUPPORT = 0.08  # a weak rule that finds something where all others find nothing has strayed


@dataclass(frozen=True, slots=True)
class Scores:
    """How a learned field did. A figure is None when there was nothing to measure it on."""

    precision: float | None = None  # on the examples
    recall: float | None = None
    fill: float | None = None  # on the unlabelled pages


class Reading(NamedTuple):
    text: str  # a list has a line for each value
    node: Node
    rule: Rule
    support: float  # the share of the rules' weight that gave this text


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    rules: tuple[Rule, ...] = ()
    type: FieldType = "text"
    regex: str | None = None
    optional: bool = False  # its absence doesn't count against a page's fit
    scores: Scores = Scores()

    def read(self, region: Region) -> Reading | None:
        """The value with the most weight behind it. A label that is missing, or has no value, votes for none."""
        votes: dict[str, float] = defaultdict(float)
        first: dict[str, tuple[Hit, Rule]] = {}
        for rule in self.rules:
            if hit := self.read_by(rule, region):
                key = squash(hit.text)
                votes[key] += rule.weight
                first.setdefault(key, (hit, rule))
        if not votes:
            return None
        best = max(votes, key=votes.__getitem__)
        support = votes[best] / sum(rule.weight for rule in self.rules)
        if support < _LEAST_SUPPORT or (support < 0.5 and votes[best] < self._against(region)):
            return None
        return Reading(*first[best][0], first[best][1], support)

    def text(self, region: Region) -> str | None:
        reading = self.read(region)
        return reading.text if reading else None

    def read_by(self, rule: Rule, region: Region) -> Hit | None:
        if self.type == "list":
            return self._all(rule, region)
        hit = self._linked(rule, region) or rule.pick(region)
        text = hit and self.finish(rule, hit.text, region)
        return Hit(text, hit.node) if hit and text else None

    def finish(self, rule: Rule, text: str, region: Region) -> str | None:
        value = rule.cut(text, region)
        if value and self.regex:
            return (patterns.search(self.regex, value, region.limits) or "").strip() or None
        return value

    def _against(self, region: Region) -> float:
        # Labels are alternatives to one another, so one that is found silences the missing ones.
        labels = [rule for rule in self.rules if rule.label]
        if any(self.read_by(rule, region) for rule in labels):
            return 0
        return max((rule.weight for rule in labels), default=0)

    def _linked(self, rule: Rule, region: Region) -> Hit | None:
        """A link field that names an element means its address."""
        if self.type != "link" or rule.attribute or "@" in (rule.xpath or "").rpartition("/")[2].partition("[")[0]:
            return None
        hits = (replace(rule, attribute=name).pick(region) for name in ("href", "src"))
        return next((hit for hit in hits if hit and hit.text), None)

    def _all(self, rule: Rule, region: Region) -> Hit | None:
        hits = list(rule.hits(region))
        hits = hits[max(rule.nth - 1, 0) :]
        parts = value_parts(region, hits[0]) if rule.label and hits else [hit.text for hit in hits]
        texts = [text for part in parts if (text := rule.cut(part, region))]
        if len(texts) == 1 and not rule.attribute:
            texts = values.split(texts[0])
        if self.regex:
            texts = [text for whole in texts if (text := patterns.search(self.regex, whole, region.limits))]
        return Hit("\n".join(text.replace("\n", " ") for text in texts), hits[0].node) if texts else None
