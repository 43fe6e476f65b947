"""What the checker of load files has in its store and its contracts, beyond `images.records`."""

from enum import IntEnum

from ifverifier.certificate.symbols import SYMBOL_BYTES, SymbolKind
from ifverifier.containers.cap.semantics import SEMANTICS, Operand, Word
from ifverifier.images import records
from ifverifier.images.records import At, Rom

NO_METHOD = 0xFFFF
"""In a table: the method is inherited, or there is none."""
NOT_EXPORTED = 0xFF
STAND_IN = 0x40
"""Among a contract's roles: the method has no contract of its own."""


class CapAt(IntEnum):
    """What the records of a package and of its classes hold in the usual fields."""

    MINOR = At.DATA
    MAJOR = At.DATA + 1
    USES = At.GROUPS
    HAS_APPLETS = At.CAPTURED

    CATCHES = At.DATA
    """What a handler of this class catches, of the VM's own exceptions."""
    FIELDS = At.GROUPS
    TOKEN = At.CAPTURED


class Catches(IntEnum):
    """The `NOTE_` bits of native/src/link/link.h."""

    ERRORS = 2
    FAULTS = 4
    EVERY_FAULT = 8
    EVERYTHING = 16


class Table(IntEnum):
    """A class's tables, in their order."""

    PUBLIC = 0
    PACKAGE = 1
    STATICS = 2
    STATIC_FIELDS = 3


class MethodAt(IntEnum):
    """The offsets in a method's row."""

    TYPE = 0
    ACCESS = 2
    ROLES = 3
    SUMMARY = 4
    GROUPS = 6
    TOKEN = 7
    RANGES = TOKEN
    """A contract has no token, and the number of its range signature here."""


class OutlineAt(IntEnum):
    """The offsets in a method's row of a certificate's outline."""

    OFFSET = 0
    TYPE = 2
    NUMBERS = 4


class Result(IntEnum):
    """In the first byte of a method's type."""

    VOID = 0
    SHORT = 1
    INT = 2
    REFERENCE = 3
    BITS = 3


STATIC_TYPE = 4

_MOVE = {"MOVING": 0, "MOVE_TO": 1, "MOVE_FROM": 5, "BUCKETS": 9}
_STORE = {
    **records.Store.__members__,
    **{name: records.Store.BUCKETS + at for name, at in _MOVE.items()},
}
"""The header also says which records a deletion has yet to move."""
_COLUMNS = [*records.Opcode.__members__, "WORD", "OPERAND"]
_OPCODES = bytes(number & 0xFF for row in SEMANTICS for number in row[: len(_COLUMNS)])
_NAMES = {"EMPTY": bytes(2), "CALLBACK_TYPE": bytes((Result.SHORT, 1))}

FIXED_PART = _OPCODES + b"".join(_NAMES.values())
"""What follows the header of the contracts' image."""
METHODS = Rom.PREFIXES
"""The header has the address of the methods' rows here."""

ENUMS: dict[str, dict[str, int]] = {
    "STORE": _STORE,
    "OPCODE_AT": {name: at for at, name in enumerate(_COLUMNS)},
    "NAME": {name: Rom.OPCODES + len(_OPCODES) + 2 * at for at, name in enumerate(_NAMES)},
    **{
        prefix: dict(enum.__members__)
        for prefix, enum in (
            ("AT", CapAt),
            ("TABLE", Table),
            ("METHOD_AT", MethodAt),
            ("OUTLINE_AT", OutlineAt),
            ("RESULT", Result),
            ("SYMBOL", SymbolKind),
            ("WORD", Word),
            ("OPERAND", Operand),
        )
    },
}
NUMBERS = {
    "OPCODES": len(SEMANTICS),
    "OPCODE_ROW_BYTES": len(_COLUMNS),
    "ROM_METHODS": int(METHODS),
    "TABLES": len(Table),
    "METHOD_ROW_BYTES": max(MethodAt) + 1,
    "PROCESS_TOKEN": 7,
    "METHOD_TYPE_STATIC": STATIC_TYPE,
    "OUTLINE_ROW_BYTES": max(OutlineAt) + 2,
    "SYMBOL_BYTES": SYMBOL_BYTES,
    "NO_METHOD": NO_METHOD,
    "NOT_EXPORTED": NOT_EXPORTED,
    "STAND_IN": STAND_IN,
    "PAYLOAD_MAGIC": int.from_bytes(b"IFVC"),
}
