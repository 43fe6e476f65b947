"""The numbers and names that Python and C must agree on. `generate` copies them into C."""

from enum import Enum, IntEnum
from typing import NamedTuple

ATTRIBUTE = "IFVerifier"
CERTIFICATE_VERSION = 1
STORE_VERSION = 1

MAX_POOL = 0xE000
"""Bytes of labels, values and signatures in one class."""
FIRST_CONSTANT = 0xE300
"""In a frame, this plus a byte names that constant, and not a value in the pool."""
MAX_TABLES = 0xFFFF
"""Bytes of regions and states in one class."""
MAX_FAMILIES = 24
MAX_LOCAL_ASSUMPTIONS = 64
"""Assumptions that one method makes apart from its class's."""


class Bounds(NamedTuple):
    """A checker's IFV_MAX_ constants."""

    nodes: int
    slots: int
    handlers: int
    regions: int
    supertypes: int
    flight_bytes: int


HOST = Bounds(248, 8192, 1024, 255, 255, 204800)
SMALL = Bounds(64, 80, 32, 16, 32, 240)


class Row(IntEnum):
    """The numbers, in a certificate, of the rows that are not nodes."""

    FAULT = 253
    EX = 254
    R = 255


class ClassBit(IntEnum):
    """Above the `flows` level, in the certificate's second byte."""

    ALL_PUBLIC = 4
    STRICT = 8
    NAMED_ONLY = 16
    """Proved under RIFL: what entries return or throw is not an output unless it is named."""
    KEEPS_THIS = 32
    """No instance method writes local 0, so what is loaded from there is `this`, and not null."""


OWN_ENTRIES = 4
"""Above the level in a floor's first byte: it names no entry, and takes each class's own."""
DEFAULT_FLOOR = 3 | OWN_ENTRIES
"""`flows faults`, no release and no reader."""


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


BUILT_IN_RELEASE = 0x80
"""Among a contract's roles."""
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


class Record(IntEnum):
    CLASS = 1
    POOL = 2
    METHOD = 3
    FIELD = 4
    SUBTYPE = 5
    ASSUMPTION = 6
    DEMAND = 7
    OFFER = 8
    FLOOR = 9
    GROUP = 10


class At(IntEnum):
    """The offsets in a record."""

    NEXT = 0
    HASH = 4
    KIND = 6
    LOADER = 7
    SIZE = 8
    OWNER = 10
    DATA = 14
    FLAGS = 16
    EXTRA = 18
    NAMES = 20


class Is(IntEnum):
    """The flags of a class's record. Those from STRICT up pass to its subtypes."""

    PLATFORM = 1
    UNKNOWN = 2
    INCOMPLETE = 4
    FINAL = 8
    INTERFACE = 16
    ACTIVE = 32
    ABSTRACT = 64
    STRICT = 0x80
    REFLECTIVE = 0x100
    LOOSE = 0x200
    APPLET = 0x400
    SHAREABLE = 0x800
    THROWABLE = 0x1000
    ENTERED = 0x2000
    ENUM = 0x4000
    KEY = 0x8000
    """A card's key or PIN, or a class that works on them."""


class Access(IntEnum):
    """The low byte of a method record's flags. The high byte is its roles."""

    PUBLIC = 1
    PRIVATE = 2
    PROTECTED = 4
    STATIC = 8
    FINAL = 16
    SYNCHRONIZED = 32
    ABSTRACT = 64


class Store(IntEnum):
    """The offsets in a store's header."""

    VERSION = 0
    CONTRACTS = 1
    MASK = 5
    FLOOR = 7
    SELECTOR = 8
    SLOTS = 9
    BUCKETS = 31


STORE_SLOT_BYTES = 11


class Rom(IntEnum):
    """The offsets in the contracts' header, which the opcode table and the `Name`s follow."""

    LAYOUT = 0
    ID = 4
    MASK = 8
    BUCKETS = 10
    POOL = 14
    PREFIXES = 18
    OUTSIDE = 22
    NATIVE = 26
    REFLECTION = 30
    KEY_READER = 34
    OPCODES = 38


class Name(Enum):
    """Names that the checker compares with. They live with the contracts, to take no RAM."""

    EMPTY = ""
    CERTIFICATE = ATTRIBUTE
    CODE = "Code"
    BOOTSTRAPS = "BootstrapMethods"
    OBJECT = "java/lang/Object"
    STRING = "java/lang/String"
    STRING_TYPE = "Ljava/lang/String;"
    CLONEABLE = "java/lang/Cloneable"
    VALUE = "Value"
    ATOMICS = "java/util/concurrent/atomic/"
    BIG_NUMBERS = "java/math/"
    THROWABLE = "java/lang/Throwable"
    EXCEPTION = "java/lang/Exception"
    RUNTIME = "java/lang/RuntimeException"
    INITIALISER = "<clinit>"
    MAIN = "main"
    MAIN_TYPE = "([Ljava/lang/String;)V"
    VOID_TYPE = "()V"
    FINALIZE = "finalize"
    VALUES = "values"
    VALUE_OF = "valueOf"
    VALUE_OF_TYPE = "(Ljava/lang/Object;)Ljava/lang/String;"
    STATUS_WORD = "javacard/framework/ISOException"
    CARD_ARRAY = "[Ljavacard/"
    KEY_AND_PIN = "Key;PIN;"
    # `secret` hides only the contents of the four kinds of type from here on.
    ARRAY = "["
    CARD_TYPE = "Ljavacard/"
    EXTENSION_TYPE = "Ljavacardx/"
    PLATFORM_TYPE = "Lorg/globalplatform/"
    LAMBDAS = "java/lang/invoke/LambdaMetafactory"
    METAFACTORY = "metafactory"
    CONCATENATION = "java/lang/invoke/StringConcatFactory"
    RECORDS = "java/lang/runtime/ObjectMethods"
    SWITCHES = "java/lang/runtime/SwitchBootstraps"
    TYPE_SWITCH = "typeSwitch"
    ENUM_SWITCH = "enumSwitch"
    CONSTANTS = "java/lang/invoke/ConstantBootstraps"
    INVOKE = "invoke"
    ENUM_DESCRIPTION = "java/lang/Enum$EnumDesc"
    CLASS_DESCRIPTION = "java/lang/constant/ClassDesc"
    OF = "of"
    SECURITY_TYPE = "Ljavacard/security/"
    INSTALL = "install"
    INSTALL_TYPE = "([BSB)V"
