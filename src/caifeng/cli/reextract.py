"""`caifeng reextract`"""

from caifeng.cli.common import Lang, SourceNames, terminal
from caifeng.crawl.options import Settings


def reextract(source: SourceNames = None, lang: Lang = None) -> None:
    from caifeng.store.database import home, open_store

    settings = Settings.from_environment(home())
    open_store()
    from caifeng.store import reextraction
    from caifeng.store.sources import display_name, find_sources

    for found in find_sources(source or ()):
        done = reextraction.reextract(found, settings)
        line = terminal.say("cli.reextracted", name=display_name(found), pages=done.pages, changed=done.changed)
        terminal.out.print(line, soft_wrap=True)
