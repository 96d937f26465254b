"""Floor area, collection size, staff, branches and visitors: which figure is which."""

import re
from typing import NamedTuple

from caifeng.extract.profiles.figures import CLAUSE_END, NEXT_ITEM, Figure, present_figures
from caifeng.extract.profiles.passage import HAN, Fact, Passage
from caifeng.extract.profiles.words import word_pattern, words
from caifeng.extract.vocabulary import load

_SAME_FIGURE = 0.85  # a figure this near the largest may be the same one, stated exactly
_NOUN_LENGTH = 8  # Chinese characters after a unit that may name what was counted

_WORDS = load("profile")
_SHARED_SITE = word_pattern(_WORDS["quantity"]["shared_sites"])
_OWN_PART = word_pattern(_WORDS["quantity"]["own_parts"])
_CHINESE = re.compile(f"[{HAN}]")
_ASIDE = re.compile(r"[（(][^）)]*[）)]?")
# In 馆藏古籍、报刊等文献, the kinds listed don't narrow the total.
_LISTED_KINDS = re.compile(r"(?<=[藏有]).*(?:等(?!级)|在内|[与和及])")
_ENDS_IN_LABEL = re.compile(r"(?:[：:|]| of) ?(?:about |over )?$")


class Reading(NamedTuple):
    tier: int  # of its label; lower is better
    fact: Fact
    figure: Figure


class Measure:
    """One of the profile's figures, as the vocabulary describes it."""

    def __init__(self, field: str) -> None:
        section = _WORDS[field]
        self.scales: dict[str, float] = section.get("scaled_units", {})
        # English puts adjectives between a number and its noun.
        self.unit = re.compile(rf"[ -]?(?:[a-z-]+ ){{0,2}}?(?P<unit>{words([*section['units'], *self.scales])})")
        self.labels = [word_pattern(tier) for tier in section["labels"]]
        self.others = word_pattern(section["others"])
        self.required = word_pattern(section["required"]) if "required" in section else None

    def read(self, figure: Figure, body: Passage) -> Reading | None:
        unit = self.unit.match(figure.tail)
        if not unit and (NEXT_ITEM.split(figure.tail)[0].strip(" .|") or not _ENDS_IN_LABEL.search(figure.lead)):
            return None
        if self.required and not self.required.search(figure.lead + figure.tail):
            return None
        tier = self._tier(figure, unit.end() if unit else 0)
        if tier is None:
            return None
        value = round(figure.value * self.scales.get(unit["unit"].lower() if unit else "", 1), 2)
        end = figure.end + (unit.end() if unit else 0)
        return Reading(tier, Fact(int(value) if value % 1 == 0 else value, body, figure.start, end, "labelled"), figure)

    def _tier(self, figure: Figure, unit_end: int) -> int | None:
        context = _context(figure, unit_end)
        if self.others.search(_LISTED_KINDS.sub("", context)):
            return None
        tier = next((tier for tier, label in enumerate(self.labels) if label.search(context)), None)
        return None if tier and self.others.search(_enumerated_under(figure)) else tier


def _enumerated_under(figure: Figure) -> str:
    """How a list begins, which outweighs a weak label within it: 展出照片200幅、文物300件."""
    is_item = figure.earlier.endswith(f"、{figure.lead}")
    return CLAUSE_END.split(figure.earlier)[-1][:_NOUN_LENGTH] if is_item else ""


def _context(figure: Figure, unit_end: int) -> str:
    """The words that say what a figure counts: its clause, with the number and any aside cut out."""
    unit, noun = figure.tail[:unit_end], _ASIDE.sub("", NEXT_ITEM.split(figure.tail[unit_end:])[0])
    if not _CHINESE.search(figure.lead + figure.tail):
        return f"{NEXT_ITEM.split(figure.lead)[-1]} {unit}{noun}"
    return _ASIDE.sub("", figure.lead) + unit + noun[: 1 if figure.runs_on else _NOUN_LENGTH]


_MEASURES = {
    field: Measure(field) for field in ("area_m2", "collection_size", "staff_count", "branch_count", "yearly_visitors")
}


def find_quantities(body: Passage) -> dict[str, Fact | None]:
    figures = list(present_figures(body))
    readings = {
        field: [reading for figure in figures if (reading := measure.read(figure, body))]
        for field, measure in _MEASURES.items()
    }
    readings["area_m2"] = _own_areas(readings["area_m2"], body)
    return {field: _best(found) for field, found in readings.items()}


def _own_areas(areas: list[Reading], body: Passage) -> list[Reading]:
    """In a shared complex, the venue's own part and not the whole."""
    own = [area for area in areas if _OWN_PART.search(area.figure.lead) and _SHARED_SITE.search(area.figure.earlier)]
    is_itself_a_centre = not _OWN_PART.search(body.text)
    return own or [area for area in areas if is_itself_a_centre or not _SHARED_SITE.search(area.figure.lead)]


def _best(readings: list[Reading]) -> Fact | None:
    """The largest under the best label, as parts and earlier counts are smaller; of its statements, the most exact."""
    if not readings:
        return None
    tier = min(reading.tier for reading in readings)
    facts = [reading.fact for reading in readings if reading.tier == tier]
    largest = max(float(fact.value) for fact in facts)
    return max((fact for fact in facts if float(fact.value) >= _SAME_FIGURE * largest), key=_exactness)


def _exactness(fact: Fact) -> tuple[bool, float]:
    value = float(fact.value)
    return value > 1000 and value % 100 != 0, value
