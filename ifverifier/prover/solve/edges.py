"""Where control goes from an instruction: frames, regions and handlers.

The checker's side is native/src/frames.c and exceptions.c.
"""

from __future__ import annotations

from heapq import heappush

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.nodes import DATA, DEPENDS, EX, FAULT, IS_DEEP, POINTS
from ifverifier.analyses.flow.section.model import EXIT, Regions
from ifverifier.certificate.format import HOST
from ifverifier.program.hierarchy import Unresolved
from ifverifier.prover.link.body import Body
from ifverifier.prover.solve import control
from ifverifier.prover.solve.heap import CATCH, Heap


class Edges:
    tracing = False

    def __init__(self, body: Body, heap: Heap) -> None:
        self.body, self.heap = body, heap
        self.ends: dict[int, int] = {}
        self._rank: dict[int, int] = {}
        self.frames: dict[int, tuple[list[int], Regions]] = {}
        self.branches: dict[int, Regions] = {}
        self._pending: list[tuple[int, int]] = []
        """By sweep, then offset. A jump back waits for the next sweep."""
        self._now = (0, -1)
        self._queued: set[int] = set()
        self.offset = self.pc = 0
        self.slots: list[int] = []
        self.regions: Regions = ()

    def mark(self, value: int) -> int:
        """While tracing: the value passes through the present instruction."""
        return value

    def _raise(self, thrown: int | None, fault: int | None, links: bool) -> None:
        heap = self.heap
        covering = control.covering(self.body, self.offset) if self.body.handlers else None
        if not covering and thrown is None:
            if fault is not None:
                heap.flow(FAULT, fault)
            return
        covering = covering or []
        caught = fault is not None and any(handler.catches_faults for handler in covering)
        if thrown is not None or caught:
            condition = (thrown or 0) & DATA | (fault or 0) * caught
            heap.handle(condition)
            self._branch(condition)
        exact = self.body.throws.get(self.offset)
        links |= fault is not None  # Making the exception takes memory.
        route = control.route(covering, thrown is not None, fault is not None, links, exact)
        for target, gets_thrown, gets_fault in route.handlers:
            value = (thrown or 0) * gets_thrown | (fault or 0) * gets_fault
            regions = self.regions if gets_thrown or gets_fault else ()
            value |= heap.place(CATCH) | IS_DEEP | self.pc * (gets_thrown or gets_fault)
            self._edge(target, [*self.slots[: self.body.code.max_locals], value], regions)
        if route.faults:
            heap.flow(FAULT, fault or 0)
        if thrown is not None and route.throws:
            heap.flow(EX, thrown & DATA)
            if thrown & heap.pointers:
                heap.store(nodes.pointer(nodes.THROWN), thrown & POINTS)

    def _branch(self, condition: int) -> None:
        """Opens a region, unless those that are open carry the condition already."""
        condition = (self.mark(condition) if self.tracing else condition) & DEPENDS
        if condition | self.pc == self.pc:
            self.branches.pop(self.offset, None)
            return
        self.regions = self._merged(self.regions, ((self.ends.get(self.offset, EXIT), condition),))
        self.branches[self.offset] = self.regions
        self.pc |= condition

    def _merged(self, regions: Regions, more: Regions) -> Regions:
        conditions = dict(regions)
        for end, condition in more:
            conditions[end] = conditions.get(end, 0) | condition
        if len(conditions) > HOST.regions and not self.tracing:
            raise Unresolved(f"it has over {HOST.regions} regions open at once")
        return tuple(sorted(conditions.items(), key=lambda region: -self._rank[region[0]]))

    def _edge(self, target: int, slots: list[int], regions: Regions) -> None:
        for end, _ in regions:
            if end == target:
                regions = tuple(region for region in regions if region[0] != target)
                break
        if len(slots) < self.body.code.max_locals:
            raise ValueError("the stack has run out")
        if target in self.body.agreed:
            slots = slots[:]
            for fact in self.body.agreed[target]:
                slots[fact.slot] = 0
        old = self.frames.get(target)
        if old is None:
            self.frames[target] = slots[:], regions
        else:
            joined = [a | b for a, b in zip(old[0], slots, strict=True)]
            regions = old[1] if regions == old[1] else self._merged(old[1], regions)
            if joined == old[0] and regions == old[1]:
                return
            self.frames[target] = joined, regions
        if target not in self._queued:
            self._queued.add(target)
            sweep, offset = self._now
            heappush(self._pending, (sweep + (target <= offset), target))
