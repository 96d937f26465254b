"""A mail server and group robots on loopback, which hold a sender to the rules that the real ones publish.

A test module takes the fixtures by name: `from alert_kit import mailbox, robots  # noqa: F401`.
"""

import hashlib
import hmac
import json
import re
import socket
import ssl
import time
from base64 import b64encode
from contextlib import ExitStack
from email import message_from_bytes, policy
from urllib.parse import parse_qsl, urlsplit

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from kit import Site, as_json

TOKEN = "robot-token-5f1c"
SENDER, PASSWORD = "caifeng@office.example", "authorisation-code-77"


class RobotServer(Site):
    """`messages` are the bodies that it took, and `refusals` the codes that it gave.

    `script` holds answers to give first, with None for "as usual". `clock` is what its rate limit goes by.
    """

    kind = path = ""
    rates = ((20, 60),)
    names = ("errcode", "errmsg")
    too_many = 0

    def __init__(self, secret="", keyword=""):
        self.secret, self.keyword, self.clock = secret, keyword, time.time
        self.messages, self.refusals, self.script, self.arrivals = [], [], [], []
        super().__init__({"*": self._answer})
        self.address = self.origin + self.path

    @property
    def texts(self):
        return [self.text_of(body) for body in self.messages]

    def channel(self, owner=None, **values):
        """A saved channel that leads here."""
        from caifeng.store.models.alerts import Channel

        own = {"name": self.kind, "address": self.address, "secret": self.secret, "keyword": self.keyword}
        return Channel.objects.create(owner=owner, kind=self.kind, **own | values)

    def reply(self, code, words="ok"):
        return as_json(dict(zip(self.names, (code, words), strict=True)))

    def _answer(self, asked):
        if self.script and (answer := self.script.pop(0)):
            return answer
        body, query = json.loads(asked.body.decode()), dict(parse_qsl(urlsplit(asked.target).query))
        assert asked.headers["content-type"].startswith("application/json")
        code = self.fault(asked, query, body) or self._over_rate()
        self.refusals.append(code) if code else self.messages.append(body)
        return self.reply(code, f"refused {asked.target}" if code else "ok")

    def _over_rate(self):
        now = self.clock()
        if any(sum(now - at < seconds for at in self.arrivals) >= count for count, seconds in self.rates):
            return self.too_many
        self.arrivals.append(now)
        return 0


class WeComServer(RobotServer):
    kind, path, too_many = "wecom", f"/cgi-bin/webhook/send?key={TOKEN}", 45009

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.uploads = {}
        self.pages["/cgi-bin/webhook/upload_media"] = self._upload

    @property
    def files(self):
        """The name and content of each file that reached the group."""
        return [self.uploads[body["file"]["media_id"]] for body in self.messages if body["msgtype"] == "file"]

    def text_of(self, body):
        return body[body["msgtype"]].get("content", "")

    def fault(self, asked, query, body):
        if query.get("key") != TOKEN:
            return 93000
        if body["msgtype"] == "file":
            return 0 if body["file"]["media_id"] in self.uploads else 40007
        return 40058 if len(self.text_of(body).encode()) > {"text": 2048, "markdown": 4096}[body["msgtype"]] else 0

    def _upload(self, asked):
        head = f"Content-Type: {asked.headers['content-type']}\r\n\r\n".encode()
        (part,) = message_from_bytes(head + asked.body, policy=policy.HTTP).iter_parts()
        content = part.get_payload(decode=True)
        is_good = dict(parse_qsl(urlsplit(asked.target).query)) == {"key": TOKEN, "type": "file"}
        if not is_good or part.get_param("name", header="content-disposition") != "media" or len(content) <= 5:
            return self.reply(44001, "empty media data")
        self.uploads[media := f"media{len(self.uploads)}"] = (part.get_filename(), content)
        return as_json({"errcode": 0, "errmsg": "ok", "type": "file", "media_id": media})


class DingTalkServer(RobotServer):
    kind, path, too_many = "dingtalk", f"/robot/send?access_token={TOKEN}", 130101

    def text_of(self, body):
        return body["text"]["content"] if body["msgtype"] == "text" else body["markdown"]["text"]

    def fault(self, asked, query, body):
        if query.get("access_token") != TOKEN:
            return 300001
        if len(asked.body) > 20_000:
            return 460101
        stamp = query.get("timestamp", "0")
        is_signed = query.get("sign") == _signature(self.secret, f"{stamp}\n{self.secret}")
        if self.secret and not (is_signed and abs(int(stamp) / 1000 - time.time()) < 3600):
            return 310000
        return 0 if self.keyword in self.text_of(body) else 310000


