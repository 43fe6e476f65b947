"""The one table of the Java Card VM's instructions. The prover lowers code by it, and the checker
gets it as generated C. A slot is a word of 16 bits, and an int takes two."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from ifverifier.program.actions import Action, Operator, Range


class Word(IntEnum):
    """The type that an instruction's mnemonic spells: of the local, field, element or result."""

    NONE = 0
    REFERENCE = 1
    BYTE = 2
    """Or a boolean."""
    SHORT = 3
    INT = 4


class Operand(IntEnum):
    """What follows an opcode."""

    NONE = 0
    NUMBER = 1
    """Signed, in all the remaining bytes."""
    LOCAL = 2
    """One byte. After that of an increment comes its amount, signed."""
    JUMP = 3
    """A signed distance from the opcode, in all the remaining bytes."""
    CONSTANT = 4
    """An index in the constant pool, in all the remaining bytes."""
    THIS_CONSTANT = 5
    """The same, for a field of the object in local 0."""
    SIZES = 6
    """Of `dup_x` and `swap_x`: two numbers of words, four bits each."""
    ARRAY_TYPE = 7
    TYPE = 8
    """An array's type or 0, and the constant of a class."""
    INTERFACE_CALL = 9
    """The words of the arguments, the constant of the interface, and the method's token."""
    CASES = 10


class Semantics(NamedTuple):
    kind: Action
    operator: Operator
    """Arithmetic on ints has OTHER. On shorts, the result wraps at 16 bits."""
    length: int
    """In bytes; 0 if it varies."""
    takes: int
    """Words taken, apart from a call's arguments, the value that a STORE or a PUT takes, and the
    object in local 0. For DUPLICATE, the words copied. `dup_x` and `swap_x` have 0."""
    gives: int
    """Words given, apart from a call's result. For any kind of store, the value's size."""
    implied: int
    """The local of `sload_1` and its like, or the value of `sconst_1` and its like. For a load
    from an array or a field, the `Range` of the value."""
    word: Word
    operand: Operand


def _numbered(*stems: str) -> str:
    return " ".join(f"{stem}_{number}" for stem in stems for number in range(4))


def _typed(*stems: str) -> str:
    return " ".join(stem.replace("?", letter) for stem in stems for letter in "absi")


_BRANCHES = """ifeq ifne iflt ifge ifgt ifle ifnull ifnonnull if_acmpeq if_acmpne
    if_scmpeq if_scmpne if_scmplt if_scmpge if_scmpgt if_scmple goto"""

MNEMONICS = tuple(
    f"""nop aconst_null
    sconst_m1 sconst_0 sconst_1 sconst_2 sconst_3 sconst_4 sconst_5
    iconst_m1 iconst_0 iconst_1 iconst_2 iconst_3 iconst_4 iconst_5
    bspush sspush bipush sipush iipush
    aload sload iload {_numbered("aload", "sload", "iload")} {_typed("?aload")}
    astore sstore istore {_numbered("astore", "sstore", "istore")} {_typed("?astore")}
    pop pop2 dup dup2 dup_x swap_x
    sadd iadd ssub isub smul imul sdiv idiv srem irem sneg ineg
    sshl ishl sshr ishr sushr iushr sand iand sor ior sxor ixor sinc iinc s2b s2i i2b i2s icmp
    {_BRANCHES} jsr ret stableswitch itableswitch slookupswitch ilookupswitch
    areturn sreturn ireturn return
    {_typed("getstatic_?", "putstatic_?", "getfield_?", "putfield_?")}
    invokevirtual invokespecial invokestatic invokeinterface
    new newarray anewarray arraylength athrow checkcast instanceof sinc_w iinc_w
    {" ".join(f"{each}_w" for each in _BRANCHES.split())}
    {_typed("getfield_?_w", "getfield_?_this", "putfield_?_w", "putfield_?_this")}""".split()
)
"""By opcode."""
OPCODES = {name: opcode for opcode, name in enumerate(MNEMONICS)}

