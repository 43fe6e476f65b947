"""What an instruction does, in terms that every container shares. The checker has these too."""

from enum import IntEnum


class Action(IntEnum):
    """The kinds of instruction. An analysis has one rule for each."""

    UNSUPPORTED = 0
    COMPUTE = 1
    """Replaces slots of the stack by a number, or by null, and cannot fail."""
    DIVIDE = 2
    """An integer division or remainder, which fails on zero."""
    LENGTH = 3
    """Of an array."""
    TEST = 4
    """Whether an object is of a class."""
    NUMBER = 5
    """Pushes an int that the instruction itself holds."""
    CONSTANT = 6
    """Pushes one of the container's constants."""
    LOAD = 7
    STORE = 8
    INCREMENT = 9
    ARRAY_LOAD = 10
    ARRAY_STORE = 11
    DUPLICATE = 12
    SWAP = 13
    BRANCH = 14
    GOTO = 15
    SWITCH = 16
    SUBROUTINE = 17
    """Pushes a return address and jumps."""
    RESUME = 18
    """Jumps to the return address in a local."""
    RETURN = 19
    GET = 20
    PUT = 21
    INVOKE = 22
    DYNAMIC = 23
    """A call site, whose meaning a bootstrap method gives."""
    NEW = 24
    NEW_ARRAY = 25
    THROW = 26
    CAST = 27
    MONITOR = 28
    WIDE = 29
    """A prefix that widens the next instruction's operands."""


class Range(IntEnum):
    """The values that an int on the stack may have. Up to BIT, each lies within the one before."""

    ANY = 0
    SHORT = 1
    BYTE = 2
    BIT = 3
    CHAR = 4


RANGES = {"short": Range.SHORT, "byte": Range.BYTE, "boolean": Range.BIT, "char": Range.CHAR}
"""By the name of a type."""


class Operator(IntEnum):
    """Tells apart the instructions that share an `Action`."""

    OTHER = 0
    """Nothing that a rule relies on, such as arithmetic on longs and floats, or `pop`."""
    NULL = 1

    # Arithmetic, on ints only.
    ADD = 2
    SUB = 3
    MUL = 4
    DIV = 5
    REM = 6
    NEG = 7
    SHL = 8
    SHR = 9
    USHR = 10
    AND = 11
    OR = 12
    XOR = 13
    TO_BYTE = 14
    TO_SHORT = 15
    TO_CHAR = 16

    # When a branch is taken. One that takes a single slot compares it with zero, or with null.
    EQ = 17
    NE = 18
    LT = 19
    GE = 20
    GT = 21
    LE = 22

    # Arrays.
    REFERENCE = 23
    """The elements are references."""
    MULTI = 24
    """Makes an array, and the arrays in it."""

    # Fields and calls.
    STATIC = 25
    INSTANCE = 26
    SPECIAL = 27
    VIRTUAL = 28
    INTERFACE = 29

    # How a switch lists its cases.
    TABLE = 30
    LOOKUP = 31
