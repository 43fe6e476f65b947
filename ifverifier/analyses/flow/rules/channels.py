"""Finds the sources that would protect less than their statement says."""

from __future__ import annotations

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.analyses.flow.signature import OUTSIDE
from ifverifier.errors import InputError
from ifverifier.policy import MethodName
from ifverifier.policy.streams import READERS
from ifverifier.program.hierarchy import Member
from ifverifier.program.types import VOID
from ifverifier.prover.link.program import Program


def check_sources(flows: Flows) -> None:
    program = flows.program
    for name, where, methods in program.rules.stated_sources:
        members = [each for method in methods for each in _covered(program, method)]
        if members and not any(_marks(flows, member) for member in members):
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


def _marks(flows: Flows, member: Member) -> bool:
    provider = flows.program.providers.get(member)
    signature = flows.signatures[provider] if provider else member.contract
    if member.type.result != VOID or signature is None:
        return True
    skips_this = member.contract is not None and not member.is_static
    first = nodes.public_node(skips_this)
    return any(first <= target < nodes.FIRST_FAMILY for target, _ in signature.rows)


def refuse_wrappers(program: Program) -> None:
    """A platform class with no contract reads the stream that it is given, where no call shows."""
    everywhere = {each.owner for each in program.rules.sources}
    for body in program.bodies:
        named = everywhere | {each.method.owner for each in program.roles.sources_in(body.method)}
        calls = () if named.isdisjoint(READERS) else body.calls.values()
        for link in (call.link for call in calls if call.link):
            if not (link.named and link.resolved and link.resolved.contract == OUTSIDE):
                continue
            takes_stream = any(each.class_name in READERS for each in link.type.parameters)
            if takes_stream and link.named.name not in named:
                reason = f"{link.name} may read a source; name the methods that give what it read"
                program.refuse_method(body.method, reason)


def refuse_open_sources(flows: Flows) -> None:
    """The outside world would get the secret by calling the source. The checker finds a leak."""
    for member in flows.program.entries.platform_sources if flows.judge.is_open() else ():
        reason = "it is a source, and a platform method with no contract may call it"
        flows.program.refuse_method(member, reason)
