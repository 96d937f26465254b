"""People's names, known by a surname and by the titles and verbs beside them."""

from collections.abc import Iterator

from caifeng.extract.events.passage import HAN, Passage

_GIVEN = rf"(?![将在的等与及了们是就把给还也]|[两三四五六]位|<person.roles>|主[讲持演]|和[“《\"]){HAN}"
NAME = rf"<person.surnames>(?:{_GIVEN}){{1,2}}"
_TRANSLITERATED = rf"{HAN}{{1,6}}(?:[·•]{HAN}{{1,8}}){{1,2}}"
_INSTITUTION = "<place.english>|<organizer.english>"
_LATIN_WORD = rf"(?!{_INSTITUTION}|<person.english_roles>)[A-Z](?:[A-Za-zÀ-ÿ'’-]{{1,20}}|\.)"
LATIN_NAME = rf"{_LATIN_WORD}(?: (?:van |de |von )?{_LATIN_WORD}){{1,3}}"
ANY_NAME = f"(?:{NAME}|{_TRANSLITERATED}|{LATIN_NAME})"
ENGLISH_ROLE = r"(?:<person.english_roles>\.? )?"

# Chinese has no spaces, so a name needs a known word at each end.
_INTRODUCES = "<person.roles>|<verb.invites>"
_BEFORE_NAME = f"{_INTRODUCES}|<organizer.ends>|[由、，,的 和与及家]|师(?!傅)|^"
_FOLLOWS = r"(?=<person.roles>|<person.followers>|<verb.presents>|[两三四五六七八]位|\W|$)"
_IN_CONTEXT = (
    rf"(?:[由家员人者友长手，、]|师(?!傅)|^)({ANY_NAME})(?=将?<verb.leads>)",
    rf"(?:{_BEFORE_NAME})({ANY_NAME}) ?(?=副?<person.roles>|<verb.leads>)",
    rf"(?:{_INTRODUCES}) ?({ANY_NAME}){_FOLLOWS}",
    rf"的({NAME})(?=[、和与]|[两三四五六]位)",
)
# With a rare or a foreign surname, only an employer before it and an academic title after it mark a name.
_UNLISTED = (
    rf"(?:大学|学院|研究[所院]|\A)(?!<person.roles>)((?:(?!大学|学院|研究){HAN}){{2,4}}?)"
    r"(?<![学级科副])(?=副?<person.academic>)"
)
_LIST = rf"(?:[的了]|{_INTRODUCES})((?:{NAME}、){{1,8}}{NAME}(?:[和与及]{NAME})?|{NAME}[和与及]{NAME}){_FOLLOWS}"
_NICKNAME = rf"(?:[，、由和请着]|^)((?![孩的和小]){HAN}{{2}}<person.familiar>)(?=[将会]?[在给为带讲和]|<verb.presents>)"
_BILINGUAL = rf"\A{LATIN_NAME} ?({NAME})(?=<person.roles>|\W|\Z)|\A({NAME}) ?{LATIN_NAME}"
_PADDED = rf"\A<person.surnames> {{1,3}}{HAN}(?!{HAN})"  # 李　四, as wide as a name of three characters
_GAP = r"[、，,；;/:]|(?<![A-Za-z.]) | (?![A-Za-z])|——"
_NOT_A_NAME = r"<person.not_names>|[馆院系校省市县区部局会]\Z"


def names_in_sentence(sentence: Passage) -> list[Passage]:
    lists = list(sentence.find_all(_LIST))
    listed = [name for names in lists for name in names.split(r"、|(?<=\w\w)[和与及](?=\w\w)")]
    single = [name for name in _in_context(sentence) if not any(names.holds(name) for names in lists)]
    nicknames = [name for name in sentence.find_all(_NICKNAME) if not name.match("<person.familiar>")]
    names = (name for name in listed + single + nicknames if not name.search(_NOT_A_NAME))
    return sorted(names, key=lambda name: name.start)


def _in_context(text: Passage) -> list[Passage]:
    by_end = {name.end: name for template in (_UNLISTED, *_IN_CONTEXT) for name in text.find_all(template)}
    return [by_end[end] for end in sorted(by_end) if not by_end[end].search(_NOT_A_NAME)]


def names_in(value: Passage) -> list[Passage]:
    """The names in a value that is known to list people, among their titles and employers."""
    value = value.blank(value.find_all(r"\([^()]{0,80}\)"))
    if not value.search(HAN):
        return [name for piece in value.split(r";|/| and | & ") for name in _english_names(piece)]
    if only := value.find(_BILINGUAL) or value.find(_PADDED):
        return [only]
    pieces = value.split(_GAP)
    names = [name for piece in pieces for name in _chinese_names(piece)]
    is_plain_list = names and "、" in value.text and all(len(piece) < 4 and bare_name(piece) for piece in pieces)
    return pieces if is_plain_list else names  # one known surname vouches for the rare ones beside it


def _english_names(piece: Passage) -> Iterator[Passage]:
    """After a comma comes another name, or the employer."""
    head, *others = piece.split(",") or [piece]
    yield from head.before(r" (?:of|from|at) ").find_all(LATIN_NAME)
    for other in others:
        if not other.fullmatch(ENGLISH_ROLE + LATIN_NAME):
            return
        yield from other.find_all(LATIN_NAME)


def _chinese_names(piece: Passage) -> list[Passage]:
    if piece.fullmatch(ANY_NAME) and not piece.search(r"\w\w(?:[省市县区馆院系]|大学)\Z"):
        return [] if piece.fullmatch(".?<person.roles>|<person.not_names>") else [piece]
    return _in_context(piece) or list(piece.find_all(rf"(?:<organizer.ends>|[a-z])({NAME})等?\Z|\A({NAME})等"))


def bare_name(value: Passage) -> list[Passage]:
    """A short value with no known surname, such as 某某姐姐 or 王老师, taken as it stands."""
    if value.fullmatch(rf"{HAN} {{1,3}}{HAN}"):
        return [value]
    name = value.before(r"[ (，]")
    is_short = name.fullmatch(rf"{HAN}{{1,3}}(?:<person.familiar>|老师)|{HAN}{{2,4}}")
    return [name] if is_short and not name.search(r"<place.vague>|<person.not_names>|\A<person.roles>\Z") else []
