"""Makes a class that declares members and does nothing, to stand for one that is not at hand."""

import struct
from collections.abc import Mapping, Sequence

from ifverifier.program.access import ACC_NATIVE, ACC_STATIC
from ifverifier.program.names import INITIALISER
from ifverifier.program.symbols import Key

from .enums import MAGIC, Tag
from .layouts import ATTRIBUTE_HEAD, CODE_HEAD, U2
from .model import JvmClass
from .mutf8 import encode_name
from .reader import parse

_JAVA_8 = struct.pack(">HH", 0, 52)
_THROW_NULL = b"\x01\xbf"
_FAILING_CODE = CODE_HEAD.pack(1, 0, len(_THROW_NULL)) + _THROW_NULL + bytes(4)


def skeleton(
    name: str,
    access: int,
    supertypes: Sequence[str],
    fields: Mapping[Key, int],
    methods: Mapping[Key, int],
    *,
    has_initialiser: bool = False,
) -> JvmClass:
    """`supertypes` start with the superclass, and each member comes with its access bits. The
    methods are native. The initialiser comes after them, and is not inert."""
    pool: dict[bytes, int] = {}

    def constant(tag: Tag, body: bytes) -> int:
        return pool.setdefault(bytes((tag,)) + body, len(pool) + 1)

    def text(value: str) -> int:
        encoded = encode_name(value)
        return constant(Tag.UTF8, U2.pack(len(encoded)) + encoded)

    def member(key: Key, bits: int, *attributes: bytes) -> bytes:
        return struct.pack(">HHH", bits, *map(text, key)) + _counted(attributes)

    this, parent, *faces = (
        U2.pack(constant(Tag.CLASS, U2.pack(text(each)))) for each in (name, *supertypes)
    )
    routines = [member(key, bits | ACC_NATIVE) for key, bits in methods.items()]
    if has_initialiser:
        code = ATTRIBUTE_HEAD.pack(text("Code"), len(_FAILING_CODE)) + _FAILING_CODE
        routines.append(member((INITIALISER, "()V"), ACC_STATIC, code))
    tables: tuple[list[bytes], ...] = (
        faces,
        [member(*each) for each in fields.items()],
        routines,
        [],
    )
    body = U2.pack(access) + this + parent + b"".join(map(_counted, tables))
    return parse(MAGIC + _JAVA_8 + U2.pack(len(pool) + 1) + b"".join(pool) + body, name)


def _counted(items: Sequence[bytes]) -> bytes:
    return U2.pack(len(items)) + b"".join(items)
