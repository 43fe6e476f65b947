"""The rules inside one method. Each does exactly what native/src/analyses/access does.

What a method needs is found by walking it in several worlds at once. In the first, nothing holds at
its start. In the second, everything does. In each further one, everything does if one parameter is
not zero. Conditions are independent, so a proof takes each from the world that suits it.
"""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from ifverifier.analyses.access import values
from ifverifier.analyses.access.events import Effects, Events
from ifverifier.analyses.access.facts import NOTHING, Fact, Logic, range_flags
from ifverifier.analyses.access.matching import Matching, Numbered
from ifverifier.analyses.access.section import Summary
from ifverifier.analyses.access.state import Demand, Record, State
from ifverifier.certificate.book import VERDICT, Book, Does, Made, On, SlotIs
from ifverifier.program import ir
from ifverifier.program.actions import RANGES, Operator, Range
from ifverifier.prover.link.body import Body, Call
from ifverifier.prover.solve.interface import COMPLETES, MethodAnalysis, Outcome

CONDITIONS = VERDICT - 1
_MOVES = (ir.Load, ir.Store, ir.Duplicate, ir.Swap)
_CANNOT_FAIL = (*ir.PURE, ir.Increment, ir.Subroutine)
_TAKE_ARRAYS = (ir.ArrayLoad, ir.ArrayStore, ir.Length)


class Setting(NamedTuple):
    """What a walk of one method is given."""

    body: Body
    book: Book
    matching: Matching
    logic: Logic
    owed_slots: tuple[int, ...]
    """The parameter of each world after the second."""
    live: Mapping[int, int]
    """For the offset of each frame, the locals that may be read again."""
    on_this: Collection[int]
    """The offsets of the calls whose receiver is `this`."""
    assumed: Callable[[int], Summary]
    """By the number of a symbol."""
    never_returns: Collection[int]
    """The numbers of those methods that the flow analysis has shown not to."""


