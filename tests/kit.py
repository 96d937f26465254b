"""Fictional sites on loopback, and the real command to run against them."""

import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

import database_kit


@dataclass
class Answer:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    type: str = "text/html"


@dataclass
class Asked:
    target: str
    headers: dict
    body: bytes
    at: float
    method: str = "GET"

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def values(self):
        """The query's and the form's."""
        return dict(parse_qsl(urlsplit(self.target).query) + parse_qsl(self.body.decode(), keep_blank_values=True))


def redirect(target, status=302):
    return Answer(status=status, headers={"Location": target})


def as_json(value):
    return Answer(json.dumps(value, ensure_ascii=False), type="application/json")


class Site(ThreadingHTTPServer):
    """`pages` maps a path, with or without its query, to HTML, an Answer, or a function of the request.

    A function may instead return an iterator of bytes, which go on the wire as they are.
    """

    daemon_threads = True

    def __init__(self, pages=None, tls=None, host="127.0.0.1"):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.pages = pages or {}
        self.log = []
        self.origin = f"{'https' if tls else 'http'}://{host}:{self.server_port}"
        self.url = f"{self.origin}/"
        Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A crawler that hangs up is no error."""

    def asked(self, part=""):
        return [request.target for request in self.log if part in request.target]


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        asked = Asked(self.path, {name.lower(): value for name, value in self.headers.items()}, body, time.monotonic())
        asked.method = self.command
        self.server.log.append(asked)
        pages = self.server.pages
        answer = pages.get(self.path, pages.get(asked.path, pages.get("*", Answer("Not found", 404))))
        answer = answer(asked) if callable(answer) else answer
        if isinstance(answer, str | bytes | Answer):
            self._send(answer if isinstance(answer, Answer) else Answer(answer))
            return
        self.close_connection = True
        with suppress(OSError):
            for chunk in answer:
                self.wfile.write(chunk)

    do_POST = do_HEAD = do_GET

    def _send(self, answer):
        content = answer.body.encode() if isinstance(answer.body, str) else answer.body
        self.send_response(answer.status)
        for name, value in {"Content-Type": answer.type, "Content-Length": len(content), **answer.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def log_message(self, *_):
        pass


_THINGS = ("古籍修复", "城市书房", "流动服务", "数字资源", "志愿服务", "地方文献", "少儿阅读")


def title_of(number):
    return f"我馆{_THINGS[number % 7]}工作第{number}阶段进展情况"


def day_of(number):
    """A higher number is a later day."""
    return date(2025, 1, 1) + timedelta(days=number)


def text_of(number):
    return f"本阶段{_THINGS[number % 7]}工作共完成{number * 3 + 7}项任务，覆盖{number + 2}个社区，读者反映良好。"


def layout(content, title="", menu=(("/news/", "工作动态"),)):
    links = "".join(f'<li><a href="{href}">{label}</a></li>' for href, label in (("/", "首页"), *menu))
    return (
        '<!doctype html><html><head><meta charset="utf-8">'
        f"<title>{escape(title)}{'_' if title else ''}虚构市图书馆</title>"
        f'</head><body><div class="nav"><ul>{links}</ul></div><div class="main">{content}</div>'
        '<div class="footer">版权所有 虚构市图书馆（本站为虚构示例）</div></body></html>'
    )


def article(number, title=None, body=None, after="", **frame):
    title = title or title_of(number)
    content = (
        f'<h1>{escape(title)}</h1><div class="info">发布时间：{day_of(number)} 来源：办公室</div>'
        f'<div class="content">{f"<p>{text_of(number)}</p>" if body is None else body}</div>{after}'
    )
    return layout(content, title, **frame)


def row(number, href=None, title=None):
    link = f'<a href="{href or f"/news/{number}.html"}">{escape(title or title_of(number))}</a>'
    return f"<li>{link}<span>{day_of(number)}</span></li>"


def listing(rows, pager="", name="工作动态", **frame):
    """Each row is an article's number, or its own markup."""
    items = "".join(row(item) if isinstance(item, int) else item for item in rows)
    trail = f'<div class="position">当前位置：<a href="/">首页</a> &gt; {name}</div>'
    return layout(f'{trail}<ul class="list">{items}</ul><div class="pager">{pager}</div>', name, **frame)


