"""Times as programs write them, turned into the time that the site's readers see."""

import re
from datetime import UTC, date, datetime, time
from email.utils import parsedate_to_datetime
from typing import Any
from zoneinfo import ZoneInfo

from caifeng.extract.dates import first_date
from caifeng.extract.json_lists.keys import WORDS

_EPOCH = re.compile(r"(?:/Date\()?(\d{9,10})(?:\d{3}|\.\d+)?(?:(?:[+-]\d{4})?\)/)?")
_PACKED = re.compile(r"((?:19|20)\d\d)([01]\d)([0-3]\d)(?:([0-2]\d)([0-5]\d)([0-5]\d)?)?")
_ISO_INSTANT = re.compile(r"(\d{4}-\d\d-\d\d[T ][\d:.]+) ?(Z|[+-]\d\d(?::?\d\d)?)")
# CST is left out: on a Chinese site it is China's, and in the mail standard Chicago's.
_MAIL_INSTANT = re.compile(r"[A-Za-z]{3}.*:\d\d ?(?:[+-]\d\d:?\d\d|GMT|UTC?|Z|[EMP][SD]T|CDT)(?: \d{4})?$")
_CTIME = re.compile(r"\w{3} (\w{3}) +(\d\d?) ([\d:]+) (?:\w+ )?(\d{4})")
_MONTHS = WORDS["dates"]["months"]
_TRANSLATED = re.compile(r"\w+, (\d\d?) (\w\w?)月 (\d{4}) (\d\d:[\d:]+) ?([+-]\d{4})?.*")
_EARLIEST_EPOCH = datetime(1995, 1, 1, tzinfo=UTC).timestamp()
_YEARS = range(1949, 2100)  # outside them a value is a placeholder for "never"
_LONGEST = 60


def read_time(value: Any, zone: str) -> date | None:
    """A naive datetime in the zone, or a date when the hour is absent or is a database's 00:00:00."""
    try:
        found = _from_parts(value) if isinstance(value, list) else _from_text(str(value).strip())
        if isinstance(found, datetime) and found.tzinfo:
            found = found.astimezone(ZoneInfo(zone)).replace(tzinfo=None, microsecond=0)
    except (ValueError, OverflowError):
        return None
    if found is None or found.year not in _YEARS or found.timetuple()[:3] == (1970, 1, 1):
        return None
    return found.date() if isinstance(found, datetime) and found.time() == time.min else found


def _from_parts(parts: list[Any]) -> date | None:
    """Java writes a LocalDateTime as `[2026, 1, 5, 9, 30]`."""
    return datetime(*parts[:6]) if len(parts) >= 3 and all(isinstance(part, int) for part in parts) else None


def _from_text(text: str) -> date | None:
    if len(text) > _LONGEST:
        return None
    if (packed := _PACKED.fullmatch(text)) and len(text) != 10:
        return _from_parts([int(part) for part in packed.groups() if part])
    if epoch := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(epoch[1]), UTC) if int(epoch[1]) >= _EARLIEST_EPOCH else None
    if instant := _ISO_INSTANT.fullmatch(text):
        return datetime.fromisoformat(instant[1] + instant[2])
    if translated := _TRANSLATED.fullmatch(text):
        return _from_translated(*translated.groups(""))
    if _MAIL_INSTANT.search(text) and text.isascii():
        return parsedate_to_datetime(re.sub(r"([+-]\d\d):(\d\d)$", r"\1\2", text).replace("-0000", "+0000"))
    return first_date(_CTIME.sub(r"\1 \2, \4 \3", text))


def _from_translated(day: str, month: str, year: str, clock: str, offset: str) -> date:
    """The mail standard's form from a server set to Chinese: 星期一, 05 一月 2026 09:30:00 +0800."""
    number = int(month) if month.isdecimal() else _MONTHS.index(month) + 1
    return datetime.fromisoformat(f"{year}-{number:02}-{day:0>2}T{clock}{offset}")
