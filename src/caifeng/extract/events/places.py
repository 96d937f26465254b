"""Where an event is held."""

from collections.abc import Iterator

from caifeng.extract.events.labels import VALUE_END, Label
from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import Found, Passage, first, verbatim
from caifeng.extract.events.periods import read_periods

_WORD = r"[^\s，,。；;！!？?:“”\"《》在的了将为]"
_ROOM_NUMBER = r"(?:[A-Za-z]?-?\d{1,4}[A-Za-z]?(?![\d月日年点:名位人余多场个]))?"
PLACE = rf"{_WORD}{{0,30}}<place.ends>{_ROOM_NUMBER}"
_AT = r"(?:在(?<![旨正现存所实曾]在)|于(?<![由对关属位终至用业]于)|假座)"
_HELD = r"[内里]?<name.manner>{0,2}(?:<verb.happens>|<verb.hosts>)"
_HELD_AT = rf"{_AT}(?=((?:{_WORD}|“\w{{1,10}}”){{1,30}}?){_HELD})"
_IN_ENGLISH = (
    r"\b(?:[Aa]t|[Ii]n) (?:the |our )?"
    r"((?:[A-Z0-9][\w'’-]{0,20} ){0,5}(?=[A-Z])<place.english>(?: [A-Z]?\d{1,4}[A-Z]?| [A-Z]\b)?)"
)
_AFTER_DATE = rf"\A\)?[ ，,@|\n]{{0,3}}({PLACE}(?: {PLACE}|\([^()\n]{{2,20}}\))?)(?=[，。！!\n 里内]|\Z|(?<=[厅室庭]))"
_FLOOR_AND_ROOM = rf"(?:[市区县]\w\w馆)?负?[一二三四五六七八九\d][楼层]{_WORD}{{1,6}}?[厅室]"
_ONLINE = (
    r"(?:通过|在|使用|登录|on |via )[^，。\n]{0,10}?(<place.online>)(?![^，。\n]{0,6}<signup.verbs>)"
    r"|(<place.online>) ?(?:ID|号|直播|[:(]|\d{3})"
)
_LONGEST_PLACE = 50
_VALUE_END = rf"{VALUE_END}|20\d\d年|[；;\t]| {{3,}}|，(?!{PLACE}\Z)|\([请凭需如限可免雨若遇]"
# What is done at a place may itself end like one: 在报告厅举办专场.
_DEED = "<verb.happens>|<verb.hosts>|<verb.attends>|<verb.presents>|<verb.visits>|(?<=[厅室馆场心])[同与和给向做看听玩]"
_TIME = r"\d[月日年点时:]|[一二三四五六七八九十]月|(?:周|星期)[一二三四五六日末]|<day.*>|<time.loose>|[上下]午"
_ABSTRACT = r"(?:<place.abstract>|[中下上后前时们](?<![一二三四五六附线网馆门]\w))\Z|\A[自到了请]|<person.roles>\Z"


def find_place(part: Part) -> Found[str] | None:
    signals = (
        verbatim(map(_value, part.labelled("new_place")), "after_label"),
        verbatim(_moved_to(part.prose), "rescheduled"),
        verbatim(map(_value, sorted(part.labelled("place"), key=_is_address)), "after_label"),
        verbatim(_in_time_value(part), "beside_time"),
        verbatim(_stated(part.prose), "in_sentence"),
        verbatim(_held_at(part.key_sentences), "in_sentence"),
        verbatim(_mentioned(part.key_sentences), "in_sentence"),
        verbatim(_held_at([part.heading]), "in_title"),
        verbatim(_after_date(part), "beside_time"),
        verbatim(_in_dated_sentence(part), "in_sentence"),
        verbatim(part.prose.find_all(_ONLINE), "platform"),
        verbatim(map(_value, part.labelled("meeting_point")), "after_label"),
        verbatim(_as_subject(part), "in_sentence"),
        verbatim(_located(part.prose), "in_sentence"),
        verbatim(_floor_and_room(part.prose), "in_sentence"),
    )
    place = first(found for signal in signals for found in signal if not found.passage.fullmatch("<place.vague>"))
    return _narrowed(place, part) if place and place.rule in ("in_sentence", "in_title") else place


def _narrowed(place: Found[str], part: Part) -> Found[str]:
    """A report may name the building first and the room later."""
    building = place.passage.text
    mentions = _mentioned([sentence for sentence in part.sentences[:8] if building in sentence.text])
    rooms = (room for room in mentions if room.text.startswith(building) and room.text != building)
    return first(verbatim(rooms, "in_sentence")) or place


def _is_address(label: Label) -> bool:
    """A street address gives way to a room."""
    return bool(label.key.search("地址|(?i:address)"))


def _value(label: Label) -> Passage:
    """The value, with the room if that is on the next line."""
    place = _without_prose(label.value.before(_VALUE_END).strip(" ，,.[]"))
    for line in list(label.lines())[1:2]:
        if place.end == label.value.end and len(line) <= 16 and line.fullmatch(PLACE) and line.search(r"[楼层厅室\d]"):
            return label.rest.between(place.start, line.end)
    return place


