"""Platform classes, and the left-hand side of a contract: the methods that it is about."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from ifverifier.analyses.flow.signature import Group, Signature
from ifverifier.containers.classfile import method_descriptor
from ifverifier.platform.effects import group_named
from ifverifier.program.access import (
    ACC_ABSTRACT,
    ACC_FINAL,
    ACC_INTERFACE,
    ACC_PROTECTED,
    ACC_PUBLIC,
    ACC_STATIC,
)
from ifverifier.program.types import PRIMITIVES, VOID, MethodType, ValueType

_CLASS_KINDS = {
    "also": 0,
    "class": 0,
    "final class": ACC_FINAL,
    "abstract class": ACC_ABSTRACT,
    "interface": ACC_INTERFACE | ACC_ABSTRACT,
}
_MODIFIERS = {"static": ACC_STATIC, "final": ACC_FINAL, "protected": ACC_PROTECTED}

_NAMES = r"[\w$.]+(?:, [\w$.]+)*"
_HEADER = re.compile(
    rf"({'|'.join(_CLASS_KINDS)}) ({_NAMES})(?: extends ({_NAMES}))?(?: implements ({_NAMES}))?"
    r"(; complete)?(?:; group (\w+))?"
)
_METHOD = re.compile(r"(?:([\w$.]+(?:\[\])*) )?(\w+)\(([^()]*)\)(?:, |$)")


class PlatformMethod(NamedTuple):
    access: int
    signature: Signature
    group: Group | None
    """The callback group that its overrides belong to."""
    entry: bool
    """Whether the platform calls its overrides unasked."""
    release: str | None
    """What it releases of the secrets that it handles, in words."""


class PlatformClass(NamedTuple):
    name: str
    super_name: str | None
    interfaces: tuple[str, ...]
    access: int
    complete: bool
    """Whether every overridable method is listed, here or in a supertype."""
    methods: Mapping[tuple[str, str], PlatformMethod]


class Header(NamedTuple):
    """The first line of one or more classes, with their names as they are written."""

    adds: bool
    """Whether it adds interfaces and methods to classes that are declared above."""
    names: list[str]
    access: int
    superclass: str
    interfaces: list[str]
    complete: bool
    group: Group | None


class Declaration(NamedTuple):
    access: int
    name: str
    type: MethodType

    @property
    def key(self) -> tuple[str, str]:
        return self.name, method_descriptor(self.type)


def parse_header(text: str) -> Header:
    match = _HEADER.fullmatch(" ".join(text.split()))
    if match is None:
        raise ValueError(
            "expected package, effect, trait, platform, reflective, class, interface or also"
        )
    access = _CLASS_KINDS[match[1]]
    names, extends, implements = (part.split(", ") if part else [] for part in match.group(2, 3, 4))
    if access & ACC_INTERFACE:
        extends, implements = [], extends + implements
    if len(extends) > (match[1] != "also"):
        raise ValueError("a class extends one class, named where it is declared")
    return Header(
        match[1] == "also",
        names,
        access | ACC_PUBLIC,
        extends[0] if extends else "Object",
        implements,
        complete=bool(match[5] or access & ACC_FINAL),
        group=group_named(match[6]) if match[6] else None,
    )


def parse_declarations(text: str, resolve: Callable[[str], str]) -> Iterator[Declaration]:
    """Reads `static int min(int, int), abs(int), long round(double), new(int | String)`."""
    words = text.split()
    access = 0
    while words and words[0] in _MODIFIERS:
        access |= _MODIFIERS[words.pop(0)]
    if not access & ACC_PROTECTED:
        access |= ACC_PUBLIC
    text, position, result = " ".join(words), 0, None
    while position < len(text) or not position:
        match = _METHOD.match(text, position)
        if match is None or not (match[1] or result or match[2] == "new"):
            raise ValueError(f"expected a result type and a method at '{text[position:]}'")
        position, result = match.end(), match[1] or result
        for overload in match[3].split("|"):
            types = tuple(_type(t, resolve) for t in overload.replace(",", " ").split())
            if match[2] == "new":
                yield Declaration(access, "<init>", MethodType(types, VOID))
            else:
                yield Declaration(access, match[2], MethodType(types, _type(result or "", resolve)))


def _type(name: str, resolve: Callable[[str], str]) -> ValueType:
    element = name.rstrip("[]")
    is_class = element not in (*PRIMITIVES, VOID.element)
    return ValueType(resolve(element) if is_class else element, is_class, name.count("["))
