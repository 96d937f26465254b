"""Keeping to a robot's rate. The count is in the database, so it holds across workers and restarts."""

from datetime import UTC, datetime

from django.db import transaction

from caifeng.alerts.robots import Robot
from caifeng.store.collecting import office_limits
from caifeng.store.models.alerts import RobotPace
from caifeng.urls import digest


class Busy(Exception):
    """No fault: the robot will take more later."""

    def __init__(self, until: float) -> None:
        self.until = datetime.fromtimestamp(until, UTC)


@transaction.atomic
def take_turn(robot: Robot, now: datetime) -> None:
    """Count a request that is about to be made, or raise `Busy`."""
    pace = RobotPace.objects.select_for_update().get_or_create(key=_key(robot))[0]
    # The robot counts a request when it arrives, which may be this much after it is counted here.
    slack = office_limits().webhook_seconds
    full_until = (pace.sent[-count] + seconds + slack for count, seconds in robot.rates if len(pace.sent) >= count)
    if (until := max([pace.paused_until, *full_until])) > now.timestamp() + 0.001:
        raise Busy(until)
    pace.sent = sorted([*pace.sent, now.timestamp()])[-max(count for count, _ in robot.rates) :]
    pace.save()


def pause(robot: Robot, now: datetime) -> None:
    """For a robot that says there were too many: other programs may be using it too."""
    RobotPace.objects.filter(key=_key(robot)).update(paused_until=now.timestamp() + robot.pause_seconds)


def _key(robot: Robot) -> str:
    return digest(f"{robot.url.host} {robot.token}".encode())
