"""The layout of the records in a store and in the contracts' image."""

from enum import Enum, IntEnum

from ifverifier.certificate.format import ATTRIBUTE

STORE_VERSION = 1

OWN_ENTRIES = 4
"""Above the level in a floor's first byte: it names no entry, and takes each class's own."""
DEFAULT_FLOOR = 3 | OWN_ENTRIES
"""`flows faults`, no release and no reader."""
FLOOR_SECTIONS_SHIFT = 5
"""From this bit up, a floor's first byte names the optional sections that it needs checked."""

BUILT_IN_RELEASE = 0x80
"""Among a contract's roles."""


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
    KEY = 10
    """What the contracts say of any member with one name and type."""
    TABLE = 11
    """A part of an analysis's section."""
    PACKAGE = 12
    IDENTITY = 13
    """Of a field, in the range analysis."""


class At(IntEnum):
    """The offsets in a record."""

    NEXT = 0
    HASH = 4
    KIND = 6
    LOADER = 7
    SIZE = 8
    OWNER = 10
    DATA = 14
    ROLES = 16
    FLAGS = 17
    GROUPS = 18
    CAPTURED = 19
    ITEM = 20
    NAMES = 22

    # Where some kinds of record hold something else.
    SUPERTYPES = DATA + 1
    CLASS_FLAGS = ROLES
    TRAITS = FLAGS
    PORTS = GROUPS
    ORDINAL = CAPTURED
    WALL = ITEM


class Access(IntEnum):
    """A member's flags."""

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
    DIRTY = 8
    """Not 0 while a change is under way. The second slot then counts, and otherwise the first."""
    SLOTS = 9
    BUCKETS = 35


class StoreSlot(IntEnum):
    """The offsets in each of the header's two slots."""

    END = 0
    FIRST_DOMAIN = 4
    FLAGS = 8
    LEVEL = 10
    ENTRIES_LEAK = 11
    OVERRIDES_LEAK = 12


STORE_SLOT_BYTES = 13


class Opcode(IntEnum):
    """The offsets in a row of the opcode table, which holds one instruction's semantics."""

    ACTION = 0
    OPERATOR = 1
    LENGTH = 2
    TAKES = 3
    GIVES = 4
    IMPLIED = 5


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
    RANGES = 38
    OPCODES = 42


class Name(Enum):
    """Names that the checker compares with. They live with the contracts, to take no RAM."""

    EMPTY = ""
    CERTIFICATE = ATTRIBUTE
    CODE = "Code"
    CONSTANT_VALUE = "ConstantValue"
    BOOTSTRAPS = "BootstrapMethods"
    OBJECT = "java/lang/Object"
    STRING = "java/lang/String"
    STRING_TYPE = "Ljava/lang/String;"
    CLONEABLE = "java/lang/Cloneable"
    ATOMICS = "java/util/concurrent/atomic/"
    BIG_NUMBERS = "java/math/"
    THROWABLE = "java/lang/Throwable"
    EXCEPTION = "java/lang/Exception"
    RUNTIME = "java/lang/RuntimeException"
    INITIALISER = "<clinit>"
    VOID_TYPE = "()V"
    VALUES = "values"
    VALUE_OF = "valueOf"
    VALUE_OF_TYPE = "(Ljava/lang/Object;)Ljava/lang/String;"
    STATUS_WORD = "javacard/framework/ISOException"
    PROCESS = "process"
    PROCESS_TYPE = "(Ljavacard/framework/APDU;)V"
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
    SECURITY_PACKAGE = "javacard/security/"
    SECURITY_TYPE = "Ljavacard/security/"
