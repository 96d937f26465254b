"""Contacts, fee, how to sign up, introduction and remarks."""

from collections.abc import Iterator

from caifeng.extract.events.labels import VALUE_END
from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import Found, Passage, distinct, first, verbatim

_EXTENSION = r"(?: ?(?:转 ?|分机|-|ext\.? ?|x)\d{1,5})?"
_EMAIL = r"(?<![A-Za-z0-9._+-])[A-Za-z0-9._+-]{1,64}+@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63}){1,4}"
_PHONE = (
    r"(?:\+?86[ -])?(?:1[3-9]\d[ -]?\d{4}[ -]?\d{4}|[48]00-?\d{3,4}-?\d{3,4}"
    rf"|(?:\(0\d{{2,3}}\) ?|0\d{{2,3}} ?[-— ]{{0,2}})\d{{3,4}} ?\d{{4}}{_EXTENSION})"
    rf"|(?:\+\d{{1,3}} )?(?:\(\d{{3}}\) ?|\d{{3}}[-.])\d{{3}}[-.]\d{{4}}{_EXTENSION}"
)
# These could be any number, so they count only after a word such as 电话.
_LOCAL_PHONE = rf"(?:\+\d{{1,3}} |0)\d{{1,4}} \d{{3,4}} ?\d{{3,4}}|[2-9]\d{{2,3}}[ -]?\d{{4}}{_EXTENSION}"
_CONTACT = rf"(?P<sure>{_EMAIL}|(?<![\dA-Za-z/=_])(?:{_PHONE})(?!\d))|(?<![\dA-Za-z=_-])(?:{_LOCAL_PHONE})(?![\d元人])"
_PRICE = r"(?:[¥￥$£€] ?\d{1,5}(?:\.\d\d)?|\d{1,5}(?:\.\d\d?)? ?元(?:/[人组位期场])?)"
_LONGEST_INTRODUCTION = 600


def find_contacts(part: Part) -> list[Found[str]]:
    return distinct(verbatim(_contacts(part.body), "phone_or_email"))


def _contacts(body: Passage) -> Iterator[Passage]:
    if not body.search(r"@|\d{4}(?!年)"):
        return
    for match in body.matches(_CONTACT):
        # The nearest word before a number says what it is: 电话：…，传真：…
        before = body.cut(max(match.start() - 30, 0), match.start())
        cues = list(before.find_all("<signup.other_numbers>|<signup.calls>"))
        is_other = bool(cues and cues[-1].fullmatch("<signup.other_numbers>") and before.end - cues[-1].end < 6)
        if "@" in match[0] or (not is_other and (match["sure"] or (cues and cues[-1].fullmatch("<signup.calls>")))):
            yield body.cut(*match.span())


def find_fee(part: Part) -> Found[str] | None:
    priced = part.prose.find_all(rf"<label.fee>[^\d\n，。]{{0,4}}{_PRICE}")
    free = part.prose.find_all(r"(?<![-\w] )<signup.free>(?!提供|赠|领|停车|送| [a-z]+ing)|(?<=is )free|(?<=are )free")
    labelled = (value.before(VALUE_END) for value in part.values("fee"))
    return first(verbatim(labelled, "after_label"), verbatim(priced, "in_sentence"), verbatim(free, "in_sentence"))


def find_signup(part: Part) -> Found[str] | None:
    told = (s for s in part.sentences if len(s) <= 120 and s.search("<signup.verbs>") and s.search("<signup.means>"))
    return first(verbatim(_paragraphs(part, "signup"), "after_label"), verbatim(told, "in_sentence"))


def find_remarks(part: Part) -> Found[str] | None:
    return first(verbatim(_paragraphs(part, "remarks"), "after_label"))


def find_introduction(part: Part) -> Found[str] | None:
    labelled = (text.before(r"\n.{0,60}(?:@|<signup.verbs>)") for text in _paragraphs(part, "introduction"))
    return first(verbatim(labelled, "after_label"), verbatim(_free_paragraphs(part), "first_paragraph"))


def _paragraphs(part: Part, field: str) -> Iterator[Passage]:
    return (_shortened(label.rest) for label in part.labelled(field))


def _free_paragraphs(part: Part) -> Iterator[Passage]:
    """The paragraphs of running text that no label claims."""
    claimed = (part.prose.between(label.key.start, label.value.end) for label in part.labels)
    paragraphs = part.prose.blank(claimed, "\n").find_all(r"\S.{19,}")
    return (_shortened(paragraph) for paragraph in paragraphs if paragraph.search(r"[。！？.!?]"))


def _shortened(text: Passage) -> Passage:
    """Cut at the last sentence that fits."""
    if len(text) > _LONGEST_INTRODUCTION:
        text = text.cut(0, _LONGEST_INTRODUCTION)
        text = text.cut(0, text.text.rfind("。") + 1 or None)
    return text.strip(" \n\t")
