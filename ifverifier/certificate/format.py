"""The numbers and names that Python and C must agree on. `generate` copies them into C."""

from enum import IntEnum
from typing import NamedTuple

from ifverifier.program.supertypes import MOST_SUPERTYPES

ATTRIBUTE = "IFVerifier"
CERTIFICATE_VERSION = 2
MAX_SECTION = (1 << 21) - 1
"""Bytes in one section."""

MAX_POOL = 0xE000
"""Bytes of labels, values and signatures in one class."""
FIRST_CONSTANT = 0xE300
"""In a frame, this plus a byte names that constant, and not a value in the pool."""
MAX_TABLES = 0xFFFF
"""Bytes of regions and states in one class."""
MAX_FAMILIES = 24
MAX_LOCAL_ASSUMPTIONS = 64
"""Assumptions that one method makes apart from its class's."""
FIRST_SITE_KEY = 0x20000
"""Plus its offset, the key of a method's claim about one call. Lower keys name constants."""
MIXED = 0x80
"""In a call's ordinal: an earlier call of the same name has another class or type."""


class Bounds(NamedTuple):
    """A checker's IFV_MAX_ constants."""

    nodes: int
    slots: int
    handlers: int
    regions: int
    supertypes: int
    flight_bytes: int


HOST = Bounds(248, 8192, 1024, 255, MOST_SUPERTYPES, 204800)
SMALL = Bounds(64, 80, 32, 16, 32, 240)


class Section(IntEnum):
    """One for each analysis. Every certificate has the first."""

    FLOW = 1
    ACCESS = 2
    RANGES = 3
    EXACT = 4
    PACKAGE = 7
    """No analysis's, but the outline of a load file."""


FIRST_OPTIONAL_SECTION = 2


class Row(IntEnum):
    """The numbers, in a certificate, of the rows that are not nodes."""

    FAULT = 253
    EX = 254
    R = 255


class ClassBit(IntEnum):
    """Above the `flows` level, in the flow section's first byte."""

    ALL_PUBLIC = 4
    STRICT = 8
    NAMED_ONLY = 16
    """Proved under RIFL: what entries return or throw is not an output unless it is named."""
    KEEPS_THIS = 32
    """No instance method writes local 0, so what is loaded from there is `this`, and not null."""
    WALLED = 64
    """Its code runs only in the context of its package's applets, behind the card's firewall."""


class Role(IntEnum):
    """What a policy says of a member, or of a domain."""

    ENTRY = 1
    SOURCE = 2
    SINK = 4
    RELEASE = 8
    SECRET = 16
    LENGTH = 32
    """With SECRET, the length is secret too. Alone, the field must stay public."""
    SHARES = 64
    STRICT = 128
    RELEASED_READ = SHARES
    """Of a field. It is not RELEASE, which would also name a method that is called the same."""
    BUILD = LENGTH | STRICT
    """Of a package: the checksum of the one build that the floor's symbols are for."""
    BOOK = SHARES | STRICT
    """Of a floor's rule whose second name is a book of access rules."""
    CARRIED_BOOK = BOOK | LENGTH
    """In a store, the same for a book that a class brought."""


RESULT_SEEN = 0x80
"""In a method's ports. Each lower bit says that one parameter is secret."""


class Mode(IntEnum):
    """Which methods an assumption speaks of."""

    EXACT = 1
    FINAL = 2
    VIRTUAL = 3


class Claim(IntEnum):
    """Bits of an assumption, beside its `Mode`, in the dictionaries."""

    RELEASED = 4
    CONTRACT = 8
    FIELD = 16
    INERT = 32
    LOCAL = 64
    """It is about one call or read, and says which."""
    MADE = 128
    """Its class is not the one that the call names, but the exact class of the receiver."""
    ENTRY = RELEASED
    """Of a lambda, which cannot be released."""


class Exact(IntEnum):
    """The kinds of claim in the exact section. Most are about one instruction."""

    RECEIVER = 1
    """Its value is the constant that made a call's receiver: a class, or a lambda's call site."""
    FRESH = 2
    """The receiver of a call, or the object of a field, is one that this method made."""
    SLOT = 3
    """What made the object that a slot holds at a frame."""
    PLAIN_METHOD = 4
    """The method of a constant is not private, and no interface makes it a source or a sink."""
    KEEP = 5
    """What a store writes, or a new array's zeros, is kept in the memo that the value numbers."""
    RELOAD = 6
    """A field or an element holds what is in that memo."""


MEMOS = 4
"""How many stores can be kept at once. They are numbered from 1."""


class Init(IntEnum):
    """What a class assumes of the initialisers that using another may run."""

    INERT = 1
    ACTIVE = 2


class Step(IntEnum):
    REGION = 0
    PLACE = 1
    """With node 0, it asks the checker to follow the class or constant that is pushed."""


class Slot(IntEnum):
    DEAD = 0
    BASE = 1
    GIVEN = 2
    EMPTY = 3


class Type(IntEnum):
    """What a descriptor says of a value. A string is as good as a primitive."""

    VALUE = 0
    FLAT = 1
    DEEP = 2
