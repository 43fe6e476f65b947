"""Modified UTF-8, the text encoding of class files (JVMS 4.4.7)."""

import re

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def encode_name(text: str) -> bytes:
    """Encode text: NUL takes two bytes, and each half of a surrogate pair takes three."""
    if not text.isascii():
        text = _ASTRAL.sub(_surrogates, text)
    return text.encode("utf-8", "surrogatepass").replace(b"\0", b"\xc0\x80")


def decode_name(data: bytes) -> str:
    """Decode text, raising ValueError unless `encode_name` gives the same bytes back.

    So two names are equal as text exactly when they are equal as bytes, as the checker sees them.
    """
    if data.isascii() and 0 not in data:
        return data.decode()
    halves = data.replace(b"\xc0\x80", b"\0").decode("utf-8", "surrogatepass")
    text = halves.encode("utf-16-be", "surrogatepass").decode("utf-16-be", "surrogatepass")
    if encode_name(text) != data:
        raise ValueError("not modified UTF-8")
    return text


def _surrogates(match: re.Match[str]) -> str:
    high, low = divmod(ord(match[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)
