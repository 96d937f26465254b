"""`caifeng demo`"""

import time
from contextlib import ExitStack, suppress
from typing import Annotated

from typer import Option

from caifeng.cli.common import Lang, help_text, terminal
from caifeng.records import Problem


def demo(
    port: Annotated[int, Option(min=1, max=65000, metavar="N", help=help_text("demo_port"))] = 8790,
    redesigned: Annotated[bool, Option("--redesigned", help=help_text("demo_redesigned"))] = False,
    lang: Lang = None,
) -> None:
    from caifeng.demo.catalogue import build_catalogue, catalogue
    from caifeng.demo.engine import served_engine
    from caifeng.demo.map_library import build_map_library, map_library
    from caifeng.demo.server import serve_demo, served

    with ExitStack() as stack, suppress(KeyboardInterrupt):
        try:
            sites = {stack.enter_context(served(build_catalogue(redesigned), port)): catalogue()["name"]}
            sites |= {site.url: site.name for site in stack.enter_context(serve_demo(port + 1))}
            sites[stack.enter_context(served(build_map_library(), port + len(sites)))] = map_library()["name"]
            engine = stack.enter_context(served_engine(port + len(sites)))
        except OSError as error:
            raise Problem("cli.port_taken", port=port) from error
        for url, name in sites.items():
            terminal.out.print(f"{url}  {name}")
        terminal.out.print(terminal.say("review.demo_engine", url=engine), soft_wrap=True)
        terminal.out.print(terminal.say("cli.serving_demo"))
        while True:
            time.sleep(3600)
