"""Gathers the flow section of a solved class."""

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.rules.method import MethodFacts
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.analyses.flow.section.model import Assumption, Certificate, MethodCertificate
from ifverifier.analyses.flow.signature import KEY_READER, Signature
from ifverifier.certificate.format import Bounds, Init, Mode
from ifverifier.program.hierarchy import Class, Member
from ifverifier.program.symbols import MethodSymbol
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.references import References


def section_of(flows: Flows, cls: Class) -> Certificate:
    program, secrets = flows.program, flows.secrets
    references = program.references[cls]
    domain, initialisers = references.domain, references.initialisers
    return Certificate(
        level=program.rules.level,
        all_public=program.entries.all_public,
        strict=program.domains.is_strict(cls),
        domain=domain,
        families=secrets.families,
        labels=[secrets.label(cls, key, domain) for key in cls.fields],
        methods=[_method(flows, member) for member in cls.methods.values()],
        initialisers={at: init for at, init in initialisers.items() if init is Init.INERT},
        fields={
            at: secrets.label(use.declaring, use.symbol.key, domain)
            for at, use in sorted(references.fields.items())
        },
        assumptions={at: _assumption(flows, references, at) for at in references.links},
        callbacks={
            group: flows.signatures[link] for group, link in flows.callees.used.get(cls, {}).items()
        },
        named_only=program.roles.named_only,
        keeps_this=cls not in flows.overwrite_this,
        walled=program.domains.is_walled(cls) and program.entries.are_a_cards,
    )


def excess(method: MethodFacts, bounds: Bounds) -> str | None:
    """Which of a checker's bounds a method's proof passes, if any."""
    routine, proof = method.body.routine, method.proof
    depth = max(map(len, (*proof.branches.values(), *(f.regions for f in proof.frames))), default=0)
    for what, count, most in (
        ("locals and stack slots", routine.max_locals + routine.max_stack, bounds.slots),
        ("exception handlers", len(routine.handlers), bounds.handlers),
        ("regions open at once", depth, bounds.regions),
        ("nodes", nodes.value_node(method.arity) + len(proof.private_rows), bounds.nodes),
    ):
        if count > most:
            return f"it has {count} {what}, and the target allows {most}"
    return None


def _method(flows: Flows, member: Member) -> MethodCertificate:
    program = flows.program
    provider = program.services.get(member) or program.providers.get(member)
    signature = flows.signatures[provider] if provider else Signature()
    own = MethodCertificate(signature, program.entries.roles[member])
    own.ports = program.roles.ports(member)
    if isinstance(provider, Body):
        own.proof, shared = flows.methods[provider].proof, program.references[member.owner].links
        own.assumptions = {
            key: Assumption(link.mode, flows.signatures[link], link.released)
            for key, link in provider.links.items()
            if shared.get(key[0]) is not link
        }
        own.sites = {
            offset: Assumption(link.mode, flows.signatures[link], link.released)
            for offset, link in provider.sites.items()
        }
        own.sites |= dict.fromkeys(provider.released_reads, Assumption(Mode.EXACT, None, True))
    return own


def _assumption(flows: Flows, references: References, number: int) -> Assumption:
    """A contract is looked up, not copied, wherever its class is sure to be loaded."""
    cls, link = references.cls, references.links[number]
    assert link.named is not None and link.resolved is not None
    is_contract = link.resolved.contract == flows.signatures[link] and not link.released
    # The checker sees no stubs, so it may look up the ordinary outside world in its place.
    is_contract &= link.resolved.contract != KEY_READER
    if isinstance(cls.symbols().by_number[number], MethodSymbol):
        is_loaded = link.named.file is None or link.named in cls.supertypes
    else:
        is_loaded = number not in references.lambdas
    signature = None if is_contract and is_loaded else flows.signatures[link]
    return Assumption(link.mode, signature, references.lambdas.get(number, link.released))
