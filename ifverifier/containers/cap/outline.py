"""The outline: the section of a certificate that says what a load file leaves unsaid. The checker
holds the code to it. It is also all that a proved library's load file says of its interfaces."""

import struct
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from .cursor import Cursor
from .semantics import Word

NUMBER_BITS = 16
"""Only so many parameters can be said to be numbers."""
_METHOD = struct.Struct(">HBBH")
_CALL = struct.Struct(">HB")
_RESULTS = (Word.NONE, Word.SHORT, Word.INT, Word.REFERENCE)


class _Bit(IntEnum):
    RESULT = 3
    STATIC = 4


class MethodOutline(NamedTuple):
    offset: int
    """0 for a method of an interface."""
    result: Word
    """SHORT for any number of one word."""
    is_static: bool
    words: int
    """Of its parameters, without `this`."""
    numbers: int
    """A bit for each of those that is a number."""


class Outline(NamedTuple):
    methods: Sequence[MethodOutline]
    """Those of the Method component, then each interface's."""
    calls: Sequence[tuple[int, int]]
    """The constant and the token of each call through an interface."""
    fields: Sequence[bytes]
    """Those that have labels, each as a constant would refer to it."""
    interfaces: Sequence[int]
    """How many methods each has."""

    def encoded(self) -> bytes:
        data = struct.pack(">HH", len(self.methods) - sum(self.interfaces), len(self.methods))
        for offset, result, is_static, words, numbers in self.methods:
            bits = _RESULTS.index(result) | _Bit.STATIC * is_static
            data += _METHOD.pack(offset, bits, words, numbers)
        data += len(self.calls).to_bytes(2) + b"".join(_CALL.pack(*each) for each in self.calls)
        return data + len(self.fields).to_bytes(2) + b"".join(self.fields) + bytes(self.interfaces)

    @staticmethod
    def decoded(data: bytes) -> "Outline":
        """Raises Malformed."""
        cursor = Cursor(data, "its certificate")
        placed, count = cursor.u2(), cursor.u2()
        methods = [
            MethodOutline(offset, _RESULTS[bits & _Bit.RESULT], bool(bits & _Bit.STATIC), *rest)
            for offset, bits, *rest in _METHOD.iter_unpack(cursor.take(count * _METHOD.size))
        ]
        calls = list(_CALL.iter_unpack(cursor.take(cursor.u2() * _CALL.size)))
        fields = cursor.many(cursor.u2(), lambda: cursor.take(4))
        outline = Outline(methods, calls, fields, list(data[cursor.at :]))
        if placed + sum(outline.interfaces) != count:
            raise cursor.fault("has the wrong count of methods")
        return outline
