"""`caifeng worker`"""

import typer

commands = typer.Typer()
