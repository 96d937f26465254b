"""An event's type."""

from collections import Counter
from collections.abc import Iterator
from typing import cast

from caifeng.extract.events.folding import squeeze
from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import HAN, QUOTED, Found, Passage, first
from caifeng.records import ActivityType

Kind = Found[ActivityType]
ITSELF = (
    r"(?:本次|此次|本期|本场|这次|本届|本|该|[Tt]his )(?:<type.*>|<subject.events>)|展览(?:共|分|以|将|通过|展出|由)"
)
_PHRASE_END = rf"(?!{HAN})|[在于的暨上]|<name.manner>|<name.closers>|<subject.events>"
_BEFORE_TOPIC = r"(?:第.{1,4}[期讲])? ?[:|】\]]"
_LEAD = 400


def nouns(passage: Passage) -> Iterator[Kind]:
    """The nouns for events in a passage, in order."""
    for noun in passage.find_all("<type.*>"):
        if not _is_lookalike(passage, noun):
            yield Found(cast(ActivityType, passage.words.meanings("type")[squeeze(noun.text)]), noun, "type_word")


def _is_lookalike(passage: Passage, noun: Passage) -> bool:
    around = passage.between(noun.start - 6, noun.end + 6)
    if any(_hides(word, noun) for word in around.find_all("<subject.lookalikes>")):
        return True
    following = passage.between(noun.end, noun.end + 8)
    is_class = around.search(r"[\d)]班")
    return len(noun) == 1 and bool(not following.match(_PHRASE_END) or noun.start == passage.start or is_class)


def _hides(lookalike: Passage, noun: Passage) -> bool:
    """陈列馆 hides 陈列, and 展区 hides the 个展 of 四个展区. 上课 does not hide the 课程 of 线上课程."""
    return lookalike.start < noun.end <= lookalike.end and (lookalike.start <= noun.start or lookalike.end > noun.end)


def is_sure(kind: Kind, sentence: Passage) -> bool:
    """班 and 课 are a school's every day, and 电影 is in all news of films."""
    if kind.passage.fullmatch("<subject.films>"):
        return bool(sentence.search("<verb.shows>"))
    return len(kind.passage) > 1 or kind.value != "training"


def hints(passage: Passage) -> Iterator[Kind]:
    for word in passage.find_all("<hint.*>"):
        yield Found(cast(ActivityType, passage.words.meanings("hint")[squeeze(word.text)]), word, "type_hint")


def _head_noun(phrase: Passage) -> Iterator[Kind]:
    """The noun that says what a phrase names: the last, and one outside quotes before one inside."""
    outside = list(nouns(phrase.masked()))
    # In 讲座：如何看展览, what follows the colon is only a topic.
    talks = (kind for kind in outside if kind.value == "lecture" and not kind.passage.fullmatch("<subject.formats>"))
    if not phrase.search(r"<type.reading>\Z"):
        yield from (kind for kind in talks if phrase.between(kind.passage.end, phrase.end).match(_BEFORE_TOPIC))
    yield from reversed(outside or list(nouns(phrase.blank(phrase.find_all(r"《[^《》]{1,80}》(?!\Z)")))))


def stated_type(part: Part, name: Passage | None) -> Kind | None:
    """The type that an event's labels or heading state."""
    by_keys = list(_by_keys(part))
    kind = first(
        (kind for value in part.values("type") for kind in _head_noun(value)),
        # The title of a lecture or a film may mention anything, so its keys speak first.
        (kind for kind in by_keys[:1] if kind.value in ("lecture", "screening")),
        _head_noun(part.heading),
        _head_noun(name) if name and not any(part.labelled("topic")) else (),
        by_keys,
    )
    return _refined(kind, part) if kind else None


def _by_keys(part: Part) -> Iterator[Kind]:
    """Keys such as 展览时间 and 报告题目, but not a room's: 展厅 may hold a talk."""
    for label in part.labels:
        if label.field in ("time", "place", "name", "topic") and not label.key.match(r"\W?(?:展厅|剧场|[A-Za-z]+ ?:)"):
            yield from (*nouns(label.key), *hints(label.key))


def _refined(kind: Kind, part: Part) -> Kind:
    """分享会 and 课堂 name a format: the words beside them tell a book talk or a craft from the rest."""
    if kind.passage.fullmatch("<subject.formats>"):
        noun = kind.passage
        beside = (
            part.heading if part.heading.holds(noun) and noun.where == part.heading.where else part.body.lead_in(noun)
        )
        others = (hint for hint in hints(beside) if not noun.holds(hint.passage))
        return first(hint for hint in others if hint.value in ("reading", "workshop")) or kind
    return kind


def guess_type(part: Part, column: Passage) -> Kind | None:
    """The type that the prose, the column or weaker words suggest."""
    lead = part.prose.cut(0, _LEAD)
    verbs = (verb for verb in part.prose.find_all("<verb.presents>") if part.prose.lead_out(verb).match(QUOTED))
    return first(
        (_refined(kind, part) for sentence in part.key_sentences[:1] for kind in _head_noun(sentence)),
        (kind for phrase in part.prose.find_all(ITSELF) for kind in nouns(phrase)),
        reversed(list(hints(part.heading))),
        (Found(kind.value, column, "column") for kind in (*_head_noun(column), *hints(column))),
        (kind for verb in verbs for kind in hints(verb)),
        (kind for verb in lead.find_all(r"(观看)\w{0,6}《") for kind in hints(verb)),
        (kind for label in part.labels for kind in nouns(label.key)),
        (kind for word in lead.find_all("为题|题为") for kind in hints(word)),
        (kind for label in part.labelled("presenter") for kind in hints(label.key)),
        _commonest([*nouns(lead), *hints(lead)]),
        _told(lead),
    )


def _told(lead: Passage) -> Iterator[Kind]:
    """讲 is too common to be a hint, except before a topic."""
    for verb in lead.find_all(f"(讲)了?{QUOTED}"):
        yield Found("lecture", verb, "type_hint")


def _commonest(kinds: list[Kind]) -> Iterator[Kind]:
    """The type with the most votes, unless all it has is one weak word. Those for exhibitions are seldom idle."""
    votes = Counter(kind.value for kind in kinds for _ in range(2 if kind.rule == "type_word" else 1))
    for value, count in votes.most_common(1):
        yield from (kind for kind in kinds if kind.value == value and (count > 1 or value == "exhibition"))
