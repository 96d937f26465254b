"""What the layouts of a programme have in common."""

from caifeng.extract.events.labels import BULLET, read_labels
from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import QUOTED, Passage, first

_ORDINAL = r"[\d一二三四五六七八九十]{1,3}"
ITEM_NUMBER = (
    rf"(?:(?:<type.*>|<subject.events>|报告|场次|Session|NO\.?|No\.?|PART|Part) ?{_ORDINAL}|第{_ORDINAL}[场讲期课])"
    r"(?![\w:]\d|\w)[ :、.|】\]]*"
)
LONGEST_HEADING = 60


def make_part(notice: Part, heading: Passage, body: Passage) -> Part:
    return Part(heading, body, read_labels(body), notice.calendar)


def unnumbered(heading: Passage) -> Passage:
    return heading.without_prefix(rf"{BULLET}(?:{ITEM_NUMBER}|\d(?=[“《]))|(?!\W{{0,4}}[【\[]){BULLET}")


def name_of(item: Part) -> Passage:
    return first(item.values("topic", "name")) or item.heading


def is_step(name: Passage) -> bool:
    """Whether an item is only a step within one event, as 报名 and 初赛 are."""
    return bool(name.match(r"\w{0,4}<subject.steps>\w{0,2}(?!\w)"))


def promises_several(title: Passage) -> bool:
    if title.search(
        r"[两二三四五六多\d][场门](?<!第..)|[两三四五六多][大个项则](?:<type.*>|<subject.events>)|双<type.*>|系列活动"
    ):
        return True
    return bool(title.search("<subject.programmes>")) and not title.search(f"{QUOTED}|<verb.hosts>")
