"""The numbers of the range section, which the prover and the checker share."""

from enum import IntEnum


class Sort(IntEnum):
    """What a symbol stands for: its lowest two bits. In a term, a reference is its array's length,
    its key's size or its engine's algorithm."""

    INT = 0
    SHORT = 1
    BYTE = 2
    REFERENCE = 3


class Index(IntEnum):
    """The rest of a symbol. Those below GHOST are the parameters, by slot."""

    GHOST = 12
    """From here, a signature's names for what is in the fields of its parameters."""
    RESULT = 20
    EXTENT = 21
    """How many cells a contract may touch, where no argument says."""
    APDU = 22
    STATICS = 23
    """The holder of every static field."""
    LOCAL = 24
    """From here, the values that a method names as it goes."""
    END = 1024


class Colour(IntEnum):
    """Each object has one colour from when it is made. A reference has a set of those that it may
    have, so two whose sets are disjoint are not aliases."""

    PLAIN = 1
    """Of whatever the proof does not follow."""
    APDU = 2
    VIEW = 4
    """Its indexes may be shifted against those of an alias."""
    TRANSIENT = 0x1FF8
    LASTING = 0xFE000
    ANY = 0xFFFFF
    """All that a reference may have of which nothing is known."""
    CLOSED = 0x100000
    """No colour, but a mark on a reference that must never be lost from sight."""


class View(IntEnum):
    """Which part of an array an access uses."""

    NATURAL = 0
    """The one that the array's label says."""
    HIDDEN = 1
    SHOWN = 2


class Mark(IntEnum):
    """The fields of the byte that an operand has."""

    READ = 0x03
    WRITE_SHIFT = 2
    RESETS = 0x10
    """That the call empties this digest is public."""


class Safe(IntEnum):
    """The ways in which an instruction is shown not to fail."""

    IN_BOUNDS = 1
    NOT_NULL = 2
    TOTAL = 3
    FITS = 4
    """The call may fail, but not because of the length of its key's number."""


class Says(IntEnum):
    """The kinds of item: the low half of its first byte."""

    FACT = 0
    """Its first term is not negative, if none of the others is."""
    NOT_NULL = 1
    FIELD = 2
    """The symbol is what a holder has in a field."""
    EQUALS = 3
    """The result is this term."""
    COLOURS = 4
    """Declares the symbol."""
    # The rest are about a range of the symbol's cells, from one term to before another.
    HOLE = 5
    CLEAN = 6
    SHOWN = 7
    READ = 8
    WRITE = 9
    RESET = 10
    FREE = 11
    """It is in no slice."""


class When(IntEnum):
    """When an item of a signature holds: the high half of its first byte."""

    ALWAYS = 0
    GIVEN = 1
    NEEDED = 2
    """If all such items hold, a FAULTLESS call does not fail."""
    STARTED = 3
    RETURNED = 4
    THROWN = 5


class Flag(IntEnum):
    """Of a signature. Only a contract may have those from CONTRACT on."""

    SENDS = 1
    FORGETS = 2
    """It may assign a field that has an identity."""
    THROWS = 4
    """What it throws may be something other than a RuntimeException."""
    FAULTLESS = 8
    UNSENT = 0x10
    """It may be called only before the reply has begun."""
    CONTRACT = 0x20
    """It runs none of the program's code, and reads before it writes."""
    WHOLE = 0x40
    """If it fails, it has written nothing."""
    EXTENT = 0x80
    MAKES = 0x100
    """Its result is new, and may be given any one of the colours that it declares."""
    OFFSETS = 0x200
    """If a number that its items name is negative, it fails and touches nothing."""
    MEASURES = 0x400
    """If its NEEDED facts hold, whether it fails does not depend on its receiver's secrets."""


class Builtin(IntEnum):
    """The instructions whose signatures are in the contracts' image, ahead of the methods'."""

    DEFAULT = 0
    QUIET = 1
    LOOK = 2
    THROW = 3
    FIELD = 4
    NULL = 5
    NEW = 6
    NEW_ARRAY = 7
    NEW_REFERENCES = 8
    LENGTH = 9
    LOAD = 10
    LOAD_REFERENCE = 11
    STORE = 12
    STORE_REFERENCE = 13
    DIV = 14
    REM = 15
    SHIFT = 16
    AND = 17
    OR = 18
    TO_BYTE = 19
    NOT_ZERO = 20
    # In the order of `Operator`, in which each test is beside its opposite.
    EQ = 21
    NE = 22
    LT = 23
    GE = 24
    GT = 25
    LE = 26


class Cell(IntEnum):
    """What the checker knows of a slot, in 16 bits. 0 is nothing. The top two bits say how the
    slot stands to a term, and the rest is a small number, a symbol or a place in the pool."""

    EXACT = 0
    WRAPPED = 0x4000
    """It is a short, and equal to the term modulo 2**16."""
    LOOSE = 0x8000
    """It is an int, and equal to the term modulo 2**16."""
    REFERENCE = 0xC000
    NUMBER = 0x2000
    SYMBOL = 0x1000
    ZERO = 0x3000


class Command(IntEnum):
    END = 0
    DERIVE = 1
    IMPORT = 2
    FIT = 3
    FIT_OFFSET = 4
    DROP = 5


class Part(IntEnum):
    """The scripts of one instruction."""

    ARRIVE = 0
    MAIN = 1
    PASS = 2
    EDGES = 3
    """A list: under 0 is the way out of the method, and under each target its offset plus one."""


class Listed(IntEnum):
    """What an entry of a class's table is about: the low two bits of its key."""

    CONSTANT = 0
    METHOD = 1
    FIELD = 2


class Frame(IntEnum):
    THROUGH = 1
    """Only the instruction before it leads there, and the state goes on as it is."""
    UNSENT = 2


class Excuse(IntEnum):
    """Why a hole needs no chain on an edge."""

    CARRIED = 0
    NONE = 1
    NULL = 2


class Table(IntEnum):
    """The offsets in a class's table, after its length."""

    LASTING = 2
    """Not 0 if the class may make a hole in an array that outlasts a loss of power."""
    QUIET = 3
    """The groups of callbacks that it takes to have no override."""
    LIST = 4


class Bound(IntEnum):
    """Where a chain of ranges starts, and where it ends."""

    OWN = 0
    OTHER = 1
    ARRAY = 2


REGISTERS = 32
"""The items that the checker can hold at once."""
MOST_RANK = 1 << 20
MOST_FACTOR = 1000
"""Of a coefficient, and of what a proof multiplies by."""
MOST_CONSTANT = (1 << 20) - 1
