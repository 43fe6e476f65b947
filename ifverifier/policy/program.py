"""Looks names up in the classes at hand and in the platform's contracts."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from math import prod
from typing import TYPE_CHECKING, NamedTuple

from ifverifier.containers.classfile import (
    ACC_BRIDGE,
    ACC_PRIVATE,
    ACC_STATIC,
    MNEMONICS,
    ClassFile,
    Tag,
    decode,
    encode_name,
    parameters,
)
from ifverifier.policy.names import PRIMITIVES, conventional_class, package_of, splits
from ifverifier.policy.rules import FieldKey, MethodName
from ifverifier.policy.statements import Name

if TYPE_CHECKING:
    from ifverifier.platform import Platform

INITIALISERS = ("<init>", "<clinit>")
_MAX_SPELLINGS = 32
_INSTANCE_CALLS = ("invokevirtual", "invokespecial", "invokeinterface")


class Declared(NamedTuple):
    """A method, and the class that declares it."""

    owner: str
    name: str
    descriptor: str
    access: int

    @property
    def parameters(self) -> str:
        return self.descriptor[: self.descriptor.index(")") + 1]


class Program:
    def __init__(self, classes: Mapping[str, ClassFile], platform: Platform) -> None:
        self.classes = classes
        self.platform = platform

    def knows(self, name: str) -> bool:
        return name in self.classes or self.platform.get(name) is not None

    def is_platform(self, name: str) -> bool:
        return name not in self.classes and self.platform.is_platform(name)

    @cached_property
    def packages(self) -> set[str]:
        return set(map(package_of, self.classes)) - {""}

    def lineage(self, name: str, *, interfaces_first: bool = False) -> list[str]:
        """The class and its supertypes, known or not, in the order that the JVM searches them.

        That is superclasses first for a method, and interfaces first for a field.
        """
        order: dict[str, None] = {}
        waiting = [name]
        while waiting:
            current = waiting.pop()
            if current in order:
                continue
            order[current] = None
            if cls := self.classes.get(current) or self.platform.get(current):
                above = [cls.super_name] if cls.super_name else []
                beside = list(reversed(cls.interfaces))
                waiting += above + beside if interfaces_first else beside + above
        return list(order)

    def unseen(self, owner: str) -> list[str]:
        """The supertypes that are neither at hand nor the platform's: they may declare anything."""
        return [
            name
            for name in self.lineage(owner)[1:]
            if name not in self.classes and not self.platform.is_platform(name)
        ]

    def fields(self, owner: str) -> Iterator[FieldKey]:
        for name in self.lineage(owner, interfaces_first=True):
            if cls := self.classes.get(name):
                yield from ((name, field.name, field.descriptor) for field in cls.fields)

    def find_fields(self, owner: str, name: str) -> list[FieldKey]:
        """The fields of that name in the nearest class that has one. Obfuscators make several."""
        found = [key for key in self.fields(owner) if key[1] == name]
        return [key for key in found if key[0] == found[0][0]]

    def is_constant(self, key: FieldKey) -> bool:
        return any(
            attribute.name == "ConstantValue"
            for field in self.classes[key[0]].fields
            if (field.name, field.descriptor) == key[1:]
            for attribute in field.attributes
        )

    def methods(self, owner: str) -> Iterator[Declared]:
        """Its own methods, then those that it inherits or overrides, nearest first."""
        for name in self.lineage(owner):
            for method in self._declared(name):
                if name == owner or not (
                    method.name in INITIALISERS or method.access & ACC_PRIVATE
                ):
                    yield method

    def _declared(self, owner: str) -> list[Declared]:
        if cls := self.classes.get(owner):
            return [Declared(owner, m.name, m.descriptor, m.access) for m in cls.methods]
        if contract := self.platform.get(owner):
            return [Declared(owner, n, d, m.access) for (n, d), m in contract.methods.items()]
        return []

    def find_methods(self, owner: str, name: Name) -> list[Declared]:
        """The methods of `owner` that fit the name, overridden ones included."""
        wanted = name.parts[-1]
        methods = list(self.methods(owner))
        if wanted == simple_name(owner) and all(method.name != wanted for method in methods):
            wanted = "<init>"
        found = [m for m in methods if m.name == wanted and self._fits(m, owner, name.types)]
        if not found or (name.types is None and self.is_platform(owner)):
            # A contract need not list every method, but a call proves that one exists.
            listed = {method.descriptor for method in found}
            found += [
                method
                for method in self._called(owner, wanted)
                if method.descriptor not in listed and self._fits(method, owner, name.types)
            ]
        return found

    def _called(self, owner: str, name: str) -> list[Declared]:
        """The methods of that name which some code calls on `owner`."""
        called, spelt = set(), [encode_name(owner), encode_name(name)]
        for cls in self.classes.values():
            if not all(each in cls.data for each in spelt):
                continue
            members = {
                index: member
                for index in range(1, len(cls.pool))
                if cls.pool.tag(index) in (Tag.METHOD, Tag.INTERFACE_METHOD)
                and (member := cls.pool.member(index))[:2] == (owner, name)
            }
            static = _static_calls(cls) if members else set()
            for index, member in members.items():
                access = ACC_STATIC if index in static else 0
                called.add(Declared(owner, name, member.descriptor, access))
        return sorted(called)

    def bridged(self, method: MethodName) -> Iterator[MethodName]:
        """The overrides with narrower parameters, which javac reaches through a bridge. A class
        may inherit the bridge from one that has nothing to do with the method's owner."""
        targets = {
            name: found for name, cls in self.classes.items() if (found := _bridged(cls, method))
        }
        for name in self.classes if targets else ():
            lineage = self.lineage(name)
            if method.owner in lineage:
                for prefix in (each for above in lineage for each in targets.get(above, ())):
                    yield MethodName(name, method.name, prefix)

    def _fits(self, method: Declared, owner: str, types: Sequence[str] | None) -> bool:
        if types is None:
            return True
        actual = parameters(method.descriptor)
        return len(actual) == len(types) and all(
            descriptor in self._descriptors(written, owner)
            for descriptor, written in zip(actual, types, strict=True)
        )

    def spellings(self, owner: str, types: Sequence[str] | None) -> list[str]:
        """Descriptor prefixes that cover all that the types could mean; with too many, just ""."""
        choices = [self._descriptors(written, owner) for written in types or ()]
        if types is None or prod(map(len, choices)) > _MAX_SPELLINGS:
            return [""]
        return [f"({''.join(choice)})" for choice in product(*choices)]

    def likeliest(self, owner: str, types: Sequence[str] | None) -> str:
        """The one descriptor prefix that the types conventionally mean."""
        if types is None:
            return ""
        return f"({''.join(self._descriptors(written, owner)[0] for written in types)})"

    def _descriptors(self, written: str, owner: str) -> list[str]:
        """What a parameter type could mean, the likeliest first.

        It does not depend on the classes at hand, so that `prove` and `load` read it alike.
        """
        base = written.replace("[]", "")
        array = "[" * written.count("[]")
        if base in PRIMITIVES:
            return [array + PRIMITIVES[base]]
        parts = base.split(".")
        nested = "$".join(parts)
        local = [package_of(owner) + nested, f"{owner}${nested}"]
        if len(parts) == 1:
            names = [*self._platform_names.get(base, ()), *local, base]
        elif self.platform.is_platform(conventional_class(parts)):
            names = [conventional_class(parts)]
        else:
            names = (local if base[0].isupper() else []) + splits(parts)
        return [f"{array}L{name};" for name in dict.fromkeys(names)]

    @cached_property
    def _platform_names(self) -> dict[str, list[str]]:
        by_simple_name: dict[str, list[str]] = {}
        for name in sorted(self.platform.names()):
            by_simple_name.setdefault(simple_name(name), []).append(name)
        return by_simple_name


def simple_name(class_name: str) -> str:
    return class_name.rpartition("/")[2].rpartition("$")[2]


def _static_calls(cls: ClassFile) -> set[int]:
    """The constants that the class calls with `invokestatic`."""
    return {
        instruction.operand
        for method in cls.methods
        if method.code
        for instruction in decode(method.code)
        if MNEMONICS[instruction.opcode] == "invokestatic"
    }


def _bridged(cls: ClassFile, method: MethodName) -> list[str]:
    """The other parameter lists to which the class's bridges pass the method's calls."""
    called = (
        Declared(*cls.pool.member(instruction.operand), 0)
        for bridge in cls.methods
        if bridge.access & ACC_BRIDGE
        and bridge.code
        and method.covers(bridge.name, bridge.descriptor)
        for instruction in decode(bridge.code)
        if MNEMONICS[instruction.opcode] in _INSTANCE_CALLS
    )
    return [
        each.parameters
        for each in called
        if each.name == method.name and each.parameters != method.parameters
    ]
