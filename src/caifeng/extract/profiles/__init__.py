"""A venue's introduction -> the facts that it states, each with its evidence."""

from caifeng.records import Profile

__all__ = ["read_profile"]


def read_profile(text: str, title: str = "", site_name: str = "") -> Profile:
    """`site_name` stands in for the venue's name where the page only says 我馆."""
    # The readers compile their patterns at import, and most processes never meet an introduction.
    from caifeng.extract.profiles.reader import read

    return read(text, title, site_name)
