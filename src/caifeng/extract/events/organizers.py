"""Who holds an event: 主办 and 承办, or the subject of 举办. Not those who assist, and not 我馆."""

from collections.abc import Iterator

from caifeng.extract.events.labels import Label
from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import HAN, QUOTED, Found, Passage, distinct, verbatim

_BRACKETED = r"\([^()]{0,40}\)"
# 和 divides two bodies only after a whole name: 文化和旅游局 is one.
_AND = r"<organizer.ends>(?:\([^()]{0,40}\))?(以及|[和与及]|联合(?!会)|携手|会同|联手)(?=\w{3})"
_ROLE = r"(?:<name.manner>|具体|负责)*(?:(?P<organizes><verb.organizes>)(?!方|单位|权)|<verb.assists>|(?P<hosts><verb.hosts>))"
_PREDICATE = r"[在将于为]|[决拟]?定于|决定|计划|(?:20\d\d年)?\d\d?月|<verb.hosts>|<verb.invites>"
_TIME_END = (
    r"(?:\d[日号时点分]|:\d\d|[上下]午|日晚|<day.*>|近日|日前|期间|前夕|之际|周[一二三四五六日末]|点半)[起晚]?\)?"
)
_OPENING_TIME = rf"(?!\w{{2,20}}<organizer.ends>)[^在将于]{{0,24}}{_TIME_END}"
_ENGLISH_NAME = r"[A-Z][\w'’&-]{0,20}(?: (?:of |for |the |& ){0,2}[A-Z][\w'’&-]{0,20}){0,7}"
_IN_ENGLISH = rf"(?:[Hh]osted|[Oo]rgani[sz]ed) by (?:the )?({_ENGLISH_NAME}(?: and (?:the )?{_ENGLISH_NAME})?)|(?:^|, )(?:[Tt]he )?({_ENGLISH_NAME})(?= (?:will host|hosts|hosted|is hosting|presents|invites))"


def find_organizers(part: Part) -> list[Found[str]]:
    labelled = (name for label in part.labelled("organizer") for name in _labelled(label))
    return (
        _named(labelled, "after_label")
        or _named((name for sentence in part.key_sentences for name in _credited(sentence)), "in_sentence")
        or _subjects(part)
    )


def _named(names: Iterator[Passage], rule: str) -> list[Found[str]]:
    return distinct(
        verbatim((name for name in names if 2 < len(name) <= 60 and not name.match("<organizer.ourselves>")), rule)
    )


def _labelled(label: Label) -> Iterator[Passage]:
    lines = list(label.lines())
    for number, line in enumerate(lines):
        names = _divide(line.before(r"。| [^\s:]{2,6}:"))
        if number and (
            not all(name.search(r"(?:<organizer.ends>|\))\Z") for name in names) or _is_signature(label, line)
        ):
            return
        yield from (name for name in names if len(name) <= 30 or not name.search(HAN))


def _is_signature(label: Label, line: Passage) -> bool:
    return bool(label.rest.between(line.end, line.end + 30).match(r"\s+(?:20\d\d|二[〇○零]..)年"))


def _divide(names: Passage) -> list[Passage]:
    if not names.search(HAN):
        return [name.without_prefix("[Tt]he ").strip(" .") for name in names.split(r"[,;]| and ")]
    names = names.blank(names.find_all(_BRACKETED))
    return [
        name.before(r"等(?:\w{0,4}单位)?\Z").strip(" []")
        for name in names.blank(names.find_all(_AND)).split(r"[、，,；;/\s]+")
    ]


def _credited(sentence: Passage) -> Iterator[Passage]:
    """由甲、乙主办，丙承办."""
    done = 0
    for role in sentence.matches(_ROLE):
        names = sentence.cut(max(done, role.start() - 200), role.start())
        done = role.end()
        if role["organizes"] or (role["hosts"] and names.search("由(?!于)[^在于将，]+\\Z")):
            names = (
                names.after("由(?!于)")
                if names.search("由(?!于)")
                else names.after("[，,:]|是").without_prefix(_OPENING_TIME)
            )
            yield from (
                name for name in _divide(names.strip()) if not name.search(f"[的了]|{QUOTED}\\Z|\\A[本此][次届]")
            )
    yield from _in_english(sentence)


def _in_english(sentence: Passage) -> Iterator[Passage]:
    if sentence.search("[Hh]ost|rgani|presents|invites"):
        yield from (name for names in sentence.find_all(_IN_ENGLISH) for name in _divide(names))


def _subjects(part: Part) -> list[Found[str]]:
    for sentence in (*part.key_sentences[:4], part.heading):
        if found := _named(_subject(sentence), "subject_of_verb"):
            return found
    return []


def _subject(sentence: Passage) -> Iterator[Passage]:
    """The bodies that open a clause and go on to hold something."""
    for clause in sentence.split("[，,:]| (?=\\w{4})"):
        subject = clause.without_prefix(_OPENING_TIME).before(_PREDICATE)
        rest = sentence.between(subject.end, subject.end + 80)
        if not rest.search("<verb.hosts>|<verb.invites>|直播") or subject.end == clause.end:
            continue
        subject = subject.before(r"(?:<name.manner>|设计|又|还)+\Z")
        names = _divide(subject)
        if (
            names
            and names[0].search(r"<organizer.ends>\Z")
            and not subject.search("[厅室]\\Z(?<!办公室)(?<!工作室)(?<![化游育]厅)|[的了是“《]|\\A[由从据经应受]")
        ):
            yield from (name for name in names if len(name) <= 6 or name.search(r"<organizer.ends>\Z"))
            return
