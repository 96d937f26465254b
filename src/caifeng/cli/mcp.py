"""`caifeng mcp`"""

import typer

from caifeng.cli.common import Lang, terminal

commands = typer.Typer()


@commands.command(help=terminal.say("api.help_mcp"))
def mcp(lang: Lang = None) -> None:
    from caifeng.store.database import open_store

    open_store()
    from caifeng.api.mcp import server

    server(terminal.language).run()
