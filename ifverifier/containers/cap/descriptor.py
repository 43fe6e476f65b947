"""The Descriptor component, which has the type of every member, but no names."""

import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ifverifier.containers.descriptors import field_descriptor, method_descriptor
from ifverifier.program.access import ACC_ABSTRACT, ACC_STATIC
from ifverifier.program.names import CONSTRUCTOR
from ifverifier.program.types import VOID, MethodType, ValueType

from .components import Tag
from .cursor import Cursor
from .notes import Note, Notes
from .structure import ELEMENTS, Structure

PRIMITIVE = 0x8000
"""In a field's type, with one of ELEMENTS. Any other is the offset of a type."""
NO_TYPE = 0xFFFF
_CLASS, _FIELD, _METHOD = map(struct.Struct, (">BBHBHH", ">BB3sH", ">BBHHHHH"))
_MODIFIERS, _ABSTRACT, _CONSTRUCTS = 0x1F, 0x40, 0x80
_ABSTRACT_CLASS = 0x80
_VOID, _REFERENCE, _ARRAY = 1, 6, 8

NameOf = Callable[[int], str]
"""Gives the name for a class reference."""


class FieldEntry(NamedTuple):
    token: int
    access: int
    place: bytes
    """The last three bytes of a constant that refers to it."""
    type: int

    @property
    def offset(self) -> int | None:
        """Of a static field."""
        return int.from_bytes(self.place) if self.access & ACC_STATIC else None


class MethodEntry(NamedTuple):
    token: int
    access: int
    offset: int
    type: int
    size: int
    handlers: int
    first_handler: int


@dataclass
class ClassEntry:
    token: int
    access: int
    offset: int
    interfaces: bytes
    fields: list[FieldEntry]
    methods: list[MethodEntry]


class Descriptor:
    def __init__(self, structure: Structure) -> None:
        self._structure, cursor = structure, structure.components.cursor(Tag.Descriptor)
        self.classes = cursor.many(cursor.u1(), lambda: _read_class(cursor))
        self.types = cursor.data[cursor.at :]
        """The offset of each constant's type, and then the types."""
        if sorted(each.offset for each in self.classes) != list(structure.classes):
            raise cursor.fault("does not list the classes of the Class component")

    def method_offsets(self) -> list[int]:
        infos = self._structure.classes
        listed = (each for each in self.classes if not infos[each.offset].is_interface)
        return [method.offset for each in listed for method in each.methods]

    def add_type(self, array_of: int) -> int:
        """Returns the offset of a new type: an array of one of ELEMENTS."""
        self.types += _array_type(array_of)
        return len(self.types) - 2

    def drop_type(self, array_of: int) -> None:
        """Undoes `add_type`, unless something has come to use that type."""
        last, count = len(self.types) - 2, len(self._structure.constants)
        used = [each.type for cls in self.classes for each in cls.fields]
        used += (each.type for cls in self.classes for each in cls.methods)
        cursor = self._cursor(2)
        if last not in (*cursor.many(count, cursor.u2), *used):
            self.types = self.types.removesuffix(_array_type(array_of))

    def encoded(self) -> bytes:
        data = bytes((len(self.classes),))
        for cls in self.classes:
            counts = len(cls.interfaces) // 2, len(cls.fields), len(cls.methods)
            data += _CLASS.pack(cls.token, cls.access, cls.offset, *counts) + cls.interfaces
            data += b"".join(_FIELD.pack(*each) for each in cls.fields)
            data += b"".join(_METHOD.pack(*each) for each in cls.methods)
        return data + self.types

    def notes(self, name_of: NameOf) -> Notes:
        notes, cursor = Notes(), self._cursor(0)
        if cursor.u2() != len(self._structure.constants):
            raise cursor.fault("does not list the constants of the ConstantPool component")
        for index, constant in enumerate(self._structure.constants):
            if (at := cursor.u2()) != NO_TYPE:
                spelt = self._field_type if constant.kind.is_field else self._method_type
                notes.constants[index] = spelt(at, name_of)
        notes.abstract = tuple(
            each.offset for each in self.classes if each.access & _ABSTRACT_CLASS
        )
        for cls in self.classes:
            for token, access, place, at in cls.fields:
                note = Note(cls.offset, None, self._field_type(at, name_of), access & _MODIFIERS)
                if access & ACC_STATIC:
                    notes.statics[int.from_bytes(place)] = note
                else:
                    notes.fields[cls.offset, token] = note
            for token, bits, offset, at, *_ in cls.methods:
                access = bits & _MODIFIERS | ACC_ABSTRACT * bool(bits & _ABSTRACT)
                name = CONSTRUCTOR if bits & _CONSTRUCTS else None
                note = Note(cls.offset, name, self._method_type(at, name_of), access)
                if self._structure.classes[cls.offset].is_interface:
                    notes.interface_methods[cls.offset, token] = note
                else:
                    notes.methods[offset] = note
        return notes

    def _cursor(self, at: int) -> Cursor:
        return Cursor(self.types, "the Descriptor component", at)

    def _field_type(self, at: int, name_of: NameOf) -> str:
        element = ELEMENTS.get(at - PRIMITIVE)
        types = [ValueType(element)] if element else list(self._types(at, name_of))
        if len(types) != 1 or types == [VOID]:
            raise self._cursor(at).fault("has a field whose type is not valid")
        return field_descriptor(types[0])

    def _method_type(self, at: int, name_of: NameOf) -> str:
        types = tuple(self._types(at, name_of))
        if not types or VOID in types[:-1]:
            raise self._cursor(at).fault("has a method whose type is not valid")
        return method_descriptor(MethodType(types[:-1], types[-1]))

    def _types(self, at: int, name_of: NameOf) -> Iterator[ValueType]:
        """Each takes four bits, and a class sixteen more."""
        cursor = self._cursor(at)
        count = cursor.u1()
        digits = cursor.take((count + 1) // 2).hex()[:count]
        while digits:
            (dimensions, kind), digits = divmod(int(digits[0], 16), _ARRAY), digits[1:]
            if kind == _REFERENCE and len(digits) >= 4:
                cls = self._structure.checked_class(int(digits[:4], 16), cursor)
                yield ValueType(name_of(cls), True, dimensions)
                digits = digits[4:]
            elif kind in ELEMENTS or (kind == _VOID and not dimensions):
                yield ValueType(ELEMENTS.get(kind, VOID.element), False, dimensions)
            else:
                raise cursor.fault("has a type that is not valid")


def _array_type(element: int) -> bytes:
    return bytes((1, (_ARRAY + element) << 4))


def _read_class(cursor: Cursor) -> ClassEntry:
    token, access, offset, interfaces, fields, methods = _CLASS.unpack(cursor.take(_CLASS.size))
    return ClassEntry(
        token,
        access,
        offset,
        cursor.take(2 * interfaces),
        [FieldEntry(*each) for each in _FIELD.iter_unpack(cursor.take(fields * _FIELD.size))],
        [MethodEntry(*each) for each in _METHOD.iter_unpack(cursor.take(methods * _METHOD.size))],
    )
