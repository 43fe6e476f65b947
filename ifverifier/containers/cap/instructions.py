"""Splits a method's code into instructions."""

from typing import NamedTuple

from ifverifier.program.actions import Action, Operator

from .cursor import Cursor
from .semantics import SEMANTICS, SIZES, Operand, Semantics

ARRAY_TYPES = {10: "boolean", 11: "byte", 12: "short", 13: "int"}
ARRAY_OF_CLASS = 14
_ENDING = (Action.GOTO, Action.SWITCH, Action.RESUME, Action.RETURN, Action.THROW)
_MOST_COPIED, _MOST_SWAPPED = 4, 2


class Decoded(NamedTuple):
    offset: int
    """From the method's first instruction, as the targets are."""
    opcode: int
    operand: int = 0
    """A number, a local or a constant's index; or the words that are copied or swapped."""
    extra: int = 0
    """An increment's amount, an array's type or an interface method's token; or how many words
    lie beneath those that are copied or swapped, and are passed."""
    targets: tuple[int, ...] = ()
    """A switch's default comes first."""
    cases: tuple[int, ...] = ()
    """The value for each of a switch's other targets."""
    arguments: int = 0
    """The words that a call through an interface takes, with the receiver."""

    @property
    def meaning(self) -> Semantics:
        return SEMANTICS[self.opcode]

    @property
    def falls_through(self) -> bool:
        return self.meaning.kind not in _ENDING

    @property
    def constant(self) -> int | None:
        """The index of the constant that it uses."""
        form = self.meaning.operand
        if form is Operand.TYPE:
            return None if self.extra in ARRAY_TYPES else self.operand
        has_one = form in (Operand.CONSTANT, Operand.THIS_CONSTANT, Operand.INTERFACE_CALL)
        return self.operand if has_one else None


def decode(cursor: Cursor, start: int) -> Decoded:
    """The next instruction of a method whose first one is at `start`."""
    offset, opcode = cursor.at - start, cursor.u1()
    if opcode >= len(SEMANTICS):
        raise cursor.fault(f"has the unknown opcode {opcode}")
    meaning = SEMANTICS[opcode]
    rest = meaning.length - 1
    match meaning.operand:
        case Operand.NUMBER:
            return Decoded(offset, opcode, cursor.signed(rest))
        case Operand.LOCAL:
            return Decoded(offset, opcode, cursor.u1(), cursor.signed(rest - 1))
        case Operand.JUMP:
            return Decoded(offset, opcode, targets=(offset + cursor.signed(rest),))
        case Operand.CONSTANT | Operand.THIS_CONSTANT:
            return Decoded(offset, opcode, int.from_bytes(cursor.take(rest)))
        case Operand.SIZES:
            return Decoded(offset, opcode, *_sizes(cursor, meaning))
        case Operand.ARRAY_TYPE | Operand.TYPE:
            array_type, index = cursor.u1(), int.from_bytes(cursor.take(rest - 1))
            if array_type not in ARRAY_TYPES and (
                rest == 1 or array_type not in (0, ARRAY_OF_CLASS)
            ):
                raise cursor.fault(f"has the unknown type of array {array_type}")
            return Decoded(offset, opcode, index, array_type)
        case Operand.INTERFACE_CALL:
            arguments, index, token = cursor.u1(), cursor.u2(), cursor.u1()
            return Decoded(offset, opcode, index, token, arguments=arguments)
        case Operand.CASES:
            return _switch(cursor, offset, opcode)
    return Decoded(offset, opcode, meaning.implied)


def _sizes(cursor: Cursor, meaning: Semantics) -> tuple[int, int]:
    top, other = divmod(cursor.u1(), 16)
    if meaning.kind is Action.SWAP:
        passed, is_valid = other, 1 <= top <= _MOST_SWAPPED and 1 <= other <= _MOST_SWAPPED
    else:  # `dup_x` counts the copied words among those that the copy goes beneath.
        passed = other - top if other else 0
        is_valid = 1 <= top <= _MOST_COPIED and 0 <= passed <= _MOST_COPIED
    if not is_valid:
        raise cursor.fault("copies or swaps a number of words that is not allowed")
    return top, passed


def _switch(cursor: Cursor, offset: int, opcode: int) -> Decoded:
    meaning, default = SEMANTICS[opcode], cursor.signed(2)
    width = 2 * SIZES[meaning.word]
    if meaning.operator is Operator.TABLE:
        values = range(cursor.signed(width), cursor.signed(width) + 1)
        pairs = tuple((value, cursor.signed(2)) for value in values)
    else:
        pairs = cursor.many(cursor.u2(), lambda: (cursor.signed(width), cursor.signed(2)))
    cases = tuple(value for value, _ in pairs)
    # A card may search the cases by halves, so with no order it is unclear which one is taken.
    if list(cases) != sorted(set(cases)) or (meaning.operator is Operator.TABLE and not cases):
        raise cursor.fault("has a switch whose cases are out of order")
    targets = tuple(offset + distance for distance in (default, *(to for _, to in pairs)))
    return Decoded(offset, opcode, targets=targets, cases=cases)
