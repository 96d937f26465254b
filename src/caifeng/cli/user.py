"""`caifeng user`"""

import typer

commands = typer.Typer()
