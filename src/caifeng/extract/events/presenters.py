"""Who speaks, teaches or performs, and the passage that introduces them."""

from collections.abc import Iterator
from itertools import takewhile

from caifeng.extract.events.labels import VALUE_END, Label
from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import HAN, Found, Passage, distinct, first, verbatim
from caifeng.extract.events.people import (
    ANY_NAME,
    ENGLISH_ROLE,
    LATIN_NAME,
    NAME,
    bare_name,
    names_in,
    names_in_sentence,
)

_IN_ENGLISH = (
    rf"(?:<verb.english_before>|<type.lecture> by) (?:[a-z-]{{2,14}} ){{0,3}}{ENGLISH_ROLE}({LATIN_NAME})"
    rf"|({LATIN_NAME})(?=,? (?:will )?<verb.english_after>)"
)
_HEADLINER = (
    rf"(?:\A|[\d —》”】])({HAN}{{2,4}}?)(?:[ “「《\d].{{0,30}}|个人|巡回|\w{{2,3}}独[奏唱])(?:演唱会|音乐会|巡演)"
)
_OPENS_WITH_NAME = rf"\A{ANY_NAME}(?:\Z|[ 、(，]|<person.roles>)"
_ENDS_WITH_NAME = rf"(?:<person.roles>|<organizer.ends>) ?{NAME} ?<person.roles>?\Z"
_CAREER = r"<person.biography>|\A\w{2,5}[是系，][^，]{0,24}<person.roles>(?:[，、]|\Z)"
_ENGLISH_CAREER = rf"{LATIN_NAME} (?:is|received) "  # under a Chinese notice, which spells the name otherwise
_ADDRESSES_READER = r"(?<=[。.！]) ?欢迎|\n(?:\s{0,4}<person.farewells>|[^\n]{0,60}(?:@|<signup.verbs>))"
_LONGEST_BIOGRAPHY = 3000


def find_presenters(part: Part, kind: str) -> list[Found[str]]:
    # A film's cast is not in the room.
    labels = [label for label in part.labelled("presenter") if kind != "screening" or "演" not in label.key.text]
    labelled = distinct(verbatim((name for label in labels for name in _labelled(label)), "after_label"))
    if labelled or kind in ("exhibition", "competition", "screening"):
        return labelled
    narrated = (name for sentence in (*part.sentences, part.heading) for name in _narrated(sentence))
    return (
        distinct(verbatim(narrated, "in_sentence"))
        or distinct(verbatim(_introduced(part), "in_biography"))
        or distinct(verbatim(_billed(part) if kind == "lecture" else (), "own_line"))
        or distinct(verbatim(_headliners(part) if kind == "performance" else (), "in_title"))
    )


def _labelled(label: Label) -> Iterator[Passage]:
    """Names on the key's line and those below, which may each have a line of description under them."""
    for index, line in enumerate(label.rest.cut(0, 800).lines()[:10]):
        line = line.cut(0, 120).before(VALUE_END)
        if not index:
            yield from names_in(line) or bare_name(line)
        elif _lists_people(line):
            yield from names_in(line)
        elif len(line) > 12 and not line.search("<person.roles>"):
            return


def _lists_people(line: Passage) -> bool:
    has_name = line.search(f"{_OPENS_WITH_NAME}|{_ENDS_WITH_NAME}")
    return bool(has_name) and not line.search("<person.biography>|<verb.attends>")


def _narrated(sentence: Passage) -> Iterator[Passage]:
    if not sentence.search(HAN):
        yield from sentence.find_all(_IN_ENGLISH)
    elif sentence.search("<verb.presents>|<verb.invites>|<label.presenter>[是为]"):
        yield from (name for name in names_in_sentence(sentence) if _presents(sentence, name))


