"""The usual way to read a whole site in Python: follow every link, and give each page to trafilatura."""

import sys
from collections.abc import Iterator
from typing import Any

import trafilatura
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import Response
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule


class Peer(CrawlSpider):
    name = "peer"
    rules = (Rule(LinkExtractor(allow="127.0.0.1"), callback="read", follow=True),)

    def read(self, response: Response) -> Iterator[dict[str, Any]]:
        if found := trafilatura.bare_extraction(response.body, url=response.url, with_metadata=True):
            yield {"url": response.url, "title": found.title, "published": found.date, "body": found.text}


if __name__ == "__main__":
    settings = {"FEEDS": {"out.jsonl": {"format": "jsonlines"}}, "LOG_LEVEL": "WARNING"}
    process = AsyncCrawlerProcess(settings | {"TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False})
    process.crawl(Peer, start_urls=[sys.argv[1]])
    process.start()
