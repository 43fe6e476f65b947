"""Command APDUs in each form of ISO 7816-4, and BER's lengths."""

from typing import NamedTuple, Self

CHAINED = 0x10
"""In CLA: the command goes on in the next APDU."""
_MOST_SHORT = 0x100


class Command(NamedTuple):
    cla: int
    ins: int
    p1: int = 0
    p2: int = 0
    data: bytes = b""
    expected: int = 0
    """The most data that the reply may have, or 0 if there is no Le."""
    is_extended: bool = False
    """Its lengths have two bytes even if one would do."""

    @classmethod
    def parse(cls, apdu: bytes) -> Self:
        """Raises ValueError if it is not as long as it says."""
        cla, ins, p1, p2 = apdu[:4]
        is_extended = len(apdu) > 5 and not apdu[4]
        width, body = 1 + is_extended, apdu[4 + is_extended :]
        data, le = b"", body
        if len(body) > width:
            length = int.from_bytes(body[:width])
            data, le = body[width : width + length], body[width + length :]
            if not 0 < length == len(data):
                raise ValueError("the data is cut short")
        if len(le) not in (0, width):
            raise ValueError("bytes follow the command")
        expected = int.from_bytes(le) or bool(le) << 8 * width
        return cls(cla, ins, p1, p2, data, expected, is_extended)

    def __bytes__(self) -> bytes:
        is_long = len(self.data) >= _MOST_SHORT or self.expected > _MOST_SHORT
        width = 1 + (self.is_extended or is_long)
        body = len(self.data).to_bytes(width) + self.data if self.data else b""
        if self.expected:
            body += (self.expected % (1 << 8 * width)).to_bytes(width)
        return bytes(self[:4]) + bytes(width - 1 if body else 0) + body

    def chain(self, block_bytes: int) -> list[Self]:
        """The same command, in APDUs with no more data than that."""
        *first, last = range(0, len(self.data) or 1, block_bytes)
        part = self._replace(cla=self.cla | CHAINED, expected=0)
        parts = (part._replace(data=self.data[at : at + block_bytes]) for at in first)
        return [*parts, self._replace(data=self.data[last:])]


def tagged(tag: int, value: bytes) -> bytes:
    length = len(value).to_bytes((len(value).bit_length() + 7) // 8 or 1)
    head = b"" if len(value) < 0x80 else bytes((0x80 | len(length),))
    return tag.to_bytes(1 + (tag > 0xFF)) + head + length + value
