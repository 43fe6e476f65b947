"""Which rule each JVM instruction follows. The prover and the checker both read this table."""

from enum import IntEnum
from typing import NamedTuple


class Rule(IntEnum):
    UNSUPPORTED = 0
    COMPUTE = 1
    DIVIDE = 2
    LENGTH = 3
    TEST = 4
    CONSTANT = 5
    LOAD = 6
    STORE = 7
    INCREMENT = 8
    ARRAY_LOAD = 9
    ARRAY_STORE = 10
    DUPLICATE = 11
    SWAP = 12
    BRANCH = 13
    GOTO = 14
    SWITCH = 15
    RETURN = 16
    GET = 17
    PUT = 18
    INVOKE = 19
    DYNAMIC = 20
    NEW = 21
    NEW_ARRAY = 22
    THROW = 23
    CAST = 24
    MONITOR = 25
    WIDE = 26


class Effect(NamedTuple):
    rule: Rule
    length: int
    """In bytes; 0 if it varies."""
    takes: int = 0
    """Stack slots taken. For LOAD and STORE, the local that a one-byte form names."""
    gives: int = 0
    """Slots given. For a store, the value's size; for DUPLICATE, the slots skipped."""


class Op(IntEnum):
    """The instructions that a rule has to tell from their neighbours."""

    NULL = 1
    ICONST_0 = 3
    ICONST_5 = 8
    BIPUSH = 16
    SIPUSH = 17
    LDC = 18
    LDC2 = 20
    AALOAD = 50
    AASTORE = 83
    DUP = 89
    TABLESWITCH = 170
    RETURN = 177
    GETSTATIC = 178
    PUTSTATIC = 179
    VIRTUAL = 182
    SPECIAL = 183
    STATIC = 184
    INTERFACE = 185
    NEWARRAY = 188
    MULTIANEWARRAY = 197


def _table() -> tuple[Effect, ...]:
    def compute(takes: int, gives: int, rule: Rule = Rule.COMPUTE) -> Effect:
        return Effect(rule, 1, takes, gives)

    ilfd, ilfda, elements = (1, 2, 1, 2), (1, 2, 1, 2, 1), (1, 2, 1, 2, 1, 1, 1, 1)
    table = [compute(0, size) for size in (0, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 1, 1, 1, 2, 2)]
    table += [Effect(Rule.COMPUTE, 2, 0, 1), Effect(Rule.COMPUTE, 3, 0, 1)]
    table += [Effect(Rule.CONSTANT, length, 0, size) for length, size in ((2, 1), (3, 1), (3, 2))]
    table += [Effect(Rule.LOAD, 2, 0, size) for size in ilfda]
    table += [Effect(Rule.LOAD, 1, local, size) for size in ilfda for local in range(4)]
    table += [Effect(Rule.ARRAY_LOAD, 1, 2, size) for size in elements]
    table += [Effect(Rule.STORE, 2, 0, size) for size in ilfda]
    table += [Effect(Rule.STORE, 1, local, size) for size in ilfda for local in range(4)]
    table += [Effect(Rule.ARRAY_STORE, 1, 2 + size, size) for size in elements]
    table += [compute(1, 0), compute(2, 0)]
    table += [Effect(Rule.DUPLICATE, 1, size, under) for size in (1, 2) for under in range(3)]
    table += [Effect(Rule.SWAP, 1, 2, 2)]
    table += [compute(2 * size, size) for size in ilfd * 3]  # add, sub, mul
    for _ in ("div", "rem"):
        table += [compute(2, 1, Rule.DIVIDE), compute(4, 2, Rule.DIVIDE)]
        table += [compute(2, 1), compute(4, 2)]
    table += [compute(size, size) for size in ilfd]  # neg
    table += [compute(size + 1, size) for size in (1, 2) * 3]  # shifts
    table += [compute(2 * size, size) for size in (1, 2) * 3]  # and, or, xor
    table += [Effect(Rule.INCREMENT, 3)]
    table += [compute(ilfd[a], ilfd[b]) for a in range(4) for b in range(4) if a != b]
    table += [compute(1, 1)] * 3  # i2b, i2c, i2s
    table += [compute(takes, 1) for takes in (4, 2, 2, 4, 4)]  # comparisons
    table += [Effect(Rule.BRANCH, 3, 1)] * 6 + [Effect(Rule.BRANCH, 3, 2)] * 8
    table += [Effect(Rule.GOTO, 3), Effect(Rule.UNSUPPORTED, 3), Effect(Rule.UNSUPPORTED, 2)]
    table += [Effect(Rule.SWITCH, 0, 1)] * 2
    table += [Effect(Rule.RETURN, 1, size) for size in (*ilfda, 0)]
    table += [Effect(rule, 3, takes) for takes in (0, 1) for rule in (Rule.GET, Rule.PUT)]
    table += [Effect(Rule.INVOKE, length) for length in (3, 3, 3, 5)]
    table += [Effect(Rule.DYNAMIC, 5), Effect(Rule.NEW, 3, 0, 1)]
    table += [Effect(Rule.NEW_ARRAY, 2, 1, 1), Effect(Rule.NEW_ARRAY, 3, 1, 1)]
    table += [compute(1, 1, Rule.LENGTH), Effect(Rule.THROW, 1, 1)]
    table += [Effect(Rule.CAST, 3, 1, 1), Effect(Rule.TEST, 3, 1, 1)]
    table += [Effect(Rule.MONITOR, 1, 1)] * 2
    table += [Effect(Rule.WIDE, 0), Effect(Rule.NEW_ARRAY, 4, 0, 1)]
    table += [Effect(Rule.BRANCH, 3, 1)] * 2 + [Effect(Rule.GOTO, 5), Effect(Rule.UNSUPPORTED, 5)]
    return tuple(table)


EFFECTS = _table()
