"""The group robots of WeCom, DingTalk and Feishu: what each takes, how it is signed, and what its replies mean."""

import hmac
import json
import time
from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Mapping
from typing import Any, ClassVar
from uuid import uuid4

from yarl import URL

from caifeng.alerts.message import Attachment, one_line
from caifeng.alerts.parts import Line, Part
from caifeng.alerts.webhook import post
from caifeng.limits import MIB
from caifeng.records import Problem
from caifeng.store.models.alerts import Channel


class Robot(ABC):
    hosts: ClassVar[tuple[str, ...]]  # the vendor's own; a private deployment has another
    token_name: ClassVar[str] = ""  # in the address's query
    rates: ClassVar[tuple[tuple[int, int], ...]] = ((20, 60),)  # so many requests in so many seconds
    pause_seconds: ClassVar[int] = 60  # after it has said that there were too many
    errors: ClassVar[Mapping[int, str]]  # each is a `delivery.*` message
    reply_names: ClassVar[tuple[str, str]] = ("errcode", "errmsg")

    def __init__(self, channel: Channel) -> None:
        self.url, self.secret = URL(channel.address), channel.secret

    @property
    def token(self) -> str:
        return self.url.query.get(self.token_name, "")

    @abstractmethod
    def fits(self, part: Part) -> bool: ...

    @abstractmethod
    def send(self, part: Part) -> None: ...

    def _post(self, url: URL, body: bytes, content_type: str = "application/json; charset=utf-8") -> dict[str, Any]:
        """A refusal comes with HTTP 200 as often as not, so only the body counts."""
        status, reply = post(url, body, content_type)
        code, words = (reply.get(name) for name in self.reply_names)
        if not isinstance(code, int) or (code == 0 and status != 200):
            raise Problem("delivery.too_many" if status == 429 else "delivery.not_a_robot", status=status)
        if code != 0:
            raise Problem(f"delivery.{self.errors.get(code, 'refused')}", detail=self._told(f"{code} {words or ''}"))
        return reply

    def _told(self, words: str) -> str:
        for secret in filter(None, (self.token, self.secret)):
            words = words.replace(secret, "***")
        return one_line(words, 200)


class WeCom(Robot):
    hosts = ("qyapi.weixin.qq.com",)
    token_name = "key"
    errors: ClassVar = {45009: "too_many", 93000: "unknown_robot"}

    def fits(self, part: Part) -> bool:
        return len(_markdown(part, "\n").encode()) <= 4096

    def send(self, part: Part) -> None:
        self._post(self.url, _json({"msgtype": "markdown", "markdown": {"content": _markdown(part, "\n")}}))

    def send_file(self, file: Attachment) -> None:
        if not 5 < len(file.content) <= 20 * MIB:
            raise Problem("delivery.file_size", name=file.name)
        upload = (self.url.parent / "upload_media").with_query(key=self.token, type="file")
        media = self._post(upload, *_multipart(file)).get("media_id")
        self._post(self.url, _json({"msgtype": "file", "file": {"media_id": media}}))


class DingTalk(Robot):
    hosts = ("oapi.dingtalk.com",)
    token_name = "access_token"
    pause_seconds = 600
    errors: ClassVar = {130101: "too_many", 410100: "too_many", 310000: "guarded", 300001: "unknown_robot"}

    def fits(self, part: Part) -> bool:
        return len(self._body(part)) <= 20_000

    def send(self, part: Part) -> None:
        timestamp = int(time.time() * 1000)
        signed = {"timestamp": str(timestamp), "sign": dingtalk_sign(self.secret, timestamp)} if self.secret else {}
        self._post(self.url.update_query(signed), self._body(part))

    def _body(self, part: Part) -> bytes:
        return _json({"msgtype": "markdown", "markdown": {"title": part.title, "text": _markdown(part, "\n\n")}})


class Feishu(Robot):
    hosts = ("open.feishu.cn", "open.larksuite.com")
    rates = ((100, 60), (5, 1))
    errors: ClassVar = {
        11232: "too_many",
        19001: "unknown_robot",
        19021: "bad_signature",
        19022: "bad_ip",
        19024: "no_keyword",
    }
    reply_names = ("code", "msg")

    @property
    def token(self) -> str:
        return self.url.path.partition("/hook/")[2].strip("/")

    def fits(self, part: Part) -> bool:
        return len(self._body(part, "any secret")) <= 20_000

    def send(self, part: Part) -> None:
        self._post(self.url, self._body(part, self.secret))

    def _body(self, part: Part, secret: str) -> bytes:
        timestamp = int(time.time())
        signed = {"timestamp": str(timestamp), "sign": feishu_sign(secret, timestamp)} if secret else {}
        rich = {"title": part.title, "content": [_elements(line) for line in part.lines or (Line(part.title),)]}
        return _json({**signed, "msg_type": "post", "content": {"post": {"zh_cn": rich}}})


ROBOTS: dict[str, type[Robot]] = {"wecom": WeCom, "dingtalk": DingTalk, "feishu": Feishu}


def dingtalk_sign(secret: str, milliseconds: int) -> str:
    return b64encode(hmac.digest(secret.encode(), f"{milliseconds}\n{secret}".encode(), "sha256")).decode()


def feishu_sign(secret: str, seconds: int) -> str:
    return b64encode(hmac.digest(f"{seconds}\n{secret}".encode(), b"", "sha256")).decode()


def _json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def _markdown(part: Part, line_break: str) -> str:
    lines = (
        line.before + (f"[{line.text}]({line.url})" if line.url else line.text) + line.after for line in part.lines
    )
    return line_break.join((f"**{part.title}**", *lines))


def _elements(line: Line) -> list[dict[str, str]]:
    middle = {"tag": "a", "text": line.text, "href": line.url} if line.url else {"tag": "text", "text": line.text}
    elements = ({"tag": "text", "text": line.before}, middle, {"tag": "text", "text": line.after})
    return [element for element in elements if element["text"]]


def _multipart(file: Attachment) -> tuple[bytes, str]:
    """WeCom shows the name as it comes, so it goes as UTF-8 and not percent-encoded."""
    boundary, name = uuid4().hex, file.name.replace('"', "'").replace("\\", "_")
    head = (
        f'--{boundary}\r\nContent-Disposition: form-data; name="media"; filename="{name}"; '
        f"filelength={len(file.content)}\r\nContent-Type: application/octet-stream\r\n\r\n"
    )
    return (
        head.encode() + file.content + f"\r\n--{boundary}--\r\n".encode(),
        f"multipart/form-data; boundary={boundary}",
    )
