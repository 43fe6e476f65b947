"""What a class refers to: other classes, their fields and methods, and call sites.

A symbol's `number` is its place in its container, by which a certificate speaks of it. A
`descriptor` tells overloads apart. Compare it and pass it on, but learn the type from `type`.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeVar

from ifverifier.program.actions import Operator
from ifverifier.program.types import MethodType, ValueType

Key = tuple[str, str]
"""A member's name and descriptor."""


class ClassSymbol(NamedTuple):
    number: int
    name: str
    type: ValueType
    """It may be an array's."""


class FieldSymbol(NamedTuple):
    number: int
    owner: ClassSymbol
    """As the code names it. That class may only inherit the field."""
    name: str
    descriptor: str
    type: ValueType

    @property
    def key(self) -> Key:
        return self.name, self.descriptor


class MethodSymbol(NamedTuple):
    number: int
    owner: ClassSymbol
    name: str
    descriptor: str
    type: MethodType
    of_interface: bool

    @property
    def key(self) -> Key:
        return self.name, self.descriptor


class Lambda(NamedTuple):
    """An object whose one method calls another."""

    key: Key
    """Of the method that it implements."""
    type: MethodType
    target: MethodSymbol
    dispatch: Operator
    """How it calls the target: STATIC, SPECIAL, VIRTUAL or INTERFACE."""
    constructs: bool
    """The target is a constructor, and the new object is the result."""
    captured: int
    """How many of the target's first parameters it holds."""

    @property
    def may_initialise(self) -> bool:
        return self.constructs or self.dispatch is Operator.STATIC


class CallSite(NamedTuple):
    """A call, or a constant, that a bootstrap method resolves at run time. Unless it makes a
    lambda or is pure, it may do whatever reflection can."""

    number: int
    type: MethodType
    makes: Lambda | None = None
    is_pure: bool = False
    """It only joins strings, picks the case of a switch, or is a method of a record."""
    reads: tuple[FieldSymbol, ...] = ()
    """The fields that a pure one reads, as a record's `toString` does."""


Symbol = ClassSymbol | FieldSymbol | MethodSymbol | CallSite
_S = TypeVar("_S", bound=Symbol)


class Symbols:
    """Those of one class, in the container's order."""

    def __init__(self, by_number: Mapping[int, Symbol]) -> None:
        self.by_number = by_number

    def __iter__(self) -> Iterator[Symbol]:
        return iter(self.by_number.values())

    def of_kind(self, kind: type[_S]) -> list[_S]:
        return [each for each in self if isinstance(each, kind)]
