"""Keeping series and Word templates."""

from django.db import transaction

from caifeng.records import Problem
from caifeng.store.audit import audit
from caifeng.store.collecting import office_limits
from caifeng.store.models import User
from caifeng.store.models.briefings import Series, WordTemplate


@transaction.atomic
def save_series(user: User, series: Series) -> Series:
    """Two of one name would each count its own issues, and a reader would get two number 3s."""
    if Series.objects.filter(name=series.name, owner=series.owner).exclude(pk=series.pk or 0).exists():
        raise Problem("briefing.series_exists", name=series.name)
    series.save()
    audit(user, "briefing_audit.series_saved", name=series.name)
    return series


@transaction.atomic
def remove_series(user: User, series: Series) -> None:
    """With its drafts and plans. What has been issued is never removed."""
    if series.briefings.filter(issued__isnull=False).exists():
        raise Problem("briefing.series_has_issues", name=series.name)
    audit(user, "briefing_audit.series_deleted", name=series.name)
    series.briefings.filter(issued=None).delete()
    series.delete()


def add_template(user: User, name: str, content: bytes) -> WordTemplate:
    from caifeng.briefings.word.guarded import check_template

    check_template(content, office_limits())
    audit(user, "briefing_audit.template_uploaded", name=name)
    return WordTemplate.objects.create(owner=user, name=name, content=content)


@transaction.atomic
def remove_template(user: User, template: WordTemplate) -> None:
    """The series that used it go back to ours."""
    audit(user, "briefing_audit.template_deleted", name=template.name)
    template.delete()
