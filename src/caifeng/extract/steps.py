"""Reading the reply to a `Step`, by the mechanism that asked for it."""

from caifeng.extract.json_lists import read_json_step
from caifeng.limits import Limits
from caifeng.records import Listing, Step


def read_step(content: bytes, step: Step, zone: str, limits: Limits) -> Listing:
    """Raises `page.not_a_list` if the reply is something else."""
    return read_json_step(content, step, zone, limits)
