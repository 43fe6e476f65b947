"""A package that is linked, and its classes as the rest of the program sees them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar

from ifverifier.containers.model import Annotation, ClassFile, Code, Field, Method
from ifverifier.program.access import ACC_INTERFACE, ACC_STATIC
from ifverifier.program.names import THROWABLE
from ifverifier.program.symbols import ClassSymbol, FieldSymbol, Key, MethodSymbol, Symbol, Symbols

from . import aids
from .exports import Exports
from .methods import MethodInfo
from .notes import Local
from .outline import MethodOutline, Outline
from .unit import Source


@dataclass(eq=False)
class CapCode(Code):
    info: MethodInfo = field(repr=False)
    symbols: Mapping[int, Symbol] = field(repr=False)
    """What each instruction refers to, by its offset."""
    number_bits: int
    lines: tuple[tuple[int, int], ...] = field(repr=False)
    locals: tuple[Local, ...] = field(repr=False)
    lacks: str | None
    """Why it cannot be analysed, if a package that it calls is not at hand."""

    @property
    def numbers(self) -> int:
        return self.number_bits

    def line_at(self, offset: int) -> int | None:
        after = bisect_right(self.lines, offset, key=lambda row: row[0])
        return self.lines[after - 1][1] if after else None

    def local_name(self, slot: int, offset: int) -> str | None:
        live = (each for each in self.locals if each.start <= offset < each.end)
        return next((each.name for each in live if each.slot == slot), None)

    def start_of(self, offset: int) -> int:
        instructions = self.info.instructions
        after = bisect_right(instructions, offset, key=lambda each: each.offset)
        return instructions[after - 1].offset


@dataclass(eq=False)
class _Annotated:
    lent: tuple[Annotation, ...] = field(default=(), kw_only=True)
    """By the class file that it came from."""

    @property
    def annotations(self) -> tuple[Annotation, ...]:
        return self.lent


@dataclass(eq=False)
class CapField(_Annotated, Field):
    place: bytes | None
    """As a constant of its package would refer to it. None if the code has only its value."""
    initial: bytes | None = None
    """What the package gives a static field to start with: its bytes, or its array's."""

    @property
    def initial_number(self) -> int:
        return int.from_bytes(self.initial or b"", signed=True)

    @property
    def is_constant(self) -> bool:
        return self.place is None


@dataclass(eq=False)
class CapMethod(_Annotated, Method):
    code: CapCode | None
    outline: MethodOutline
    is_install: bool = False

    @property
    def arity(self) -> int:
        return self.outline.words + (not self.access & ACC_STATIC)

    @property
    def installs(self) -> bool:
        return self.is_install

    def classes_thrown(self) -> list[str]:
        """A CAP file has no `throws`, so it may be any."""
        return [THROWABLE]


@dataclass(eq=False)
class CapClass(ClassFile):
    fields: tuple[CapField, ...] = field(repr=False)
    methods: tuple[CapMethod, ...] = field(repr=False)
    package: Package = field(repr=False)
    symbols: Symbols = field(repr=False)
    """Those that its methods use. A class that is no constant's has a number below 0."""

    by_words: ClassVar[bool] = True

    @property
    def is_interface(self) -> bool:
        return bool(self.access & ACC_INTERFACE)

    @property
    def unit(self) -> Package:
        return self.package

    def mentions(self, text: str) -> bool:
        members: list[Field | Method] = [*self.fields, *self.methods]
        return text in self._names or any(text in a.type for m in members for a in m.annotations)

    @cached_property
    def _names(self) -> str:
        members: list[Field | Method | FieldSymbol | MethodSymbol] = [*self.fields, *self.methods]
        members += (each for each in self.symbols if isinstance(each, FieldSymbol | MethodSymbol))
        names = [self.name, self.super_name or "", *self.interfaces]
        names += (each.name for each in self.symbols.of_kind(ClassSymbol))
        return " ".join((*names, *(each.name + each.descriptor for each in members)))


