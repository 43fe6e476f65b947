"""A *book*: some access rules, compiled. The prover and the checker both work from it, and it is
the same bytes in a certificate and in a floor.

A book has up to 15 *conditions* and 16 *places*, one bit each. A place stands for the values that
were read from some field or element, or returned by some method. Each `Entry` says what one kind of
instruction does to conditions and places. Books are independent: each is checked by its own walk.
"""

from __future__ import annotations

import struct
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from ifverifier.certificate.numbers import Cursor, encoded_names

MAX_CONDITIONS = 15
MAX_PLACES = 16
MAX_CLASSES = 16
VERDICT = 1 << MAX_CONDITIONS
"""The last condition is not the book's: the method that this one overrides has answered true."""
ANY_WIDTH = 0xFFFF
ENTRY = struct.Struct(">BBBBHHHh")
"""What comes before an entry's names."""


class On(IntEnum):
    """What an entry is about. The first three name a class and a member."""

    CALL = 1
    READ = 2
    WRITE = 3
    LOAD = 4
    """Of the element `number`, from an array that is in one of `places`."""
    STORE = 5
    """The same. An unknown index may be that one."""
    RETURN = 6
    """A normal return."""
    ENTER = 7
    """The start of a method."""
    VALUE = 8
    """A branch has shown something of a value that is in one of `places`."""


class Does(IntEnum):
    """What happens then."""

    # These grant something, so a CALL or a READ *must* be of that member, and if there are any
    # `places`, its receiver must be in one.
    PLACES = 1
    """CALL, READ, LOAD: the result is in the places `mask`. For a CALL of a platform method,
    `number` is 1 if it is only ever tested for being true; an override can then pass that on."""
    GIVES = 2
    """The conditions `mask` hold: once a CALL has returned; from ENTER until that method ends; or
    when a VALUE is seen to pass `test`."""
    MAKES = 3
    """CALL: the result is new. `number` is Made.OBJECT or Made.TRANSIENT."""
    ACCESSES = 4
    """CALL of a static method: its first argument may be a flag array. It writes its last argument
    to `number` elements, from the index in its second: 0 for none, or ANY_WIDTH."""
    IS_CONSTANT = 5
    """READ of a static field: it gives `value`. It needs a WRITE entry that KEEPS_CONSTANT."""

    # These demand something, so they apply whenever it *may* be that member. A CALL, READ or WRITE
    # is exempt if its receiver is in one of `places`. For a CALL, `number` is 1 if the class is an
    # interface of the program's, whose method a class may inherit from one that is no subtype.
    REQUIRES = 6
    """CALL, READ, WRITE, RETURN: the conditions `mask` must hold."""
    KILLS = 7
    """The same four: the conditions `mask` no longer hold."""
    SETS_FLAG = 8
    """CALL, WRITE, STORE, RETURN: `mask` must hold if the last operand passes `test`. Zero must
    fail it."""
    GUARDS = 9
    """READ: the result is a flag array, which may not escape. It is in the place `mask`."""
    TAKES_NEW = 10
    """WRITE: the value must be null, or new in the way that `number`, a `Made`, says."""
    KEEPS_CONSTANT = 11
    """WRITE: the value must be `value`, and the class's initialiser must be inert and write it."""
    REENTERS = 12
    """CALL: the platform may run an entry of this name during another. It gets no `start`."""


class Compare(IntEnum):
    EQUAL = 0
    OTHER = 1
    HAS = 2
    """All the bits of `value` are set. For a byte, only its eight bits may be named."""

    def passes(self, value: int, given: int) -> bool:
        if self is Compare.HAS:
            return not value & ~given & 0xFFFF
        return (given == value) == (self is Compare.EQUAL)


class Made(IntEnum):
    """Each is stronger than the one before."""

    OBJECT = 1
    """No other field that takes only new objects has it."""
    ARRAY = 2
    """It is all zero, and there is no other reference to it."""
    TRANSIENT = 3


