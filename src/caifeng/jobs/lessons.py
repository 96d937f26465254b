"""Learning from what a user has pointed at, while they watch."""

from caifeng.jobs.queue import huey
from caifeng.limits import Limits


@huey.task(priority=10)  # type: ignore[untyped-decorator]
def answer_lesson(lesson_id: int) -> None:
    from caifeng.store.lesson_trials import answer

    answer(lesson_id, Limits.from_environment())


@huey.task(priority=10)  # type: ignore[untyped-decorator]
def offer_columns(lesson_id: int, page: str) -> None:
    from caifeng.store.lesson_trials import make_offer

    make_offer(lesson_id, page, Limits.from_environment())
