"""Names and type descriptors: their grammar (JVMS 4.2, 4.3) and their spelling in Java."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from ifverifier.program.types import INT, FirstHalf, MethodType, SecondHalf, ValueType

ARRAY = "["
"""How the name of every array's class starts."""

_CLASS = r"[^.;\[/]++(?:/[^.;\[/]++)*+"
_ELEMENT = rf"(?:[BCDFIJSZ]|L{_CLASS};)"
_TYPE = rf"\[{{0,255}}{_ELEMENT}"
_MAX_PARAMETER_SLOTS = 255
_CACHED = 1 << 16

_PRIMITIVES = {
    "B": "byte",
    "C": "char",
    "D": "double",
    "F": "float",
    "I": "int",
    "J": "long",
    "S": "short",
    "V": "void",
    "Z": "boolean",
}

_LETTERS = {name: letter for letter, name in _PRIMITIVES.items()}

_method_descriptor = re.compile(rf"\(((?:{_TYPE})*+)\)(V|{_TYPE})").fullmatch
_types = re.compile(_TYPE).findall


def _grammar(pattern: str) -> Callable[[str], object]:
    # Cached, because thousands of constants may share one name of 64 KB.
    return lru_cache(_CACHED)(re.compile(pattern).fullmatch)


is_class_or_array = _grammar(rf"{_CLASS}|\[{{1,255}}{_ELEMENT}")
_is_field_name = _grammar(r"[^.;\[/]+")
_is_method_name = _grammar(r"[^.;\[/<>]+")
_is_field_descriptor = _grammar(_TYPE)


def is_field(name: str, descriptor: str) -> bool:
    return bool(_is_field_name(name) and _is_field_descriptor(descriptor))


def is_method(name: str, descriptor: str) -> bool:
    if not is_method_descriptor(descriptor):
        return False
    if name == "<clinit>":
        return descriptor == "()V"
    if name == "<init>":
        return returns(descriptor) == "V"
    return bool(_is_method_name(name))


@lru_cache(_CACHED)
def is_method_descriptor(descriptor: str) -> bool:
    return bool(_method_descriptor(descriptor)) and slots(descriptor) <= _MAX_PARAMETER_SLOTS


@lru_cache(_CACHED)
def parameters(descriptor: str) -> tuple[str, ...]:
    """The parameter types of a method descriptor: `([BS)V` gives `("[B", "S")`."""
    return tuple(_types(_split(descriptor)[1]))


@lru_cache(_CACHED)
def returns(descriptor: str) -> str:
    """The return type of a method descriptor, `V` for none."""
    return _split(descriptor)[2]


@lru_cache(_CACHED)
def slots(descriptor: str) -> int:
    """How many local variables the parameters take, not counting `this`."""
    types = parameters(descriptor)
    return len(types) + types.count("J") + types.count("D")


@lru_cache(_CACHED)
def field_type(descriptor: str) -> ValueType:
    element = descriptor.lstrip(ARRAY)
    dimensions, primitive = len(descriptor) - len(element), _PRIMITIVES.get(element)
    return ValueType(primitive or element[1:-1], primitive is None, dimensions)


@lru_cache(_CACHED)
def method_type(descriptor: str) -> MethodType:
    types = tuple(map(field_type, parameters(descriptor)))
    return MethodType(types, field_type(returns(descriptor)))


def is_array(class_name: str) -> bool:
    """Where code names a class, it may name an array's type instead."""
    return class_name.startswith(ARRAY)


def class_type(class_name: str) -> ValueType:
    return field_type(class_name) if is_array(class_name) else ValueType(class_name, True)


def java_type(descriptor: str) -> str:
    """A type as Java spells it: `[B` gives `byte[]`."""
    return str(field_type(descriptor))


def field_descriptor(of: ValueType) -> str:
    return ARRAY * of.dimensions + (f"L{of.element};" if of.is_class else _LETTERS[of.element])


def method_descriptor(of: MethodType) -> str:
    return parameter_list(of.parameters) + field_descriptor(of.result)


def parameter_list(types: Iterable[ValueType]) -> str:
    """The part of a descriptor that tells a Java method's overloads apart, such as `([BS)`."""
    whole = (INT if isinstance(t, FirstHalf) else t for t in types if not isinstance(t, SecondHalf))
    return f"({''.join(map(field_descriptor, whole))})"


def parameter_types(listed: str) -> tuple[ValueType, ...]:
    """The inverse of `parameter_list`. Raises ValueError if it is not one."""
    return method_type(listed + "V").parameters


def has_parameters(descriptor: str, listed: str) -> bool:
    """Whether a method has a `parameter_list`. Every method has the empty string."""
    return descriptor.startswith(listed)


def _split(descriptor: str) -> re.Match[str]:
    # A class name may hold a parenthesis, so searching for ")" would not do.
    match = _method_descriptor(descriptor)
    if match is None:
        raise ValueError(f"not a method descriptor: {descriptor!r}")
    return match
