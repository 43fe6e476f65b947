"""Follows data from field to field.

Signatures cannot name a field, as they join all of an object's public fields in one part. So this
is one more pass, which tells fields apart but not instances, and follows copies and computations
but not branches. No proof rests on it.

A value is a set of places, as the bits of an int. For a reference they are where its object may be,
and for a number where it comes from. A place is a parameter, a field, or where objects are made.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.depth import depth_of
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.analyses.flow.signature import FOLDED, Signature
from ifverifier.certificate.format import Type
from ifverifier.containers.cap.model import CapField
from ifverifier.policy import FieldKey
from ifverifier.program import ir
from ifverifier.program.actions import Operator
from ifverifier.program.refusal import Unresolved
from ifverifier.prover.link.body import Body, Call
from ifverifier.prover.link.graph import Provider
from ifverifier.prover.solve.components import components
from ifverifier.prover.solve.interface import COMPLETES, MethodAnalysis, Outcome
from ifverifier.prover.solve.walker import walk

PARAMETERS = (1 << nodes.MAX_PARAMETERS) - 1
OUTPUT = 1 << nodes.MAX_PARAMETERS
UNKNOWN = OUTPUT << 1
"""Data that is no constant, and comes from no place that is followed here."""
CONSTANT = OUTPUT << 2
"""Stands for any constant, where every write counts."""
BUFFER = OUTPUT << 3
"""The APDU buffer, where every write counts. Otherwise it is a part of OUTPUT."""
KEY = OUTPUT << 4
"""What keys and PINs are set to."""
_FIRST_PLACE = nodes.MAX_PARAMETERS + 5
_APDU = "javacard/framework/APDU"


def each_place(places: int) -> Iterator[int]:
    while places:
        lowest = places & -places
        yield lowest
        places ^= lowest


@dataclass
class _Effects:
    """What a method does that depends on its caller. Each pair is (targets, sources)."""

    result: int = 0
    copies: set[tuple[int, int]] = field(default_factory=set)
    keeps: set[tuple[int, int]] = field(default_factory=set)


class Copies:
    """The flows between places that are the same for every caller."""

    def __init__(self, flows: Flows, *, every_write: bool = False) -> None:
        """With `every_write`, what is constant or released counts too."""
        self.flows, self.program, self.every_write = flows, flows.program, every_write
        self.effects: dict[Provider, _Effects] = {}
        self._numbers = count(_FIRST_PLACE)
        self.fields: dict[FieldKey, int] = defaultdict(self.new_place)
        self.sites: dict[tuple[Body, int], int] = defaultdict(self.new_place)
        self.lasting = 0
        """The sites that make persistent arrays of numbers."""
        self.tables = 0
        """Those of them that list the elements, as in `{1, 2}`."""
        self.sources: dict[int, int] = defaultdict(int)
        """For each place, those that are copied into it."""
        self.held: dict[int, int] = defaultdict(int)
        """For each place, those whose objects it refers to."""
        self._preset_arrays()

    def _preset_arrays(self) -> None:
        """A CAP file has no code to make the arrays that its static fields start with."""
        for cls in self.program.classes:
            for each in cls.file.fields if cls.file else ():
                if isinstance(each, CapField) and each.initial is not None and each.type.dimensions:
                    array = self.new_place()
                    self.held[self.fields[cls.name, each.name, each.descriptor]] |= array
                    self.lasting |= array
                    self.tables |= array * any(each.initial)

    def new_place(self) -> int:
        return 1 << next(self._numbers)

    def walk_of(self, body: Body) -> Walk:
        return Walk(self, body)

    def entries(self) -> list[Provider]:
        return [each.provider for each in self.flows.judge.judged()]

    def enter(self) -> None:
        """Calls each entry, once it is walked. Its arguments and its result are the outside's."""
        for called in (each for each in self.entries() if isinstance(each, Body)):
            arguments = [OUTPUT] * called.method.arity
            if not called.method.is_static:
                arguments[0] = 0
            caller = self.walk_of(called)
            caller.copies(OUTPUT, caller.call_body(called, arguments))

    def follow(self, providers: Iterable[Provider]) -> list[Body]:
        """Walks these and all that they call, callees first. Returns what it walked."""
        walked = []
        for component in components(providers, self.program.needs):
            bodies = [each for each in component if isinstance(each, Body)]
            for body in bodies * (2 if len(component) > 1 else 1):  # Twice round a recursion.
                self.effects[body] = self.walk_of(body).run()
            walked += bodies
        return walked

    @staticmethod
    def closure(start: int, barred: int, *edges: dict[int, int]) -> int:
        found = fresh = start
        while fresh:
            near = 0
            for place in each_place(fresh):
                for each in edges:
                    near |= each.get(place, 0)
            fresh = near & ~found & ~barred
            found |= fresh
        return found


