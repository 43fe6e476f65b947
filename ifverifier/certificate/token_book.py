"""A book as load files carry it: each entry has lists of symbols in place of its names."""

import struct
from collections.abc import Iterator
from dataclasses import replace

from ifverifier.certificate.book import ENTRY, Book, Compare, Does, Entry, On
from ifverifier.certificate.numbers import Cursor, encoded_names
from ifverifier.certificate.symbols import (
    NOTHING,
    Naming,
    Symbol,
    SymbolKind,
    encoded_list,
    read_list,
)
from ifverifier.containers.descriptors import field_type, method_type, parameter_list
from ifverifier.program.symbols import Key

_HEAD = struct.Struct(">HHB")
_EMPTY = encoded_names("")


def by_tokens(book: Book, naming: Naming) -> Book:
    """Its bytes depend only on the packages that it names, so a prover and a floor agree."""
    classes = book.classes
    data = _HEAD.pack(book.start, book.killable, len(classes)) + _EMPTY * len(classes)
    for each in book.entries:
        index = classes.index(each.cls) if each.cls else 0
        members, callers = _members(each, classes, naming), _callers(each, naming)
        data += ENTRY.pack(each.on, each.does, index, each.test, *_numbers(each, naming))
        data += encoded_list(members) + _EMPTY + encoded_list(callers) + _EMPTY * 2
    return replace(book, tokens=data)


def symbols_in(data: bytes) -> Iterator[Symbol]:
    for _, members, callers in _rows(data):
        yield from (*members, *callers)


def decoded(data: bytes, naming: Naming) -> Book:
    """With the names that the packages have here. Raises IndexError or ValueError."""
    start, _, count = _HEAD.unpack(Cursor(data).take(_HEAD.size))
    classes, entries = [f"?{index}" for index in range(count)], []
    for (on, does, index, test, *numbers, value), members, callers in _rows(data):
        mask, places, number = numbers
        cls, member, parameters = "", "", ""
        if on <= On.WRITE:
            own = [each for each in members if each.kind != SymbolKind.ALIAS] or [NOTHING]
            named = list(map(naming.member, own))
            cls = classes[index] = named[0][0]
            keys = [key for owner, key in named if owner == cls]
            member, parameters = keys[0][0], _parameters(keys) if on == On.CALL else ""
        head = Entry(On(on), Does(does), mask, places, number, Compare(test), value)
        within = _within(callers, naming)
        entries.append(head._replace(cls=cls, member=member, parameters=parameters, within=within))
    return Book(tuple(entries), start, tokens=data, order=tuple(classes))


def _rows(data: bytes) -> Iterator[tuple[tuple[int, ...], list[Symbol], list[Symbol]]]:
    cursor = Cursor(data, _HEAD.size - 1)
    for _ in range(cursor.byte()):
        cursor.block()
    while cursor.at < len(data):
        fixed = ENTRY.unpack(cursor.take(ENTRY.size))
        members, _, callers, *_ = (read_list(cursor) for _ in range(5))
        yield fixed, members, callers


def _numbers(entry: Entry, naming: Naming) -> tuple[int, int, int, int]:
    """No instruction stores what a static field starts with. To read that, the checker must be
    told whether a constant has one byte or two."""
    number = entry.number
    if entry.does is Does.KEEPS_CONSTANT:
        types = {field_type(each).element for _, each in naming.fields(entry.cls, entry.member)}
        number = 1 if types & {"byte", "boolean"} else 2
    return entry.mask, entry.places, number, entry.value


def _members(entry: Entry, named: list[str], naming: Naming) -> list[Symbol]:
    if entry.on > On.WRITE:
        return []
    if entry.on is not On.CALL:
        return sorted(naming.fields(entry.cls, entry.member).values())
    own = naming.methods(entry.cls, entry.member, entry.parameters)
    packages = {naming.classes[each].package for each in named if each in naming.classes}
    lineages = (naming.supertypes(name) for each in packages for name in each.classes)
    related = {name for each in lineages if entry.cls in each for name in each}
    below, aliases = list[Symbol](), list[Symbol]()
    for name in sorted(related - {entry.cls}):
        found = naming.methods(name, entry.member, entry.parameters)
        virtual = [each for each in found if each.kind == SymbolKind.VIRTUAL]
        # A load file does not say which of an interface's tokens stand for inherited methods.
        if entry.cls not in naming.supertypes(name):
            aliases += map(Symbol.as_alias, virtual)
        elif name in naming.classes and naming.classes[name].is_interface:
            below += virtual
    return [*own, *sorted(below), *sorted(aliases)]


def _callers(entry: Entry, naming: Naming) -> list[Symbol]:
    cls, name, parameters = entry.within
    if not (cls or name):
        return []
    if cls:
        return sorted(naming.bodies(cls, name, parameters)) or [NOTHING]
    return naming.platform_methods(name, parameters) or [NOTHING]


def _within(callers: list[Symbol], naming: Naming) -> tuple[str, str, str]:
    if not callers:
        return "", "", ""
    named = list(map(naming.member, callers))
    cls, keys = named[0][0], [key for _, key in named]
    if len({name for name, _ in keys}) > 1:
        return cls, "", ""
    return cls * (callers[0].kind != SymbolKind.VIRTUAL), keys[0][0], _parameters(keys)


def _parameters(keys: list[Key]) -> str:
    """A rule names one overload, or all."""
    lists = {
        parameter_list(method_type(descriptor).parameters) for _, descriptor in keys if descriptor
    }
    return lists.pop() if len(lists) == 1 else ""
