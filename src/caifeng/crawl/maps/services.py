"""Map services: finding one behind an address, and keeping its layers."""

import re
from dataclasses import replace

from caifeng.crawl.columns import deeper
from caifeng.crawl.frontier import Entry, Link
from caifeng.crawl.maps.values import DEAD, layer_record
from caifeng.crawl.scope import Scope
from caifeng.crawl.visit import Arrival, Visitor
from caifeng.crawl.work import Work
from caifeng.extract.maps.addresses import is_bare, service_addresses
from caifeng.extract.maps.services import read_service
from caifeng.net.client import Call
from caifeng.records import MapService, Note, Problem
from caifeng.text.places import gazetteer
from caifeng.urls import site_of, spellings

_OPENING = 2048  # bytes
_DESCRIPTION = re.compile(
    rb"<(?:\w+:)?(?:(?:WMS|WMT_MS|WFS|WCS)_Capabilities\b|Capabilities\b[^>]*opengis)|^\s*\{\s*\"currentVersion\""
)
_COMPLAINT = re.compile(rb"<(?:\w+:)?(?:Service)?ExceptionReport\b")
_NO_SERVICE = ("page.dead", "page.error_page", "map_service.exception", "map_service.unknown")
_NOT_THERE = Note("page.not_there")


def service_links_to(url: str, pattern: Link) -> list[Link]:
    """One for each service that may answer at the address. Only one that is plainly named has a `parent`."""
    whole = spellings(url)[0]
    addresses = service_addresses(whole)
    is_named = len(addresses) == 1 and not is_bare(whole)
    # What was asked is kept, since some servers know only one version.
    is_exact = is_named and "request=getcapabilities" in url.lower()
    scheme = whole.removesuffix(url)
    return [
        replace(
            pattern,
            url=url if is_exact else address.capabilities.removeprefix(scheme),
            role="service",
            identity=address.identity,
            parent=address.identity if is_named else "",
        )
        for address in addresses
    ]


def describes_service(content: bytes) -> bool:
    return bool(_DESCRIPTION.search(content[:_OPENING]))


async def keep_archived_layers(work: Work, entry: Entry) -> None:
    keep_layers(work, entry, read_service(await work.archived(entry), entry.address, work.limits))


def keep_layers(work: Work, entry: Entry, service: MapService) -> None:
    places, flags = gazetteer(work.target.places), [DEAD] if entry.withdrawn else []
    entry.maps = [layer.name for layer in service.layers]
    records = [layer_record(layer, service, entry.address, places, flags) for layer in service.layers]
    work.agenda.batch.records[entry.key] = records
    work.agenda.batch.entries[entry.key] = entry


