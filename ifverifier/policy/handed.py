"""The methods that an entry's caller can call on what the entry returns."""

from collections.abc import Iterable, Iterator

from ifverifier.containers.classfile import Field, Method, parameter_list
from ifverifier.policy.lookup import INITIALISERS, Lookup
from ifverifier.policy.rules import MethodName
from ifverifier.program.access import ACC_PUBLIC, ACC_STATIC


def handed_out(lookup: Lookup, entries: Iterable[MethodName]) -> Iterator[MethodName]:
    """Rule [handed-out]. The public methods of each class that a result's type names, as in
    `List<Token>`, and so on through their results and public fields."""
    waiting = [
        name
        for entry in entries
        for member in _members(lookup, entry.owner)
        if entry.covers(member.name, member.descriptor)
        for name in member.classes_given()
    ]
    seen = set()
    for name in waiting:
        if name in seen or name not in lookup.classes:
            continue
        seen.add(name)
        for member in _members(lookup, name):
            if (
                member.access & (ACC_PUBLIC | ACC_STATIC) != ACC_PUBLIC
                or member.name in INITIALISERS
            ):
                continue
            waiting += member.classes_given()
            if isinstance(member, Method):
                yield MethodName(name, member.name, parameter_list(member.type.parameters))


def _members(lookup: Lookup, owner: str) -> Iterator[Field | Method]:
    for cls in filter(None, map(lookup.classes.get, lookup.lineage(owner))):
        yield from cls.fields
        yield from cls.methods
