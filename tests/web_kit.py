"""An office with a user of each role, reached through Django's client or a real browser."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from threading import Thread

import pytest
from django.conf import settings
from django.template import Template
from django.test import Client
from django.test.utils import instrumented_test_render

PASSWORD = "a long pass phrase"
PATIENCE_MS = 90_000
ROLES = {"reader": "reader", "operator": "operator", "other": "operator", "admin": "admin"}

ADMIN = frozenset({"admin"})
OWNER = ADMIN | {"operator"}
OPERATORS = OWNER | {"other"}
EVERYONE = OPERATORS | {"reader"}
PUBLIC = EVERYONE | {"anonymous"}


@dataclass(frozen=True)
class Route:
    """Who gets through. `args`, `data` and `query` take the office, and what they make belongs to its operator."""

    allowed: frozenset
    method: str = "GET"  # or "POST", or "GET POST" for a form
    args: Callable = lambda office: ()
    data: Callable = lambda office: {}
    query: Callable = lambda office: ""


class Office:
    def __init__(self, store):
        from caifeng.store.accounts import add_user
        from caifeng.store.roles import built_in_role

        self.store = store
        for name, role in ROLES.items():
            setattr(self, name, add_user(name, PASSWORD, built_in_role(role), f"{name}@office.example"))

    @cached_property
    def source(self):
        return self.store.source("library", name="虚构市图书馆", owner=self.operator)

    @cached_property
    def record(self):
        return self.store.add("本馆将于周六举办古籍修复讲座。", "古籍修复讲座", source=self.source.key)

    def client(self, name="admin", language="en", **options):
        client = Client(headers={"Accept-Language": language}, **options)
        if name != "anonymous":
            client.force_login(getattr(self, name))
        return client


@pytest.fixture
def office(store, monkeypatch):
    monkeypatch.setattr(settings, "PASSWORD_HASHERS", ["django.contrib.auth.hashers.MD5PasswordHasher"])
    return Office(store)


@pytest.fixture
def with_context(monkeypatch):
    """Gives the client's responses their `context`."""
    monkeypatch.setattr(Template, "_render", instrumented_test_render)


@pytest.fixture
def app_url(store):
    """The web app on the real server, over this test's store."""
    from django.core.handlers.wsgi import WSGIHandler
    from waitress import create_server, wasyncore

    sockets = {}
    server = create_server(WSGIHandler(), sockets, host="127.0.0.1", port=0)
    thread = Thread(target=server.run, daemon=True)
    thread.start()
    yield f"http://127.0.0.1:{server.effective_port}"
    server.task_dispatcher.shutdown()
    server.trigger.pull_trigger(lambda: wasyncore.close_all(sockets))
    thread.join(10)


@pytest.fixture(scope="module")
def chromium():
    from caifeng.crawl.browser.process import find_program

    if not os.environ.get("CI"):  # where a missing browser must fail, not skip
        pytest.importorskip("playwright")
        if not find_program():
            pytest.skip("no Chromium, Chrome or Edge")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--no-proxy-server"]
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright keeps an event loop in this thread
        yield playwright.chromium.launch(executable_path=find_program(), args=flags)


def _is_fault(line):
    """htmx logs these two for a request that a newer one replaces. One that fails logs another error too."""
    return line.type == "error" and not line.text.startswith(("htmx:afterRequest", "htmx:sendAbort"))


@pytest.fixture
def new_page(chromium):
    """Opens pages, and fails the test on any console error, script error or breach of the content policy.

    Wait with locators and `expect`. The policy forbids the `eval` that `wait_for_function` uses from its second try.
    """
    errors, contexts = [], []

    def open_page(base_url, language="en", width=1280, **options):
        viewport = {"width": width, "height": 860}
        contexts.append(chromium.new_context(base_url=base_url, locale=language, viewport=viewport, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", lambda line: _is_fault(line) and errors.append(f"{line.text} {line.location['url']}"))
        page.on("pageerror", lambda error: errors.append(str(error)))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def browse(office, app_url, new_page):
    def logged_in(name="admin", language="en", **options):
        page = new_page(app_url, language, **options)
        if name != "anonymous":
            session = office.client(name).cookies[settings.SESSION_COOKIE_NAME]
            page.context.add_cookies([{"name": session.key, "value": session.value, "url": app_url}])
        return page

    return logged_in
