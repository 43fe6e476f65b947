"""The layout of the records in a store and in the contracts' image."""

from enum import Enum, IntEnum

from ifverifier.certificate.format import ATTRIBUTE

STORE_VERSION = 1

OWN_ENTRIES = 4
"""Above the level in a floor's first byte: it names no entry, and takes each class's own."""
DEFAULT_FLOOR = 3 | OWN_ENTRIES
"""`flows faults`, no release and no reader."""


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
