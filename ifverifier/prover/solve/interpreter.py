"""Abstract interpretation of one method, to a fixpoint.

Each rule here computes the least that native/src/instructions.c will accept, and docs/rules.md
says why each is sound.
"""

from __future__ import annotations

from heapq import heappop

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.nodes import DATA, DEPENDS, EX, FAULT, IS_DEEP, POINTS, R
from ifverifier.analyses.flow.section.model import EXIT, Regions
from ifverifier.analyses.flow.signature import FOLDED, OPEN
from ifverifier.certificate.format import RESULT_SEEN, Mode, Type
from ifverifier.images.opcodes import Rule
from ifverifier.program.hierarchy import Unresolved
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.constants import Call, FieldUse
from ifverifier.prover.link.links import Link
from ifverifier.prover.solve import control
from ifverifier.prover.solve.calls import Application, plan_of
from ifverifier.prover.solve.edges import Edges
from ifverifier.prover.solve.heap import Heap

_STATIC = nodes.pointer(nodes.STATIC)
_COMPUTE, _LOAD, _STORE = Rule.COMPUTE.value, Rule.LOAD.value, Rule.STORE.value
_INVOKE, _GET, _PUT = Rule.INVOKE.value, Rule.GET.value, Rule.PUT.value
_DUPLICATE, _BRANCH, _GOTO = Rule.DUPLICATE.value, Rule.BRANCH.value, Rule.GOTO.value
_ARRAY_LOAD, _ARRAY_STORE = Rule.ARRAY_LOAD.value, Rule.ARRAY_STORE.value


