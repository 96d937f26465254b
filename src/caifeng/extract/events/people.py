"""Who speaks, teaches or performs, and the passage that introduces them."""

from collections.abc import Iterator

from caifeng.extract.events.labels import Label
from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import HAN, Found, Passage, distinct, first, verbatim

_GIVEN = rf"(?![将在的等与及了们是就把给还也]|[两三四五六]位|<person.roles>){HAN}"
NAME = rf"<person.surnames>(?:{_GIVEN}){{1,2}}"
_FOREIGN = rf"{HAN}{{1,6}}(?:[·•]{HAN}{{1,8}}){{1,2}}"
_LATIN_WORD = r"(?!<place.english>|<person.english_roles>|University|Institute|College)[A-Z](?:[A-Za-zÀ-ÿ'’-]{1,20}|\.)"
_LATIN = rf"{_LATIN_WORD}(?: (?:van |de |von )?{_LATIN_WORD}){{1,3}}"
_BOUNDARY = r"(?:<person.roles>|<organizer.ends>|<verb.invites>|[由、，,的 ]|^)"
_AFTER_ROLE = rf"(?:<person.roles>|<verb.invites>) ?({NAME}|{_FOREIGN}|{_LATIN})(?=<person.roles>|<person.followers>|<verb.presents>|[^\w]|$)"
_BEFORE_ROLE = rf"(?:{_BOUNDARY}|[和与及])({NAME}|{_FOREIGN}|{_LATIN}) ?(?=副?<person.roles>|主讲|领读|执教|授课)"
_IN_ENGLISH = (
    rf"(?:\b(?:[Ll]ed by|[Pp]resented by|[Tt]aught by|[Gg]iven by|featuring|with|[Jj]oin|welcomes?)|<type.lecture> by) (?:[a-z-]{{2,14}} ){{0,3}}"
    rf"(?:<person.english_roles>\.? )?({_LATIN})|({_LATIN})(?=,? (?:will )?(?:talks?|speaks?|reads?|leads?|discuss|presents?|gave|spoke))"
)
_BEFORE_VERB = rf"(?:[由师家员人者友长手，、]|^)({NAME}|{_FOREIGN})(?=将?(?:主讲|领读|导读|执教|授课|做客|带领|领衔|执棒|[作做]了?题为|为(?:大家|读者|观众|孩子|同学|学员)))"
_LISTED = rf"(?:[的了]|<person.roles>|<verb.invites>)((?:{NAME}、){{1,8}}{NAME}(?:[和与及]{NAME})?|{NAME}[和与及]{NAME})(?=等|[两二三四五六七八]位|<person.roles>|<person.followers>|<verb.presents>|\W|$)"
_NICKNAME = rf"(?:[，、由和请着]|^)({HAN}{{2}}<person.familiar>)(?=[将会]?[在给为带讲和]|<verb.presents>)"
_HEADLINER = (
    rf"(?:\A|[\d —》”】])({HAN}{{2,3}}?)(?:[ “「《\d].{{0,30}}|个人|巡回|\w{{2,3}}独[奏唱])(?:演唱会|音乐会|巡演)"
)
_LONGEST_BIOGRAPHY = 3000
_BRACKETED = r"\([^()]{0,80}\)"


def find_presenters(part: Part, kind: str) -> list[Found[str]]:
    # A film's cast is not in the room.
    labels = [label for label in part.labelled("presenter") if kind != "screening" or not label.key.search("演")]
    if labelled := distinct(verbatim((name for label in labels for name in _labelled(label)), "after_label")):
        return labelled
    if kind in ("exhibition", "competition", "screening"):
        return []
    narrated = (name for sentence in (*part.sentences, part.heading) for name in _narrated(sentence))
    return (
        distinct(verbatim(narrated, "in_sentence"))
        or distinct(verbatim(_introduced(part), "in_biography"))
        or distinct(verbatim(_headliners(part) if kind == "performance" else (), "in_title"))
    )


def _headliners(part: Part) -> Iterator[Passage]:
    """某某“某某”演唱会, where the text goes on to speak of 某某."""
    for name in part.heading.find_all(_HEADLINER):
        is_name = name.fullmatch(NAME) or name.start == part.heading.start
        if is_name and name.text in part.body.text and not name.search("<person.not_names>"):
            yield name


def _labelled(label: Label) -> Iterator[Passage]:
    """Names on the key's line and those below, which may each have a line of description under them."""
    misses = 0
    for number, line in enumerate(label.rest.cut(0, 800).split(r"\n")):
        line = line.cut(0, 120).before(r"。| [^\s:]{2,6}:")
        if not number:
            yield from names_in(line.blank(line.find_all(_BRACKETED))) or _nickname(line)
        elif _lists_people(line):
            yield from names_in(line.blank(line.find_all(_BRACKETED)))
        elif (misses := misses + 1) > 3 or (not line.search("<person.roles>") and len(line) > 12):
            return


def _lists_people(line: Passage) -> bool:
    opens_with_name = line.match(rf"(?:{NAME}|{_FOREIGN}|{_LATIN})(?:\Z|[ 、(，]|<person.roles>)")
    ends_with_name = line.search(rf"(?:<person.roles>|<organizer.ends>) ?{NAME} ?<person.roles>?\Z")
    return bool(opens_with_name or ends_with_name) and not line.search("<person.biography>|<verb.attends>")


