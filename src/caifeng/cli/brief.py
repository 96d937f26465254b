"""`caifeng brief`"""

import typer

commands = typer.Typer()