def _presents(sentence: Passage, name: Passage) -> bool:
    """Whether the first thing that a person is said to do is to present, or they were invited to."""
    before = sentence.between(name.start - 60, name.start)
    if before.search(r"(?:(?<!台)主持人|<verb.attends>的)[^，]{0,6}\Z"):  # but a 电视台主持人 may be the guest
        return False
    deed = sentence.between(name.end, name.end + 70).find("<verb.presents>|<verb.attends>")
    if deed and deed.fullmatch("<verb.presents>"):
        return True
    only_attends = deed and sentence.lead_out(name).holds(deed)
    return bool(before.search("<verb.invites>|<verb.guided_by>|<label.presenter>[是为]")) and not only_attends


def _introduced(part: Part) -> Iterator[Passage]:
    for value in part.values("biography"):
        yield from value.find_all(rf"\A({NAME})(?=[，,:( ]|<person.roles>)")


def _billed(part: Part) -> Iterator[Passage]:
    """A poster gives its speaker a line with no key, and a headline may be 某某教授学术报告."""
    for line in (*part.prose.cut(0, 300).lines(), part.heading):
        is_bare = len(line) <= 50 and not line.search("[:。]|<verb.attends>") and line.search("<person.academic>")
        yield from names_in(line) if is_bare else ()


def _headliners(part: Part) -> Iterator[Passage]:
    """某某“某某”演唱会, where the text goes on to speak of 某某."""
    for name in part.heading.find_all(_HEADLINER):
        is_name = name.fullmatch(NAME) or not part.heading.between(0, name.start).search(r"\w\Z")
        if is_name and name.text in part.body.text and not name.search("<person.not_names>"):
            yield name


def find_biography(part: Part, presenters: list[Found[str]]) -> Found[str] | None:
    rests = (label.rest.cut(0, _LONGEST_BIOGRAPHY) for label in part.labelled("biography"))
    return first(
        verbatim((rest.before(_ADDRESSES_READER).strip(" \n") for rest in rests), "after_label"),
        verbatim(_under_name(part), "about_presenter"),
        verbatim(_under_bare_key(part) if presenters else (), "after_label"),
        verbatim(_biographies(part, tuple(found.passage.text for found in presenters)), "about_presenter"),
    )


def _under_bare_key(part: Part) -> Iterator[Passage]:
    """简介 alone may introduce the speaker, not the talk."""
    for label in part.labelled("introduction"):
        if label.value.match(r"[\w .]{2,20}<person.academic>[是，现]") and _tells_career(label.value):
            yield label.rest.cut(0, _LONGEST_BIOGRAPHY).before(_ADDRESSES_READER).strip(" \n")


def _under_name(part: Part) -> Iterator[Passage]:
    """A career on the line below a presenter's label, without the name."""
    for label in part.labelled("presenter"):
        for line in label.rest.cut(0, _LONGEST_BIOGRAPHY).find_all(r"\A.+\n\s*(.{10,}。) ?\Z"):
            if _tells_career(line) and _goes_on(line):
                yield line


def _biographies(part: Part, names: tuple[str, ...]) -> Iterator[Passage]:
    """A sentence that starts with a presenter's name and tells of their career, with those that go on doing so."""
    for index, sentence in enumerate(part.sentences if names else ()):
        opening = sentence.without_prefix(f"<person.roles>|{ENGLISH_ROLE}")
        if (opening.text.startswith(names) or opening.match(_ENGLISH_CAREER)) and _tells_career(sentence):
            *_, last = sentence, *takewhile(_goes_on, part.sentences[index + 1 :])
            yield part.body.between(sentence.start, last.end + 1).strip(" \n")


def _tells_career(sentence: Passage) -> bool:
    return bool(sentence.search(_CAREER)) and not sentence.cut(0, 12).search("<verb.says>|将|will")


def _goes_on(sentence: Passage) -> bool:
    is_about_them = _tells_career(sentence) or sentence.match(r"[他她其]|(?:19|20)\d\d年(?!\d+月\d)|S?[Hh]e |His |Her ")
    return bool(is_about_them) and not sentence.search("<subject.events>|<type.lecture>|<signup.verbs>")
