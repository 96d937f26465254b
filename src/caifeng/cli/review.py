"""`caifeng review`"""

import json
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from caifeng.cli.common import Lang, printable, terminal

if TYPE_CHECKING:
    from caifeng.store.candidates import Candidate
    from caifeng.store.models import Source
    from caifeng.store.schedules import Frequency

commands = typer.Typer()

_LISTED = 20


class Every(StrEnum):
    hour = "hour"
    day = "day"
    week = "week"

    @property
    def frequency(self) -> "Frequency":
        return cast("Frequency", {"hour": "hourly", "day": "daily", "week": "weekly"}[self])


def review_option(name: str, metavar: str | None = None, **limits: Any) -> Any:
    flag = f"--{name.rpartition('_')[2]}"
    return typer.Option(flag, metavar=metavar, help=terminal.say(f"review.help_{name}"), **limits)


@commands.command(help=terminal.say("review.help_review"))
def review(
    accept: Annotated[list[str] | None, review_option("accept", "SITE")] = None,
    reject: Annotated[list[str] | None, review_option("reject", "SITE")] = None,
    undo: Annotated[list[str] | None, review_option("undo", "SITE")] = None,
    every: Annotated[Every, review_option("accept_every")] = Every.day,
    rejected: Annotated[bool, review_option("rejected")] = False,
    count: Annotated[int, review_option("count", "N", min=1, max=10_000)] = _LISTED,
    as_json: Annotated[bool, review_option("json")] = False,
    lang: Lang = None,
) -> None:
    from caifeng.store.database import open_store

    open_store()
    from caifeng.store.candidates import candidates, ranked_sites
    from caifeng.store.rejections import rejections

    if accept or reject or undo:
        _decide(accept or [], reject or [], undo or [], every)
    elif rejected:
        for site in rejections().values_list("site", flat=True):
            print(json.dumps({"site": site}) if as_json else printable(site))
    elif as_json:
        for candidate in candidates(ranked_sites()[:count]):
            print(json.dumps(_as_json(candidate), ensure_ascii=False))
    else:
        print_candidates(count=count)


def _decide(accepted: list[str], rejected: list[str], undone: list[str], every: Every) -> None:
    from django.db import transaction

    from caifeng.store.candidates import accept, reject, take_back

    with transaction.atomic():  # one mistyped site changes nothing
        lines = [
            *(terminal.say("review.accepted", site=accept(site, every.frequency).url) for site in accepted),
            *(_rejection(reject(site)) for site in rejected),
            *(terminal.say("review.taken_back", site=take_back(site)) for site in undone),
        ]
    for line in [*lines, *[terminal.say("review.needs_worker")] * bool(accepted)]:
        terminal.out.print(line, soft_wrap=True)


def _rejection(site: str) -> str:
    from caifeng.store.candidates import records_found_on

    count = records_found_on([site]).count()
    held = [terminal.say("review.still_held", count=count)] if count else []
    return "\n".join([terminal.say("review.rejected", site=site), *held])


def print_candidates(source: "Source | None" = None, count: int = _LISTED) -> None:
    from caifeng.store.candidates import candidates, ranked_sites

    sites = ranked_sites(source)
    for candidate in candidates(sites[:count], source):
        counts = (
            terminal.say(f"review.{name}", count=n) for name in ("hits", "links") if (n := getattr(candidate, name))
        )
        terminal.heading(candidate.site, "  ".join(counts), "dim")
        for lead in candidate.samples:
            terminal.out.print(printable(f"  {lead.title}  {lead.url}"), soft_wrap=True)
    if len(sites) > count:
        terminal.out.print("\n" + terminal.say("review.and_more", count=len(sites) - count))
    terminal.out.print("\n" + terminal.say("review.how" if sites else "review.none"))


def _as_json(candidate: "Candidate") -> dict[str, object]:
    samples = [{"url": lead.url, "title": lead.title, "snippet": lead.snippet} for lead in candidate.samples]
    return {name: getattr(candidate, name) for name in ("site", "home", "hits", "links", "found_by")} | {
        "samples": samples
    }
