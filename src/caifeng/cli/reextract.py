"""`caifeng reextract`"""

from caifeng.cli.common import Lang, SourceNames, terminal


def reextract(source: SourceNames = None, lang: Lang = None) -> None:
    from caifeng.store.database import open_store

    open_store()
    from caifeng.store import reextraction
    from caifeng.store.collecting import office_settings
    from caifeng.store.sources import display_name, find_sources

    settings = office_settings()
    for found in find_sources(source or ()):
        done = reextraction.reextract(found, settings)
        line = terminal.say("cli.reextracted", name=display_name(found), pages=done.pages, changed=done.changed)
        terminal.out.print(line, soft_wrap=True)
        if done.expired:
            terminal.out.print(terminal.say("retention.not_reread", count=done.expired), soft_wrap=True)
