"""WeChat's pages, which keep the time, the account and the whole of a picture or text share in their scripts."""

import html
import re
from datetime import date

from caifeng.extract.articles.evidence import Found
from caifeng.extract.articles.lines import Box, tidy
from caifeng.extract.articles.scripts import STRING, unquoted
from caifeng.extract.dates import from_epoch
from caifeng.extract.page import ParsedPage

_HOST = "//mp.weixin.qq.com/"
_OWN_NAMES = re.compile(r"rich_media|js_content|js_article|wx_follow_nickname")
_TIMES = [
    re.compile(r"""ct(?<=[ .]ct)\s?=\s?["']?(\d{10})\b"""),
    re.compile(r"""create_time["']?\s?[=:]\s?["']?(\d{10})\b"""),
]
_VALUE = rf"""["']?\s?[=:]\s?(?:\w+\()?({STRING})"""
_ACCOUNT = re.compile(rf"nick_?name{_VALUE}")
_SHARED_TEXT = re.compile(rf"(?:content_noencode|ContentNoEncode){_VALUE}")
_PICTURE_LIST = re.compile(r"picture_page_info_list\s?[=:]\s?\[")
_PICTURE_TOKEN = re.compile(rf"""cdn_url{_VALUE}|{STRING}|["'].*|[\[\]{{}}]""")


def is_wechat(page: ParsedPage, boxes: list[Box]) -> bool:
    """A saved page has no address, but keeps its markup."""
    addresses = f"{page.url} {page.meta.get('og:url')}"
    return _HOST in addresses or bool(_OWN_NAMES.search(" ".join([box.names for box in boxes[:60]])))


def posted(page: ParsedPage) -> Found[date] | None:
    match = next(filter(None, (form.search(page.markup) for form in _TIMES)), None)
    return Found(from_epoch(int(match[1])), match[0], "wechat_script", "script") if match else None


def account(page: ParsedPage) -> Found[str] | None:
    for node in page.tree.css("#js_name, .wx_follow_nickname"):
        if name := tidy(node.text()):
            return Found(name, name, "wechat_account", node)
    for match in _ACCOUNT.finditer(page.markup):
        if name := tidy(html.unescape(unquoted(match[1]))):
            return Found(name, match[0], "wechat_account", "script")
    return None


def share(page: ParsedPage) -> str:
    """The text and pictures of a share, as markup. Nothing for an ordinary article."""
    if page.tree.css_first("#js_content p, #js_content section") and not page.tree.css_first(".share_content_page"):
        return ""
    pictures = "".join(f'<img src="{html.escape(url)}">' for url in _pictures(page.markup))
    text = next(filter(None, (unquoted(match[1]) for match in _SHARED_TEXT.finditer(page.markup))), "")
    if not text and (pictures or page.tree.css_first("#js_image_desc, #js_text_desc")):
        text = html.unescape(unquoted(f'"{page.meta.get("description", "")}"'))
    return text.replace("\n", "<br>") + pictures


def _pictures(markup: str) -> list[str]:
    """Each entry's own address. Deeper ones are its watermarked and cropped copies."""
    found, depth = [], 1
    opening = _PICTURE_LIST.search(markup)
    for token in _PICTURE_TOKEN.finditer(markup, opening.end()) if opening else ():
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if depth == 0:
            break
        if token[1] and depth == 2:
            found.append(html.unescape(unquoted(token[1])))
    return found
