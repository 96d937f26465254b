"""Learning from what a user has pointed at, while they watch."""

from caifeng.jobs.queue import analysis_jobs
from caifeng.store.collecting import office_limits


@analysis_jobs.task(priority=10, is_owed=True)  # type: ignore[untyped-decorator]
def answer_lesson(lesson_id: int) -> None:
    from caifeng.store.lesson_trials import answer

    answer(lesson_id, office_limits())


@analysis_jobs.task(priority=10, is_owed=True)  # type: ignore[untyped-decorator]
def offer_columns(lesson_id: int, page: str) -> None:
    from caifeng.store.lesson_trials import make_offer

    make_offer(lesson_id, page, office_limits())
