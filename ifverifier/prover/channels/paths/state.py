"""What the machine knows at one point of a command, and how it reads and writes the heap."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from ifverifier.policy import FieldKey
from ifverifier.program.actions import Operator
from ifverifier.program.hierarchy import Member
from ifverifier.prover.channels.paths import numbers
from ifverifier.prover.channels.paths.heap import (
    ANYTHING,
    BUFFER,
    NAMED_ELEMENTS,
    NOTHING,
    RUNTIME,
    Heap,
    Made,
    Part,
    Thing,
    Things,
    Value,
    as_numbers,
    joined,
    size_of,
)
from ifverifier.prover.channels.paths.numbers import BYTE, ZERO, Numbers
from ifverifier.prover.link.body import Body

OFFSET_INS = 1
MANY = 300
"""A count of uses within one command stops here, and then stands for any number."""
FEW = 8
"""The same for guesses and refills."""
_BUFFER_LENGTHS = Numbers(133, 0x7FFF)
_LENGTHS = Numbers(0, numbers.INT.high)
_FEW_INDICES = 8

Site = tuple[Body, int]


class Mark(IntEnum):
    """What has happened in this command."""

    REPLACED = 1
    """The PIN that is being guessed has been given another value."""
    RECALLED = 2
    """Bytes that the card keeps have been copied, and may be that PIN."""
    CHANGED = 4
    """One of `Watch.carriers` may have changed, in a way that the tracked cells do not show."""
    SAW = 8
    """One of `Watch.signals` has been read."""
    HEARD = 16
    """One of `Watch.spoken` has been read."""
    SENT = 32
    """More than a status word may have left the applet."""
    SAW_SECRET = 64
    FIRST_REFILL = 128
    """From here on, a bit for each call that refills the PIN's counter."""


class World(NamedTuple):
    """Paths on which this differs are never merged."""

    cells: tuple[Value, ...] = ()
    """Of the tracked cells."""
    known: int = -1
    """The credentials that the terminal has, one bit each."""
    uses: int = 0
    answers: int = 1
    """The product, over the uses, of how many answers each can give. Zero if that is not known."""
    refills: int = 0
    marks: int = 0
    saved: World | None = None
    """As it was when the open transaction began."""

    def marked(self, marks: int) -> World:
        return self._replace(marks=self.marks | marks)

    def used(self, answers: int, most: int) -> World:
        if self.uses + 1 >= most:
            return self._replace(uses=MANY, answers=0)
        return self._replace(uses=self.uses + 1, answers=self.answers * answers)

    def refilled(self, mark: int) -> World:
        refills = self.refills + 1 if self.refills + 1 < FEW else MANY
        return self._replace(refills=refills, marks=self.marks | mark)

    def holding(self, position: int, value: Value) -> World:
        return self._replace(cells=(*self.cells[:position], value, *self.cells[position + 1 :]))


Release = Member | FieldKey | Site
"""A method, a field that is released where it is read, or one call of the platform."""


@dataclass(frozen=True)
class Watch:
    """What one question follows. All else comes from the heap, whatever the order of commands."""

    tracked: tuple[int, ...] = ()
    release: Release | None = None
    """Its calls are the uses, where they are released."""
    secrets: int | None = None
    """If set, a call tells nothing, and is no use, unless the command has read one of these."""
    hidden: int = 0
    """The cells in which a release may store without showing anything."""
    pin: Things = frozenset()
    """Its checks are the uses."""
    refills: tuple[Site, ...] = ()
    """The first has the mark `FIRST_REFILL`."""
    kept: Things = frozenset()
    """The arrays that may hold a PIN which the terminal has not sent."""
    kept_numbers: int = 0
    """The same for fields."""
    credentials: Mapping[Thing, int] = field(default_factory=dict)
    """The bit of each in `World.known`. The terminal has any that is not here."""
    learns: bool = False
    """A terminal that sets a credential has it from then on."""
    carriers: int = 0
    signals: int = 0
    spoken: int = 0

    @property
    def follows_transactions(self) -> bool:
        return bool(self.tracked or self.pin)

    def rolled_back(self, world: World, heap: Heap) -> World:
        """Once its open transaction, if any, is aborted."""
        if world.saved is None:
            return world
        cells = []
        for cell, old, new in zip(self.tracked, world.saved.cells, world.cells, strict=True):
            array = heap.cells[cell].thing
            # An array may be written past the transaction, as `arrayCopyNonAtomic` does.
            undone = joined(old, new) if array.made is Made.ARRAY else old
            cells.append(new if array.is_transient else undone)
        if world.marks & ~world.saved.marks & Mark.REPLACED:  # The old PIN is back; its tries too?
            world = world._replace(marks=world.marks & ~Mark.REPLACED).refilled(0)
        return world._replace(cells=tuple(cells), saved=None)


class Header(NamedTuple):
    ins: Numbers = BYTE
    selects: Numbers = numbers.BOOLEAN
    """What `selectingApplet` answers."""


class Outcome(NamedTuple):
    """One way in which a call ends."""

    world: World
    throws: bool
    value: Value
    """The result, or the exceptions."""
    spoilt: bool
    assigned: int


@dataclass(slots=True)
class Frame:
    slots: list[Value]
    """The locals, then the stack."""
    world: World
    spoilt: bool
    """The INS byte may have been overwritten, since this method began."""
    assigned: int
    """The cells that have surely been stored to, while the applets are installed."""

    def copy(self) -> Frame:
        return Frame(self.slots[:], self.world, self.spoilt, self.assigned)

    def pop(self, count: int) -> list[Value]:
        start = len(self.slots) - count
        taken = self.slots[start:]
        del self.slots[start:]
        return taken

    def ending(self, throws: bool, value: Value) -> Outcome:
        return Outcome(self.world, throws, value, self.spoilt, self.assigned)


