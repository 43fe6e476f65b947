"""The card's objects, and for each place in them all the values that it ever holds.

A *thing* stands for the objects that one instruction makes, when it is reached by one chain of
calls. A *cell* is one field or element of a thing. A set of cells is an int with a bit for each.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from ifverifier.program.hierarchy import Class
from ifverifier.program.types import ValueType
from ifverifier.prover.channels.paths import numbers
from ifverifier.prover.channels.paths.numbers import Numbers
from ifverifier.prover.link.body import Body

Way = tuple[tuple[Body, int], ...]
"""Calls, each by its method and offset."""

NAMED_ELEMENTS = 64
"""So many elements of an array have a cell of their own."""
_PATIENCE = 4
"""How often a cell's numbers grow before they are widened. A new constant counts for a tenth."""


class Made(Enum):
    NEW = auto()
    ARRAY = auto()
    PLATFORM = auto()
    """Its class is only known to be a subtype of `cls`. If it is an array, it may hold anything."""
    RUNTIME = auto()
    """It is no object of the program's: null, the APDU buffer, the holder of all statics."""


@dataclass(eq=False)
class Thing:
    name: str
    made: Made = Made.RUNTIME
    cls: Class | None = None
    is_single: bool = False
    """It is one object, so a store to one of its cells replaces what was there."""
    way: Way = ()
    """To the instruction that makes it, which is last."""
    is_transient: bool = False
    number: int = 0
    """In the order in which they are found. It makes every run list things in the same order."""

    def __hash__(self) -> int:
        return self.number


NULL = Thing("null", is_single=True, number=1)
STATICS = Thing("the statics", is_single=True, number=2)
BUFFER = Thing("the APDU buffer", number=3)
CARD = Thing("the card", number=4)
FOREIGN = Thing("an object from outside the program", number=5)
ABSENT = Thing("the service of an applet that was not given", number=6)
GLOBAL_PIN = Thing("the global PIN", is_single=True, number=7)
SYSTEM = Thing("an object of the runtime", number=8)
"""The APDU, or an AID."""
SECURE_CHANNEL = Thing("the secure channel", number=9)
RUNTIME = Thing("the runtime", number=10)
"""Its cells hold nothing. To read one is to do something that a question may be about."""

Things = frozenset[Thing]
Value = Numbers | Things | None
"""None is what is not followed, such as half of a long."""

NOTHING: Things = frozenset({NULL})
ANYTHING: Things = frozenset({NULL, FOREIGN})


class Part(Enum):
    """The cells that are neither a field nor one element."""

    __hash__ = object.__hash__  # An Enum's own is slow.

    SOME = auto()
    """What is stored in an array at an index that is not known."""
    ALL = auto()
    """What is stored in an array anywhere."""
    LENGTH = auto()
    STATE = auto()
    """All that is inside an object of the platform."""
    HOLDS = auto()
    """The platform's objects that one has been given, such as a cipher's key."""
    SETTING = auto()
    """A cipher's algorithm, or a PIN's limit of tries."""
    MODE = auto()
    """Of a cipher. Of a PIN, the most bytes that it may have."""

    # Of the card.
    APPLETS = auto()
    MEMORY = auto()
    SELECTION = auto()
    LIFE_CYCLE = auto()

    # Of the runtime.
    HEADER = auto()
    TRANSACTION = auto()
    OUTPUT = auto()
    SECRET = auto()
    """A secret that is in no field: a key, a PIN, or what a source gives."""
    OUTSIDE = auto()
    """A call of an applet that was not given."""


class Cell(NamedTuple):
    thing: Thing
    member: Hashable
    """A field's key, an index, or a `Part`."""


def cells_in(cells: int) -> Iterator[int]:
    while cells:
        lowest = cells & -cells
        yield lowest.bit_length() - 1
        cells ^= lowest


def joined(first: Value, second: Value) -> Value:
    if first is second:
        return first
    if isinstance(first, Numbers) and isinstance(second, Numbers):
        return numbers.joined(first, second)
    if isinstance(first, frozenset) and isinstance(second, frozenset):
        return first if second <= first else first | second
    return None


def widened(old: Value, new: Value) -> Value:
    both = isinstance(old, Numbers) and isinstance(new, Numbers) and old != new
    return numbers.widened(old, new) if both else new  # type: ignore[arg-type]


def size_of(value: Value) -> int | None:
    """How many values it stands for. None if that is not known."""
    if isinstance(value, Numbers):
        return value.size
    return len(value) if value and all(each.is_single for each in value) else None


def as_numbers(value: Value) -> Numbers:
    return value if isinstance(value, Numbers) else numbers.INT


def as_things(value: Value) -> Things:
    return value if isinstance(value, frozenset) else ANYTHING


def any_of(declared: ValueType) -> Value:
    return ANYTHING if declared.is_reference else numbers.OF_TYPE.get(declared.element)


class Heap:
    def __init__(self) -> None:
        self.things: dict[Hashable, Thing] = {}
        self.cells: list[Cell] = []
        self.stored: dict[int, Value] = {}
        """Without the zero or the null that a cell starts with."""
        self.first: dict[int, Value] = {}
        """That zero or null, for each cell that is read."""
        self.assigned = 0
        """The cells that installing always stores to, so that no command sees their first value."""
        self.changed = 0
        self.is_final = False
        self._numbers: dict[tuple[int, Hashable], int] = {}
        self._growths: dict[int, float] = {}

    def thing(self, key: Hashable, new: Thing) -> Thing:
        if key not in self.things:
            new.number = len(self.things) + RUNTIME.number + 1
        return self.things.setdefault(key, new)

    def cell(self, thing: Thing, member: Hashable) -> int:
        number = self._numbers.get((thing.number, member))
        if number is None:
            number = self._numbers[thing.number, member] = len(self.cells)
            self.cells.append(Cell(thing, member))
        return number

    def bit(self, thing: Thing, member: Hashable) -> int:
        return 1 << self.cell(thing, member)

    def add(self, cell: int, value: Value) -> None:
        if self.is_final:
            return
        if cell in self.stored:
            old, is_constant = self.stored[cell], size_of(value) == 1
            value = joined(old, value)
            if value == old:
                return
            self._growths[cell] = self._growths.get(cell, 0) + (0.1 if is_constant else 1)
            if self._growths[cell] > _PATIENCE:
                value = widened(old, value)
        self.stored[cell] = value
        self.changed |= 1 << cell

    def value(self, cell: int, first: Value, assigned: int) -> Value:
        if cell not in self.stored:
            return first
        return self.stored[cell] if assigned >> cell & 1 else joined(self.stored[cell], first)

    def ever(self, cell: int) -> Value:
        """What a command may find in a cell that is read."""
        thing, member = self.cells[cell]
        value = self.value(cell, self.first.get(cell), self.assigned)
        if isinstance(member, int):
            value = joined(value, self.stored.get(self.cell(thing, Part.SOME), value))
        return value

    def aliases(self, cell: int) -> int:
        """The cell, with those that stand for it where an index is not known."""
        thing, member = self.cells[cell]
        others = (
            self.bit(thing, Part.SOME) | self.bit(thing, Part.ALL) if type(member) is int else 0
        )
        return 1 << cell | others
