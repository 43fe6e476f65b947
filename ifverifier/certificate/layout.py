"""The numbers that the checker is compiled with, and that its contracts' image must agree with."""

import zlib

from ifverifier.certificate import format as fmt
from ifverifier.certificate.opcodes import EFFECTS, Op, Rule
from ifverifier.certificate.pool import name
from ifverifier.classfile import Tag
from ifverifier.flows import nodes, signature
from ifverifier.flows.families import FamilyKind
from ifverifier.flows.lattice import Kind, Label, Level

_ENUMS = {
    "TAG": Tag,
    "OP": Op,
    "RULE": Rule,
    "KIND": Kind,
    "LABEL": Label,
    "LEVEL": Level,
    "ROW": fmt.Row,
    "CLASS": fmt.ClassBit,
    "ROLE": fmt.Role,
    "MODE": fmt.Mode,
    "CLAIM": fmt.Claim,
    "INIT": fmt.Init,
    "FAMILY": FamilyKind,
    "GROUP": signature.Group,
    "STEP": fmt.Step,
    "SLOT": fmt.Slot,
    "TYPE": fmt.Type,
    "RECORD": fmt.Record,
    "AT": fmt.At,
    "IS": fmt.Is,
    "ACCESS": fmt.Access,
    "STORE": fmt.Store,
    "ROM": fmt.Rom,
}
_NODES = "DEEP STATIC IO RESULT THROWN SEC STATIC_SECRET IO_SECRET FIRST_PARAMETER"
_FLAGS = "OPEN HANDLES_SECRETS FOLDED COPIES KEY ELEMENTS"


def name_offsets() -> dict[fmt.Name, int]:
    offsets, at = {}, fmt.Rom.OPCODES + 2 * len(EFFECTS)
    for known in fmt.Name:
        offsets[known] = at
        at += len(name(known.value))
    return offsets


def definitions() -> str:
    """As C text."""
    groups = [{f"{p}_{member.name}": int(member) for member in enum} for p, enum in _ENUMS.items()]
    groups.append({f"NODE_{each}": getattr(nodes, each) for each in _NODES.split()})
    groups.append({f"SIGNATURE_{each}": getattr(signature, each) for each in _FLAGS.split()})
    groups.append({f"NAME_{known.name}": at for known, at in name_offsets().items()})
    lines: list[str] = []
    for group in groups:
        lines += ["", "enum {", *(f"    {key} = {value}," for key, value in group.items()), "};"]
    lines += [
        "",
        f"#define OPCODES {len(EFFECTS)}u",
        f"#define CERTIFICATE_FORMAT {fmt.CERTIFICATE_VERSION}u",
        f"#define STORE_FORMAT {fmt.STORE_VERSION}u",
        f"#define STORE_SLOT_BYTES {fmt.STORE_SLOT_BYTES}u",
        f"#define BUILT_IN_RELEASE {fmt.BUILT_IN_RELEASE}u",
        f"#define OWN_ENTRIES {fmt.OWN_ENTRIES}u",
        f"#define DEFAULT_FLOOR {fmt.DEFAULT_FLOOR}u",
        f"#define RESULT_SEEN {fmt.RESULT_SEEN}u",
        f"#define FIRST_CONSTANT {fmt.FIRST_CONSTANT}u",
        f"#define MAX_POOL {fmt.MAX_POOL}u",
        f"#define MAX_FAMILIES {fmt.MAX_FAMILIES}u",
        f"#define MAX_LOCAL_ASSUMPTIONS {fmt.MAX_LOCAL_ASSUMPTIONS}u",
    ]
    return "\n".join(lines) + "\n"


def fingerprint() -> int:
    """It changes with any of those numbers, and with any name or opcode that the image holds."""
    held = [known.value for known in fmt.Name], [tuple(map(int, each)) for each in EFFECTS]
    return zlib.crc32(f"{definitions()}{held}".encode())
