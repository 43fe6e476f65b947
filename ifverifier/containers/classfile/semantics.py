"""The one table of the JVM's instructions. The prover lowers code by it, and the checker gets it
as generated C. Mnemonics and operand layouts come from jawa."""

import re
from collections.abc import Iterator
from struct import Struct
from typing import NamedTuple

from jawa.util.bytecode import opcode_table

from ifverifier.program.actions import Action, Operator, Range


class Semantics(NamedTuple):
    """A long or a double takes two slots."""

    kind: Action
    operator: Operator
    length: int
    """In bytes; 0 if it varies."""
    takes: int
    """Stack slots taken, apart from those that the type of a field or a method adds, and the value
    that a STORE takes. For DUPLICATE, the slots copied."""
    gives: int
    """Slots given. For a store, the value's size; for DUPLICATE, the slots that the copy skips."""
    implied: int
    """The local of `iload_1` and its like, or the value of `iconst_1` and its like. For a load
    from an array, the `Range` of its elements."""


# jawa also lists the opcodes that are reserved for debuggers, which no class file may hold.
MNEMONICS: tuple[str, ...] = tuple(
    opcode_table[opcode]["mnemonic"] for opcode in range(opcode_table["jsr_w"]["op"] + 1)
)
OPCODES = {name: opcode for opcode, name in enumerate(MNEMONICS)}


def _layout(name: str) -> Struct:
    codes = [size.value.format[1:] for size, _ in opcode_table[name]["operands"] or ()]
    if name == "iinc":
        codes[1] = "b"  # jawa has it unsigned, and would read `i--` as `i += 255`.
    return Struct(">" + "".join(codes))


LAYOUTS = tuple(map(_layout, MNEMONICS))
"""Of the bytes after each opcode. Empty for the switches and `wide`, whose length varies."""

_Row = tuple[str, Action, Operator, int, int]
"""Some mnemonics, their kind and operator, and the slots that they take and give."""

_SLOTS = {"i": 1, "l": 2, "f": 1, "d": 2, "a": 1, "b": 1, "c": 1, "s": 1}
"""By the letter for its type that starts a mnemonic."""
_A, _O = Action, Operator


def _typed(letter: str) -> Iterator[_Row]:
    """The instructions that exist once for each type."""
    size, element = _SLOTS[letter], _O.REFERENCE if letter == "a" else _O.OTHER
    yield f"{letter}aload", _A.ARRAY_LOAD, element, 2, size
    yield f"{letter}astore", _A.ARRAY_STORE, element, 2 + size, size
    yield f"{letter}load", _A.LOAD, _O.OTHER, 0, size
    yield f"{letter}store", _A.STORE, _O.OTHER, 0, size
    yield f"{letter}return", _A.RETURN, _O.OTHER, size, 0
    for operator in (_O.ADD, _O.SUB, _O.MUL, _O.AND, _O.OR, _O.XOR):
        yield _arithmetic(letter, operator, 2 * size)
    for operator in (_O.DIV, _O.REM):
        yield _arithmetic(letter, operator, 2 * size, _A.DIVIDE if letter in "il" else _A.COMPUTE)
    for operator in (_O.SHL, _O.SHR, _O.USHR):
        yield _arithmetic(letter, operator, size + 1)
    yield _arithmetic(letter, _O.NEG, size)
    for other in "ilfd":
        yield f"{letter}2{other}", _A.COMPUTE, _O.OTHER, size, _SLOTS[other]


def _arithmetic(letter: str, operator: Operator, takes: int, kind: Action = _A.COMPUTE) -> _Row:
    name = letter + operator.name.lower()
    return name, kind, operator if letter == "i" else _O.OTHER, takes, _SLOTS[letter]