class Services:
    def __init__(self, work: Work, visitor: Visitor) -> None:
        self._work = work
        self._agenda = work.agenda
        self._visitor = visitor

    async def read(self, entry: Entry) -> None:
        """Settles a service's entry, or raises a Problem."""
        try:
            self._keep(entry, await self._open(entry))
        except Problem as problem:
            note = problem.note
            if note.code in _NO_SERVICE and not (entry.link.parent or entry.kind):
                return self._agenda.settle(entry, "skipped", _NOT_THERE)  # it was a guess
            if entry.maps and not entry.withdrawn and _says_gone(note):
                entry.withdrawn, entry.facts["died"] = True, self._work.began.timestamp()
                await keep_archived_layers(self._work, entry)
            raise
        return None

    def stand_in_for(self, entry: Entry) -> bool:
        """Whether a link's own page is of no use, because its address is a service's."""
        link = entry.link
        if link.role not in ("start", "link", "menu", "row", "teaser", "frame"):
            return False
        if entry.is_archived_page or entry.is_expired:
            return False
        is_asked_bare = entry.facts.get("needs_request")
        url = f"{link.url}{'&' if '?' in link.url else '?'}request=GetCapabilities" if is_asked_bare else link.url
        if not (links := service_links_to(url, replace(link, label="", date=None, column="", column_name=""))):
            return False
        if link.role != "start" and not self._work.options.keeps("map"):
            return bool(links[0].parent) and self._give_way(entry, [])
        services = [self._agenda.offer(each) for each in links]
        if waiting := [service for service in services if service.state == "waiting"]:
            for each in waiting:
                self._agenda.queue(each)
            self._agenda.queue(entry, last=True)  # to be looked at again, once they have answered
            return True
        found = [service for service in services if service.kind == "service" or service.link.parent]
        return bool(found) and self._give_way(entry, found)

    def take(self, entry: Entry, arrival: Arrival) -> bool:
        """Whether a reply is a service's, though nothing in its address said so."""
        opening = arrival.content[:_OPENING]
        if entry.link.role in ("part", "attachment") or (arrival.page and b"<html" in opening.lower()):
            return False
        if _COMPLAINT.search(opening):
            return self.ask_properly(entry)
        if not describes_service(opening) or not (entry.link.role == "start" or self._work.options.keeps("map")):
            return False
        self._keep(entry, arrival)
        if entry.link.role == "start":
            self._meet_site(entry.address)
        return True

    def ask_properly(self, entry: Entry) -> bool:
        """For a source's address that complains of a missing parameter. Returns whether that is yet to be tried."""
        if entry.link.role != "start" or entry.facts.get("needs_request"):
            return False
        entry.facts["needs_request"] = True
        self._agenda.queue(entry)
        return True

    def _give_way(self, entry: Entry, services: list[Entry]) -> bool:
        if entry.link.role != "start":
            entry.kind = "index"
            entry.facts = {"same_as": services[0].key} if services else {}
            self._agenda.settle(entry, "skipped", Note("page.redirected"))
        elif answered := [service for service in services if not service.reason]:
            entry.kind = "index"
            self._meet_site(answered[0].address)
            self._agenda.settle(entry, answered[0].state)
        else:
            reason = services[0].reason or _NOT_THERE
            self._agenda.settle(services[0], "skipped", _NOT_THERE)  # the source's own address reports it
            raise Problem(reason.code, **reason.values)
        return True

    def _meet_site(self, address: str) -> None:
        self._work.site.scope = Scope(list(dict.fromkeys(map(site_of, (self._work.target.url, address)))), None)
        self._work.keep_site()

    async def _open(self, entry: Entry) -> Arrival:
        limits, link = self._work.limits, entry.link
        call = Call(link.url, limits.service_bytes, limits.attachment_seconds, "service_bytes")
        arrival = await self._visitor.open(entry, call, lambda url: not link.depth or self._work.may_fetch(link, url))
        if not arrival.followed:
            raise Problem("page.outside")
        if arrival.reply and arrival.page and b"<html" in arrival.content[:_OPENING].lower():
            raise self._visitor.wall(arrival.reply) or Problem("map_service.unknown")
        return arrival

    def _keep(self, entry: Entry, arrival: Arrival) -> None:
        work, link = self._work, entry.link
        service = read_service(arrival.content, arrival.url, work.limits)
        if link.identity and not link.parent and not link.identity.startswith(f"{service.service}:"):
            raise Problem("map_service.unknown")  # it answers every question with the same description
        if entry.kind == "service":
            self._note_changes(entry, service)
        is_new = work.archive(entry, arrival.content, arrival.url)
        entry.kind, entry.withdrawn = "service", False
        entry.facts["title"] = service.title
        keep_layers(work, entry, service)
        self._agenda.settle(entry, "stored" if is_new else "unchanged")
        for url in service.further:
            work.offer(service_links_to(url, deeper(entry)))

    def _note_changes(self, entry: Entry, service: MapService) -> None:
        before, now = set(entry.maps), {layer.name for layer in service.layers}
        if before != now:
            changes = {"added": sorted(now - before), "removed": sorted(before - now)}
            entry.facts["layers"] = changes | {"at": self._work.began.timestamp()}


def _says_gone(note: Note) -> bool:
    """ArcGIS gives the status within a reply that is otherwise good."""
    return note.values.get("status") in (404, 410) or str(note.values.get("reason")).startswith("404")
