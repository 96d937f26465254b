"""Saving and naming sources."""

from collections.abc import Iterable, Mapping, Sequence

from caifeng.crawl.options import Target
from caifeng.records import Problem
from caifeng.store.faults import despite_clashes
from caifeng.store.location import home
from caifeng.store.models import Source, User
from caifeng.store.preferences import preference
from caifeng.store.values import storable
from caifeng.store.wrappers import active_wrappers, given_numbers
from caifeng.tables.site_list import SiteEntry
from caifeng.urls import page_key, typed_address


@despite_clashes
def save_source(entry: SiteEntry, **settings: object) -> Source:
    """One source for each address, however it is spelled. What the entry leaves blank keeps its value."""
    given = {
        "url": entry.url,
        "name": entry.name,
        "group": entry.group,
        "priority": entry.priority,
        "details": list(entry.details.items()),
    }
    stated = {name: value for name, value in given.items() if value}
    stated |= {name: value for name, value in settings.items() if value is not None}
    source = Source.objects.filter(key=page_key(entry.url)).first()
    if source and source.login and "login" not in stated:
        del stated["url"]  # another spelling may be another origin, which the login wasn't given for
    return Source.objects.update_or_create(key=page_key(entry.url), defaults=stated)[0]


def add_source(address: str, owner: User, name: str = "", group: str = "") -> tuple[Source, bool]:
    """With the usual settings, and whether it is new. One that the office has already stays as it is."""
    if not (url := typed_address(storable(address))):
        raise Problem("api.bad_address", value=storable(address))
    given = {"url": url, "name": storable(name).strip(), "group": storable(group).strip(), "owner": owner}
    return Source.objects.get_or_create(key=page_key(url), defaults=given)


def set_focus(source: Source, given: Mapping[str, object]) -> None:
    """What isn't given keeps its value. A source with a focus goes best-first unless told otherwise."""
    source.focus = source.focus | dict(given)
    _focus(source)  # refuses a topic that doesn't exist, or no longer does
    source.save(update_fields=["focus"])


def target_of(source: Source) -> Target:
    focus = _focus(source)
    return Target(
        source.url,
        source.name,
        source.zone,
        source.json_list,
        wrappers=active_wrappers(source),
        wrapper_marks=given_numbers(source),
        focus=focus,
        strategy=source.focus.get("strategy", "best" if focus else ""),
        places=preference("places", ""),
        headers=source.login,
    )


def _focus(source: Source) -> dict[str, list[str]]:
    if topic := source.focus.get("topic"):
        from caifeng.store.topics import focus_of

        return focus_of(topic)
    return {"keywords": source.focus["keywords"]} if source.focus.get("keywords") else {}


def forget_demo() -> None:
    """The demo's sites have new ports each time, so their last sources can never be read again."""
    Source.objects.filter(is_demo=True).delete()


def display_name(source: Source) -> str:
    return (
        source.name
        or source.learned.get("name")
        or source.url.partition("://")[2].rstrip("/")
        or source.url.rstrip("/")
    )


def source_names(ids: Iterable[int] | None = None) -> dict[int, str]:
    """By id, without loading all that each source has learned."""
    rows = Source.objects.all() if ids is None else Source.objects.filter(pk__in=set(ids))
    named = rows.values_list("id", "name", "url", "learned__name")
    return {
        pk: name or display_name(Source(url=url, learned={"name": own and str(own)})) for pk, name, url, own in named
    }


def find_sources(names: Sequence[str] = (), groups: Sequence[str] = ()) -> list[Source]:
    """Those with any of the addresses, or parts of names, and in any of the groups."""
    sources = list(Source.objects.order_by("id"))
    if not sources:
        raise Problem("store.empty", place=str(home()))
    if unknown := [name for name in names if not any(_is_called(source, name) for source in sources)]:
        raise Problem("store.no_such_source", name=unknown[0])
    if unknown := [group for group in groups if all(source.group != group for source in sources)]:
        raise Problem("store.no_such_group", name=unknown[0])
    return [
        source
        for source in sources
        if (not names or any(_is_called(source, name) for name in names)) and (not groups or source.group in groups)
    ]


def _is_called(source: Source, name: str) -> bool:
    address = typed_address(name)
    return name.lower() in display_name(source).lower() or (address is not None and page_key(address) == source.key)
