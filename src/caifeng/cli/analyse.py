"""`caifeng analyse`"""

from typing import Annotated

import typer

from caifeng.cli.common import Lang
from caifeng.cli.filters import analysis_help
from caifeng.cli.listing import tell
from caifeng.cli.waiting import store_with_progress


def analyse(
    rebuild: Annotated[bool, typer.Option("--rebuild", help=analysis_help("rebuild"))] = False,
    index_only: Annotated[bool, typer.Option("--index-only", help=analysis_help("index_only"))] = False,
    lang: Lang = None,
) -> None:
    with store_with_progress():
        from caifeng.store.analysis import analyse_all, start_over
        from caifeng.store.index import rebuild_index, update_index

        if rebuild:
            (rebuild_index if index_only else start_over)()
        (update_index if index_only else analyse_all)()
    tell("analysis.indexed" if index_only else "analysis.analysed")
