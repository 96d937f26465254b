"""`caifeng clusters`"""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from caifeng.cli.common import Lang, terminal
from caifeng.cli.filters import FilterOptions, Json, Limit, analysis_help, chosen, with_filters
from caifeng.cli.listing import INDENT, joined, print_json, print_line, print_rest, sparkline, tell
from caifeng.cli.topic import announce
from caifeng.records import Problem

if TYPE_CHECKING:
    from caifeng.store.clusters import Cluster, Clustering

_EXAMPLES = 3


@with_filters
def clusters(
    filters: FilterOptions,
    count: Annotated[int | None, typer.Option(metavar="N", min=1, max=200, help=analysis_help("count"))] = None,
    detail: Annotated[float, typer.Option(metavar="X", min=0.1, max=10, help=analysis_help("detail"))] = 1,
    make_topic: Annotated[int | None, typer.Option(metavar="N", min=1, help=analysis_help("make_topic"))] = None,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help=analysis_help("cluster_name"))] = None,
    limit: Limit = 20,
    as_json: Json = False,
    lang: Lang = None,
) -> None:
    with chosen(filters) as wanted:
        from caifeng.store.clusters import find_clusters

        found = find_clusters(wanted, count, detail)
        if make_topic:
            _make_topic(found, make_topic, name, as_json)
        elif as_json:
            for number, cluster in enumerate(found.clusters, 1):
                print_json(_as_json(number, cluster))
        else:
            _print_clusters(found, limit)


def _make_topic(found: "Clustering", number: int, name: str | None, as_json: bool) -> None:
    from caifeng.store.clusters import make_topic

    if number > len(found.clusters):
        raise Problem("analysis.no_such_cluster", number=number, count=len(found.clusters))
    announce("topic.added", make_topic(found.clusters[number - 1], name), as_json)


def _as_json(number: int, cluster: "Cluster") -> dict[str, Any]:
    timeline = {bar.label: bar.count for bar in cluster.timeline if bar.label}
    return {
        "number": number,
        "name": cluster.name,
        "keywords": cluster.keywords,
        "ids": cluster.members,
        "timeline": timeline,
    }


def _print_clusters(found: "Clustering", limit: int) -> None:
    code = "analysis.clusters_and_alone" if found.alone else "analysis.clusters"
    tell(
        code if found.records else "search.nothing", count=len(found.clusters), records=found.records, alone=found.alone
    )
    if found.left_out:
        tell("analysis.clusters_left_out", count=found.left_out)
    for number, cluster in enumerate(found.clusters[:limit], 1):
        _print_cluster(number, cluster)
    print_rest(len(found.clusters), limit)
    if found.clusters:
        print_line()
        print_line(terminal.say("analysis.clusters_next"), "dim")


def _print_cluster(number: int, cluster: "Cluster") -> None:
    from caifeng.store.texts import texts_of

    terminal.heading(f"{number}. {cluster.name}", terminal.say("analysis.total", count=len(cluster.members)), "cyan")
    if period := cluster.period:
        print_line(
            f"{INDENT}{period.first} {sparkline([bar.count for bar in cluster.timeline if bar.label])} {period.last}"
        )
    print_line(INDENT + terminal.say("analysis.show_keywords", value=joined(cluster.keywords)))
    for text in texts_of(cluster.members[:_EXAMPLES]):
        print_line(f"{INDENT}[{text.id}] {text.title}")
