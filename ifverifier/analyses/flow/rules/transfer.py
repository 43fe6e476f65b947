"""What each instruction does to the flow analysis's state, and to the method's heap."""

from collections.abc import Callable
from typing import Any

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.depth import depth_of
from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.nodes import DATA, DEPENDS, EX, FAULT, IS_DEEP, POINTS, R
from ifverifier.analyses.flow.rules.callees import Callees
from ifverifier.analyses.flow.rules.calls import Application, plan_of
from ifverifier.analyses.flow.rules.edges import ControlRules, State
from ifverifier.analyses.flow.rules.heap import Heap
from ifverifier.analyses.flow.signature import FOLDED, OPEN, Signature
from ifverifier.analyses.ranges.format import Index, Safe
from ifverifier.analyses.ranges.marks import NONE, Marks
from ifverifier.certificate.format import RESULT_SEEN, Exact, Mode, Type
from ifverifier.program import ir
from ifverifier.program.actions import Operator
from ifverifier.program.types import STRING_TYPE
from ifverifier.prover.link.body import Call
from ifverifier.prover.link.graph import Link
from ifverifier.prover.solve.interface import COMPLETES, Outcome

_STATIC = nodes.pointer(nodes.STATIC)


class FlowRules(ControlRules):
    """Whatever an instruction produces depends on `pc`, since it might not have run."""

    def __init__(self, heap: Heap, callees: Callees) -> None:
        super().__init__(heap, callees)
        self.flags = 0
        """Those that the method's signature takes from its callees'."""
        self._memos: dict[int, int] = {}

    def transfer(self, instruction: ir.Instruction, state: State) -> Outcome[State]:
        return _RULES[type(instruction)](self, instruction, state) or COMPLETES

    # Locals and the stack

    def _load(self, at: ir.Load, state: State) -> None:
        slots = state.slots
        slots.append(slots[at.local] | state.pc)
        if at.gives == 2:
            slots.append(slots[at.local + 1] | state.pc)

    def _store(self, at: ir.Store, state: State) -> None:
        slots = state.slots
        if at.takes == 2:
            slots[at.local + 1] = slots.pop() | state.pc
        slots[at.local] = slots.pop() | state.pc

    def _increment(self, at: ir.Increment, state: State) -> None:
        state.slots[at.local] |= state.pc

    def _push(self, at: ir.Instruction, state: State) -> None:
        """A constant; or by rule [subroutine] a return address, which tells which `jsr` ran."""
        state.slots += [state.pc] * at.gives

    def _compute(self, at: ir.Compute, state: State) -> None:
        value = state.pop(at.takes) & DATA
        state.slots += [value] * at.gives

    def _duplicate(self, at: ir.Duplicate, state: State) -> None:
        slots, pc = state.slots, state.pc
        copied = slots[-at.size :]
        if at.takes > at.size:
            slots[-at.takes :] = [value | pc for value in copied + slots[-at.takes :]]
        else:
            slots += [value | pc for value in copied]

    def _swap(self, at: ir.Swap, state: State) -> None:
        slots = state.slots
        slots[-2:] = slots[-1] | state.pc, slots[-2] | state.pc

    def _divide(self, at: ir.Divide | ir.Length, state: State) -> Outcome[State]:
        """Only the last operand can cause a fault: the divisor, or the array."""
        cause = state.pop(at.gives) & DATA
        value = cause | state.pop(at.takes - at.gives) & DATA
        state.slots += [value] * at.gives
        return self.fail(at.offset, state, fault=cause, errs=False)

    # Control

    def _goto(self, at: ir.Goto, state: State) -> None:
        return None

    def _branch(self, at: ir.Branch | ir.Switch, state: State) -> None:
        self.branch(at.offset, state, state.pop(at.takes))

    def _resume(self, at: ir.Resume, state: State) -> None:
        """Rule [subroutine]. Where it goes depends on the return address, as a switch's does on
        its key. Else a secret could choose between two `jsr`s, and so between what follows them."""
        self.branch(at.offset, state, state.slots[at.local] | state.pc)

    def _return(self, at: ir.Return, state: State) -> Outcome[State] | None:
        heap = self.heap
        value = heap.typed(state.pop(at.takes), self.method.result_type)
        heap.flow(R, value & DATA if at.takes else 0)
        if value & heap.pointers:
            heap.store(nodes.pointer(nodes.RESULT), value & POINTS)
        if self.body.ports & RESULT_SEEN:  # Rule [port].
            heap.flow(nodes.IO, heap.reach(value) & DATA)
        if self.body.catches and self.body.covering(at.offset):
            return self.fail(at.offset, state, fault=state.pc, errs=False)
        return None

    def _throw(self, at: ir.Throw, state: State) -> Outcome[State]:
        return self.fail(at.offset, state, thrown=state.pop(1))

    # Objects

    def _initialise(self, state: State) -> int:
        """Rule [initialiser]. An initialiser runs once, so later code can tell whether this
        instruction ran. Returns what it may throw."""
        self.heap.flow(nodes.STATIC, state.pc)
        return state.pc | _STATIC

    def _may_initialise(self, at: ir.Instruction, state: State) -> int | None:
        return self._initialise(state) if at.offset in self.body.initialising else None

    def _new(self, at: ir.New, state: State) -> Outcome[State]:
        state.slots.append(state.pc | self.heap.place(at.offset) | IS_DEEP)
        return self.fail(at.offset, state, thrown=self._may_initialise(at, state))

    def _new_array(self, at: ir.NewArray, state: State) -> Outcome[State]:
        """An array's length is part of the reference's value, and not of the contents."""
        given = state.pop(at.takes)
        length, node = given & DATA, self.heap.place(at.offset) | given & self.heap.pointers
        if at.takes > 1:
            self.heap.store(node, length | node)
        self._keep(at, state.pc)
        state.slots.append(length | node | IS_DEEP * (at.operator is not Operator.OTHER))
        return self.fail(at.offset, state, fault=length)

    def _object_constant(self, at: ir.ObjectConstant, state: State) -> Outcome[State]:
        """Every class that names the constant gets the same object, so it is public state."""
        state.slots += [state.pc | _STATIC | IS_DEEP] * at.gives
        return self.fail(at.offset, state)

    def _instance_of(self, at: ir.InstanceOf, state: State) -> Outcome[State]:
        state.slots.append(state.pop(1) & DATA)
        return self.fail(at.offset, state)

    def _cast(self, at: ir.Cast, state: State) -> Outcome[State]:
        value, is_flat = state.pop(1), depth_of(at.cls.type) is Type.FLAT
        state.slots.append(self.heap.typed(value, Type.FLAT) if is_flat else value)
        return self.fail(at.offset, state, fault=value & DATA)

    def _monitor(self, at: ir.Monitor, state: State) -> Outcome[State]:
        """Rule [lock]. Any code can find out whether a lock is held, so it is public state."""
        value = state.pop(1)
        self.heap.flow(nodes.STATIC, value & DEPENDS)
        return self.fail(at.offset, state, fault=value & DATA)

    def push_loaded(self, state: State, value: int, size: int) -> None:
        """A value that has come from the heap, or from a callee."""
        self.heap.handle(value)
        state.slots += [value] * size

    def _as(self, value: int, kind: Type) -> int:
        return value & DATA if kind is Type.VALUE else self.heap.typed(value, kind)

    def _keep(self, at: ir.Instruction, stored: int) -> None:
        if memo := self.method.knows(Exact.KEEP, at.offset):
            self._memos[memo] = stored

    def _held(self, at: ir.Instruction, holder: int) -> int:
        """Rule [last-store]: just what was kept, and nothing else that is in the holder's node.
        But a field in a secret node counts as a secret whatever was put in it."""
        if memo := self.method.knows(Exact.RELOAD, at.offset):
            holder &= self.heap.secret_nodes() if type(at) is ir.Get else 0
            return self._memos[memo] | self.heap.load(holder)
        return self.heap.load(holder)

    def _element(self, state: State) -> tuple[int, int]:
        """The index and the array. A load file's checker may have to take a number parameter for
        a reference, and then takes the array to be wherever that points, too."""
        index = state.pop(1)
        return index & DATA, state.slots.pop() | index & self.heap.pointers

    def _array_load(self, at: ir.ArrayLoad, state: State) -> Outcome[State]:
        index, array = self._element(state)
        marks = self.method.marks.get(at.offset, NONE)
        cells = self.heap.read_through(marks.of(0), self._held(at, array))
        value = index | array & DATA | cells | array & self.heap.riders
        value |= marks.adds(Index.RESULT)
        if marks.keyed is not None:  # Rule [key-material].
            self._write_element(at, marks, index, array, nodes.explicit(marks.secret))
        cause = (state.pc if marks.safe & Safe.IN_BOUNDS else index) | array & DATA
        self.push_loaded(state, self._as(value, Type.VALUE if at.element else Type.DEEP), at.gives)
        return self.fail(at.offset, state, fault=cause, errs=False)

    def _array_store(self, at: ir.ArrayStore, state: State) -> Outcome[State]:
        marks = self.method.marks.get(at.offset, NONE)
        value = state.pop(at.takes - 2) | marks.adds(0)
        self._keep(at, value)
        index, array = self._element(state)
        self._write_element(at, marks, index, array, value)
        cause = (state.pc if marks.safe & Safe.IN_BOUNDS else index) | array & DATA
        if at.element is None:  # The array may refuse an object because of its class.
            cause |= value & DATA
        return self.fail(at.offset, state, fault=cause, errs=False)

    def _write_element(
        self, at: ir.Instruction, marks: Marks, index: int, array: int, value: int
    ) -> None:
        stored = value | index | array & DEPENDS
        self.heap.store(self.heap.written_through(marks.of(0), array), stored)
        if self.method.is_watched:
            self.watched.stores[at.offset] = stored

    def _released(self, value: int, selects: int, kind: Type) -> int:
        """Rule [released-read]. An array then passes for a public one, so that no secret can be
        written through this reference unseen."""
        self.heap.handle(value)
        self.heap.flow(nodes.IO_SECRET, self.heap.reach(value) & DATA)
        return selects | _STATIC * (kind is not Type.VALUE)

    def _field(self, at: ir.FieldAccess, state: State) -> Outcome[State]:
        """Rule [secret-field]. A public field is in its object's public part, and a secret one in
        the secret part, or in a family's node. Of one whose contents alone are secret, the
        reference is in the public part, and what it points to in the secret one."""
        heap, (label, family) = self.heap, self.method.labels[at.offset]
        kind, size, stores = depth_of(at.field.type), at.field.type.size, type(at) is ir.Put
        value = heap.typed(state.pop(size), kind) if stores else 0
        value |= self.method.marks.get(at.offset, NONE).adds(Index.RESULT)
        self._keep(at, value)
        thrown = self._may_initialise(at, state)
        owner = _STATIC if at.is_static else state.slots.pop()
        selects = state.pc | owner & DATA
        secret = 0
        if family:  # Rule [strict-secret]: the next node stands for every instance but `this`.
            secret = nodes.pointer(family + (heap.is_own(family) and not heap.is_this(owner)))
        elif label:
            secret = heap.to_secret(owner)
        holder = secret if label is Label.SECRET else owner
        if not stores:
            value = selects | self._held(at, holder) | owner & heap.riders
            value |= nodes.explicit(nodes.SEC) * (label is Label.SECRET and not family)
            value = value & DATA | secret if label is Label.CONTENTS else value
            value = self._as(value, kind)
            if label and at.offset in self.body.released_reads:
                value = self._released(value, selects, kind)
            self.push_loaded(state, value, size)
        elif label is Label.CONTENTS:
            heap.store(holder, value & DATA | selects & DEPENDS)
            heap.store(secret, value & POINTS)
        else:
            heap.store(holder, value | selects & DEPENDS)
        may_fault = not at.is_static and self.method.may_have_null_receiver(at.offset)
        return self.fail(at.offset, state, thrown=thrown, fault=selects if may_fault else None)

    # Calls

    def apply(self, instruction: ir.Instruction, call: Call, state: State) -> Outcome[State]:
        """Rule [apply-signature]. `context` is what decides that a callee's writes happen."""
        heap, offset, link = self.heap, instruction.offset, call.link
        thrown = self._may_initialise(instruction, state)
        arguments, joined = self._take_arguments(instruction, call, state), 0
        for argument in arguments:
            joined |= argument
        if link is None:  # Rule [lambda]: a new object, which holds what is captured.
            node = heap.place(offset)
            heap.store(node * bool(arguments), joined | state.pc)
            state.slots.append(state.pc | node | IS_DEEP)
            return self.fail(offset, state, thrown=self._initialise(state))

        signature, context, fault = self.callees.signatures[link], state.pc, None
        marks = self.method.marks.get(offset, NONE)
        if marks is not NONE:
            signature = _with_key_material(signature, marks, link)
        if call.has_receiver and link.mode is Mode.VIRTUAL:  # Rule [call-mode].
            context |= arguments[0] & DEPENDS
        if self.method.may_have_null_receiver(offset):
            fault = arguments[0] & DATA
        covering = self.body.covering(offset) if self.body.catches else ()
        on_this = call.has_receiver and heap.is_this(arguments[0])
        if signature.flags & FOLDED or type(instruction) is ir.Dynamic:
            arguments = [joined]
        main = Application(heap, plan_of(signature), offset, arguments, bool(covering), on_this)
        main.fits = bool(marks.safe & Safe.FITS)
        if marks.operands:
            main.views = {nodes.public_node(at): each for at, each in enumerate(marks.operands)}
        applications = [(link, main)]
        if not main.guard() and signature.callbacks:
            # The platform may pass any argument to a callback, and act on whatever that does.
            for each, back in self._callbacks(link, offset, joined, bool(covering)):
                context |= heap.reach(joined) & DEPENDS
                context |= (back.evaluate(R) | back.evaluate(EX) | back.evaluate(FAULT)) & DATA
                applications.append((each, back))
        for _, application in applications:
            self.flags |= application.plan.signature.flags & OPEN
            if FAULT in application.plan.rows and marks.safe != Safe.TOTAL:
                fault = (fault or 0) | self._cause(application, marks) & DATA
        if fault is not None and any(handler.catches_faults for handler in covering):
            context |= fault & DEPENDS  # The handler can see which writes a fault cut short.
        if self.method.is_watched:
            self.watched.calls[offset] = main, context
        if marks.of(0).resets:
            heap.flow(nodes.STATIC, (context | arguments[0]) & DATA)
        for callee, application in applications:
            self.write(callee, application, context)
            if EX in application.plan.rows:
                thrown = (thrown or 0) | application.thrown()

        returns = R in main.plan.rows
        if returns and instruction.gives:
            value = heap.typed(context | main.result(), depth_of(call.result))
            self.push_loaded(state, value, instruction.gives)
        outcome = self.fail(
            offset,
            state,
            thrown=None if thrown is None else thrown | context,
            fault=None if fault is None else fault | context,
        )
        return outcome if returns else Outcome(False, outcome.caught)

    def _cause(self, application: Application, marks: Marks) -> int:
        """Rule [safe]. Within bounds only a null can make a call fail, and an argument that points
        nowhere is always null."""
        if not marks.safe & Safe.IN_BOUNDS:
            return application.evaluate(FAULT)
        cause = 0
        for argument in application.arguments:
            cause |= argument if argument & self.heap.pointers else 0
        return cause

    def write(self, callee: Link, application: Application, context: int) -> None:
        """Makes a callee's writes."""
        application.write(context)

    def _callbacks(
        self, link: Link, offset: int, joined: int, covered: bool
    ) -> list[tuple[Link, Application]]:
        signatures = self.callees.signatures
        return [
            (each, Application(self.heap, plan_of(signatures[each]), offset, [joined], covered))
            for each in self.callees.callbacks(link, self.body)
            if signatures[each].rows
        ]

    def _take_arguments(self, at: ir.Instruction, call: Call, state: State) -> list[int]:
        if not at.takes:
            return []
        taken, typed = state.slots[-at.takes :], self.heap.typed
        del state.slots[-at.takes :]
        return [
            typed(taken[position], Type.VALUE) if declared == STRING_TYPE else taken[position]
            for position, declared in call.arguments
        ]