SIZES = {Word.NONE: 0, Word.REFERENCE: 1, Word.BYTE: 1, Word.SHORT: 1, Word.INT: 2}
_WORDS = {"a": Word.REFERENCE, "b": Word.BYTE, "s": Word.SHORT, "i": Word.INT}
_RANGES = {Word.BYTE: Range.BYTE, Word.SHORT: Range.SHORT}
_A, _O = Action, Operator
_Row = tuple[str, Semantics]


def _row(
    name: str,
    kind: Action,
    takes: int,
    gives: int,
    operator: Operator = _O.OTHER,
    operand: Operand = Operand.NONE,
    length: int = 1,
) -> _Row:
    return name, Semantics(kind, operator, length, takes, gives, 0, Word.NONE, operand)


def _on_data(letter: str) -> Iterator[_Row]:
    """The instructions on locals, arrays and fields of one type."""
    size, element = SIZES[_WORDS[letter]], _O.REFERENCE if letter == "a" else _O.OTHER
    yield _row(f"{letter}load", _A.LOAD, 0, size, operand=Operand.LOCAL, length=2)
    yield _row(f"{letter}store", _A.STORE, 0, size, operand=Operand.LOCAL, length=2)
    yield _row(f"{letter}aload", _A.ARRAY_LOAD, 2, size, element)
    yield _row(f"{letter}astore", _A.ARRAY_STORE, 2 + size, size, element)
    yield _row(f"{letter}return", _A.RETURN, size, 0)
    for verb, kind in (("get", _A.GET), ("put", _A.PUT)):
        yield _row(f"{verb}static_{letter}", kind, 0, size, _O.STATIC, Operand.CONSTANT, 3)
        field = f"{verb}field_{letter}"
        yield _row(field, kind, 1, size, _O.INSTANCE, Operand.CONSTANT, 2)
        yield _row(f"{field}_w", kind, 1, size, _O.INSTANCE, Operand.CONSTANT, 3)
        yield _row(f"{field}_this", kind, 0, size, _O.INSTANCE, Operand.THIS_CONSTANT, 2)


def _on_numbers(letter: str) -> Iterator[_Row]:
    size = SIZES[_WORDS[letter]]
    binary = (
        _O.ADD,
        _O.SUB,
        _O.MUL,
        _O.DIV,
        _O.REM,
        _O.SHL,
        _O.SHR,
        _O.USHR,
        _O.AND,
        _O.OR,
        _O.XOR,
    )
    for operator in (*binary, _O.NEG):
        kind = _A.DIVIDE if operator in (_O.DIV, _O.REM) else _A.COMPUTE
        takes, shown = size * (1 + (operator in binary)), operator if size == 1 else _O.OTHER
        yield _row(letter + operator.name.lower(), kind, takes, size, shown)
    yield _row(f"{letter}inc", _A.INCREMENT, 0, 0, operand=Operand.LOCAL, length=3)
    yield _row(f"{letter}inc_w", _A.INCREMENT, 0, 0, operand=Operand.LOCAL, length=4)
    yield _row(f"{letter}tableswitch", _A.SWITCH, size, 0, _O.TABLE, Operand.CASES, 0)
    yield _row(f"{letter}lookupswitch", _A.SWITCH, size, 0, _O.LOOKUP, Operand.CASES, 0)
    # No rule knows the value of an int, so its constants only compute.
    kind = _A.NUMBER if size == 1 else _A.COMPUTE
    yield _row(f"{letter}const", kind, 0, size)
    for source, length in (("b", 2), ("s", 3), ("i", 5)):
        yield _row(f"{source}{letter}push", kind, 0, size, operand=Operand.NUMBER, length=length)


