"""A polite guest, and what stands in its way. One command meets them all."""

import gzip
import socket
import ssl
import time
from contextlib import ExitStack
from email.utils import formatdate
from itertools import pairwise
from types import SimpleNamespace

import pytest
import trustme
from kit import Answer, Caifeng, Site, article, listing, plain_site, redirect, row, titles

from caifeng.crawl.pace import pause_seconds
from caifeng.limits import DEFAULTS

CHALLENGE = Answer(
    "<html><head><title>Just a moment...</title></head><body></body></html>", 403, {"cf-mitigated": "challenge"}
)
SHELL = (
    '<html><head><title>文化云</title><script src="/app.js"></script></head><body><div id="app"></div></body></html>'
)
PAGE_BYTES = 20_000
LIMITS = {"CAIFENG_LIMIT_PAGE_BYTES": str(PAGE_BYTES), "CAIFENG_LIMIT_FIRST_PAUSE_SECONDS": "0.3"}


def robots(text, status=200):
    return {"/robots.txt": Answer(text, status, type="text/plain")}


def after_failing(times, failure, page):
    answers = [failure] * times
    return lambda _asked: answers.pop() if answers else page


def padded(number, size):
    page = article(number).encode()
    return page + b" " * (size - len(page))


def hops(count, number):
    pages = {f"/r/{number}/{hop}": redirect(f"/r/{number}/{hop + 1}") for hop in range(count)}
    return pages | {f"/r/{number}/{count}": article(number)}


def cut_off(_asked):
    yield b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 9000\r\n\r\n" + article(101).encode()


def tls_for(authority, name="localhost"):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(name).configure_cert(context)
    return context


def pages():
    ours = "Disallow: /news/10\nAllow: /news/101.html$\nDisallow: /*secret"
    rules = f"User-agent: *\nDisallow: /\n\nUser-agent: caifeng\n{ours}"
    bomb = Answer(gzip.compress(padded(104, 5_000_000)), headers={"Content-Encoding": "gzip"})
    zipped = Answer(gzip.compress(article(103).encode()), headers={"Content-Encoding": "gzip"})
    return {
        "rules": plain_site(2)
        | robots(rules)
        | {"/news/": listing([row(103, "/go"), 102, 101]), "/go": redirect("/top-secret")},
        "forbidden": plain_site(2) | robots("User-agent: *\nDisallow: /"),
        "robots_down": plain_site(2) | robots("", 500),
        "robots_busy": plain_site(2) | robots("", 429),
        "robots_refused": plain_site(2) | robots("", 403),
        "robots_moved": plain_site(2)
        | {"/robots.txt": redirect("/rules"), "/rules": "User-agent: *\nDisallow: /news/102"},
        "robots_long": plain_site(2)
        | robots("User-agent: *\nDisallow: /news/102\n" + "# note\n" * 80_000 + "Disallow: /"),
        "crawl_delay": plain_site(2) | robots("User-agent: *\nCrawl-delay: 0.4"),
        "retry_after": plain_site(2)
        | {"/news/102.html": after_failing(1, Answer("", 429, {"Retry-After": "2"}), article(102))},
        "backoff": plain_site(2) | {"/news/102.html": after_failing(2, Answer("", 503), article(102))},
        "long_pause": plain_site(2)
        | {"/news/102.html": Answer("", 503, {"Retry-After": formatdate(time.time() + 3600, usegmt=True)})},
        "refusing": {"*": Answer("Forbidden", 403)},
        "challenging": plain_site(20) | {f"/news/{number}.html": CHALLENGE for number in range(101, 119)},
        "shell": {"/": SHELL},
        "sizes": plain_site(4)
        | {
            "/news/101.html": padded(101, PAGE_BYTES),
            "/news/102.html": padded(102, PAGE_BYTES + 1),
            "/news/103.html": zipped,
            "/news/104.html": bomb,
        },
        "redirects": plain_site(0)
        | hops(10, 101)
        | hops(11, 102)
        | {"/news/": listing([row(102, "/r/102/0"), row(101, "/r/101/0")])},
        "cut": plain_site(2) | {"/news/101.html": cut_off},
        "nested": plain_site(2) | {"/news/101.html": article(101, body="<div>" * 2500 + "深")},
        "schemes": plain_site(2) | {"/news/101.html": redirect("ftp://localhost/101.html")},
    }


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    folder = tmp_path_factory.mktemp("politeness")
    trusted = trustme.CA()
    trusted.cert_pem.write_to_path(folder / "authority.pem")
    with ExitStack() as stack:
        sites = {name: stack.enter_context(Site(content)) for name, content in pages().items()}
        for name, tls in {
            "secure": tls_for(trusted),
            "self_signed": tls_for(trustme.CA()),
            "wrong_name": tls_for(trusted, "other.example"),
        }.items():
            sites[name] = stack.enter_context(Site(plain_site(2), tls, "localhost"))
        closed = stack.enter_context(socket.socket())
        closed.bind(("127.0.0.1", 0))  # bound, so that nothing else takes the port, and not listening
        down = SimpleNamespace(url=f"http://127.0.0.1:{closed.getsockname()[1]}/")
        caifeng = Caifeng(folder)
        caifeng.env |= LIMITS | {
            "SSL_CERT_FILE": str(folder / "authority.pem"),
            "CAIFENG_CONTACT": "office@example.org",
        }
        yield SimpleNamespace(
            **sites, down=down, caifeng=caifeng, got=caifeng.crawl(*sites.values(), down.url, "--no-browser")
        )


