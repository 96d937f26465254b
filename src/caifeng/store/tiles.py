"""The tile server that the admin has chosen to lie under the footprints, if any."""

import re
from dataclasses import asdict, dataclass

from caifeng.records import Problem
from caifeng.store.preferences import preference, set_preference

# The origin goes into a header, so it may hold nothing but a host and a port.
_ADDRESS = re.compile(
    r"(https?://)([a-z\d-]*\{s\}[a-z\d-]*\.)?([a-z\d-]+(?:\.[a-z\d-]+)*(?::\d{1,5})?)/\S+", re.I | re.A
)
_PLACEHOLDER = re.compile(r"\{(?:[szxyr]|-y)\}")


@dataclass(frozen=True, slots=True)
class Tiles:
    url: str = ""  # with {z}, {x} and {y}
    credit: str = ""

    @property
    def origin(self) -> str:
        """As a content policy names it. Empty with no server."""
        found = _ADDRESS.fullmatch(self.url)
        return f"{found[1]}{'*.' if found[2] else ''}{found[3]}" if found else ""


def office_tiles() -> Tiles:
    return Tiles(**preference("map_tiles", {}))


def set_tiles(tiles: Tiles) -> None:
    has_all = all(part in tiles.url.replace("{-y}", "{y}") for part in ("{z}", "{x}", "{y}"))
    if tiles.url and not (tiles.origin and has_all and "{" not in _PLACEHOLDER.sub("", tiles.url)):
        raise Problem("atlas.bad_tiles")
    set_preference("map_tiles", asdict(tiles))
