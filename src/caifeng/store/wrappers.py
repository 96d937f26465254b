"""A source's wrappers and their versions."""

import tomllib
from collections.abc import Iterable
from dataclasses import asdict

from django.db import transaction

from caifeng.records import Note
from caifeng.store.models import Source, WrapperVersion


@transaction.atomic
def give_wrapper(source: Source, name: str, text: str) -> None:
    """The same file given again changes nothing, so that the same command doesn't undo a repair."""
    versions = source.wrappers.filter(name=name)
    given = versions.filter(is_repair=False).order_by("number").last()
    if not (given and given.text == text and versions.filter(is_active=True).exists()):
        add_version(source.pk, name, text)


def add_version(
    source_id: int,
    name: str,
    text: str,
    changes: Iterable[Note] | None = None,
    *,
    author: str = "",
    restores: int | None = None,
) -> None:
    """With `changes`, it is a repair."""
    versions = WrapperVersion.objects.filter(source_id=source_id, name=name)
    if changes is not None and versions.filter(is_active=True, is_repair=True, text=text).exists():
        return  # its batch is being written again
    versions.update(is_active=False)
    WrapperVersion.objects.create(
        source_id=source_id,
        name=name,
        number=versions.count() + 1,
        text=text,
        is_active=True,
        is_repair=changes is not None,
        changes=[asdict(note) for note in changes or ()],
        author=author,
        restores=restores,
    )


def remove_wrappers(source: Source) -> int:
    """Their versions are kept. Their items go at the next run."""
    return source.wrappers.filter(is_active=True).update(is_active=False)


def active_wrappers(source: Source) -> dict[str, str]:
    return dict(source.wrappers.filter(is_active=True).values_list("name", "text"))


def given_numbers(source: Source) -> dict[str, int]:
    """For each wrapper in use, the number of the last version that the user gave."""
    given = source.wrappers.filter(is_repair=False, name__in=active_wrappers(source))
    return dict(given.order_by("number").values_list("name", "number"))


def item_names(sources: Iterable[Source]) -> list[str]:
    """The fields of every wrapper that these sources' items may come from."""
    versions = WrapperVersion.objects.filter(source__in=list(sources), is_repair=False).order_by("id")
    return list(
        dict.fromkeys(
            name for text in versions.values_list("text", flat=True) for name in tomllib.loads(text)["fields"]
        )
    )
