"""A whole crawl beside Scrapy's CrawlSpider with trafilatura: python benchmarks/crawl.py [ARTICLES]"""

import math
import sys
from pathlib import Path

from generated_site import COLUMNS, ROWS, day, served, title
from measure import Cost, crawl, measure


def main(articles: int) -> None:
    pages = 1 + articles + sum(math.ceil(len(range(c, articles, len(COLUMNS))) / ROWS) for c in range(len(COLUMNS)))
    with served(articles) as url:
        ours, peer = crawl(url), measure(str(Path(__file__).with_name("peer_spider.py").absolute()), url)
    print(f"{pages} pages, {articles} articles; CPU includes start-up and writing the file")
    for name, cost in (("caifeng", ours), ("CrawlSpider + trafilatura", peer)):
        rate = pages / cost.cpu_seconds
        print(
            f"{name:26} {rate:6.1f} pages per CPU second {cost.peak_megabytes:5.0f} MB  {right(cost, articles)} right"
        )
    print(f"ratio {peer.cpu_seconds / ours.cpu_seconds:.2f}")


def right(cost: Cost, articles: int) -> int:
    found = {(line["title"], line["published"]) for line in cost.lines}
    return sum((title(number), str(day(number))) in found for number in range(articles))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 4000)
