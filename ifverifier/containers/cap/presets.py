"""The values with which a package's static fields start. A class file has code to set them."""

from ifverifier.containers.model import ClassFile, Field
from ifverifier.program.access import ACC_STATIC

from .model import CapClass, CapField
from .structure import ELEMENTS

_BYTES = {"boolean": 1, "byte": 1, "short": 2, "int": 4}


def preset(cls: ClassFile, field: Field) -> int | tuple[int, ...] | None:
    """A number, or an array's elements. None for zero or null, and outside a CAP file."""
    if not (isinstance(cls, CapClass) and isinstance(field, CapField)):
        return None
    if not (field.access & ACC_STATIC and field.place):
        return None
    statics, at = cls.package.source.structure.statics, int.from_bytes(field.place[1:])
    if at < 2 * len(statics.arrays):
        element, data = statics.arrays[at // 2]
        size = _BYTES[ELEMENTS[element]]
        starts = range(0, len(data), size)
        return tuple(int.from_bytes(data[each : each + size], signed=True) for each in starts)
    at -= 2 * statics.references + statics.zeros
    if at < 0 or field.type.element not in _BYTES:
        return None
    return int.from_bytes(statics.values[at : at + _BYTES[field.type.element]], signed=True)
