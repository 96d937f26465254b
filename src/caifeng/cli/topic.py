"""`caifeng topic`"""

import re
from typing import TYPE_CHECKING, Annotated, Any

import typer

from caifeng.cli.common import Lang, terminal
from caifeng.cli.filters import FilterOptions, Json, Limit, RecordIds, analysis_help, chosen, with_filters
from caifeng.cli.listing import (
    INDENT,
    joined,
    print_json,
    print_line,
    print_record,
    print_rest,
    print_table,
    record_brief,
    tell,
)
from caifeng.cli.waiting import store_with_progress
from caifeng.records import Problem

if TYPE_CHECKING:
    from caifeng.store.models import Source, Topic
    from caifeng.store.ranking import Ranked, Ranking

_NEAR_MISSES = 5

topic = typer.Typer(help=analysis_help("topic"), no_args_is_help=True)


def _option(name: str, metavar: str, *short: str) -> Any:
    return typer.Option("--" + name.replace("_", "-"), *short, metavar=metavar, help=analysis_help(f"topic_{name}"))


Name = Annotated[str, typer.Argument(metavar="NAME", help=analysis_help("topic_name"), show_default=False)]
Keywords = Annotated[list[str] | None, _option("keyword", "WORDS", "-k")]
Must = Annotated[list[str] | None, _option("must", "WORDS")]
MustNot = Annotated[list[str] | None, _option("must_not", "WORDS")]
Examples = Annotated[list[int] | None, _option("example", "ID")]
Sources = Annotated[list[str] | None, _option("source", "NAME")]
Parent = Annotated[str | None, _option("parent", "NAME")]
Threshold = Annotated[float | None, _option("threshold", "X")]


@topic.command(help=analysis_help("topic_add"))
def add(
    name: Name,
    keyword: Keywords = None,
    must: Must = None,
    must_not: MustNot = None,
    example: Examples = None,
    source: Sources = None,
    parent: Parent = None,
    threshold: Threshold = None,
    as_json: Json = False,
    lang: Lang = None,
) -> None:
    with store_with_progress():
        from caifeng.store.texts import find_record
        from caifeng.store.topics import Changes, add_topic

        examples = [find_record(pk) for pk in example or ()]
        changes = Changes(None, parent, *_split_all(keyword, must, must_not), _sources(source), threshold, examples)
        announce("topic.added", add_topic(name, changes), as_json)


@topic.command(help=analysis_help("topic_edit"))
def edit(
    name: Name,
    rename: Annotated[str | None, _option("rename", "NAME")] = None,
    keyword: Keywords = None,
    must: Must = None,
    must_not: MustNot = None,
    example: Examples = None,
    source: Sources = None,
    parent: Parent = None,
    threshold: Threshold = None,
    as_json: Json = False,
    lang: Lang = None,
) -> None:
    with store_with_progress():
        from caifeng.store.texts import find_record
        from caifeng.store.topics import Changes, edit_topic, find_topic

        examples = [find_record(pk) for pk in example or ()]
        changes = Changes(rename, parent, *_split_all(keyword, must, must_not), _sources(source), threshold, examples)
        announce("topic.saved", edit_topic(find_topic(name), changes), as_json)


@topic.command("list", help=analysis_help("topic_list"))
def list_topics(as_json: Json = False, lang: Lang = None) -> None:
    with store_with_progress():
        from caifeng.store.topics import size_of, tree

        rows = [(depth, found, size_of(found)) for depth, found in tree()]
    if as_json:
        for _, found, size in rows:
            print_json(_as_json(found, size))
    elif rows:
        cells = (("  " * depth + found.name, size, joined(found.keywords or found.must)) for depth, found, size in rows)
        print_table(("by_topic", "records", "keywords"), cells)
    else:
        tell("topic.none")


@topic.command(help=analysis_help("topic_show"))
@with_filters
def show(
    filters: FilterOptions,
    name: Name,
    threshold: Annotated[float | None, typer.Option(metavar="X", help=analysis_help("try_threshold"))] = None,
    limit: Limit = 20,
    as_json: Json = False,
    lang: Lang = None,
) -> None:
    with chosen(filters, may_be_empty=True) as wanted:
        from caifeng.store.ranking import explained, rank
        from caifeng.store.topics import find_topic

        found = find_topic(name)
        ranking = rank(found, wanted, threshold)
    if as_json:
        for ranked in explained(ranking.above):
            explanation = {"topic": ranked.topic.name, "score": ranked.score, "words": ranked.words}
            print_json(record_brief(ranked.record) | explanation | {"marked": ranked.is_marked})
    else:
        _print_ranking(found, ranking, limit)