class Walk(MethodAnalysis[list[int]]):
    """One method, whose callees have been walked. A state has the locals, then the stack."""

    def __init__(self, graph: Copies, body: Body) -> None:
        super().__init__(body)
        self.graph, self.effects = graph, _Effects()
        self._tables = _tables(body.routine)

    def copies(self, targets: int, sources: int) -> None:
        sources |= CONSTANT * self.graph.every_write
        self._note(targets & ~UNKNOWN, sources, self.effects.copies, self.graph.sources)

    def keeps(self, holders: int, objects: int) -> None:
        objects |= CONSTANT * self.graph.every_write
        self._note(holders & ~UNKNOWN, objects & ~UNKNOWN, self.effects.keeps, self.graph.held)

    @staticmethod
    def _note(targets: int, sources: int, own: set[tuple[int, int]], graph: dict[int, int]) -> None:
        for target in each_place(targets if sources else 0):
            if target & PARAMETERS:
                own.add((target, sources))
                continue
            graph[target] |= sources & ~PARAMETERS
            if sources & PARAMETERS:
                own.add((target, sources & PARAMETERS))

    def run(self) -> _Effects:
        with suppress(Unresolved):  # Ill-formed code after a call that never returns.
            walk(self)
        return self._merged()

    def entry(self) -> list[int]:
        method = self.body.method
        sizes = [1] * (not method.is_static) + [each.size for each in method.type.parameters]
        slots = [1 << position for position, size in enumerate(sizes) for _ in range(size)]
        return slots + [0] * (self.body.routine.max_locals - len(slots))

    def copy(self, state: list[int]) -> list[int]:
        return state[:]

    def join(self, frame: list[int], state: list[int]) -> list[int]:
        joined = [a | b for a, b in zip(frame, state, strict=True)]
        return frame if joined == frame else joined

    def transfer(self, instruction: ir.Instruction, state: list[int]) -> Outcome[list[int]]:
        outcome = self._outcome(instruction, state)
        self.step(instruction, state)
        return outcome

    def apply(
        self, instruction: ir.Instruction, call: Call, state: list[int]
    ) -> Outcome[list[int]]:
        outcome = self._outcome(instruction, state)
        self._call(instruction, call, state)
        return outcome

    def _outcome(self, at: ir.Instruction, slots: list[int]) -> Outcome[list[int]]:
        """Any instruction may reach any of its handlers."""
        if not self.body.catches:
            return COMPLETES
        caught = [*slots[: self.body.routine.max_locals], 0]
        return Outcome(True, [(each.target, caught) for each in self.body.covering(at.offset)])

    def _merged(self) -> _Effects:
        """One pair for each target, so that effects do not multiply up a chain of calls."""
        for pairs in (self.effects.copies, self.effects.keeps):
            joined: dict[int, int] = defaultdict(int)
            for target, sources in pairs:
                joined[target] |= sources
            pairs.clear()
            pairs.update(joined.items())
        return self.effects

    def step(self, at: ir.Instruction, slots: list[int]) -> None:
        match at:
            case ir.Load():
                slots += slots[at.local : at.local + at.gives]
            case ir.Compute() | ir.Number() | ir.Divide():
                slots += [_pop(slots, at.takes)] * at.gives
            case ir.Store():
                slots[at.local : at.local + at.takes] = [_pop(slots, at.takes)] * at.takes
            case ir.FieldAccess():
                self._field(at, slots)
            case ir.Duplicate():
                slots[-at.takes : -at.takes] = slots[-at.size :]
            case ir.Swap():
                slots[-2:] = slots[-1], slots[-2]
            case ir.ArrayLoad():
                slots.pop()
                slots += [slots.pop()] * at.gives
            case ir.ArrayStore():
                value, _, array = _pop(slots, at.takes - 2), slots.pop(), slots.pop()
                (self.copies if at.element else self.keeps)(array, value)
            case ir.New():
                is_platform = self.graph.program.hierarchy.is_platform(at.cls.name)
                slots.append(self.graph.sites[self.body, at.offset] if is_platform else 0)
            case ir.NewArray():
                _pop(slots, at.takes)
                slots.append(self.graph.sites[self.body, at.offset])
                self.graph.lasting |= slots[-1] * (at.operator is not Operator.REFERENCE)
                self.graph.tables |= slots[-1] * (at.offset in self._tables)
            case ir.Return():
                self.effects.result |= _pop(slots, at.takes)
            case ir.Cast():
                pass
            case _:
                _pop(slots, at.takes)
                slots += [0] * at.gives

    def _field(self, at: ir.FieldAccess, slots: list[int]) -> None:
        declared, key = at.field.type, self.body.fields[at.offset].key
        value = _pop(slots, declared.size) if isinstance(at, ir.Put) else 0
        _pop(slots, not at.is_static)
        # The fields of one of the program's own objects are places of their own.
        name = declared.class_name
        is_own_object = name is not None and not self.graph.program.hierarchy.is_platform(name)
        place = self.graph.fields[key] if key and not is_own_object else 0
        if isinstance(at, ir.Get):
            slots += [place] * declared.size
        else:
            (self.copies if depth_of(declared) is Type.VALUE else self.keeps)(place, value)

    def _call(self, at: ir.Instruction, call: Call, slots: list[int]) -> None:
        taken = [slots.pop() for _ in range(at.takes)][::-1]
        arguments, result = [taken[position] for position, _ in call.arguments], 0
        for callee, _, released, wrapping in call.link.implementations if call.link else ():
            released |= isinstance(callee, Body) and callee.released
            if released and not self.graph.every_write:
                continue  # The policy already says that this may tell.
            if isinstance(callee, Body) and not wrapping:
                result |= self.call_body(callee, arguments)
            else:
                signature = self.graph.flows.signatures[callee]
                result |= self.call_signature(signature, call, at.offset, arguments)
        is_apdus = call.link and call.link.named and call.link.named.name == _APDU
        if self.graph.every_write and is_apdus and call.result.dimensions:
            result = BUFFER
        slots += [result] * at.gives

    def call_body(self, callee: Body, arguments: list[int]) -> int:
        def here(places: int) -> int:
            result = places & ~PARAMETERS
            for parameter in each_place(places & (1 << len(arguments)) - 1):
                result |= arguments[parameter.bit_length() - 1]
            return result

        effects = self.graph.effects.get(callee) or _Effects()
        for targets, sources in effects.copies:
            self.copies(here(targets), here(sources))
        for holders, objects in effects.keeps:
            self.keeps(here(holders), here(objects))
        return here(effects.result)

    def call_signature(
        self, signature: Signature, call: Call, offset: int, arguments: list[int]
    ) -> int:
        if signature.flags & FOLDED:
            arguments = [_pop(arguments[:], len(arguments))]

        def contents(node: int) -> int:
            position, part = divmod(node - nodes.FIRST_PARAMETER, 3)
            if 0 <= position < len(arguments) and part == 1:
                return arguments[position]
            if node == nodes.RESULT:
                return self.graph.sites[self.body, offset]
            return OUTPUT if node == nodes.IO else 0

        named = call.link and call.link.named
        is_key = self.graph.program.hierarchy.platform.is_key
        on_key = named and any(is_key(each.name) for each in named.supertypes)
        result = 0
        for target, value in signature.rows:
            data = objects = 0
            for node, bits in nodes.entries(value):
                if bits & 2:
                    data |= UNKNOWN if nodes.is_secret(node) else contents(node)
                if bits & 4:
                    objects |= contents(node)
            if target == nodes.R and depth_of(call.result) is Type.VALUE:
                result |= data
            elif target == nodes.RESULT:
                result |= objects
            elif on_key and target == nodes.secret_node(0):
                self.copies(KEY, data)
            elif target >= 0:
                self.copies(contents(target), data)
        return result


def _tables(routine: ir.Routine) -> set[int]:
    """The offsets that make an array and go on to list its elements."""
    code = routine.instructions
    return {
        made.offset
        for made, copied, index in zip(code, code[1:], code[2:], strict=False)
        if type(made) is ir.NewArray and type(copied) is ir.Duplicate and type(index) in ir.PURE
    }


def _pop(slots: list[int], number: int) -> int:
    joined = 0
    for _ in range(number):
        joined |= slots.pop()
    return joined
