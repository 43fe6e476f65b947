"""The numbers that the checker is compiled with, and that its contracts' image must agree with."""

import zlib
from collections.abc import Iterator, Mapping
from enum import IntEnum, IntFlag

from ifverifier.analyses.flow import nodes, signature
from ifverifier.analyses.flow.families import FamilyKind
from ifverifier.analyses.flow.lattice import Kind, Label, Level
from ifverifier.analyses.ranges import format as ranges
from ifverifier.certificate import book
from ifverifier.certificate import format as fmt
from ifverifier.certificate.numbers import encoded_names
from ifverifier.containers.classfile import Tag
from ifverifier.containers.classfile.semantics import SEMANTICS
from ifverifier.images import records
from ifverifier.images.cap import records as cap
from ifverifier.images.reasons import REASONS
from ifverifier.platform import Trait
from ifverifier.program.actions import Action, Operator, Range
from ifverifier.program.flags import Is

_ENUMS: dict[str, type[IntEnum | IntFlag]] = {
    "ACTION": Action,
    "OPERATOR": Operator,
    "RANGE": Range,
    "ON": book.On,
    "DOES": book.Does,
    "COMPARE": book.Compare,
    "MADE": book.Made,
    "SLOT_IS": book.SlotIs,
    "SORT": ranges.Sort,
    "INDEX": ranges.Index,
    "VIEW": ranges.View,
    "MARK": ranges.Mark,
    "SAFE": ranges.Safe,
    "SAYS": ranges.Says,
    "WHEN": ranges.When,
    "FLAG": ranges.Flag,
    "BUILTIN": ranges.Builtin,
    "COMMAND": ranges.Command,
    "PART_OF": ranges.Part,
    "LISTED": ranges.Listed,
    "FRAME": ranges.Frame,
    "BOUND": ranges.Bound,
    "EXCUSE": ranges.Excuse,
    "TABLE_AT": ranges.Table,
    "TRAIT": Trait,
    "SECTION": fmt.Section,
    "KIND": Kind,
    "LABEL": Label,
    "LEVEL": Level,
    "ROW": fmt.Row,
    "CLASS": fmt.ClassBit,
    "ROLE": fmt.Role,
    "MODE": fmt.Mode,
    "CLAIM": fmt.Claim,
    "EXACT": fmt.Exact,
    "INIT": fmt.Init,
    "FAMILY": FamilyKind,
    "GROUP": signature.Group,
    "STEP": fmt.Step,
    "SLOT": fmt.Slot,
    "TYPE": fmt.Type,
    "RECORD": records.Record,
    "AT": records.At,
    "IS": Is,
    "ACCESS": records.Access,
    "SLOT_AT": records.StoreSlot,
    "ROM": records.Rom,
}
_NODES = "DEEP STATIC IO RESULT THROWN SEC STATIC_SECRET IO_SECRET FIRST_PARAMETER"
_FLAGS = "OPEN HANDLES_SECRETS FOLDED COPIES KEY ELEMENTS"


def opcode_table() -> bytes:
    return bytes(number & 0xFF for row in SEMANTICS for number in row)


def name_offsets() -> dict[records.Name, int]:
    offsets, at = {}, records.Rom.OPCODES + len(opcode_table())
    for known in records.Name:
        offsets[known] = at
        at += len(encoded_names(known.value))
    return offsets


def _groups(enums: Mapping[str, type[IntEnum | IntFlag]]) -> list[dict[str, int]]:
    return [
        {f"{prefix}_{key}": int(member) for key, member in enum.__members__.items()}
        for prefix, enum in enums.items()
    ]


def _enums(groups: list[dict[str, int]]) -> Iterator[str]:
    for group in groups:
        yield from ("", "enum {", *(f"    {key} = {value}," for key, value in group.items()), "};")


def _of_container(groups: list[dict[str, int]], numbers: Mapping[str, int]) -> str:
    defined = (
        f"#define {name} {value}u" + "l" * (value > 0xFFFF) for name, value in numbers.items()
    )
    return "\n".join((*_enums(groups), "", *defined)) + "\n"


def class_definitions() -> str:
    groups = _groups({"TAG": Tag, "STORE": records.Store, "OPCODE_AT": records.Opcode})
    groups.append({f"NAME_{known.name}": at for known, at in name_offsets().items()})
    return _of_container(
        groups, {"OPCODES": len(SEMANTICS), "OPCODE_ROW_BYTES": len(records.Opcode)}
    )


def cap_definitions() -> str:
    groups = [
        {f"{prefix}_{key}": int(value) for key, value in enum.items()}
        for prefix, enum in cap.ENUMS.items()
    ]
    return _of_container(groups, cap.NUMBERS)


def definitions() -> str:
    """As C text, for both containers."""
    groups = _groups(_ENUMS)
    groups.append({f"WHY_{each.name}": status << 8 | n for (status, n), each in REASONS.items()})
    groups.append({f"NODE_{each}": getattr(nodes, each) for each in _NODES.split()})
    groups.append({f"SIGNATURE_{each}": getattr(signature, each) for each in _FLAGS.split()})
    lines = [
        *_enums(groups),
        "",
        f"#define FIRST_OPTIONAL_SECTION {fmt.FIRST_OPTIONAL_SECTION}u",
        f"#define FLOOR_SECTIONS_SHIFT {records.FLOOR_SECTIONS_SHIFT}u",
        f"#define CERTIFICATE_FORMAT {fmt.CERTIFICATE_VERSION}u",
        f"#define STORE_FORMAT {records.STORE_VERSION}u",
        f"#define STORE_SLOT_BYTES {records.STORE_SLOT_BYTES}u",
        f"#define BUILT_IN_RELEASE {records.BUILT_IN_RELEASE}u",
        f"#define OWN_ENTRIES {records.OWN_ENTRIES}u",
        f"#define DEFAULT_FLOOR {records.DEFAULT_FLOOR}u",
        f"#define VERDICT {book.VERDICT}u",
        f"#define ANY_WIDTH {book.ANY_WIDTH}u",
        f"#define MAX_BOOK_CLASSES {book.MAX_CLASSES}u",
        f"#define RESULT_SEEN {fmt.RESULT_SEEN}u",
        f"#define FIRST_CONSTANT {fmt.FIRST_CONSTANT}u",
        f"#define MAX_POOL {fmt.MAX_POOL}u",
        f"#define MAX_FAMILIES {fmt.MAX_FAMILIES}u",
        f"#define MAX_LOCAL_ASSUMPTIONS {fmt.MAX_LOCAL_ASSUMPTIONS}u",
        f"#define MEMOS {fmt.MEMOS}u",
        f"#define FIRST_SITE_KEY {fmt.FIRST_SITE_KEY}ul",
        f"#define MIXED {fmt.MIXED}u",
        f"#define REGISTERS {ranges.REGISTERS}u",
        f"#define MOST_RANK {ranges.MOST_RANK}ul",
        *(f"#define CELL_{each.name} {each.value:#x}u" for each in ranges.Cell),
        *(f"#define COLOUR_{each.name} {each.value:#x}ul" for each in ranges.Colour),
    ]
    return "\n".join(lines) + "\n"


def fingerprint() -> int:
    """It changes with any of those numbers, and with any name or opcode that the image holds."""
    held = [known.value for known in records.Name], opcode_table()
    return zlib.crc32(f"{definitions()}{class_definitions()}{held}".encode())


def cap_fingerprint() -> int:
    return zlib.crc32(f"{definitions()}{cap_definitions()}{cap.FIXED_PART.hex()}".encode())
