"""One call of one method, on every path."""

from __future__ import annotations

import heapq
from collections.abc import Callable
from typing import Any

from ifverifier.program import ir
from ifverifier.program.actions import Operator
from ifverifier.program.hierarchy import Class, Member
from ifverifier.program.refusal import Unresolved
from ifverifier.program.types import ValueType
from ifverifier.prover.channels.paths import exceptions, numbers
from ifverifier.prover.channels.paths.code import Undecided, is_constant, is_released, targets_of
from ifverifier.prover.channels.paths.exceptions import is_instance
from ifverifier.prover.channels.paths.heap import (
    ABSENT,
    CARD,
    NOTHING,
    NULL,
    RUNTIME,
    STATICS,
    Made,
    Part,
    Thing,
    Things,
    Value,
    any_of,
    as_numbers,
    as_things,
    joined,
    size_of,
    widened,
)
from ifverifier.prover.channels.paths.numbers import BOOLEAN, ONE, ZERO, Numbers, exactly
from ifverifier.prover.channels.paths.platform import call_platform
from ifverifier.prover.channels.paths.ports import Engine
from ifverifier.prover.channels.paths.shared import is_merged
from ifverifier.prover.channels.paths.state import MANY, Frame, Memory, Outcome, World
from ifverifier.prover.channels.paths.summary import Event, Request, Summary
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.graph import Link

_PATIENCE = 3
"""How often the frame at a loop's head grows before it is widened."""
_MOST_SPLIT = 256
"""A tracked cell with no more values is read once for each."""
_MOST_RECEIVERS = 4
"""So many receivers of one class are told apart."""


