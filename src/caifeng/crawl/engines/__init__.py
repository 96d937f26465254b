"""Search engines. To support another, write an `Engine` and name it in `ENGINES`."""

from caifeng.crawl.engines.baidu_api import BaiduApi
from caifeng.crawl.engines.engine import Engine
from caifeng.crawl.engines.result_pages import Baidu, Bing, Sogou
from caifeng.crawl.engines.searxng import Searxng

ENGINES: dict[str, type[Engine]] = {
    "searxng": Searxng,
    "baidu_api": BaiduApi,
    "baidu": Baidu,
    "sogou": Sogou,
    "bing": Bing,
}
