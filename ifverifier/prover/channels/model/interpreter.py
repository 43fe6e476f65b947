"""Runs the program's code on one path."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any

from ifverifier.program import ir
from ifverifier.program.actions import Operator
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import Class, Member
from ifverifier.program.names import THROWABLE
from ifverifier.program.symbols import ClassSymbol
from ifverifier.prover.channels.model.values import (
    BUFFER,
    COUNT,
    ELEMENTS,
    FIRST_NUMBER,
    STATICS,
    Comparison,
    Hint,
    Input,
    Instance,
    State,
    Thrown,
    Trace,
    Unsupported,
    Use,
)
from ifverifier.prover.channels.paths import exceptions, numbers
from ifverifier.prover.channels.paths.code import is_constant, is_released, targets_of
from ifverifier.prover.channels.paths.heap import Way
from ifverifier.prover.channels.paths.shared import Shared
from ifverifier.prover.link.body import Body

_MOST_STEPS = 30_000
_DEEPEST = 40
_LONGEST = 0x7FFF


class Interpreter:
    """It changes the state that it is given."""

    def __init__(self, shared: Shared, state: State) -> None:
        self.shared, self.program, self.state = shared, shared.program, state
        self.trace, self.steps = Trace(), 0
        self.way: Way = ()
        self._releasing = 0

    def platform(self, target: Member, arguments: list[Any]) -> Any:
        raise NotImplementedError

    def entering(self, caller: Body, callee: Body) -> Callable[[], None] | None:
        """Gives what is to be done when the call ends."""
        return None

    # Objects

    def make(self, cls: Class | None, detail: Any = None) -> Instance:
        number = self.state[STATICS, COUNT] = self.state.get((STATICS, COUNT), FIRST_NUMBER) + 1
        return Instance(number, cls, self.way, detail)

    def make_array(self, length: int, first: Any, cleared: int | None = None) -> Instance:
        if not 0 <= length <= _LONGEST:
            raise self.fault(exceptions.BAD_SIZE)
        array = self.make(None, cleared)
        self.state[array, ELEMENTS] = (first,) * length
        return array

    def fault(self, name: str, reason: int | None = None) -> Thrown:
        return Thrown(Instance(-1, self.program.hierarchy.find(name), (), reason))

    def present(self, value: Any) -> Instance:
        if value is None:
            raise self.fault(exceptions.NULL_POINTER)
        assert isinstance(value, Instance)
        return value

    def elements(self, array: Any, start: int, length: int) -> tuple[Any, ...]:
        whole: tuple[Any, ...] = self.state[self.present(array), ELEMENTS]
        if start < 0 or length < 0 or start + length > len(whole):
            raise self.fault(exceptions.BAD_INDEX)
        self.keep(start)
        self.keep(length)
        return whole[start : start + length]

    def put_elements(self, array: Any, start: int, values: tuple[Any, ...]) -> None:
        self.elements(array, start, len(values))
        whole = self.state[array, ELEMENTS]
        self.state[array, ELEMENTS] = whole[:start] + values + whole[start + len(values) :]
        for each in values[:2] if array is not BUFFER else ():
            self.keep(each)

    # What comes from the command

    def keep(self, value: Any) -> None:
        if self.trace.owns(value):
            self.trace.stored.add(value.at + value.width - 1)

    def derived(self, number: int, *operands: Any) -> int:
        inputs = [each for each in operands if self.trace.owns(each)]
        if not inputs:
            return number
        first, last = inputs[0], inputs[-1]
        is_pair = first.width == last.width == 1 and first.at + 1 == last.at
        return Input.of(number, first.at, first.width + is_pair, self.trace)

    def compare(self, mine: Any, other: Any) -> None:
        if self.trace.owns(mine) and isinstance(other, int):
            # Inside a release the other is likely the secret, which no terminal could try.
            largest = (1 << 8 * mine.width - 1) - 1
            for near in (1, largest) if self._releasing else (other, other + 1, other - 1):
                data = (near % (1 << 8 * mine.width)).to_bytes(mine.width)
                self.trace.hints[Hint(mine.at, data)] = None
            if self._releasing and not self.trace.owns(other):
                self.trace.compared.append(Comparison(mine.at, mine.width, int(other)))

    # Code

    def call(self, body: Body, arguments: list[Any]) -> list[Any]:
        """The slots of its result."""
        if len(self.way) > _DEEPEST:
            raise Unsupported
        code, outer = self.shared.codes[body], self.way
        slots = [*arguments, *[None] * body.routine.max_locals][: body.routine.max_locals]
        position, stack = 0, list[Any]()
        while True:
            at = code.instructions[position]
            self.steps += 1
            if self.steps > _MOST_STEPS:
                raise Unsupported
            start = len(stack) - at.takes
            taken = stack[start:]
            del stack[start:]
            if isinstance(at, ir.Return):
                return taken
            try:
                if isinstance(at, ir.Jump):
                    target = self._jump(at, taken, slots)
                    self.trace.path.add((body, position, target))
                    if isinstance(at, ir.Subroutine):
                        stack.append(code.instructions[position + 1].offset)
                    position = position + 1 if target is None else code.position[target]
                    continue
                self.way = (*outer, (body, at.offset))
                stack += self._step(body, at, taken, slots)
                position += 1
            except Thrown as thrown:
                position = code.position[self._handler(body, at.offset, thrown)]
                stack = [thrown.exception]
            finally:
                self.way = outer

    def _handler(self, body: Body, offset: int, thrown: Thrown) -> int:
        cls = thrown.exception.cls
        for catch in body.covering(offset):
            if cls and self.program.hierarchy.find(catch.type or THROWABLE) in cls.supertypes:
                return catch.target
        raise thrown

    def _jump(self, at: ir.Jump, taken: list[Any], slots: list[Any]) -> int | None:
        if isinstance(at, ir.Resume):
            return int(slots[at.local])
        if isinstance(at, ir.Switch):
            for case in at.cases:
                self.compare(taken[0], case)
            return at.cases.get(taken[0], at.default)
        if not isinstance(at, ir.Branch):
            return at.targets[0]
        first, second, *_ = *taken, 0 if isinstance(taken[0], int) else None
        self.compare(first, second)
        self.compare(second, first)
        return at.targets[0] if numbers.passes(at.operator, first, second) else None

    def _step(
        self, body: Body, at: ir.Instruction, taken: list[Any], slots: list[Any]
    ) -> list[Any]:
        """What it gives."""
        match at:
            case ir.Load():
                return slots[at.local : at.local + at.gives]
            case ir.Number() | ir.Constant() if at.value is not None:
                return [at.value]
            case ir.Invoke():
                return self._invoke(body, at, taken)
            case ir.Get() | ir.Put():
                return self._field(body, at, taken)
            case ir.Store():
                slots[at.local : at.local + at.takes] = taken
            case ir.Increment():
                total = numbers.calculate(Operator.ADD, slots[at.local], at.amount, at.bits)
                slots[at.local] = self.derived(total, slots[at.local])
            case ir.Compute() | ir.Divide():
                return self._compute(at, taken)
            case ir.Duplicate():
                return taken[-at.size :] + taken
            case ir.Swap():
                return taken[::-1]
            case _:
                return self._on_objects(at, taken)
        return []

    def _compute(self, at: ir.Compute | ir.Divide, taken: list[Any]) -> list[Any]:
        if not at.gives or at.operator is Operator.NULL:
            return [None] * at.gives
        if not numbers.is_arithmetic(at.operator):
            raise Unsupported
        first, second, *_ = *taken, 0
        if isinstance(at, ir.Divide) and not second:
            raise self.fault(exceptions.ZERO_DIVISOR)
        return [self.derived(numbers.calculate(at.operator, first, second, at.bits), *taken)]

    def _on_objects(self, at: ir.Instruction, taken: list[Any]) -> list[Any]:
        match at:
            case ir.ArrayLoad() if at.gives == 1:
                return [*self.elements(taken[0], taken[1], 1)]
            case ir.ArrayStore() if at.takes == 3:
                self.put_elements(taken[0], taken[1], (self._fitted(taken[2], at.element),))
                return []
            case ir.Length():
                return [len(self.state[self.present(taken[0]), ELEMENTS])]
            case ir.New():
                return [self.make(self.program.hierarchy.find(at.cls.name))]
            case ir.NewArray() if at.operator is not Operator.MULTI:
                return [self.make_array(taken[0], None if at.operator is Operator.REFERENCE else 0)]
            case ir.Throw():
                raise Thrown(self.present(taken[0]))
            case ir.InstanceOf():
                return [int(taken[0] is not None and self._is_instance(taken[0], at.cls))]
            case ir.Cast():
                if taken[0] is not None and not self._is_instance(taken[0], at.cls):
                    raise self.fault(exceptions.BAD_CAST)
                return taken
        raise Unsupported

    def _is_instance(self, value: Instance, named: ClassSymbol) -> bool:
        if named.type.dimensions or not value.cls:
            return bool(named.type.dimensions) == (value.cls is None)
        is_opaque = value.cls.flags & Is.ABSTRACT  # The platform made it, of some subclass.
        return bool(is_opaque) or self.program.hierarchy.find(named.name) in value.cls.supertypes

    def _fitted(self, value: Any, element: str | None) -> Any:
        if element not in numbers.NARROWING:
            return value
        return self.derived(numbers.calculate(numbers.NARROWING[element], value, 0, 32), value)

    def _field(self, body: Body, at: ir.Get | ir.Put, taken: list[Any]) -> list[Any]:
        use, declared = body.fields[at.offset], at.field.type
        if declared.size != 1 or not use.declaring or is_constant(use.declaring, at.field.key):
            raise Unsupported
        cell: tuple[Instance, Hashable] = (
            STATICS if at.is_static else self.present(taken[0]),
            use.key,
        )
        if isinstance(at, ir.Put):
            self.keep(taken[-1])
            self.state[cell] = self._fitted(
                taken[-1], None if declared.is_reference else declared.element
            )
            return []
        self.trace.has_read_secret |= bool(use.key and self.program.rules.labels.get(use.key))
        if at.offset in body.released_reads:
            self.trace.uses.append(Use(use.key))
        return [self.state.get(cell, None if declared.is_reference else 0)]

    def _invoke(self, body: Body, at: ir.Invoke, taken: list[Any]) -> list[Any]:
        link = body.calls[at.offset].link
        assert link is not None and link.resolved is not None
        target = link.resolved
        if at.dispatch is not Operator.STATIC:
            cls = self.present(taken[0]).cls
            target, *others = targets_of(self.program.hierarchy, body.method, at, link, cls)
            if others:
                raise Unsupported
        callee = self.program.providers.get(target)
        released = is_released(link, target, callee)
        if not isinstance(callee, Body):
            self.trace.uses += [Use(target, self._chosen(target, taken))] * released
            return [self.platform(target, taken)] * at.gives
        self._releasing += released
        leave = self.entering(body, callee)
        try:
            return self.call(callee, taken)
        finally:
            self._releasing -= released
            if released:
                chosen = self._chosen(target, taken)
                self.trace.uses.append(Use(target, chosen, self.trace.has_read_secret))
            if leave:
                leave()

    def _chosen(self, method: Member, arguments: list[Any]) -> tuple[str, ...]:
        slots = (at for at, each in enumerate(arguments) if self.trace.owns(each))
        first = int(not method.is_static)
        return tuple(method.local_name(at, 0) or f"parameter {at - first + 1}" for at in slots)
