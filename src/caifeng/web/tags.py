"""Tags and filters that every template has."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta
from functools import cache
from typing import Any

from django import template
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.safestring import mark_safe

from caifeng.crawl.web_search import shown_address
from caifeng.store.sources import display_name
from caifeng.web import words

register = template.Library()
register.simple_tag(words.t, name="t")
register.filter(words.worded)
register.filter(display_name)

_UNITS = (("days", timedelta(days=1)), ("hours", timedelta(hours=1)), ("minutes", timedelta(minutes=1)))


@register.filter
def named(value: object, prefix: str) -> str:
    """`record.kind|named:"kind."`"""
    return words.t(f"{prefix}{value}") if value else ""


@register.filter
def number(value: float | None) -> str:
    return "" if value is None else f"{value:,}"


@register.filter
def listed(values: Iterable[str]) -> str:
    return words.t("analysis.separator").join(values)


@register.filter
def day(value: date | None) -> str:
    """As the page showed it: a date with no time stays a date."""
    if isinstance(value, datetime):
        return f"{timezone.localtime(value) if value.tzinfo else value:%Y-%m-%d %H:%M}"
    return value.isoformat() if value else ""


@register.filter
def web_address(url: str) -> str:
    """For an `href`: an address from a site or a user may be a script."""
    return url if url.lower().startswith(("http://", "https://")) else ""


@register.filter
def source_address(url: str) -> str:
    return shown_address(url, words.language())


@register.filter
def marked(pieces: list[tuple[str, bool]]) -> str:
    return format_html_join("", "{}", ((format_html("<mark>{}</mark>", text) if on else text,) for text, on in pieces))


@register.filter
def relative(moment: datetime | None) -> str:
    if not moment:
        return ""
    return format_html('<time datetime="{}" title="{}">{}</time>', moment.isoformat(), day(moment), _distance(moment))


def _distance(moment: datetime) -> str:
    gap = timezone.now() - moment
    if abs(gap) > timedelta(days=30):
        return timezone.localdate(moment).isoformat()
    for unit, length in _UNITS:
        if count := abs(gap) // length:
            return words.t(f"web.{unit}_{'ago' if gap > timedelta() else 'ahead'}", count=count)
    return words.t("web.just_now" if gap > timedelta() else "web.in_a_moment")


@register.simple_tag
@cache
def icon(name: str) -> str:
    return format_html('<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', static("icons.svg"), name)


@register.simple_tag(takes_context=True)
def tab(context: Any, route: str, code: str, *args: object) -> str:
    url = reverse(route, args=args)
    current = mark_safe(' aria-current="page"') if url == context["request"].path else ""
    return format_html('<a href="{}"{}>{}</a>', url, current, words.t(code))


@register.inclusion_tag("parts/action.html", takes_context=True)
def action(context: Any, url: str, code: str, style: str = "", symbol: str = "", **fields: object) -> dict[str, Any]:
    """A button that posts, and comes back to this page if the view uses `back`."""
    request = context["request"]
    here = (request.htmx and request.htmx.current_url_abs_path) or request.get_full_path()
    return {"url": url, "label": words.t(code), "style": style, "symbol": symbol, "fields": {"next": here} | fields}
