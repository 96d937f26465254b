"""A page flattened in one pass, so that lists, pagers and the page's kind are judged without walking it again."""

from caifeng.extract.outline.boxes import Box, Zone, width
from caifeng.extract.outline.trail import Trail
from caifeng.extract.outline.walk import Outline

__all__ = ["Box", "Outline", "Trail", "Zone", "width"]