def _with_key_material(signature: Signature, marks: Marks, link: Link) -> Signature:
    """Rule [key-material]."""
    keyed = None if link.releases_its_input else marks.keyed
    for slot in (keyed, *(() if link.released else marks.drawn)):
        value = nodes.explicit(nodes.SEC)
        if slot == Index.RESULT:
            signature = signature.adding(R, value)
        elif slot is not None:
            value |= nodes.implicit(nodes.value_node(slot))
            signature = signature.adding(nodes.public_node(slot), value)
    return signature


_RULES: dict[type[ir.Instruction], Callable[[FlowRules, Any, State], Outcome[State] | None]] = {
    ir.Load: FlowRules._load,
    ir.Store: FlowRules._store,
    ir.Increment: FlowRules._increment,
    ir.Number: FlowRules._push,
    ir.Constant: FlowRules._push,
    ir.Subroutine: FlowRules._push,
    ir.Compute: FlowRules._compute,
    ir.Duplicate: FlowRules._duplicate,
    ir.Swap: FlowRules._swap,
    ir.Divide: FlowRules._divide,
    ir.Length: FlowRules._divide,
    ir.Goto: FlowRules._goto,
    ir.Branch: FlowRules._branch,
    ir.Switch: FlowRules._branch,
    ir.Resume: FlowRules._resume,
    ir.Return: FlowRules._return,
    ir.Throw: FlowRules._throw,
    ir.New: FlowRules._new,
    ir.NewArray: FlowRules._new_array,
    ir.ObjectConstant: FlowRules._object_constant,
    ir.InstanceOf: FlowRules._instance_of,
    ir.Cast: FlowRules._cast,
    ir.Monitor: FlowRules._monitor,
    ir.ArrayLoad: FlowRules._array_load,
    ir.ArrayStore: FlowRules._array_store,
    ir.Get: FlowRules._field,
    ir.Put: FlowRules._field,
}
