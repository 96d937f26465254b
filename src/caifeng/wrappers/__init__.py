"""Any fields from any site: wrappers that are written, learned or induced, and their repair."""

from collections.abc import Iterable, Mapping, Sequence

from caifeng.limits import DEFAULTS, Limits
from caifeng.records import Problem
from caifeng.wrappers.fields import Field, Scores
from caifeng.wrappers.health import Health, broken_fields
from caifeng.wrappers.induction.templates import induce_wrappers
from caifeng.wrappers.learning.lessons import Given, as_records, as_texts, learn_wrapper, sample
from caifeng.wrappers.pairing import pair_pages
from caifeng.wrappers.region import Page, Region
from caifeng.wrappers.repairs import Known, Repair, check_repair, relearn
from caifeng.wrappers.values import FieldType
from caifeng.wrappers.wrapper import Item, Wrapper

__all__ = [
    "Field",
    "Health",
    "Item",
    "Repair",
    "Scores",
    "Wrapper",
    "broken_fields",
    "checked_repair",
    "induce",
    "learn",
    "pair_pages",
    "repair",
]


def learn(
    examples: Iterable[tuple[Page, Given]],
    pages: Iterable[Page] = (),
    *,
    types: Mapping[str, FieldType] | None = None,
    limits: Limits = DEFAULTS,
) -> Wrapper:
    """Learn from pages and the values wanted from each: `{field: value}`, or a list of those for marked rows.

    Unlabelled `pages` break ties. The wrapper's `notes` name any value that is not in its page.
    """
    shown = [(Region.of(page, limits=limits), given) for page, given in examples]
    return learn_wrapper(shown, _regions(pages, limits), types or {})


def induce(pages: Iterable[Page], *, limits: Limits = DEFAULTS) -> list[Wrapper]:
    """One wrapper for each template among the pages, the commonest first."""
    return induce_wrappers(list(pages), limits)


def repair(wrapper: Wrapper, before: Sequence[Page], after: Sequence[Page], pages: Iterable[Page] = ()) -> Wrapper:
    """Relearn from the same pages in old and new markup, with no check. The wrapper's `notes` say what changed."""
    return relearn(wrapper, _known(wrapper, before, after), _regions(pages, wrapper.limits))


def checked_repair(
    wrapper: Wrapper, before: Sequence[Page | Given], after: Sequence[Page], pages: Iterable[Page] = ()
) -> Repair:
    """Relearn from half of the pairs and check on the rest. `before` has old pages, or the values held from them."""
    return check_repair(wrapper, _known(wrapper, before, after), _regions(pages, wrapper.limits))


def _regions(pages: Iterable[Page], limits: Limits) -> list[Region]:
    return [Region.of(page, limits=limits) for page in sample(list(pages))]


def _known(wrapper: Wrapper, before: Sequence[Page | Given], after: Sequence[Page]) -> list[Known]:
    if len(before) != len(after):
        raise Problem("wrapper.unpaired", before=len(before), after=len(after))
    held = (
        wrapper.texts(Region.of(old, limits=wrapper.limits))
        if isinstance(old, Page)
        else [as_texts(record) for record in as_records(old)]
        for old in before
    )
    return [(Region.of(new, limits=wrapper.limits), records) for new, records in zip(after, held, strict=True)]
