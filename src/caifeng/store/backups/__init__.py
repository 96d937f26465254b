"""A backup is a zip of every table as JSON lines, the user's word files, and a manifest of their checksums.

It names no database, so it restores into any of the three.
"""

from caifeng.store.backups.making import back_up
from caifeng.store.backups.restoring import restore

__all__ = ["back_up", "restore"]
