"""The exact section: a sorted table of claims."""

import struct
from collections.abc import Iterable
from typing import NamedTuple

from ifverifier.certificate.envelope import TooLarge, malformed, opened
from ifverifier.certificate.format import Exact, Section
from ifverifier.containers.classfile import ClassFile

_CLAIM = struct.Struct(">BHHHH")
_MOST_CLAIMS = 0xFFFF // _CLAIM.size


class Claim(NamedTuple):
    kind: Exact
    method: int
    """Its position in the class."""
    offset: int
    """Of an instruction or a frame. For `PLAIN_METHOD` it is a constant, and `method` is 0."""
    slot: int = 0
    value: int = 1


def encoded(claims: Iterable[Claim]) -> bytes:
    ordered = sorted(set(claims))
    if len(ordered) > _MOST_CLAIMS:
        raise TooLarge(f"its proofs rely on over {_MOST_CLAIMS} exact facts")
    table = b"".join(_CLAIM.pack(*each) for each in ordered)
    return len(table).to_bytes(2) + table


def read(cls: ClassFile) -> list[Claim]:
    """Nothing here is checked."""
    found = opened(cls)
    table = found.sections.get(Section.EXACT, b"")[2:] if found else b""
    try:
        return [Claim(Exact(kind), *rest) for kind, *rest in _CLAIM.iter_unpack(table)]
    except (struct.error, ValueError):
        raise malformed(cls) from None
