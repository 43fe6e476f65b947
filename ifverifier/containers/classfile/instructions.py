"""Splits bytecode into instructions, and checks the operands that need no type inference."""

import re
import struct
from collections.abc import Sequence
from typing import NamedTuple

from ifverifier.containers.model import mnemonics
from ifverifier.program.actions import Action

from .enums import CALLABLE, LOADABLE, Tag
from .layouts import CUT_SHORT
from .model import JvmCode
from .semantics import LAYOUTS, MNEMONICS, OPCODES, SEMANTICS


class Decoded(NamedTuple):
    """One instruction, with `wide` folded in.

    `operand` is a local's index (also for `iload_0` and the like), a constant's index, the type of
    a `newarray`, or the int pushed. `targets` are absolute, a switch's default first. `extra` is
    the increment of `iinc` or the dimensions of `multianewarray`.
    """

    offset: int
    opcode: int
    operand: int
    targets: tuple[int, ...]
    extra: int


class _Format(NamedTuple):
    """What follows an opcode: `size` bytes in all, read by `layout` unless `operand` is implied."""

    size: int
    layout: struct.Struct | None
    operand: int
    local_slots: int  # how many locals the operand names
    tags: frozenset[int]  # which constants the operand may name
    jumps: bool


_TAGS: dict[str, frozenset[int]] = {
    "ldc|ldc_w": LOADABLE - {Tag.LONG, Tag.DOUBLE},
    "ldc2_w": frozenset({Tag.LONG, Tag.DOUBLE, Tag.DYNAMIC}),
    "(get|put).*": frozenset({Tag.FIELD}),
    "invokevirtual": frozenset({Tag.METHOD}),
    "invokespecial|invokestatic": CALLABLE,
    "invokeinterface": frozenset({Tag.INTERFACE_METHOD}),
    "invokedynamic": frozenset({Tag.INVOKE_DYNAMIC}),
    "new|(multi)?anewarray|checkcast|instanceof": frozenset({Tag.CLASS}),
}
_WIDE, _IINC, _TABLESWITCH, _LOOKUPSWITCH, _NEWARRAY, _MULTIANEWARRAY = (
    OPCODES[name]
    for name in ("wide", "iinc", "tableswitch", "lookupswitch", "newarray", "multianewarray")
)
_IRREGULAR = frozenset({_WIDE, _TABLESWITCH, _LOOKUPSWITCH, *range(len(MNEMONICS), 256)})
_ARRAY_TYPES = range(4, 12)
_ON_LOCALS = (Action.LOAD, Action.STORE, Action.INCREMENT, Action.RESUME)


def _format(opcode: int) -> _Format:
    name, layout, meaning = MNEMONICS[opcode], LAYOUTS[opcode], SEMANTICS[opcode]
    return _Format(
        size=meaning.length,
        layout=layout if layout.size else None,
        operand=0 if meaning.kind is Action.ARRAY_LOAD else meaning.implied,
        local_slots=max(meaning.gives, 1) if meaning.kind in _ON_LOCALS else 0,
        tags=next((each for key, each in _TAGS.items() if re.fullmatch(key, name)), frozenset()),
        jumps=meaning.kind in (Action.BRANCH, Action.GOTO, Action.SUBROUTINE),
    )


_FORMATS = tuple(map(_format, range(len(MNEMONICS))))


def decode(code: JvmCode) -> list[Decoded]:
    """A method's instructions in order. Jumps and handlers are known to point at them."""
    try:
        instructions, targets = _split(code)
    except CUT_SHORT:
        raise code.fault("the last instruction is cut short") from None
    for handler in code.handlers:
        targets += (handler.start, handler.target)
        if handler.end != len(code.bytecode):
            targets.append(handler.end)
    if targets and (stray := set(targets).difference([each[0] for each in instructions])):
        raise code.fault(f"a jump or handler points at {min(stray)}, where no instruction starts")
    return instructions


@mnemonics.register
def _mnemonics(code: JvmCode) -> dict[int, str]:
    return {each.offset: MNEMONICS[each.opcode] for each in decode(code)}


