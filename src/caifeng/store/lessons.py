"""Teaching a source: beginning a draft, changing its plan, and saving its wrapper."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from django.db import transaction

from caifeng.limits import Limits
from caifeng.records import Problem
from caifeng.store.applications import ask_to_apply
from caifeng.store.audit import audit
from caifeng.store.models import Page, Source, User, WrapperVersion
from caifeng.store.models.lessons import Lesson
from caifeng.store.queue import options_for
from caifeng.store.runs import open_run
from caifeng.store.shelves import HeldPage, held_page, is_of_lists, open_page, pages_like, shelves
from caifeng.store.sources import display_name
from caifeng.store.wrappers import active_wrappers, add_version
from caifeng.wrappers import Wrapper
from caifeng.wrappers.teaching.plan import Plan

SAMPLE_PAGES = 40
_SHELVES_TRIED = 8


def collect_sample(user: User, source: Source) -> None:
    """A few pages to teach on. The next run carries on from them."""
    open_run(source, replace(options_for(source), max_pages=SAMPLE_PAGES))
    audit(user, "teach.did_collect", source=display_name(source))


def begin(user: User, source: Source, page: HeldPage, name: str) -> Lesson:
    """A draft on which nothing was done is not worth keeping."""
    source.lessons.filter(owner=user, revision=0).delete()
    plan = Plan(has_rows=is_of_lists(pages_like(source.pk, page)[0])).to_data()
    return Lesson.objects.create(source=source, owner=user, name=_free_name(source, name), page=page.key, plan=plan)


def begin_from_file(user: User, source: Source, text: str, name: str, limits: Limits) -> Lesson:
    """It is a new version of the wrapper that has its name, if there is one."""
    wrapper = Wrapper.loads(text, limits)
    name = (wrapper.name or name)[:200]
    return _begin_from(user, source, wrapper, text, name, name if name in active_wrappers(source) else None)


def begin_from_version(user: User, version: WrapperVersion, limits: Limits) -> Lesson:
    wrapper = Wrapper.loads(version.text, limits)
    return _begin_from(user, version.source, wrapper, version.text, version.name, version.name)


def _begin_from(user: User, source: Source, wrapper: Wrapper, text: str, name: str, replaces: str | None) -> Lesson:
    page, plan = _page_for(source, wrapper, name), Plan.of(wrapper).to_data()
    return Lesson.objects.create(
        source=source, owner=user, name=name, replaces=replaces, page=page.key, plan=plan, file=text, revision=1
    )


def _page_for(source: Source, wrapper: Wrapper, name: str) -> HeldPage:
    """One that a redesign has broken, else the last that it read, else one of the shelf that it suits best."""
    read = Page.objects.filter(source=source, trail__items__has_key=name).order_by("-fetched")
    for key in (*read.filter(trail__held_back=True).values_list("key")[:1], *read.values_list("key")[:1]):
        if page := held_page(source.pk, key[0]):
            return page
    if not (firsts := [shelf[-1] for shelf in shelves(source.pk)[:_SHELVES_TRIED]]):
        raise Problem("teach.no_pages_yet")
    opened = ((page, open_page(source.pk, page, wrapper.limits)) for page in firsts)
    return next((page for page, region in opened if wrapper.fits(region.page, page.url)), firsts[0])


def _free_name(source: Source, name: str) -> str:
    taken = set(source.wrappers.values_list("name", flat=True))
    return next(free for free in (name, *(f"{name} {n}" for n in range(2, len(taken) + 2))) if free not in taken)


@contextmanager
def changing(lesson: Lesson) -> Iterator[Plan]:
    """The plan as it now stands, saved on leaving unless the change is refused."""
    with transaction.atomic():
        lesson.refresh_from_db(from_queryset=Lesson.objects.select_for_update())
        plan = Plan.from_data(lesson.plan)
        yield plan
        lesson.plan, lesson.revision = plan.to_data(), lesson.revision + 1
        lesson.save(update_fields=["plan", "revision", "file", "offer", "updated"])


@transaction.atomic
def save_lesson(user: User, lesson: Lesson, name: str) -> None:
    if lesson.answered != lesson.revision:
        raise Problem("teach.still_learning")
    if not lesson.text:
        raise Problem("teach.nothing_to_save")
    wrapper, plan = Wrapper.loads(lesson.text), Plan.from_data(lesson.plan)
    if lost := [column.name for column in plan.columns if column.name not in {own.name for own in wrapper.fields}]:
        raise Problem("teach.column_unlearned", name=lost[0])
    if lesson.replaces is None and name in active_wrappers(lesson.source):
        raise Problem("teach.wrapper_name_taken", name=name)
    name = name if lesson.replaces is None else lesson.replaces
    is_as_given = bool(lesson.file) and replace(Wrapper.loads(lesson.file), name=None) == wrapper
    text = lesson.file if is_as_given else replace(wrapper, name=name or None).dumps()
    add_version(lesson.source_id, name, text, author=user.username)
    ask_to_apply(lesson.source)
    audit(user, "teach.did_save", name=name, source=display_name(lesson.source))
    lesson.delete()
