"""Finds the sources that would protect less than their statement says."""

from __future__ import annotations

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.signature import OUTSIDE
from ifverifier.containers.classfile import ACC_STATIC, parameters, returns
from ifverifier.errors import InputError
from ifverifier.policy import MethodName
from ifverifier.policy.streams import READERS
from ifverifier.program.hierarchy import Member
from ifverifier.prover.link.program import Program


def check_sources(program: Program) -> None:
    for name, where, methods in program.rules.stated_sources:
        members = [each for method in methods for each in _covered(program, method)]
        if members and not any(_marks(program, member) for member in members):
            raise InputError(
                f"{where}: the source {name} makes nothing secret: it returns nothing, and fills "
                "no argument and no field of its own object; label what it writes instead"
            )


def _covered(program: Program, name: MethodName) -> list[Member]:
    """The methods at hand that a name covers, with their overrides."""
    named = next((cls for cls in program.classes if cls.name == name.owner), None)
    if named is None and program.hierarchy.is_platform(name.owner):
        named = program.hierarchy.find(name.owner)
    related = (*named.supertypes, *named.subtypes) if named else ()
    return [m for cls in related for key, m in cls.methods.items() if name.covers(*key)]


def _marks(program: Program, member: Member) -> bool:
    provider = program.providers.get(member)
    signature = provider.signature if provider else member.contract
    if returns(member.descriptor) != "V" or signature is None:
        return True
    skips_this = member.contract is not None and not member.access & ACC_STATIC
    first = nodes.public_node(skips_this)
    return any(first <= target < nodes.FIRST_FAMILY for target, _ in signature.rows)


def refuse_wrappers(program: Program) -> None:
    """A platform class with no contract reads the stream that it is given, where no call shows."""
    streams = {f"L{name};" for name in READERS}
    named = {each.owner for each in program.rules.sources}
    for body in () if named.isdisjoint(READERS) else program.bodies:
        for link in (call.link for call in body.calls.values() if call.link):
            is_unknown = link.resolved.contract == OUTSIDE and link.named.name not in named
            if is_unknown and not streams.isdisjoint(parameters(link.descriptor)):
                reason = f"{link.name} may read a source; name the methods that give what it read"
                program.refuse(body.method.owner.name, body.method.name, reason)
