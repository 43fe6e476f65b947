"""Fixed byte layouts, and the one way in which a low-level failure becomes an InputError."""

import struct
from typing import NamedTuple

from ifverifier.errors import InputError

U2 = struct.Struct(">H")
U2X2 = struct.Struct(">HH")
U2X3 = struct.Struct(">HHH")
HANDLE = struct.Struct(">BH")
ATTRIBUTE_HEAD = struct.Struct(">HI")  # name, length
CODE_HEAD = struct.Struct(">HHI")  # max_stack, max_locals, length
HANDLER = struct.Struct(">HHHH")  # start, end, target, type
LINE = U2X2  # offset, line
LOCAL = struct.Struct(">HHHHH")  # start, length, name, descriptor, slot

POOL_COUNT_OFFSET = 8
MAX_U2 = 0xFFFF

# What reading past the end of a bytes object raises.
CUT_SHORT = (struct.error, IndexError)


class Attribute(NamedTuple):
    """An attribute's name and body; `offset` is where the body starts in the class file."""

    name: str
    data: bytes
    offset: int


def refusal(origin: object, cause: str) -> InputError:
    """The one-line error for a file. Both parts may hold names that came from the input."""
    return InputError(f"{origin}: {cause}")


def u2_list(data: bytes, at: int) -> tuple[tuple[int, ...], int]:
    """Read a count and that many 16-bit numbers; return them and the offset after them."""
    (count,) = U2.unpack_from(data, at)
    return struct.unpack_from(f">{count}H", data, at + 2), at + 2 + 2 * count
