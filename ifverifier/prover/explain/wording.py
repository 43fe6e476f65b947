"""The words of a finding: its steps, its public place, what follows and what would settle it."""

from __future__ import annotations

from itertools import groupby

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.families import FamilyKind, domain_name
from ifverifier.analyses.flow.nodes import EX, FAULT, IO, RESULT, THROWN, R
from ifverifier.analyses.flow.rules.judge import Leak
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.certificate.format import RESULT_SEEN
from ifverifier.policy import FieldKey
from ifverifier.program import ir
from ifverifier.program.names import java_name, package_of
from ifverifier.prover.explain.crossings import CallPath
from ifverifier.prover.explain.holes import Material, Spot
from ifverifier.prover.explain.ways import Stop
from ifverifier.prover.findings import Place, Step
from ifverifier.prover.link.body import Body

_DEEDS = {
    ir.Branch: "branches on it",
    ir.Switch: "switches on it",
    ir.Subroutine: "calls a subroutine",
    ir.Resume: "returns from a subroutine",
    ir.ArrayLoad: "reads an element of an array",
    ir.ArrayStore: "writes an element of an array",
    ir.Return: "returns",
    ir.Throw: "throws",
    ir.New: "makes an object",
    ir.Dynamic: "makes a lambda",
    ir.Monitor: "takes or frees a lock",
}
_APDU_BUFFER = ("javacard.framework.APDU.getBuffer", "javacard.framework.APDU.getCurrentAPDUBuffer")


def place_of(body: Body, offset: int) -> Place:
    cls, method = body.method.owner.file, body.method
    assert cls is not None
    file = package_of(cls.name) + cls.source_file if cls.source_file else None
    code = method.declaration and method.declaration.code
    line, offset = method.line_at(offset), code.start_of(offset) if code else offset
    return Place(java_name(cls.name), method.name, method.descriptor, file, line, offset)


def place_at(stop: Stop) -> Place:
    return place_of(stop.trace.body, stop.offset)


def field_name(key: FieldKey) -> str:
    return f"{java_name(key[0])}.{key[1]}"


def _named(stop: Stop) -> str:
    key = stop.field_key
    return (
        field_name(key)
        if key
        else stop.field.symbol.name
        if stop.field
        else stop.callee or "a secret"
    )


def secret_name(origin: Stop) -> str:
    body = origin.trace.body
    if body.ports & ~RESULT_SEEN and not origin.label:
        return f"a parameter of {body.method}"
    return _named(origin)


def material_name(spot: Spot, material: Material) -> str:
    call = spot[0].calls.get(spot[1])
    if call is None or call.link is None:
        return f"key material in {spot[0].method}"
    return f"the key material {'from' if material.is_source else 'given to'} {call.link.name}"


def line_name(spot: Spot, within: Body | None = None) -> str:
    """`line 40` in the file of `within`, and otherwise with its file or its method."""
    place = place_of(*spot)
    if place.line is None:
        return f"offset {place.offset} of {spot[0].method}"
    if within and place_of(within, 0).file == place.file:
        return f"line {place.line}"
    return f"{(place.file or place.class_name).rpartition('/')[2]}:{place.line}"


def step_at(stop: Stop, text: str | None = None) -> Step:
    return Step(place_at(stop), text or _what_happens(stop))


def _what_happens(stop: Stop) -> str:
    instruction = stop.instruction
    if stop.field:
        return (
            f"{'writes' if stop.puts else 'reads'} {'the secret ' * bool(stop.label)}{_named(stop)}"
        )
    if isinstance(instruction, ir.Store):
        # A variable's name holds from the next instruction, and a store has one of these lengths.
        method = stop.trace.body.method
        names = (method.local_name(instruction.local, stop.offset + n) for n in (1, 2, 4))
        return f"puts it in {next(filter(None, names), 'a local variable')}"
    if stop.callee:
        return f"calls {stop.callee}"
    return _DEEDS.get(type(instruction), "may fail on it")


def line_of(place: Place) -> tuple[object, ...]:
    return place.class_name, place.method, place.descriptor, place.line or place.offset


def one_to_a_line(steps: list[Step]) -> tuple[Step, ...]:
    lines = (list(group) for _, group in groupby(steps, key=lambda step: line_of(step.place)))
    return tuple(
        Step(line[-1].place, ", then ".join(dict.fromkeys(step.text for step in line)))
        for line in lines
    )


def apart_from(steps: list[Step], place: Place) -> tuple[Step, ...]:
    by_line = {line_of(step.place): step for step in reversed(steps)}
    by_line.pop(line_of(place), None)
    return tuple(reversed(by_line.values()))


def named_holder(holders: list[Stop]) -> Stop | None:
    """The nearest that is a field, or gives the APDU buffer."""
    return next((each for each in holders if each.field_key or each.callee in _APDU_BUFFER), None)


def target(
    flows: Flows, leak: Leak, route: CallPath, last: Stop, holders: list[Stop], shares: bool
) -> str:
    entry, row = leak.entry.provider.member or "a lambda", leak.target
    holder = named_holder(holders)
    if nodes.is_secret(row) and not shares:
        return _domain(flows, leak, holder)
    if holder and (shares or row not in (R, RESULT, EX, THROWN, FAULT)):
        what = f"the public field {_named(holder)}" if holder.field else "the APDU buffer"
        return f"an object shared with {what}" if shares else what
    if shares:
        return "an object that is also public"
    if row in (R, RESULT):
        return f"the result of {entry}"
    if row in (EX, THROWN):
        return "the status word" if "throwIt" in (last.callee or "") else f"what {entry} throws"
    if row == FAULT:
        return f"whether {entry} fails"
    if isinstance(last.instruction, ir.Return):
        return f"the result of {last.trace.body.method}"
    call = last.trace.body.calls.get(last.offset)
    if call and call.link:
        writes = row == IO or flows.signatures[call.link].row(IO) is not None
        return f"the {'output' if writes else 'public state'} of {last.callee}"
    return "a public object" if route.site.write.through else "public state"


def _domain(flows: Flows, leak: Leak, holder: Stop | None) -> str:
    family = flows.secrets.family(leak.target, flows.program.domains.of(leak.entry.owner))
    names = " and ".join(map(domain_name, family.readers)) or "its caller"
    if family.kind is FamilyKind.CODE:
        return f"the code of {names}"
    if leak.target == nodes.IO_SECRET:
        return f"what {names} releases"
    if holder is None and family.releasers:
        return f"what {names} may release, or put in a key or a cipher"
    what = f"the field {_named(holder)}" if holder else "a secret"
    if family.kind is FamilyKind.PLAIN:
        return f"{what}, which {names} may read"
    return f"{what} of {'this' if family.kind is FamilyKind.OWN else 'another'} instance"


def sends(here: Stop, holder: Stop) -> list[Step]:
    """Where the same method goes on to send the APDU buffer, if that is what was written."""
    calls = here.trace.body.calls.items() if holder.callee in _APDU_BUFFER else ()
    return [
        step_at(Stop(here.trace, offset))
        for offset, call in calls
        if offset > here.offset and call.link and "Send" in call.link.name.title()
    ]
