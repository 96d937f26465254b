"""Whether a text is about an event at all."""

from caifeng.extract.events.kinds import ITSELF, hints, is_sure, nouns
from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import QUOTED, SENTENCE_END, Passage, first
from caifeng.extract.events.signs import CLOCK, add_up_to_event

LEAD = 400  # characters within which prose has said what it is about
_WHEN = (
    r"\d ?[日号](?![文令])|\d:\d\d|\d点|[点时]半|月[一二三四五六七八九十]{1,3}日"
    r"|[周期][一二三四五六日末]|<day.*>|近日|日前|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
    r"|\d ?[ap]\.?m|[JFMASOND][a-z]{2,8} \d\d?\b|\d [JFMASOND][a-z]{2,8}\b"
)
_HELD = "<verb.happens>|<verb.hosts>|<verb.invites>"
_ON_SHOW = (
    r"(?:(?<!基)本次?|此次|这次|该|整个)(?:展览|特展|陈列|展出|展厅|[画大联巡]展)|[本该]展[以共由分将通是]"
    r"|(?:展览|陈列)(?:共|分为|展出|以|通过|精选|汇集)|[Tt]his exhibition|是\w{0,8}(?:基本|常设|专题)(?:陈列|展览)"
)
_QUOTED_EVENT = (
    rf"{QUOTED}\w{{0,8}}<subject.events>|(?:<verb.presents>|观看\w{{0,6}}){QUOTED}|为题|{QUOTED}的?\w{{0,4}}报告"
)
# Cheap enough to run over every article, before its text is folded or its labels read.
_PLAUSIBLE_KEY = (
    r"[时時日展地]\s{0,8}[间間期点點](?:\s{0,3}(?:[\t\n丨]|[^\w\s，。、；,”])|\s{1,3}\d)"
    r"|时间20\d\d"
    r"|[⏰📅📍]|(?:人数|名额|费用|主演|主讲|讲人|告人)[：:】]|When\W|(?:Dates?|Time)(?:[:\t\n]| \|| [A-Z\d])|WHEN|DATE"
)
_AFTER_NAME = (
    rf"\W{{0,3}}(?:$|{QUOTED}|[在于暨第的\d(:|—-]|<name.manner>|<name.closers>|<subject.events>|\w{{2,3}}站|走进)| "
)
# A first line that is only a day and its hours, as a calendar's page of an event has.
_DAY_AND_HOURS = (
    r"(?:[A-Z][a-z]+,? )?(?:\d\d?(?:st|nd|rd|th)? [A-Z][a-z]+|[A-Z][a-z]+ \d\d?)(?:,? \d{4})?\W{1,3}"
    r"(?i:[\d:.]+ ?(?:[ap]m)? ?(?:-|to| ) ?[\d:.]+ ?[ap]m)$"
)
_LONGEST_BARE_TITLE = 24
_CORE_FIELDS = ("time", "new_time", "place", "presenter", "topic", "organizer", "capacity", "audience")


def is_ruled_out(title: Passage, lead: Passage) -> bool:
    """Whether the text is a closure, a tender, a rule or office business, by its headline or its first sentence."""
    headline = (title or _opening(lead)).masked()
    last_noun = max((kind.passage.end for kind in nouns(headline)), default=-1)
    if headline.search("<subject.never>") or title.search(r"。.|\A[A-Z]-?\d+[. ]?\w{8}"):  # the latter is a clause
        return True
    # 获奖作品展 and 借阅技巧讲座 are events: a headline is about its last noun.
    if any(word.end > last_noun for word in headline.find_all("<subject.paperwork>")):
        return not _has_own_topic(title, lead)
    if title and last_noun < 0 and (headline.search("<subject.business>") or _opens_as_paperwork(title, lead)):
        return not _has_own_topic(title, lead)
    return len({word.text for word in lead.find_all("<subject.dealings>")}) > 1


def _opening(lead: Passage) -> Passage:
    """What stands in for a missing headline: the first sentence, up to the clause in which something is held."""
    sentence = lead.before(SENTENCE_END)
    verb = sentence.find("<verb.happens>")
    return sentence.between(0, sentence.lead_out(verb).end) if verb and first(nouns(sentence)) else sentence


def _opens_as_paperwork(title: Passage, lead: Passage) -> bool:
    """A venue's own page, a numbered clause, or a body that starts with a heading such as 某某方案."""
    is_venue = title.fullmatch(r"\w{2,20}[馆院]") and not title.search(f"{_HELD}|<place.arrivals>")
    return bool(is_venue or title.match(r"\d\d?\.\D") or lead.match(r"\w{0,30}<subject.paperwork>\n"))


def _has_own_topic(title: Passage, lead: Passage) -> bool:
    """A lecture may be on anything, such as 劳动合同的若干规定."""
    return bool(lead.search(r"(?:[主报演]\s*[讲告]\s*(?:人|嘉宾)|Speaker)\W")) and not title.search("闭馆|名单|公示")


def is_worth_reading(title: Passage, lead: Passage, text: str) -> bool:
    has_key = title.words.pattern(_PLAUSIBLE_KEY).search
    is_promised = _names_event(title) or title.search("<subject.programmes>") or has_key(text)
    return bool(is_promised or _opens_as_event(title, lead))


