"""Links: what a call may run, and the signature that covers all of it.

This is the prover's side of native/src/compare.c: each link's signature is the least that the
checker will find to cover every one of its sources.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.families import Family, FamilyKind
from ifverifier.analyses.flow.nodes import DATA, EX, FAULT, IO, STATIC, THROWN, R
from ifverifier.analyses.flow.signature import (
    BOTTOM,
    COPIES,
    FOLDED,
    HANDLES_SECRETS,
    Renaming,
    Signature,
)
from ifverifier.certificate.format import Mode, Role, Type
from ifverifier.containers.classfile import ACC_STATIC, ACC_SYNCHRONIZED, parameters, returns
from ifverifier.images.records import Name
from ifverifier.program.hierarchy import Class, Member
from ifverifier.prover.link.domains import Domains

CALLBACK_DESCRIPTOR = Name.VALUE_OF_TYPE.value


def type_of(descriptor: str) -> Type:
    if descriptor[0] == "L":
        return Type.VALUE if descriptor == "Ljava/lang/String;" else Type.DEEP
    if descriptor[0] == "[":
        return Type.FLAT if len(descriptor) == 2 else Type.DEEP
    return Type.VALUE


@dataclass(eq=False)
class Provider:
    """Anything that has a signature. While the program is being solved, it may grow."""

    signature: Signature = BOTTOM
    member: Member | None = None
    users: dict[Provider, None] = field(default_factory=dict, repr=False)


class Lambda(NamedTuple):
    captured: int
    constructs: bool
    dispatches: bool
    initialises: bool


class Source(NamedTuple):
    provider: Provider
    domain: str | None = None
    """That the provider's code runs in."""
    released: bool = False
    made_by: Lambda | None = None


def _arguments(signature: Signature, descriptor: str, is_static: bool, secrets: bool) -> int:
    types: list[Type | None] = [] if is_static else [None]
    types += map(type_of, parameters(descriptor))
    value = 0
    for position, kind in enumerate(types):
        at = 0 if signature.flags & FOLDED else position
        value |= nodes.explicit(nodes.value_node(at))
        if kind is not Type.VALUE:
            value |= nodes.explicit(nodes.public_node(at))
        if secrets and kind is Type.DEEP:
            value |= nodes.explicit(nodes.secret_node(at))
    return value


def _on_receiver(signature: Signature) -> Signature:
    receiver = nodes.implicit(nodes.value_node(0))
    return signature._replace(rows=tuple((row, value | receiver) for row, value in signature.rows))


def _as_lambda(signature: Signature, made: Lambda) -> Signature:
    if made.dispatches:
        signature = _on_receiver(signature)
    if signature.flags & FOLDED:
        renamed = signature._replace(flags=signature.flags & ~FOLDED).folded()
    else:
        renamed = signature.renamed(Renaming(made.captured, made.constructs))
    renamed = renamed.adding(FAULT, (renamed.row(R) or 0) & DATA)
    if made.constructs:
        renamed = renamed.adding(nodes.RESULT, 7 << 3 * nodes.RESULT)
    if made.initialises:
        renamed = renamed.adding(STATIC, 0).adding(EX, 0).adding(THROWN, 7 << 3 * STATIC)
    return renamed


@dataclass(eq=False)
class Link(Provider):
    name: str = ""
    descriptor: str = CALLBACK_DESCRIPTOR
    mode: Mode = Mode.VIRTUAL
    is_static: bool = False
    group: int | None = None
    """Set if it stands for the overrides that the platform calls back."""
    domain: str | None = None
    """Of the caller."""
    released: bool = False
    mutes: bool = False
    """Under RIFL, a released contract's outputs are not even seen to happen."""
    roles: int = 0
    withdraws: bool = False
    """It is a source in place of a built-in release, so whether it fails is secret too."""
    fills_this: bool = False
    """It is a source, and the program's own code, which may put the secret in its object."""
    named: Class = field(init=False, repr=False)
    resolved: Member = field(init=False, repr=False)
    """The first method that the reference itself resolves to."""
    sources: list[Source] = field(default_factory=list, repr=False)
    origins: dict[Source, Class] = field(default_factory=dict, repr=False)
    """For each source, a class that declares it, inherits it or makes a lambda of it."""
    _seen: dict[int, Signature] = field(default_factory=dict, repr=False)

    def adapted(self, source: Source, signature: Signature, domains: Domains) -> Signature:
        """A source's signature in the terms of the call."""
        member = source.provider.member
        if member and member.access & (ACC_SYNCHRONIZED | ACC_STATIC) == ACC_SYNCHRONIZED:
            signature = _on_receiver(signature)
        if source.made_by:
            signature = _as_lambda(signature, source.made_by)
            signature = signature.adding(
                FAULT, _arguments(signature, self.descriptor, False, False)
            )
        if self.group is not None:
            signature = signature.as_callback(self.group)
        signature = domains.translated(signature, source.domain, self.domain)
        if source.domain is not None and source.domain != self.domain:
            code = domains.node(Family.of(source.domain, FamilyKind.CODE))
            seen = _arguments(signature, self.descriptor, self.is_static, False)
            signature = signature.adding(code, seen)
        if not source.released:
            return signature
        signature = signature.released()
        if self.mutes and member and member.contract:
            kept = (
                row for row in signature.rows if row[0] < 0 or row[1] or nodes.is_secret(row[0])
            )
            return signature._replace(rows=tuple(kept))
        return signature

    def update(self, domains: Domains) -> Signature:
        joined, only_contracts = self.signature, True
        for position, source in enumerate(self.sources):
            signature, member = source.provider.signature, source.provider.member
            only_contracts &= bool(member and member.contract and not source.made_by)
            if self._seen.get(position) is not signature:
                self._seen[position] = signature
                joined = joined.join(self.adapted(source, signature, domains))
        if not only_contracts:
            joined = joined._replace(flags=joined.flags & ~COPIES, guard=0)
        return self._with_roles(joined) if self.roles else joined

    def _filled(self, signature: Signature) -> range:
        """The nodes that a source fills if it writes them. The platform's own object only holds a
        position or a mode."""
        fills_this = self.fills_this and not self.is_static
        if not fills_this and all(type_of(p) is Type.VALUE for p in parameters(self.descriptor)):
            return range(0)
        skips_this = not (fills_this or self.is_static or signature.flags & FOLDED)
        return range(nodes.public_node(skips_this), nodes.FIRST_FAMILY, 3)

    def _with_roles(self, signature: Signature) -> Signature:
        if self.roles & Role.SINK:
            seen = _arguments(signature, self.descriptor, self.is_static, True)
            signature = signature.adding(IO, seen)
        if self.roles & Role.SOURCE:
            arguments = self._filled(signature)
            returns_object = type_of(returns(self.descriptor)) is not Type.VALUE
            for target, value in signature.rows:
                kept = (node for node, bits in nodes.entries(value) if bits & 4)
                is_returned = target == nodes.RESULT and returns_object
                filled = [node for node in kept if is_returned or node in arguments]
                gives = target == R or target in arguments or (target == FAULT and self.withdraws)
                for node in filled + [target] * gives:
                    signature = signature.adding(node, nodes.explicit(nodes.IO_SECRET))
            signature = signature._replace(flags=signature.flags | HANDLES_SECRETS)
        return signature
