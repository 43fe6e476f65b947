"""A parsed class, as the rest of the package sees it. Objects compare and hash by identity."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from struct import Struct
from typing import ClassVar, NamedTuple

from ifverifier.errors import InputError
from ifverifier.program.access import ACC_STATIC
from ifverifier.program.ir import Handler
from ifverifier.program.names import OBJECT
from ifverifier.program.types import MethodType, ValueType

from .annotations import Annotation, read_annotations
from .descriptors import field_type, method_type
from .layouts import LINE, LOCAL, Attribute, refusal
from .mutf8 import encode_name
from .pool import Pool

_class_names = re.compile(r"L([^;<]+)[;<]").findall
_elements = re.compile(r"\[L([^;<]+)[;<]").findall


class Bootstrap(NamedTuple):
    """A bootstrap method and its static arguments, as constant indices."""

    handle: int
    arguments: tuple[int, ...]


@dataclass(eq=False)
class Code:
    """A method's body."""

    max_stack: int
    max_locals: int
    bytecode: bytes = field(repr=False)
    handlers: tuple[Handler, ...]
    attributes: tuple[Attribute, ...] = field(repr=False)
    pool: Pool = field(repr=False)
    method_name: str
    method_descriptor: str

    @property
    def size(self) -> int:
        """In bytes."""
        return len(self.bytecode)

    def fault(self, cause: str) -> InputError:
        """An error that names the file and the method."""
        return refusal(self.pool.origin, f"{self.method_name}{self.method_descriptor}: {cause}")

    def line_at(self, offset: int) -> int | None:
        """The source line of the instruction at an offset; None without debug data."""
        after = bisect_right(self._lines, offset, key=lambda row: row[0])
        return self._lines[after - 1][1] if after else None

    def local_name(self, slot: int, offset: int) -> str | None:
        """The name of the variable that is in a slot at an offset; None without debug data."""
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
class _Declaration:
    access: int
    name: str
    attributes: tuple[Attribute, ...] = field(repr=False)
    pool: Pool = field(repr=False)

    @cached_property
    def annotations(self) -> tuple[Annotation, ...]:
        return read_annotations(self.attributes, self.pool)

    @property
    def generic_type(self) -> str:
        """Its type with the type arguments; empty if it has none."""
        generic = (each.data for each in self.attributes if each.name == "Signature")
        return next((self.pool.utf8(int.from_bytes(data)) for data in generic), "")

    def _classes_given(self, descriptor: str) -> list[str]:
        erased, generic = (each.rpartition(")")[2] for each in (descriptor, self.generic_type))
        # A class's type variable is erased to Object, but stands for an argument that is named.
        is_variable = generic.lstrip("[").startswith("T") and not self.generic_type.startswith("<")
        names = [each for each in _class_names(erased) if not (is_variable and each == OBJECT)]
        return names + _class_names(generic) + [OBJECT] * ("*" in generic)


@dataclass(eq=False)
class Field(_Declaration):
    descriptor: str

    @property
    def type(self) -> ValueType:
        return field_type(self.descriptor)

    def classes_given(self) -> list[str]:
        """The classes in its type, with their type arguments: both of `List<Token>`."""
        return self._classes_given(self.descriptor)


@dataclass(eq=False)
class Method(_Declaration):
    """`code` is None exactly when the method is abstract or native; it is not in `attributes`."""

    descriptor: str
    code: Code | None

    @property
    def type(self) -> MethodType:
        return method_type(self.descriptor)

    def classes_given(self) -> list[str]:
        """The classes in its result's type, with their type arguments."""
        return self._classes_given(self.descriptor)

    def classes_thrown(self) -> list[str]:
        """Those after `throws`."""
        lists = (each.data for each in self.attributes if each.name == "Exceptions")
        indices = (data[at : at + 2] for data in lists for at in range(2, len(data), 2))
        return [self.pool.class_name(int.from_bytes(index)) for index in indices]

    def classes_taken(self) -> list[str]:
        """The classes in its parameters' types, with their type arguments."""
        types = (self.descriptor, self.generic_type)
        return [name for each in types for name in _class_names(_parameters(each))]

    def classes_held(self) -> list[str]:
        """What its parameters hold: `Token`, if it takes a `Token[]` or a `List<Token>`."""
        taken = _parameters(self.descriptor) + _parameters(self.generic_type)
        return _elements(taken) + _type_arguments(taken)

    @property
    def arity(self) -> int:
        """With `this`."""
        return len(self.type.parameters) + (not self.access & ACC_STATIC)


@dataclass(eq=False)
class ClassFile(_Declaration):
    """`origin` names the file in messages; `attributes_offset` is where their count is."""

    data: bytes = field(repr=False)
    origin: str
    major: int
    super_name: str | None
    interfaces: tuple[str, ...]
    fields: tuple[Field, ...] = field(repr=False)
    methods: tuple[Method, ...] = field(repr=False)
    source_file: str | None
    bootstraps: tuple[Bootstrap, ...] = field(repr=False)
    attributes_offset: int

    by_words: ClassVar[bool] = False
    """Whether its methods count parameters in words, as those of a CAP file do."""

    def classes_held(self) -> list[str]:
        """Its supertypes' type arguments: `Token`, if it extends `ArrayList<Token>`."""
        return _type_arguments(self.generic_type)

    def mentions(self, text: str) -> bool:
        """A quick test that spares a search: if it is false, no name in the class has this part."""
        return encode_name(text) in self.data


def _parameters(method: str) -> str:
    return method.partition("(")[2].partition(")")[0]


def _type_arguments(types: str) -> list[str]:
    """The classes between angle brackets. Brackets at the very start only declare variables."""
    names, depth, is_declaring = [], 0, types.startswith("<")
    for part in re.findall(r"[^<>]*[<>]", types):
        if depth and not is_declaring:
            names += _class_names(part)
        depth += 1 if part.endswith("<") else -1
        is_declaring &= depth > 0
    return names
