"""An event's name: its own topic, film or exhibition, without the series or the headline's padding."""

from collections.abc import Iterator

from caifeng.extract.events.kinds import nouns
from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import HAN, QUOTED, Found, Passage, first, verbatim

_ISSUE = r"第? ?[\d一二三四五六七八九十百]{1,5} ?[期讲场]"
_TAG = r"[【\[][^】\]]{1,20}[】\]] ?"
_OPENER = rf"(?:{_TAG})?(?:(?:<name.openers>[啦了]?|[^:]{{0,24}}(?:{_ISSUE}\)?|抢票|预告|报名|招募|通知|<name.series>)) ?(?:[:!！·]|——|-) ?|.{{0,30}}(?:<name.series>之[\d一二三四五六七八九十]{{0,3}}|{_ISSUE} )[: ]?)?"
_CLOSER = r"(?:[ ，,]?(?:的|<name.manner>){0,3}<name.closers>[啦了中]?){1,4}[ !！~。]*\Z"
_HELD_AT = r"(?:<name.manner>)?(?:[在于](?<!关于)[^在于“”《》]{2,30}(?:<verb.happens>|<name.closers>)|走进[^“”《》]{2,20}|亮相[^“”《》]{2,20})[!！]?\Z"
_HOSTED = r"(?:关于|<verb.hosts>|进行|承办|主办|参加|观看)[了的]?(?=.{4})"
_TOPIC = rf"(?:(?:报告|讲座):(?=《)|题为|题目[为是]|主题[为是]|名为|titled |entitled |called ):? ?({QUOTED})|以({QUOTED})为主?题"
_FILLER = r"[^\s，。、；！？,:“”《》在于的将是了]"
_NAMED = rf"{QUOTED}(?:——)?{_FILLER}{{0,16}}(?:<type.*>|<subject.events>)"
_ENDS_AS_EVENT = r"(?:<type.*>|<subject.events>)\Z"
_INTRODUCED = rf"(?:<type.*>|<subject.events>|<verb.hosts>|<verb.presents>|播放|上演)[了的 ]?(?:——|:)?({QUOTED})"


def find_name(part: Part, kind: str) -> Found[str] | None:
    heading = clean_heading(part.heading)
    topics = (
        ("topic", "name")
        if kind in ("lecture", "reading")
        else ("name",)
        if kind in ("competition", "exhibition")
        else ("name", "topic")
    )
    return first(
        verbatim(_labelled(part, topics), "after_label"),
        verbatim(_works(part) if kind == "screening" else (), "film_title"),
        verbatim(_topics(part) if kind == "lecture" else (), "topic_phrase"),
        verbatim([_as_body_has_it(part, heading)] if _is_specific(heading, part) else (), "heading"),
        verbatim(_narrated(part), "in_sentence"),
        verbatim(_unquoted(part), "in_sentence"),
        verbatim([heading], "heading"),
    )


def _labelled(part: Part, fields: tuple[str, ...]) -> Iterator[Passage]:
    for label in part.labelled(*fields):
        name = label.value.before(r"\t|。| {3,}")
        subtitle = label.rest.between(name.end, name.end + 120).find(r"\A ?\n ?(?:——|--)[^\n]+")
        yield unwrap(label.rest.between(name.start, subtitle.end) if subtitle else name)


def unwrap(name: Passage) -> Passage:
    """Without the marks that enclose all of it."""
    return name.cut(1, -1).strip() if name.fullmatch(QUOTED) else name


