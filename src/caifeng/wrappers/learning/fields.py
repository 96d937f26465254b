"""Learning one field from the regions that show it."""

from collections.abc import Sequence
from dataclasses import replace

from caifeng.wrappers.dom import squash
from caifeng.wrappers.fields import Field, Scores
from caifeng.wrappers.learning.candidates import FixedTexts
from caifeng.wrappers.learning.choice import choose
from caifeng.wrappers.learning.trials import Example, as_example, precision_and_recall, try_rules
from caifeng.wrappers.region import Region

USUAL_FILL = 0.7


def learn_field(field: Field, examples: Sequence[Example], others: Sequence[Region], fixed: FixedTexts) -> Field:
    """The field with new rules, which are none if no rule gives its values, and their scores."""
    wanted = [squash(example.value) for example in examples]
    field = replace(field, rules=choose(list(try_rules(field, examples, others, fixed)), wanted))
    outputs = [as_example(field, field.text(finder.region), value) for finder, value in examples]
    precision, recall = precision_and_recall(outputs, wanted)
    filled = [bool(field.text(region)) for region in others]
    fill = round(sum(filled) / len(filled), 2) if filled else None
    return replace(field, scores=Scores(round(precision, 2), round(recall, 2), fill))


def is_optional(field: Field, examples: Sequence[Example], fullest: float) -> bool:
    """Judged against the fullest field, since some of the unlabelled pages may have another template."""
    if not all(example.value for example in examples):
        return True
    return field.scores.fill is not None and field.scores.fill < USUAL_FILL * fullest
