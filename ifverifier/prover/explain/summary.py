"""What a verdict covers and rests on: entries, secrets, releases, and what was not judged."""

from __future__ import annotations

from collections.abc import Iterator

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.analyses.flow.signature import HANDLES_SECRETS
from ifverifier.containers.classfile import field_type
from ifverifier.program.access import ACC_PUBLIC
from ifverifier.program.flags import Is
from ifverifier.program.names import java_name
from ifverifier.program.refusal import Unresolved
from ifverifier.prover.explain.access import stated_rules
from ifverifier.prover.explain.holes import Holes
from ifverifier.prover.explain.wording import field_name, line_name
from ifverifier.prover.findings import Analysis, Secret
from ifverifier.prover.infer.exposure import exposed_arrays
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.entries import Entry, Manner
from ifverifier.prover.link.program import Program


def summarise(flows: Flows, holes: Holes, analysis: Analysis) -> None:
    program = flows.program
    rules, inputs = program.rules, set(program.inputs)
    analysis.entries = sorted({str(each) for each in program.entries.named if each.owner in inputs})
    analysis.uncontracted = sorted(program.linker.uncontracted)
    analysis.secrets = [
        Secret(field_name(key), "policy" if key in rules.labels else "inferred")
        for key in sorted(flows.labels)
    ]
    analysis.secrets += (Secret(str(each), "source") for each in rules.sources)
    at_calls = (each for each in rules.site_sources if each.method.owner)
    analysis.secrets += dict.fromkeys(
        Secret(f"{method} in {within}" + f" at {at}" * bool(at), "source")
        for method, within, at, _ in at_calls
    )
    analysis.secrets += (Secret(name, "material") for name in sorted(set(_drawn(holes))))
    analysis.rules = stated_rules(rules.books)
    analysis.trusted = list(rules.trusted)
    contracts = sorted(program.linker.contracts, key=str)
    giving = (
        str(each) for each in contracts if each.contract and each.contract.flags & HANDLES_SECRETS
    )
    analysis.secrets += (Secret(name, "platform") for name in dict.fromkeys(giving))

    bodies = [body for body in program.bodies if body.method.owner in inputs]
    reached = [entry.provider for entry in flows.judge.judged()]
    seen = set(reached)
    for provider in reached:
        fresh = [each for each in program.needs(provider) if each not in seen]
        seen.update(fresh)
        reached += fresh
    analysis.unreached = sorted(str(body.method) for body in bodies if body not in seen)
    analysis.would_leak = sorted(
        {str(body.method) for body in bodies if body not in seen and _would_leak(flows, body)}
    )
    analysis.exposed = [field_name(key) for key in exposed_arrays(flows, reached)]
    analysis.applets = sorted(
        java_name(cls.name) for cls in inputs if cls.flags & (Is.APPLET | Is.ABSTRACT) == Is.APPLET
    )
    _name_keys(flows, analysis)
    analysis.methods = sum(len(cls.methods) for cls in inputs)
    methods = [flows.methods[body] for body in bodies]
    analysis.class_iterations = max((each.solved for each in methods), default=0)
    instructions = sum(len(body.routine.instructions) for body in bodies)
    analysis.bytecode_iterations = sum(each.steps for each in methods) / (instructions or 1)


def _drawn(holes: Holes) -> Iterator[str]:
    """The calls that were taken for sources, since their output becomes a key."""
    for (body, offset), material in holes.material.items():
        link = call.link if (call := body.calls.get(offset)) else None
        if material.is_source and not (link and link.released):
            setter = line_name(material.setter, body)
            name = link.name if link else "a single number"
            yield f"{name} at {line_name((body, offset))}, a key from {setter}"


def _would_leak(flows: Flows, body: Body) -> bool:
    if not (flows.judge.has_secrets and body.method.access & ACC_PUBLIC):
        return False
    entry = Entry(body, body.method.owner, Manner.PLAIN)
    return any(
        flows.judge.offends(entry, target, node, bits)
        for target, value in flows.signatures[body].rows
        for node, bits in nodes.entries(value)
    )


def _name_keys(flows: Flows, analysis: Analysis) -> None:
    """Keys and PINs are secret by their contracts, so only their types show where they are."""
    program = flows.program
    holders = {"keys": analysis.keys, "PINs": analysis.pins}
    for cls in program.classes:
        for name, descriptor in cls.fields:
            held = field_type(descriptor)
            if held.is_class and (kind := _secret_kind(program, held.element)):
                holders[kind].append(field_name((cls.name, name, descriptor)))
    used = {_secret_kind(program, member.owner.name) for member in program.linker.contracts}
    for kind, fields in holders.items():
        fields.sort()
        if kind in used and not fields:
            analysis.other_secrets.append(f"the {kind} that it handles")
    if flows.judge.has_secrets and not (analysis.secrets or analysis.other_secrets):
        analysis.other_secrets.append("the secrets of its libraries or of its RIFL file")


def _secret_kind(program: Program, class_name: str) -> str | None:
    try:
        names = [each.name for each in program.hierarchy.find(class_name).supertypes]
    except Unresolved:
        return None  # A field's type need not be among the classes given.
    if "javacard/security/PublicKey" in names:
        return None
    is_key = program.hierarchy.platform.is_key
    if any(is_key(name) and name.endswith("PIN") for name in names):
        return "PINs"
    return "keys" if "javacard/security/KeyPair" in names or any(map(is_key, names)) else None
