"""Trying candidate rules on the examples, and then on the unlabelled pages."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from caifeng.wrappers.dom import squash
from caifeng.wrappers.fields import Field
from caifeng.wrappers.learning.candidates import Candidate, FixedTexts, candidates
from caifeng.wrappers.learning.context import Context
from caifeng.wrappers.learning.selectors import Family
from caifeng.wrappers.learning.spots import Finder
from caifeng.wrappers.region import Hit, Region
from caifeng.wrappers.rules import Rule
from caifeng.wrappers.values import likeness

_SPOTS = 10
_TEACHERS = 5  # examples beyond these only test the candidates
_RULES_A_FAMILY = 14


class Example(NamedTuple):
    finder: Finder
    value: str | None  # None when the region lacks the field


@dataclass(frozen=True, slots=True)
class Trial:
    rule: Rule
    family: Family
    prior: float
    outputs: tuple[str, ...]  # squashed: the examples', then the unlabelled regions'
    slid: frozenset[int] = frozenset()  # the outputs that belong to a neighbouring field


class Proposal(NamedTuple):
    promise: float
    context: Context
    candidates: list[Candidate]


class Place(NamedTuple):
    """One place in the template where the value stands, with the rules that lead there."""

    promise: float
    trials: list[Trial]


def try_rules(
    field: Field, examples: Sequence[Example], others: Sequence[Region], fixed: FixedTexts
) -> Iterator[Place]:
    wanted = [squash(example.value) for example in examples]
    for promise, context, found in _proposals(field, examples, fixed):
        by_family: dict[Family, list[Trial]] = defaultdict(list)
        for rule, family, prior in found:
            outputs = tuple(_on_example(field, rule, example) for example in examples)
            if merit := accuracy(outputs, wanted):
                by_family[family].append(Trial(rule, family, prior * merit, outputs))
        best = [trial for trials in by_family.values() for trial in _best(trials)]
        if best:
            yield Place(
                promise * (1.3 if context.mentions(field.name) else 1),
                [_extended(field, trial, context, others, fixed) for trial in best],
            )


def _proposals(field: Field, examples: Sequence[Example], fixed: FixedTexts) -> Iterator[Proposal]:
    seen: set[Rule] = set()
    known = _kept(field, examples)
    for finder, value in [(finder, value) for finder, value in examples if value][:_TEACHERS]:
        for spot in finder.spots(value.partition("\n")[0] if field.type == "list" else value)[:_SPOTS]:
            found = known.pop(spot.node.mem_id, [])
            promise = spot.promise * (1.5 if found else 1)
            found += candidates(field, finder.region, spot, value, fixed)
            fresh = {one.rule: one for one in sorted(found, key=lambda one: one.prior) if one.rule not in seen}
            seen.update(fresh)
            yield Proposal(promise, Context.of(finder.region, spot.node, fixed), list(fresh.values()))


def _kept(field: Field, examples: Sequence[Example]) -> dict[int, list[Candidate]]:
    """The field's present rules, by the text that each still leads to. They have been proved on more pages."""
    kept: dict[int, list[Candidate]] = defaultdict(list)
    region = next((finder.region for finder, value in examples if value), None)
    for rule in field.rules:
        if region and (hit := field.read_by(rule, region)):
            index = None if rule.attribute else region.index_of(hit.node)
            node = hit.node if index is None else region.nodes[index]
            kept[node.mem_id].append(Candidate(rule, "kept", 1 + rule.weight))
    return kept


def _best(trials: list[Trial]) -> list[Trial]:
    return sorted(trials, key=lambda trial: -trial.prior)[:_RULES_A_FAMILY]


def _on_example(field: Field, rule: Rule, example: Example) -> str:
    hit = field.read_by(rule, example.finder.region)
    return as_example(field, hit.text if hit else None, example.value)


def as_example(field: Field, text: str | None, value: str | None) -> str:
    """The text, squashed. An example may give just the start of a list."""
    if field.type == "list" and text and value and (lines := value.count("\n") + 1) > 1:
        parts = text.split("\n")[:lines]
        # Squashing would hide that the values have run together.
        text = "".join(parts) if len(parts) == lines else f"[{text}]"
    return squash(text)


def _extended(field: Field, trial: Trial, taught: Context, others: Sequence[Region], fixed: FixedTexts) -> Trial:
    hits = [field.read_by(trial.rule, region) for region in others]
    slid = frozenset(
        number
        for number, (hit, region) in enumerate(zip(hits, others, strict=True), len(trial.outputs))
        if hit and not trial.rule.label and _has_slid(hit, taught, Context.of(region, hit.node, fixed))
    )
    outputs = trial.outputs + tuple(squash(hit.text) if hit else "" for hit in hits)
    return Trial(trial.rule, trial.family, trial.prior, outputs, slid)


def _has_slid(hit: Hit, taught: Context, found: Context) -> bool:
    return hit.text.endswith((":", "：")) or taught.is_neighbour(found)


def precision_and_recall(outputs: Sequence[str], wanted: Sequence[str]) -> tuple[float, float]:
    pairs = list(zip(outputs, wanted, strict=False))
    right = sum(got == want != "" for got, want in pairs)
    given, expected = sum(bool(got) for got, _ in pairs), sum(bool(want) for _, want in pairs)
    return right / max(given, 1), right / max(expected, 1)


def accuracy(outputs: Sequence[str], wanted: Sequence[str]) -> float:
    """A wrong value costs far more than a missed one, which another rule may supply."""
    precision, recall = precision_and_recall(outputs, wanted)
    return precision**5 * recall


def resemblance(outputs: Sequence[str], wanted: Sequence[str]) -> float:
    """From 0 to 1, how much the outputs look like the examples' values."""
    models = list(filter(None, wanted))[:_TEACHERS]
    found = [max(likeness(output, model) for model in models) for output in outputs if output]
    return fmean(found) if found else 0