def _jumps(suffix: str, length: int) -> Iterator[_Row]:
    yield _row(f"goto{suffix}", _A.GOTO, 0, 0, _O.OTHER, Operand.JUMP, length)
    for test in (_O.EQ, _O.NE, _O.LT, _O.GE, _O.GT, _O.LE):
        for stem, takes in (("if", 1), ("if_scmp", 2), ("if_acmp", 2)):
            name = stem + test.name.lower() + suffix
            yield _row(name, _A.BRANCH, takes, 0, test, Operand.JUMP, length)
    yield _row(f"ifnull{suffix}", _A.BRANCH, 1, 0, _O.EQ, Operand.JUMP, length)
    yield _row(f"ifnonnull{suffix}", _A.BRANCH, 1, 0, _O.NE, Operand.JUMP, length)


def _rows() -> Iterator[_Row]:
    for letter, word in _WORDS.items():
        for name, row in (*_on_data(letter), *(_on_numbers(letter) if letter in "si" else ())):
            is_read = row.kind in (_A.ARRAY_LOAD, _A.GET)
            yield name, row._replace(word=word, implied=_RANGES.get(word, 0) * is_read)
    yield from (*_jumps("", 2), *_jumps("_w", 3))
    for dispatch in (_O.VIRTUAL, _O.SPECIAL, _O.STATIC):
        yield _row(f"invoke{dispatch.name.lower()}", _A.INVOKE, 0, 0, dispatch, Operand.CONSTANT, 3)
    yield from (
        _row("nop", _A.COMPUTE, 0, 0),
        _row("aconst_null", _A.COMPUTE, 0, 1, _O.NULL),
        _row("pop", _A.COMPUTE, 1, 0),
        _row("pop2", _A.COMPUTE, 2, 0),
        _row("dup", _A.DUPLICATE, 1, 0),
        _row("dup2", _A.DUPLICATE, 2, 0),
        _row("dup_x", _A.DUPLICATE, 0, 0, operand=Operand.SIZES, length=2),
        _row("swap_x", _A.SWAP, 0, 0, operand=Operand.SIZES, length=2),
        _row("s2b", _A.COMPUTE, 1, 1, _O.TO_BYTE),
        _row("s2i", _A.COMPUTE, 1, 2),
        _row("i2b", _A.COMPUTE, 2, 1),
        _row("i2s", _A.COMPUTE, 2, 1),
        _row("icmp", _A.COMPUTE, 4, 1),
        _row("jsr", _A.SUBROUTINE, 0, 1, operand=Operand.JUMP, length=3),
        _row("ret", _A.RESUME, 0, 0, operand=Operand.LOCAL, length=2),
        _row("return", _A.RETURN, 0, 0),
        _row("invokeinterface", _A.INVOKE, 0, 0, _O.INTERFACE, Operand.INTERFACE_CALL, 5),
        _row("new", _A.NEW, 0, 1, operand=Operand.CONSTANT, length=3),
        _row("newarray", _A.NEW_ARRAY, 1, 1, operand=Operand.ARRAY_TYPE, length=2),
        _row("anewarray", _A.NEW_ARRAY, 1, 1, _O.REFERENCE, Operand.CONSTANT, 3),
        _row("arraylength", _A.LENGTH, 1, 1),
        _row("athrow", _A.THROW, 1, 0),
        _row("checkcast", _A.CAST, 1, 1, operand=Operand.TYPE, length=4),
        _row("instanceof", _A.TEST, 1, 1, operand=Operand.TYPE, length=4),
    )


def _table() -> Iterator[Semantics]:
    """Only the names that are mnemonics are looked up, so a row such as `bload` does no harm."""
    rows = dict(_rows())
    for name in MNEMONICS:
        stem, *suffix = re.split(r"_(?=m?\d$)", name)  # `sconst_m1` is `sconst`, with -1.
        row = rows[stem]
        if suffix:
            row = row._replace(
                length=1, operand=Operand.NONE, implied=int(suffix[0].replace("m", "-"))
            )
        yield row


SEMANTICS = tuple(_table())
"""By opcode."""
