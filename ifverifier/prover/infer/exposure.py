"""Finds the lasting arrays that have no label, and whose contents reach an output.

They are what a developer may have forgotten to label. Signatures cannot name them, as they join all
of an object's public fields in one part. So this is one more pass, which tells fields apart but not
instances, and follows copies and computations but not branches. It advises: no verdict rests on it.

A value is a set of places, as the bits of an int. For a reference they are where its object may be,
and for a number where it comes from. A place is a parameter, a field, or where objects are made.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.signature import FOLDED, Signature
from ifverifier.certificate.format import Type
from ifverifier.containers.classfile import ACC_STATIC
from ifverifier.images.opcodes import Op, Rule
from ifverifier.policy import FieldKey
from ifverifier.program.flags import Is
from ifverifier.prover.link.body import Body, Operation
from ifverifier.prover.link.constants import Call, FieldUse
from ifverifier.prover.link.links import Provider
from ifverifier.prover.link.program import Program
from ifverifier.prover.solve.fixpoint import components

_PARAMETERS = (1 << nodes.MAX_PARAMETERS) - 1
_OUTPUT = 1 << nodes.MAX_PARAMETERS
_UNKNOWN = _OUTPUT << 1
"""Data that is no constant, and comes from no place that is followed here."""
_FIRST_PLACE = nodes.MAX_PARAMETERS + 2


def _each(places: int) -> Iterator[int]:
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


def exposed_arrays(program: Program, reached: Iterable[Provider]) -> list[FieldKey]:
    """Nothing, unless the program is an applet: elsewhere no array outlasts a run."""
    if program.refusals or not any(cls.flags & Is.APPLET for cls in program.inputs):
        return []
    graph = _Graph(program)
    for component in components(reached, program.needs):
        bodies = [each for each in component if isinstance(each, Body)]
        for body in bodies * (2 if len(component) > 1 else 1):  # Twice round a recursion.
            graph.effects[body] = _Walk(graph, body).run()
    for entry in program.entries.judged():
        if isinstance(called := entry.provider, Body):
            arguments = [_OUTPUT] * called.arity
            if not called.method.access & ACC_STATIC:
                arguments[0] = 0
            walk = _Walk(graph, called)
            walk.copy(_OUTPUT, walk.call_body(called, arguments))
    return graph.exposed()


class _Graph:
    """The flows between places that are the same for every caller."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.effects: dict[Provider, _Effects] = {}
        numbers = count(_FIRST_PLACE)
        self.fields: dict[FieldKey, int] = defaultdict(lambda: 1 << next(numbers))
        self.sites: dict[tuple[Body, int], int] = defaultdict(lambda: 1 << next(numbers))
        self.lasting = 0
        """The sites that make persistent arrays of numbers."""
        self.tables = 0
        """Those of them that list the elements, as in `{1, 2}`."""
        self.sources: dict[int, int] = defaultdict(int)
        """For each place, those that are copied into it."""
        self.held: dict[int, int] = defaultdict(int)
        """For each place, those whose objects it refers to."""

    def exposed(self) -> list[FieldKey]:
        program = self.program
        labelled = sum(bit for key, bit in self.fields.items() if key in program.labels)
        aliases: dict[int, int] = defaultdict(int, self.held)
        for holder, held in self.held.items():
            for place in _each(held):
                aliases[place] |= holder
        shown = self._closure(_OUTPUT, labelled, self.sources, aliases)
        written = sum(place for place, sources in self.sources.items() if sources)
        varying = self._closure(written, 0, self.held)
        # A table that only shares a holder with an array that is written is still a constant.
        varying &= ~self.tables | written
        inputs = {cls.name for cls in program.inputs}
        return sorted(
            key
            for key, bit in self.fields.items()
            if bit & shown and self.held[bit] & self.lasting
            if bit & written or self.held[bit] & self.lasting & varying
            if key[0] in inputs and key not in program.rules.public
        )

    @staticmethod
    def _closure(start: int, barred: int, *edges: dict[int, int]) -> int:
        found = fresh = start
        while fresh:
            near = 0
            for place in _each(fresh):
                for each in edges:
                    near |= each.get(place, 0)
            fresh = near & ~found & ~barred
            found |= fresh
        return found


