"""What a package offers to others: the name behind each token. An export file (.exp) lists it."""

from dataclasses import dataclass, field
from typing import Any

from ifverifier.containers import descriptors
from ifverifier.program.access import ACC_INTERFACE, ACC_STATIC
from ifverifier.program.names import CONSTRUCTOR
from ifverifier.program.symbols import Key

from .cursor import Cursor, Malformed

MAGIC = b"\x00\xfa\xca\xde"
NO_TOKEN = 0xFF
_UTF8, _INTEGER, _CLASS, _PACKAGE = 1, 3, 7, 13


@dataclass
class ExportedClass:
    """Each of the four kinds of member numbers its tokens from 0."""

    name: str
    is_interface: bool
    superclass: str | None = None
    interfaces: tuple[str, ...] = ()
    """All of them, the inherited ones too."""
    virtual_methods: dict[int, Key] = field(default_factory=dict)
    """With those that it inherits. An interface gives those new tokens, and a class does not."""
    static_methods: dict[int, Key] = field(default_factory=dict)
    """With the constructors."""
    instance_fields: dict[int, Key] = field(default_factory=dict)
    static_fields: dict[int, Key] = field(default_factory=dict)


@dataclass
class Exports:
    name: str
    """With slashes, and none at the end."""
    aid: bytes
    major: int
    classes: dict[int, ExportedClass] = field(default_factory=dict)
    """By token."""


def read_exports(data: bytes) -> Exports:
    """Of an export file of format 2.1 to 2.3. Raises Malformed."""
    return _Reader(data).exports()


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._cursor = cursor = Cursor(data, "the export file")
        if cursor.take(4) != MAGIC:
            raise Malformed("not an export file")
        self._minor, major = cursor.take(2)
        if major != 2 or self._minor > 3:
            raise cursor.fault(f"has format {major}.{self._minor}, and 2.1 to 2.3 are read")
        self._pool = cursor.many(cursor.u2(), self._constant)

    def exports(self) -> Exports:
        cursor = self._cursor
        name, major, aid = self._next(_PACKAGE)
        exports = Exports(self._get(name, _UTF8), aid, major)
        if self._minor >= 3:
            cursor.take(2 * cursor.u1())  # The packages that it refers to.
        exports.classes = dict(cursor.many(cursor.u1(), self._class))
        cursor.finish()
        return exports

    def _constant(self) -> tuple[int, Any]:
        cursor = self._cursor
        tag = cursor.u1()
        if tag == _UTF8:
            return tag, cursor.text(cursor.u2())
        if tag == _INTEGER:
            return tag, cursor.take(4)
        if tag == _CLASS:
            return tag, cursor.u2()
        if tag != _PACKAGE:
            raise cursor.fault(f"has a constant with the unknown tag {tag}")
        _, name, _, major = cursor.u1(), cursor.u2(), cursor.u1(), cursor.u1()
        return tag, (name, major, cursor.aid())

    def _get(self, index: int, tag: int) -> Any:
        if index >= len(self._pool) or self._pool[index][0] != tag:
            raise self._cursor.fault(f"uses constant {index} as what it is not")
        return self._pool[index][1]

    def _next(self, tag: int) -> Any:
        return self._get(self._cursor.u2(), tag)

    def _class_name(self) -> str:
        name: str = self._get(self._next(_CLASS), _UTF8)
        if descriptors.is_array(name) or not descriptors.is_class_or_array(name):
            raise self._cursor.fault("has a class whose name is not valid")
        return name

    def _class(self) -> tuple[int, ExportedClass]:
        cursor = self._cursor
        token, access = cursor.u1(), cursor.u2()
        cls = ExportedClass(self._class_name(), bool(access & ACC_INTERFACE))
        above = cursor.many(cursor.u2(), self._class_name)
        cls.superclass = above[-1] if above else None  # The list starts with Object.
        cls.interfaces = cursor.many(cursor.u1(), self._class_name)
        for _ in range(cursor.u2()):
            member, is_static, key = self._member(is_field=True)
            for _ in range(cursor.u2()):
                cursor.take(2)
                cursor.take(int.from_bytes(cursor.take(4)))
            if member != NO_TOKEN:  # A constant has none: the converter copies its value.
                (cls.static_fields if is_static else cls.instance_fields)[member] = key
        for _ in range(cursor.u2()):
            member, is_static, key = self._member(is_field=False)
            is_static |= key[0] == CONSTRUCTOR
            (cls.static_methods if is_static else cls.virtual_methods)[member] = key
        if self._minor >= 3:
            cursor.u1()  # How many of its methods a CAP file of format 2.2 may override.
        return token, cls

    def _member(self, *, is_field: bool) -> tuple[int, bool, Key]:
        token, access = self._cursor.u1(), self._cursor.u2()
        key = self._next(_UTF8), self._next(_UTF8)
        if not (descriptors.is_field if is_field else descriptors.is_method)(*key):
            raise self._cursor.fault("has a member whose name or type is not valid")
        return token, bool(access & ACC_STATIC), key
