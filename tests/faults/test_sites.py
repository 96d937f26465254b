"""Sites that misbehave are named in the report, hold up no other, and are read whole once they have mended."""

import socket
import struct
import time
import zlib
from itertools import count
from threading import Event

import psutil
from kit import Answer, Site, listing, plain_site, redirect, titles

from caifeng.limits import MIB

HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
BOMB_MIB = 600


class Resetting(Site):
    def shutdown_request(self, request):
        request.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        request.close()


def stall(_asked):
    Event().wait(60)
    yield b""


def drip_headers(_asked):
    yield HEAD
    for number in count():
        time.sleep(0.5)
        yield b"X-%d: more\r\n" % number


def flood(_asked):
    yield HEAD + b"\r\n"
    while True:
        yield b"<p>more</p>" * 10_000


def half_a_page(_asked):
    yield HEAD + b"Content-Length: 9000\r\n\r\n<html><h1>"


def bomb():
    packer = zlib.compressobj(1, wbits=31)
    packed = b"".join(packer.compress(b" " * MIB) for _ in range(BOMB_MIB)) + packer.flush()
    return Answer(packed, headers={"Content-Encoding": "gzip"})


def circling(asked):
    """Every page of the list offers a next one, with the same rows."""
    return listing([103, 102, 101], f'<a href="/news/?page={int(asked.values.get("page", 1)) + 1}">下一页</a>')


def peak_memory_of(process):
    peak = 0
    while process.head.poll() is None:
        for member in process.family():
            try:
                peak = max(peak, member.memory_info().rss)
            except psutil.NoSuchProcess:
                continue
        time.sleep(0.05)
    return peak


def test_sites_that_stall_drip_reset_loop_and_flood(laptop, serve):
    faults = {
        "stall": (stall, "page.timeout"),
        "drip": (drip_headers, "page.timeout"),
        "reset": (half_a_page, "page.cut_off"),
        "loop": (redirect("/news/102.html"), "redirects"),
        "flood": (flood, "page_bytes"),
        "bomb": (bomb(), "page_bytes"),
    }
    with Resetting() as resetting:
        sites = {name: serve() for name in faults} | {"reset": resetting}
        for name, (page, _) in faults.items():
            sites[name].pages = plain_site(3) | {"/news/102.html": page}
        sound, endless = serve(plain_site(3)), serve(plain_site(3) | {"/news/": circling})
        everyone = [*sites.values(), sound, endless]
        command = ("crawl", *(site.url for site in everyone), "--delay", 0.05, "-o", "out.jsonl")
        crawl = laptop.start(*command, CAIFENG_LIMIT_RETRIES="0", CAIFENG_LIMIT_PAGE_BYTES=str(2 * MIB))
        assert peak_memory_of(crawl) < BOMB_MIB * MIB * 0.7
        reports = laptop.missed()
        assert reports == {site.url: [] for site in everyone} | {sites[n].url: [why] for n, (_, why) in faults.items()}
        assert len(endless.asked("page=")) < 10 and "Traceback" not in crawl.said + crawl.log
        for site in everyone:
            site.pages = plain_site(3)
        assert laptop.start(*command).wait() == 0
    records = laptop.collected()["records"]
    read = [[rest for url, *rest in records if url.startswith(site.url)] for site in everyone]
    assert read == [read[everyone.index(sound)]] * len(everyone)
    assert sorted(title for _, title, *_ in read[0]) == titles([101, 102, 103])
