"""An event's name: its own topic, film or exhibition, without the series or the headline's padding."""

from collections.abc import Iterator

from caifeng.extract.events.headlines import is_vague, name_in, unwrap
from caifeng.extract.events.kinds import nouns
from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import HAN, QUOTED, Found, Passage, first, verbatim

_EVENT = r"(?:<type.*>|<subject.events>)"
_WORD = r"[^\s，。、；！？,:“”《》在于的将是了]"
_TOPIC = (
    r"(?:(?:报告|讲座|主讲|分享了|讲授了):?(?=《)"
    rf"|题为|题目[为是]|主题[为是]|名为|titled |called ):? ?({QUOTED})"
    rf"|以({QUOTED})为主?题"
    rf"|[作做]了?(?:一[场次个])?({QUOTED})的?\w{{0,4}}(?:讲座|报告|演讲)|讲了?({QUOTED})[。，]?\Z"
    r"|题目[为是]:? ?([^\s，。:“《][^，。\n]{3,100})"
)
_TALK = r"[“《]([^“”《》]{4,60})[”》](?!\w{0,4}系列)\w{0,3}?<name.generic>?(?:讲座|报告会?)\Z"
_NAMED = rf"{QUOTED}(?:——|的)?{_WORD}{{0,16}}{_EVENT}"
_TYPED = rf"{QUOTED}{_WORD}{{0,8}}<type.*>"
_INTRODUCED = rf"(?:{_EVENT}|<verb.hosts>|<verb.presents>|播放)[了的 ]?(?:——|:)?({QUOTED})"
_PLAIN = rf"(?!一?系列|各[类种项]|形式|丰富|[本此该])(?:(?!<verb.hosts>|\d[月日号]){_WORD}){{2,30}}{_EVENT}"
_OBJECT = rf"(?:<verb.hosts>|<verb.organizes>)[了的]?(?:一[场次期个堂])?({_PLAIN})"
_SUBJECT = rf"(?:^|[，,])({_PLAIN})(?=<name.manner>|[在于]|<verb.happens>|\d\d?月)"
_SERIES_ONLY = r"第[\d一二三四五六七八九十百]{1,5}[期讲场]\)?\Z"
_SUBTITLE = rf"\A\s{{0,3}}——{_WORD}{{2,30}}{_EVENT}"
_SECOND_LINE = r"\A ?\n\s{0,4}(?:(?:——|--)[^\n]+|[A-Za-z(][^\n:.]{1,80}\Z)"  # a subtitle, or wrapped English
# A talk is known by its topic; a contest's or an exhibition's 主题 is only its theme.
_NAMING_FIELDS = {
    "lecture": ("topic", "name"),
    "reading": ("topic", "name"),
    "competition": ("name",),
    "exhibition": ("name",),
}


def find_name(part: Part, kind: str) -> Found[str] | None:
    headline = _without_speaker(name_in(part.heading), part)
    return first(
        verbatim(_labelled(part, _NAMING_FIELDS.get(kind, ("name", "topic"))), "after_label"),
        verbatim((topic for topic in _labelled(part, ("topic",)) if topic.search(r"..<type.*>\Z")), "after_label"),
        verbatim(_works(part) if kind == "screening" else (), "work_title"),
        verbatim(map(unwrap, part.prose.find_all(_TOPIC)) if kind == "lecture" else (), "topic_phrase"),
        verbatim(_first_line(part) if kind == "lecture" and part.heading.search(_SERIES_ONLY) else (), "first_line"),
        verbatim(_short_content(part), "after_label"),
        verbatim(_headlined(part, headline), "heading"),
        verbatim(_quoted(part), "in_sentence"),
        verbatim(_works(part) if kind == "reading" else (), "work_title"),
        verbatim(_labelled(part, ("topic",)), "after_label"),
        verbatim(_unquoted(part), "in_sentence"),
        verbatim([headline], "heading"),
    )


def _without_speaker(headline: Passage, part: Part) -> Passage:
    """张三：某某, where 张三 is the presenter."""
    speaker = headline.find(r"\A(\w{2,4}?)<person.roles>?:(?=.{3})")
    is_presenter = speaker and any(speaker.text in value.text for value in part.values("presenter"))
    return unwrap(headline.without_prefix("[^:]+: ?")) if is_presenter else headline


def _labelled(part: Part, fields: tuple[str, ...]) -> Iterator[Passage]:
    for label in part.labelled(*fields):
        name = label.value.before(r"\t|[。；]| {3,}")
        more = label.rest.between(name.end, name.end + 120).find(_SECOND_LINE)
        yield unwrap(label.rest.between(name.start, more.end) if more else name)


def _first_line(part: Part) -> Iterator[Passage]:
    """Under the name of a series, a poster starts with its topic."""
    for line in part.body.cut(0, 200).find_all(r"\A\s*([^\n:。，]{4,80})\n"):
        if not line.search(rf"{_SERIES_ONLY}|\d[月日]|<person.roles>|<type.lecture>"):
            yield unwrap(line.strip())


def _short_content(part: Part) -> Iterator[Passage]:
    """内容 holds the name when it is one phrase, and the headline gives at most the kind of event."""
    is_bare_talk = part.heading.search(r"\A\w*(?:学术|专题)(?:讲座|报告)\w{0,3}\Z")
    for label in part.labelled("introduction"):
        value = label.value
        is_phrase = label.key.search("内 *容") and len(value) <= 30 and not value.search("[，。、]")
        is_name = value.search(rf"{QUOTED}|{_EVENT}\Z") and not first(nouns(part.heading))
        if is_phrase and (is_name or (is_bare_talk and not value.source.startswith("。", value.end))):
            yield unwrap(value)


