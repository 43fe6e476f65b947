"""The methods that an entry's caller can call on what the entry returns."""

import re
from collections.abc import Iterable, Iterator

from ifverifier.containers.classfile import ACC_PUBLIC, ACC_STATIC, Field, Method
from ifverifier.policy.program import INITIALISERS, Program
from ifverifier.policy.rules import MethodName

_class_names = re.compile(r"L([^;<]+)[;<]").findall


def handed_out(program: Program, entries: Iterable[MethodName]) -> Iterator[MethodName]:
    """The public methods of each class that a result's type names, as in `List<Token>`, and so on
    through their results and public fields."""
    waiting = [
        name
        for entry in entries
        for member in _members(program, entry.owner)
        if entry.covers(member.name, member.descriptor)
        for name in _given(member)
    ]
    seen = set()
    for name in waiting:
        if name in seen or name not in program.classes:
            continue
        seen.add(name)
        for member in _members(program, name):
            if (
                member.access & (ACC_PUBLIC | ACC_STATIC) != ACC_PUBLIC
                or member.name in INITIALISERS
            ):
                continue
            waiting += _given(member)
            if isinstance(member, Method):
                yield MethodName(name, member.name, member.descriptor.partition(")")[0] + ")")


def _members(program: Program, owner: str) -> Iterator[Field | Method]:
    for cls in filter(None, map(program.classes.get, program.lineage(owner))):
        yield from cls.fields
        yield from cls.methods


def _given(member: Field | Method) -> list[str]:
    """The classes in a field's type, or in a method's result, with their type arguments."""
    generic = (each.data for each in member.attributes if each.name == "Signature")
    types = [member.descriptor, *(member.pool.utf8(int.from_bytes(data)) for data in generic)]
    return [name for each in types for name in _class_names(each.rpartition(")")[2])]
