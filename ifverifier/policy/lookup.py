"""Looks names up in the classes at hand and in the platform's contracts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import product
from math import prod
from typing import NamedTuple, TypeVar

from ifverifier.containers.classfile import (
    ClassFile,
    Method,
    lower,
    method_type,
    parameter_list,
    symbols_of,
)
from ifverifier.platform import Platform
from ifverifier.policy.names import conventional_class, splits
from ifverifier.policy.rules import FieldKey, MethodName
from ifverifier.policy.statements import Name
from ifverifier.program import ir
from ifverifier.program.access import ACC_BRIDGE, ACC_PRIVATE, ACC_STATIC
from ifverifier.program.actions import Operator
from ifverifier.program.names import CONSTRUCTOR, INITIALISER, package_of
from ifverifier.program.supertypes import Direct, search_order
from ifverifier.program.symbols import MethodSymbol
from ifverifier.program.types import PRIMITIVES, ValueType

INITIALISERS = (CONSTRUCTOR, INITIALISER)
_MAX_SPELLINGS = 32
_T = TypeVar("_T")


class Declared(NamedTuple):
    """A method, and the class that declares it."""

    owner: str
    name: str
    descriptor: str
    access: int

    @property
    def parameters(self) -> str:
        return parameter_list(method_type(self.descriptor).parameters)


class Lookup:
    def __init__(self, classes: Mapping[str, ClassFile], platform: Platform) -> None:
        self.classes = classes
        self.platform = platform
        # A policy may have thousands of statements, so none may cost a pass over a whole class.
        self._fields_named = cache(self._index_fields)
        self._methods_named = cache(self._index_methods)
        self._calls_named = cache(self._index_calls)
        self._constants = cache(self._find_constants)

    def knows(self, name: str) -> bool:
        return name in self.classes or self.platform.get(name) is not None

    def is_platform(self, name: str) -> bool:
        return name not in self.classes and self.platform.is_platform(name)

    @cached_property
    def packages(self) -> set[str]:
        return set(map(package_of, self.classes)) - {""}

    def lineage(self, name: str, *, for_field: bool = False) -> list[str]:
        """The class and its supertypes, known or not, in the order that the JVM searches them."""
        return search_order(name, self._direct, for_field=for_field)

    def _direct(self, name: str) -> Direct[str]:
        cls = self.classes.get(name) or self.platform.get(name)
        return (cls.super_name, cls.interfaces) if cls else (None, ())

    def unseen(self, owner: str) -> list[str]:
        """The supertypes that are neither at hand nor the platform's: they may declare anything."""
        return [
            name
            for name in self.lineage(owner)[1:]
            if name not in self.classes and not self.platform.is_platform(name)
        ]

    def fields(self, owner: str) -> Iterator[FieldKey]:
        for name in self.lineage(owner, for_field=True):
            if cls := self.classes.get(name):
                yield from ((name, field.name, field.descriptor) for field in cls.fields)

    def find_fields(self, owner: str, name: str) -> list[FieldKey]:
        """The fields of that name in the nearest class that has one. Obfuscators make several."""
        found = self._fields_named(owner).get(name, [])
        return [key for key in found if key[0] == found[0][0]]

    def _index_fields(self, owner: str) -> dict[str, list[FieldKey]]:
        return _by_name((key[1], key) for key in self.fields(owner))

    def is_constant(self, key: FieldKey) -> bool:
        return key[1:] in self._constants(key[0])

    def _find_constants(self, owner: str) -> set[tuple[str, str]]:
        return {
            (field.name, field.descriptor)
            for field in self.classes[owner].fields
            if field.is_constant
        }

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
        wanted, methods = name.parts[-1], self._methods_named(owner)
        if wanted == simple_name(owner) and wanted not in methods:
            wanted = CONSTRUCTOR
        found = [m for m in methods.get(wanted, ()) if self._fits(m, owner, name.types)]
        if not found or (name.types is None and self.is_platform(owner)):
            # A contract need not list every method, but a call proves that one exists.
            listed = {method.descriptor for method in found}
            found += [
                method
                for method in self._calls_named(owner).get(wanted, ())
                if method.descriptor not in listed and self._fits(method, owner, name.types)
            ]
        return found

    def _index_methods(self, owner: str) -> dict[str, list[Declared]]:
        return _by_name((method.name, method) for method in self.methods(owner))

    def _index_calls(self, owner: str) -> dict[str, list[Declared]]:
        """The methods that some code calls on `owner`."""
        called = set()
        for cls in self.classes.values():
            if not cls.mentions(owner):
                continue
            symbols = symbols_of(cls).of_kind(MethodSymbol)
            wanted = [each for each in symbols if each.owner.name == owner]
            calls = _calls(cls, cls.methods if wanted else ())
            static = {each.method for each in calls if each.dispatch is Operator.STATIC}
            for symbol in wanted:
                called.add(Declared(owner, *symbol.key, ACC_STATIC * (symbol in static)))
        return _by_name((method.name, method) for method in sorted(called))

    def super_calls(self, owner: str, name: str) -> Iterator[tuple[Declared, Declared]]:
        """Each method of a class or its supertypes that calls `super.name`, but for the overrides
        themselves; and what it calls."""
        for cls in (self.classes[each] for each in self.lineage(owner) if each in self.classes):
            for method in (each for each in cls.methods if each.name != name):
                for call in _calls(cls, [method]):
                    called = call.method
                    if call.dispatch is Operator.SPECIAL and called.name == name:
                        caller = Declared(cls.name, method.name, method.descriptor, method.access)
                        yield caller, Declared(called.owner.name, *called.key, 0)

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
        actual = method_type(method.descriptor).parameters
        return len(actual) == len(types) and all(
            declared in self._meanings(written, owner)
            for declared, written in zip(actual, types, strict=True)
        )

    def spellings(self, owner: str, types: Sequence[str] | None) -> list[str]:
        """Parameter lists that cover all that the types could mean; with too many, just ""."""
        choices = [self._meanings(written, owner) for written in types or ()]
        if types is None or prod(map(len, choices)) > _MAX_SPELLINGS:
            return [""]
        return list(map(parameter_list, product(*choices)))

    def likeliest(self, owner: str, types: Sequence[str] | None) -> str:
        """The one parameter list that the types conventionally mean."""
        if types is None:
            return ""
        return parameter_list(self._meanings(written, owner)[0] for written in types)

    def _meanings(self, written: str, owner: str) -> list[ValueType]:
        """What a parameter type could mean, the likeliest first.

        It does not depend on the classes at hand, so that `prove` and `load` read it alike.
        """
        base = written.replace("[]", "")
        dimensions = written.count("[]")
        if base in PRIMITIVES:
            return [ValueType(base, False, dimensions)]
        parts = base.split(".")
        nested = "$".join(parts)
        local = [package_of(owner) + nested, f"{owner}${nested}"]
        if len(parts) == 1:
            names = [*self.platform_names.get(base, ()), *local, base]
        elif self.platform.is_platform(conventional_class(parts)):
            names = [conventional_class(parts)]
        else:
            names = (local if base[0].isupper() else []) + splits(parts)
        return [ValueType(name, True, dimensions) for name in dict.fromkeys(names)]

    @cached_property
    def platform_names(self) -> dict[str, list[str]]:
        """The platform's classes, by their simple names."""
        return _by_name((simple_name(name), name) for name in sorted(self.platform.names()))

    @cached_property
    def class_names(self) -> dict[str, list[str]]:
        """The classes at hand, by their simple names."""
        return _by_name((simple_name(name), name) for name in sorted(self.classes))


def simple_name(class_name: str) -> str:
    return class_name.rpartition("/")[2].rpartition("$")[2]


def _by_name(items: Iterable[tuple[str, _T]]) -> dict[str, list[_T]]:
    index: dict[str, list[_T]] = {}
    for name, item in items:
        index.setdefault(name, []).append(item)
    return index


def _calls(cls: ClassFile, methods: Iterable[Method]) -> Iterator[ir.Invoke]:
    for method in methods:
        instructions = lower(cls, method.code).instructions if method.code else ()
        yield from (each for each in instructions if isinstance(each, ir.Invoke))


def _bridged(cls: ClassFile, method: MethodName) -> list[str]:
    """The other parameter lists to which the class's bridges pass the method's calls."""
    bridges = (
        each
        for each in cls.methods
        if each.access & ACC_BRIDGE and method.covers(each.name, each.descriptor)
    )
    passed = (
        parameter_list(call.method.type.parameters)
        for call in _calls(cls, bridges)
        if call.dispatch is not Operator.STATIC and call.method.name == method.name
    )
    return [each for each in passed if each != method.parameters]
