"""Where an event is held."""

from collections.abc import Iterator

from caifeng.extract.events.labels import Label
from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import Found, Passage, first, verbatim
from caifeng.extract.events.periods import read_periods

_WORD = r"[^\s，,。；;！!？?:“”《》在的了将为]"
_ROOM = r"(?:[A-Za-z]?-?\d{1,4}[A-Za-z]?(?![\d月日年点:名位人余多场个]))?"
PLACE = rf"{_WORD}{{0,30}}<place.ends>{_ROOM}"
_LAZY_PLACE = rf"(?:{_WORD}|“\w{{1,10}}”){{1,30}}?"
_AT = r"(?:在(?<![旨正现存所实曾]在)|于(?<![由对关属位终至用业]于)|假座)"
_VERB = r"[内里]?(?:<name.manner>){0,2}(?:<verb.happens>|<verb.hosts>)"
_GOES_TO = r"(?:走进|来到|相聚|齐聚|相约|亮相|登陆|登台|登上|做客|前往|设在|到|来)了?"
_ENGLISH = r"\b(?:[Aa]t|[Ii]n) (?:the |our )?((?:[A-Z0-9][\w'’-]{0,20} ){0,5}(?=[A-Z])<place.english>(?: [A-Z]?\d{1,4}[A-Z]?| [A-Z]\b)?)"
_UNKNOWN_KEY = r" [^\s:\d]{2,6}:"


def find_place(part: Part) -> Found[str] | None:
    signals = (
        verbatim(map(_value, part.labelled("new_place")), "after_label"),
        verbatim(part.prose.find_all(rf"<time.moved>(?![^，。]{{0,6}}\d[月日:点])({PLACE})"), "rescheduled"),
        verbatim(map(_value, sorted(part.labelled("place"), key=_is_address)), "after_label"),
        verbatim(_beside_time(part), "beside_time"),
        verbatim(_stated(part.prose), "in_sentence"),
        verbatim(_held_at(part.key_sentences), "in_sentence"),
        verbatim(_mentioned(part.key_sentences), "in_sentence"),
        verbatim(_held_at([part.heading]), "in_title"),
        verbatim(_after_date(part), "beside_time"),
        verbatim(_mentioned(_dated_sentences(part)), "in_sentence"),
        verbatim(_online(part), "platform"),
        verbatim(map(_value, part.labelled("meeting_point")), "after_label"),
        verbatim(_as_subject(part), "in_sentence"),
        verbatim(part.prose.cut(0, 300).find_all(rf"位于(?:本馆)?({_WORD}{{0,20}}[厅层楼])"), "in_sentence"),
    )
    place = first(found for signal in signals for found in signal if not found.passage.fullmatch("<place.vague>"))
    return _narrowed(place, part) if place and place.rule in ("in_sentence", "in_title") else place


def _narrowed(place: Found[str], part: Part) -> Found[str]:
    """A report may name the building first and the room later."""
    mentions = _mentioned([sentence for sentence in part.sentences[:8] if place.passage.text in sentence.text])
    narrower = (
        other for other in mentions if other.text.startswith(place.passage.text) and len(other) > len(place.passage)
    )
    return first(verbatim(narrower, "in_sentence")) or place


def _is_address(label: Label) -> bool:
    """A street address gives way to a room."""
    return bool(label.key.search("地址|(?i:address)"))


def _value(label: Label) -> Passage:
    place = label.value.before(rf"[。；;\t]|{_UNKNOWN_KEY}| {{3,}}|，(?!{PLACE}\Z)|\((?:请|凭|需|如|限|可|免)").strip(
        " ，,.[]"
    )
    for line in list(label.lines())[1:2]:
        if place.end == label.value.end and len(line) <= 16 and line.fullmatch(PLACE) and line.search(r"[楼层厅室\d]"):
            return label.rest.between(place.start, line.end)
    return place


def _beside_time(part: Part) -> Iterator[Passage]:
    """What follows the time in `时间地点：5月1日 9:00，一楼大厅`."""
    for label in part.labelled("time"):
        for period in read_periods(label.value, part.calendar, labelled=True)[-1:]:
            rest = label.value.between(period.passage.end, label.value.end).strip(" ，,)@")
            if rest.fullmatch(PLACE) and not rest.search("<time.asides>"):
                yield rest