def switch_values(code: JvmCode, switch: Decoded) -> Sequence[int]:
    """The value that leads to each of a switch's targets but the default."""
    head, count = (switch.offset + 4) & ~3, len(switch.targets) - 1
    if switch.opcode == _TABLESWITCH:
        (low,) = struct.unpack_from(">i", code.bytecode, head + 4)
        return range(low, low + count)
    return struct.unpack_from(f">{2 * count}i", code.bytecode, head + 8)[::2]


def _split(code: JvmCode) -> tuple[list[Decoded], list[int]]:
    data, max_locals, tag = code.bytecode, code.max_locals, code.pool.tag
    instructions: list[Decoded] = []
    all_targets: list[int] = []
    new = tuple.__new__  # several times faster than calling Decoded
    at, end = 0, len(data)
    while at < end:
        opcode = data[at]
        targets: tuple[int, ...] = ()
        extra = 0
        if opcode in _IRREGULAR:
            (_, opcode, operand, targets, extra), size = _irregular(code, at)
            local_slots = _FORMATS[opcode].local_slots
            all_targets += targets
        else:
            size, layout, operand, local_slots, tags, jumps = _FORMATS[opcode]
            if layout:
                values = layout.unpack_from(data, at + 1)
                operand = values[0]
                if jumps:
                    targets, operand = (at + operand,), 0
                    all_targets += targets
                elif tags and tag(operand) not in tags:
                    raise code.fault(f"{MNEMONICS[opcode]} at {at} has the wrong kind of constant")
                elif opcode in (_IINC, _MULTIANEWARRAY):
                    extra = values[1]
                    if opcode == _MULTIANEWARRAY and not extra:
                        raise code.fault(f"multianewarray at {at} has no dimensions")
                elif opcode == _NEWARRAY and operand not in _ARRAY_TYPES:
                    raise code.fault(f"newarray at {at} has the unknown type {operand}")
        if local_slots and operand + local_slots > max_locals:
            raise code.fault(f"{MNEMONICS[opcode]} at {at} names a local that is not there")
        instructions.append(new(Decoded, (at, opcode, operand, targets, extra)))
        at += size
    return instructions, all_targets


def _irregular(code: JvmCode, at: int) -> tuple[Decoded, int]:
    """An instruction whose opcode does not give its size, and that size."""
    opcode = code.bytecode[at]
    if opcode == _WIDE:
        return _wide(code, at)
    if opcode in (_TABLESWITCH, _LOOKUPSWITCH):
        return _switch(code, at)
    raise code.fault(f"unknown opcode {opcode} at {at}")


def _wide(code: JvmCode, at: int) -> tuple[Decoded, int]:
    opcode, local = struct.unpack_from(">BH", code.bytecode, at + 1)
    if opcode == _IINC:
        (increment,) = struct.unpack_from(">h", code.bytecode, at + 4)
        return Decoded(at, opcode, local, (), increment), 6
    if opcode in _IRREGULAR or not (_FORMATS[opcode].local_slots and _FORMATS[opcode].layout):
        raise code.fault(f"wide at {at} cannot widen opcode {opcode}")
    return Decoded(at, opcode, local, (), 0), 4


def _switch(code: JvmCode, at: int) -> tuple[Decoded, int]:
    data, opcode = code.bytecode, code.bytecode[at]
    head = (at + 4) & ~3
    if opcode == _TABLESWITCH:
        default, low, high = struct.unpack_from(">iii", data, head)
        table, words, valid = head + 12, high - low + 1, low <= high
    else:
        default, pairs = struct.unpack_from(">ii", data, head)
        table, words, valid = head + 8, 2 * pairs, pairs >= 0
    if not valid:
        raise code.fault(f"{MNEMONICS[opcode]} at {at} has an invalid size")
    jumps = struct.unpack_from(f">{words}i", data, table)
    if opcode == _LOOKUPSWITCH:
        jumps = jumps[1::2]
    targets = tuple([at + jump for jump in (default, *jumps)])
    return Decoded(at, opcode, 0, targets, 0), table + 4 * words - at
