"""A parsed class file, with all that only this container has."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from struct import Struct
from typing import NamedTuple

from ifverifier.containers.model import Annotation, ClassFile, Code, Field, Method
from ifverifier.errors import InputError

from .annotations import read_annotations
from .layouts import LINE, LOCAL, Attribute, refusal
from .mutf8 import encode_name
from .pool import Pool


class Bootstrap(NamedTuple):
    """A bootstrap method and its static arguments, as constant indices."""

    handle: int
    arguments: tuple[int, ...]


@dataclass(eq=False)
class JvmCode(Code):
    attributes: tuple[Attribute, ...] = field(repr=False)
    pool: Pool = field(repr=False)
    method_name: str
    method_descriptor: str

    def fault(self, cause: str) -> InputError:
        """An error that names the file and the method."""
        return refusal(self.pool.origin, f"{self.method_name}{self.method_descriptor}: {cause}")

    def line_at(self, offset: int) -> int | None:
        after = bisect_right(self._lines, offset, key=lambda row: row[0])
        return self._lines[after - 1][1] if after else None

    def local_name(self, slot: int, offset: int) -> str | None:
        for start, length, name, _, index in self._locals:
            if index == slot and start <= offset < start + length:
                return self.pool.utf8(name)
        return None

    @cached_property
    def _lines(self) -> list[tuple[int, ...]]:
        return sorted(self._rows("LineNumberTable", LINE), key=lambda row: row[0])

    @cached_property
    def _locals(self) -> list[tuple[int, ...]]:
        return list(self._rows("LocalVariableTable", LOCAL))

    def _rows(self, name: str, row: Struct) -> Iterator[tuple[int, ...]]:
        for table in self.attributes:
            if table.name == name:
                if len(table.data) != 2 + row.size * int.from_bytes(table.data[:2]):
                    raise self.fault(f"{name} has the wrong length")
                yield from row.iter_unpack(table.data[2:])


@dataclass(eq=False)
class _Attributed:
    attributes: tuple[Attribute, ...] = field(repr=False)
    pool: Pool = field(repr=False)

    @cached_property
    def annotations(self) -> tuple[Annotation, ...]:
        return read_annotations(self.attributes, self.pool)

    @property
    def generic_type(self) -> str:
        generic = (each.data for each in self.attributes if each.name == "Signature")
        return next((self.pool.utf8(int.from_bytes(data)) for data in generic), "")


@dataclass(eq=False)
class JvmField(_Attributed, Field):
    @property
    def is_constant(self) -> bool:
        return any(each.name == "ConstantValue" for each in self.attributes)


@dataclass(eq=False)
class JvmMethod(_Attributed, Method):
    code: JvmCode | None
    """It is not in `attributes`."""

    def classes_thrown(self) -> list[str]:
        lists = (each.data for each in self.attributes if each.name == "Exceptions")
        indices = (data[at : at + 2] for data in lists for at in range(2, len(data), 2))
        return [self.pool.class_name(int.from_bytes(index)) for index in indices]


@dataclass(eq=False)
class JvmClass(_Attributed, ClassFile):
    fields: tuple[JvmField, ...] = field(repr=False)
    methods: tuple[JvmMethod, ...] = field(repr=False)
    major: int
    bootstraps: tuple[Bootstrap, ...] = field(repr=False)
    attributes_offset: int
    """Where their count is."""

    def mentions(self, text: str) -> bool:
        return encode_name(text) in self.data
