"""Making briefings on a schedule.

Each step can be repeated without harm, and the plan moves on only after the last. So a crash loses nothing, and two
workers make one briefing.
"""

import logging
from dataclasses import asdict
from datetime import datetime
from zoneinfo import ZoneInfo

from django.db import IntegrityError

from caifeng.alerts.deliveries import enqueue
from caifeng.alerts.message import Message, language_of
from caifeng.briefings.drafts import start_draft
from caifeng.briefings.issuing import issue
from caifeng.briefings.selection import filter_of, offered
from caifeng.briefings.sending import page_of, send, unread_words
from caifeng.briefings.spans import period_of
from caifeng.messages import say, word
from caifeng.records import Note, Problem
from caifeng.store.access import may_edit
from caifeng.store.models.briefings import Briefing, Plan
from caifeng.timetable import Timetable

logger = logging.getLogger(__name__)


def make_due(now: datetime) -> None:
    """However many of a plan's times have been missed, it makes one briefing, which covers them all."""
    for plan in Plan.objects.filter(is_paused=False, next_run_at__lte=now).select_related("series", "owner__role"):
        note = _run(plan, now)
        Plan.objects.filter(pk=plan.pk, next_run_at=plan.next_run_at).update(
            next_run_at=timetable_of(plan).next_after(now), last_run_at=now, last_note=note and asdict(note)
        )


def save_plan(plan: Plan, now: datetime) -> None:
    """Times that passed while it was paused, or under another timetable, aren't made up for."""
    plan.next_run_at = None if plan.is_paused else timetable_of(plan).next_after(now)
    plan.save()


def timetable_of(plan: Plan) -> Timetable:
    return Timetable.from_json(plan.timetable)


def _run(plan: Plan, now: datetime) -> Note | None:
    if not may_edit(plan.owner, plan.series.owner_id, "briefings"):
        return Note("briefing.no_rights")
    try:
        _make(plan, now)
    except Problem as problem:
        note = problem.note
    except Exception as error:  # one broken plan must not hold up the others, or be tried every few seconds
        logger.exception("A briefing plan failed")
        note = Note("briefing.plan_broke", {"detail": str(error)[:200]})
    else:
        return None
    _tell_owner(plan, "plan_stopped", word(note, language_of(plan.owner)), "/briefings/plans/")
    return note


def _make(plan: Plan, now: datetime) -> None:
    draft = plan.briefings.filter(due=plan.next_run_at).first() or _new_draft(plan, now)
    if plan.issues_at_once:
        send(issue(draft, plan.owner, now=now), plan.recipients, plan.owner, "planned")
        return
    language = language_of(plan.owner)
    ready = say("briefing.draft_holds", language, count=draft.items.count())
    _tell_owner(plan, "draft_ready", f"{ready}\n{unread_words(draft, language)}".strip(), page_of(draft))


def _new_draft(plan: Plan, now: datetime) -> Briefing:
    zone = ZoneInfo(timetable_of(plan).zone)
    first, last = (period_of(plan.span, moment.astimezone(zone).date()) for moment in (plan.next_run_at or now, now))
    recipe = {name: getattr(plan, name) for name in ("owner", "series", "query", "kind", "is_full_text", "grouping")}
    draft = Briefing(plan=plan, due=plan.next_run_at, since=first.first, until=last.last, **recipe)
    if not offered(draft, filter_of(draft)):
        if made := plan.briefings.filter(due=plan.next_run_at).first():
            return made  # by another worker, which has just issued all that there was
        raise Problem("briefing.nothing_new", unread=unread_words(draft, language_of(plan.owner)))
    try:
        return start_draft(draft, now)
    except IntegrityError:
        return plan.briefings.get(due=plan.next_run_at)


def _tell_owner(plan: Plan, subject: str, text: str, link: str) -> None:
    language = language_of(plan.owner)
    message = Message(say(f"briefing.{subject}", language, name=plan.series.name), text, link, language=language)
    enqueue(f"briefing-plan:{plan.pk}:{plan.next_run_at}", {"users": [plan.owner_id]}, message, owner=plan.owner)
