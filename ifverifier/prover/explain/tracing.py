"""Solves a method once more, noting how its values came to be, so that a leak can be explained."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ifverifier.analyses.flow import nodes
from ifverifier.prover.link.body import Body, Operation
from ifverifier.prover.link.links import Link
from ifverifier.prover.solve.calls import Application
from ifverifier.prover.solve.heap import Heap
from ifverifier.prover.solve.interpreter import Interpreter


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


class Trace(Interpreter):
    """Each instruction that moves a value has a mark: one more node, above all the real ones. A
    value holds the marks of the last instructions that it passed, and `inputs` leads on from there.
    Parameter n is marked as offset -1 - n."""

    tracing = True

    def __init__(self, body: Body) -> None:
        heap = _TracedHeap(body)
        heap.trace = self
        self.real = nodes.span(0, heap.end)
        heap.marks = nodes.span(heap.end, heap.end + len(body.operations) + body.arity)
        self.operations: dict[int, Operation] = {each[1]: each for each in body.operations}
        self.inputs: dict[int, int] = {}
        self._opened = (-1, 0)
        self._marked: list[int] = []
        self._marks: dict[int, int] = {}
        self._writes: dict[tuple[int, int], Write] = {}
        self.calls: dict[int, dict[Link, Applied]] = {}
        super().__init__(body, heap)
        self.run()

    def entry_slots(self) -> list[int]:
        slots = super().entry_slots()
        for at, value in enumerate(slots):
            if value:
                first = next(node for node, _ in nodes.entries(value) if node)
                self.offset = -1 - (first - nodes.FIRST_PARAMETER) // 3
                slots[at] = self.mark(value)
        return slots

    def mark(self, value: int) -> int:
        if not value & self.real:
            return 0
        if self.offset not in self._marks:
            self._marks[self.offset] = 7 << 3 * (self.heap.end + len(self._marked))
            self._marked.append(self.offset)
        self.inputs[self.offset] = self.inputs.get(self.offset, 0) | value
        return value & self.real | self._marks[self.offset]

    def _branch(self, condition: int) -> None:
        """Only the first branch on a secret need be remembered, not all that repeat it."""
        self._opened = (self.offset, self.pc)
        if (condition | self.pc) & self.real & nodes.DEPENDS != self.pc & self.real:
            super()._branch(condition)

    def _step(self, rule: int, first: object, second: object) -> bool:
        self._opened = (-1, 0)
        return super()._step(rule, first, second)

    def applied(self, link: Link, application: Application, context: int) -> None:
        self.calls.setdefault(self.offset, {})[link] = Applied(link, application, context)

    def wrote(self, target: int, value: int, through: int) -> None:
        old = self._writes.get((self.offset, target))
        if old:
            value, through = value | old.value, through | old.through
        pc = self._opened[1] if self._opened[0] == self.offset else self.pc
        self._writes[self.offset, target] = Write(self.offset, target, value, through, pc)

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
        queue, queued = deque(following), value & self.heap.marks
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
                queued |= self.inputs[at] & self.heap.marks
        if not found:
            yield path(last)
