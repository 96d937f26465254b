"""What a worker does over and over. Each duty has a thread, so one that is slow or fails holds up no other."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from threading import Event, Thread

from django.db import connection
from django.utils import timezone

from caifeng.store.faults import despite_clashes, log_fault, note_on

_LONGEST_REST_SECONDS = 60

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Duty:
    name: str
    seconds: float  # between turns
    do: Callable[[datetime], object]

    def start(self, stopping: Event) -> Thread:
        thread = Thread(target=self._repeat, args=(stopping,), name=self.name, daemon=True)
        thread.start()
        return thread

    def _repeat(self, stopping: Event) -> None:
        rest = self.seconds
        while not stopping.is_set():
            rest = self.seconds if self._take_turn() else min(rest * 2, _LONGEST_REST_SECONDS)
            stopping.wait(rest)
        connection.close()

    def _take_turn(self) -> bool:
        """Whether to keep to its usual pace: after an outage, work must go on as soon as the database is back."""
        try:
            despite_clashes(lambda: self.do(timezone.now()))()
        except Exception as error:
            connection.close()  # it may be what broke
            if note_on(error):
                log_fault(error)
                return True
            logger.exception("The worker's duty failed: %s", self.name)
            return False
        return True