def names_in(value: Passage) -> list[Passage]:
    """The names in a value that is known to list people, among their titles and employers."""
    if not value.search(HAN):
        return [name for piece in value.split(r";|/| and | & ") for name in _english_names(piece)]
    if bilingual := value.find(rf"\A{_LATIN} ?({NAME})(?=<person.roles>|\W|\Z)|\A({NAME}) ?{_LATIN}"):
        return [bilingual]
    if spaced := value.find(rf"\A<person.surnames> {{1,3}}{HAN}(?!{HAN})"):  # 王　林, padded to three characters
        return [spaced]
    pieces = value.split(r"[、，,；;/:]|(?<![A-Za-z.]) | (?![A-Za-z])|——")
    names = [name for piece in pieces for name in _chinese_names(piece)]
    is_plain_list = names and "、" in value.text and all(_nickname(piece) and len(piece) < 4 for piece in pieces)
    return pieces if is_plain_list else names  # one known surname vouches for the rare ones beside it


def _english_names(piece: Passage) -> Iterator[Passage]:
    head, *others = piece.split(",") or [piece]
    yield from head.before(r" (?:of|from|at) ").find_all(_LATIN)
    for other in others:
        if other.search("<place.english>|University|Institute|College| of ") or not other.fullmatch(
            rf"(?:<person.english_roles>\.? )?{_LATIN}"
        ):
            return
        yield from other.find_all(_LATIN)


def _chinese_names(piece: Passage) -> list[Passage]:
    if piece.fullmatch(f"{NAME}|{_FOREIGN}|{_LATIN}") and not piece.search(r"\w\w(?:省|市|县|区|馆|院|系|大学)\Z"):
        return [] if piece.fullmatch(".?<person.roles>|<person.not_names>") else [piece]
    return _beside_roles(piece) or list(piece.find_all(rf"(?:<organizer.ends>|[a-z])({NAME})等?\Z|\A({NAME})等"))


def _beside_roles(text: Passage) -> list[Passage]:
    names = {name.end: name for pattern in (_BEFORE_VERB, _BEFORE_ROLE, _AFTER_ROLE) for name in text.find_all(pattern)}
    return [
        names[end] for end in sorted(names) if not names[end].search(r"<person.not_names>|[馆院系校省市县区部局会]\Z")
    ]


def _nickname(line: Passage) -> list[Passage]:
    """A short value with no surname, such as 桃子姐姐 or 王老师, is taken as it stands."""
    name = line.before(r"[ (，]")
    is_short = name.fullmatch(rf"{HAN}{{1,3}}(?:<person.familiar>|老师)|{HAN}{{2,4}}")
    return (
        [name]
        if is_short and not name.search("<place.vague>|<person.not_names>") and not name.fullmatch("<person.roles>")
        else []
    )


def _narrated(sentence: Passage) -> Iterator[Passage]:
    if not sentence.search(HAN):
        yield from sentence.find_all(_IN_ENGLISH)
    elif sentence.search("<verb.presents>|<verb.invites>"):
        listed = [name for names in sentence.find_all(_LISTED) for name in names.split(r"、|(?<=\w\w)[和与及](?=\w\w)")]
        nicknames = [name for name in sentence.find_all(_NICKNAME) if not name.match("<person.familiar>|[孩的和小]")]
        others = [
            name
            for name in _beside_roles(sentence)
            if not any(name.start < each.end and each.start < name.end for each in listed)
        ]
        names = sorted([*listed, *nicknames, *others], key=lambda name: name.start)
        yield from (name for name in names if not name.search("<person.not_names>") and _presents(sentence, name))


def _presents(sentence: Passage, name: Passage) -> bool:
    """Whether the first thing that a person is said to do is to present, or they were invited to."""
    before = sentence.between(name.start - 60, name.start)
    if before.search(r"(?:(?<!台)主持人|<verb.attends>的)[^，]{0,6}\Z"):
        return False
    deed = sentence.between(name.end, name.end + 70).find("<verb.presents>|<verb.attends>")
    if deed and deed.fullmatch("<verb.presents>"):
        return True
    is_near = deed and deed.end <= sentence.lead_out(name).end
    return bool(before.search("<verb.invites>|主讲|跟着|跟随")) and not is_near


def _introduced(part: Part) -> Iterator[Passage]:
    for value in part.values("biography"):
        yield from value.find_all(rf"\A({NAME})(?=[，,:( ]|<person.roles>)")


def find_biography(part: Part, presenters: list[Found[str]]) -> Found[str] | None:
    addresses_reader = r"\n(?:\s{0,4}<person.farewells>|[^\n]{0,60}(?:@|<signup.verbs>))"
    labelled = (
        label.rest.cut(0, _LONGEST_BIOGRAPHY).before(addresses_reader).strip(" \n")
        for label in part.labelled("biography")
    )
    return first(verbatim(labelled, "after_label"), verbatim(_biographies(part, presenters), "about_presenter"))


def _biographies(part: Part, presenters: list[Found[str]]) -> Iterator[Passage]:
    """A sentence that starts with a presenter's name and tells of their career, with those that go on doing so."""
    names = tuple(found.passage.text for found in presenters)
    sentences = part.sentences if names else []
    for index, sentence in enumerate(sentences):
        opening = sentence.without_prefix(r"主讲人|<person.english_roles>\.? ")
        if opening.text.startswith(names) and _tells_career(sentence):
            last = sentence
            for following in sentences[index + 1 :]:
                if not _tells_career(following) or following.search("<subject.events>|<type.lecture>|<signup.verbs>"):
                    break
                last = following
            yield part.body.between(sentence.start, last.end + 1).strip(" \n")


def _tells_career(sentence: Passage) -> bool:
    return bool(
        sentence.search(r"<person.biography>|\A\w{2,5}[是系，][^，]{0,24}<person.roles>(?:[，、]|\Z)")
    ) and not sentence.cut(0, 12).search("表示|认为|指出|说|将|will")
