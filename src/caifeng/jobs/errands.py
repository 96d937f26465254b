"""What a page asks of the network while its user waits: a test message, or a pasted link."""

import logging
from dataclasses import asdict
from datetime import timedelta

from django.utils import timezone

from caifeng.jobs.queue import collecting_jobs
from caifeng.records import Note, Problem
from caifeng.store.models import User
from caifeng.store.models.alerts import Channel
from caifeng.store.models.briefings import Briefing
from caifeng.store.models.errands import Errand
from caifeng.store.workers import is_worker_running

_PATIENCE = timedelta(minutes=5)  # after this nobody is waiting, so one that hasn't begun never does

_KEPT = timedelta(days=1)
_log = logging.getLogger(__name__)


def start_errand(user: User, name: str, *arguments: int | str) -> Errand:
    """`name` is of `_ERRANDS`."""
    if not is_worker_running():
        raise Problem("errand.no_worker")
    Errand.objects.filter(created__lt=timezone.now() - _KEPT).delete()
    errand = Errand.objects.create(owner=user)
    run_errand(errand.pk, name, *arguments)
    return errand


def outcome_of(errand: Errand) -> tuple[Note | None, bool]:
    """What became of it, if anything has yet, and whether that is a failure."""
    if errand.outcome:
        return Note(**errand.outcome), errand.has_failed
    return (Note("errand.lost"), True) if timezone.now() - errand.created > _PATIENCE else (None, False)


@collecting_jobs.task()  # type: ignore[untyped-decorator]
def run_errand(pk: int, name: str, *arguments: int | str) -> None:
    errand = Errand.objects.filter(pk=pk, created__gt=timezone.now() - _PATIENCE).first()
    if errand is None:
        return
    try:
        note, has_failed = _ERRANDS[name](errand.owner, *arguments), False  # type: ignore[operator]
    except Problem as problem:
        note, has_failed = problem.note, True
    except Exception as error:  # its text could hold a channel's address
        _log.error("Errand %s: %s", name, type(error).__name__)
        note, has_failed = Note("errand.fault", {"detail": type(error).__name__}), True
    Errand.objects.filter(pk=pk).update(outcome=asdict(note), has_failed=has_failed)


def _test_channel(user: User, pk: int) -> Note:
    from caifeng.alerts.channels import send_test

    if (channel := Channel.objects.filter(pk=pk).first()) is None:
        raise Problem("delivery.channel_gone")
    send_test(user, channel)
    return Note("channel.test_taken", {"name": channel.name})


def _test_mail(user: User, address: str) -> Note:
    from caifeng.alerts.channels import trial_message
    from caifeng.alerts.mail import send_mail

    message = trial_message(user)
    send_mail(address, message.title, message.text)
    return Note("mail.test_taken", {"address": address})


def _add_link(user: User, pk: int, typed: str) -> Note:
    from caifeng.briefings.pasted import add_link

    if (draft := Briefing.objects.filter(pk=pk).first()) is None:
        raise Problem("briefing.frozen")
    return Note("briefing.link_added" if add_link(draft, typed) else "briefing.link_held")


_ERRANDS = {"channel": _test_channel, "mail": _test_mail, "link": _add_link}
