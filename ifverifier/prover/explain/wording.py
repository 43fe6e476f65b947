"""The words of a finding: its steps, its public place, what follows and what would settle it."""

from __future__ import annotations

import re
from itertools import groupby

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.families import FamilyKind, domain_name
from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.nodes import EX, FAULT, IO, RESULT, THROWN, R
from ifverifier.analyses.flow.rules.judge import Leak
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.certificate.format import RESULT_SEEN
from ifverifier.containers.classfile import field_type
from ifverifier.policy import FieldKey
from ifverifier.program import ir
from ifverifier.program.names import java_name, package_of
from ifverifier.prover.explain.crossings import CallPath
from ifverifier.prover.explain.ways import Stop
from ifverifier.prover.findings import Place, Remedy, Step
from ifverifier.prover.infer.inference import Promotion
from ifverifier.prover.link.body import Body

_KEY = re.compile(r"javacard/\w+/\w*(Key|KeyPair|PIN\w*)")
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
    line = method.line_at(offset)
    return Place(java_name(cls.name), method.name, method.descriptor, file, line, offset)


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


def step_at(stop: Stop, text: str | None = None) -> Step:
    return Step(place_of(stop.trace.body, stop.offset), text or _what_happens(stop))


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


class Wording:
    def __init__(self, flows: Flows) -> None:
        self._flows, self._program = flows, flows.program

    def target(
        self, leak: Leak, route: CallPath, last: Stop, holders: list[Stop], shares: bool
    ) -> str:
        entry, row = leak.entry.provider.member or "a lambda", leak.target
        holder = next(
            (each for each in holders if each.field_key or each.callee in _APDU_BUFFER),
            None,
        )
        if nodes.is_secret(row) and not shares:
            return self._domain(leak, holder)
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
            writes = row == IO or self._flows.signatures[call.link].row(IO) is not None
            return f"the {'output' if writes else 'public state'} of {last.callee}"
        return "a public object" if route.site.write.through else "public state"

    def _domain(self, leak: Leak, holder: Stop | None) -> str:
        family = self._flows.secrets.family(leak.target, self._program.domains.of(leak.entry.owner))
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

    def consequences(self, here: Stop, holders: list[Stop]) -> tuple[Step, ...]:
        """Where the public place is read, or sent."""
        if not holders:
            return ()
        key, steps = holders[0].field_key, []
        for body in self._program.bodies if key else ():
            for at in body.routine.instructions:
                if key and type(at) is ir.Get and body.fields[at.offset].key == key:
                    steps.append(Step(place_of(body, at.offset), f"uses {field_name(key)}"))
        for offset, call in (
            here.trace.body.calls.items() if holders[0].callee in _APDU_BUFFER else ()
        ):
            if offset > here.offset and call.link and "Send" in call.link.name.title():
                steps.append(Step(place_of(here.trace.body, offset), f"calls {call.link.name}"))
        return apart_from(steps, place_of(here.trace.body, here.offset))

    def remedies(
        self, leak: Leak, kind: str, way: list[Stop], here: Stop, places: list[Promotion]
    ) -> tuple[Remedy, ...]:
        remedies = []
        for key, label in places[:1]:
            length = ".length" * (label is Label.SECRET and field_type(key[2]).dimensions > 0)
            if key not in self._program.rules.public:
                text = f"If {field_name(key)} is never shown, label it secret."
                remedies.append(Remedy(text, f"secret {field_name(key)}{length};"))
        fields = (each.field for each in way if each.field and each.label)
        held = next((each.key for each in fields if _KEY.fullmatch(each.symbol.type.element)), None)
        if held and (kind == "reference" or "KeyPair" in field_type(held[2]).element):
            text = f"What a key or a PIN holds is secret anyway: {field_name(held)} needs no label."
            remedies.insert(0, Remedy(text))
        if kind == "reference":
            return (*remedies, Remedy("Copy the data, so that the two places share no object."))
        if nodes.is_secret(leak.target):
            return (
                Remedy("Only its owner may share a secret, or release it. Keep it from there."),
            )
        if kind == "value" and not places:
            remedies.append(
                Remedy("Work on it in a secret array, and send only what may be known.")
            )
        stop = next((each for each in reversed(way[: way.index(here)]) if each.callee), way[0])
        if stop.callee:
            release = f'declassify {stop.callee} in {stop.trace.body.method} because "...";'
            remedies.append(
                Remedy(f"If what {stop.callee} gives here may be known, release it.", release)
            )
        else:
            remedies.append(
                Remedy(
                    "If this may be known, compute it in a method of its own, and declassify that."
                )
            )
        return tuple(remedies)
