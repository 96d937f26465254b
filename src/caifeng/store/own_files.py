"""The user's word files in the data folder. On a database server they are shared, since workers share no disk."""

from django.db import connection

from caifeng.records import Problem
from caifeng.store.location import home
from caifeng.store.preferences import preference, set_preference
from caifeng.tables.text_file import decode

NAMES = ("terms.txt", "stop_words.txt", "vocabulary.toml")


def read_own(name: str) -> str:
    try:
        text = decode((home() / name).read_bytes())
    except FileNotFoundError:
        text = ""
    except OSError:
        text = None
    if text is None:
        raise Problem("analysis.bad_word_file", file=str(home() / name))
    return shared(name, text)


def write_own(name: str, text: str) -> None:
    aside = home() / f"{name}.part"
    # The mark tells the encoding: a list of two or three words is too short to guess it from.
    aside.write_text(text, "utf-8-sig")
    aside.replace(home() / name)
    shared(name, text, is_new=True)


def shared(name: str, text: str, is_new: bool = False) -> str:
    """Given this machine's text of the file, returns that of whichever machine changed its copy last."""
    if connection.vendor == "sqlite":
        return text
    changed = path.stat().st_mtime if (path := home() / name).exists() else 0
    known_since, known = preference(f"file {name}", [0, ""])
    if changed <= known_since and not is_new:
        return str(known)
    set_preference(f"file {name}", [max(changed, known_since), text])
    return text