class FeishuServer(RobotServer):
    kind, path, too_many = "feishu", f"/open-apis/bot/v2/hook/{TOKEN}", 11232
    rates = ((100, 60), (5, 1))
    names = ("code", "msg")

    def text_of(self, body):
        if body["msg_type"] == "text":
            return body["content"]["text"]
        post = body["content"]["post"]["zh_cn"]
        return "\n".join([post["title"], *("".join(element["text"] for element in line) for line in post["content"])])

    def fault(self, asked, query, body):
        if asked.path != self.path:
            return 19001
        if len(asked.body) > 20 * 1024 or "msg_type" not in body:
            return 9499
        stamp = body.get("timestamp", "0")
        is_signed = isinstance(stamp, str) and body.get("sign") == _signature(f"{stamp}\n{self.secret}", "")
        if self.secret and not (is_signed and abs(int(stamp) - time.time()) < 3600):
            return 19021
        return 0 if self.keyword in self.text_of(body) else 19024


def _signature(key, message):
    return b64encode(hmac.new(key.encode(), message.encode(), hashlib.sha256).digest()).decode()


class _AnyPort(Controller):
    """aiosmtpd's own controller wants a port number, and one that was free a moment ago may be taken."""

    def __init__(self, handler, **options):
        self.socket = socket.create_server(("127.0.0.1", 0))
        super().__init__(handler, "127.0.0.1", self.socket.getsockname()[1], server_hostname="mail.example", **options)

    def _create_server(self):
        return self.loop.create_server(self._factory_invoker, sock=self.socket, ssl=self.ssl_context)


class Mailbox:
    """A real SMTP server. Like Chinese providers', it wants a login, and a sender who is the account.

    `mails` are those that it took. `refuse` maps a recipient to the reply that it gets.
    """

    def __init__(self, security="none", tls=None):
        self.security, self.mails, self.refuse, self.logins = security, [], {}, []
        options = {"ssl": {"ssl_context": tls}, "starttls": {"tls_context": tls, "require_starttls": True}, "none": {}}
        self.server = _AnyPort(
            self, authenticator=self._log_in, auth_require_tls=security == "starttls", **options[security]
        )
        self.port = self.server.port

    def __enter__(self):
        self.server.start()
        return self

    def __exit__(self, *_):
        self.server.stop()

    def use(self, **changes):
        """Make it the office's mail server."""
        from caifeng.alerts.mail import MailServer, set_mail_server

        own = {"host": "127.0.0.1", "port": self.port, "security": self.security, "sender": SENDER}
        set_mail_server(MailServer(**own | {"username": SENDER, "password": PASSWORD} | changes))
        return self

    def to(self, address):
        return [mail for mail in self.mails if mail["To"] == address]

    def _log_in(self, server, session, envelope, mechanism, login):
        self.logins.append(login.login.decode())
        return AuthResult(success=(login.login.decode(), login.password.decode()) == (SENDER, PASSWORD), handled=False)

    async def handle_MAIL(self, server, session, envelope, address, options):
        if not session.authenticated or address != SENDER:
            return "553 Mail from must equal authorized user"
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refuse:
            return self.refuse[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        mail = message_from_bytes(envelope.content, policy=policy.default)
        assert envelope.content.isascii() and envelope.rcpt_tos == [mail["To"]]
        self.mails.append(mail)
        return "250 OK"


def text_of_mail(mail, subtype="plain"):
    return re.sub("\r\n", "\n", mail.get_body((subtype,)).get_content())


@pytest.fixture
def robots(monkeypatch):
    """`robots("feishu", secret="…")` starts one. Loopback goes on the admin's allow-list."""
    monkeypatch.setenv("CAIFENG_INTRANET", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "*")
    servers = {server.kind: server for server in (WeComServer, DingTalkServer, FeishuServer)}
    with ExitStack() as stack:
        yield lambda kind="wecom", **options: stack.enter_context(servers[kind](**options))


@pytest.fixture
def mail_servers(tmp_path, monkeypatch):
    """`mail_servers("ssl")` starts one, with a certificate that this process trusts unless told otherwise."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))

    def start(security="none", is_trusted=True):
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        (authority if is_trusted else trustme.CA()).issue_cert("127.0.0.1").configure_cert(tls)
        return stack.enter_context(Mailbox(security, tls))

    with ExitStack() as stack:
        yield start


@pytest.fixture
def mailbox(store):
    """A running server, which the store's mail settings point at."""
    with Mailbox() as running:
        yield running.use()


def add_user(name="officer", role="operator", **values):
    from caifeng.store.models import User
    from caifeng.store.roles import built_in_role

    return User.objects.create(username=name, role=built_in_role(role), **values)
