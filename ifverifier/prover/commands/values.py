"""Numbers that depend on which command is being run.

A *command* is a value of the INS byte, or the SELECT that chose the applet. A set of commands is an
int with one bit for each. A method is walked for all of them at once, so a number that was computed
from the INS byte is a table, with a value for each command.
"""

import operator
from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import NamedTuple

from ifverifier.program.actions import Operator
from ifverifier.prover.commands.origins import Origins

SELECTING = 256
"""The command for which `selectingApplet` answers true. Any other SELECT is the command 0xA4."""
EVERY_COMMAND = (2 << SELECTING) - 1
ALL_BITS = -1


class Varying(NamedTuple):
    by_command: tuple[int | None, ...]
    """None where it is not known."""
    known: int = ALL_BITS
    """The bits that the table speaks for: of a short made of CLA and INS, only the low ones."""


class Buffer(Enum):
    """A card lets no field or array hold the APDU buffer, so all other references are not it."""

    SURELY = auto()
    PERHAPS = auto()


Value = int | Varying | Buffer | Origins | None
"""None is anything else."""


def signed(number: int, bits: int) -> int:
    half = 1 << bits - 1
    return (number + half) % (2 * half) - half


INS = Varying(tuple(signed(byte, 8) for byte in (*range(256), 0xA4)))
IS_SELECTING = Varying((0,) * SELECTING + (1,))

UNARY: dict[Operator, Callable[[int], int]] = {
    Operator.NEG: operator.neg,
    Operator.TO_BYTE: lambda number: signed(number, 8),
    Operator.TO_SHORT: lambda number: signed(number, 16),
    Operator.TO_CHAR: lambda number: number & 0xFFFF,
}
BINARY: dict[Operator, Callable[[int, int], int]] = {
    Operator.ADD: operator.add,
    Operator.SUB: operator.sub,
    Operator.MUL: operator.mul,
    Operator.AND: operator.and_,
    Operator.OR: operator.or_,
    Operator.XOR: operator.xor,
    Operator.SHL: lambda number, by: number << (by & 31),
    Operator.SHR: lambda number, by: number >> (by & 31),
    Operator.USHR: lambda number, by: (number & 0xFFFFFFFF) >> (by & 31),
}
TESTS: dict[Operator, Callable[[int, int], bool]] = {
    Operator.EQ: operator.eq,
    Operator.NE: operator.ne,
    Operator.LT: operator.lt,
    Operator.GE: operator.ge,
    Operator.GT: operator.gt,
    Operator.LE: operator.le,
}
_KEPT = {Operator.TO_BYTE: 0xFF, Operator.TO_SHORT: 0xFFFF, Operator.TO_CHAR: 0xFFFF}


def members(commands: int) -> list[int]:
    return [each for each in range(SELECTING + 1) if commands >> each & 1]


def _set_of(flags: Iterable[object]) -> int:
    return sum(1 << command for command, flag in enumerate(flags) if flag)


def _table(value: int | Varying) -> tuple[int | None, ...]:
    return (value,) * (SELECTING + 1) if isinstance(value, int) else value.by_command


def _known(value: int | Varying) -> int:
    return ALL_BITS if isinstance(value, int) else value.known


def only(value: Value, commands: int) -> Value:
    """The value for these commands, and unknown for the others."""
    if commands == EVERY_COMMAND or not isinstance(value, Varying):
        return value
    kept = tuple(each if commands >> at & 1 else None for at, each in enumerate(value.by_command))
    return Varying(kept, value.known) if commands else None


def converted(action: Operator, value: Value) -> Value:
    function = UNARY.get(action)
    if function is None or not isinstance(value, int | Varying):
        return None
    if isinstance(value, int):
        return signed(function(value), 32)
    kept = _KEPT.get(action, ALL_BITS)
    known = ALL_BITS if value.known & kept == kept else value.known & _KEPT.get(action, 0)
    table = tuple(None if each is None else function(each) for each in value.by_command)
    return Varying(table, known) if known else None


def computed(action: Operator, first: Value, second: Value) -> Value:
    function = BINARY.get(action)
    if not (function and isinstance(first, int | Varying) and isinstance(second, int | Varying)):
        return None
    if isinstance(first, int) and isinstance(second, int):
        return signed(function(first, second), 32)
    known = _known(first) & _known(second)
    if action is Operator.AND:  # A bit that a constant clears is known to be zero.
        known |= ~first if isinstance(first, int) else ~second if isinstance(second, int) else 0
    elif action is Operator.SHR and isinstance(second, int):
        known >>= second & 31
    elif known != ALL_BITS:
        return None
    table = tuple(
        None if a is None or b is None else signed(function(a, b), 32)
        for a, b in zip(_table(first), _table(second), strict=True)
    )
    return Varying(table, known)


def short_of(high: Value, low: Value) -> Value:
    """Two bytes as a short. One of them may be unknown."""
    upper = computed(Operator.SHL, converted(Operator.TO_BYTE, high), 8)
    lower = computed(Operator.AND, low, 0xFF)
    if isinstance(upper, Varying) and lower is None:
        return upper._replace(known=upper.known & ~0xFF)
    if isinstance(lower, Varying) and upper is None:
        return lower._replace(known=lower.known & 0xFF)
    return computed(Operator.OR, upper, lower)


def may_answer(test: Operator, first: Value, second: Value, answer: bool) -> int:
    """The commands for which a comparison can come out in this way."""
    function = TESTS.get(test)
    if not (function and isinstance(first, int | Varying) and isinstance(second, int | Varying)):
        return EVERY_COMMAND
    if isinstance(first, int) and isinstance(second, int):
        return EVERY_COMMAND * (function(first, second) == answer)
    known = _known(first) & _known(second)
    # Some of the bits can show that two numbers differ, but never that they are equal.
    if known != ALL_BITS and test is not (Operator.EQ if answer else Operator.NE):
        return EVERY_COMMAND
    return _set_of(
        a is None or b is None or function(a & known, b & known) == answer
        for a, b in zip(_table(first), _table(second), strict=True)
    )


def may_switch(value: Value, cases: dict[int, int], default: int, target: int) -> int:
    """The commands for which a switch can go to this target."""
    if isinstance(value, int):
        return EVERY_COMMAND * (cases.get(value, default) == target)
    if not isinstance(value, Varying) or (value.known != ALL_BITS and target == default):
        return EVERY_COMMAND
    if value.known == ALL_BITS:
        return _set_of(
            each is None or cases.get(each, default) == target for each in value.by_command
        )
    wanted = {case & value.known for case, to in cases.items() if to == target}
    return _set_of(each is None or each & value.known in wanted for each in value.by_command)


def joined(first: Value, firsts: int, second: Value, seconds: int) -> Value:
    """Where two paths meet, each with the commands that take it. If those differ, two constants
    make a table, as in `boolean signs = ins == SIGN`."""
    if first == second:
        return first
    if isinstance(first, Buffer) or isinstance(second, Buffer):
        return Buffer.PERHAPS
    if isinstance(first, frozenset):  # What is not followed may be null, and adds nothing.
        return first | second if isinstance(second, frozenset) else first
    if isinstance(second, frozenset):
        return second
    if first is None or second is None:
        return None
    if firsts == seconds and isinstance(first, int) and isinstance(second, int):
        return None
    table = tuple(
        a if not seconds >> at & 1 else b if not firsts >> at & 1 or a == b else None
        for at, (a, b) in enumerate(zip(_table(first), _table(second), strict=True))
    )
    return Varying(table, _known(first) & _known(second))
