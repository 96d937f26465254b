"""Records' tone, and the user's corrections, which decide for their own records and teach a model about the rest."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import cast, get_args

from django.db import transaction
from django.db.models import Count, Max

from caifeng.store.bulk import chunks
from caifeng.store.models import Analysis, Fitted, Pending, Record, ToneCorrection
from caifeng.store.pending import Step, catch_up, refit, stamp_of
from caifeng.store.texts import Text, article_of, text_of, texts_of
from caifeng.text.tone import Label, Tone, ToneModel, learn_tone, tone
from caifeng.text.tone.learning import MAX_CORRECTIONS
from caifeng.text.words import MAX_CHARACTERS

TONES: tuple[Label, ...] = get_args(Label)


@dataclass(frozen=True, slots=True)
class Reading:
    label: str
    is_corrected: bool
    score: float
    words: list[tuple[str, float]]  # those that decided it, with their weights, the weightiest first


def tone_of(record: Record) -> Reading:
    text = text_of(article_of(record))
    catch_up(TONE, [text.id])
    read = tone(text.whole, _model())
    corrected = _corrections([text.id]).get(text.id)
    return Reading(corrected or read.label, corrected is not None, read.score, _deciding_words(read))


@transaction.atomic
def correct_tone(records: Iterable[Record], label: Label | None) -> None:
    """None withdraws the correction."""
    for record in map(article_of, records):
        ToneCorrection.objects.filter(record=record).delete()
        if label:
            ToneCorrection.objects.create(record=record, tone=label)
            Analysis.objects.filter(record=record).update(tone=label)
        Pending.objects.filter(step="tone", record=record).delete()
        Pending.objects.create(step="tone", record=record)


def _deciding_words(read: Tone) -> list[tuple[str, float]]:
    weights: dict[str, float] = defaultdict(float)
    for cue in read.cues:
        weights[cue.text] += cue.weight
    return sorted(((word, round(weight, 2)) for word, weight in weights.items()), key=lambda pair: -abs(pair[1]))


def _train() -> None:
    # A changed correction is a new row, so these two numbers change with any change.
    totals = ToneCorrection.objects.aggregate(count=Count("id"), last=Max("id"))
    stamp = f"{totals['count']}/{totals['last']}" if totals["count"] else ""
    if stamp != stamp_of("tone"):
        refit("tone", stamp, (learn_tone(_lessons()) if stamp else ToneModel({})).to_data())


def _lessons() -> list[tuple[str, Label]]:
    labels = dict(ToneCorrection.objects.order_by("-id").values_list("record_id", "tone")[:MAX_CORRECTIONS])
    texts = (text for chunk in chunks(sorted(labels)) for text in texts_of(chunk))
    return [(text.whole[:MAX_CHARACTERS], cast(Label, labels[text.id])) for text in texts]


def _model() -> ToneModel | None:
    fitted = Fitted.objects.filter(name="tone").exclude(stamp="").first()
    return ToneModel.from_data(fitted.data) if fitted else None


def _corrections(ids: Iterable[int]) -> dict[int, str]:
    return dict(ToneCorrection.objects.filter(record__in=ids).values_list("record_id", "tone"))


def _labels(texts: list[Text]) -> dict[int, str]:
    model, corrected = _model(), _corrections([text.id for text in texts])
    return {text.id: corrected.get(text.id) or tone(text.whole, model).label for text in texts}


def _save(labels: dict[int, str]) -> None:
    for label in set(labels.values()):
        Analysis.objects.filter(pk__in=[pk for pk in labels if labels[pk] == label]).update(tone=label)


TONE = Step("tone", _labels, _save, prepare=_train)
