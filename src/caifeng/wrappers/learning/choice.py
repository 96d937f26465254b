"""Choosing a field's rules.

A value stands in several places of an example page, and on other pages those places part ways. So the rules of
each place first agree on a column of values; the most credible column becomes the target; and the best rule of each
family that reproduces the target is kept.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from caifeng.wrappers.learning.trials import Place, Trial, accuracy, precision_and_recall, resemblance
from caifeng.wrappers.rules import Rule

_MOST_RULES = 9
_ENOUGH_PAGES = 3
_LEAST_PRECISION = 0.85
# How much a rule's finding nothing says that there is nothing.
_SILENCE = {"label": 1.2, "name": 0.5, "attribute": 0.5}


class Column(NamedTuple):
    values: list[str]
    merit: float
    trials: list[Trial]


def choose(places: Sequence[Place], wanted: Sequence[str]) -> tuple[Rule, ...]:
    if not places:
        return ()
    columns = [_column(place, wanted) for place in places]
    ranked = sorted(columns, key=lambda column: -column.merit * _corroboration(column, columns))
    target = _target(ranked, wanted)
    if len(target) < _ENOUGH_PAGES:
        return _select(_safest(ranked, wanted), target)
    rivals = [replace(trial, prior=trial.prior * 0.85) for column in ranked[1:] for trial in column.trials]
    return _select(ranked[0].trials + rivals, target)


def _safest(ranked: Sequence[Column], wanted: Sequence[str]) -> list[Trial]:
    """On so few pages a rule may be right by chance, so other places and weak rules are left out."""
    trials: list[Trial] = []
    for column in ranked:
        if _supplies(column, [_first_value(trials, page) for page in range(len(wanted))], wanted) or not trials:
            least = 0.45 * max(trial.prior for trial in column.trials)
            trials += [trial for trial in column.trials if trial.prior >= least]
    return trials


def _first_value(trials: Sequence[Trial], page: int) -> str:
    return next((trial.outputs[page] for trial in trials if trial.outputs[page]), "")


def _supplies(column: Column, values: Sequence[str], wanted: Sequence[str]) -> bool:
    """Whether the column has an example's value that these values lack."""
    rows = zip(wanted, values, column.values, strict=False)
    return any(want and not ours and theirs == want for want, ours, theirs in rows)


def _fill(outputs: Sequence[str]) -> float:
    return sum(map(bool, outputs)) / len(outputs)


def _weight(trial: Trial, wanted: Sequence[str], label_fill: float) -> float:
    presence = _fill(trial.outputs)
    if trial.family == "label":  # a missing label means an optional field, but a failed cut means a poor rule
        presence *= (0.7 + 0.3 * label_fill) / label_fill
    return trial.prior * presence * resemblance(trial.outputs, wanted)


def _column(place: Place, wanted: Sequence[str]) -> Column:
    label_fill = max((_fill(trial.outputs) for trial in place.trials if trial.family == "label"), default=1)
    weighted = [(trial, _weight(trial, wanted, label_fill)) for trial in place.trials]
    values = [_vote(weighted, page) for page in range(len(place.trials[0].outputs))]
    filled = list(filter(None, values))
    variety = 1 if len(set(filled)) > 1 or len(filled) < 3 else 0.4
    sureness = max(trial.prior * accuracy(trial.outputs, values) for trial in place.trials) ** 0.5
    looks = resemblance(values, wanted) ** 0.7 * _fill(values) ** 0.7 * variety
    return Column(values, place.promise * sureness * accuracy(values, wanted) * looks, place.trials)


def _vote(weighted: Sequence[tuple[Trial, float]], page: int) -> str:
    """Each family speaks through its best rule, so that many near-copies of one rule can't outvote the rest."""
    leaders: dict[str, tuple[float, str]] = {}
    for trial, weight in weighted:
        output = "" if page in trial.slid else trial.outputs[page]
        say = weight if output else weight * _SILENCE.get(trial.family, 0.2)
        leaders[trial.family] = max(leaders.get(trial.family, (0, "")), (say, output))
    votes: dict[str, float] = defaultdict(float)
    for say, output in leaders.values():
        votes[output] += say
    return max(votes, key=votes.__getitem__)


def _agreement(ours: Sequence[str], theirs: Sequence[str]) -> float:
    """The share of equal values where both columns have one."""
    both = [a == b for a, b in zip(ours, theirs, strict=True) if a and b]
    return sum(both) / len(both) if both else 1


def _corroboration(column: Column, columns: Sequence[Column]) -> float:
    """A page repeats its own subject, in its title and its trail, but not its neighbours'."""
    if len(set(column.values) - {""}) < 2:
        return 1
    echoes = [precision_and_recall(other.values, column.values)[1] ** 2 for other in columns if other is not column]
    return 1 + 0.2 * sum(sorted(echoes)[-2:])


def _target(ranked: Sequence[Column], wanted: Sequence[str]) -> list[str]:
    target = list(ranked[0].values)
    for column in ranked[1:]:
        agrees = column.merit > ranked[0].merit / 2 and _agreement(target, column.values) >= 0.95
        if agrees or _supplies(column, target, wanted):
            target = [ours or theirs for ours, theirs in zip(target, column.values, strict=True)]
    return [*wanted, *target[len(wanted) :]]


def _select(trials: Sequence[Trial], target: Sequence[str]) -> tuple[Rule, ...]:
    ranked = sorted(trials, key=lambda trial: -accuracy(trial.outputs, target) * trial.prior**0.25)
    sound = [trial for trial in ranked if precision_and_recall(trial.outputs, target)[0] >= _LEAST_PRECISION]
    chosen: list[Trial] = []
    missing = {page for page, value in enumerate(target) if value}
    for trial in sound or ranked[:1]:
        right = {page for page, value in enumerate(target) if value and trial.outputs[page] == value}
        is_new = all(trial.family != other.family for other in chosen) and 2 * len(right) >= _fill(target) * len(target)
        if (is_new or right & missing) and len(chosen) < _MOST_RULES:
            chosen.append(trial)
            missing -= right
    weights = {replace(trial.rule, weight=1): _final_weight(trial, target) for trial in reversed(chosen)}
    rules = [replace(rule, weight=weight) for rule, weight in reversed(weights.items())]
    return tuple(sorted(rules, key=lambda rule: -rule.weight))


def _final_weight(trial: Trial, target: Sequence[str]) -> float:
    prior = trial.rule.weight if trial.family == "kept" else trial.prior
    return max(0.01, round(prior * accuracy(trial.outputs, target) ** 2, 2))
