"""Whether a text is about an event at all, and whether it looks forward or back."""

from datetime import date, datetime
from typing import Literal

from caifeng.extract.events.kinds import ITSELF, hints, nouns
from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import QUOTED, SENTENCE_END, Passage, first

LEAD = 400  # characters within which prose has said what it is about
_WHEN = (
    r"\d ?[日号](?![文令])|\d:\d\d|\d点|[点时]半|月[一二三四五六七八九十]{1,3}日|[周期][一二三四五六日末]|<day.*>|近日|日前"
    r"|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|\d ?[ap]\.?m|[JFMASOND][a-z]{2,8} \d\d?\b|\d [JFMASOND][a-z]{2,8}\b"
)
_HELD = "<verb.happens>|<verb.hosts>|<verb.invites>"
_ON_SHOW = r"(?:本次?|此次|该)(?:展览|特展|陈列)|本展[以共由分将通]|(?:展览|陈列)(?:共|分为|展出|以|通过|精选|汇集)|[Tt]his exhibition"
_QUOTED_EVENT = rf"{QUOTED}\w{{0,8}}<subject.events>|<verb.presents>{QUOTED}|为题|题为"
# Cheap enough to run over every article, before its text is folded or its labels read.
_PLAUSIBLE_KEY = (
    r"[时時日展地]\s{0,8}[间間期点點]\s{0,3}[:：|｜丨】\t\n(（]|[⏰📅📍]|When\W|Dates?[:\t\n]|Time[:\t\n]|WHEN|DATE"
)
_CORE_FIELDS = ("time", "new_time", "place", "presenter", "topic", "organizer", "capacity", "audience")


def is_ruled_out(title: Passage, lead: Passage) -> bool:
    """Whether the text is a closure, a tender, a rule or office business, by its headline or its first sentence."""
    headline = title or lead.before(SENTENCE_END)
    headline = headline.masked()
    last_noun = max((kind.passage.end for kind in nouns(headline)), default=-1)
    if headline.search("<subject.never>") or title.search(r"。.|\A[A-Z]-?\d+[. ]?\w{8}"):  # the latter is a clause
        return True
    # 获奖作品展 and 借阅技巧讲座 are events: a headline is about its last noun.
    if any(word.end > last_noun for word in headline.find_all("<subject.paperwork>")):
        return not _has_own_topic(title, lead)
    if title and last_noun < 0 and (headline.search("<subject.business>") or _opens_as_paperwork(title, lead)):
        return not _has_own_topic(title, lead)
    return len({word.text for word in lead.find_all("<subject.dealings>")}) > 1


def _opens_as_paperwork(title: Passage, lead: Passage) -> bool:
    """A numbered clause, or a body that starts with a heading such as 某某方案."""
    return bool(title.match(r"\d\d?\.\D") or lead.match(r"\w{0,30}<subject.paperwork>\n"))


def _has_own_topic(title: Passage, lead: Passage) -> bool:
    """A lecture may be on anything, such as 劳动合同的若干规定."""
    return bool(lead.search(r"(?:[主报演]\s*[讲告]\s*(?:人|嘉宾)|Speaker)\W")) and not title.search("闭馆|名单|公示")


def is_worth_reading(title: Passage, lead: Passage, text: str) -> bool:
    has_key = title.words.pattern(_PLAUSIBLE_KEY).search
    return bool(_names_event(title) or title.search("<subject.programmes>") or has_key(text) or _tells_of_event(lead))


def is_event(part: Part) -> bool:
    lead = part.body.cut(0, LEAD)
    return _is_labelled_event(part, lead) or _is_headlined_event(part) or _tells_of_event(lead)


def may_be_programme(part: Part) -> bool:
    title = part.heading
    return bool(title.search("<subject.programmes>") and (_names_event(title) or first(nouns(part.body.cut(0, LEAD)))))


def _names_event(passage: Passage) -> bool:
    return bool(first(nouns(passage)) or passage.search("<subject.events>"))


