"""The venue's present name."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from caifeng.extract.profiles.passage import HAN, Fact, Passage
from caifeng.extract.profiles.words import word_pattern, words
from caifeng.extract.vocabulary import any_of, load

REACH = 20  # characters before a name that may say it is another venue's

_WORDS = load("profile")["name"]
_LETTER = rf"[{HAN}\dA-Za-z·•“”]"
_CHINESE = rf"{_LETTER}{{2,24}}?{words(_WORDS['endings'])}"
_CAPITALISED = r"[A-Z][\w'’.&-]{0,20}"
_ENGLISH = (
    rf"(?:{_CAPITALISED} (?:(?:and|of|&) )?){{0,5}}{any_of(_WORDS['english_endings'])}\b"
    rf"(?: (?:of|for)(?: the)?(?: (?:and )?{_CAPITALISED}(?<!\.)){{1,4}})?"
)
_HEADING = words(_WORDS["headings"])
_TITLE_PART = re.compile(r"(?:(?! [-–] )[^_|｜—>：:\-]|(?<=[a-z])-(?=[A-Za-z]))+")
_TITLE = re.compile(rf" ?(?:{_HEADING} ?)?(?:the )?(?P<name>.{{2,80}}?)的?{_HEADING}{{0,2}} ?")
_WHOLE_NAME = re.compile(rf"(?:{_CHINESE})(?:[（(].*[）)])?|{_ENGLISH}")
_LABELLED = re.compile(rf"(?<![{HAN}]){words(_WORDS['labels'])}[：:|](?P<name>{_CHINESE})(?![{HAN}])")
_PREDICATE = word_pattern(_WORDS["predicates"])
_ENDS_NAME = rf"(?=[\W\d]|$|{_PREDICATE.pattern})"
_SUBJECT = re.compile(rf"(?:{words(_WORDS['introduced'])})?(?P<name>{_CHINESE}){_ENDS_NAME}")
_BOUNDARY = words([*_WORDS["never_inside"], *_WORDS["renamed"], *_WORDS["introduced"], *_WORDS["before"]])
_MENTION = re.compile(rf"(?:{_BOUNDARY}|(?<!{_LETTER}))(?P<name>(?:(?!{_BOUNDARY})[{HAN}]){{2,16}}?(?:馆|博物院))")
_ANOTHER_VENUE = re.compile(rf"{words(_WORDS['another'])}[^，。；]*$")
_DIVISION = re.compile(r"..[省市县区州旗镇]..")
_WIDER_REGIONS = re.compile(r"(?:.{2,3}省|.{2,7}自治区)?(?:.{2,4}市)?(?=.{2,4}[市县区旗]..)")
_RENAMED = re.compile(rf"{words(_WORDS['renamed'])}[“\"]?(?P<name>{_CHINESE})(?:(?![{HAN}])|(?=[至并]))")
_ENGLISH_SUBJECT = re.compile(rf"\b(?:The |Welcome to (?:the )?)?(?P<name>{_ENGLISH})")
_LIST_GOES_ON = re.compile(r"(?:[;；]|, and|includes?:?|including) ?(?:and )?(?:the )?$")
_GENERIC = re.compile(rf"(?:{words(_WORDS['generic'])} ?){{1,6}}")
_NEVER_INSIDE = word_pattern([*_WORDS["never_inside"], *_WORDS["renamed"], *_WORDS["introduced"]])
_ANY_HEADING = word_pattern(_WORDS["headings"])


def find_name(body: Passage, title: Passage, site_name: Passage) -> Fact | None:
    found = chain(
        _matches(_LABELLED, body, "after_label"),
        _in_title(title, body),
        _opening_subject(body),
        _site_name_in_body(site_name, body),
        reversed(list(_matches(_RENAMED, body, "renamed"))),
        _in_title(site_name, site_name),
        _most_mentioned(body),
        (name for name in _matches(_ENGLISH_SUBJECT, body, "subject") if not _is_listed(name)),
    )
    return next(found, None)


def _in_title(title: Passage, body: Passage) -> Iterator[Fact]:
    for part in _TITLE_PART.finditer(title.text):
        match = _TITLE.fullmatch(title.text, *part.span())
        if match and _is_name(match["name"]) and _names_a_venue(match["name"], body):
            yield Fact(match["name"], title, *match.span("name"), "title")


def _names_a_venue(name: str, body: Passage) -> bool:
    """By its ending or, like 圆明园遗址公园, because the text opens with it."""
    opens_text = len(name) > 3 and body.text.startswith(name) and _PREDICATE.match(body.text, len(name))
    return bool(_WHOLE_NAME.fullmatch(name) or opens_text)


def _opening_subject(body: Passage) -> Iterator[Fact]:
    for pattern in (_SUBJECT, _ENGLISH_SUBJECT):
        match = pattern.match(body.text)
        if match and _is_name(match["name"]):
            yield _without_wider_regions(Fact(match["name"], body, *match.span("name"), "subject"))


def _most_mentioned(body: Passage) -> Iterator[Fact]:
    mentions = [
        _without_wider_regions(fact)
        for fact in _matches(_MENTION, body, "mention")
        if not _ANOTHER_VENUE.search(body.text, max(0, fact.start - REACH), fact.start)
    ]
    counts = Counter(fact.value for fact in mentions)
    credible = [fact for fact in mentions if counts[fact.value] > 1 or _looks_official(fact)]
    yield from sorted(credible, key=lambda fact: -counts[fact.value])


def _looks_official(name: Fact) -> bool:
    """It holds a place, as 某某县图书馆 does, or it is a sentence's subject."""
    text = name.passage.text
    opens_sentence = text[name.start - 1 : name.start] in "。\n"
    return bool(_DIVISION.search(str(name.value)) or (opens_sentence and _PREDICATE.match(text, name.end)))


def _is_listed(name: Fact) -> bool:
    """Whether it is one in a list of members or partners."""
    return bool(_LIST_GOES_ON.search(name.passage.text, max(0, name.start - REACH), name.start))


def _without_wider_regions(name: Fact) -> Fact:
    """某某县图书馆, from 某某省某某县图书馆."""
    wider = _WIDER_REGIONS.match(str(name.value))
    length = wider.end() if wider else 0
    return name._replace(value=str(name.value)[length:], start=name.start + length)


def _site_name_in_body(site_name: Passage, body: Passage) -> Iterator[Fact]:
    if site_name.text and (start := body.text.find(site_name.text)) >= 0:
        yield Fact(site_name.text, body, start, start + len(site_name.text), "site_name")


def _matches(pattern: re.Pattern[str], body: Passage, rule: str) -> Iterator[Fact]:
    for match in pattern.finditer(body.text):
        if _is_name(match["name"]):
            yield Fact(match["name"], body, *match.span("name"), rule)


def _is_name(text: str) -> bool:
    return not (_GENERIC.fullmatch(text) or _NEVER_INSIDE.search(text) or _ANY_HEADING.fullmatch(text))
