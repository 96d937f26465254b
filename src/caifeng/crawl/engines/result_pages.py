"""The result pages that Baidu, Sogou and Bing show to people."""

import re
from abc import abstractmethod
from base64 import urlsafe_b64decode
from contextlib import suppress
from datetime import date, datetime, time
from typing import ClassVar
from urllib.parse import parse_qs, urlsplit
from zoneinfo import ZoneInfo

from selectolax.lexbor import LexborNode

from caifeng.crawl.engines.engine import Answer, Engine, Hit, Question
from caifeng.extract.page import ParsedPage
from caifeng.extract.reading import read_page
from caifeng.extract.vocabulary import any_of, load
from caifeng.net.client import Call, Reply

_WORDS = load("engines")
_CAPTCHA_ADDRESS, _CAPTCHA, _NOTHING = (
    re.compile(any_of(_WORDS[name]), re.I) for name in ("captcha_addresses", "captcha", "nothing")
)


class ResultPages(Engine):
    blocks: ClassVar[str]
    link: ClassVar[str] = "h3 a[href]"

    def read(self, reply: Reply) -> Answer:
        if _CAPTCHA_ADDRESS.search(reply.headers.get("location", "").partition("?")[0]):
            raise self._fault("captcha")
        page = ParsedPage(reply.body, reply.url, self._limits)
        if reply.status == 200 and (hits := self._hits(page)):
            return Answer(hits)
        is_challenge = read_page(page).kind == "challenge"
        page.tree.strip_tags(["script", "style"])
        text = page.tree.text()
        # A page with neither results nor its words for none has been redesigned, or is a block in disguise.
        if reply.status == 200 and _NOTHING.search(text):
            return Answer([])
        if is_challenge or _CAPTCHA.search(text):
            raise self._fault("captcha")
        raise self._fault("too_many" if reply.status in (403, 429) else "not_understood", status=reply.status)

    def _hits(self, page: ParsedPage) -> list[Hit]:
        hits = []
        for block in page.tree.css(self.blocks):
            if (link := block.css_first(self.link)) and (shown := page.resolve(link.attrs.get("href") or "")):
                title = _text(link)
                hits.append(Hit(self._real(block, shown) or shown, title, _text(block).removeprefix(title).strip()))
        return hits

    @abstractmethod
    def _real(self, block: LexborNode, shown: str) -> str | None:
        """Where the engine's own redirect leads, if the page says."""


class Baidu(ResultPages):
    name = "Baidu"
    usual_base = "https://www.baidu.com"
    blocks = 'div[tpl="www_index"], div[tpl="www_struct"], div[tpl="se_com_default"]'

    def ask(self, question: Question, page: int) -> Call:
        days = question.since or date(1990, 1, 1), question.until or question.today
        start, end = (
            int(datetime.combine(day, clock, ZoneInfo(question.zone)).timestamp())
            for day, clock in zip(days, (time.min, time.max), strict=True)
        )
        span = f"stf={start},{end}|stftype=2" if question.since or question.until else None
        return self._get("/s", wd=question.query, pn=10 * (page - 1), ie="utf-8", gpc=span)

    def _real(self, block: LexborNode, shown: str) -> str | None:
        return _if_address(block.attrs.get("mu"))


class Sogou(ResultPages):
    name = "Sogou"
    usual_base = "https://www.sogou.com"
    blocks = "div.vrwrap, div.rb"

    def ask(self, question: Question, page: int) -> Call:
        span = question.recency({"inttime_day": 1, "inttime_week": 7, "inttime_month": 30, "inttime_year": 365})
        return self._get("/web", query=question.query, page=page, s_from=span, tsn=span and 1)

    def _real(self, block: LexborNode, shown: str) -> str | None:
        holder = block.css_first("[data-url]") if urlsplit(shown).path == "/link" else None
        return _if_address(holder.attrs.get("data-url")) if holder else None


class Bing(ResultPages):
    name = "Bing"
    usual_base = "https://www.bing.com"
    has_pages = False  # later ones need scripts, or repeat the first
    blocks = "#b_results > li.b_algo"
    link = "h2 a[href]"

    def ask(self, question: Question, page: int) -> Call:
        return self._get("/search", q=question.query, mkt=question.language)

    def _real(self, block: LexborNode, shown: str) -> str | None:
        parts = urlsplit(shown)
        coded = parse_qs(parts.query).get("u", [""])[0]
        if parts.path == "/ck/a" and coded.startswith("a1"):
            with suppress(ValueError):
                return _if_address(urlsafe_b64decode(f"{coded[2:]}==").decode())
        return None


def _text(node: LexborNode) -> str:
    return " ".join(node.text()[:2000].split())[:300]


def _if_address(value: str | None) -> str | None:
    return value if value and value.startswith(("http://", "https://")) else None
