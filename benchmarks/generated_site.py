"""A fictional Chinese institution's site of any size, served on loopback by a process of its own."""

import json
import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any
from urllib.parse import parse_qsl, urlsplit

COLUMNS = ("工作动态", "通知公告", "活动预告", "业界资讯", "政策法规", "党建工作", "学术研究", "媒体报道")
ROWS = 20
_WORDS = re.findall(
    r"\w+",
    "公共文化 服务体系 基层 群众 数字资源 阅读推广 古籍保护 志愿者 地方文献 城市书房 非遗传承 乡村振兴 "
    "人才培养 馆藏建设 合作交流 品牌 项目 调研 成果 "
    "质量 标准 机制 平台 创新 发展 提升 完善 推进 加强 探索 总结 部署 落实 覆盖 共享",
)
_SHELL = '<meta charset="utf-8"><title>虚构文化云</title><div id="app"></div><script src="/app.js"></script>'
_APP = """
const app = document.getElementById("app"), query = new URLSearchParams(location.search);
const get = async (url) => (await (await fetch(url + TOKEN)).json()).data;
async function list(page) {
  const {rows, total} = await get(`/api/list?page=${page}`);
  const items = rows.map((r) => `<li><a href="/show?id=${r.id}">${r.title}</a><span>${r.publishDate}</span></li>`);
  app.innerHTML = `<ul>${items.join("")}</ul><div class="pager"><button>下一页</button></div>`;
  Object.assign(app.querySelector("button"), {disabled: page * ROWS >= total, onclick: () => list(page + 1)});
}
async function show(id) {
  const r = await get(`/api/detail?id=${id}`);
  app.innerHTML = `<h1>${r.title}</h1><p>发布时间：${r.publishDate}</p><div>${r.content}</div>`;
}
query.has("id") ? show(query.get("id")) : list(1);
"""


def title(number: int) -> str:
    return f"{''.join(random.Random(number).sample(_WORDS, 5))}（第{number}期）"


