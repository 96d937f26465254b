"""Text files as users save them."""

from contextlib import suppress

from charset_normalizer import from_bytes

# Such a file is too short for an open guess: a few lines of GBK would pass for Korean.
_ENCODINGS = ["utf_8", "gb18030", "big5", "cp1252", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]


def decode(data: bytes) -> str | None:
    """None if the bytes are not text."""
    best = from_bytes(data, cp_isolation=_ENCODINGS).best()
    return None if best is None else str(best)


def decode_short(data: bytes) -> str | None:
    """For a file that may hold a single Chinese word, too little to tell GBK from Big5 by guessing."""
    for encoding in () if b"\0" in data else ("utf-8", "gb2312"):
        with suppress(UnicodeDecodeError):
            return data.decode(encoding)
    return decode(data)
