"""Every limit and its default. `CAIFENG_LIMIT_<NAME>` in the environment changes one."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

from caifeng.records import Problem

KIB = 1024
MIB = 1024 * KIB


@dataclass(frozen=True, slots=True)
class Limits:
    page_bytes: int = 16 * MIB
    page_seconds: float = 30
    sitemap_bytes: int = 50 * MIB
    service_bytes: int = 50 * MIB
    attachment_bytes: int = 100 * MIB
    attachment_seconds: float = 300
    render_seconds: float = 60
    robots_bytes: int = 500 * KIB
    robots_redirects: int = 5
    robots_cache_seconds: float = 24 * 3600
    redirects: int = 10
    delay_seconds: float = 1
    retries: int = 2
    first_pause_seconds: float = 60
    doubled_pause_seconds: float = 3600
    asked_pause_seconds: float = 24 * 3600
    wait_seconds: float = 300
    failures_in_a_row: int = 10
    challenges_in_a_row: int = 3
    html_depth: int = 2000
    data_depth: int = 100
    sitemap_depth: int = 3
    document_characters: int = 1_000_000
    ocr_pages: int = 20
    archive_members: int = 2000
    archive_bytes: int = 200 * MIB
    url_length: int = 2083
    path_segments: int = 20
    segment_repeats: int = 2
    hops: int = 20
    pages_per_run: int = 200_000
    pages_without_new_links: int = 3
    barren_pages: int = 30
    days_without_edition: int = 35
    days_between_full_reads: int = 30
    result_pages: int = 3
    days_between_map_checks: int = 7
    clicks: int = 2000
    article_parts: int = 100
    upload_bytes: int = 20 * MIB
    site_list_rows: int = 10_000
    spot_check_records: int = 1000
    lease_seconds: float = 60
    failed_logins_an_account: int = 10
    failed_logins_an_address: int = 100
    webhook_seconds: float = 10
    template_seconds: float = 30
    template_bytes: int = 512 * MIB
    query_seconds: float = 5
    regex_seconds: float = 0.1
    xpath_seconds: float = 5
    archived_page_days: int = 0  # here and below, 0 is for ever
    report_days: int = 365
    message_days: int = 365
    audit_days: int = 730

    @classmethod
    def from_environment(cls, saved: Mapping[str, float] | None = None) -> Self:
        """The environment wins over what the admin has `saved`."""
        changed: dict[str, Any] = dict(saved or {})
        for limit in fields(cls):
            variable = f"CAIFENG_LIMIT_{limit.name.upper()}"
            if (text := os.environ.get(variable)) is None:
                continue
            try:
                value = int(text) if limit.type is int else float(text)
            except ValueError:
                value = -1
            if not 0 <= value < math.inf:
                raise Problem("limit.bad_value", variable=variable, value=text)
            changed[limit.name] = value
        return cls(**changed)


DEFAULTS = Limits()
