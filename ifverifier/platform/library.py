"""The platform as its contract files describe it. A class is compiled when first asked for."""

import re
from collections.abc import Iterable, Iterator
from copy import copy
from functools import cache
from pathlib import Path

from ifverifier.analyses.flow.signature import Group
from ifverifier.containers.classfile import field_descriptor
from ifverifier.errors import InputError
from ifverifier.platform.classes import (
    Declaration,
    Header,
    PlatformClass,
    PlatformMethod,
    parse_declarations,
    parse_header,
)
from ifverifier.platform.effects import Effect, compile_contract
from ifverifier.platform.statements import Statement, statements
from ifverifier.platform.traits import METHOD_TRAITS, Trait
from ifverifier.program.access import ACC_FINAL, ACC_STATIC
from ifverifier.program.names import OBJECT
from ifverifier.program.types import ValueType

SETS = ("core", "java", "javacard")
"""Each set is the files `SET-*.contract`. The others build on `core`."""

_EFFECT = re.compile(r"(\w+)(?:\(([\w, ]+)\))?\s*=(.*)", re.DOTALL)

_Key = tuple[str, str]


class Platform:
    """The classes whose code is not checked, and the contracts of those that have any."""

    def __init__(self, files: Iterable[tuple[str, str]]) -> None:
        """Takes the name and the text of each contract file."""
        self._effects: dict[str, Effect] = {}
        self._prefixes: dict[str, str] = {}
        self._blocks: dict[str, list[tuple[Header, Statement]]] = {}
        self._full_names: dict[str, str] = {}
        self._classes: dict[str, PlatformClass] = {}
        self._trait_statements: list[Statement] = []
        for origin, text in files:
            self._read(text, origin)
        self.traits: dict[_Key, Trait] = {}
        """By name and descriptor. A field's are under its type, with an empty name."""
        for statement in self._trait_statements:
            try:
                self._add_traits(*statement.text.split(maxsplit=2)[1:])
            except ValueError as cause:
                raise statement.error(cause) from None
        self.prefixes = tuple(sorted(self._prefixes, key=lambda each: (-len(each), each)))
        """Longest first. The first that matches counts."""
        self._starts = tuple(self._prefixes)
        self._outside: frozenset[str] = frozenset()

    def with_outside(self, packages: Iterable[str]) -> "Platform":
        """This platform and some more packages, none of whose methods has a contract."""
        wider = copy(self)
        wider._outside = self._outside.union(packages)
        return wider

    def is_platform(self, name: str) -> bool:
        return name.startswith(self._starts) or name[: name.rfind("/") + 1] in self._outside

    def is_reflective(self, name: str) -> bool:
        """Whether the methods of a class that have no contract can read any secret."""
        return self._kind(name) == "reflective"

    def is_keyed(self, name: str) -> bool:
        """Whether the methods of a class that have no contract can read a card's keys."""
        return self._kind(name) == "keyed"

    def has_trait(self, key: _Key, trait: Trait) -> bool:
        return key in self.traits and trait in self.traits[key]

    def is_key(self, name: str) -> bool:
        """Whether a class is one of the platform's types of key or PIN."""
        return self.has_trait(_array_of(name), Trait.KEY_ARRAY)

    def _kind(self, name: str) -> str | None:
        return next((self._prefixes[each] for each in self.prefixes if name.startswith(each)), None)

    def names(self) -> Iterable[str]:
        return self._blocks.keys()

    def get(self, name: str) -> PlatformClass | None:
        if name not in self._classes and name in self._blocks:
            self._classes[name] = self._compile(name)
        return self._classes.get(name)

    def _read(self, text: str, origin: str) -> None:
        package = ""
        for statement in statements(text, origin):
            word, _, rest = statement.text.partition(" ")
            try:
                if word == "package":
                    package = rest.strip().replace(".", "/") + "/"
                elif word == "effect":
                    self._add_effect(rest.strip())
                elif word == "trait":  # It may name classes that are declared later.
                    self._trait_statements.append(statement)
                elif word in ("platform", "reflective", "keyed"):
                    self._prefixes.update(dict.fromkeys(rest.split(), word))
                else:
                    self._add_classes(package, statement)
                    continue
                if statement.body.strip():
                    raise ValueError("only a class has members")
            except ValueError as cause:
                raise statement.error(cause) from None

    def _add_traits(self, word: str = "", text: str = "") -> None:
        if word == "key":
            names = [self._resolve(each.strip()) for each in text.split(",")]
            if unknown := [each for each in names if each not in self._blocks]:
                raise ValueError(f"{unknown[0].rpartition('/')[2]} is not declared")
            trait, keys = Trait.KEY_ARRAY, list(map(_array_of, names))
        elif word in METHOD_TRAITS:
            trait = METHOD_TRAITS[word]
            keys = [method.key for method in parse_declarations(text, self._resolve)]
        else:
            raise ValueError(f"expected {', '.join(METHOD_TRAITS)} or key after trait")
        for key in keys:
            self.traits[key] = self.traits.get(key, trait) | trait

    def _add_effect(self, text: str) -> None:
        match = _EFFECT.fullmatch(text)
        if match is None:
            raise ValueError("expected effect NAME = CLAUSES")
        if match[1] in self._effects:
            raise ValueError(f"the effect {match[1]} is defined twice")
        parameters = (match[2] or "").replace(",", " ").split()
        self._effects[match[1]] = Effect(tuple(parameters), match[3])

    def _add_classes(self, package: str, statement: Statement) -> None:
        header = parse_header(statement.text)
        for simple in header.names:
            if header.adds != (simple in self._full_names):
                raise ValueError(
                    f"{simple} is {'not declared' if header.adds else 'declared twice'}"
                )
            # A class whose simple name is taken is declared, and referred to, by its full name.
            full = self._resolve(simple) if "." in simple else package + simple
            name = self._full_names.setdefault(simple, full)
            self._blocks.setdefault(name, []).append((header, statement))

    def _resolve(self, name: str) -> str:
        if "." in name:
            return name.replace(".", "/")
        return self._full_names.get(name) or f"java/lang/{name}"

    def _compile(self, name: str) -> PlatformClass:
        header = self._blocks[name][0][0]
        methods: dict[_Key, PlatformMethod] = {}
        cls = PlatformClass(
            name,
            None if name == OBJECT else self._resolve(header.superclass),
            tuple(self._resolve(i) for h, _ in self._blocks[name] for i in h.interfaces),
            header.access,
            header.complete,
            methods,
        )
        inherited = {
            key: method
            for supertype in self._supertypes(cls)
            for key, method in supertype.methods.items()
            if method.group is not None or method.entry
        }
        for header, block in self._blocks[name]:
            for member in block.members():
                try:
                    for key, method in self._methods(cls, member.text, header.group, inherited):
                        if key in methods:
                            raise ValueError(f"{name}.{''.join(key)} has two contracts")
                        methods[key] = method
                except ValueError as cause:
                    raise member.error(cause) from None
        return cls

    def _supertypes(self, cls: PlatformClass) -> Iterator[PlatformClass]:
        for name in filter(None, (cls.super_name, *cls.interfaces)):
            supertype = self.get(name)
            if supertype is None:
                raise self._blocks[cls.name][0][1].error(f"the supertype {name} is not listed")
            yield from self._supertypes(supertype)
            yield supertype

    def _methods(
        self,
        cls: PlatformClass,
        text: str,
        default: Group | None,
        inherited: dict[_Key, PlatformMethod],
    ) -> Iterator[tuple[_Key, PlatformMethod]]:
        """An override is in the group of what it overrides, and is an entry if that is one."""
        left, equals, clauses = text.partition("=")
        if not equals:
            raise ValueError("expected METHODS = EFFECTS")
        for method in parse_declarations(
            left, lambda name: cls.name if name == "This" else self._resolve(name)
        ):
            static = bool(method.access & ACC_STATIC)
            parameters = (ValueType(cls.name, True),) * (not static) + method.type.parameters
            signature, group, entry, release = compile_contract(
                clauses, parameters, method.type.result, static, self._effects
            )
            if not _is_overridable(cls, method):
                group = None
            elif overridden := inherited.get(method.key):
                group, entry = overridden.group, entry or overridden.entry
            elif group is None:
                group = default
            yield method.key, PlatformMethod(method.access, signature, group, entry, release)


def _array_of(class_name: str) -> _Key:
    return "", field_descriptor(ValueType(class_name, True, 1))


def _is_overridable(cls: PlatformClass, method: Declaration) -> bool:
    closed = method.access & (ACC_STATIC | ACC_FINAL) or cls.access & ACC_FINAL
    return not closed and method.name != "<init>"


def platform(sets: Iterable[str] = SETS) -> Platform:
    """The platform that some sets of contracts describe, with `core` whether named or not."""
    wanted = {"core", *sets}
    if unknown := sorted(wanted.difference(SETS)):
        raise InputError(f"no set of contracts is named {unknown[0]}; there are {', '.join(SETS)}")
    return _load(tuple(name for name in SETS if name in wanted))


@cache
def _load(sets: tuple[str, ...]) -> Platform:
    folder = Path(__file__).parent
    paths = [path for name in sets for path in sorted(folder.glob(f"{name}-*.contract"))]
    return Platform((path.name, path.read_text(encoding="utf-8")) for path in paths)