class SlotIs(IntEnum):
    """The flags of a fact, which is what a proof knows of the value in one slot."""

    CONSTANT = 1
    FRESH = 2
    """A new object, which no field that takes only new ones has yet."""
    GUARDED = 4
    """It may be a flag's array."""
    STALE = 8
    """Conditions have ended since it was read, so its places' tests no longer count."""
    SHORT = 16
    BYTE = 32
    BIT = 64
    """These three say that it is in that `Range`."""
    MASKED = 256
    """What the fact says depends only on the value's low byte."""


class Entry(NamedTuple):
    on: On
    does: Does
    mask: int = 0
    places: int = 0
    number: int = 0
    test: Compare = Compare.OTHER
    value: int = 0
    """From -32768 to 32767."""
    cls: str = ""
    """With slashes. For a field it is the class that declares it. A call is of a method of this
    class if its receiver's class is this one or a subtype."""
    member: str = ""
    parameters: str = ""
    """Such as "([BS)"; or empty for every overload, and for a field."""
    within: tuple[str, str, str] = ("", "", "")
    """The class, method and parameters whose own code it is for. What is empty is not limited."""

    @property
    def grants(self) -> bool:
        return self.does < Does.REQUIRES


class Source(NamedTuple):
    """Where an entry came from, for findings."""

    file: str | None
    line: int | None
    text: str
    """The rule, with brackets where `or` and `and` meet."""


@dataclass(frozen=True)
class Book:
    entries: tuple[Entry, ...]
    start: int = 0
    """The conditions that hold when the platform begins a command."""

    # These are for people, and are not in its bytes. A book that was read back has none.
    conditions: tuple[str, ...] = field(default=(), compare=False)
    """Each in words, by its bit: "Card.pin or inside Card.install"."""
    sources: tuple[Source, ...] = field(default=(), compare=False)
    """One for each entry."""
    service: str | None = field(default=None, compare=False)
    """The Shareable interface whose contract it is."""

    # These are for load files: see token_book.py.
    tokens: bytes = field(default=b"", repr=False)
    """Its bytes there."""
    order: tuple[str, ...] = field(default=(), compare=False)
    """Its classes, if it was read back from those. It may have had other names for them."""

    @property
    def classes(self) -> list[str]:
        return list(self.order) or sorted({each.cls for each in self.entries if each.cls})

    @property
    def killable(self) -> int:
        mask = 0
        for each in self.entries:
            mask |= each.mask * (each.does is Does.KILLS)
        return mask

    def encoded(self) -> bytes:
        if self.tokens:
            return self.tokens
        classes = self.classes
        data = struct.pack(">HHB", self.start, self.killable, len(classes)) + encoded_names(
            *classes
        )
        for each in self.entries:
            index = classes.index(each.cls) if each.cls else 0
            numbers = (each.mask, each.places, each.number, each.value)
            data += ENTRY.pack(each.on, each.does, index, each.test, *numbers)
            data += encoded_names(each.member, each.parameters, *each.within)
        return data

    @staticmethod
    def decoded(data: bytes) -> Book:
        """Raises IndexError or ValueError if it is malformed."""
        cursor = Cursor(data)
        start, _ = cursor.fixed(2), cursor.fixed(2)
        classes, entries = [cursor.name() for _ in range(cursor.byte())], []
        while cursor.at < len(data):
            on, does, index, test, *numbers, value = ENTRY.unpack(cursor.take(ENTRY.size))
            member, parameters, owner, method, types = (cursor.name() for _ in range(5))
            mask, places, number = numbers
            cls = classes[index] if on <= On.WRITE else ""
            head = Entry(On(on), Does(does), mask, places, number, Compare(test), value)
            within = (owner, method, types)
            entries.append(
                head._replace(cls=cls, member=member, parameters=parameters, within=within)
            )
        return Book(tuple(entries), start)
