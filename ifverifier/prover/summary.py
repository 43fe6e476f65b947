"""What a verdict covers and rests on: entries, secrets, releases, and what was not judged."""

from __future__ import annotations

from ifverifier.flows.signature import HANDLES_SECRETS
from ifverifier.prover.body import Body
from ifverifier.prover.findings import Analysis, Released, Secret
from ifverifier.prover.program import Program
from ifverifier.prover.wording import field_name


def summarise(program: Program, analysis: Analysis) -> None:
    rules, inputs = program.rules, set(program.inputs)
    analysis.entries = sorted({str(each) for each in program.entries.named if each.owner in inputs})
    analysis.uncontracted = sorted(program.linker.uncontracted)
    analysis.secrets = [
        Secret(field_name(key), "policy" if key in rules.labels else "inferred")
        for key in sorted(program.labels)
    ]
    analysis.secrets += (Secret(str(each), "source") for each in rules.sources)
    analysis.releases = [
        Released(str(method), within and str(within), reason)
        for method, within, reason in rules.releases
    ]
    contracts = sorted(program.linker.contracts, key=str)
    giving = (
        str(each) for each in contracts if each.contract and each.contract.flags & HANDLES_SECRETS
    )
    analysis.secrets += (Secret(name, "platform") for name in dict.fromkeys(giving))
    kept = (each for each in contracts if each not in program.linker.withdrawn)
    built_in = (Released(str(each), None, each.release, True) for each in kept if each.release)
    analysis.releases += dict.fromkeys(built_in)

    bodies = [body for body in program.bodies if body.method.owner in inputs]
    reached = [entry.provider for entry in program.entries.judged()]
    seen = set(reached)
    for provider in reached:
        fresh = [each for each in program.needs(provider) if each not in seen]
        seen.update(fresh)
        reached += fresh
    analysis.unreached = sorted(str(body.method) for body in bodies if body not in seen)
    analysis.methods = sum(len(cls.methods) for cls in inputs)
    analysis.class_iterations = max((body.solved for body in bodies), default=0)
    analysis.bytecode_iterations = _interpreted_per_instruction(bodies)


def _interpreted_per_instruction(bodies: list[Body]) -> float:
    instructions = sum(len(body.operations) for body in bodies)
    return sum(body.interpreted for body in bodies) / instructions if instructions else 0.0