def is_event(part: Part) -> bool:
    lead = part.body.cut(0, LEAD)
    return _is_labelled_event(part, lead) or _is_headlined_event(part) or _opens_as_event(part.heading, lead)


def _opens_as_event(title: Passage, lead: Passage) -> bool:
    if lead.match(_DAY_AND_HOURS):
        return True
    return _tells_of_event(lead) or _describes_exhibits(title, lead) or add_up_to_event(title, lead)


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
        return _is_offer(part)
    is_timed, is_early = bool(fields & {"time", "new_time"}), keys[0].start < LEAD
    if any(map(_suggests_event, keys)):
        return is_early or _suggests_event(part.heading) or (is_timed and len(fields) > 1)
    if len(fields) == 1:
        return is_timed and is_early and _suggests_event(part.heading)
    if "presenter" in fields or (is_timed and (fields & {"capacity", "topic"} or _suggests_event(part.heading))):
        return True
    return is_timed and is_early and (len(fields) > 2 or bool(first(nouns(lead))))


def _is_offer(part: Part) -> bool:
    """With no time or place: two terms of an offer to the public, or a presenter and a key such as 演出时长."""
    if any(part.labelled("topic")) and any(part.labelled("presenter")):
        return True
    terms = {label.field for label in part.labelled("capacity", "fee", "presenter")}
    is_typed = any(first(nouns(label.key)) for label in part.labels)
    return len(terms) > 1 or (
        "presenter" in terms and is_typed and not part.body.cut(0, LEAD).search("<subject.films>")
    )


def _suggests_event(passage: Passage) -> bool:
    return _names_event(passage) or bool(first(hints(passage)))


def _is_headlined_event(part: Part) -> bool:
    """A headline that names an event, borne out by the text: an essay on 培训 has no day and nothing is held."""
    title, opening = part.heading, part.body.cut(0, 4 * LEAD)
    last = first(reversed(list(nouns(title))))
    if not last or not title.between(last.passage.end, title.end).match(_AFTER_NAME):
        return _names_event(title) and _is_held_on_a_day(opening.cut(0, LEAD))
    if last.value == "exhibition" or title.search(rf"{_HELD}|<name.closers>\W?\Z") or not opening.strip():
        return True
    if last.value in ("training", "screening"):  # as often a school's daily work, or a film review
        return _is_held_on_a_day(opening) or bool(opening.search("<signup.verbs>")) or _has_place_and_hour(part)
    if last.value == "performance" and opening.search("<type.performance>|<hint.performance>"):
        return True
    return bool(opening.search(rf"{_WHEN}|{_HELD}|<signup.verbs>|{ITSELF}"))


def _has_place_and_hour(part: Part) -> bool:
    return any(part.labelled("place")) and bool(part.prose.search(CLOCK))


def _is_held_on_a_day(text: Passage) -> bool:
    if not text.search(_WHEN):
        return False
    sentences = (sentence for sentence in text.split(SENTENCE_END) if sentence.search(_WHEN))
    is_told = any(
        (_names_event(sentence) or sentence.search(QUOTED)) and sentence.search(f"{_HELD}|在") for sentence in sentences
    )
    return is_told or bool(text.search("<signup.verbs>") and text.search(CLOCK))


def _tells_of_event(lead: Passage) -> bool:
    """Prose that describes an exhibition, or has a sentence with a day, an event and its taking place."""
    if lead.search(_ON_SHOW):
        return True
    return bool(lead.search(_WHEN)) and any(map(_tells, _dated_sentences(lead)))


def _dated_sentences(lead: Passage) -> list[Passage]:
    """A report that opens with its day may go on to the event in its second sentence."""
    sentences = lead.split(SENTENCE_END)
    is_report = lead.search(r"^ *(?:20\d\d年)?\d\d?月\d\d?[日号]") and not lead.search(
        "<subject.meetings>|<subject.business>"
    )
    return [
        sentence for index, sentence in enumerate(sentences) if sentence.search(_WHEN) or (is_report and index == 1)
    ]


def _describes_exhibits(title: Passage, lead: Passage) -> bool:
    """An exhibition's own page may have only a poetic title, and no date."""
    if (
        not 0 < len(title) <= _LONGEST_BARE_TITLE
        or len({word.text for word in lead.find_all("<subject.exhibits>")}) < 2
    ):
        return False
    return not lead.search("<subject.meetings>|<verb.says>")


def _tells(sentence: Passage) -> bool:
    if sentence.search("<subject.meetings>"):
        return False
    is_for_public = sentence.search("<subject.public>") and sentence.search(r"(?:在|来到)\w{2,16}[厅室馆场]")
    if is_for_public and first(nouns(sentence), hints(sentence), sentence.find_all(f"讲了?{QUOTED}")):
        return True
    verbs = (verb for verb in sentence.find_all(_HELD) if not verb.fullmatch("<verb.loose>"))
    if not (first(verbs) or sentence.search("为题|[作做](?:[了“《]|题为)|走进")):
        return False
    return any(is_sure(kind, sentence) for kind in nouns(sentence)) or bool(sentence.search(_QUOTED_EVENT))