def _without_prose(place: Passage) -> Passage:
    """Where a page's line breaks are lost, the value runs on into the first sentence."""
    runs_on = place.source.startswith(("，", ",", "。"), place.end) or len(place) > _LONGEST_PLACE
    if not runs_on or place.search(rf"(?:<place.ends>{_ROOM_NUMBER}|[)\d侧])\Z"):
        return place
    return place.find(rf"\A({_WORD}{{1,30}}[厅室馆楼层]{_ROOM_NUMBER})[^(]{{5}}") or place


def _moved_to(prose: Passage) -> Iterator[Passage]:
    places = prose.find_all(rf"<time.moved>(?<!提前.)({PLACE})")  # 提前到 a desk is to come early
    return (place for place in places if _is_place(place) and not prose.lead_in(place).search("<time.ifs>"))


def _in_time_value(part: Part) -> Iterator[Passage]:
    """时间地点：5月1日9:00，一楼大厅."""
    for value in part.values("time"):
        for period in read_periods(value, part.calendar, labelled=True)[-1:]:
            rest = value.between(period.passage.end, value.end).strip(" ，,)@")
            if rest.fullmatch(PLACE) and not rest.search("<time.asides>"):
                yield rest


def _stated(prose: Passage) -> Iterator[Passage]:
    """地点仍为一楼展厅."""
    places = prose.find_all(rf"地点[仍均都还就]?(?:[为是]|[设定选]?在)({PLACE})")
    return (place for place in places if not prose.lead_in(place).search("<time.asides>|<time.former>"))


def _held_at(sentences: list[Passage]) -> Iterator[Passage]:
    """在…举行, whatever the place is called."""
    for sentence in sentences:
        for place in filter(_is_place, sentence.find_all(_HELD_AT)):
            if len(place) <= 8 or place.search("<place.ends>"):
                yield place.find(rf"\A{PLACE}(?=[同与和给向对面])") or place


def _mentioned(sentences: list[Passage]) -> Iterator[Passage]:
    """A place known by its last word, after 在 or 走进."""
    for sentence in sentences:
        for mention in sentence.find_all(rf"(?:{_AT}|<place.arrivals>了?)(?=({PLACE}))"):
            place = mention.before(_DEED)
            if _is_series(sentence, place) or _is_for_signing_up(sentence, place):
                continue
            if _is_place(place) and place.fullmatch(PLACE):
                yield place
        yield from sentence.find_all(_IN_ENGLISH)


def _in_dated_sentence(part: Part) -> Iterator[Passage]:
    times = [period.passage for period in part.periods[:20]]
    yield from _mentioned([sentence for sentence in part.sentences if any(map(sentence.holds, times))])


def _after_date(part: Part) -> Iterator[Passage]:
    """Posters drop the preposition: 5月1日19:30 市民剧场."""
    is_more = rf"{_DEED}|\A<place.arrivals>|<time.asides>|来到|<organizer.ourselves>|<type.*>\Z"
    for period in part.periods[:8]:
        rest = part.prose.between(period.passage.end, period.passage.end + 40)
        yield from (place for place in rest.find_all(_AFTER_DATE) if _is_place(place) and not place.search(is_more))


def _as_subject(part: Part) -> Iterator[Passage]:
    """报告厅放映…"""
    template = rf"(?:^|[，,])({_WORD}{{1,16}}(?:[厅室场]|中庭|馆(?=有)))(?:将|有|{_HELD})"
    return (
        place
        for sentence in (part.key_sentences or part.sentences)[:2]
        for place in sentence.find_all(template)
        if _is_place(place)
    )


def _located(prose: Passage) -> Iterator[Passage]:
    """A permanent exhibition's 位于一层展厅."""
    return prose.cut(0, 300).find_all(rf"位于(?:本馆)?({_WORD}{{0,20}}[厅层楼])")


def _floor_and_room(prose: Passage) -> Iterator[Passage]:
    """二楼报告厅 is a place whatever verb it follows."""
    return (room for room in prose.cut(0, 600).find_all(_FLOOR_AND_ROOM) if not _is_for_signing_up(prose, room))


def _is_series(sentence: Passage, place: Passage) -> bool:
    """A guest of 某某讲堂 comes to a series of talks, wherever it meets."""
    return bool(place.search(r"<type.lecture>\Z") and sentence.lead_in(place).search(r"<verb.presents>\Z"))


def _is_for_signing_up(sentence: Passage, place: Passage) -> bool:
    before, after = sentence.lead_in(place), sentence.lead_out(place)
    return bool(before.search("<time.asides>") or after.match(".{0,4}<time.asides>"))


def _is_place(place: Passage) -> bool:
    return len(place) > 1 and not place.search(f"{_TIME}|{_ABSTRACT}")
