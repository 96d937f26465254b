"""What an editor should know of a draft's items before issuing them."""

from collections.abc import Iterator, Sequence

from caifeng.briefings.selection import issued_items, stories_by_record, told_by
from caifeng.store.models.briefings import Briefing, BriefingItem


def doubts_of(draft: Briefing, items: Sequence[BriefingItem]) -> dict[int, list[str]]:
    """By item: `issued` already in the series, a `reprint` of a ticked one above it, or `withdrawn` by its site.

    These come about after an item is offered, or when it is picked by hand.
    """
    issued = told_by(issued_items(draft.series_id))
    stories = stories_by_record([item.record_id for item in items if item.record_id])
    flags = dict(draft.items.values_list("pk", "record__flags"))
    above: set[int | None] = set()

    def doubts(item: BriefingItem) -> Iterator[str]:
        story = stories.get(item.record_id or 0)
        if issued.holds(item.key, story):
            yield "issued"
        elif story and story in above:
            yield "reprint"
        if "withdrawn" in (flags.get(item.pk) or ()):
            yield "withdrawn"
        above.add(story if item.is_ticked else None)

    return {item.pk: list(doubts(item)) for item in items}