def _rows() -> Iterator[_Row]:
    for letter in _SLOTS:
        yield from _typed(letter)
    for test in (_O.EQ, _O.NE, _O.LT, _O.GE, _O.GT, _O.LE):
        word = test.name.lower()
        yield f"if{word}", _A.BRANCH, test, 1, 0
        yield f"if_icmp{word} if_acmp{word}", _A.BRANCH, test, 2, 0
    yield from (
        ("nop", _A.COMPUTE, _O.OTHER, 0, 0),
        ("aconst_null", _A.COMPUTE, _O.NULL, 0, 1),
        ("iconst bipush sipush", _A.NUMBER, _O.OTHER, 0, 1),
        ("fconst", _A.COMPUTE, _O.OTHER, 0, 1),
        ("lconst dconst", _A.COMPUTE, _O.OTHER, 0, 2),
        ("ldc ldc_w", _A.CONSTANT, _O.OTHER, 0, 1),
        ("ldc2_w", _A.CONSTANT, _O.OTHER, 0, 2),
        ("pop", _A.COMPUTE, _O.OTHER, 1, 0),
        ("pop2", _A.COMPUTE, _O.OTHER, 2, 0),
        ("dup", _A.DUPLICATE, _O.OTHER, 1, 0),
        ("dup_x1", _A.DUPLICATE, _O.OTHER, 1, 1),
        ("dup_x2", _A.DUPLICATE, _O.OTHER, 1, 2),
        ("dup2", _A.DUPLICATE, _O.OTHER, 2, 0),
        ("dup2_x1", _A.DUPLICATE, _O.OTHER, 2, 1),
        ("dup2_x2", _A.DUPLICATE, _O.OTHER, 2, 2),
        ("swap", _A.SWAP, _O.OTHER, 2, 2),
        ("iinc", _A.INCREMENT, _O.OTHER, 0, 0),
        ("i2b", _A.COMPUTE, _O.TO_BYTE, 1, 1),
        ("i2s", _A.COMPUTE, _O.TO_SHORT, 1, 1),
        ("i2c", _A.COMPUTE, _O.TO_CHAR, 1, 1),
        ("fcmpl fcmpg", _A.COMPUTE, _O.OTHER, 2, 1),
        ("lcmp dcmpl dcmpg", _A.COMPUTE, _O.OTHER, 4, 1),
        ("ifnull", _A.BRANCH, _O.EQ, 1, 0),
        ("ifnonnull", _A.BRANCH, _O.NE, 1, 0),
        ("goto goto_w", _A.GOTO, _O.OTHER, 0, 0),
        ("jsr jsr_w", _A.SUBROUTINE, _O.OTHER, 0, 1),
        ("ret", _A.RESUME, _O.OTHER, 0, 0),
        ("tableswitch", _A.SWITCH, _O.TABLE, 1, 0),
        ("lookupswitch", _A.SWITCH, _O.LOOKUP, 1, 0),
        ("return", _A.RETURN, _O.OTHER, 0, 0),
        ("getstatic", _A.GET, _O.STATIC, 0, 0),
        ("putstatic", _A.PUT, _O.STATIC, 0, 0),
        ("getfield", _A.GET, _O.INSTANCE, 1, 0),
        ("putfield", _A.PUT, _O.INSTANCE, 1, 0),
        ("invokevirtual", _A.INVOKE, _O.VIRTUAL, 0, 0),
        ("invokespecial", _A.INVOKE, _O.SPECIAL, 0, 0),
        ("invokestatic", _A.INVOKE, _O.STATIC, 0, 0),
        ("invokeinterface", _A.INVOKE, _O.INTERFACE, 0, 0),
        ("invokedynamic", _A.DYNAMIC, _O.OTHER, 0, 0),
        ("new", _A.NEW, _O.OTHER, 0, 1),
        ("newarray", _A.NEW_ARRAY, _O.OTHER, 1, 1),
        ("anewarray", _A.NEW_ARRAY, _O.REFERENCE, 1, 1),
        ("multianewarray", _A.NEW_ARRAY, _O.MULTI, 0, 1),
        ("arraylength", _A.LENGTH, _O.OTHER, 1, 1),
        ("athrow", _A.THROW, _O.OTHER, 1, 0),
        ("checkcast", _A.CAST, _O.OTHER, 1, 1),
        ("instanceof", _A.TEST, _O.OTHER, 1, 1),
        ("monitorenter monitorexit", _A.MONITOR, _O.OTHER, 1, 0),
        ("wide", _A.WIDE, _O.OTHER, 0, 0),
    )


def _table() -> Iterator[Semantics]:
    """Only the names that are mnemonics are looked up, so a row such as `fxor` does no harm."""
    rows = {name: row for row in _rows() for name in row[0].split()}
    for name, layout in zip(MNEMONICS, LAYOUTS, strict=True):
        stem, *suffix = re.split(r"_(?=m?\d$)", name)  # `iconst_m1` is `iconst`, with -1.
        _, kind, operator, takes, gives = rows[stem]
        implied = int(suffix[0].replace("m", "-")) if suffix and kind is not _A.COMPUTE else 0
        implied = {"baload": Range.BYTE, "saload": Range.SHORT}.get(name, implied)
        length = 0 if kind in (_A.SWITCH, _A.WIDE) else 1 + layout.size
        yield Semantics(kind, operator, length, takes, gives, implied)


SEMANTICS = tuple(_table())
"""By opcode."""