def _stated(prose: Passage) -> Iterator[Passage]:
    """地点仍为一楼展厅."""
    places = prose.find_all(rf"地点[仍均都还就]?(?:[为是在]|设在|定在|选在)({PLACE})")
    return (place for place in places if not prose.lead_in(place).search("<time.asides>|<time.former>"))


def _held_at(sentences: list[Passage]) -> Iterator[Passage]:
    """在…举行, whatever the place is called."""
    for sentence in sentences:
        for place in sentence.find_all(rf"{_AT}(?=({_LAZY_PLACE}){_VERB})"):
            if _is_place(place) and (len(place) <= 8 or place.search("<place.ends>")):
                yield place.find(rf"\A{PLACE}(?=[同与和给向对面]|组织)") or place
        yield from sentence.find_all(_ENGLISH)


def _mentioned(sentences: list[Passage]) -> Iterator[Passage]:
    """A place known by its last word, after 在 or 走进."""
    for sentence in sentences:
        for place in map(_trimmed, sentence.find_all(rf"(?:{_AT}|{_GOES_TO})(?=({PLACE}))")):
            if _is_place(place) and place.fullmatch(PLACE) and not _is_aside(sentence, place):
                yield place
        yield from sentence.find_all(_ENGLISH)


def _trimmed(place: Passage) -> Passage:
    """Without what is done there, which may itself end like a place: 在报告厅举办专场."""
    return place.before(
        "<verb.happens>|<verb.hosts>|<verb.attends>|<verb.presents>|参观|等[你您]|(?<=[厅室馆场心])[同与和给向做看听玩]"
    )


def _is_aside(sentence: Passage, place: Passage) -> bool:
    return bool(
        sentence.lead_out(place).match(".{0,4}<time.asides>") or sentence.lead_in(place).search("<time.asides>")
    )


def _is_place(place: Passage) -> bool:
    is_time = place.search(
        r"\d[月日年点时:]|[一二三四五六七八九十]月|(?:周|星期)[一二三四五六日末]|<day.*>|[上下]午|近[日期]"
    )
    is_abstract = place.search(r"(?:<place.abstract>|[中下上后前时们](?<![一二三四五六附线网馆门]\w))\Z|\A[自到了]")
    return len(place) > 1 and not is_time and not is_abstract


def _dated_sentences(part: Part) -> list[Passage]:
    starts = [period.passage.start for period in part.periods[:20]]
    return [sentence for sentence in part.sentences if any(sentence.start <= start < sentence.end for start in starts)]


def _online(part: Part) -> Iterator[Passage]:
    yield from part.prose.find_all(
        r"(?:通过|在|使用|登录|on |via )[^，。\n]{0,10}?(<place.online>)(?![^，。\n]{0,6}<signup.verbs>)"
    )
    yield from part.prose.find_all(r"(<place.online>) ?(?:ID|号|直播|[:(]|\d{3})")


def _after_date(part: Part) -> Iterator[Passage]:
    """Posters drop the preposition: 5月1日19:30 市民剧场."""
    for period in part.periods[:8]:
        rest = part.prose.between(period.passage.end, period.passage.end + 40)
        for place in rest.find_all(
            rf"\A\)?[ ，,@|\n]{{0,3}}({PLACE}(?: {PLACE}|\([^()\n]{{2,20}}\))?)(?=[，。！!\n ]|\Z)"
        ):
            if (
                _is_place(place)
                and len(_trimmed(place)) == len(place)
                and not place.search(rf"\A{_GOES_TO}|<time.asides>|<organizer.ourselves>|<type.*>\Z")
            ):
                yield place


def _as_subject(part: Part) -> Iterator[Passage]:
    """视听室放映…"""
    for sentence in part.key_sentences[:2]:
        yield from filter(
            _is_place, sentence.find_all(rf"(?:^|[，,])({_WORD}{{1,16}}(?:[厅室场]|中庭))(?:将|有|{_VERB})")
        )