def day(number: int) -> date:
    return date(2026, 6, 1) - timedelta(days=number // 8)


def body(number: int) -> str:
    pick = random.Random(-number)
    sentences = [
        "，".join("".join(pick.sample(_WORDS, 4)) for _ in range(3)) + "。" for _ in range(pick.randint(6, 36))
    ]
    lines = ["".join(sentences[start : start + 3]) for start in range(0, len(sentences), 3)]
    if COLUMNS[number % len(COLUMNS)] == "活动预告":
        lines[1:1] = [f"活动时间：{day(number - 80):%Y年%m月%d日}14:30", "活动地点：三楼报告厅", "主讲人：张三"]
    return "".join(f'<p style="text-indent:2em"><span style="font-size:16px">{line}</span></p>' for line in lines)


def _row(number: int) -> str:
    href = f"/c{number % len(COLUMNS)}/{day(number):%Y%m}/t{100000 + number}.html"
    return f'<li><a href="{href}" target="_blank">{title(number)}</a><span class="date">{day(number)}</span></li>'


def _frame(heading: str, content: str) -> str:
    """About 130 links of menus, sidebar and footer, as such sites have."""
    menus = "".join(
        f'<li class="item"><a href="/c{index}/">{name}</a><ul class="sub">'
        + "".join(f'<li><a href="/c{index}/#s{part}">{word}</a></li>' for part, word in enumerate(_WORDS[:10]))
        + "</ul></li>"
        for index, name in enumerate(COLUMNS)
    )
    friends = "".join(
        f'<a href="http://friend{index}.example/">{word}网</a> ' for index, word in enumerate(_WORDS[:30])
    )
    styles = "".join(f".c{index}{{margin:{index}px;color:#333}}" for index in range(150))
    return (
        f'<!doctype html><html><head><meta charset="utf-8"><title>{heading}_虚构省图书馆</title><style>{styles}</style>'
        f'</head><body><div class="header"><ul class="nav"><li><a href="/">首页</a></li>{menus}</ul></div>'
        f'<div class="wrap"><div class="main">{content}</div><div class="sidebar"><h3>最新文章</h3>'
        f"<ul>{''.join(map(_row, range(10)))}</ul></div></div>"
        f'<div class="footer"><div class="links">友情链接：{friends}</div>'
        "<p>版权所有 虚构省图书馆（虚构示例）</p></div></body></html>"
    )


def html_page(path: str, articles: int) -> str | None:
    if path == "/":
        return _frame("首页", "<p>欢迎访问。</p>")
    if not path.startswith("/c"):
        return None
    column, name = int(path[2]), path.rpartition("/")[2].removesuffix(".html")
    trail = (
        f'<div class="position">当前位置：<a href="/">首页</a> &gt; <a href="/c{column}/">{COLUMNS[column]}</a></div>'
    )
    if name.startswith("t"):
        number = int(name[1:]) - 100000
        info = f'<div class="info"><span>发布时间：{day(number)}</span> <span>来源：办公室</span></div>'
        text = f'<h1>{title(number)}</h1>{info}<div class="content">{body(number)}</div><p>责任编辑：李四</p>'
        return _frame(title(number), trail + text)
    page, numbers = int(name.partition("_")[2] or 1), range(column, articles, len(COLUMNS))
    pager = f'<a href="index_{page + 1}.html">下一页</a>' if page * ROWS < len(numbers) else ""
    rows = "".join(map(_row, numbers[(page - 1) * ROWS : page * ROWS]))
    return _frame(COLUMNS[column], f'{trail}<ul class="list">{rows}</ul><div class="pager">{pager}</div>')


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    style, articles = "html", 0
    tokens: set[str] = set()  # noqa: RUF012

    def do_GET(self) -> None:
        address = urlsplit(self.path)
        is_html = self.style == "html"
        text = (
            html_page(address.path, self.articles)
            if is_html
            else self._app(address.path, dict(parse_qsl(address.query)))
        )
        content = (text or "").encode()
        self.send_response(200 if text else 404)
        kind = "application/json" if "/api/" in self.path else "text/javascript" if ".js" in self.path else "text/html"
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def _app(self, path: str, query: dict[str, str]) -> str | None:
        """In the `signed` style each call has a token that is good once, so none can be learned."""
        if path == "/app.js":
            token = "`&token=${Math.random()}`" if self.style == "signed" else '""'
            return _APP.replace("TOKEN", token).replace("ROWS", str(ROWS))
        if not path.startswith("/api/"):
            return _SHELL if path in ("/news/", "/show") else None
        if query.get("token") in self.tokens:
            return None
        self.tokens.update(filter(None, [query.get("token")]))
        if "id" in query:
            number = int(query["id"]) - 100000
            return json.dumps({"data": _json_row(number) | {"content": body(number)}})
        numbers = range(self.articles)[(int(query["page"]) - 1) * ROWS :][:ROWS]
        return json.dumps({"data": {"total": self.articles, "rows": list(map(_json_row, numbers))}})

    def log_message(self, format: str, *args: Any) -> None:
        pass


def _json_row(number: int) -> dict[str, Any]:
    return {"id": 100000 + number, "title": title(number), "publishDate": str(day(number))}


@contextmanager
def served(articles: int, style: str = "html") -> Iterator[str]:
    """`style` is `html`, `json` for a scripted site, or `signed` for one that only a browser can read."""
    with many_served(1, articles, style) as [url]:
        yield url


@contextmanager
def many_served(sites: int, articles: int, style: str = "html") -> Iterator[list[str]]:
    """Each has so many articles, and a port of its own."""
    command = [sys.executable, __file__, str(sites), str(articles), style]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().split()
        finally:
            server.kill()


if __name__ == "__main__":
    _Handler.articles, _Handler.style = int(sys.argv[2]), sys.argv[3]
    servers = [ThreadingHTTPServer(("127.0.0.1", 0), _Handler) for _ in range(int(sys.argv[1]))]
    for httpd in servers:
        Thread(target=httpd.serve_forever, args=(60,)).start()
    print(*(f"http://127.0.0.1:{httpd.server_port}/" for httpd in servers), flush=True)
    while True:
        time.sleep(60)