OUTCOMES = {
    "forbidden": "robots",
    "robots_down": "unreachable",
    "robots_busy": "unreachable",
    "robots_refused": "complete",
    "retry_after": "complete",
    "long_pause": "paused",
    "refusing": "blocked",
    "challenging": "blocked",
    "shell": "needs_browser",
    "secure": "complete",
    "self_signed": "certificate",
    "wrong_name": "certificate",
    "down": "unreachable",
    "sizes": "incomplete",
}


@pytest.mark.parametrize(("name", "outcome"), OUTCOMES.items())
def test_each_obstacle_has_its_own_outcome(web, name, outcome):
    assert web.got.report(getattr(web, name))["outcome"] == outcome


def test_an_incomplete_run_exits_with_1_and_the_file_is_still_written(web):
    assert (web.got.code, web.got.titles(web.secure)) == (1, titles([101, 102]))


def test_robots_rules_bind_pages_and_redirect_targets_and_the_rows_are_kept(web):
    assert web.rules.asked("102") == web.rules.asked("secret") == []
    assert web.got.missed(web.rules) == {"/news/102.html": "page.robots", "/go": "page.robots"}
    assert sorted(record["flags"] for record in web.got.of(web.rules)) == [[], ["row_only"], ["row_only"]]


@pytest.mark.parametrize("name", ["forbidden", "robots_down", "robots_busy"])
def test_nothing_is_fetched_without_leave(web, name):
    assert set(getattr(web, name).asked()) == {"/robots.txt"}


@pytest.mark.parametrize("name", ["robots_moved", "robots_long"])
def test_robots_is_followed_and_read_up_to_its_limit(web, name):
    assert web.got.missed(getattr(web, name)) == {"/news/102.html": "page.robots"}


def gaps(site, part=""):
    return [later.at - earlier.at for earlier, later in pairwise(asked for asked in site.log if part in asked.target)]


def test_crawl_delay_and_pauses_are_kept(web):
    assert min(gaps(web.crawl_delay)) >= 0.39
    assert gaps(web.retry_after, "102")[0] >= 1.99
    first, second = gaps(web.backoff, "102")
    assert first >= 0.29
    assert second >= 0.59


def test_a_long_pause_holds_across_restarts(web):
    assert web.long_pause.asked(".html") == ["/news/102.html"]
    web.long_pause.log.clear()
    assert web.caifeng.crawl(web.long_pause).report(web.long_pause)["outcome"] == "paused"
    assert web.long_pause.log == []


def test_challenges_stop_the_run_and_are_never_stored(web):
    assert web.got.titles(web.challenging) == titles([119, 120])
    assert list(web.got.missed(web.challenging).values()) == ["page.challenge"] * 3


def test_the_user_agent_names_caifeng_and_the_operator(web):
    [agent] = {asked.headers["user-agent"] for asked in web.rules.log}
    assert "caifeng/" in agent
    assert "office@example.org" in agent