def clean_heading(heading: Passage) -> Passage:
    pieces = heading.cut(0, 200).split(r"\|")
    name = max(pieces, key=_specificity, default=heading)
    name = name.without_prefix(r"[^\w《“「\"【\[(]+").before(r"[^\w》”」\")’？?]+\Z")
    if not name.search("<type.reading>"):  # a book's title alone would not say what happens
        name = name.without_prefix(_OPENER) or name
    name = name.without_prefix(rf"{_TAG}|<name.openers>[:!！]") or name
    masked = name.blank(quoted.cut(1, -1) for quoted in name.find_all(QUOTED))
    masked = masked.before(_HELD_AT).before(_CLOSER).after(_HOSTED).before(rf"\({_ISSUE}\)\Z")
    slogan = masked.search(rf"(?<=\w{{4}})<type.*>( )(?=.*{HAN})(?!.*<type.*>)")  # 某某体验课 带你入门
    if slogan and not name.search(QUOTED):
        masked = masked.cut(0, slogan.start(1))
    return unwrap(name.between(masked.start, masked.end).strip() or name)


def _specificity(piece: Passage) -> tuple[bool, bool, int]:
    return not piece.fullmatch("<name.openers>[啦了!！]*"), bool(piece.search(QUOTED)), len(piece)


def _is_specific(heading: Passage, part: Part) -> bool:
    """Whether a heading names the event, rather than calling to the reader or naming only its kind."""
    if (
        not heading
        or heading.fullmatch("(?:<name.openers>|<type.*>)+")
        or heading.search(r"\.\.\.|…")
        or part.heading.search(r"(?:\.\.\.|…)\Z")
    ):
        return False
    if heading.search("[，！!]|<name.chatter>") and not heading.match(QUOTED):
        return False
    return bool(
        first(nouns(heading))
        or heading.search(f"{QUOTED}|<subject.events>")
        or first(part.labelled("time"))
        or heading.text in part.body.text
    )


def _as_body_has_it(part: Part, heading: Passage) -> Passage:
    """A headline often says more than the name that it quotes: 某馆“某某展”迎来观众."""
    whole = heading.find(r"[《“][^《》“”]{4,60}[》”]")
    if whole and any(kind.passage.end == whole.end - 1 for kind in nouns(whole)):
        return unwrap(whole)
    if heading.search(f"{QUOTED}|—"):
        return heading
    quoted = (unwrap(name) for sentence in part.key_sentences[:1] for name in sentence.find_all(QUOTED))
    named = (name for sentence in part.key_sentences[:1] for name in sentence.find_all(_NAMED))
    fuller = (
        name for name in (*quoted, *named) if name.text.endswith(heading.text[-3:]) and name.search(_ENDS_AS_EVENT)
    )
    plainer = (name for name in _unquoted(part) if len(name) > 5 and heading.text.endswith(name.text))
    return first(fuller, plainer) or heading


def _works(part: Part) -> Iterator[Passage]:
    for passage in (part.heading, part.prose):
        yield from passage.find_all(r"《([^《》\n]{1,60})》")


def _topics(part: Part) -> Iterator[Passage]:
    yield from map(unwrap, part.prose.find_all(_TOPIC))


def _narrated(part: Part) -> Iterator[Passage]:
    for sentence in (*part.key_sentences[:4], *part.sentences[:4]):
        if named := sentence.find(_NAMED):
            # “巧手扎花灯”亲子活动: the words after the quotes only describe it.
            is_described = named.search(r"(?:<subject.events>|讲座)\Z")
            yield unwrap(named.find(QUOTED) or named) if is_described else named
        yield from map(unwrap, sentence.find_all(f"{_INTRODUCED}|{_TOPIC}"))
        yield from (unwrap(quoted) for quoted in sentence.find_all(QUOTED) if first(nouns(quoted)))
    yield from map(unwrap, part.heading.find_all(QUOTED))


def _unquoted(part: Part) -> Iterator[Passage]:
    """The subject of 在…展出, or the object of 举办."""
    for sentence in part.key_sentences[:3]:
        yield from sentence.find_all(
            rf"(?:<verb.hosts>|<verb.organizes>)[了的]?(?:一[场次期个])?({_FILLER}{{2,30}}(?:<type.*>|<subject.events>))"
        )
        yield from sentence.find_all(
            rf"(?:^|[，,])({_FILLER}{{2,30}}(?:<type.*>|<subject.events>))(?=<name.manner>|[在于]|<verb.happens>)"
        )