class Memory:
    """The heap as one call of a method sees it. It notes which cells are read and written."""

    def __init__(
        self, heap: Heap, watch: Watch, tracked: Mapping[int, int], header: Header, installs: bool
    ) -> None:
        self.heap, self.watch, self.tracked = heap, watch, tracked
        self._header, self.installs = header, installs
        self.reads = self.writes = 0

    def header(self, frame: Frame) -> Header:
        self.reads |= self.heap.bit(RUNTIME, Part.HEADER)
        return self._header._replace(ins=BYTE) if frame.spoilt else self._header

    def note_read(self, frame: Frame, cells: int) -> None:
        self.reads |= cells
        if cells & self.watch.signals:
            frame.world = frame.world.marked(
                Mark.SAW | Mark.HEARD * bool(cells & self.watch.spoken)
            )
        if cells & self.watch.kept_numbers:
            frame.world = frame.world.marked(Mark.RECALLED)
        if cells & (self.watch.secrets or 0):
            frame.world = frame.world.marked(Mark.SAW_SECRET)

    def note_write(self, frame: Frame, cells: int) -> None:
        """Of a value that is not followed."""
        self.writes |= cells
        if cells & self.watch.carriers:
            frame.world = frame.world.marked(Mark.CHANGED)

    def read(self, frame: Frame, cell: int, first: Value) -> Value:
        self.note_read(frame, 1 << cell)
        if cell in self.tracked:
            return frame.world.cells[self.tracked[cell]]
        self.heap.first[cell] = first
        return self.heap.value(cell, first, frame.assigned if self.installs else self.heap.assigned)

    def write(self, frame: Frame, cell: int, value: Value, surely: bool) -> None:
        """Unless `surely`, the cell may keep its value."""
        self.heap.add(cell, value)
        thing = self.heap.cells[cell].thing
        if self.installs and surely and thing.is_single and not thing.is_transient:
            frame.assigned |= 1 << cell
        if cell in self.tracked:
            self._track(frame, cell, value, surely)
        else:
            self.note_write(frame, 1 << cell)

    def _track(self, frame: Frame, cell: int, value: Value, surely: bool) -> None:
        position = self.tracked[cell]
        value = value if surely else joined(frame.world.cells[position], value)
        frame.world = frame.world.holding(position, value)
        self.writes |= 1 << cell
        if size_of(value) != 1:
            self.note_write(frame, 1 << cell)

    def note(self, frame: Frame, what: Hashable) -> None:
        """That something is done which a question may be about."""
        self.note_read(frame, self.heap.bit(RUNTIME, what))

    def recall(self, frame: Frame, arrays: Iterable[Thing]) -> None:
        """These have been read, and are copied, perhaps to where a PIN is taken from."""
        if self.watch.kept and not self.watch.kept.isdisjoint(arrays):
            frame.world = frame.world.marked(Mark.RECALLED)

    # Arrays

    def length(self, frame: Frame, array: Thing) -> Numbers:
        if array.made is not Made.ARRAY:
            return _BUFFER_LENGTHS if array is BUFFER else _LENGTHS
        cell = self.heap.cell(array, Part.LENGTH)
        self.reads |= 1 << cell
        return as_numbers(self.heap.stored.get(cell, _LENGTHS))

    def within(self, frame: Frame, array: Thing, index: Numbers) -> tuple[Numbers | None, bool]:
        """The indices that may be valid, and whether any may not be."""
        length = self.length(frame, array)
        valid = numbers.such_that(index, Operator.GE, ZERO)
        valid = valid and numbers.such_that(valid, Operator.LT, length)
        return valid, index.low < 0 or index.high >= length.low

    def load(self, frame: Frame, array: Thing, index: Numbers, element: str | None) -> Value:
        heap = self.heap
        if array is BUFFER and index.constant == OFFSET_INS and not frame.spoilt:
            return self.header(frame).ins
        if array.made is not Made.ARRAY:
            self.note_read(frame, heap.bit(array, Part.ALL))
            return numbers.OF_TYPE.get(element) if element else ANYTHING
        first: Value = (ZERO if element in numbers.OF_TYPE else None) if element else NOTHING
        if not _is_named(index):
            return self.read(frame, heap.cell(array, Part.ALL), first)
        some, found = heap.cell(array, Part.SOME), list[Value]()
        self.note_read(frame, 1 << some)
        for cell in (heap.cell(array, each) for each in index.each()):
            found.append(self.read(frame, cell, first))
            if some in heap.stored and cell not in self.tracked:
                found.append(heap.stored[some])
        value = found[0]
        for each in found[1:]:
            value = joined(value, each)
        return value

    def store(self, frame: Frame, array: Thing, index: Numbers, value: Value, surely: bool) -> None:
        heap = self.heap
        if array is BUFFER and index.has(OFFSET_INS):
            frame.spoilt = True
        everywhere = heap.cell(array, Part.ALL)
        if array.made is not Made.ARRAY:
            self.note_write(frame, 1 << everywhere)
            return
        self.write(frame, everywhere, value, False)
        if _is_named(index):
            for each in index.each():
                self.write(frame, heap.cell(array, each), value, surely and index.size == 1)
            return
        self.write(frame, heap.cell(array, Part.SOME), value, False)
        for cell in self.tracked:
            thing, member = heap.cells[cell]
            if thing is array and isinstance(member, int) and index.has(member):
                self._track(frame, cell, value, False)


def _is_named(index: Numbers) -> bool:
    return index.high < NAMED_ELEMENTS and index.size <= _FEW_INDICES
