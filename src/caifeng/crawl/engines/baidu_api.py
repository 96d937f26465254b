"""Baidu's official search API, on its Qianfan platform."""

import json
import re
from dataclasses import replace

from caifeng.crawl.engines.engine import Answer, Engine, Hit, Question, plain_text
from caifeng.extract.json_lists.data import read_data
from caifeng.net.client import Call, Reply

_SPANS = {"week": 7, "month": 30, "semiyear": 180, "year": 365}
_LONGEST = 72  # a Chinese character counts 2
_MOST_RESULTS = 50
# Its error numbers aren't all published, so the status and the words decide.
_KEY = re.compile(r"(?i)auth|api.?key|token|permission|鉴权|认证|密钥")
_QUOTA = re.compile(r"(?i)quota|overdue|arrear|balance|daily|额度|配额|欠费|余额")
_RATE = re.compile(r"(?i)qps|rate.?limit|too many|频繁")


class BaiduApi(Engine):
    name = "Baidu API"
    usual_base = "https://qianfan.baidubce.com"
    is_api = True
    has_pages = False

    @property
    def is_set_up(self) -> bool:
        return bool(self._key)

    def ask(self, question: Question, page: int) -> Call:
        words = next(filter(_fits, (str(question.query), question.query.plain)), None)
        if words is None:
            raise self._fault("too_long_for", most=_LONGEST // 2)
        body = {
            "messages": [{"role": "user", "content": words}],
            "search_source": "baidu_search_v2",
            "resource_type_filter": [{"type": "web", "top_k": _MOST_RESULTS}],
            **({"search_recency_filter": span} if (span := question.recency(_SPANS)) else {}),
        }
        headers = {"Authorization": f"Bearer {self._key}", "Content-Type": "application/json"}
        return replace(self._get("/v2/ai_search/web_search"), body=json.dumps(body).encode(), headers=headers)

    def read(self, reply: Reply) -> Answer:
        data = read_data(reply.body, self._limits)
        data = data if isinstance(data, dict) else {}
        if reply.status != 200 or data.get("code") not in (None, 0, "0", ""):
            said = plain_text(f"{data.get('code') or reply.status} {data.get('message') or ''}".replace(self._key, "*"))
            raise self._fault(_kind_of_error(reply.status, said), detail=said)
        if not isinstance(results := data.get("references"), list):
            raise self._fault("not_understood", status=reply.status)
        return Answer(
            [
                Hit(str(result.get("url")), plain_text(result.get("title")), plain_text(result.get("content")))
                for result in results
                if isinstance(result, dict)
            ]
        )


def _fits(words: str) -> bool:
    return sum(1 if character.isascii() else 2 for character in words) <= _LONGEST


def _kind_of_error(status: int, said: str) -> str:
    if status == 402 or _QUOTA.search(said):
        return "quota"
    if status == 429 or _RATE.search(said):
        return "too_many"
    return "key_refused" if status in (401, 403) or _KEY.search(said) else "error"