FAULTS = {
    "sizes": ([101, 103], {"/news/102.html": "page_bytes", "/news/104.html": "page_bytes"}),
    "redirects": ([101], {"/r/102/0": "redirects"}),
    "nested": ([102], {"/news/101.html": "html_depth"}),
    "cut": ([102], {"/news/101.html": "page.cut_off"}),
    "schemes": ([102], {"/news/101.html": "page.bad_address"}),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_bad_page_is_named_with_its_limit_and_stops_no_other(web, name):
    site, (numbers, faults) = getattr(web, name), FAULTS[name]
    reasons = {page["url"].removeprefix(site.origin): page["reason"] for page in web.got.report(site)["missed"]}
    assert {path: reason["values"].get("name", reason["code"]) for path, reason in reasons.items()} == faults
    assert web.got.titles(site) == titles(numbers)


def test_a_broken_certificate_can_be_accepted_and_an_own_host_exempted_and_the_report_says_so(web):
    got = web.caifeng.crawl(web.self_signed, web.forbidden, "--accept-certificate", CAIFENG_ROBOTS_EXEMPT="127.0.0.1")
    assert got.titles(web.self_signed) == got.titles(web.forbidden) == titles([101, 102])
    assert "robots.txt was not applied to 127.0.0.1" in got.done.stdout
    assert "Certificates were not checked" in got.done.stdout
    assert "127.0.0.1" in (web.caifeng.folder / "home/caifeng.log").read_text("utf-8")


def test_a_good_copy_of_robots_stands_in_while_the_file_fails(web):
    web.robots_moved.pages |= robots("", 500)
    assert web.caifeng.crawl(web.robots_moved).missed(web.robots_moved) == {"/news/102.html": "page.robots"}


def test_two_sources_on_one_host_share_its_pace_of_one_second(caifeng, serve):
    site = serve(plain_site(2))
    done = caifeng.run("crawl", f"{site.url}news/101.html", f"{site.url}news/102.html", "-o", "out.csv")
    assert done.returncode == 0
    assert min(gaps(site)) >= 0.99


def test_a_page_that_drips_meets_the_time_limit(caifeng, serve):
    def drip(_asked):
        yield b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n"
        for _ in range(100):
            time.sleep(0.2)
            yield b" "

    site = serve(plain_site(2) | {"/news/101.html": drip})
    got = caifeng.crawl(site, CAIFENG_LIMIT_PAGE_SECONDS="3", CAIFENG_LIMIT_RETRIES="0")
    assert (got.code, got.missed(site)) == (1, {"/news/101.html": "page.timeout"})


def test_a_proxy_gets_the_requests_and_its_password(caifeng, serve):
    proxy = serve(plain_site(2))
    got = caifeng.crawl("http://library.example/", http_proxy=proxy.url.replace("//", "//office:p%40ss@"))
    assert got.titles() == titles([101, 102])
    assert {asked.headers["proxy-authorization"] for asked in proxy.log} == {"Basic b2ZmaWNlOnBAc3M="}
    assert all(target.startswith("http://library.example/") for target in proxy.asked())


def test_links_reach_no_private_address_but_the_operator_s_own(caifeng, serve):
    private = serve(plain_site(3))
    site = serve(plain_site(2), host="localhost")
    site.pages |= {
        "/news/": listing([row(103, f"{private.url}news/103.html"), 102, 101]),
        "/news/102.html": redirect(f"{private.url}news/102.html"),
    }
    got = caifeng.crawl(site, "--outside")
    assert private.log == []
    assert list(got.missed(site).values()) == ["page.refused"] * 2
    assert "CAIFENG_INTRANET" in got.done.stdout
    assert caifeng.crawl(site, "--outside", CAIFENG_INTRANET="127.0.0.0/8").titles(private) == titles([102, 103])


PAUSES = {
    "seconds": ("120", 0, 120),
    "a day at most": ("999999999", 0, 86400),
    "a date gone by": ("Wed, 21 Oct 2015 07:28:00 GMT", 0, 0),
    "none named": ("", 0, 60),
    "nonsense": ("soon", 2, 240),
    "doubling ends at an hour": ("", 500, 3600),
}


@pytest.mark.parametrize(("header", "strikes", "seconds"), PAUSES.values(), ids=PAUSES)
def test_how_long_a_pause_is(header, strikes, seconds):
    assert pause_seconds(header, strikes, DEFAULTS) == seconds
