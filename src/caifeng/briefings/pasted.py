"""An item from a pasted link. Scrapy's reactor runs once in a process, so the page is read by a child."""

import json
import subprocess
import sys
from datetime import date

from caifeng.briefings.drafts import add_items, pick
from caifeng.limits import Limits
from caifeng.records import Problem
from caifeng.store.collecting import office_limits
from caifeng.store.models import Record
from caifeng.store.models.briefings import Briefing, BriefingItem
from caifeng.urls import page_key, typed_address


def add_link(draft: Briefing, typed: str) -> bool:
    """Returns whether it is new to the draft. An article that has been collected isn't fetched again."""
    limits = office_limits()
    if not (address := typed_address(typed)) or len(address) > limits.url_length:
        raise Problem("briefing.bad_link", value=typed[:100])
    held = Record.objects.filter(kind="news", key=page_key(address), deleted=None).exclude(body="")
    if ids := list(held.values_list("id", flat=True)[:1]):
        return bool(pick(draft, ids))
    values = _read(address, limits)
    day = values.pop("day")
    item = BriefingItem(key=page_key(values["url"]), day=date.fromisoformat(day) if day else None, **values)
    return bool(add_items(draft, [item]))


def _read(address: str, limits: Limits) -> dict[str, str]:
    seconds = limits.page_seconds + limits.render_seconds
    command = [sys.executable, "-P", "-m", "caifeng.briefings.pasted_child"]
    try:
        done = subprocess.run(command, input=json.dumps(address).encode(), capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired as error:
        raise Problem("briefing.link_slow", seconds=f"{seconds:g}") from error
    if done.returncode:
        raise Problem("briefing.link_failed", detail=done.stderr.decode(errors="replace").strip().rpartition("\n")[2])
    answer = json.loads(done.stdout)
    if fault := answer.get("fault"):
        raise Problem(fault["code"], **fault["values"])
    return dict(answer)
