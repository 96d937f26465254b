"""Who holds an event: 主办 and 承办, or the subject of 举办. Not those who assist, and not 我馆."""

from collections.abc import Iterable, Iterator

from caifeng.extract.events.labels import VALUE_END, Label
from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import HAN, QUOTED, Found, Passage, distinct, verbatim

_BRACKETED = r"\([^()]{0,40}\)"
_WHOLE_NAME = r"<organizer.ends>\Z"
_AND = r"<organizer.ends> *+(<organizer.joins>)(?!会)(?=\w{3}|[我本]\w)"  # only after a whole name: 文化和旅游局 is one
_NOT_NAMED = r"<organizer.ourselves>|.*\d余?家|.*代表\Z"
_PROSE_FOLLOWS = r"，(?![^，、]{0,30}<organizer.ends>(?!\w))| <person.surnames>\w\w?，|20\d\d年"
_BY = "由(?!于)"
_ROLE = r"<name.manner>{0,3}(?:(?P<main><verb.organizes>)(?![方权]|单位)|<verb.assists>|(?P<hosts><verb.hosts>))"
_PREDICATE = (
    r"[在将于为]|[给向](?=\w{2,4}(?:准备|送))|[决拟]?定于|决定|计划|(?:20\d\d年)?\d\d?月|<verb.hosts>|<verb.invites>"
)
_TIME_END = r"(?:\d[日号时点分]|:\d\d|<half.*>|<day.*>|<time.loose>|周[一二三四五六日末]|点半)[起晚许]?\)?"
_OPENING_TIME = rf"(?!\w{{2,20}}<organizer.ends>)[^在将于]{{0,24}}{_TIME_END}"
_ROOM = r"[厅室]\Z(?<!办公室)(?<!工作室)(?<![化游育]厅)"
_ENGLISH_NAME = r"[A-Z][\w'’&-]{0,20}(?: (?:of |for |the |& ){0,2}[A-Z][\w'’&-]{0,20}){0,7}"
_IN_ENGLISH = (
    rf"<organizer.english_before> (?:the )?({_ENGLISH_NAME}(?: and (?:the )?{_ENGLISH_NAME})?)"
    rf"|(?:^|, )(?:[Tt]he )?({_ENGLISH_NAME})(?= <organizer.english_after>)"
)


def find_organizers(part: Part) -> list[Found[str]]:
    return (
        _named((name for label in part.labelled("organizer") for name in _labelled(label)), "after_label")
        or _named((name for sentence in part.key_sentences for name in _credited(sentence)), "in_sentence")
        or _named((name for sentence in part.key_sentences for name in _in_english(sentence)), "in_sentence")
        or _first_subjects([*part.key_sentences[:4], part.heading])
    )


def _named(names: Iterable[Passage], rule: str) -> list[Found[str]]:
    shortest = 2 if rule == "after_label" else 3
    others = (name for name in names if shortest <= len(name) <= 60 and not name.match(_NOT_NAMED))
    return distinct(verbatim(others, rule))


def _divide(names: Passage) -> list[Passage]:
    if not names.search(HAN):
        return [name.without_prefix("[Tt]he ").strip(" .") for name in names.split(r"[,;]| and ")]
    names = names.blank(names.find_all(_BRACKETED))
    pieces = names.blank(names.find_all(_AND)).split(r"[、，,；;/\s]+")
    return [name.before(r"(?:等(?:\w{0,4}单位)?|牵头|发起)\Z").strip(" []") for name in pieces if len(name) <= 36]


def _labelled(label: Label) -> Iterator[Passage]:
    for index, line in enumerate(label.lines()):
        names = _divide(line.before(f"{VALUE_END}|{_PROSE_FOLLOWS}"))
        if index and (_is_signature(label, line) or not all(name.search(_WHOLE_NAME) for name in names)):
            return
        yield from names


def _is_signature(label: Label, line: Passage) -> bool:
    return bool(label.rest.between(line.end, line.end + 30).match(r"\s+(?:20\d\d|二[〇○零]..)年"))


def _credited(sentence: Passage) -> Iterator[Passage]:
    """由甲、乙主办，丙承办: each role belongs to the names since the role before it."""
    done = 0
    for role in sentence.matches(_ROLE):
        before, done = sentence.cut(max(done, role.start() - 200), role.start()), role.end()
        if role["main"] or (
            role["hosts"] and before.search(rf"{_BY}[^在于将，]+\Z|是[^在于将，]{{2,40}}<organizer.ends>\Z")
        ):
            names = _divide(_agents(before))
            yield from (name for name in names if not name.search(rf"[的了]|{QUOTED}\Z|\A[本此][次届]"))


def _agents(before: Passage) -> Passage:
    if before.search(_BY):
        return before.after(_BY).after(r"<organizer.ends>\w{0,2}(?:提供|出品|策划)\w{0,4}，").strip()
    return before.after("[，,:]|是").without_prefix(_OPENING_TIME).before("(?<=...)[在将]").strip()


def _in_english(sentence: Passage) -> Iterator[Passage]:
    return (name for names in sentence.find_all(_IN_ENGLISH) for name in _divide(names))


def _first_subjects(sentences: list[Passage]) -> list[Found[str]]:
    for sentence in sentences:
        for clause in sentence.split(r"[，,:]| (?=\w{4})"):
            if found := _named(_subjects(clause, sentence), "subject_of_verb"):
                return found
    return []


def _subjects(clause: Passage, sentence: Passage) -> list[Passage]:
    """The bodies that open a clause and go on to hold something."""
    subject = clause.without_prefix(_OPENING_TIME).before(_PREDICATE)
    rest = sentence.between(subject.end, subject.end + 80)
    is_cut_short = subject.end == clause.end and not rest.match("，(?:[决拟]?定于|将|特)")
    if is_cut_short or not rest.search("<verb.hosts>|<verb.invites>|直播"):
        return []
    subject = subject.before(r"<name.manner>{0,3}(?:设计|又|还)?\Z")
    names = _divide(subject)
    if not names or not names[0].search(_WHOLE_NAME) or subject.search(rf"{_ROOM}|[的了是“《]|\A[由从据经应受]"):
        return []
    return [name for name in names if len(name) <= 6 or name.search(_WHOLE_NAME)]
