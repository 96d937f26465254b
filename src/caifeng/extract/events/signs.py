"""Small signs of an event, for a text in which no one label, headline or sentence settles it."""

from caifeng.extract.events.kinds import hints, is_sure, nouns
from caifeng.extract.events.passage import QUOTED, Passage, first

CLOCK = r"\d:\d\d|\d点|点半|午[一二两三四五六七八九十]{1,2}[点时]|\d ?[ap]\.?m"
_ENOUGH = 7
# Each counts once, in the title or the opening. An hour weighs most: office news seldom gives one.
_WEIGHTS = {
    r"[\d一二三四五六七八九十] ?月 ?[\d一二三四五六七八九十]|<day.*>|[本这下上]周": 1,
    CLOCK: 3,
    rf"{QUOTED}\w{{0,8}}<type.*>|(?:<type.*>|<verb.shows>\w{{0,5}}|讲了?):?{QUOTED}": 1,  # a name
    r"(?:[在于]|<place.arrivals>)\w{0,16}<place.rooms>|[一二三四五\d]楼": 2,
    r"<verb.sure>|<verb.shows>": 1,
    r"<verb.leads>|<verb.invites>|为题|题为|主演:": 1,
    r"(?:本次|此次|本期|本场|这次)\w{0,8}(?:<type.*>|会)|(?:演出|展览|讲座)\w\w:": 2,
    r"<subject.invitations>|<subject.public>": 1,
    r"\d周?岁(?![的，])|<audience.limits>\d{1,3}[人名组个]": 1,
    r"<signup.verbs>|\d{7}|\d{3}-\d{4}|\w@": 2,
    r"<subject.meetings>|<subject.dealings>|<subject.news>": -3,
    r"<subject.business>|<subject.paperwork>": -1,
}


def add_up_to_event(title: Passage, lead: Passage) -> bool:
    has_noun = bool(first(nouns(title), (kind for kind in nouns(lead) if is_sure(kind, lead))))
    has_hint = bool(first(hints(lead)))
    if not (has_noun or has_hint or lead.search(CLOCK)):
        return False
    weights = (weight for sign, weight in _WEIGHTS.items() if lead.search(sign) or title.search(sign))
    return has_noun + has_hint + sum(weights) >= _ENOUGH