@topic.command(help=analysis_help("topic_mark"))
def mark(
    name: Name,
    record_ids: RecordIds,
    irrelevant: Annotated[bool, typer.Option("--not", help=analysis_help("topic_not"))] = False,
    clear: Annotated[bool, typer.Option("--clear", help=analysis_help("topic_clear"))] = False,
    lang: Lang = None,
) -> None:
    if irrelevant and clear:
        raise Problem("analysis.either", one="--not", other="--clear")
    with store_with_progress():
        from caifeng.store import topics
        from caifeng.store.texts import find_record

        found = topics.find_topic(name)
        topics.mark(found, [find_record(pk) for pk in record_ids], None if clear else not irrelevant)
    code = "topic.unmarked" if clear else "topic.marked_not" if irrelevant else "topic.marked"
    tell(code, name=found.name, ids=" ".join(f"[{pk}]" for pk in record_ids))


@topic.command(help=analysis_help("topic_remove"))
def remove(name: Name, lang: Lang = None) -> None:
    with store_with_progress():
        from caifeng.store.topics import find_topic, remove_topic

        remove_topic(find_topic(name))
    tell("topic.removed", name=name)


def announce(code: str, saved: "Topic", as_json: bool) -> None:
    """Say what a topic now is, and what it holds."""
    from caifeng.store.topics import size_of

    size = size_of(saved)
    if as_json:
        print_json(_as_json(saved, size))
        return
    tell(code, name=saved.name, count=size)
    _print_definition(saved)
    is_blank = not (saved.keywords or saved.must or saved.marks.exists() or saved.children.exists())
    print_line(terminal.say("topic.blank" if is_blank else "topic.next", name=saved.name), "dim")


def _split_all(*options: list[str] | None) -> tuple[list[str] | None, list[str] | None, list[str] | None]:
    """Not at spaces, which an English keyword may have."""
    keywords, must, must_not = (typed and re.split("[,，、;；]", ",".join(typed)) for typed in options)
    return keywords, must, must_not


def _sources(names: list[str] | None) -> list["Source"] | None:
    from caifeng.store.sources import find_sources

    if names is None:
        return None
    return find_sources(given) if (given := list(filter(None, names))) else []


def _definition(found: "Topic") -> dict[str, list[str]]:
    from caifeng.store.sources import display_name

    sources = [display_name(source) for source in found.sources.all()]
    return {"keywords": found.keywords, "must": found.must, "must_not": found.must_not, "sources": sources}


def _as_json(found: "Topic", size: int) -> dict[str, Any]:
    parent = found.parent.name if found.parent else None
    return {"name": found.name, "parent": parent, **_definition(found), "threshold": found.threshold, "records": size}


def _print_definition(found: "Topic") -> None:
    for name, words in _definition(found).items():
        if words:
            print_line(INDENT + terminal.say(f"topic.{name}", words=joined(words)))


def _print_ranking(found: "Topic", ranking: "Ranking", limit: int) -> None:
    from caifeng.store.ranking import explained

    print_line(
        terminal.say("topic.heading", name=found.name, count=len(ranking.above), threshold=ranking.threshold), "bold"
    )
    _print_definition(found)
    for ranked in explained(ranking.above[:limit]):
        _print_ranked(ranked, found)
    print_rest(len(ranking.above), limit)
    if ranking.below:
        print_line()
        print_line(terminal.say("topic.below"), "bold")
    for ranked in explained(ranking.below[: min(limit, _NEAR_MISSES)]):
        _print_ranked(ranked, found)


def _print_ranked(ranked: "Ranked", shown: "Topic") -> None:
    print_line()
    print_record(ranked.record, note=f"{ranked.score:.4f}"[:4] + " ")  # cut, so that 0.499 doesn't read as 0.50
    notes = (
        terminal.say("topic.through", name=ranked.topic.name) if ranked.topic != shown else "",
        terminal.say("topic.is_marked") if ranked.is_marked else "",
        terminal.say("topic.because", words=joined(ranked.words)) if ranked.words else "",
    )
    if any(notes):
        print_line(INDENT + " · ".join(filter(None, notes)))
