"""`caifeng serve --proxy`, on the real server."""

import re
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest

from caifeng.store.collecting import Collecting, save_collecting

PROXIES = {"the named proxy": ("127.0.0.1", True), "another machine": ("192.0.2.1", False), "none": ("", False)}


@pytest.fixture
def port(office, caifeng, proxy):
    save_collecting(Collecting(limits={"failed_logins_an_address": 1}))
    with caifeng.start("serve", "--port", 0, "--no-worker", "--proxy", proxy) as server:
        try:
            yield next(int(found[1]) for line in server.stdout if (found := re.match(r"http://[\d.]+:(\d+)", line)))
        finally:
            server.kill()


def ask(port, headers, form=None):
    connection = HTTPConnection("127.0.0.1", port)
    headers = {"Accept-Language": "en", "Content-Type": "application/x-www-form-urlencoded"} | headers
    connection.request("POST" if form else "GET", "/login/", form and urlencode(form), headers)
    reply = connection.getresponse()
    text = reply.read().decode()
    connection.close()
    return reply, text


@pytest.mark.parametrize(("proxy", "is_believed"), PROXIES.values(), ids=PROXIES)
def test_forwarded_headers_count_only_from_the_named_proxy(port, is_believed):
    forwarded = {"X-Forwarded-Proto": "https", "X-Forwarded-Host": "office.example"}
    reply, text = ask(port, forwarded)
    cookie, token = reply.headers["Set-Cookie"], re.search(r'csrfmiddlewaretoken" value="(\w+)', text)[1]
    assert ("Secure" in cookie) == is_believed

    def fail_to_log_in(addresses, **more):
        headers = forwarded | {"Cookie": cookie.partition(";")[0], "X-Forwarded-For": addresses} | more
        return ask(port, headers, {"username": "nobody", "password": "wrong", "csrfmiddlewaretoken": token})

    def is_shut_out(addresses):
        origin = "https://office.example" if is_believed else f"http://127.0.0.1:{port}"
        return "failed_logins_an_address" in fail_to_log_in(addresses, Origin=origin)[1]

    assert not is_shut_out("192.0.2.7")
    assert is_shut_out("192.0.2.99, 192.0.2.7")  # the first is the visitor's own claim
    assert is_shut_out("192.0.2.8") != is_believed
    assert (fail_to_log_in("192.0.2.9", Origin="https://office.example")[0].status == 403) != is_believed
