"""A small collection on three subjects, and a worker that does each job at once."""

import json
import re
from datetime import date, timedelta
from urllib.parse import urlsplit

import pytest
from django.utils import timezone

SUBJECTS = {
    "books": ("古籍修复", "古籍 善本 修复 纸张 装帧 虫蛀 线装 馆藏"),
    "music": ("交响音乐会", "乐团 指挥 交响 演奏 小提琴 乐章 钢琴 观众"),
    "robots": ("机器人编程", "机器人 编程 传感器 电机 代码 少年 搭建 竞赛"),
}
EACH = 8
FIRST_DAY = date(2026, 3, 2)


def fill(store):
    """Each subject's records, one a week. Music comes from a second source."""
    store.source("hall", name="虚构音乐厅")
    return {name: [_add(store, name, number) for number in range(EACH)] for name in SUBJECTS}


def _add(store, name, number):
    title, words = SUBJECTS[name][0], SUBJECTS[name][1].split()
    own = [words[(number + step * (1 + number % 3)) % len(words)] for step in range(9)]
    body = "".join(
        f"{first}与{second}，第{number + 1}期。" for first, second in zip(own, words[::-1] * 2, strict=False)
    )
    day, source = FIRST_DAY + timedelta(weeks=number), "hall" if name == "music" else "library"
    return store.add(body, f"{title}（{number + 1}）", day, source=source)


def charts_in(response):
    return list(map(json.loads, re.findall(r'<script type="application/json">(.*?)</script>', response.text)))


def ids_behind(link):
    """The records that the list at this address holds."""
    from caifeng.store.filter_query import filter_from_query
    from caifeng.store.search import search

    assert urlsplit(link).path == "/records/"
    return search(filter_from_query(urlsplit(link).query))


@pytest.fixture
def quick_worker(store, monkeypatch):
    from caifeng.jobs.queue import analysis_jobs
    from caifeng.store import trials
    from caifeng.store.workers import beat

    monkeypatch.setattr(analysis_jobs, "immediate", True)
    trials._placed.cache_clear()
    beat(timezone.now())
