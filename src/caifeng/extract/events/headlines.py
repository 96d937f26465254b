"""A headline cut down to the name that it holds: without 活动预告｜, 我馆举办 or 圆满落幕."""

from caifeng.extract.events.kinds import nouns
from caifeng.extract.events.passage import HAN, QUOTED, Passage, first

_ISSUE = r"第? ?[\d一二三四五六七八九十百]{1,5} ?[期讲场]"
_TAG = r"[【\[][^】\]]{1,20}[】\]] ?"
_SERIES = (
    rf"(?:<name.openers>[啦了]?|[^:]{{0,24}}(?:{_ISSUE}\)?|<name.closers>|<name.series>)) ?(?:[:!！·]|——|-) ?"
    rf"|.{{0,30}}(?:<name.series>之[\d一二三四五六七八九十]{{0,3}}|{_ISSUE} )[: ]?"
)
_DAY_OR_SLOGAN = r"(?:20\d\d年)?\d\d?月\d\d?日[ :]+|.{4,30}——记(?![忆录者得住])"
_ISSUE_OR_DAYS = rf"\((?:{_ISSUE}|20\d\d[.年/-]\d[^()]{{1,24}})\)\Z"
_HOSTED = r"(?:(?<![一场次个堂])关于|<verb.hosts>|进行|承办|主办|参加|观看)[了的]?(?=.{4})"
_HELD_AT = r"(?:<name.manner>)?[在于](?<!关于)[^在于“”《》]{2,30}(?:<verb.happens>|<name.closers>)\Z"
_GOES_ON = r"(?<=\w\w)(?:<type.*>|<subject.events>|[》”])((?:<name.manner>)?(?:<verb.happens>|进(?=\w\w)).*)"
_CHANGED = r"\A(?:调整|变更|更改)(.{4,}?)(?:上课|活动|举办)?的?(?:时间|地点)(?:[和及、]?地点)?\Z"
_CLOSERS = r"(?:[ ，,]?(?:的|<name.manner>){0,3}<name.closers>[啦了中]?){1,4}\Z"
_SLOGAN = rf"(?<=\w{{4}})(?:<type.*>|<hint.workshop>)( (?=.*{HAN})(?!.*(?:<type.*>|[“《])).*)"  # 某某体验课 带你入门
_GENERIC = r"(?:本?周[一二三四五六日末]?|\d\d?月|<name.generic>|<name.openers>|<type.*>){1,4}+"


def name_in(headline: Passage) -> Passage:
    name = _without_lead_in(max(headline.cut(0, 200).split(r"\|"), key=_specificity, default=headline))
    kept = name.masked().before(_HELD_AT).before(_CLOSERS).after(_HOSTED).before(_ISSUE_OR_DAYS)
    kept = kept.find(_CHANGED) or kept
    for padding in (_GOES_ON, _SLOGAN):
        if (tail := kept.find(padding)) and not first(nouns(tail.cut(2))):
            kept = kept.between(0, tail.start)
    return unwrap(name.between(kept.start, kept.end).strip() or name)


def unwrap(name: Passage) -> Passage:
    """Without the marks that enclose all of it."""
    return name.cut(1, -1).strip() if name.fullmatch(QUOTED) else name


def is_vague(name: Passage) -> bool:
    """Whether what is left gives only the kind of event, or calls to the reader."""
    return bool(name.fullmatch(_GENERIC) or (name.search("[，！!]|<name.chatter>") and not name.match(QUOTED)))


def _specificity(piece: Passage) -> tuple[bool, bool, bool, int]:
    piece = piece.without_prefix(_TAG)
    is_padding = piece.fullmatch(rf"\W*(?:{_GENERIC}|<name.closers>)+[啦了!！]*")
    return not is_padding, not piece.search(_ISSUE), bool(piece.search(QUOTED)), len(piece)


def _without_lead_in(name: Passage) -> Passage:
    name = name.without_prefix(r"[^\w《“‘「\"【\[(]+").before(r"[^\w》”」\")’？?]{1,20}\Z")
    name = name.without_prefix(_TAG) or name.strip("【】[]")
    name = name.without_prefix(_DAY_OR_SLOGAN) or name
    # A reading keeps its series, as a book's title alone would not say what happens.
    return name.without_prefix("<name.openers>[:!！]" if name.search("<type.reading>") else _SERIES) or name
