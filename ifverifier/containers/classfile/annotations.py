"""Java annotations (JVMS 4.7.16), read when they are first asked for."""

import struct
from collections.abc import Iterable
from typing import NamedTuple

from ifverifier.containers.model import Annotation

from . import limits
from .enums import Tag
from .layouts import CUT_SHORT, U2, Attribute, refusal
from .pool import Pool

_ATTRIBUTES = ("RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations")
_NUMBERS = {
    **dict.fromkeys("BCIS", (Tag.INTEGER, ">i")),
    "J": (Tag.LONG, ">q"),
    "F": (Tag.FLOAT, ">f"),
    "D": (Tag.DOUBLE, ">d"),
}


class EnumValue(NamedTuple):
    type: str
    name: str


def read_annotations(attributes: Iterable[Attribute], pool: Pool) -> tuple[Annotation, ...]:
    """The visible and the invisible annotations among these attributes."""
    found: list[Annotation] = []
    for attribute in attributes:
        if attribute.name in _ATTRIBUTES:
            reader = _Reader(attribute.data, pool)
            try:
                found += [reader.annotation(0) for _ in range(reader.u2())]
            except CUT_SHORT:
                raise refusal(pool.origin, f"{attribute.name} is cut short") from None
            if reader.at != len(attribute.data):
                raise refusal(pool.origin, f"{attribute.name} has the wrong length")
    return tuple(found)


class _Reader:
    def __init__(self, data: bytes, pool: Pool) -> None:
        self.data, self.pool, self.at = data, pool, 0

    def u2(self) -> int:
        self.at += 2
        return int(U2.unpack_from(self.data, self.at - 2)[0])

    def text(self) -> str:
        return self.pool.utf8(self.u2())

    def annotation(self, depth: int) -> Annotation:
        return Annotation(self.text(), {self.text(): self.value(depth) for _ in range(self.u2())})

    def value(self, depth: int) -> object:
        if depth > limits.ANNOTATION_DEPTH:
            cause = f"annotations nest deeper than the limit of {limits.ANNOTATION_DEPTH}"
            raise refusal(self.pool.origin, cause)
        kind = chr(self.data[self.at])
        self.at += 1
        match kind:
            case "s" | "c":
                return self.text()
            case "Z":
                return bool(self.pool.integer(self.u2()))
            case "e":
                return EnumValue(self.text(), self.text())
            case "@":
                return self.annotation(depth + 1)
            case "[":
                return tuple(self.value(depth + 1) for _ in range(self.u2()))
        if kind not in _NUMBERS:
            raise refusal(self.pool.origin, f"an annotation has a value of unknown kind {kind!r}")
        tag, layout = _NUMBERS[kind]
        return struct.unpack(layout, self.pool.number_bytes(self.u2(), tag))[0]
