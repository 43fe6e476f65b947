"""The talk's lattice: 255 flows above "none", one byte each."""

from enum import IntEnum


class Kind(IntEnum):
    """How one part depends on another."""

    NONE = 0
    IMPLICIT = 1
    VALUE = 2
    REFERENCE = 3

    @property
    def letter(self) -> str:
        return "-ivr"[self]


class Part(IntEnum):
    PUBLIC = 0
    SECRET = 1

    @property
    def letter(self) -> str:
        return "ps"[self]


class Label(IntEnum):
    """What a field hides."""

    PUBLIC = 0
    CONTENTS = 1
    """What the reference leads to, but not its nullness, identity, class or length."""
    SECRET = 2


class Level(IntEnum):
    """Which flows count as leaks: the policy's `flows` statement."""

    EXPLICIT = 1
    IMPLICIT = 2
    FAULTS = 3


_SHIFTS = (0, 2, 4, 6)


def flow(target: Part, source: Part, kind: Kind) -> int:
    """The flow byte that holds one kind between one pair of parts."""
    return kind << (4 * target + 2 * source)


def kind_of(byte: int, target: Part, source: Part) -> Kind:
    return Kind(byte >> (4 * target + 2 * source) & 3)


def join(a: int, b: int) -> int:
    return sum(max(a >> shift & 3, b >> shift & 3) << shift for shift in _SHIFTS)


def meet(a: int, b: int) -> int:
    return sum(min(a >> shift & 3, b >> shift & 3) << shift for shift in _SHIFTS)


def below(a: int, b: int) -> bool:
    return join(a, b) == b
