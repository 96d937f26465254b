"""Whether a text is about an event at all, and whether it looks forward or back."""

from datetime import date, datetime
from typing import Literal

from caifeng.extract.events.kinds import ITSELF, hints, nouns
from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import QUOTED, SENTENCE_END, Passage, first

LEAD = 400  # characters within which prose has said what it is about
_WHEN = r"\d ?[日号]|\d:\d\d|[点时]半|[周期][一二三四五六日末]|<day.*>|近日|日前|day\b|\d ?[ap]\.?m|[A-Z][a-z]{2,8} \d"
_EXHIBITION = r"本(?:次?展览|陈列|展(?=[以共由分将通]))|此次(?:展览|特展|展出)|该(?:展览|陈列)|展览(?:共|分为|展出|以|通过|精选|汇集)|陈列(?:分为|以|展出)|[Tt]his exhibition"
# Cheap enough to run on every article before its labels are read.
_PLAUSIBLE_KEY = r"[时日展地]\s{0,8}[间期点][^\w，。]|[⏰📅📍]|(?:When|Date|Time|WHEN|DATE|TIME)s?\W"


def is_ruled_out(title: Passage, lead: Passage) -> bool:
    """Whether the headline, or without one the first sentence, is about a closure, a tender or office business."""
    headline = title or lead.before(SENTENCE_END)
    headline = headline.blank(headline.find_all(QUOTED))
    named = [kind.passage for kind in nouns(headline)]
    if never := list(headline.find_all("<subject.never>")):
        # 获奖作品展 and 借阅技巧讲座 are events: the last noun of a headline is what it is about.
        return not (named and named[-1].start >= never[-1].end and not headline.search("<subject.honours>"))
    return bool(title and not named and headline.search("<subject.business>"))


def is_worth_reading(title: Passage, lead: Passage, text: str) -> bool:
    if _names_event(title) or title.search("<subject.programmes>") or title.words.pattern(_PLAUSIBLE_KEY).search(text):
        return True
    return _tells_of_event(lead)


def is_event(part: Part) -> bool:
    lead = part.body.cut(0, LEAD)
    return _is_labelled_event(part, lead) or _is_headlined_event(part, lead) or _tells_of_event(lead)


def _names_event(title: Passage) -> bool:
    return bool(first(nouns(title)) or title.search("<subject.events>"))


def _is_labelled_event(part: Part, lead: Passage) -> bool:
    labels = [
        label
        for label in part.labelled(
            "time", "new_time", "place", "presenter", "topic", "organizer", "capacity", "audience"
        )
    ]
    fields = {label.field for label in labels}
    if not fields & {"time", "new_time", "place"}:
        return False
    keys = [label.key for label in labels if label.field in ("time", "place")]
    if any(_names_event(key) or first(hints(key)) for key in keys):
        return True
    if len(fields) < 2:
        return False
    return bool(
        fields & {"presenter", "capacity"}
        or _names_event(part.heading)
        or first(hints(part.heading))
        or _names_event(lead)
        or len(fields) > 2
    )


def _is_headlined_event(part: Part, lead: Passage) -> bool:
    """A headline that names an event, borne out by the text: an essay on 培训 has no day and nothing is held."""
    title = part.heading
    kinds = list(nouns(title))
    if not kinds and not title.search("<subject.events>"):
        return False
    if not kinds:
        return bool(
            lead.search(_WHEN) and (lead.search("<verb.happens>|<verb.hosts>|<signup.verbs>") or first(nouns(lead)))
        )
    if kinds[-1].value == "exhibition" or title.search("<verb.happens>|<verb.hosts>|<name.closers>\\W?\\Z"):
        return True
    is_named = len(title.between(kinds[-1].passage.end, title.end).before(QUOTED).strip(" :0123456789()")) <= 4
    opening = part.body.cut(0, 4 * LEAD)
    cues = sum(bool(opening.search(cue)) for cue in (_WHEN, "<verb.happens>|<verb.hosts>", "<signup.verbs>", ITSELF))
    return cues >= (1 if is_named else 2) and bool(is_named or opening.search(_WHEN))


def _tells_of_event(lead: Passage) -> bool:
    """A sentence near the start that has a day, an event and its taking place."""
    if lead.search(_EXHIBITION):
        return True
    return any(
        sentence.search(_WHEN)
        and (
            first(nouns(sentence))
            or sentence.search(rf"{QUOTED}\w{{0,8}}<subject.events>|<verb.presents>{QUOTED}|为题")
        )
        and not sentence.search("<subject.meetings>")
        for sentence in lead.split(SENTENCE_END)
        if sentence.search("<verb.happens>|<verb.hosts>|<verb.invites>")
    )


def find_stage(part: Part, start: date | None) -> Literal["announced", "reported"]:
    today = part.calendar.today
    day = start.date() if isinstance(start, datetime) else start
    if day and today and day > today:
        return "announced"
    back, forward = (_votes(part, f"<stage.{stage}>") for stage in ("reported", "announced"))
    if first(part.labelled("time")):
        forward += 2
    elif (day and today and day < today) or part.heading.search("<verb.happens>"):
        back += 2
    return "reported" if back > forward else "announced"


def _votes(part: Part, words: str) -> int:
    return 3 * bool(part.heading.search(words)) + len({word.text for word in part.prose.find_all(words)})


def may_be_programme(part: Part) -> bool:
    return _names_event(part.heading) or bool(
        part.heading.search("<subject.programmes>") and first(nouns(part.body.cut(0, LEAD)))
    )