class Interpreter(Edges):
    def __init__(self, body: Body, heap: Heap) -> None:
        super().__init__(body, heap)
        self.flags = self.count = 0
        self.ends, self._rank = control.region_ends(body, self._exits)
        self.leaders = body.targets | set(self.ends.values()) - {EXIT}

    def applied(self, link: Link, application: Application, context: int) -> None:
        """While tracing: the writes that follow are this callee's."""

    def run(self) -> None:
        operations = self.body.operations
        position = {each[1]: at for at, each in enumerate(operations)} if self.leaders else {}
        while True:
            self.heap.restart()
            self._pending = [(0, offset) for offset in sorted(self.frames)]
            self._queued, self._now = set(self.frames), (0, -1)
            try:
                self._block(0, self.entry_slots(), (), False)
                while self._pending:
                    _, offset = self._now = heappop(self._pending)
                    self._queued.remove(offset)
                    slots, regions = self.frames[offset]
                    self._block(position[offset], slots[:], regions, True)
            except (IndexError, ValueError):
                raise Unresolved("its code does not pass the JVM's own verification") from None
            if not self.heap.stale:
                return

    def entry_slots(self) -> list[int]:
        return self.body.entry_slots[:]

    def _block(self, start: int, slots: list[int], regions: Regions, arrived: bool) -> None:
        """The commonest rules are written out here, for speed."""
        operations, leaders, tracing = self.body.operations, self.leaders, self.tracing
        self.slots, self.regions, pc = slots, regions, 0
        for _, condition in regions:
            pc |= condition
        self.pc, at = pc, start
        for fact in self.body.agreed.get(operations[start][1], ()) if arrived else ():
            slots[fact.slot] = pc
        while True:
            rule, offset, first, second = operations[at]
            if offset in leaders and (at != start or not arrived):
                self._edge(offset, slots, self.regions)
                break
            at += 1
            if rule == _LOAD:
                slots.append(slots[first] | pc)
                if second == 2:
                    slots.append(slots[first + 1] | pc)
            elif rule == _COMPUTE:
                value = pc
                for _ in range(first):
                    value |= slots.pop()
                if second:
                    slots += [value & DATA] * second
            elif rule == _STORE:
                self.offset = offset
                if second == 2:
                    slots[first + 1] = self.mark(slots.pop() | pc)
                slots[first] = self.mark(slots.pop() | pc) if tracing else slots.pop() | pc
            elif rule == _DUPLICATE:
                copied = slots[-first:]
                if second:
                    moved = copied + slots[-first - second :]
                    slots[-first - second :] = [value | pc for value in moved]
                else:
                    slots += [value | pc for value in copied]
            else:
                self.offset = offset
                if not self._step(rule, first, second):
                    break
                pc = self.pc
        self.count += at - start

    def _step(self, rule: int, first: object, second: object) -> bool:
        """Returns whether the next instruction may follow."""
        if isinstance(first, Call):
            return self._call(first)
        if isinstance(first, FieldUse):
            self._field(first, rule == _PUT)
            return True
        assert isinstance(first, int)
        if isinstance(second, tuple):
            if rule != _GOTO:
                self._branch(self._pop(first))
            for target in second:
                self._edge(target, self.slots, self.regions)
            return rule == _BRANCH
        if rule in (_ARRAY_LOAD, _ARRAY_STORE):
            self._element(rule == _ARRAY_STORE, first, bool(second))
        elif rule == Rule.RETURN:
            self._return(first)
            return False
        elif rule == Rule.THROW:
            self._raise(self._pop(1), None, True)
            return False
        else:
            self._rare(rule, first, second if isinstance(second, int) else 0)
        return True

    def _pop(self, count: int) -> int:
        value, slots = self.pc, self.slots
        for _ in range(count):
            value |= slots.pop()
        return value

    def _rare(self, rule: int, first: int, second: int) -> None:
        slots, pc, heap = self.slots, self.pc, self.heap
        if rule == Rule.INCREMENT:
            slots[first] |= pc
        elif rule == Rule.SWAP:
            slots[-2:] = slots[-1] | pc, slots[-2] | pc
        elif rule in (Rule.DIVIDE, Rule.LENGTH):
            cause = self._pop(second) & DATA
            slots += [cause | self._pop(first - second) & DATA] * second
            self._raise(None, cause, False)
        elif rule == Rule.NEW:
            slots.append(pc | heap.place(self.offset) | IS_DEEP)
            self._raise(self._initialise(bool(first)), None, True)
        elif rule == Rule.NEW_ARRAY:
            length, node = self._pop(first) & DATA, heap.place(self.offset)
            if first > 1:
                heap.store(node, length | node)
            slots.append(length | node | IS_DEEP * second)
            self._raise(None, length, True)
        elif rule == Rule.CAST:
            value = self._pop(1)
            slots.append(heap.typed(value, Type.FLAT) if first else value)
            self._raise(None, value & DATA, True)
        elif rule == Rule.MONITOR:
            value = self._pop(1)
            heap.flow(nodes.STATIC, value & DEPENDS)
            self._raise(None, value & DATA, True)
        else:
            is_test = rule == Rule.TEST
            slots += [self._pop(1) & DATA] if is_test else [pc | _STATIC | IS_DEEP] * second
            self._raise(None, None, True)

    def _initialise(self, is_active: bool) -> int | None:
        """Returns what an initialiser may throw."""
        if not is_active:
            return None
        self.heap.flow(nodes.STATIC, self.pc)
        return self.pc | _STATIC

    def _element(self, stores: bool, size: int, is_reference: bool) -> None:
        heap, slots = self.heap, self.slots
        value = self._pop(size) if stores else 0
        index, array = slots.pop() & DATA | self.pc, slots.pop()
        cause = index | array & DATA
        if stores:
            heap.store(array, value | index | array & DEPENDS)
            cause |= value & DATA if is_reference else 0
        else:
            value = cause | heap.load(array)
            self._push_loaded(
                value | array & heap.marks, Type.DEEP if is_reference else Type.VALUE, size
            )
        self._raise(None, cause, False)

    def _push_loaded(self, value: int, kind: Type, size: int) -> None:
        value = value & DATA if kind is Type.VALUE else self.heap.typed(value, kind)
        if self.tracing:
            value = self.mark(value)
        self.heap.handle(value)
        self.slots += [value] * size

    def _field(self, field: FieldUse, stores: bool) -> None:
        heap, (label, family) = self.heap, field.label
        value = heap.typed(self._pop(field.size), field.type) if stores else 0
        thrown = self._initialise(field.initialises)
        owner = _STATIC if field.is_static else self.slots.pop()
        selects = self.pc | owner & DATA
        secret = 0
        if family:
            secret = nodes.pointer(family + (heap.is_own(family) and not heap.is_this(owner)))
        elif label:
            secret = heap.to_secret(owner)
        holder = secret if label is Label.SECRET else owner
        if not stores:
            value = selects | heap.load(holder) | owner & heap.marks
            value |= nodes.explicit(nodes.SEC) * (label is Label.SECRET and not family)
            value = value & DATA | secret if label is Label.CONTENTS else value
            self._push_loaded(value, field.type, field.size)
        elif label is Label.CONTENTS:
            heap.store(holder, value & DATA | selects & DEPENDS)
            heap.store(secret, value & POINTS)
        else:
            heap.store(holder, value | selects & DEPENDS)
        is_safe = field.is_static or self.offset in self.body.on_this
        self._raise(thrown, None if is_safe else selects, True)

    def _return(self, size: int) -> None:
        value = self.heap.typed(self._pop(size), self.body.result_type)
        self.heap.flow(R, value & DATA if size else 0)
        if value & self.heap.pointers:
            self.heap.store(nodes.pointer(nodes.RESULT), value & POINTS)
        if self.body.ports & RESULT_SEEN:
            self.heap.flow(nodes.IO, self.heap.reach(value) & DATA)
        if self.body.handlers and control.covering(self.body, self.offset):
            self._raise(None, self.pc, False)

    def _callbacks(self, link: Link) -> list[Link]:
        groups, links = link.signature.callbacks, {}
        while missing := [g for g in range(8) if groups >> g & 1 and g not in links]:
            for group in missing:
                links[group] = self.body.constants.program.callback(group, self.body)
                groups |= links[group].signature.callbacks
        return list(links.values())

    def _exits(self, call: Call) -> control.Exits:
        if call.link is None:
            return True, True, False
        rows = plan_of(call.link.signature).rows
        throws = call.initialises or EX in rows
        faults = FAULT in rows
        for link in self._callbacks(call.link) if call.link.signature.callbacks else ():
            throws |= link.signature.row(EX) is not None
            faults |= link.signature.row(FAULT) is not None
        return R in rows, throws, faults

    def _take_arguments(self, call: Call) -> list[int]:
        if not call.size:
            return []
        taken = self.slots[-call.size :]
        del self.slots[-call.size :]
        arguments = [taken[position] for position in call.positions]
        for position in call.strings:
            arguments[position] = self.heap.typed(arguments[position], Type.VALUE)
        return arguments

    def _call(self, call: Call) -> bool:
        heap, offset, link = self.heap, self.offset, call.link
        thrown = self._initialise(call.initialises)
        arguments = self._take_arguments(call)
        joined = 0
        for argument in arguments:
            joined |= argument
        if link is None:
            node = heap.place(offset)
            heap.store(node * bool(arguments), joined | self.pc)
            self.slots.append(self.pc | node | IS_DEEP)
            self._raise(self._initialise(True), None, True)
            return True

        signature, context, fault = link.signature, self.pc, None
        if call.has_receiver:
            context |= arguments[0] & DEPENDS if link.mode is Mode.VIRTUAL else 0
            fault = None if call.constructs or offset in self.body.on_this else arguments[0] & DATA
        covering = control.covering(self.body, offset) if self.body.handlers else ()
        on_this = call.has_receiver and heap.is_this(arguments[0])
        if call.folds or signature.flags & FOLDED:
            arguments = [joined]
        main = Application(heap, plan_of(signature), offset, arguments, bool(covering), on_this)
        applications = [(link, main)]
        if not main.guard() and signature.callbacks:
            for each in self._callbacks(link):
                if each.signature.rows:
                    plan = plan_of(each.signature)
                    back = Application(heap, plan, offset, [joined], bool(covering), False)
                    context |= heap.reach(joined) & DEPENDS
                    context |= (back.evaluate(R) | back.evaluate(EX) | back.evaluate(FAULT)) & DATA
                    applications.append((each, back))
        for _, application in applications:
            self.flags |= application.plan.signature.flags & OPEN
            if FAULT in application.plan.rows:
                fault = (fault or 0) | application.evaluate(FAULT) & DATA
        if fault is not None and any(handler.catches_faults for handler in covering):
            context |= fault & DEPENDS
        for callee, application in applications:
            if self.tracing:
                self.applied(callee, application, context)
            application.write(context)
            if EX in application.plan.rows:
                thrown = (thrown or 0) | application.thrown()

        returns = R in main.plan.rows
        if returns and call.result_size:
            value = heap.typed(context | main.result(), call.result_type)
            self._push_loaded(value, call.result_type, call.result_size)
        self._raise(
            None if thrown is None else thrown | context,
            None if fault is None else fault | context,
            True,
        )
        return returns
