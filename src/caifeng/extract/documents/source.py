"""What every format's reader is given, and how it says that it can go no further."""

from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from typing import Literal

from caifeng.limits import Limits

Fault = Literal["scanned", "encrypted", "broken", "unsupported", "too_large"]


@dataclass(slots=True)
class Source:
    content: bytes
    name: str
    limits: Limits
    ocr: bool
    pictures_read: int = 0
    from_image: bool = False

    @property
    def may_read_picture(self) -> bool:
        return self.ocr and self.pictures_read < self.limits.ocr_pages


class Unreadable(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


@cache
def ocr_available() -> bool:
    """Whether the extra `[ocr]` is installed. Nothing is imported to find out."""
    return all(find_spec(module) for module in ("rapidocr", "onnxruntime"))