class _Walk:
    """One method, whose callees have been walked."""

    def __init__(self, graph: _Graph, body: Body) -> None:
        self.graph, self.body, self.effects = graph, body, _Effects()

    def copy(self, targets: int, sources: int) -> None:
        self._note(targets & ~_UNKNOWN, sources, self.effects.copies, self.graph.sources)

    def keep(self, holders: int, objects: int) -> None:
        self._note(holders & ~_UNKNOWN, objects & ~_UNKNOWN, self.effects.keeps, self.graph.held)

    @staticmethod
    def _note(targets: int, sources: int, own: set[tuple[int, int]], graph: dict[int, int]) -> None:
        for target in _each(targets if sources else 0):
            if target & _PARAMETERS:
                own.add((target, sources))
                continue
            graph[target] |= sources & ~_PARAMETERS
            if sources & _PARAMETERS:
                own.add((target, sources & _PARAMETERS))

    def run(self) -> _Effects:
        body, operations = self.body, self.body.operations
        position = {each[1]: at for at, each in enumerate(operations)}
        frames: dict[int, list[int]] = {}
        pending: set[int] = set()

        def jump(offset: int, slots: list[int]) -> None:
            old = frames.get(offset)
            new = [a | b for a, b in zip(old or slots, slots, strict=False)]
            if new != old:
                frames[offset] = new
                pending.add(offset)

        jump(0, [_parameter(value) for value in body.entry_slots])
        while pending:
            pending.remove(start := min(pending))
            slots = frames[start][:]
            for at in range(position[start], len(operations)):
                rule, offset, first, second = operations[at]
                if offset != start and offset in body.targets:
                    jump(offset, slots)
                    break
                if rule == Rule.NEW_ARRAY and _lists_elements(operations[at + 1 : at + 3]):
                    self.graph.tables |= self.graph.sites[body, offset]
                for handler in body.handlers:
                    if handler.start <= offset < handler.end:
                        jump(handler.target, [*slots[: body.code.max_locals], 0])
                try:
                    if isinstance(second, tuple):
                        _pop(slots, first)
                        for target in second:
                            jump(target, slots)
                    else:
                        self._step(operations[at], slots)
                except IndexError:
                    break  # Ill-formed code after a call that never returns: the prover skips it.
                if rule in (Rule.GOTO, Rule.SWITCH, Rule.RETURN, Rule.THROW):
                    break
        return self._merged()

    def _merged(self) -> _Effects:
        """One pair for each target, so that effects do not multiply up a chain of calls."""
        for pairs in (self.effects.copies, self.effects.keeps):
            joined: dict[int, int] = defaultdict(int)
            for target, sources in pairs:
                joined[target] |= sources
            pairs.clear()
            pairs.update(joined.items())
        return self.effects

    def _step(self, operation: Operation, slots: list[int]) -> None:
        rule, offset, first, second = operation
        match rule:
            case Rule.LOAD:
                slots += slots[first : first + second]
            case Rule.STORE:
                slots[first : first + second] = [_pop(slots, second)] * second
            case Rule.DUPLICATE:
                slots[-first - second : -first - second] = slots[-first:]
            case Rule.SWAP:
                slots[-2:] = slots[-1], slots[-2]
            case Rule.COMPUTE | Rule.DIVIDE:
                slots += [_pop(slots, first)] * second
            case Rule.ARRAY_LOAD:
                slots.pop()
                slots += [slots.pop()] * first
            case Rule.ARRAY_STORE:
                value, _, array = _pop(slots, first), slots.pop(), slots.pop()
                (self.keep if second else self.copy)(array, value)
            case Rule.GET | Rule.PUT:
                self._field(first, rule == Rule.PUT, slots)
            case Rule.INVOKE:
                self._call(first, offset, slots)
            case Rule.NEW:
                is_platform = self.graph.program.hierarchy.is_platform(second)
                slots.append(self.graph.sites[self.body, offset] if is_platform else 0)
            case Rule.NEW_ARRAY:
                _pop(slots, first)
                slots.append(self.graph.sites[self.body, offset])
                if self.body.code.bytecode[offset] in (Op.NEWARRAY, Op.MULTIANEWARRAY):
                    self.graph.lasting |= slots[-1]
            case Rule.RETURN:
                self.effects.result |= _pop(slots, first)
            case Rule.INCREMENT | Rule.CAST | Rule.THROW:
                pass
            case _:
                _pop(slots, first)
                slots += [0] * second

    def _field(self, use: FieldUse, stores: bool, slots: list[int]) -> None:
        value = _pop(slots, use.size) if stores else 0
        _pop(slots, not use.is_static)
        place = 0
        if use.declaring and not self._is_own_object(use.descriptor):
            place = self.graph.fields[use.declaring.name, use.name, use.descriptor]
        if not stores:
            slots += [place] * use.size
        else:
            (self.copy if use.type is Type.VALUE else self.keep)(place, value)

    def _is_own_object(self, descriptor: str) -> bool:
        """Such an object's fields are places of their own."""
        hierarchy = self.graph.program.hierarchy
        return descriptor[0] == "L" and not hierarchy.is_platform(descriptor[1:-1])

    def _call(self, call: Call, offset: int, slots: list[int]) -> None:
        taken = [slots.pop() for _ in range(call.size)][::-1]
        arguments, result = [taken[position] for position in call.positions], 0
        for source in call.link.sources if call.link else ():
            callee = source.provider
            if source.released or (isinstance(callee, Body) and callee.released):
                continue  # The policy already says that this may tell.
            if isinstance(callee, Body) and not source.made_by:
                result |= self.call_body(callee, arguments)
            else:
                result |= self._call_signature(callee.signature, call, offset, arguments)
        slots += [result] * call.result_size

    def call_body(self, callee: Body, arguments: list[int]) -> int:
        def here(places: int) -> int:
            result = places & ~_PARAMETERS
            for parameter in _each(places & (1 << len(arguments)) - 1):
                result |= arguments[parameter.bit_length() - 1]
            return result

        effects = self.graph.effects.get(callee) or _Effects()
        for targets, sources in effects.copies:
            self.copy(here(targets), here(sources))
        for holders, objects in effects.keeps:
            self.keep(here(holders), here(objects))
        return here(effects.result)

    def _call_signature(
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
            return _OUTPUT if node == nodes.IO else 0

        result = 0
        for target, value in signature.rows:
            data = objects = 0
            for node, bits in nodes.entries(value):
                if bits & 2:
                    data |= _UNKNOWN if nodes.is_secret(node) else contents(node)
                if bits & 4:
                    objects |= contents(node)
            if target == nodes.R and call.result_type is Type.VALUE:
                result |= data
            elif target == nodes.RESULT:
                result |= objects
            elif target >= 0:
                self.copy(contents(target), data)
        return result


def _lists_elements(following: list[Operation]) -> bool:
    return [each[0] for each in following] == [Rule.DUPLICATE, Rule.COMPUTE]


def _parameter(entry_slot: int) -> int:
    """The place of the parameter that the prover's value for a local variable stands for."""
    first = next((node for node, _ in nodes.entries(entry_slot) if node), None)
    return (
        0
        if first is None or first < nodes.FIRST_PARAMETER
        else 1 << (first - nodes.FIRST_PARAMETER) // 3
    )


def _pop(slots: list[int], number: int) -> int:
    joined = 0
    for _ in range(number):
        joined |= slots.pop()
    return joined
