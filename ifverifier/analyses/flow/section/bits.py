"""The two places where the section packs fields into less than a byte."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from bitarray import bitarray, decodetree
from bitarray.util import int2ba

from ifverifier.certificate.format import Slot

FORMS_IN_A_BYTE = 4
WIDEST_GAP = 31


class ValueEntry(NamedTuple):
    """One byte of a value, with its fields from the highest bits down."""

    gap: int
    """From the node of the entry before. 5 bits."""
    is_last: bool
    kind: int
    """A `Kind`, or 0 only to skip nodes. 2 bits."""


_FORMS = {form: int2ba(form, 2, "little") for form in Slot}
_GAPS, _KINDS = ([int2ba(n, width) for n in range(1 << width)] for width in (5, 2))
_ENTRIES = {
    ValueEntry(gap, is_last, kind): _GAPS[gap] + bitarray([is_last]) + _KINDS[kind]
    for gap, is_last, kind in product(range(len(_GAPS)), (False, True), range(len(_KINDS)))
}
_FORM_TREE, _ENTRY_TREE = decodetree(_FORMS), decodetree(_ENTRIES)


def pack_forms(forms: Iterable[Slot]) -> bytes:
    """Two bits each, the first in the lowest bits."""
    bits = bitarray(endian="little")
    bits.encode(_FORMS, forms)
    return bits.tobytes()


def unpack_forms(data: bytes) -> list[Slot]:
    return list(bitarray(buffer=data, endian="little").decode(_FORM_TREE))


def pack_entries(entries: Sequence[ValueEntry]) -> bytes:
    bits = bitarray()
    bits.encode(_ENTRIES, entries)
    return bits.tobytes()


def unpack_entries(data: bytes, offset: int) -> Iterator[ValueEntry]:
    """Up to the one that is marked as the last. Raises IndexError if there is none."""
    for entry in bitarray(buffer=memoryview(data)[offset:]).decode(_ENTRY_TREE):
        yield entry
        if entry.is_last:
            return
    raise IndexError(offset)