def home(**frame):
    return layout("<p>欢迎访问虚构市图书馆。</p>", **frame)


def column(numbers, folder="/news/", name="工作动态", size=5, **frame):
    """The pages of a column with plain links, and its articles."""
    numbers = list(numbers)
    chunks = [numbers[start : start + size] for start in range(0, len(numbers), size)]
    pages = {f"{folder}{number}.html": article(number, **frame) for number in numbers}
    for index, chunk in enumerate(chunks, 1):
        pager = f'<a href="{folder}list_{index + 1}.html">下一页</a>' if index < len(chunks) else ""
        rows = [row(number, f"{folder}{number}.html") for number in chunk]
        pages[folder if index == 1 else f"{folder}list_{index}.html"] = listing(rows, pager, name, **frame)
    return pages


def plain_site(count=7):
    """Articles 101 and up, newest first."""
    return {"/": home(), **column(range(100 + count, 100, -1))}


class Caifeng:
    """The command, with a data folder of its own."""

    def __init__(self, folder):
        self.folder = folder
        kept = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        kept = {name: value for name, value in kept.items() if not name.startswith("CAIFENG_")}
        # Compiling Scrapy and Django anew for each command would double the time that the tests take.
        kept.pop("PYTHONDONTWRITEBYTECODE", None)
        self.env = kept | {"CAIFENG_HOME": str(folder / "home"), "CAIFENG_LANG": "en"}
        self.env |= database_kit.settings_for(folder / "home")

    def start(self, *arguments, **env):
        command = [sys.executable, "-m", "caifeng", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return subprocess.Popen(command, cwd=self.folder, env=self.env | env, **pipes)

    def run(self, *arguments, **env):
        with self.start(*arguments, **env) as process:
            try:
                out, err = process.communicate(timeout=300)
            finally:
                process.kill()
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    def crawl(self, *arguments, **env):
        arguments = [site.url if isinstance(site, Site) else site for site in arguments]
        delay = [] if "--delay" in arguments else ["--delay", "0"]
        (self.folder / "out.jsonl").unlink(missing_ok=True)
        done = self.run("crawl", *arguments, *delay, "-o", "out.jsonl", **env)
        assert "Traceback" not in done.stderr, done.stderr
        assert (self.folder / "out.jsonl").exists(), done.stderr
        return Crawled(done, self.lines("out.jsonl"), self.reports())

    def lines(self, name):
        return [json.loads(line) for line in (self.folder / name).read_text("utf-8").splitlines()]

    def query(self, sql):
        if database_kit.KIND:
            rows = database_kit.server().query(sql, database_kit.name_for(self.folder / "home"))
            return [tuple(json.dumps(v) if isinstance(v, dict | list) else v for v in row) for row in rows]
        with closing(sqlite3.connect(self.folder / "home/caifeng.sqlite3", timeout=60)) as database, database:
            return database.execute(sql).fetchall()

    def reports(self):
        rows = self.query(
            "SELECT s.url, r.report FROM store_run r JOIN store_source s ON s.id = source_id ORDER BY r.id"
        )
        return {url: json.loads(report) for url, report in rows if report}


@dataclass
class Crawled:
    done: subprocess.CompletedProcess
    records: list
    reports: dict

    @property
    def code(self):
        return self.done.returncode

    def of(self, site=None, kind="news"):
        own = (record for record in self.records if site is None or record["url"].startswith(site.url))
        return [record for record in own if record["kind"] == kind]

    def titles(self, site=None):
        return sorted(record["title"] for record in self.of(site))

    def report(self, site):
        return next(report for url, report in self.reports.items() if url.startswith(site.url))

    def missed(self, site):
        """Each missed page's reason, by its path."""
        return {page["url"].removeprefix(site.origin): page["reason"]["code"] for page in self.report(site)["missed"]}


def titles(numbers):
    return sorted(map(title_of, numbers))


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
