"""From an implementation's signature to that of a call which may run it."""

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.depth import depth_of
from ifverifier.analyses.flow.families import Family, FamilyKind
from ifverifier.analyses.flow.nodes import DATA, EX, FAULT, IO, STATIC, THROWN, R
from ifverifier.analyses.flow.rules.secrets import Secrets
from ifverifier.analyses.flow.signature import COPIES, FOLDED, HANDLES_SECRETS, Renaming, Signature
from ifverifier.certificate.format import Role, Type
from ifverifier.program.access import ACC_SYNCHRONIZED
from ifverifier.prover.link.graph import Contract, Implementation, Link, Wrapping


def adapted(
    link: Link, implementation: Implementation, signature: Signature, secrets: Secrets
) -> Signature:
    provider, domain, released, wrapping = implementation
    member = provider.member
    if member and member.access & ACC_SYNCHRONIZED and not member.is_static:
        signature = _on_receiver(signature)  # Rule [lock].
    if wrapping:
        signature = _as_lambda(signature, wrapping)
        # It casts and unboxes its arguments, which can fail.
        signature = signature.adding(FAULT, _arguments(signature, link, has_this=True))
    if link.group is not None:
        signature = signature.as_callback(link.group)
    signature = secrets.translated(signature, domain, link.domain)
    if domain is not None and domain != link.domain:  # Rule [code-sees].
        code = secrets.node(Family.of(domain, FamilyKind.CODE))
        signature = signature.adding(code, _arguments(signature, link, has_this=not link.is_static))
    return signature.released() if released else signature


def muted(signature: Signature) -> Signature:
    """Under RIFL, a released contract's outputs are not even seen to happen."""
    kept = (row for row in signature.rows if row[0] < 0 or row[1] or nodes.is_secret(row[0]))
    return signature._replace(rows=tuple(kept))


def finished(link: Link, joined: Signature) -> Signature:
    if not all(isinstance(each.provider, Contract) for each in link.implementations):
        # Rules [flat-copy] and [guard] are promises that only a contract can make.
        joined = joined._replace(flags=joined.flags & ~COPIES, guard=0)
    if link.roles & Role.SINK:  # Rule [sink]: all that it is given is output.
        seen = _arguments(joined, link, has_this=not link.is_static, with_secrets=True)
        joined = joined.adding(IO, seen)
    return _as_source(joined, link) if link.roles & Role.SOURCE else joined


def _arguments(signature: Signature, link: Link, has_this: bool, with_secrets: bool = False) -> int:
    """A value that holds the data of every argument."""
    kinds: list[Type | None] = [None] if has_this else []
    kinds += map(depth_of, link.type.parameters)
    value = 0
    for position, kind in enumerate(kinds):
        at = 0 if signature.flags & FOLDED else position
        value |= nodes.explicit(nodes.value_node(at))
        if kind is not Type.VALUE:
            value |= nodes.explicit(nodes.public_node(at))
        if with_secrets and kind is Type.DEEP:
            value |= nodes.explicit(nodes.secret_node(at))
    return value


def _on_receiver(signature: Signature) -> Signature:
    """Everything that it does depends on which object the receiver is."""
    receiver = nodes.implicit(nodes.value_node(0))
    return signature._replace(rows=tuple((row, value | receiver) for row, value in signature.rows))


def _as_lambda(signature: Signature, wrapping: Wrapping) -> Signature:
    """Rule [lambda]. What is captured is found in the lambda's object, which is parameter 0."""
    if wrapping.dispatches:
        signature = _on_receiver(signature)
    if signature.flags & FOLDED:
        renamed = signature._replace(flags=signature.flags & ~FOLDED).folded()
    else:
        renamed = signature.renamed(Renaming(wrapping.captured, wrapping.constructs))
    renamed = renamed.adding(FAULT, (renamed.row(R) or 0) & DATA)  # It may cast the result.
    if wrapping.constructs:
        renamed = renamed.adding(nodes.RESULT, 7 << 3 * nodes.RESULT)
    if wrapping.initialises:
        renamed = renamed.adding(STATIC, 0).adding(EX, 0).adding(THROWN, 7 << 3 * STATIC)
    return renamed


def _as_source(signature: Signature, link: Link) -> Signature:
    """Rule [source]: what it returns, and what it puts in its arguments, is secret."""
    arguments = _filled(signature, link)
    returns_object = depth_of(link.type.result) is not Type.VALUE
    for target, value in signature.rows:
        kept = (node for node, bits in nodes.entries(value) if bits & 4)
        is_returned = target == nodes.RESULT and returns_object
        filled = [node for node in kept if is_returned or node in arguments]
        gives = target == R or target in arguments or (target == FAULT and link.withdraws)
        for node in filled + [target] * gives:
            signature = signature.adding(node, nodes.explicit(nodes.IO_SECRET))
    return signature._replace(flags=signature.flags | HANDLES_SECRETS)


def _filled(signature: Signature, link: Link) -> range:
    """The nodes that a source fills if it writes them. The platform's own object only holds a
    position or a mode."""
    fills_this = link.fills_this and not link.is_static
    if not fills_this and all(depth_of(each) is Type.VALUE for each in link.type.parameters):
        return range(0)
    skips_this = not (fills_this or link.is_static or signature.flags & FOLDED)
    return range(nodes.public_node(skips_this), nodes.FIRST_FAMILY, 3)
