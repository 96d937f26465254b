"""SearXNG's JSON API."""

from caifeng.crawl.engines.engine import Answer, Engine, Hit, Question, plain_text
from caifeng.extract.json_lists.data import read_data
from caifeng.net.client import Call, Reply

_SPANS = {"day": 1, "month": 30, "year": 365}


class Searxng(Engine):
    name = "SearXNG"
    is_api = True

    def ask(self, question: Question, page: int) -> Call:
        # A word that starts with one of these would choose an engine or a language, or redirect to another site.
        words = " ".join(word.lstrip("!:<") for word in str(question.query).split(" "))
        span = question.recency(_SPANS)
        return self._get("/search", q=words, format="json", pageno=page, language=question.language, time_range=span)

    def read(self, reply: Reply) -> Answer:
        if reply.status == 403:
            raise self._fault("json_off")
        if reply.status == 429:
            raise self._fault("too_many")
        data = read_data(reply.body, self._limits) if reply.status == 200 else None
        if not isinstance(data, dict) or not isinstance(results := data.get("results"), list):
            raise self._fault("not_understood", status=reply.status)
        hits = [
            Hit(str(result.get("url")), plain_text(result.get("title")), plain_text(result.get("content")))
            for result in results
            if isinstance(result, dict)
        ]
        silent = data.get("unresponsive_engines") or []
        if not isinstance(silent, list):
            raise self._fault("not_understood", status=reply.status)
        return Answer(hits, [plain_text(": ".join(map(str, e)) if isinstance(e, list) else e) for e in silent])