def _works(part: Part) -> Iterator[Passage]:
    for passage in (part.heading, part.prose):
        yield from passage.find_all(r"《([^《》\n]{1,60})》|(?:showing|screening|film|movie):? [\"“]([^\"”\n]{1,60})")


def _headlined(part: Part, headline: Passage) -> Iterator[Passage]:
    """The name in a headline that names the event, in the body's wording where that is better."""
    if not headline or is_vague(headline) or part.heading.search(r"(?:\.\.\.|…)\Z"):
        return
    yield from map(unwrap, _whole_names(headline))
    yield from headline.find_all(_TALK)
    yield from _completed(part, headline)
    if headline.search(r"<subject.events>\Z") and not (headline.search(QUOTED) or first(nouns(headline))):
        yield from (name for sentence in part.key_sentences[:1] for name in _ending_as_event(sentence, _TYPED))
    if not headline.search(f"{QUOTED}|—"):
        yield from _reworded(part, headline)
    elif not headline.search(rf"{_EVENT}\W?\Z|[》”]\Z"):
        yield from (unwrap(name) for sentence in part.key_sentences[:1] for name in _whole_names(sentence))
    is_event = first(nouns(headline)) or headline.search(f"{QUOTED}|<subject.events>")
    if is_event or first(part.labelled("time")) or headline.text in part.body.text:
        yield headline


def _completed(part: Part, headline: Passage) -> Iterator[Passage]:
    """The body's 《某某——某某展》, for a headline's 《某某》展览."""
    for quoted in headline.find_all(rf"\A({QUOTED})<type.exhibition>\Z"):
        names = (unwrap(name) for sentence in part.key_sentences[:1] for name in _whole_names(sentence))
        yield from (name for name in names if name.text.startswith(unwrap(quoted).text))


def _whole_names(text: Passage) -> Iterator[Passage]:
    """Quotations that end with a noun for an event: the “某某展” of 某馆“某某展”迎来观众."""
    for quoted in text.find_all(QUOTED):
        if len(quoted) > 5 and any(kind.passage.end == quoted.end - 1 for kind in nouns(quoted)):
            yield quoted


def _reworded(part: Part, headline: Passage) -> Iterator[Passage]:
    """The body often has the full name that a headline shortens, or the bare one that it pads."""
    if part.body.text.startswith(headline.text) and (subtitle := part.body.cut(len(headline), 200).find(_SUBTITLE)):
        yield part.body.between(0, subtitle.end)
    for sentence in part.key_sentences[:1] or part.sentences[:2]:
        for name in (*map(unwrap, _whole_names(sentence)), *_ending_as_event(sentence, _NAMED)):
            if name.text.endswith(
                headline.text[-2:] if name.search(_TALK) else headline.text[-3:]
            ) or name.text.startswith(headline.text):
                yield name.find(_TALK) or name
    yield from (name for name in _unquoted(part) if len(name) > 5 and _is_padded(headline, name))


def _is_padded(headline: Passage, name: Passage) -> bool:
    """Whether a headline ends with the name, or goes on past its noun to give news: 某某大赛决出十强."""
    noun = first(reversed(list(nouns(headline))))
    gives_news = (
        noun
        and noun.passage.text in name.text
        and headline.between(noun.passage.end, headline.end).match(rf"{HAN}{{2}}")
    )
    return headline.text.endswith(name.text) or bool(gives_news and not headline.search(rf"{_EVENT}\W?\Z|[:(]"))


def _quoted(part: Part) -> Iterator[Passage]:
    for sentence in (*part.key_sentences[:4], *part.sentences[:4]):
        for named in _ending_as_event(sentence, _NAMED):
            # “某某”亲子活动: the words after the quotes only describe it, unless they quote a single word.
            is_described = named.search(r"(?:<subject.events>|讲座)\Z") and not named.match(r"“\w\w”")
            yield unwrap(named.find(QUOTED) or named) if is_described else named
        yield from map(unwrap, sentence.find_all(f"{_INTRODUCED}|{_TOPIC}"))
        yield from map(unwrap, _whole_names(sentence))
    for clause in name_in(part.heading).split("[，！!]"):  # the rest of the headline calls to the reader
        yield from () if is_vague(clause) else _ending_as_event(clause, rf".{{4,}}{_EVENT}\Z")
    yield from (unwrap(quoted) for quoted in part.heading.find_all(QUOTED) if len(quoted) > 3)


def _unquoted(part: Part) -> Iterator[Passage]:
    """The object of 举办, or the subject of 在…展出."""
    for sentence in part.key_sentences[:3]:
        yield from _ending_as_event(sentence, _OBJECT)
        yield from _ending_as_event(sentence, _SUBJECT)


def _ending_as_event(sentence: Passage, template: str) -> Iterator[Passage]:
    """The matches whose last word really is a noun for an event: not the 展 of 展区."""
    for name in sentence.find_all(template):
        around = sentence.between(name.end - 8, name.end + 8)
        if name.search(r"<subject.events>\Z") or any(kind.passage.end == name.end for kind in nouns(around)):
            yield name
