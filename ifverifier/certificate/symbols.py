"""Symbols: how floors and books name the members of load files, which have no names."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from ifverifier.certificate.numbers import Cursor, encoded_names
from ifverifier.containers.cap import CapClass, Package, aids
from ifverifier.containers.cap.api import api_packages
from ifverifier.containers.cap.model import CapMethod
from ifverifier.containers.descriptors import has_parameters
from ifverifier.program.access import ACC_STATIC
from ifverifier.program.symbols import Key

SYMBOL_BYTES = 4
_EXTERNAL = 0x80


class SymbolKind(IntEnum):
    """A symbol's first byte. But for the last, these are the tags of a package's constants."""

    CLASS = 1
    FIELD = 2
    VIRTUAL = 3
    SUPER = 4
    STATIC_FIELD = 5
    STATIC_METHOD = 6
    ALIAS = 7
    """A supertype's virtual method, through which a call may reach the one that is meant."""


class Symbol(NamedTuple):
    aid: bytes
    place: bytes
    """Shaped like a constant of that package."""

    @property
    def kind(self) -> int:
        return self.place[0]

    @property
    def is_exported(self) -> bool:
        """If not, it means another member in the package's next build."""
        return self.place[1] >= _EXTERNAL

    def as_alias(self) -> "Symbol":
        return self._replace(place=bytes((SymbolKind.ALIAS,)) + self.place[1:])


NOTHING = Symbol(b"", bytes((SymbolKind.VIRTUAL, _EXTERNAL, 0, 0)))
"""No package has this. It is for where an empty list would mean "all"."""


def package_name(aid: bytes) -> str:
    """As the checker names a package, and its domain."""
    return f"{aids.spelt(aid)}/"


def encoded_list(symbols: Iterable[Symbol]) -> bytes:
    data = b"".join(encoded_names(package_name(aid)) + place for aid, place in symbols)
    return len(data).to_bytes(2) + data


def read_list(cursor: Cursor) -> list[Symbol]:
    """Raises IndexError or ValueError if it is malformed."""
    inner, symbols = Cursor(cursor.block()), []
    while inner.at < len(inner.data):
        symbols.append(Symbol(bytes.fromhex(inner.name()[:-1]), inner.take(SYMBOL_BYTES)))
    return symbols


class Naming:
    """Finds the symbols for a name, in some packages and in what the card has built in."""

    def __init__(self, packages: Iterable[Package]) -> None:
        self.packages = {each.aid: each for each in packages}
        self.classes = {n: c for each in self.packages.values() for n, c in each.classes.items()}
        self._members: dict[str, dict[Key, Symbol]] = {}
        self._direct = {n: (c.super_name, *c.interfaces) for n, c in self.classes.items()}
        for aid, package in self.packages.items():
            for (name, key), place in package.places.items():
                self._members.setdefault(name, {})[key] = Symbol(aid, place)
        vendors = (each for package in self.packages.values() for each in package.vendors)
        for exports in (*api_packages().values(), *vendors):
            for token, cls in exports.classes.items():
                self._direct[cls.name] = (cls.superclass, *cls.interfaces)
                tables = {
                    SymbolKind.FIELD: cls.instance_fields,
                    SymbolKind.VIRTUAL: cls.virtual_methods,
                    SymbolKind.STATIC_FIELD: cls.static_fields,
                    SymbolKind.STATIC_METHOD: cls.static_methods,
                }
                self._members[cls.name] = {
                    key: Symbol(exports.aid, bytes((kind, _EXTERNAL, token, at)))
                    for kind, table in tables.items()
                    for at, key in table.items()
                }

    def supertypes(self, name: str) -> list[str]:
        """Itself first."""
        found = [name]
        for each in found:
            found += (n for n in self._direct.get(each, ()) if n and n not in found)
        return found

    def fields(self, owner: str, name: str) -> dict[Key, Symbol]:
        """Those of that name in the nearest class that has any."""
        for each in self.supertypes(owner):
            members = self._members.get(each, {}).items()
            if found := {k: s for k, s in members if k[0] == name and s.kind in _FIELDS}:
                return found
        return {}

    def methods(self, owner: str, name: str, parameters: str = "") -> list[Symbol]:
        """As a call names them. A call of an inherited static method names the superclass."""
        found: dict[Key, Symbol] = {}
        for each in self.supertypes(owner):
            for key, symbol in self._members.get(each, {}).items():
                fits = symbol.kind not in _FIELDS and _covers(name, parameters, key)
                if fits and (each == owner or self._is_static(each, key)):
                    found.setdefault(key, symbol)
        return sorted(found.values())

    def bodies(self, owner: str, name: str = "", parameters: str = "") -> dict[Symbol, CapMethod]:
        """The methods that a class declares, by their positions, whichever tables they are in."""
        cls = self.classes.get(owner)
        return {
            _body(cls, each): each
            for each in (cls.methods if cls else ())
            if cls and _covers(name or each.name, parameters, (each.name, each.descriptor))
        }

    def platform_methods(self, name: str, parameters: str) -> list[Symbol]:
        """The virtual methods of that name, in whichever of the API's classes."""
        classes = (cls.name for each in api_packages().values() for cls in each.classes.values())
        found = (symbol for each in classes for symbol in self.methods(each, name, parameters))
        return sorted({each for each in found if each.kind == SymbolKind.VIRTUAL})

    def member(self, symbol: Symbol) -> tuple[str, Key]:
        """Its class and its key. If its package is not at hand, no member has these."""
        absent = f"{aids.name_of(symbol.aid)}/?", (f"?{symbol.place.hex()}", "")
        return self._by_symbol.get(symbol, absent)

    @cached_property
    def _by_symbol(self) -> dict[Symbol, tuple[str, Key]]:
        listed = self._members.items()
        found = {symbol: (name, key) for name, each in listed for key, symbol in each.items()}
        for cls in self.classes.values():
            found |= {_body(cls, m): (cls.name, (m.name, m.descriptor)) for m in cls.methods}
        return found

    def _is_static(self, owner: str, key: Key) -> bool:
        if owner in self.classes:
            return any(
                m.access & ACC_STATIC
                for m in self.bodies(owner, key[0]).values()
                if m.descriptor == key[1]
            )
        is_called_by_offset = self._members[owner][key].kind == SymbolKind.STATIC_METHOD
        return is_called_by_offset and not key[0].startswith("<")

    def pinned(self, symbols: Iterable[Symbol]) -> Iterator[Package]:
        """The packages for whose present build alone the symbols hold."""
        wanted = {each.aid for each in symbols if not each.is_exported}
        return (package for aid, package in self.packages.items() if aid in wanted)


_FIELDS = (SymbolKind.FIELD, SymbolKind.STATIC_FIELD)


def _covers(name: str, parameters: str, key: Key) -> bool:
    return key[0] == name and has_parameters(key[1], parameters)


def _body(cls: CapClass, method: CapMethod) -> Symbol:
    position = cls.package.position(cls.name, (method.name, method.descriptor))
    return Symbol(cls.package.aid, bytes((SymbolKind.STATIC_METHOD,)) + position.to_bytes(3))
