"""The queue of first looks. Collecting processes take them, so that a host's pace holds across looks and runs."""

from dataclasses import asdict, dataclass, field, replace
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from caifeng.crawl.options import Options, Target
from caifeng.records import Note
from caifeng.store.models import Run, Source
from caifeng.store.models.probes import Probe
from caifeng.store.processes import is_gone, process_name
from caifeng.store.queue import options_for
from caifeng.store.source_settings import apply_settings

_HOLD = timedelta(minutes=5)  # longer than any look
_MOST_TRIES = 3


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    url: str
    rows: list[dict[str, str]] = field(default_factory=list)  # each one's `title`, `url` and `day`


@dataclass(frozen=True, slots=True)
class Finding:
    state: str  # an `outcome.*` message
    notes: list[Note] = field(default_factory=list)
    name: str = ""
    columns: list[Column] = field(default_factory=list)
    unread: list[Column] = field(default_factory=list)  # menu links that the look didn't come to
    samples: list[list[list[str]]] = field(default_factory=list)  # of each record, [field, value] pairs


def finding_of(probe: Probe) -> Finding | None:
    if (data := probe.result) is None:
        return None
    columns, unread = ([Column(**column) for column in data[name]] for name in ("columns", "unread"))
    return replace(Finding(**data), notes=[Note(**note) for note in data["notes"]], columns=columns, unread=unread)


def is_probing() -> bool:
    return _due().exists()


def sites_probed_elsewhere() -> set[str]:
    held = _due().filter(taken__gt=timezone.now() - _HOLD).exclude(holder=process_name())
    return {site for site, holder in held.values_list("site", "holder") if not is_gone(holder)}


def take_probes(count: int) -> list[Probe]:
    """The first rows of every preview go first, so that one long list holds up nobody else's."""
    if not is_probing():
        return []
    _free_abandoned()
    read_elsewhere = Run.objects.filter(active_for__gt=0, lease_until__gt=timezone.now()).exclude(holder=process_name())
    free = _due().filter(taken=None).exclude(site__in=read_elsewhere.values("site"))
    free = free.exclude(site__in=sites_probed_elsewhere()).select_related("preview__source")
    return [probe for probe in free.order_by("position", "id")[:count] if _claim(probe)]


def finish_probe(probe: Probe, finding: Finding) -> None:
    _as_read(probe).update(is_due=False, holder="", taken=None, result=asdict(finding))


def plan_of(probe: Probe) -> tuple[Target, Options]:
    """Only a source that a command gave has leave to reach a private address."""
    if (source := probe.preview.source) is None:
        source = Source(url=probe.url, name=probe.name, login=probe.preview.login)
        apply_settings(source, probe.settings)
    own = options_for(source)
    options = Options(
        delay=own.delay, accept_certificate=own.accept_certificate, browser=own.browser, own_host=own.own_host
    )
    return Target(source.url, source.name, source.zone, source.json_list, headers=source.login), options


def _due() -> QuerySet[Probe]:
    return Probe.objects.filter(is_due__in=[True])  # SQLite uses no index for a bare boolean


def _as_read(probe: Probe) -> QuerySet[Probe]:
    return _due().filter(pk=probe.pk, holder=probe.holder, tries=probe.tries)


def _claim(probe: Probe) -> bool:
    row = _as_read(probe)
    probe.holder, probe.tries = process_name(), probe.tries + 1
    return bool(row.update(holder=probe.holder, tries=probe.tries, taken=timezone.now()))


def _free_abandoned() -> None:
    for probe in _due().exclude(taken=None).only("holder", "taken", "tries"):
        if probe.taken and (probe.taken < timezone.now() - _HOLD or is_gone(probe.holder)):
            if probe.tries >= _MOST_TRIES:
                finish_probe(probe, Finding("incomplete", [Note("preview.broke")]))
            else:
                _as_read(probe).update(holder="", taken=None)
