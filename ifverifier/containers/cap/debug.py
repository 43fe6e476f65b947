"""The Debug component, which has the names and the source lines."""

import struct
from dataclasses import dataclass
from typing import NamedTuple

from ifverifier.containers import descriptors
from ifverifier.program.access import ACC_ABSTRACT, ACC_FINAL, ACC_STATIC
from ifverifier.program.names import OBJECT, package_of
from ifverifier.program.symbols import Key

from .components import Components, Tag
from .notes import ClassNote, Local, Note, Notes

_CONSTANT = ACC_STATIC | ACC_FINAL
_MODIFIERS = 0x1F | ACC_ABSTRACT
_CLASS, _FIELD, _METHOD = map(struct.Struct, (">HHHHHBHH", ">HHHHH", ">HHHHBHHH"))


class FieldRow(NamedTuple):
    """A name or a type is the index of a string."""

    name: int
    descriptor: int
    access: int
    high: int
    place: int
    """A token, or a static field's offset. For a constant, this and `high` are its value."""


@dataclass
class _ClassRow:
    head: list[int]
    interfaces: bytes
    fields: list[FieldRow]
    methods: bytes


class Debug:
    def __init__(self, components: Components) -> None:
        self._cursor = cursor = components.cursor(Tag.Debug)
        self.strings = list(cursor.many(cursor.u2(), lambda: cursor.text(cursor.u2())))
        self._package = cursor.u2()
        self.notes = Notes(self._string(self._package).replace(".", "/"))
        self.classes = dict(cursor.many(cursor.u2(), self._read_class))
        """By offset."""
        cursor.finish()

    def static_offset(self, field: FieldRow) -> int | None:
        return field.place if field.access & ACC_STATIC and not self._is_constant(field) else None

    def add_class(self, simple_name: str, offset: int) -> None:
        """One that extends Object, and has no members."""
        first = len(self.strings)
        self.strings += (f"{self.notes.package}/{simple_name}", OBJECT, f"{simple_name}.java")
        self.classes[offset] = _ClassRow(
            [first, 0, offset, first + 1, first + 2, 0, 0, 0], b"", [], b""
        )

    def encoded(self) -> bytes:
        texts = [each.encode() for each in self.strings]
        data = len(texts).to_bytes(2) + b"".join(len(each).to_bytes(2) + each for each in texts)
        data += self._package.to_bytes(2) + len(self.classes).to_bytes(2)
        for cls in self.classes.values():
            *head, _, methods = cls.head
            data += _CLASS.pack(*head, len(cls.fields), methods) + cls.interfaces
            data += b"".join(_FIELD.pack(*each) for each in cls.fields) + cls.methods
        return data

    def _string(self, index: int) -> str:
        if index >= len(self.strings):
            raise self._cursor.fault("refers to a name that is not there")
        return self.strings[index]

    def _is_constant(self, field: FieldRow) -> bool:
        declared = descriptors.field_type(self.strings[field.descriptor])
        return field.access & _CONSTANT == _CONSTANT and not declared.is_reference

    def _read_class(self) -> tuple[int, _ClassRow]:
        cursor = self._cursor
        head = list(_CLASS.unpack(cursor.take(_CLASS.size)))
        name_at, access, offset, _, source, interfaces, fields, methods = head
        name = self._string(name_at)
        is_valid = descriptors.is_class_or_array(name) and not descriptors.is_array(name)
        if not is_valid or package_of(name) != f"{self.notes.package}/":
            raise cursor.fault("has a class whose name is not valid")
        row = _ClassRow(head, cursor.take(2 * interfaces), [], b"")
        row.fields += map(FieldRow._make, _FIELD.iter_unpack(cursor.take(fields * _FIELD.size)))
        constants = tuple(filter(None, [self._note_field(offset, each) for each in row.fields]))
        start = cursor.at
        abstract = tuple(filter(None, cursor.many(methods, lambda: self._read_method(offset))))
        row.methods = cursor.data[start : cursor.at]
        if offset in self.notes.classes:
            raise cursor.fault("lists a class twice")
        self.notes.classes[offset] = ClassNote(name, self._string(source), abstract, constants)
        self.notes.abstract += (offset,) if access & ACC_ABSTRACT else ()
        return offset, row

    def _note_field(self, owner: int, field: FieldRow) -> Note | None:
        """Returns the note on a constant, which has no place."""
        name, descriptor = self._string(field.name), self._string(field.descriptor)
        if not descriptors.is_field(name, descriptor):
            raise self._cursor.fault("has a field whose name or type is not valid")
        note = Note(owner, name, descriptor, field.access & _MODIFIERS)
        if self._is_constant(field):
            return note
        if field.access & ACC_STATIC:
            self.notes.statics[field.place] = note
        else:
            self.notes.fields[owner, field.place] = note
        return None

    def _read_method(self, owner: int) -> Key | None:
        """Returns an abstract one, whose offset is not given."""
        cursor = self._cursor
        name, descriptor, access, offset, *_, variables, runs = _METHOD.unpack(
            cursor.take(_METHOD.size)
        )
        key = self._string(name), self._string(descriptor)
        if not descriptors.is_method(*key):
            raise cursor.fault("has a method whose name or type is not valid")
        named = cursor.many(variables, self._read_local)
        lines = sorted((at, line) for at, _, line in cursor.many(runs, self._read_run))
        if not offset:
            return key if access & ACC_ABSTRACT else None
        self.notes.methods[offset] = Note(owner, *key, access & _MODIFIERS, tuple(lines), named)
        return None

    def _read_run(self) -> tuple[int, ...]:
        return self._cursor.many(3, self._cursor.u2)

    def _read_local(self) -> Local:
        cursor = self._cursor
        slot, name, _, start = cursor.u1(), self._string(cursor.u2()), cursor.u2(), cursor.u2()
        return Local(slot, start, start + cursor.u2(), name)
