"""Mail, through the server that the admin names."""

import mimetypes
import smtplib
import ssl
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, field
from email import policy, utils
from email.headerregistry import Address
from email.message import EmailMessage
from html import escape
from uuid import uuid4

import certifi

from caifeng.alerts.message import Item, Message, as_plain_text, one_line, printable, web_address
from caifeng.messages import say
from caifeng.records import Problem
from caifeng.store.preferences import preference, set_preference

PORTS = {"ssl": 465, "starttls": 587, "none": 25}  # the usual one for each kind of security

_SECONDS = 30
_SEVEN_BIT = policy.SMTP.clone(cte_type="7bit")


@dataclass(frozen=True, slots=True)
class MailServer:
    host: str
    port: int
    security: str  # of `PORTS`
    sender: str
    sender_name: str = ""
    username: str = ""
    password: str = field(default="", repr=False)


def mail_server() -> MailServer | None:
    saved = preference("mail")
    return MailServer(**saved) if saved else None


def set_mail_server(server: MailServer | None) -> None:
    set_preference("mail", asdict(server) if server else {})


def is_configured() -> bool:
    return mail_server() is not None


def send_mail(to: str, subject: str, text: str) -> None:
    """At once and only once, as plain text. Raises a `mail.*` Problem if the server doesn't take it."""
    server = _required_server()
    mail = _envelope(server, to, subject, uuid4().hex)
    mail.set_content(printable(text))
    _hand_over(server, mail)


def send_message(to: str, message: Message, identity: str) -> None:
    """`identity` makes the Message-ID, by which a mailbox knows a mail that it has had before."""
    server = _required_server()
    mail = _envelope(server, to, message.title, identity)
    mail["Auto-Submitted"] = "auto-generated"
    mail.set_content(as_plain_text(message))
    mail.add_alternative(_as_html(message), subtype="html")
    if file := message.attachment:
        main, _, sub = (mimetypes.guess_type(file.name)[0] or "application/octet-stream").partition("/")
        mail.add_attachment(file.content, maintype=main, subtype=sub, filename=file.name)
    _hand_over(server, mail)


def _required_server() -> MailServer:
    if (server := mail_server()) is None:
        raise Problem("mail.not_set_up")
    return server


def _envelope(server: MailServer, to: str, subject: str, identity: str) -> EmailMessage:
    mail = EmailMessage(_SEVEN_BIT)
    mail["From"] = sender = _address(server.sender, server.sender_name)
    mail["To"] = _address(to)
    mail["Subject"] = one_line(subject, 150).replace("=?", "= ?")  # or it would be read as an encoded word
    mail["Date"] = utils.formatdate(localtime=True)
    mail["Message-ID"] = f"<{identity}@{sender.domain}>"
    return mail


def _address(address: str, name: str = "") -> Address:
    user, _, domain = address.rpartition("@")
    with suppress(UnicodeError):
        if user and domain and user.isascii() and address.isprintable():
            return Address(one_line(name, 100), user, domain.encode("idna").decode())
    raise Problem("mail.bad_address", address=one_line(address, 100))


def _as_html(message: Message) -> str:
    paragraphs = "".join(f"<p>{escape(line)}</p>" for line in message.text.splitlines() if line.strip())
    items = f"<ol>{''.join(map(_item_as_html, message.items))}</ol>" if message.items else ""
    link = f"<p>{_link(say('delivery.open', message.language), message.link)}</p>" if message.link else ""
    return (
        f'<html lang="{message.language}"><body style="font:16px/1.75 sans-serif;max-width:40em">'
        f'<h1 style="font-size:18px">{escape(message.title)}</h1>{paragraphs}{items}{link}</body></html>'
    )


def _item_as_html(item: Item) -> str:
    detail = f'<div style="color:#666;font-size:14px">{escape(item.detail)}</div>'
    return f'<li style="margin-bottom:8px">{_link(item.title, item.url)}{detail}</li>'


def _link(text: str, url: str) -> str:
    return f'<a href="{escape(url)}">{escape(text)}</a>' if web_address(url) else escape(text)


def _hand_over(server: MailServer, mail: EmailMessage) -> None:
    try:
        with closing(_connect(server)) as smtp:
            if server.security == "starttls":
                smtp.starttls(context=_tls())
            if server.username:
                smtp.login(server.username, server.password)
            smtp.send_message(mail)
            with suppress(OSError):  # the mail is taken, and some servers hang up without a goodbye
                smtp.quit()
    except (OSError, UnicodeError) as error:
        raise _explained(error, server) from None


def _connect(server: MailServer) -> smtplib.SMTP:
    # Not this machine's name, which may be slow to look up, or Chinese, which SMTP can't carry.
    greeting = _address(server.sender).domain
    if server.security == "ssl":
        return smtplib.SMTP_SSL(server.host, server.port, greeting, timeout=_SECONDS, context=_tls())
    return smtplib.SMTP(server.host, server.port, greeting, timeout=_SECONDS)


def _tls() -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


def _explained(error: Exception, server: MailServer) -> Problem:
    place = f"{server.host}:{server.port}"
    match error:
        case smtplib.SMTPAuthenticationError():
            return Problem("mail.login_refused", detail=_reply(server, error.smtp_code, error.smtp_error))
        case smtplib.SMTPRecipientsRefused():
            return Problem("mail.recipient_refused", detail=_reply(server, *next(iter(error.recipients.values()))))
        case smtplib.SMTPSenderRefused():
            return Problem("mail.sender_refused", detail=_reply(server, error.smtp_code, error.smtp_error))
        case smtplib.SMTPResponseException():
            return Problem("mail.refused", detail=_reply(server, error.smtp_code, error.smtp_error))
        case ssl.SSLCertVerificationError():
            return Problem("mail.certificate", place=place, detail=error.verify_message)
        case ssl.SSLError() | smtplib.SMTPNotSupportedError():
            return Problem("mail.wrong_security", place=place)
    return Problem("mail.no_connection", place=place)


def _reply(server: MailServer, code: int, reply: bytes | str) -> str:
    text = reply if isinstance(reply, str) else reply.decode(errors="replace")
    return one_line(f"{code} {text.replace(server.password, '***') if server.password else text}", 200)