class Run:
    def __init__(self, machine: Engine, request: Request, summary: Summary) -> None:
        self.machine, self.request, self.summary = machine, request, summary
        self.shared, self.heap, self.body = machine.shared, machine.shared.heap, request.body
        self.hierarchy, self.code = self.shared.program.hierarchy, self.shared.codes[self.body]
        self.memory = Memory(
            self.heap, machine.watch, machine.tracked, request.header, request.installs
        )
        self._locals = self.body.routine.max_locals
        self._frames: dict[tuple[int, World], Frame] = {}
        self._growths: dict[tuple[int, World], int] = {}
        self._pending: list[tuple[int, int, World]] = []
        self._waiting: set[tuple[int, World]] = set()
        self._ends = {(each.world, each.throws): each for each in summary.outcomes}
        self._is_again = bool(self._ends)
        self._position = self._arrivals = self._loaded_at = 0
        self._loaded: list[Thing] = []
        """The arrays that the latest load of an element may have read."""

    def finish(self) -> None:
        request, summary, memory = self.request, self.summary, self.memory
        slots = [*request.arguments, *[None] * self._locals][: self._locals]
        self._flow(0, Frame(slots, request.world, False, request.assigned))
        instructions, leaders = self.code.instructions, self.code.leaders
        while self._pending:
            position, _, world = heapq.heappop(self._pending)
            self._waiting.remove((position, world))
            frame, start, goes_on = self._frames[position, world].copy(), position, True
            summary.blocks.add(position)
            while goes_on:
                self._position, at = position, instructions[position]
                goes_on = _RULES[type(at)](self, at, frame)
                if memory.reads or memory.writes:
                    reads, writes = summary.touches.get(at.offset, (0, 0))
                    summary.touches[at.offset] = reads | memory.reads, writes | memory.writes
                    summary.reads |= memory.reads
                    summary.writes |= memory.writes
                    memory.reads = memory.writes = 0
                position += 1
                if goes_on and position in leaders:
                    goes_on = self._flow(position, frame)
            self.machine.budget.spend(position - start + 2)
        summary.outcomes = list(self._ends.values())

    # Each rule returns whether its frame goes on to the next instruction.

    def _flow(self, position: int, frame: Frame) -> bool:
        """The frame is not used afterwards."""
        key = position, frame.world
        for local in self.code.dead.get(position, ()):
            frame.slots[local] = None
        if old := self._frames.get(key):
            slots = [
                a if a is b else joined(a, b) for a, b in zip(old.slots, frame.slots, strict=True)
            ]
            spoilt, assigned = old.spoilt or frame.spoilt, old.assigned & frame.assigned
            if (slots, spoilt, assigned) == (old.slots, old.spoilt, old.assigned):
                return False
            if position in self.code.loop_heads:
                self._growths[key] = self._growths.get(key, 0) + 1
                if self._growths[key] > _PATIENCE:
                    slots = list(map(widened, old.slots, slots))
            frame = Frame(slots, frame.world, spoilt, assigned)
        self._frames[key] = frame
        if key not in self._waiting:
            self._waiting.add(key)
            self._arrivals += 1
            heapq.heappush(self._pending, (position, self._arrivals, frame.world))
        return False

    def _jump(self, offset: int, frame: Frame) -> bool:
        return self._flow(self.code.position[offset], frame)

    def _end(self, new: Outcome) -> bool:
        key = new.world, new.throws
        if old := self._ends.get(key):
            value = joined(old.value, new.value)
            value = widened(old.value, value) if self._is_again else value
            new = Outcome(*key, value, old.spoilt or new.spoilt, old.assigned & new.assigned)
        self._ends[key] = new
        return False

    def _throw(self, at: ir.Instruction, frame: Frame, thrown: Things) -> bool:
        for target, some in self.shared.exceptions.routed(self.body.covering(at.offset), thrown):
            if target is None:
                self._end(frame.ending(True, some))
            else:
                slots = [*frame.slots[: self._locals], some]
                self._jump(target, Frame(slots, frame.world, frame.spoilt, frame.assigned))
        return False

    def _fault(self, at: ir.Instruction, frame: Frame, name: str) -> None:
        self._throw(at, frame, self.shared.exceptions.fault(name))

    def _objects(self, at: ir.Instruction, frame: Frame, value: Value) -> Things:
        things = as_things(value)
        if NULL not in things:
            return things
        self._fault(at, frame, exceptions.NULL_POINTER)
        return things - NOTHING

    def _give(self, at: ir.Instruction, frame: Frame, value: Value) -> bool:
        frame.slots += [value] if at.gives == 1 else [None] * at.gives
        return True

    def _give_read(self, at: ir.Instruction, frame: Frame, value: Value, cell: int | None) -> bool:
        """Each value of a tracked cell gets a world of its own, in which later tests agree."""
        position = None if cell is None else self.machine.tracked.get(cell)
        if position is None or value is None:
            return self._give(at, frame, value)
        if isinstance(value, Numbers):
            each: list[Value] = [*map(exactly, value.each())] if value.size <= _MOST_SPLIT else []
        else:
            each = [frozenset({thing}) for thing in value]
        if len(each) < 2:
            return self._give(at, frame, value)
        for one in each:
            fork = frame.copy()
            fork.world = frame.world.holding(position, one)
            self._give(at, fork, one)
            self._flow(self._position + 1, fork)
        return False

    # Numbers, locals and the stack

    def _constant(self, at: ir.Number | ir.Constant, frame: Frame) -> bool:
        return self._give(at, frame, None if at.value is None else exactly(at.value))

    def _opaque(self, at: ir.Instruction, frame: Frame) -> bool:
        frame.pop(at.takes)
        return self._give(at, frame, None)

    def _compute(self, at: ir.Compute | ir.Divide, frame: Frame) -> bool:
        taken = frame.pop(at.takes)
        if type(at) is ir.Divide and (at.takes != 2 or as_numbers(taken[1]).has(0)):
            self._fault(at, frame, exceptions.ZERO_DIVISOR)
        if at.gives != 1 or not numbers.is_arithmetic(at.operator):
            return self._give(at, frame, NOTHING if at.operator is Operator.NULL else None)
        first, second, *_ = *map(as_numbers, taken), ZERO
        return self._give(at, frame, numbers.computed(at.operator, first, second, at.bits))

    def _load(self, at: ir.Load, frame: Frame) -> bool:
        frame.slots += frame.slots[at.local : at.local + at.gives]
        return True

    def _store(self, at: ir.Store, frame: Frame) -> bool:
        frame.slots[at.local : at.local + at.takes] = frame.pop(at.takes)
        return True

    def _increment(self, at: ir.Increment, frame: Frame) -> bool:
        if isinstance(old := frame.slots[at.local], Numbers):
            new = numbers.computed(Operator.ADD, old, exactly(at.amount), at.bits)
            frame.slots[at.local] = new
        return True

    def _duplicate(self, at: ir.Duplicate, frame: Frame) -> bool:
        taken = frame.pop(at.takes)
        frame.slots += taken[-at.size :] + taken
        return True

    def _swap(self, at: ir.Swap, frame: Frame) -> bool:
        frame.slots += frame.pop(at.takes)[::-1]
        return True

    # Control

    def _branch(self, at: ir.Branch, frame: Frame) -> bool:
        first, *rest = frame.pop(at.takes)
        second = rest[0] if rest else NOTHING if isinstance(first, frozenset) else ZERO
        ways = (
            (at.operator, self.code.position[at.targets[0]]),
            (numbers.OPPOSITE[at.operator], self._position + 1),
        )
        for test, position in ways:
            if operands := _passing(first, test, second):
                fork = frame.copy()
                for local, value in zip(self.code.compared[at.offset], operands, strict=False):
                    if local is not None:
                        fork.slots[local] = value
                self._flow(position, fork)
        return False

    def _switch(self, at: ir.Switch, frame: Frame) -> bool:
        first, *rest = frame.pop(at.takes)
        value = numbers.INT if rest else as_numbers(first)
        chosen = [to for case, to in at.cases.items() if value.has(case)]
        if len(chosen) < value.size:
            chosen.append(at.default)
        for target in dict.fromkeys(chosen):
            self._jump(target, frame.copy())
        return False

    def _goto(self, at: ir.Goto, frame: Frame) -> bool:
        return self._jump(at.targets[0], frame)

    def _subroutine(self, at: ir.Subroutine, frame: Frame) -> bool:
        frame.slots.append(exactly(self.code.instructions[self._position + 1].offset))
        return self._jump(at.targets[0], frame)

    def _resume(self, at: ir.Resume, frame: Frame) -> bool:
        for target in filter(as_numbers(frame.slots[at.local]).has, at.targets):
            self._jump(target, frame.copy())
        return False

    def _return(self, at: ir.Return, frame: Frame) -> bool:
        value = frame.slots[-1] if at.takes == 1 else None if at.takes else ZERO
        if isinstance(value, Numbers) and not self.body.method.owner.by_words:
            value = numbers.fitted(value, self.body.method.type.result.element)
        return self._end(frame.ending(False, value))

    def _athrow(self, at: ir.Throw, frame: Frame) -> bool:
        thrown = self._objects(at, frame, frame.slots[-1])
        return bool(thrown) and self._throw(at, frame, thrown)

    def _refuse(self, at: ir.Instruction, frame: Frame) -> bool:
        raise Undecided(f"{self.body.method} has a lambda, a lock or other code that no card runs")

    # Objects

    def allocate(self, offset: int, made: Made, cls: Class | None) -> Thing:
        thing = Thing("an object", made, cls, way=(*self.request.way, (self.body, offset)))
        return self.shared.thing(thing, self.request.installs)

    def _take_memory(self, at: ir.Instruction, frame: Frame) -> None:
        if not self.request.installs:  # The terminal may have used it up.
            self.memory.note_read(frame, self.heap.bit(CARD, Part.MEMORY))
            self._throw(at, frame, self.shared.exceptions.of_platform)
            self.memory.note_write(frame, self.heap.bit(CARD, Part.MEMORY))

    def _new(self, at: ir.New, frame: Frame) -> bool:
        self._take_memory(at, frame)
        thing = self.allocate(at.offset, Made.NEW, self.hierarchy.find(at.cls.name))
        return self._give(at, frame, frozenset({thing}))

    def _new_array(self, at: ir.NewArray, frame: Frame) -> bool:
        if at.operator is Operator.MULTI:
            return self._refuse(at, frame)
        wanted = as_numbers(frame.slots.pop())
        self._take_memory(at, frame)
        if wanted.low < 0:
            self._fault(at, frame, exceptions.BAD_SIZE)
        array = self.allocate(at.offset, Made.ARRAY, None)
        self.heap.add(self.heap.cell(array, Part.LENGTH), wanted)
        return self._give(at, frame, frozenset({array}))

    def _test(self, thing: Thing, named: ValueType) -> bool | None:
        if named.dimensions:
            return False if thing.made is Made.NEW else None
        try:
            return is_instance(thing, self.hierarchy.find(named.element))
        except Unresolved:
            return None

    def _cast(self, at: ir.Cast, frame: Frame) -> bool:
        things = as_things(frame.slots.pop())
        answers = {each: each is NULL or self._test(each, at.cls.type) for each in things}
        if not all(answers.values()):
            self._fault(at, frame, exceptions.BAD_CAST)
        kept = frozenset(each for each in things if answers[each] is not False)
        return bool(kept) and self._give(at, frame, kept)

    def _instance_of(self, at: ir.InstanceOf, frame: Frame) -> bool:
        things = as_things(frame.slots.pop())
        answers = {each is not NULL and self._test(each, at.cls.type) for each in things}
        value = ONE if answers == {True} else ZERO if answers == {False} else BOOLEAN
        return self._give(at, frame, value)

    def _holders(self, at: ir.FieldAccess, frame: Frame) -> list[Thing]:
        if at.is_static:
            return [STATICS]
        declaring = self.body.fields[at.offset].declaring
        things = self._objects(at, frame, frame.slots.pop())
        return [e for e in things if not declaring or is_instance(e, declaring) is not False]

    def _get(self, at: ir.Get, frame: Frame) -> bool:
        use, declared = self.body.fields[at.offset], at.field.type
        first = NOTHING if declared.is_reference else any_of(declared) and ZERO
        if use.declaring is None or (at.is_static and is_constant(use.declaring, at.field.key)):
            first = any_of(declared)
        holders = self._holders(at, frame)
        if not holders:
            return False
        cells = [self.heap.cell(each, use.key) for each in holders]
        value = self.memory.read(frame, cells[0], first)
        for cell in cells[1:]:
            value = joined(value, self.memory.read(frame, cell, first))
        if at.offset in self.body.released_reads:
            self.memory.note(frame, use.key)
            if use.key == self.machine.watch.release:
                answers = 0 if declared.is_reference else size_of(any_of(declared)) or 0
                frame.world = frame.world.used(answers, MANY)
        if not at.is_static and any(each.made is not Made.NEW for each in holders):
            return self._give(at, frame, joined(value, any_of(declared)))
        return self._give_read(at, frame, value, cells[0] if len(cells) == 1 else None)

    def _put(self, at: ir.Put, frame: Frame) -> bool:
        declared = at.field.type
        value = _stored(
            frame.pop(declared.size), None if declared.is_reference else declared.element
        )
        holders = self._holders(at, frame)
        for each in holders:
            cell = self.heap.cell(each, self.body.fields[at.offset].key)
            self.memory.write(frame, cell, value, len(holders) == 1)
        return bool(holders)

    def _length(self, at: ir.Length, frame: Frame) -> bool:
        arrays = self._objects(at, frame, frame.slots.pop())
        lengths = [self.memory.length(frame, each) for each in arrays]
        return bool(lengths) and self._give(at, frame, _union(lengths))

    def _elements(self, at: ir.Instruction, frame: Frame) -> list[tuple[Thing, Numbers]]:
        array, index = frame.pop(2)
        found = []
        for each in self._objects(at, frame, array):
            valid, may_fail = self.memory.within(frame, each, as_numbers(index))
            if may_fail:
                self._fault(at, frame, exceptions.BAD_INDEX)
            if valid and each.made is not Made.NEW:
                found.append((each, valid))
        return found

    def _array_load(self, at: ir.ArrayLoad, frame: Frame) -> bool:
        elements = self._elements(at, frame)
        if not elements:
            return False
        value = _union([self.memory.load(frame, *each, at.element) for each in elements])
        self._loaded_at, self._loaded = self._position, [array for array, _ in elements]
        (array, index), *others = elements
        is_one = self.machine.tracked and index.size == 1 and not others
        return self._give_read(
            at, frame, value, self.heap.cell(array, index.low) if is_one else None
        )

    def _array_store(self, at: ir.ArrayStore, frame: Frame) -> bool:
        value = _stored(frame.pop(at.takes - 2), at.element)
        if at.element is None and value != NOTHING:
            self._fault(at, frame, exceptions.BAD_STORE)
        elements = self._elements(at, frame)
        if self._loaded_at == self._position - 1:
            self.memory.recall(frame, self._loaded)
        for array, index in elements:
            self.memory.store(frame, array, index, value, len(elements) == 1)
        return bool(elements)

    # Calls

    def _invoke(self, at: ir.Invoke, frame: Frame) -> bool:
        link, taken = self.body.calls[at.offset].link, frame.pop(at.takes)
        assert link is not None and link.resolved is not None
        outcomes: list[Outcome] = []
        if link.roles:
            self.memory.note(frame, Part.SECRET)
        if at.dispatch is Operator.STATIC:
            outcomes = self._call(at, link, link.resolved, taken, frame)
        else:
            receivers = self._objects(at, frame, taken[0])
            for target, things in self._targets(at, link, receivers).items():
                is_few = len(things) <= _MOST_RECEIVERS or not target.declaration
                for group in [[each] for each in things] if is_few else [things]:
                    outcomes += self._call(at, link, target, [frozenset(group), *taken[1:]], frame)
        returns = sum(not each.throws for each in outcomes)
        if returns:
            self.summary.passed.add(at.offset)
        for world, throws, value, spoilt, assigned in sorted(outcomes, key=lambda e: not e.throws):
            after = frame if returns == 1 and not throws else frame.copy()
            after.world, after.spoilt, after.assigned = world, frame.spoilt or spoilt, assigned
            if throws:
                self._throw(at, after, as_things(value))
            elif self._give(at, after, value) and returns > 1:
                self._flow(self._position + 1, after)
        return returns == 1

    def _targets(self, at: ir.Invoke, link: Link, receivers: Things) -> dict[Member, list[Thing]]:
        assert link.named is not None
        found: dict[Member, list[Thing]] = {}
        bodies = (each.provider for each in link.implementations)
        is_given = any(isinstance(e, Body) and e.domain != self.body.domain for e in bodies)
        for each in receivers:
            if is_instance(each, link.named) is False or (each is ABSENT and is_given):
                continue
            for target in targets_of(self.hierarchy, self.body.method, at, link, each.cls):
                found.setdefault(target, []).append(each)
        return found

    def _call(
        self, at: ir.Invoke, link: Link, target: Member, arguments: list[Value], frame: Frame
    ) -> list[Outcome]:
        callee = self.shared.program.providers.get(target)
        released = is_released(link, target, callee)
        if released or not isinstance(callee, Body):
            self.summary.events[Event(at.offset, target, tuple(arguments), released)] = None
        if isinstance(callee, Body):
            return self.enter(at.offset, callee, arguments, frame, released)
        before = self.memory.writes
        self.memory.writes = 0
        outcomes, shown = call_platform(self, at, target, arguments, frame.copy())
        writes, self.memory.writes = self.memory.writes, self.memory.writes | before
        if released or target.release:
            site = self.body, at.offset
            self.memory.reads |= self.heap.bit(RUNTIME, target) | self.heap.bit(RUNTIME, site)
            if self.machine.watch.release in (target, site):
                return self.machine.counted(outcomes, 0 if shown else writes, shown or 1)
        return outcomes

    def enter(
        self, offset: int, callee: Body, arguments: list[Value], frame: Frame, released: bool
    ) -> list[Outcome]:
        caller = self.request
        way = self.shared.way_into(callee, (*caller.way, (self.body, offset)), caller.installs)
        header = caller.header._replace(ins=numbers.BYTE) if frame.spoilt else caller.header
        assigned = 0 if is_merged(way) else frame.assigned
        request = Request(
            callee, tuple(arguments), way, caller.installs, assigned, header, frame.world
        )
        summary, outcomes = self.machine.call(request, released)
        if released:
            self.memory.reads |= self.heap.bit(RUNTIME, callee.method)
        self.summary.callees.setdefault(offset, {})[summary] = None
        self.summary.reads |= summary.reads
        self.summary.writes |= summary.writes
        if assigned != frame.assigned:
            return [each._replace(assigned=each.assigned | frame.assigned) for each in outcomes]
        return outcomes


