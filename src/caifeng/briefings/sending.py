"""Sending an issued briefing."""

from django.db import transaction
from django.db.models import QuerySet

from caifeng.alerts.deliveries import enqueue
from caifeng.alerts.message import Attachment, Item, Message
from caifeng.alerts.recipients import Recipients
from caifeng.briefings.drafts import language_of
from caifeng.briefings.issuing import file_of, unread_of
from caifeng.briefings.output import file_name
from caifeng.briefings.paper import overview_words
from caifeng.messages import Language, say
from caifeng.store.audit import audit
from caifeng.store.models import User
from caifeng.store.models.alerts import Notice
from caifeng.store.models.briefings import Briefing, Series

_LISTED = 10


def page_of(briefing: Briefing) -> str:
    return f"/briefings/{briefing.pk}/"


def notices_of(briefing: Briefing) -> QuerySet[Notice]:
    """Each time that it was sent."""
    return Notice.objects.filter(link=page_of(briefing)).exclude(file_name="").defer("file")


def usual_recipients(briefing: Briefing) -> Recipients:
    """Those of its plan, or else those that its series was last sent to."""
    return dict((briefing.plan and briefing.plan.recipients) or briefing.series.recipients)


@transaction.atomic
def send_by_hand(briefing: Briefing, recipients: Recipients, sender: User, occasion: str) -> None:
    """A later sending of the same issue is for somebody who was left out, so it isn't remembered."""
    if not notices_of(briefing).exists():
        Series.objects.filter(pk=briefing.series_id).update(recipients=recipients)
    send(briefing, recipients, sender, occasion)
    audit(sender, "briefing_audit.sent", name=briefing.title)


def send(briefing: Briefing, recipients: Recipients, sender: User, occasion: str) -> None:
    """Once for each `occasion`, however often it is asked."""
    language, items = language_of(briefing.series), briefing.items.filter(is_ticked=True).order_by("position")
    overview = overview_words(briefing.since, briefing.until, items.count(), language)
    message = Message(
        title=briefing.title,
        text="\n".join(filter(None, (overview, unread_words(briefing, language)))),
        link=page_of(briefing),
        attachment=Attachment(file_name(briefing.title, "docx"), file_of(briefing, "docx")),
        items=tuple(Item(item.title, item.url, item.source) for item in items[:_LISTED]),
        language=language,
    )
    enqueue(f"briefing:{briefing.pk}:{occasion}", recipients, message, owner=sender)


def unread_words(briefing: Briefing, language: Language) -> str:
    unread = unread_of(briefing)
    names = [source.words(language) for source in unread[:_LISTED]] + ["…"] * (len(unread) > _LISTED)
    listed = say("export.separator", language).join(names)
    return listed and say("briefing.unread", language, count=len(unread), sources=listed)
