"""The sites that no search may read."""

from dataclasses import replace

from django.db.models import QuerySet

from caifeng.crawl.options import Options
from caifeng.crawl.web_search import SCHEME
from caifeng.store.models import Source
from caifeng.store.models.candidates import Rejection


def rejections() -> QuerySet[Rejection]:
    return Rejection.objects.order_by("-at", "site")


def without_rejected_sites(source: Source, options: Options) -> Options:
    """For one run. The source's own list stays as its owner wrote it."""
    if not source.url.startswith(SCHEME):
        return options
    sites = Rejection.objects.values_list("site", flat=True)
    patterns = {f"://{prefix}{site}/" for site in sites for prefix in ("", "www.")}
    return replace(options, exclude=sorted(patterns.union(options.exclude)))
