"""Keywords of a record, a run or any selection, and a record's summary."""

from django.db.models import Q, QuerySet

from caifeng.store.glossary import glossary_stamp, load_glossary
from caifeng.store.models import Analysis, Record, Run, Source
from caifeng.store.pending import Step, refit, stamp_of
from caifeng.store.texts import Text, article_of, text_of, texts_of
from caifeng.text.keyphrases import Method, common_keywords, keywords, weighted_keywords
from caifeng.text.summaries import summary
from caifeng.text.vectors import Frequencies, spread
from caifeng.text.words import content_words

KEPT = 12  # keywords of each record, which hot words are counted from
SAMPLE_SIZE = 300  # records enough to tell what a larger selection is about

Pairs = list[list[str]]


def keywords_of(record: Record, count: int = 8, method: Method = "salience") -> list[str]:
    text = text_of(article_of(record))
    return keywords(text.content, text.title, count, method=method, glossary=load_glossary())


def summary_of(record: Record, length: int = 200) -> str:
    text = text_of(record)
    return summary(text.body or text.attached, text.title, length, glossary=load_glossary())


def shared_keywords(rows: QuerySet[Record], count: int = 10, method: Method = "salience") -> list[str]:
    ids, glossary = sorted(rows.values_list("id", flat=True)), load_glossary()
    texts = texts_of(ids[at] for at in spread(len(ids), SAMPLE_SIZE))
    frequencies = Frequencies.of(content_words(text.whole, glossary) for text in texts)
    pairs = ((text.title, text.content) for text in texts)
    return common_keywords(pairs, count, method=method, glossary=glossary, frequencies=frequencies)


def brought_by(run: Run) -> Q:
    """Picks the records that a run added or changed, as for `shared_keywords`."""
    return Q(first_run=run) | Q(changed_run=run)


def last_fruitful_run(source: Source) -> Run | None:
    records = Record.objects.filter(source=source)
    runs = source.runs.filter(Q(pk__in=records.values("first_run")) | Q(pk__in=records.values("changed_run")))
    return runs.order_by("id").last()


def _follow_glossary() -> None:
    if (stamp := glossary_stamp(load_glossary())) != stamp_of("keywords"):
        refit("keywords", stamp, {})


def _find(texts: list[Text]) -> dict[int, Pairs]:
    glossary = load_glossary()
    found = {text.id: weighted_keywords(text.content, text.title, KEPT, glossary=glossary) for text in texts}
    return {pk: [[keyword.text, keyword.key] for keyword in own] for pk, own in found.items()}


def _save(found: dict[int, Pairs]) -> None:
    Analysis.objects.bulk_update([Analysis(pk=pk, keywords=pairs) for pk, pairs in found.items()], ["keywords"])


KEYWORDS = Step("keywords", _find, _save, prepare=_follow_glossary)
