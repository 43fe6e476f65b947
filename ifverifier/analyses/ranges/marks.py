"""Marks: what the flow analysis may take for granted at one instruction, since the range analysis
shows it."""

from typing import NamedTuple

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.ranges.format import Mark, View


class Views(NamedTuple):
    """Of one operand."""

    read: View = View.NATURAL
    write: View = View.NATURAL
    resets: bool = False
    node: int | None = None
    """What the hidden view stands for, where a report tells secrets apart. Never in a proof."""

    @property
    def byte(self) -> int:
        return self.read | self.write << Mark.WRITE_SHIFT | Mark.RESETS * self.resets


NATURAL = Views()


class Marks(NamedTuple):
    safe: int = 0
    """`Safe` bits."""
    operands: tuple[Views, ...] = ()
    """By slot. Those that are left out are natural."""
    keyed: int | None = None
    """The operand that a key has been set from. This and the next only add a flow to the proof, so
    a certificate need not mark them."""
    drawn: tuple[int, ...] = ()
    """The operands that get what becomes a key, unless the call is released. `Index.RESULT` is the
    number that a read gives, or that is put in a field."""
    secret: int = nodes.SEC
    """What those two add, where a report tells secrets apart."""

    def of(self, slot: int) -> Views:
        return self.operands[slot] if slot < len(self.operands) else NATURAL

    def adds(self, slot: int) -> int:
        """To the value that goes there."""
        return nodes.explicit(self.secret) if slot in self.drawn else 0

    def encoded(self) -> bytes:
        return bytes((self.safe, *(each.byte for each in self.operands))).rstrip(b"\0")

    @staticmethod
    def decoded(data: bytes) -> "Marks":
        """Raises IndexError or ValueError if it is malformed."""
        views = (
            Views(
                View(each & Mark.READ),
                View(each >> Mark.WRITE_SHIFT & Mark.READ),
                bool(each & Mark.RESETS),
            )
            for each in data[1:]
        )
        return Marks(data[0], tuple(views))


NONE = Marks()
