"""The queues of one-off jobs, in the data folder or on Redis. Calling a queue's task queues it for a worker.

A task's arguments are plain JSON. Runs and analysis wait in the database instead, where a broker that is emptied
can't lose them.
"""

import json
import logging
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection
from huey import Huey
from huey.registry import Message
from huey.serializer import Serializer
from huey.storage import PriorityRedisStorage, SqliteStorage

from caifeng.records import Problem
from caifeng.store.location import home
from caifeng.store.workers import Queue

_BROKER_SECONDS = 10
_RECONNECT_SECONDS = 1

logger = logging.getLogger(__name__)


class _HomeStorage(SqliteStorage):  # type: ignore[misc]
    """Opens its file on first use: when this module is imported, the data folder may not be chosen or made yet."""

    filename: str
    _conn: sqlite3.Connection | None

    @property
    def conn(self) -> sqlite3.Connection:
        path = str(home() / "jobs.sqlite3")
        if self._conn is None or self.filename != path:
            self.filename = path
            self._conn = self._create_connection()
            self._conn.executescript(";".join(self.ddl))
        return self._conn


class _AsJson(Serializer):  # type: ignore[misc]
    """With huey's pickles, whoever could write to the broker could run code on the workers."""

    def serialize(self, message: Message) -> bytes:
        return json.dumps([message.id, message.name, message.priority, message.args, message.kwargs]).encode()

    def deserialize(self, data: bytes) -> Message:
        key, name, priority, arguments, options = json.loads(data)
        return Message(id=key, name=name, priority=priority, args=tuple(arguments), kwargs=options)


class Jobs(Huey):  # type: ignore[misc]
    def __init__(self, queue: Queue) -> None:
        super().__init__(f"caifeng{queue}", results=False, serializer=_AsJson(), **_storage())
        self.post_execute()(self._close_connection)

    def enqueue(self, task: Any) -> Any:
        try:
            with _explained():
                return super().enqueue(task)
        except Problem:
            if getattr(task, "is_owed", False):  # `jobs.lost` will find it in the database
                return None
            raise

    def dequeue(self) -> Any:
        try:
            with _explained():
                return super().dequeue()
        except Problem:
            logger.warning("The job queue on Redis can't be reached")
            time.sleep(_RECONNECT_SECONDS)
            return None

    def read_schedule(self, timestamp: object = None) -> list[Any]:
        """No job is put off till later, so the broker needn't be asked each second."""
        return []

    def waiting(self) -> int:
        with _explained():
            return int(self.pending_count())

    def _close_connection(self, *_: object) -> None:
        """A server drops a connection that lies idle between jobs."""
        if not self.immediate:
            connection.close()


def _broker_url() -> str:
    return os.environ.get("CAIFENG_BROKER_URL", "").strip()


def _storage() -> dict[str, Any]:
    if not _broker_url():
        return {"storage_class": _HomeStorage, "create_tables": False, "timeout": 30}
    try:
        from redis import ConnectionPool
    except ImportError as error:
        raise Problem("store.no_driver", extra="redis") from error
    try:
        timeouts = dict.fromkeys(("socket_timeout", "socket_connect_timeout"), _BROKER_SECONDS)
        pool = ConnectionPool.from_url(_broker_url(), health_check_interval=1, **timeouts)
    except ValueError:
        raise Problem("worker.bad_broker") from None  # the cause may quote its password
    return {"storage_class": PriorityRedisStorage, "connection_pool": pool}


@contextmanager
def _explained() -> Iterator[None]:
    faults: tuple[type[Exception], ...] = ()
    if _broker_url():
        from redis import RedisError

        faults = (RedisError,)
    try:
        yield
    except faults as error:
        raise Problem("worker.no_broker", detail=str(error)[:200]) from error


collecting_jobs = Jobs("collecting")
analysis_jobs = Jobs("analysis")
JOBS: dict[Queue, Jobs] = {"collecting": collecting_jobs, "analysis": analysis_jobs}
