"""Gathers a solved class's certificate."""

from __future__ import annotations

from ifverifier.analyses.flow import section
from ifverifier.analyses.flow.section.model import Assumption, Certificate, MethodCertificate
from ifverifier.analyses.flow.signature import Signature
from ifverifier.certificate.format import Bounds, Init
from ifverifier.containers.classfile import Tag
from ifverifier.program.hierarchy import Class, Member
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.constants import Constants
from ifverifier.prover.link.links import Link
from ifverifier.prover.link.program import Program


def certificate_of(program: Program, cls: Class) -> Certificate:
    constants, domains = program.constants[cls], program.domains
    pool = constants.pool
    return Certificate(
        program.rules.level,
        program.entries.all_public,
        domains.is_strict(cls),
        constants.domain,
        domains.families,
        [domains.label(cls, key, constants.domain) for key in cls.fields],
        [_method(program, member) for member in cls.methods.values()],
        {index: init for index, init in constants.initialisers.items() if init is Init.INERT},
        {at: constants.label(at)[1] for at in range(len(pool)) if pool.tag(at) == Tag.FIELD},
        {index: _assumption(constants, index, link) for index, link in constants.links.items()},
        {group: link.signature for group, link in program.callbacks.get(cls, {}).items()},
        program.roles.named_only,
        constants.keeps_this,
    )


def annotated(program: Program, bounds: Bounds) -> dict[str, bytes]:
    for body in program.bodies:
        if cause := _misfit(body, bounds):
            program.refuse(body.method.owner.name, body.method.name, cause)
    classes = {}
    for cls in program.inputs if not program.refusals else ():
        assert cls.file is not None
        try:
            if len(cls.supertypes) > bounds.supertypes:
                raise section.TooLarge(f"it has over {bounds.supertypes - 1} supertypes")
            classes[cls.name] = section.annotate(cls.file, certificate_of(program, cls))
        except section.TooLarge as cause:
            program.refuse(cls.name, None, str(cause))
    return {} if program.refusals else classes


def _misfit(body: Body, bounds: Bounds) -> str | None:
    code, proof = body.code, body.proof
    depth = max(map(len, (*proof.branches.values(), *(f.regions for f in proof.frames))), default=0)
    for what, count, most in (
        ("locals and stack slots", code.max_locals + code.max_stack, bounds.slots),
        ("exception handlers", len(code.handlers), bounds.handlers),
        ("regions open at once", depth, bounds.regions),
        ("nodes", 8 + 3 * body.arity + len(proof.private_rows), bounds.nodes),
    ):
        if count > most:
            return f"it has {count} {what}, and the target allows {most}"
    return None


def _method(program: Program, member: Member) -> MethodCertificate:
    provider = program.services.get(member) or program.providers.get(member)
    own = MethodCertificate(
        provider.signature if provider else Signature(), program.entries.roles[member]
    )
    own.ports = program.roles.ports(member)
    if isinstance(provider, Body):
        own.proof, links = provider.proof, provider.constants.links
        own.assumptions = {
            key: Assumption(link.mode, link.signature, link.released)
            for key, link in provider.own_links.items()
            if links.get(key[0]) is not link
        }
    return own


def _assumption(constants: Constants, index: int, link: Link) -> Assumption:
    """A contract is looked up, not copied, wherever its class is sure to be loaded."""
    pool = constants.pool
    is_contract = link.resolved.contract == link.signature and not link.released
    if pool.tag(index) == Tag.INVOKE_DYNAMIC:
        is_loaded = index not in constants.lambdas
    else:
        named = constants.program.hierarchy.find(pool.member(index).owner)
        is_loaded = named.file is None or named in constants.cls.supertypes
    signature = None if is_contract and is_loaded else link.signature
    return Assumption(link.mode, signature, constants.lambdas.get(index, link.released))
