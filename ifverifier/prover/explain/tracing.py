"""Solves a method once more, noting how its values came to be, so that a leak can be explained."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.nodes import DEPENDS, EX, FAULT, RESULT, THROWN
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

CONDITION = -4
"""The target of a `Write` that stands for a branch."""

_MOST_DECISIONS = 256


class Write(NamedTuple):
    offset: int
    target: int
    value: int
    through: int
    """The reference that is written through."""
    pc: int
    """Before the instruction opened any region of its own."""
    direct: int
    """`value`, less the secrets that have come only by way of a decision in this method."""


class Applied(NamedTuple):
    link: Link
    application: Application


class Term(NamedTuple):
    """One entry of a callee's signature."""

    applied: Applied
    target: int
    node: int
    bits: int
    """Of the caller's value, that it accounts for."""
    direct: int
    """The same, less what has come only by way of a decision."""


class _TracedHeap(Heap):
    trace: Trace

    def __init__(self, method: MethodFacts) -> None:
        super().__init__(method)
        # Marks lie above the private nodes, and a value costs time by its highest bit.
        makers = sum(
            isinstance(at, ir.New | ir.NewArray) for at in method.body.routine.instructions
        )
        self.end = self.first_private + makers + len(method.body.calls) + 1
        self.pointers &= nodes.span(0, self.end)
        self.private &= self.pointers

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
    Parameter n is marked as offset -1 - n.

    A *decision* is a branch on a secret itself. It has a node too, which takes the secret's place
    in all that depends on the branch. So a write shows each decision behind it, and a second
    decision is not hidden by the first."""

    most_regions = sys.maxsize  # Marks make conditions differ that are really the same.

    def __init__(self, method: MethodFacts, callees: Callees) -> None:
        heap, instructions = _TracedHeap(method), method.body.routine.instructions
        heap.trace = self
        self.real = nodes.span(0, heap.end)
        """The bits that stay with a value: the analysis's own nodes, and those of decisions."""
        self.secret = heap.secret_nodes()
        heap.riders = nodes.span(heap.end, heap.end + 2 * len(instructions) + method.arity)
        self.instructions = {each.offset: each for each in instructions}
        self._offset, self._pc = 0, 0
        """Of the present instruction, before it opened any region of its own."""
        self.inputs: dict[int, int] = {}
        self._pcs: dict[int, int] = {}
        self._marked: list[int] = []
        self._marks: dict[int, int] = {}
        self._deciding: dict[int, int] = {}
        self._latest: dict[int, int] = {}
        self._decided = 0
        self._found: dict[tuple[int, int], tuple[int, int, int]] = {}
        self.calls: dict[int, dict[Link, Applied]] = {}
        self._terms: dict[tuple[int, int | None], list[Term]] = {}
        self._behind: dict[int, list[int]] = {}
        super().__init__(heap, callees)
        self.steps = walk(self).steps

        self._about: dict[int, int] = {}
        """The decisions, by their secrets."""
        for offset, node in self._deciding.items():
            secrets = self._found[offset, CONDITION][0] & self.secret & DEPENDS
            self._about[secrets] = self._about.get(secrets, 0) | node
        self._writes: dict[int | None, list[Write]] = {None: []}
        self.decisions: dict[int, Write] = {}
        for (offset, target), (value, through, pc) in sorted(self._found.items()):
            write = Write(offset, target, self._whole(value), through, self._whole(pc), value)
            if target == CONDITION:
                self.decisions[offset] = write
            else:
                self._writes.setdefault(target, []).append(write)
                self._writes[None].append(write)

    # The walk

    def entry(self) -> State:
        state = super().entry()
        for at, value in enumerate(state.slots):
            if value:
                first = next(node for node, _ in nodes.entries(value) if node)
                self._offset, self._pc = -1 - (first - nodes.FIRST_PARAMETER) // 3, 0
                state.slots[at] = self.mark(value)
        return state

    def transfer(self, instruction: ir.Instruction, state: State) -> Outcome[State]:
        self._offset, self._pc = instruction.offset, state.pc
        outcome = super().transfer(instruction, state)
        if type(instruction) is ir.Store:
            for local in range(instruction.local, instruction.local + instruction.takes):
                state.slots[local] = self.mark(state.slots[local])
        return outcome

    def apply(self, instruction: ir.Instruction, call: Call, state: State) -> Outcome[State]:
        self._offset, self._pc = instruction.offset, state.pc
        return super().apply(instruction, call, state)

    def push_loaded(self, state: State, value: int, size: int) -> None:
        super().push_loaded(state, self.mark(value), size)

    def fail(
        self,
        offset: int,
        state: State,
        *,
        thrown: int | None = None,
        fault: int | None = None,
        errs: bool = True,
    ) -> Outcome[State]:
        """What a handler catches must lead back to where it was thrown."""
        if self.body.catches and self.body.covering(offset):
            thrown, fault = thrown and self.mark(thrown), fault and self.mark(fault)
        return super().fail(offset, state, thrown=thrown, fault=fault, errs=errs)

    def mark(self, value: int) -> int:
        """The value passes through the present instruction."""
        if not value & self.real:
            return 0
        offset = self._offset
        if offset not in self._marks:
            self._marks[offset] = self._new_node()
        self.inputs[offset] = self.inputs.get(offset, 0) | value
        self._pcs[offset] = self._pc
        return value & self.real | self._marks[offset]

    def _new_node(self) -> int:
        self._marked.append(self._offset)
        return 7 << 3 * (self.heap.end + len(self._marked) - 1)

    def branch(self, offset: int, state: State, condition: int) -> None:
        """Of the branches that only pass a decision on, just the first is marked."""
        kept = condition & self.real & DEPENDS
        if secret := kept & self.secret:
            self.wrote(CONDITION, condition, 0)
            kept = kept ^ secret | self._decision(offset, secret)
        elif (kept | state.pc) & self._decided != state.pc & self._decided:
            kept = self.mark(condition)
        super().branch(offset, state, kept)

    def _decision(self, offset: int, secret: int) -> int:
        """The work grows with the square of their number. So past a limit, a branch is taken to
        go on with the last decision on the same secrets."""
        if len(self._deciding) >= _MOST_DECISIONS and secret in self._latest:
            self._deciding.setdefault(offset, self._latest[secret])
        if offset not in self._deciding:
            node = self._new_node()
            self._deciding[offset] = self._latest[secret] = node & DEPENDS
            self._decided |= node & DEPENDS
            self.real |= node
            self.heap.riders ^= node
        return self._deciding[offset]

    def write(self, callee: Link, application: Application, context: int) -> None:
        self.calls.setdefault(self._offset, {})[callee] = Applied(callee, application)
        super().write(callee, application, context)

    def wrote(self, target: int, value: int, through: int) -> None:
        if old := self._found.get((self._offset, target)):
            value, through = value | old[0], through | old[1]
        self._found[self._offset, target] = value, through, self._pc

    # What it found

    def writes(self, target: int | None = None) -> list[Write]:
        return self._writes.get(target, [])

    def _decisions_in(self, value: int) -> list[int]:
        """Their offsets."""
        value &= self._decided
        if value not in self._behind:
            self._behind[value] = sorted(self._offsets(value))
        return self._behind[value]

    def _whole(self, value: int) -> int:
        """With the secrets that its decisions are about."""
        for secrets, decisions in self._about.items():
            value |= secrets if value & decisions else 0
        return value

    def decisions_behind(self, write: Write, bits: int) -> Iterator[Write]:
        """Those by which some secrets came into a write."""
        found = map(self.decisions.__getitem__, self._decisions_in(write.value))
        return (each for each in found if each.direct & bits)

    def terms(self, offset: int, target: int | None, bits: int) -> list[Term]:
        """How the callees at an offset bring some bits to a target, or with None to anything."""
        if (offset, target) not in self._terms:
            self._terms[offset, target] = list(self._all_terms(offset, target))
        return [
            Term(each.applied, each.target, each.node, each.bits & bits, each.direct & bits)
            for each in self._terms[offset, target]
            if each.bits & bits
        ]

    def _all_terms(self, offset: int, target: int | None) -> Iterator[Term]:
        for applied in self.calls.get(offset, {}).values():
            application = applied.application
            for row, value in application.plan.signature.rows:
                if target is not None and not lands(applied, row, target):
                    continue
                fixed, masks = application.plan.rows[row][0], dict(application.terms(row))
                for node, kind in nodes.entries(value):
                    mask = masks.get(node, 0)
                    brought = fixed & kind << 3 * node or (mask and application.source(node) & mask)
                    yield Term(applied, row, node, self._whole(brought), brought)

    def _offsets(self, value: int) -> Iterator[int]:
        for node, _ in nodes.entries(value >> 3 * self.heap.end):
            yield self._marked[node]

    def sources(self, value: int) -> Iterator[int]:
        """The offsets that a value has just come from."""
        return self._offsets(value & self.heap.riders)

    def between(self, decision: int, write: Write) -> list[int]:
        """The offsets that a decision's outcome passes on its way to a write."""
        bit = self._deciding[decision]
        way: list[int] = []
        value, pc = write.value, write.pc
        while True:
            # In the decision's own region every value depends on it, and none need be named.
            carriers = (
                at
                for at in self.sources(pc if pc & bit else value)
                if self.inputs[at] & bit and not pc & self._pcs[at] & bit and at not in way
            )
            at = max(carriers, default=decision)
            if at == decision:
                return way[::-1]
            way.append(at)
            value, pc = self.inputs[at], self._pcs[at]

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


def lands(applied: Applied, row: int, target: int) -> bool:
    """Whether a row of a callee's signature goes to a target of the caller."""
    if target == CONDITION:
        return row == EX or (row == FAULT and applied.application.covered)
    if row < 0 or target < 0:
        return row == target and row in (EX, FAULT)
    if row == THROWN == target:
        return True
    if row in (RESULT, THROWN) and row not in applied.application.plan.allocating:
        return False
    return bool(applied.application.destination(row) & nodes.pointer(target))
