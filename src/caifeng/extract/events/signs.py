"""Small signs of an event, for a text in which no one label, headline or sentence settles it."""

from caifeng.extract.events.kinds import hints, is_sure, nouns
from caifeng.extract.events.passage import QUOTED, Passage, first

CLOCK = r"\d:\d\d|\d点|点半|午[一二两三四五六七八九十]{1,2}[点时]|\d ?[ap]\.?m"
_DAY = r"[\d一二三四五六七八九十] ?月 ?[\d一二三四五六七八九十]|<day.*>|[本这下上]周"
_ROOM = r"(?:[在于]|<place.arrivals>)\w{0,16}<place.rooms>|[一二三四五\d]楼"
_THIS_EVENT = r"(?:本次|此次|本期|本场|这次)\w{0,8}(?:<type.*>|会)|(?:演出|展览|讲座)\w\w:"
_WAY_IN = r"<signup.verbs>|\d{7}|\d{3}-\d{4}|\w@"
_NAME = rf"{QUOTED}\w{{0,8}}<type.*>|(?:<type.*>|<verb.shows>\w{{0,5}}|讲了?):?{QUOTED}"
_LIMIT = r"\d周?岁(?![的，])|<audience.limits>\d{1,3}[人名组个]"

# Each counts once, in the title or the opening. An hour weighs most: office news seldom gives one.
_STRONG = {CLOCK: 3, _ROOM: 2, _THIS_EVENT: 2, _WAY_IN: 2}
_OTHERS = {
    _DAY: 1,
    _NAME: 1,
    _LIMIT: 1,
    "<verb.sure>|<verb.shows>": 1,
    "<verb.leads>|<verb.invites>|为题|题为|主演:": 1,
    "<subject.invitations>|<subject.public>": 1,
    "<subject.business>|<subject.paperwork>": -1,
    "<subject.meetings>|<subject.dealings>|<subject.news>": -3,
}
_LEAST_STRONG, _ENOUGH = 3, 7


def add_up_to_event(title: Passage, lead: Passage) -> bool:
    strong = _weigh(_STRONG, title, lead)
    if strong < _LEAST_STRONG:  # most articles stop here
        return False
    has_noun = bool(first(nouns(title), (kind for kind in nouns(lead) if is_sure(kind, lead))))
    return strong + has_noun + any(hints(lead)) + _weigh(_OTHERS, title, lead) >= _ENOUGH


def _weigh(signs: dict[str, int], title: Passage, lead: Passage) -> int:
    return sum(weight for sign, weight in signs.items() if lead.search(sign) or title.search(sign))
