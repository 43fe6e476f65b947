"""What an entry's caller can reach through the objects that the entry gives it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ifverifier.containers.classfile import ClassFile, Field, Method, parameter_list
from ifverifier.containers.classfile.placeholders import Content, content_of
from ifverifier.policy.lookup import INITIALISERS, Lookup
from ifverifier.policy.rules import FieldKey, MethodName
from ifverifier.program.access import ACC_ABSTRACT, ACC_BRIDGE, ACC_PUBLIC, ACC_STATIC
from ifverifier.program.names import OBJECT, RUNTIME_EXCEPTION

_UNCHECKED = (RUNTIME_EXCEPTION, "java/lang/Error")
_CONTAINERS = {"java/lang/Iterable", "java/util/Iterator", "java/util/Map", "java/util/Optional"}


class Handed(NamedTuple):
    methods: list[MethodName]
    fields: list[FieldKey]


def handed_out(lookup: Lookup, entries: Iterable[MethodName]) -> Handed:
    """Rule [handed-out]. The public instance members of each class that the caller may get, and so
    on through them. It can cast what it gets, so subclasses count: for `Object`, all classes."""
    named: dict[str, dict[str, list[MethodName]]] = defaultdict(lambda: defaultdict(list))
    for entry in entries:
        named[entry.owner][entry.name].append(entry)
    waiting = [
        name
        for owner, by_name in named.items()
        for _, member in _members(lookup, owner)
        if any(entry.covers(member.name, member.descriptor) for entry in by_name[member.name])
        for name in (*_given(lookup, member), *_UNCHECKED)
    ]
    below: dict[str, list[str]] = defaultdict(list)
    for name in lookup.classes if waiting else ():
        for above in {*lookup.lineage(name), OBJECT}:
            below[above].append(name)
    handed, seen = Handed([], []), set()
    for name in waiting:
        if name in seen:
            continue
        seen.add(name)
        waiting += below[name]
        waiting += (held for cls in _lineage(lookup, name) for held in cls.classes_held())
        for cls, member in _members(lookup, name):
            if member.access & (ACC_PUBLIC | ACC_STATIC) != ACC_PUBLIC:
                continue
            if isinstance(member, Field):
                handed.fields.append((cls.name, member.name, member.descriptor))
            elif member.name in INITIALISERS:
                continue
            else:
                parameters = parameter_list(member.type.parameters)
                handed.methods.append(MethodName(name, member.name, parameters))
            waiting += _given(lookup, member)
    return handed


def _lineage(lookup: Lookup, name: str) -> Iterator[ClassFile]:
    return filter(None, map(lookup.classes.get, lookup.lineage(name)))


def _members(lookup: Lookup, owner: str) -> Iterator[tuple[ClassFile, Field | Method]]:
    for cls in _lineage(lookup, owner):
        yield from ((cls, field) for field in cls.fields)
        yield from ((cls, method) for method in cls.methods)


def _given(lookup: Lookup, member: Field | Method) -> list[str]:
    """In a field, a result or an exception; or in a container or a listener that is passed in."""
    if isinstance(member, Method) and member.access & ACC_BRIDGE:
        return []  # The method that it calls has the true types.
    names = member.classes_given()
    if not member.generic_type and any(_is_container(lookup, name) for name in names):
        names.append(OBJECT)
    if isinstance(member, Method):
        taken = member.classes_held() + [
            name
            for listener in member.classes_taken()
            for _, method in _members(lookup, listener)
            if isinstance(method, Method) and _awaits_override(method)
            for name in method.classes_taken()
        ]
        # An `Object[]`, or `equals(Object)`, is the usual way to take anything in.
        names += member.classes_thrown() + [name for name in taken if name != OBJECT]
    return names


def _awaits_override(method: Method) -> bool:
    is_empty = content_of(method) is Content.PLACEHOLDER and not method.access & ACC_STATIC
    return is_empty or bool(method.access & ACC_ABSTRACT)


def _is_container(lookup: Lookup, name: str) -> bool:
    return lookup.is_platform(name) and not _CONTAINERS.isdisjoint(lookup.lineage(name))
