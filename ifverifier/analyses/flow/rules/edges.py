"""The flow analysis's state, and its rules for control: frames, regions and handlers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.nodes import DATA, DEPENDS, EX, FAULT, IS_DEEP, POINTS
from ifverifier.analyses.flow.rules.callees import Callees
from ifverifier.analyses.flow.rules.calls import Application
from ifverifier.analyses.flow.rules.heap import CATCH, Heap
from ifverifier.analyses.flow.rules.regions import region_ends
from ifverifier.analyses.flow.section.model import Regions
from ifverifier.analyses.ranges.format import Safe
from ifverifier.certificate.format import HOST
from ifverifier.program.control import EXIT
from ifverifier.program.refusal import Unresolved
from ifverifier.prover.link.handlers import route
from ifverifier.prover.solve.interface import COMPLETES, MethodAnalysis, Outcome


@dataclass(slots=True)
class State:
    slots: list[int]
    """The value of each local, then of each slot of the stack."""
    regions: Regions = ()
    pc: int = 0
    """The join of the regions' conditions: what it depends on that this code runs at all. A frame
    leaves it out."""

    def pop(self, count: int) -> int:
        """The join of the top slots, and of `pc`."""
        value, slots = self.pc, self.slots
        for _ in range(count):
            value |= slots.pop()
        return value


class Watched(NamedTuple):
    """What a walk saw at each offset, if its method is watched."""

    stores: dict[int, int]
    """All that goes into a cell of an array."""
    calls: dict[int, tuple[Application, int]]
    """With the call's context."""
    faults: dict[int, int]


class ControlRules(MethodAnalysis[State]):
    """The heap is not in the state: a method has one, which holds at every instruction."""

    most_regions = HOST.regions

    def __init__(self, heap: Heap, callees: Callees) -> None:
        super().__init__(heap.method.body)
        self.method, self.heap, self.callees = heap.method, heap, callees
        _, self._ends, self._rank = region_ends(self.method, callees)
        self.leaders = self.leaders.union(self._ends.values()) - {EXIT}
        self.branches: dict[int, Regions] = {}
        """The regions that are open after each instruction that changes them."""
        self._locals = self.body.routine.max_locals
        self.watched = Watched({}, {}, {})

    def entry(self) -> State:
        return State(self.method.entry_slots[:])

    def copy(self, state: State) -> State:
        return State(state.slots[:], state.regions, state.pc)

    def arrive(self, offset: int, state: State) -> State:
        """Rule [region-end]: the regions that end here close."""
        slots, regions = state.slots[:], state.regions
        for end, _ in regions:
            if end == offset:
                regions = tuple(region for region in regions if region[0] != offset)
                break
        if len(slots) < self._locals:
            raise ValueError("the stack has run out")
        for fact in self.method.agreed.get(offset, ()):
            slots[fact.slot] = 0
        return State(slots, regions)

    def resume(self, offset: int, frame: State) -> State:
        slots, pc = frame.slots[:], 0
        for _, condition in frame.regions:
            pc |= condition
        for fact in self.method.agreed.get(offset, ()):  # As if the constant were pushed here.
            slots[fact.slot] = pc
        return State(slots, frame.regions, pc)

    def join(self, frame: State, state: State) -> State:
        slots = [a | b for a, b in zip(frame.slots, state.slots, strict=True)]
        regions = frame.regions
        if state.regions != regions:
            regions = self._merged(regions, state.regions)
        return frame if slots == frame.slots and regions == frame.regions else State(slots, regions)

    def again(self) -> bool:
        return self.heap.take_stale()

    def branch(self, offset: int, state: State, condition: int) -> None:
        """Rule [branch-region]. Opens a region, unless those that are open carry the condition."""
        condition &= DEPENDS
        if condition | state.pc == state.pc:
            self.branches.pop(offset, None)
            return
        state.regions = self._merged(state.regions, ((self._ends.get(offset, EXIT), condition),))
        self.branches[offset] = state.regions
        state.pc |= condition

    def _merged(self, regions: Regions, more: Regions) -> Regions:
        conditions = dict(regions)
        for end, condition in more:
            conditions[end] = conditions.get(end, 0) | condition
        if len(conditions) > self.most_regions:
            raise Unresolved(f"it has over {self.most_regions} regions open at once")
        return tuple(sorted(conditions.items(), key=lambda region: -self._rank[region[0]]))

    def fail(
        self,
        offset: int,
        state: State,
        *,
        thrown: int | None = None,
        fault: int | None = None,
        errs: bool = True,
    ) -> Outcome[State]:
        """Rules [fault] and [handler]. The instruction may throw the value `thrown`, may fault
        because of the value `fault`, and if it `errs` may raise one of the VM's own errors. Going
        on shows that nothing was thrown or caught, so that is a branch."""
        heap = self.heap
        if fault is not None and self.method.is_watched:
            self.watched.faults[offset] = fault
        errs |= fault is not None  # Even if it is safe, a card's firewall may stop it.
        if offset in self.method.marks and self.method.safety(offset) == Safe.TOTAL:
            fault = None
        covering = self.body.covering(offset) if self.body.catches else ()
        if not covering and thrown is None:
            if fault is not None:
                heap.flow(FAULT, fault)
            return COMPLETES
        is_caught = fault is not None and any(each.catches_faults for each in covering)
        if thrown is not None or is_caught:
            condition = (thrown or 0) & DATA | (fault or 0) * is_caught
            heap.handle(condition)
            self.branch(offset, state, condition)
        exact = self.method.exact_class(offset)
        way = route(covering, thrown is not None, fault is not None, errs, exact)
        caught = []
        for target, gets_thrown, gets_fault in way.handlers:
            value = (thrown or 0) * gets_thrown | (fault or 0) * gets_fault
            value |= heap.place(CATCH) | IS_DEEP | state.pc * (gets_thrown or gets_fault)
            regions = state.regions if gets_thrown or gets_fault else ()
            caught.append((target, State([*state.slots[: self._locals], value], regions)))
        if way.faults:
            heap.flow(FAULT, fault or 0)
        if thrown is not None and way.throws:
            heap.flow(EX, thrown & DATA)
            if thrown & heap.pointers:
                heap.store(nodes.pointer(nodes.THROWN), thrown & POINTS)
        return Outcome(True, caught) if caught else COMPLETES