def _is_labelled_event(part: Part, lead: Passage) -> bool:
    """A time or a place, under a key that names an event or in company that suggests one."""
    labels = [
        label for label in part.labelled(*_CORE_FIELDS) if label.field != "time" or label.value.search(rf"\d|{_WHEN}")
    ]
    fields = {label.field for label in labels}
    keys = [label.key for label in labels if label.field in ("time", "new_time", "place")]
    if not keys:
        return {"topic", "presenter"} <= fields
    is_suggested = _names_event(part.heading) or bool(first(hints(part.heading)))
    if any(_names_event(key) or first(hints(key)) for key in keys):
        return is_suggested or keys[0].start < LEAD or (len(fields) > 1 and "time" in fields)
    if len(fields) < 2 or not fields & {"time", "new_time", "presenter"}:
        return is_suggested and "time" in fields and keys[0].start < LEAD
    is_early = keys[0].start < LEAD
    return (
        bool(fields & {"presenter", "capacity", "topic"})
        or is_suggested
        or (is_early and (bool(first(nouns(lead))) or len(fields) > 2))
    )


def _is_headlined_event(part: Part) -> bool:
    """A headline that names an event, borne out by the text: an essay on 培训 has no day and nothing is held."""
    title, opening = part.heading, part.body.cut(0, 4 * LEAD)
    last = first(reversed(list(nouns(title))))
    if not last:
        return _names_event(title) and _is_held_on_a_day(opening.cut(0, LEAD))
    tail = title.between(last.passage.end, title.end)
    if not tail.match(
        rf"[^\w]{{0,3}}(?:$|{QUOTED}|[在于暨第\d(:|—-]|<name.manner>|<name.closers>|<subject.events>|\w{{2,3}}站|走进|的)| "
    ):
        return _is_held_on_a_day(opening.cut(0, LEAD))
    if last.value == "training" and not title.search("<verb.hosts>|<name.closers>"):  # also a school's daily work
        return _is_held_on_a_day(opening) or bool(opening.search("<signup.verbs>"))
    if last.value == "exhibition" or title.search(rf"{_HELD}|<name.closers>\W?\Z") or not opening.strip():
        return True
    return (
        bool(opening.search(rf"{_WHEN}|{_HELD}|<signup.verbs>|{ITSELF}"))
        and last.value != "screening"
        or _is_held_on_a_day(opening)
    )


def _is_held_on_a_day(text: Passage) -> bool:
    if not text.search(_WHEN):
        return False
    sentences = (sentence for sentence in text.split(SENTENCE_END) if sentence.search(_WHEN))
    is_told = any(_names_event(sentence) and sentence.search(f"{_HELD}|在") for sentence in sentences)
    return is_told or bool(text.search("<signup.verbs>") and text.search(r"\d:\d\d|\d点|[ap]\.?m"))


def _tells_of_event(lead: Passage) -> bool:
    """Prose that describes an exhibition, or has a sentence with a day, an event and its taking place."""
    if lead.search(_ON_SHOW):
        return True
    if not lead.search(_WHEN):
        return False
    return any(_tells(sentence) for sentence in lead.split(SENTENCE_END) if sentence.search(_WHEN))


def _tells(sentence: Passage) -> bool:
    if (
        sentence.search("<subject.public>")
        and sentence.search(r"在\w{2,16}[厅室馆场]")
        and first(nouns(sentence), hints(sentence))
    ):
        return True
    verbs = (verb for verb in sentence.find_all(_HELD) if not verb.fullmatch("<verb.loose>"))
    if not (first(verbs) or sentence.search("为题|题为|走进")) or sentence.search("<subject.meetings>"):
        return False
    return any(len(kind.passage) > 1 or kind.value != "training" for kind in nouns(sentence)) or bool(
        sentence.search(_QUOTED_EVENT)
    )


def find_stage(part: Part, start: date | None) -> Literal["announced", "reported"]:
    today = part.calendar.today
    day = start.date() if isinstance(start, datetime) else start
    if day and today and day > today:
        return "announced"
    back, forward = (_votes(part, f"<stage.{stage}>") for stage in ("reported", "announced"))
    is_past = bool(day and today and day < today)
    if first(part.labelled("time")):
        forward += 1 if is_past else 2
    elif is_past or part.heading.search("<verb.happens>"):
        back += 2
    return "reported" if back > forward else "announced"


def _votes(part: Part, words: str) -> int:
    return 3 * bool(part.heading.search(words)) + len({word.text for word in part.prose.find_all(words)})
