"""What a topic would hold, before it is saved. It is learned just as a saved one is. Importing this loads numpy."""

from dataclasses import asdict, dataclass
from functools import lru_cache
from threading import Lock, Timer
from typing import Any

from django.db.models import Count, Max

from caifeng.store.bulk import chunks
from caifeng.store.matching import Judge, Sample, explain_by, fitted_space, learn
from caifeng.store.models import Record, Topic, User
from caifeng.store.models.analysis import Study
from caifeng.store.pending import take_in
from caifeng.store.ranking import Ranked, shown_records
from caifeng.store.studies import ask
from caifeng.store.texts import text_of
from caifeng.store.topics import LOWEST_THRESHOLD
from caifeng.text.topics import SAMPLE_SIZE
from caifeng.text.topics.space import Placed, Space

_BEST = 10  # records shown from the top
NEAR = 6  # and on each side of the threshold

_KEEP_SECONDS = 600  # a sample takes seconds to read, and tens of megabytes to hold
_reading = Lock()


@dataclass(frozen=True, slots=True)
class Draft:
    keywords: list[str]
    must: list[str]
    must_not: list[str]
    sources: list[int]
    marks: list[tuple[int, bool]]  # the latest last


@dataclass(frozen=True, slots=True)
class Preview:
    count: int  # that it would hold
    read: int  # if fewer than `total`, the count is an estimate
    total: int
    best: list[Ranked]
    between: int  # records left out of the list, between the best and the last
    last: list[Ranked]
    missed: list[Ranked]
    refused: list[Ranked]  # the latest that are marked not relevant

    @property
    def is_estimate(self) -> bool:
        return self.read < self.total


def start_trial(editor: str, draft: Draft, user: User) -> Study:
    """It replaces the last one from the same open editor."""
    Study.objects.filter(kind="trial", key=editor, user=user).delete()
    return ask("trial", editor, asdict(draft), user)


def carry_out(study: Study) -> dict[str, Any]:
    draft, marks = Draft(**study.question), dict(study.question["marks"])
    space, sample, placed = _prepared()
    found = sample.mentioning(draft.keywords or draft.must)
    placed = placed | {pk: space.place(bag) for pk, bag in sample.more_of(found).items()}
    topic = Topic(keywords=draft.keywords, must=draft.must, must_not=draft.must_not)
    judge = Judge(0, learn(topic, marks, list(placed.values()), space), set(draft.sources) or None, marks)
    weights = _weights(set(placed), found, len(sample.ids)) | dict.fromkeys(marks, 1)
    sources = _sources_of(list(weights))
    scores = {pk: float(marks[pk]) if pk in marks else judge.score(pk, sources[pk], placed[pk]) for pk in sources}
    ranked = sorted(((round(float(score), 4), pk) for pk, score in scores.items()), reverse=True)
    kept = [(pk, score, weights[pk]) for score, pk in ranked if score >= LOWEST_THRESHOLD]
    return {"model": judge.model.to_data(), "scores": kept, "read": len(placed), "total": len(sample.ids)}


def preview(study: Study, threshold: float) -> Preview:
    """Of a trial that has its answer. Only this step depends on the threshold, and it is quick."""
    assert study.answer
    scores = {pk: score for pk, score, _ in study.answer["scores"]}
    above = [pk for pk in scores if scores[pk] >= threshold]
    marks = dict(study.question["marks"])
    unwanted = [pk for pk in reversed(marks) if not marks[pk]]
    parts = above[:_BEST], above[_BEST:][-NEAR:], list(scores)[len(above) :][:NEAR], unwanted[:NEAR]
    records = shown_records([pk for part in parts for pk in part])
    words = explain_by(study.answer["model"], [text_of(record) for record in records.values()])
    best, last, missed, refused = (
        [Ranked(records[pk], Topic(), scores.get(pk, 0), words[pk], pk in marks) for pk in part if pk in records]
        for part in parts
    )
    count = round(sum(weight for _, score, weight in study.answer["scores"] if score >= threshold))
    between = count - len(best) - len(last) if above[_BEST + NEAR :] else 0
    return Preview(count, study.answer["read"], study.answer["total"], best, between, last, missed, refused)


def _prepared() -> tuple[Space, Sample, dict[int, Placed]]:
    """A small collection is read again whenever it changes; a sample of a large one stays good for a while."""
    with _reading:
        take_in()
        state = Record.objects.exclude(kind="activity").aggregate(count=Count("id"))
        version = (*state.values(), *Record.objects.aggregate(Max("updated")).values())
        space = fitted_space()
        return space, *_placed(space, version if state["count"] <= SAMPLE_SIZE else None)


@lru_cache(maxsize=1)
def _placed(space: Space, version: object) -> tuple[Sample, dict[int, Placed]]:
    release = Timer(_KEEP_SECONDS, _placed.cache_clear)
    release.daemon = True
    release.start()
    sample = Sample(space.glossary)
    return sample, {pk: space.place(bag) for pk, bag in sample.bags.items()}


def _weights(read: set[int], found: set[int], total: int) -> dict[int, float]:
    """How many records each that was read stands for. Those with a keyword are read more densely than the rest."""
    strata = ((read & found, len(found)), (read - found, total - len(found)))
    return {pk: round(size / len(ids), 3) for ids, size in strata for pk in ids}


def _sources_of(ids: list[int]) -> dict[int, int]:
    listed = Record.objects.filter(deleted=None, same_as=None).values_list("id", "source_id")
    return {pk: source for chunk in chunks(ids, 900) for pk, source in listed.filter(pk__in=chunk)}
