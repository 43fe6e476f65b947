"""The types of values and methods. A container makes these from its own spelling of them."""

from typing import NamedTuple

from ifverifier.program import names

PRIMITIVES = ("boolean", "byte", "char", "short", "int", "long", "float", "double")


class ValueType(NamedTuple):
    element: str
    """The type without its dimensions: a primitive's Java name, or a class's internal name."""
    is_class: bool = False
    """Whether the element is a class."""
    dimensions: int = 0

    @property
    def is_reference(self) -> bool:
        return self.is_class or self.dimensions > 0

    @property
    def class_name(self) -> str | None:
        """None for a primitive or an array."""
        return self.element if self.is_class and not self.dimensions else None

    @property
    def size(self) -> int:
        """In slots."""
        return 1 if self.is_reference else _SIZES.get(self.element, 1)

    def __str__(self) -> str:
        return names.java_name(self.element) + "[]" * self.dimensions


class CardType(ValueType):
    """A type in a CAP file. A card's checker sees only whether it is a reference, so a proof may
    rely on no more; the rest serves policies and reports. An int takes two slots."""

    @property
    def size(self) -> int:
        return 2 if self == INT else super().size


class FirstHalf(CardType):
    """Of an int among a card's parameters. Each half is a short to an analysis."""


class SecondHalf(CardType):
    pass


class MethodType(NamedTuple):
    parameters: tuple[ValueType, ...]
    """Without `this`."""
    result: ValueType

    def by_words(self) -> "MethodType":
        """As a card sees it: each half of an int is a parameter."""
        halves = (_HALVES if each == INT else [CardType(*each)] for each in self.parameters)
        return MethodType(tuple(word for each in halves for word in each), CardType(*self.result))


_SIZES = {"void": 0, "long": 2, "double": 2}

VOID = ValueType("void")
INT = ValueType("int")
_HALVES = [FirstHalf("short"), SecondHalf("short")]
OBJECT_TYPE = ValueType(names.OBJECT, True)
STRING_TYPE = ValueType(names.STRING, True)