def _union(values: list[Any]) -> Value:
    value: Value = values[0]
    for each in values[1:]:
        value = joined(value, each)
    return value


def _stored(slots: list[Value], element: str | None) -> Value:
    if element is None:
        return as_things(slots[0])
    if element not in numbers.OF_TYPE:
        return None
    return numbers.fitted(as_numbers(slots[0]), element) if len(slots) == 1 else numbers.INT


def _passing(first: Value, test: Operator, second: Value) -> tuple[Value, Value] | None:
    """What the operands of a comparison can be if it holds. None if it cannot."""
    if isinstance(first, Numbers) and isinstance(second, Numbers):
        left = numbers.such_that(first, test, second)
        right = numbers.such_that(second, numbers.MIRRORED.get(test, test), first)
        return (left, right) if left and right else None
    if not (isinstance(first, frozenset) and isinstance(second, frozenset)):
        return first, second
    if test is Operator.EQ:
        # What the platform hands out, or throws, may be one object under two names.
        def is_own(thing: Thing) -> bool:
            return thing is NULL or (bool(thing.way) and thing.made is not Made.PLATFORM)

        if second == NOTHING or all(map(is_own, first | second)):
            return (first & second,) * 2 if first & second else None
        return first, second
    if len(second) == 1 and next(iter(second)).is_single:
        return (first - second, second) if first - second else None
    return first, second


_RULES: dict[type[ir.Instruction], Callable[[Run, Any, Frame], bool]] = {
    ir.Number: Run._constant,
    ir.Constant: Run._constant,
    ir.ObjectConstant: Run._opaque,
    ir.Compute: Run._compute,
    ir.Divide: Run._compute,
    ir.Load: Run._load,
    ir.Store: Run._store,
    ir.Increment: Run._increment,
    ir.Duplicate: Run._duplicate,
    ir.Swap: Run._swap,
    ir.Branch: Run._branch,
    ir.Switch: Run._switch,
    ir.Goto: Run._goto,
    ir.Subroutine: Run._subroutine,
    ir.Resume: Run._resume,
    ir.Return: Run._return,
    ir.Throw: Run._athrow,
    ir.New: Run._new,
    ir.NewArray: Run._new_array,
    ir.Cast: Run._cast,
    ir.InstanceOf: Run._instance_of,
    ir.Get: Run._get,
    ir.Put: Run._put,
    ir.Length: Run._length,
    ir.ArrayLoad: Run._array_load,
    ir.ArrayStore: Run._array_store,
    ir.Invoke: Run._invoke,
    ir.Dynamic: Run._refuse,
    ir.Monitor: Run._refuse,
}
