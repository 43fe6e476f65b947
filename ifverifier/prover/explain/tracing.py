"""Solves a method once more, noting how its values came to be, so that a leak can be explained."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.rules.callees import Callees
from ifverifier.analyses.flow.rules.calls import Application
from ifverifier.analyses.flow.rules.edges import State
from ifverifier.analyses.flow.rules.heap import Heap
from ifverifier.analyses.flow.rules.method import MethodFacts
from ifverifier.analyses.flow.rules.transfer import FlowRules
from ifverifier.program import ir
from ifverifier.prover.link.body import Call
from ifverifier.prover.link.graph import Link
from ifverifier.prover.solve.interface import Outcome
from ifverifier.prover.solve.walker import walk


class Write(NamedTuple):
    offset: int
    target: int
    value: int
    through: int
    """The reference that is written through."""
    pc: int
    """Before the instruction opened any region of its own."""


class Applied(NamedTuple):
    link: Link
    application: Application
    context: int


class _TracedHeap(Heap):
    trace: Trace

    def flow(self, target: int, value: int) -> None:
        self.trace.wrote(target, value, 0)
        super().flow(target, value & self.trace.real)

    def store(self, reference: int, value: int) -> None:
        for node, _ in nodes.entries(reference & self.pointers):
            self.trace.wrote(node, value, reference)
        private = reference & self.private
        if private:
            super().store(private, self.trace.mark(value))
        super().store(reference ^ private, value & self.trace.real)


class Trace(FlowRules):
    """Each instruction that moves a value has a mark: one more node, above all the real ones. A
    value holds the marks of the last instructions that it passed, and `inputs` leads on from there.
    Parameter n is marked as offset -1 - n."""

    most_regions = sys.maxsize  # Marks make conditions differ that are really the same.

    def __init__(self, method: MethodFacts, callees: Callees) -> None:
        heap, instructions = _TracedHeap(method), method.body.routine.instructions
        heap.trace = self
        self.real = nodes.span(0, heap.end)
        heap.riders = nodes.span(heap.end, heap.end + len(instructions) + method.arity)
        self.instructions = {each.offset: each for each in instructions}
        self._offset, self._pc = 0, 0
        """Of the present instruction, before it opened any region of its own."""
        self.inputs: dict[int, int] = {}
        self._marked: list[int] = []
        self._marks: dict[int, int] = {}
        self._writes: dict[tuple[int, int], Write] = {}
        self.calls: dict[int, dict[Link, Applied]] = {}
        super().__init__(heap, callees)
        walk(self)

    def entry(self) -> State:
        state = super().entry()
        for at, value in enumerate(state.slots):
            if value:
                first = next(node for node, _ in nodes.entries(value) if node)
                self._offset = -1 - (first - nodes.FIRST_PARAMETER) // 3
                state.slots[at] = self.mark(value)
        return state

    def transfer(self, instruction: ir.Instruction, state: State) -> Outcome[State]:
        self._offset, self._pc = instruction.offset, state.pc
        outcome = super().transfer(instruction, state)
        if isinstance(instruction, ir.Store):
            for local in range(instruction.local, instruction.local + instruction.takes):
                state.slots[local] = self.mark(state.slots[local])
        return outcome

    def apply(self, instruction: ir.Instruction, call: Call, state: State) -> Outcome[State]:
        self._offset, self._pc = instruction.offset, state.pc
        return super().apply(instruction, call, state)

    def push_loaded(self, state: State, value: int, size: int) -> None:
        super().push_loaded(state, self.mark(value), size)

    def mark(self, value: int) -> int:
        """The value passes through the present instruction."""
        if not value & self.real:
            return 0
        if self._offset not in self._marks:
            self._marks[self._offset] = 7 << 3 * (self.heap.end + len(self._marked))
            self._marked.append(self._offset)
        self.inputs[self._offset] = self.inputs.get(self._offset, 0) | value
        return value & self.real | self._marks[self._offset]

    def branch(self, offset: int, state: State, condition: int) -> None:
        """Only the first branch on a secret need be remembered, not all that repeat it."""
        if (condition | state.pc) & self.real & nodes.DEPENDS != state.pc & self.real:
            super().branch(offset, state, self.mark(condition))

    def write(self, callee: Link, application: Application, context: int) -> None:
        self.calls.setdefault(self._offset, {})[callee] = Applied(callee, application, context)
        super().write(callee, application, context)

    def wrote(self, target: int, value: int, through: int) -> None:
        old = self._writes.get((self._offset, target))
        if old:
            value, through = value | old.value, through | old.through
        self._writes[self._offset, target] = Write(self._offset, target, value, through, self._pc)

    def writes(self, target: int | None = None) -> list[Write]:
        return sorted(each for each in self._writes.values() if target in (None, each.target))

    def sources(self, value: int) -> Iterator[int]:
        """The offsets that a value has just come from."""
        for node, _ in nodes.entries(value >> 3 * self.heap.end):
            yield self._marked[node]

    def paths(self, value: int, bits: int, ends: Callable[[int], bool]) -> Iterator[list[int]]:
        """The shortest ways by which some bits came into a value, each from an offset at which
        `ends` holds. If there is none, the longest way that could be followed."""
        following: dict[int, int | None] = dict.fromkeys(self.sources(value))
        queue, queued = deque(following), value & self.heap.riders
        last, found = None, False

        def path(at: int | None) -> list[int]:
            way = []
            while at is not None:
                way.append(at)
                at = following[at]
            return way

        while queue:
            at = queue.popleft()
            if not self.inputs[at] & bits:
                continue
            last = at
            if ends(at):
                found = True
                yield path(at)
            else:
                for source in self.sources((self.inputs[at] | queued) ^ queued):
                    if source not in following:
                        following[source] = at
                        queue.append(source)
                queued |= self.inputs[at] & self.heap.riders
        if not found:
            yield path(last)
