"""Checked reads of a component's bytes."""

from collections.abc import Callable
from typing import TypeVar

_T = TypeVar("_T")

AID_LENGTHS = range(5, 17)


class Malformed(Exception):
    """What is wrong with a file, without its name."""


class Cursor:
    def __init__(self, data: bytes, what: str, at: int = 0) -> None:
        """`what` names the bytes in messages, as in "the Class component"."""
        self.data, self.what, self.at = data, what, at

    @property
    def is_done(self) -> bool:
        return self.at >= len(self.data)

    def take(self, size: int) -> bytes:
        if self.at + size > len(self.data):
            raise self.fault("is cut short")
        self.at += size
        return self.data[self.at - size : self.at]

    def u1(self) -> int:
        return self.take(1)[0]

    def u2(self) -> int:
        return int.from_bytes(self.take(2))

    def signed(self, size: int) -> int:
        return int.from_bytes(self.take(size), signed=True)

    def many(self, count: int, read: Callable[[], _T]) -> tuple[_T, ...]:
        return tuple(read() for _ in range(count))

    def aid(self) -> bytes:
        aid = self.take(self.u1())
        if len(aid) not in AID_LENGTHS:
            raise self.fault(f"has an AID of {len(aid)} bytes")
        return aid

    def text(self, size: int) -> str:
        try:
            return self.take(size).decode()
        except UnicodeDecodeError:
            raise self.fault("has a name that is not UTF-8") from None

    def finish(self) -> None:
        if self.at != len(self.data):
            raise self.fault("has bytes left over")

    def fault(self, cause: str) -> Malformed:
        return Malformed(f"{self.what} {cause}")
