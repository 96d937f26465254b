"""Having a database server free the locks of a process that is paused, or cut off, while it holds them."""

from django.db import connection
from django.db.backends.signals import connection_created

from caifeng.limits import Limits
from caifeng.store.dialects import dialect

_LEASES = 2


def silence_seconds(limits: Limits) -> float:
    return _LEASES * limits.lease_seconds


def limit_silence(limits: Limits) -> None:
    """For every connection that this process makes from now on."""
    seconds = silence_seconds(limits)
    connection_created.connect(lambda **_: dialect().end_idle_transactions(seconds), weak=False)
    connection.close()