@dataclass(eq=False)
class Package:
    """The unit of loading. A symbol's number is its constant's index plus one; the calls through
    interfaces, which have no constant of their own, follow."""

    source: Source = field(repr=False)
    name: str
    """With slashes, and none at the end."""
    load_file: bytes = field(repr=False)
    """What a checker is given."""
    certificate: bytes | None = field(repr=False)
    known: Mapping[bytes, str] = field(repr=False)
    """The name of each package that was read with it, by AID."""
    classes: dict[str, CapClass] = field(default_factory=dict, repr=False)
    members: list[tuple[CapClass, CapMethod]] = field(default_factory=list, repr=False)
    """In the outline's order."""
    symbols: dict[int, Symbol] = field(default_factory=dict, repr=False)
    calls: list[tuple[int, int]] = field(default_factory=list, repr=False)
    """The constant's index and the token of each call through an interface."""
    places: dict[tuple[str, Key], bytes] = field(default_factory=dict, repr=False)
    vendors: list[Exports] = field(default_factory=list, repr=False)
    """Its imports that are neither the API nor a CAP file at hand."""
    linked: list[Package] = field(default_factory=list, repr=False)
    """All that were read with it, and itself."""
    missing: list[bytes] = field(default_factory=list)
    """The AIDs of the `vendors` that no export file describes."""

    @property
    def aid(self) -> bytes:
        return self.source.structure.aid

    @property
    def origin(self) -> str:
        return self.source.origin

    @property
    def imports(self) -> list[bytes]:
        return [each.aid for each in self.source.structure.imports]

    @property
    def infos(self) -> Mapping[int, bytes]:
        return self.source.structure.components.infos

    @property
    def domain(self) -> str:
        """As a certificate names it."""
        return f"{aids.spelt(self.aid)}/"

    def spelt_domain(self, package: str) -> str | None:
        """A package's domain as a certificate names it. None if its AID is not known."""
        name = package.removesuffix("/")
        aid = aids.aid_of(name) or next((a for a, n in self.known.items() if n == name), None)
        return f"{aids.spelt(aid)}/" if aid and package.endswith("/") else None

    def named_domain(self, spelt: str) -> str:
        """The inverse of `spelt_domain`. Raises ValueError if that gives no such text."""
        aid = bytes.fromhex(spelt.removesuffix("/"))
        return f"{self.known.get(aid) or aids.name_of(aid)}/"

    def symbol(self, class_name: str, key: Key) -> bytes | None:
        """How a floor or a book names a member: four bytes, shaped like a constant. What is
        exported has that form, which a new build keeps. A virtual method may be inherited."""
        return self.places.get((class_name, key))

    def position(self, class_name: str, key: Key) -> int:
        """Of a method, in the outline."""
        return self._positions[class_name, key]

    def positions(self, class_name: str) -> list[int]:
        """Those of a class's methods, in its order."""
        methods = self.classes[class_name].methods
        return [self._positions[class_name, (each.name, each.descriptor)] for each in methods]

    def outline(self, labelled: Iterable[CapField]) -> Outline:
        faces = (cls for cls in self.classes.values() if cls.is_interface)
        return Outline(
            [method.outline for _, method in self.members],
            self.calls,
            [each.place for each in labelled if each.place],
            [len(cls.methods) for cls in faces],
        )

    def whole(self, labelled: Iterable[CapField]) -> CapClass:
        """As one class, which is how its certificate speaks of it."""
        methods = tuple(method for _, method in self.members)
        first = next(iter(self.classes.values()))
        return replace(
            first, fields=tuple(labelled), methods=methods, symbols=Symbols(self.symbols)
        )

    def outlined(self) -> CapClass:
        """The `whole` that its certificate outlines. Raises ValueError if that is another's."""
        outline = self.source.outline
        fields = {each.place: each for cls in self.classes.values() for each in cls.fields}
        if not outline or len(outline.methods) != len(self.members) or outline.calls != self.calls:
            raise ValueError("the outline does not fit")
        # A static field that no code uses has no name, if no Descriptor component lists it.
        return self.whole(fields.get(at) or CapField(0, "", "S", at) for at in outline.fields)

    @cached_property
    def _positions(self) -> dict[tuple[str, Key], int]:
        numbered = enumerate(self.members)
        return {(cls.name, (each.name, each.descriptor)): at for at, (cls, each) in numbered}


def packages_of(classes: Iterable[ClassFile]) -> list[Package]:
    """Each after those that it imports, and otherwise in the order given."""
    packages = dict.fromkeys(each.package for each in classes if isinstance(each, CapClass))
    ordered: dict[Package, None] = {}

    def add(package: Package, above: tuple[Package, ...]) -> None:
        for each in packages:
            if each.aid in package.imports and each not in (*ordered, *above):
                add(each, (*above, package))
        ordered[package] = None

    for package in packages:
        add(package, ())
    return list(ordered)
