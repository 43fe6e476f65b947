"""How every section writes and reads its numbers and names."""

from ifverifier.containers.classfile import decode_name, encode_name


def number(value: int) -> bytes:
    """Seven bits a byte, the highest first."""
    if value < 0x80:
        return bytes((value,))
    if value < 0x4000:
        return bytes((value >> 7 | 0x80, value & 0x7F))
    return bytes((value >> 14 | 0x80, value >> 7 & 0x7F | 0x80, value & 0x7F))


def encoded_names(*texts: str) -> bytes:
    """Each as two bytes of length, and modified UTF-8."""
    return b"".join(len(data).to_bytes(2) + data for data in map(encode_name, texts))


class Cursor:
    """Reads bytes in order. Reading past the end raises IndexError."""

    def __init__(self, data: bytes, at: int = 0) -> None:
        self.data, self.at = data, at

    def byte(self) -> int:
        self.at += 1
        return self.data[self.at - 1]

    def fixed(self, size: int) -> int:
        return int.from_bytes(self.take(size))

    def take(self, size: int) -> bytes:
        self.at += size
        if self.at > len(self.data):
            raise IndexError(self.at)
        return self.data[self.at - size : self.at]

    def number(self) -> int:
        value = 0
        for _ in range(3):
            byte = self.byte()
            value = value << 7 | byte & 0x7F
            if byte < 0x80:
                break
        return value

    def block(self) -> bytes:
        return self.take(self.fixed(2))

    def name(self) -> str:
        return decode_name(self.block())