class MethodRules(MethodAnalysis[State]):
    def __init__(self, setting: Setting, kept: Collection[int] | None = None) -> None:
        """Frames claim something only of the `kept` slots, if that is given."""
        super().__init__(setting.body)
        self.setting, self._kept, self._logic = setting, kept, setting.logic
        self.leaders = frozenset(setting.live)
        self.record = Record()
        self._events = Events(setting.body.method, setting.matching, setting.logic, self.record)
        self._locals = setting.body.routine.max_locals
        self.inside = self._events.happen(
            0, setting.matching.named(On.ENTER), State(0, []), []
        ).gives
        """Rule [access-inside]: what holds while this method runs."""

    def entry(self) -> State:
        slots = [NOTHING] * self._locals
        for world, slot in enumerate(self.setting.owed_slots, 2):
            slots[slot] = Fact(if_other=CONDITIONS << 16 * world)
        return State(CONDITIONS << 16 | self.inside * self._logic.everywhere, slots)

    def copy(self, state: State) -> State:
        return state.copy()

    def arrive(self, offset: int, state: State) -> State:
        live, kept, slots = self.setting.live[offset], self._kept, []
        for at, fact in enumerate(state.slots):
            is_live = at >= self._locals or live >> at & 1
            if fact is NOTHING or (is_live and (kept is None or at in kept)):
                slots.append(self._claim(state.held, fact))
            else:
                slots.append(Fact(SlotIs.GUARDED) if fact.flags & SlotIs.GUARDED else NOTHING)
        return State(state.held, slots)

    def _claim(self, held: int, fact: Fact) -> Fact:
        return fact if fact is NOTHING else self._logic.join((held, fact), (held, fact))

    def join(self, frame: State, state: State) -> State:
        logic, held = self._logic, frame.held & state.held
        pairs = list(zip(frame.slots, state.slots, strict=True))
        if held == frame.held and all(
            claim == fact or logic.covers(state.held, fact, claim) for claim, fact in pairs
        ):
            return frame
        joined = (a if a == b else logic.join((frame.held, a), (state.held, b)) for a, b in pairs)
        return State(held, list(joined))

    def assume(self, jump: ir.Jump, target: int | None, state: State) -> State | None:
        """A jump to where the flow analysis has no frame is one that is never reached."""
        if target is not None and target not in self.leaders:
            return None
        first, joined = len(state.slots) - jump.takes, None
        operands = state.slots[first:]
        for lessons in values.ways(jump, target, operands):
            after = State(state.held, state.slots[:first] + [NOTHING] * jump.gives)
            for lesson in lessons:
                tested = operands[lesson.position]
                after.held |= self._logic.learn(tested, lesson.is_equal, lesson.number)
                if state.loaded and state.loaded[0] == first + lesson.position:
                    local = state.loaded[1]
                    after.slots[local] = values.refined(self._logic, tested, lesson) or tested
            joined = self.join(joined, after) if joined else after
        return joined

    def transfer(self, instruction: ir.Instruction, state: State) -> Outcome[State]:
        if isinstance(instruction, _MOVES):
            made = state.made * (instruction in self.body.routine.implied)
            _move(instruction, state)
            state.made = made
            return COMPLETES
        if isinstance(instruction, ir.Jump):  # `assume` takes the operands.
            return COMPLETES
        return self._step(instruction, None, state)

    def apply(self, instruction: ir.Instruction, call: Call, state: State) -> Outcome[State]:
        return self._step(instruction, call, state)

    def _step(self, at: ir.Instruction, call: Call | None, state: State) -> Outcome[State]:
        everywhere, completes = self._logic.everywhere, True
        self.record.held[at.offset] = state.held
        operands = state.take(at.takes)
        effects = self._happen(at, operands, state)
        if isinstance(at, ir.Invoke) and call:
            result = self._call(at, call, operands, state, effects)
            completes = at.method.number not in self.setting.never_returns
        else:
            result = self._result(at, operands, state, effects)
        caught = [] if isinstance(at, _CANNOT_FAIL) else self._caught(at.offset, state)
        state.held |= effects.gives * everywhere
        self.record.shown |= effects.gives
        state.made = effects.made
        state.slots += [self._with(effects, result, at)] if at.gives == 1 else [NOTHING] * at.gives
        return Outcome(completes, caught) if caught or not completes else COMPLETES

    def _caught(self, offset: int, state: State) -> list[tuple[int, State]]:
        """Rule [access-frame]. A handler gets nothing that the instruction would have given."""
        return [
            (each.target, State(state.held, [*state.slots[: self._locals], NOTHING]))
            for each in self.body.covering(offset)
            if each.target in self.leaders
        ]

    def _entries(self, at: ir.Instruction, operands: list[Fact]) -> tuple[list[Numbered], int]:
        """Those that the instruction may match, and the places of its receiver or its array."""
        matching = self.setting.matching
        if isinstance(at, ir.Return):
            return matching.named(On.RETURN), 0
        if isinstance(at, ir.ArrayLoad):
            array, index = operands
            found = matching.named(On.LOAD) if array.places and index.is_constant else []
            return [each for each in found if each[1].number == index.pivot & 0xFFFF], array.places
        if isinstance(at, ir.Invoke):
            on, is_static = On.CALL, at.dispatch is Operator.STATIC
            number, key = at.method.number, at.method.key
        elif isinstance(at, ir.FieldAccess):
            on, is_static = On.READ if isinstance(at, ir.Get) else On.WRITE, at.is_static
            number, key = at.field.number, at.field.key
        else:
            return [], 0
        claimed = matching.claimed(on, key, *self.setting.assumed(number)[:2])
        return list(claimed), 0 if is_static else operands[0].places

    def _happen(self, at: ir.Instruction, operands: list[Fact], state: State) -> Effects:
        entries, places = self._entries(at, operands)
        effects = self._events.happen(at.offset, entries, state, operands, places)
        self._check_guarded(at, operands, effects)
        if isinstance(at, ir.ArrayStore):
            self._events.store(at.offset, state, operands, 1)
        elif effects.width and at.takes > 2:
            self._events.store(at.offset, state, operands, effects.width)
        state.kill(effects.kills, self._logic.everywhere)
        if effects.takes_fresh:  # Rule [access-fresh]. Any copy of the object is no longer new.
            state.slots = [each._replace(flags=each.flags & ~SlotIs.FRESH) for each in state.slots]
        return effects

    def _check_guarded(self, at: ir.Instruction, operands: list[Fact], effects: Effects) -> None:
        """Rule [access-flag]."""
        takes_array = isinstance(at, _TAKE_ARRAYS) or effects.width is not None
        for position, fact in enumerate(operands):
            if not fact.flags & SlotIs.GUARDED or (isinstance(at, ir.Compute) and not at.gives):
                continue
            if position or not (takes_array and fact.places):
                guards = (
                    index
                    for index, each in enumerate(self.setting.book.entries)
                    if each.does is Does.GUARDS and (each.mask & fact.places or not fact.places)
                )
                cause = "the flag's array is used where its elements cannot be followed"
                self.record.misuses[at.offset, next(guards)] = cause

    def _result(
        self, at: ir.Instruction, operands: list[Fact], state: State, effects: Effects
    ) -> Fact:
        match at:
            case ir.Number():
                return Fact(SlotIs.CONSTANT, at.value)
            case ir.Compute():
                return values.computed(self._logic, at.operator, operands)
            case ir.Cast():
                return operands[0]
            case ir.Increment():
                state.slots[at.local], state.loaded = NOTHING, None
            case ir.New() | ir.NewArray():
                effects.made = Made.ARRAY if at.takes == 1 else Made.OBJECT
            case ir.Return():
                returned = operands[0] if at.takes == 1 else NOTHING
                # A VM may cut the value down to the result's type, and return 2 as `false`.
                wanted = RANGES.get(str(self.body.method.type.result), Range.ANY)
                may_cut = not self.body.method.owner.by_words
                if may_cut and range_flags(wanted) & ~returned.all_flags:
                    returned = values.narrowed(self._logic, returned)
                self.record.returns[at.offset] = state.held, returned
        return NOTHING

    def _call(
        self, at: ir.Invoke, call: Call, operands: list[Fact], state: State, effects: Effects
    ) -> Fact:
        """Rule [access-call]. The call's own event has happened before the callee runs."""
        callee, record, logic = self.setting.assumed(at.method.number), self.record, self._logic
        assert call.link is not None
        if callee.needs:
            record.demands[at.offset, call.link, False] = Demand(callee.needs, state.held)
        if callee.owed:
            held = state.held | logic.learn(operands[callee.owed_slot], False)
            record.demands[at.offset, call.link, True] = Demand(callee.owed, held)
        if callee.kills:
            record.kills[at.offset, call.link] = callee.kills
        state.kill(callee.kills, logic.everywhere)
        effects.gives |= callee.gives
        flags, pivot, if_equal, if_other, places, _ = callee.result.limited(CONDITIONS)
        if not pivot and self._calls_overridden(at, callee):
            if_other |= VERDICT
        record.shown |= if_equal | if_other | self._tests_of(places)
        return Fact(flags, pivot, if_equal * logic.everywhere, if_other * logic.everywhere, places)

    def _calls_overridden(self, at: ir.Invoke, callee: Summary) -> bool:
        """Whether it is `super.m()` in the method `m`, and a test of the platform's."""
        is_super = at.dispatch is Operator.SPECIAL and at.method.key == self.body.method.key
        tests = self.setting.matching.claimed(On.CALL, at.method.key, 0, callee.must)
        return (
            is_super
            and at.offset in self.setting.on_this
            and any(each.does is Does.PLACES and each.number for _, each in tests)
        )

    def _tests_of(self, places: int) -> int:
        shown = 0
        for each in self._logic.tests if places else ():
            shown |= each.mask * bool(each.places & places)
        return shown

    def _with(self, effects: Effects, result: Fact, at: ir.Instruction) -> Fact:
        """What the entries say of the result. Its tests count from now, not from a branch."""
        flags, pivot, if_equal, if_other, places, cases = result
        flags |= effects.flags | SlotIs.FRESH * bool(effects.made)
        flags |= range_flags(values.given_range(at))
        if effects.flags & SlotIs.CONSTANT:
            pivot = effects.constant
        if effects.places:
            places = (0 if flags & SlotIs.STALE else places) | effects.places
            flags &= ~SlotIs.STALE
            if_equal |= self._logic.passed(effects.places, True, pivot)
            if_other |= self._logic.passed(effects.places, False, pivot)
            self.record.shown |= self._tests_of(effects.places)
        return Fact(flags, pivot, if_equal, if_other, places, cases)


def _move(at: ir.Load | ir.Store | ir.Duplicate | ir.Swap, state: State) -> None:
    slots, state.loaded, state.made = state.slots, None, 0
    if isinstance(at, ir.Load):
        if at.gives == 1:
            state.loaded = len(slots), at.local
        slots += slots[at.local : at.local + at.gives]
    elif isinstance(at, ir.Store):
        slots[at.local : at.local + at.takes] = state.take(at.takes)
    elif isinstance(at, ir.Swap):
        slots[-2:] = slots[-1], slots[-2]
    else:
        slots[-at.takes : -at.takes] = slots[-at.size :]
