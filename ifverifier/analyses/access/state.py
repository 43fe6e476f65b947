"""The state of a walk, and what a walk finds."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ifverifier.analyses.access.facts import Fact
from ifverifier.certificate.book import VERDICT, SlotIs
from ifverifier.prover.link.graph import Link


@dataclass(slots=True)
class State:
    held: int
    """The conditions that surely hold, in each world."""
    slots: list[Fact]
    """The locals, then the stack."""
    loaded: tuple[int, int] | None = None
    """The stack slot that was loaded last, and the local that it is still a copy of."""
    made: int = 0
    """A `Made`, if the instruction before has made something."""

    def copy(self) -> "State":
        return State(self.held, list(self.slots), self.loaded, self.made)

    def take(self, count: int) -> list[Fact]:
        first = len(self.slots) - count
        taken, self.slots[first:] = self.slots[first:], ()
        if self.loaded and self.loaded[0] >= first:
            self.loaded = None
        return taken

    def kill(self, conditions: int, everywhere: int) -> None:
        """Rule [access-until]. A verdict that is still in a slot may not bring them back."""
        if conditions:
            kept = ~((conditions | VERDICT) * everywhere)
            self.held &= kept
            for at, each in enumerate(self.slots):
                stale = SlotIs.STALE * bool(each.places or each.cases)
                self.slots[at] = each.limited(kept)._replace(flags=each.flags | stale)


class Demand(NamedTuple):
    """Conditions that must hold at an instruction."""

    wanted: int
    held: int
    """What does, in each world."""


Cause = int | Link
"""An entry of the book, by its position; or the call whose callee makes the demand."""


@dataclass
class Record:
    """What a walk has found. Each key starts with an instruction's offset."""

    demands: dict[tuple[int, Cause, bool], Demand] = field(default_factory=dict)
    """The last of the key says that it is owed only for an argument that is not zero."""
    kills: dict[tuple[int, Cause], int] = field(default_factory=dict)
    misuses: dict[tuple[int, int], str] = field(default_factory=dict)
    """With the entry that is broken whatever holds."""
    returns: dict[int, tuple[int, Fact]] = field(default_factory=dict)
    held: dict[int, int] = field(default_factory=dict)
    shown: int = 0
    """The conditions that some test here, or in a callee, can give."""
