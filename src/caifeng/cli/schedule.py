"""`caifeng schedule`"""

import typer

commands = typer.Typer()
