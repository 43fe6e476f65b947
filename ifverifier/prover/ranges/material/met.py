"""What a search for key material has met on its way."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ifverifier.prover.ranges.material.sought import Sought
from ifverifier.prover.ranges.model import Event

Start = tuple[Event, Sought]
"""What to seek, and before which instruction."""
Operand = tuple[Event, int]
"""By its slot. `Index.RESULT` is the number that a read gives, or that is put in a field."""

_COPIES = "relays", "aligned", "exact", "carriers", "stages", "pieces", "taps", "sure_taps"


class Use(NamedTuple):
    """An operand through which an instruction reads some cells."""

    event: Event
    slot: int
    cells: Sought


class Copy(NamedTuple):
    """By one call, or by a read and the write that its number goes to."""

    use: Use
    event: Event
    """The read, or a call of the helper that has it."""
    cells: Sought
    """What it reads, as the method of `event` sees that."""
    written: Operand
    into: int
    """The places that it writes to. A field has none."""

    @staticmethod
    def of(use: Use, written: Operand, into: int) -> Copy:
        return Copy(use, use.event, use.cells, written, into)

    @property
    def start(self) -> Start:
        return self.event, self.cells

    @property
    def ends(self) -> tuple[Event, Operand]:
        return self.event, self.written


@dataclass(eq=False)
class Met:
    draws: dict[Operand, None] = field(default_factory=dict)
    outputs: dict[tuple[Operand, Operand], None] = field(default_factory=dict)
    """Each draw with where it is marked: at itself, or at a call of the helper that has it."""
    calls: dict[Event, None] = field(default_factory=dict)
    """Those in which it has met draws."""
    is_handed_in: bool = False
    """Whether code that is not followed may have made the bytes, as another applet does."""
    relays: dict[Copy, None] = field(default_factory=dict)
    """The copies by which the bytes may have come."""
    aligned: dict[Copy, None] = field(default_factory=dict)
    """Of those, the ones that start where the bytes do."""
    exact: dict[Copy, None] = field(default_factory=dict)
    """The aligned ones that bring no more."""
    carriers: dict[Copy, None] = field(default_factory=dict)
    """The relays that surely bring some of the bytes."""
    stages: dict[Copy, None] = field(default_factory=dict)
    """The carriers of which all that they bring is taken for the bytes."""
    pieces: dict[Copy, None] = field(default_factory=dict)
    """The carriers that write at a cursor, as each command of a chain does."""
    taps: dict[Copy, None] = field(default_factory=dict)
    """The calls that may take them elsewhere too."""
    sure_taps: dict[Copy, None] = field(default_factory=dict)
    reads: dict[Start, None] = field(default_factory=dict)
    """The instructions that surely make a number of some of them."""
    takers: dict[Event, None] = field(default_factory=dict)
    """Of the instructions that are looked for, those that have surely read some of the bytes."""
    loaded: int = 0
    """The places of the cells that the bytes are computed from, a number at a time."""
    feeds: dict[Event, None] = field(default_factory=dict)
    """The calls that give a digest a part of what it hashes."""
    getters: dict[Event, None] = field(default_factory=dict)
    """The calls that may have taken the bytes from a key."""
    elsewhere: dict[Start, None] = field(default_factory=dict)
    """Where the search must go on, in methods that are neither callers nor callees."""
    unfound: dict[Sought, None] = field(default_factory=dict)
    """What is still sought where an entry begins."""

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def add(self, other: Met) -> None:
        own = vars(self)
        for name, value in vars(other).items():
            if value:
                own[name] |= value

    def drawing(self, draws: Iterable[Operand]) -> Met:
        """Just these, which may be any writes."""
        chosen = dict.fromkeys(draws)
        outputs = [each for each in self.outputs if each[0] in chosen]
        outputs += ((each, each) for each in chosen if each not in self.draws)
        return Met(chosen, dict.fromkeys(outputs))

    def with_copies(self, change: Callable[[Copy], Copy]) -> Met:
        changed: dict[str, Any] = {
            name: dict.fromkeys(map(change, getattr(self, name))) for name in _COPIES
        }
        return replace(self, **changed)
