"""A class, as the rest of the package sees it, whichever container it came in. Objects compare
and hash by identity."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import singledispatch
from typing import ClassVar, NamedTuple

from ifverifier.program import ir
from ifverifier.program.access import ACC_STATIC
from ifverifier.program.names import OBJECT
from ifverifier.program.symbols import Symbols
from ifverifier.program.types import MethodType, ValueType

from .descriptors import field_type, is_field, method_type

_class_names = re.compile(r"L([^;<]+)[;<]").findall
_elements = re.compile(r"\[L([^;<]+)[;<]").findall


class Annotation(NamedTuple):
    """An annotation's type, as a descriptor, and the elements that it states.

    A value is a number, bool, str, EnumValue, Annotation or a tuple of values. A class literal is
    its descriptor.
    """

    type: str
    values: dict[str, object]

    @property
    def class_name(self) -> str | None:
        """None if its type is malformed, which the JVM lets pass."""
        return field_type(self.type).class_name if is_field("value", self.type) else None


@dataclass(eq=False)
class Code(ABC):
    """A method's body."""

    max_stack: int
    max_locals: int
    """With the parameters."""
    bytecode: bytes = field(repr=False)
    handlers: tuple[ir.Handler, ...]

    @property
    def size(self) -> int:
        """In bytes."""
        return len(self.bytecode)

    @abstractmethod
    def line_at(self, offset: int) -> int | None:
        """The source line of the instruction at an offset; None without debug data."""

    @abstractmethod
    def local_name(self, slot: int, offset: int) -> str | None:
        """The name of the variable that is in a slot at an offset; None without debug data."""

    @property
    def numbers(self) -> int | None:
        """If a checker sees no types: a bit for each parameter, after `this`, that it can tell is
        a number. Any other may be any reference."""
        return None

    def start_of(self, offset: int) -> int:
        """Where the instruction starts that was lowered to the one at this offset."""
        return offset


@dataclass(eq=False)
class Declaration:
    access: int
    name: str

    @property
    def annotations(self) -> tuple[Annotation, ...]:
        return ()

    @property
    def generic_type(self) -> str:
        """Its type with the type arguments; empty if it has none."""
        return ""

    def _classes_given(self, descriptor: str) -> list[str]:
        erased, generic = (each.rpartition(")")[2] for each in (descriptor, self.generic_type))
        # A class's type variable is erased to Object, but stands for an argument that is named.
        is_variable = generic.lstrip("[").startswith("T") and not self.generic_type.startswith("<")
        names = [each for each in _class_names(erased) if not (is_variable and each == OBJECT)]
        return names + _class_names(generic) + [OBJECT] * ("*" in generic)


@dataclass(eq=False)
class Field(Declaration):
    descriptor: str

    @property
    def type(self) -> ValueType:
        return field_type(self.descriptor)

    @property
    def is_constant(self) -> bool:
        """Whether javac copies its value into the code that uses it."""
        return False

    def classes_given(self) -> list[str]:
        """The classes in its type, with their type arguments: both of `List<Token>`."""
        return self._classes_given(self.descriptor)


@dataclass(eq=False)
class Method(Declaration):
    descriptor: str
    code: Code | None
    """None exactly when the method is abstract or native."""

    @property
    def type(self) -> MethodType:
        return method_type(self.descriptor)

    @property
    def arity(self) -> int:
        """With `this`."""
        return len(self.type.parameters) + (not self.access & ACC_STATIC)

    @property
    def installs(self) -> bool:
        """Whether its container names it as the method that makes an applet."""
        return False

    def classes_given(self) -> list[str]:
        """The classes in its result's type, with their type arguments."""
        return self._classes_given(self.descriptor)

    def classes_thrown(self) -> list[str]:
        """Those after `throws`."""
        return []

    def classes_taken(self) -> list[str]:
        """The classes in its parameters' types, with their type arguments."""
        types = (self.descriptor, self.generic_type)
        return [name for each in types for name in _class_names(_parameters(each))]

    def classes_held(self) -> list[str]:
        """What its parameters hold: `Token`, if it takes a `Token[]` or a `List<Token>`."""
        taken = _parameters(self.descriptor) + _parameters(self.generic_type)
        return _elements(taken) + _type_arguments(taken)


@dataclass(eq=False)
class ClassFile(Declaration, ABC):
    data: bytes = field(repr=False)
    """What a checker loads. All the classes of a CAP file have the same: their load file."""
    origin: str
    """Names the file in messages."""
    super_name: str | None
    interfaces: tuple[str, ...]
    fields: tuple[Field, ...] = field(repr=False)
    methods: tuple[Method, ...] = field(repr=False)
    source_file: str | None

    by_words: ClassVar[bool] = False
    """Whether its methods count parameters in words, as those of a CAP file do."""

    def classes_held(self) -> list[str]:
        """Its supertypes' type arguments: `Token`, if it extends `ArrayList<Token>`."""
        return _type_arguments(self.generic_type)

    @property
    def unit(self) -> object:
        """What is loaded at once, with one certificate: the class itself, or its package."""
        return self

    @abstractmethod
    def mentions(self, text: str) -> bool:
        """A quick test that spares a search: if it is false, no name in the class has this part."""


@singledispatch
def lower(cls: ClassFile, code: Code) -> ir.Routine:
    """Raises InputError if the code is malformed. Each container registers its own."""
    raise NotImplementedError(type(cls))


@singledispatch
def symbols_of(cls: ClassFile) -> Symbols:
    """What the class refers to. Each container registers its own."""
    raise NotImplementedError(type(cls))


@singledispatch
def mnemonics(code: Code) -> dict[int, str]:
    """By offset, for people. Each container registers its own."""
    raise NotImplementedError(type(code))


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
