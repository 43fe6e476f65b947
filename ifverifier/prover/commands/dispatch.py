"""Follows the INS byte through an applet, to learn which commands reach each instruction.

A method is walked once for each `Context` in which it is called. What is not understood is unknown,
so too many commands may be named, but none is left out.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ifverifier.analyses.access.breaches import Site
from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.signature import FOLDED
from ifverifier.program import ir
from ifverifier.program.actions import Operator
from ifverifier.program.flags import Is
from ifverifier.program.hierarchy import Member
from ifverifier.program.refusal import Unresolved
from ifverifier.program.types import ValueType
from ifverifier.prover.commands import values
from ifverifier.prover.commands.origins import Origin, typed
from ifverifier.prover.commands.values import EVERY_COMMAND, Buffer, Value
from ifverifier.prover.link.body import Body, Call
from ifverifier.prover.link.graph import Contract, Link, Provider
from ifverifier.prover.link.program import Program
from ifverifier.prover.solve.interface import MethodAnalysis, Outcome
from ifverifier.prover.solve.walker import walk

_OFFSET_INS = 1
_APDU = ValueType("javacard/framework/APDU", True)
_SHORT = ValueType("short")
_MOST_CONTEXTS = 12
"""Of one method. After that its numeric arguments are taken as unknown, so that the work ends."""
_DEEPEST = 40
"""Walks inside walks. A deeper call is taken to do anything, and is walked later."""


class Context(NamedTuple):
    body: Body
    arguments: tuple[Value, ...] = ()
    """By slot. Those that are missing are unknown."""
    intact: int = 0
    """The commands whose INS byte is surely still in the APDU buffer."""


@dataclass
class Visit:
    """What a method does in one context. Each int is a set of commands, and each key an offset."""

    reached: dict[int, int] = field(default_factory=dict)
    callees: dict[int, list[Context]] = field(default_factory=dict)
    arguments: dict[int, tuple[Value, ...]] = field(default_factory=dict)
    """Of each call, with the receiver first; and the operands of each store to the heap."""
    returns: int = 0
    result: Value = None
    overwrites: int = 0
    """Those that may have lost their INS byte when it returns."""
    spoils: int = 0
    """Those that may have lost it when it throws."""


_ANYTHING = Visit({}, {}, {}, EVERY_COMMAND, Buffer.PERHAPS, EVERY_COMMAND, EVERY_COMMAND)


def is_process(method: Member) -> bool:
    """Whether it is the entry that the card gives each command to."""
    is_named = method.name == "process" and method.type.parameters == (_APDU,)
    return is_named and bool(method.owner.flags & Is.APPLET)


def providers_of(link: Link) -> list[Provider]:
    """All that a call may run, also through a lambda."""
    found = [each.provider for each in link.implementations]
    for provider in found:
        if isinstance(provider, Link):
            found += (e.provider for e in provider.implementations if e.provider not in found)
    return [each for each in found if not isinstance(each, Link)]


class Dispatch:
    def __init__(self, program: Program) -> None:
        self.program = program
        self._visits: dict[Context, Visit] = {}
        self._contexts: dict[Body, set[Context]] = {}
        self._walking: set[Body] = set()

    def start(self, entry: Body) -> Context:
        return self.context(entry, (), EVERY_COMMAND * is_process(entry.method))

    def context(self, body: Body, arguments: Sequence[Value], intact: int) -> Context:
        context, known = (
            Context(body, tuple(arguments), intact),
            self._contexts.setdefault(body, set()),
        )
        if context not in known and len(known) >= _MOST_CONTEXTS:
            references = (
                each if isinstance(each, Buffer | frozenset) else None for each in arguments
            )
            context = Context(body, tuple(references), intact * (intact == EVERY_COMMAND))
        known.add(context)
        return context

    def visit(self, context: Context) -> Visit:
        if context in self._visits:
            return self._visits[context]
        if context.body in self._walking or len(self._walking) >= _DEEPEST:
            return _ANYTHING
        rules = _Rules(self, context)
        self._walking.add(context.body)
        try:
            walk(rules)
        except Unresolved:  # The prover refuses such a method by name.
            rules.visit = _ANYTHING
        self._walking.remove(context.body)
        return self._visits.setdefault(context, rules.visit)

    def along(self, way: Sequence[Site]) -> list[int]:
        """For each site of a way from an entry, the commands that can come that far along it."""
        commands = EVERY_COMMAND
        found: list[int] = []
        callees: list[Context] = []
        for method, offset in way:
            body = self.program.providers.get(method)
            if isinstance(body, Body):
                # An initialiser, or a callback, runs with no call that names it.
                otherwise = Context(body) if found else self.start(body)
                visit = self.visit(next((each for each in callees if each.body is body), otherwise))
                commands &= visit.reached.get(offset, 0)
                callees = visit.callees.get(offset, [])
            found.append(commands)
        return found


@dataclass
class _State:
    commands: int
    intact: int
    slots: list[Value]
    """The locals, then the stack."""

    def pop(self, count: int) -> list[Value]:
        return [self.slots.pop() for _ in range(count)][::-1]

    def push(self, value: Value, count: int) -> None:
        self.slots += [value] if count == 1 else [None] * count


class _Rules(MethodAnalysis[_State]):
    def __init__(self, dispatch: Dispatch, context: Context) -> None:
        super().__init__(context.body)
        self._dispatch, self._context, self.visit = dispatch, context, Visit()
        self._locals = self.body.routine.max_locals

    def entry(self) -> _State:
        slots = [*self._context.arguments, *[None] * self._locals][: self._locals]
        return _State(EVERY_COMMAND, self._context.intact, slots)

    def copy(self, state: _State) -> _State:
        return _State(state.commands, state.intact, list(state.slots))

    def join(self, frame: _State, state: _State) -> _State:
        commands = frame.commands | state.commands
        lost = frame.commands & ~frame.intact | state.commands & ~state.intact
        slots = [
            values.joined(old, frame.commands, new, state.commands)
            for old, new in zip(frame.slots, state.slots, strict=True)
        ]
        joined = _State(commands, self._context.intact & ~lost, slots)
        return frame if joined == frame else joined

    def transfer(self, instruction: ir.Instruction, state: _State) -> Outcome[_State]:
        self.visit.reached[instruction.offset] = state.commands
        outcome = Outcome(True, self._caught(instruction.offset, state))
        if isinstance(instruction, ir.Branch | ir.Switch):
            return outcome  # `assume` takes the operands.
        taken, result = state.pop(instruction.takes), None
        if isinstance(instruction, ir.ArrayStore | ir.Put):
            self.visit.arguments[instruction.offset] = tuple(taken)
        match instruction:
            case ir.Duplicate(size=size):
                state.slots += taken[-size:] + taken
                return outcome
            case ir.Swap():
                state.slots += taken[::-1]
                return outcome
            case ir.Store(local=local):
                state.slots[local : local + len(taken)] = taken
            case ir.Increment(local=local, amount=amount):
                state.slots[local] = values.computed(Operator.ADD, state.slots[local], amount)
            case ir.ArrayStore():
                if isinstance(taken[0], Buffer):
                    self._overwrite(
                        state, values.may_answer(Operator.EQ, taken[1], _OFFSET_INS, True)
                    )
            case ir.Return():
                self._return(state, taken[0] if len(taken) == 1 else None)
            case ir.Get(field=symbol):
                key = self.body.fields[instruction.offset].key
                result = self._typed(frozenset({Origin(None, key)}), symbol.type)
            case ir.Cast(cls=cls):
                result = self._typed(taken[0], cls.type) or taken[0]
            case _:
                result = _result(instruction, taken, state)
        state.push(result, instruction.gives)
        return outcome

    def assume(self, jump: ir.Jump, target: int | None, state: _State) -> _State | None:
        state = self.copy(state)
        if isinstance(jump, ir.Branch):
            first, second, *_ = *state.pop(jump.takes), 0
            state.commands &= values.may_answer(jump.operator, first, second, target is not None)
        elif isinstance(jump, ir.Switch) and target is not None:
            state.commands &= values.may_switch(state.slots.pop(), jump.cases, jump.default, target)
        return state if state.commands else None

    def apply(self, instruction: ir.Instruction, call: Call, state: _State) -> Outcome[_State]:
        offset, taken = instruction.offset, state.pop(instruction.takes)
        self.visit.reached[offset] = state.commands
        self.visit.arguments[offset] = tuple(taken[at] for at, _ in call.arguments)
        self.visit.callees[offset] = callees = []
        direct = (
            [each.provider for each in call.link.implementations if not each.wrapping]
            if call.link
            else []
        )
        visits = []
        for provider in providers_of(call.link) if call.link else ():
            if isinstance(provider, Body):
                arguments = (
                    taken if provider in direct else [Buffer.PERHAPS] * provider.method.arity
                )
                callees.append(self._dispatch.context(provider, arguments, state.intact))
                visits.append(self._dispatch.visit(callees[-1]))
            elif isinstance(provider, Contract) and provider.member and provider in direct:
                visits.append(
                    _of_platform(
                        provider.member, [taken[at] for at, _ in call.arguments], state.intact
                    )
                )
            elif type(provider) is not Provider:  # A bare one is an abstract method.
                visits.append(_ANYTHING)
        done = Visit() if visits else Visit(returns=EVERY_COMMAND)
        for visit in visits:
            _add_return(done, visit.returns, visit.result)
            done.overwrites |= visit.overwrites
            done.spoils |= visit.spoils
        self.visit.spoils |= done.spoils & state.commands
        caught = self._caught(offset, state, done.spoils)
        self._overwrite(state, done.overwrites)
        state.commands &= done.returns
        is_lost = isinstance(done.result, Buffer) and not call.result.is_reference
        result = None if is_lost else self._typed(done.result, call.result) or done.result
        state.push(result, instruction.gives)
        return Outcome(bool(state.commands), caught)

    def _typed(self, value: Value, declared: ValueType) -> Value:
        origins = value if isinstance(value, frozenset) else frozenset()
        return typed(self._dispatch.program.hierarchy, declared, origins)

    def _caught(self, offset: int, state: _State, spoilt: int = 0) -> list[tuple[int, _State]]:
        intact = state.intact & ~(spoilt & state.commands)
        return [
            (each.target, _State(state.commands, intact, [*state.slots[: self._locals], None]))
            for each in self.body.covering(offset)
        ]

    def _overwrite(self, state: _State, commands: int) -> None:
        state.intact &= ~(commands & state.commands)
        self.visit.spoils |= commands & state.commands

    def _return(self, state: _State, result: Value) -> None:
        _add_return(self.visit, state.commands, result)
        self.visit.overwrites |= state.commands & ~state.intact


def _add_return(visit: Visit, commands: int, result: Value) -> None:
    if commands:
        joined = values.joined(visit.result, visit.returns, result, commands)
        visit.result = joined if visit.returns else result
        visit.returns |= commands


def _result(instruction: ir.Instruction, taken: list[Value], state: _State) -> Value:
    match instruction, taken:
        case ir.Number(value=value) | ir.Constant(value=value), _:
            return value
        case ir.Load(local=local), _:
            return state.slots[local]
        case ir.ArrayLoad(), [frozenset() as origins, index]:
            element = index if isinstance(index, int) else None
            return frozenset(each._replace(element=element) for each in origins)
        case ir.Compute(operator=action), [operand]:
            return values.converted(action, operand)
        case ir.Compute(operator=action), [first, second]:
            return values.computed(action, first, second)
        case ir.ArrayLoad(), [Buffer.SURELY, int(index)]:
            return _header(index, state.intact)
    return None


def _header(index: int, intact: int) -> Value:
    return values.only(values.INS, intact) if index == _OFFSET_INS else None


def _of_platform(method: Member, arguments: list[Value], intact: int) -> Visit:
    """What a contract says: whether the method returns, and which arguments it writes."""
    contract = method.contract
    assert contract is not None
    visit = Visit(returns=EVERY_COMMAND * (contract.row(nodes.R) is not None))
    match str(method).removeprefix("javacard.framework."), arguments:
        case "APDU.getBuffer" | "APDU.getCurrentAPDUBuffer", _:
            visit.result = Buffer.SURELY
        case "javacard.security.KeyPair.getPrivate", [pair]:
            visit.result = pair
        case "Applet.selectingApplet", _:
            visit.result = values.IS_SELECTING
        case "Util.makeShort", [high, low]:
            visit.result = values.short_of(high, low)
        case "Util.getShort", [Buffer.SURELY, int(index)]:
            visit.result = values.short_of(_header(index, intact), _header(index + 1, intact))
        case "org.globalplatform.SecureChannel.unwrap", _:
            return visit  # It decrypts the data in place, but the command stays the same.
    types = [*[None] * (not method.is_static), *method.type.parameters, None]
    for at, argument in enumerate(arguments):
        node = nodes.public_node(0 if contract.flags & FOLDED else at)
        if isinstance(argument, Buffer) and contract.row(node) is not None:
            # The card's API puts the offset straight after each array, and writes from there on.
            start = arguments[at + 1] if types[at + 1] == _SHORT else None
            visit.overwrites |= values.may_answer(Operator.LE, start, _OFFSET_INS, True)
    visit.spoils = visit.overwrites
    return visit
