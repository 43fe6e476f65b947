"""What each instruction does to the values and the facts. It follows the checker's own rules."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple, Protocol

from ifverifier.analyses.ranges.format import Builtin, Cell, Colour, Flag, Index, Says, Sort, When
from ifverifier.analyses.ranges.items import Item, Signature, fact
from ifverifier.analyses.ranges.terms import APDU, LIMITS, STATICS, Term
from ifverifier.platform.ranges import builtin
from ifverifier.program import ir
from ifverifier.program.actions import Operator
from ifverifier.program.names import CONSTRUCTOR, INITIALISER
from ifverifier.program.types import STRING_TYPE, ValueType
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.handlers import route
from ifverifier.prover.ranges.callees import Field, Scope
from ifverifier.prover.ranges.facts import Facts
from ifverifier.prover.ranges.model import UNKNOWN, Block, Edge, Event, Fit, Method, Value

_O, _B = Operator, Builtin
_LINEAR = {_O.ADD, _O.SUB, _O.MUL, _O.NEG, _O.SHL, _O.TO_SHORT}
_OPERATORS = {
    _O.NULL: _B.NULL,
    _O.DIV: _B.DIV,
    _O.REM: _B.REM,
    _O.SHR: _B.SHIFT,
    _O.USHR: _B.SHIFT,
    _O.AND: _B.AND,
    _O.OR: _B.OR,
    _O.XOR: _B.OR,
    _O.TO_BYTE: _B.TO_BYTE,
}
_PLAIN: dict[type[ir.Instruction], Builtin] = {
    ir.Length: _B.LENGTH,
    ir.New: _B.NEW,
    ir.Branch: _B.LOOK,
    ir.Return: _B.LOOK,
    ir.Throw: _B.THROW,
    ir.Dynamic: _B.DEFAULT,
    ir.Monitor: _B.DEFAULT,
    ir.Get: _B.FIELD,
    ir.Put: _B.FIELD,
}
_ERR = ir.FieldAccess, ir.InstanceOf, ir.Constant, ir.ObjectConstant, ir.Throw
"""These may err, as may all that can fault."""
_SORTS = {"byte": Sort.BYTE, "boolean": Sort.BYTE, "short": Sort.SHORT}
SMALL_NUMBERS = range(-0x1000, 0x1000)
"""A cell holds one of these itself."""
_MOST_OFFSET = 0xFFFF


class Known(Protocol):
    """What the analysis of one method takes for granted of the others, and of the fields."""

    methods: dict[Body, Method]

    def signature(self, body: Body) -> Signature: ...

    def claim(self, field: Field) -> Signature: ...

    def never_returns(self, body: Body, call: ir.Invoke) -> bool: ...


class _Plan(NamedTuple):
    started: list[Item]
    returned: list[Item]
    equals: Item | None
    numbers: frozenset[int]
    """The slots of the numbers that it speaks of."""
    gives_apdu: bool


@cache
def _plan(signature: Signature) -> _Plan:
    facts = [each for each in signature.items if each.says in (Says.FACT, Says.NOT_NULL)]
    symbols = (name for each in signature.items for name in each.symbols)
    declared = (each for each in signature.saying(Says.COLOURS) if each.symbol >> 2 == Index.RESULT)
    return _Plan(
        [each for each in facts if each.when is When.STARTED],
        [each for each in facts if each.when is When.RETURNED],
        next(iter(signature.saying(Says.EQUALS)), None),
        frozenset(name >> 2 for name in symbols if name & 3 != Sort.REFERENCE),
        bool(signature.flags & Flag.CONTRACT) and any(e.other == Colour.APDU for e in declared),
    )


def builtin_of(at: ir.Instruction) -> Builtin:
    if isinstance(at, ir.Compute | ir.Divide):
        return _OPERATORS.get(at.operator, _B.QUIET)
    if isinstance(at, ir.ArrayLoad):
        return _B.LOAD if at.element else _B.LOAD_REFERENCE
    if isinstance(at, ir.ArrayStore):
        return _B.STORE if at.element else _B.STORE_REFERENCE
    if isinstance(at, ir.NewArray):
        return (
            _B.NEW_ARRAY
            if at.operator is _O.OTHER
            else _B.NEW_REFERENCES
            if at.takes == 1
            else _B.NEW
        )
    return _PLAIN.get(type(at), _B.QUIET)


def test_of(branch: ir.Branch, is_taken: bool) -> Signature:
    test = _B(_B.EQ + (branch.operator - _O.EQ ^ (not is_taken)))
    return builtin(_B.NOT_ZERO if branch.takes == 1 and test is _B.NE else test)


def instances(event: Event, items: Iterable[Item], facts: Facts) -> dict[Item, Item]:
    """The facts that some items of a signature add, where their guards hold."""
    found, meaning = {}, event.meaning
    for item in items:
        if item.says is Says.NOT_NULL:
            if (subject := event.subject(item.symbol)) is not None:
                found[Item(Says.NOT_NULL, subject)] = item
            continue
        guards = (each.mapped(meaning) for each in item.terms[1:])
        if all(guard and facts.holds(guard) for guard in guards):
            term = item.low.mapped(meaning)
            if term and facts.is_news(fact(term)):
                found[fact(term)] = item
    return found


class Stepper:
    def __init__(self, method: Method, block: Block, scope: Scope, known: Known) -> None:
        self._method, self._block, self._scope, self._known = method, block, scope, known
        self._slots, self._facts = block.slots[:], block.facts
        self._stamps, self._defined = block.stamps, block.defined
        self._edges: list[Edge] = []
        self._ahead: Sequence[ir.Instruction] = ()
        self._position = 0

    def run(self, code: Sequence[ir.Instruction], falls: int | None) -> list[Edge]:
        self._ahead = code
        for self._position, at in enumerate(code):
            if not self._move(at) and not self._step(at):
                return self._edges
        if falls is not None:
            self._block.falls = self._edge(falls, None, self._facts, self._slots[:])
        return self._edges

    def _move(self, at: ir.Instruction) -> bool:
        slots = self._slots
        if type(at) is ir.Load:
            slots += slots[at.local : at.local + at.gives]
        elif type(at) is ir.Store:
            slots[at.local : at.local + at.takes] = slots[-at.takes :]
            del slots[-at.takes :]
        elif type(at) is ir.Duplicate:
            slots[-at.takes : -at.takes] = slots[-at.size :]
        elif type(at) is ir.Swap:
            slots[-2:] = slots[-1], slots[-2]
        elif type(at) is ir.Compute and not at.gives:
            del slots[len(slots) - at.takes :]
        else:
            return False
        return True

    def _step(self, at: ir.Instruction) -> bool:
        slots, top = self._slots, len(self._slots) - at.takes
        operands = [slots[at.local]] if type(at) is ir.Increment else slots[top:]
        del slots[top:]
        event = Event(self._method, at, operands, self._facts, self._stamps)
        self._block.events.append(event)
        self._method.events[at.offset] = event
        if isinstance(at, ir.Number | ir.Increment) or (
            type(at) is ir.Compute and at.operator in _LINEAR
        ):
            event.result = self._computed(event)
        else:
            self._apply(event)
        if type(at) is ir.Increment:
            slots[at.local] = event.result or UNKNOWN
        slots += [event.result or UNKNOWN] * at.gives
        if isinstance(at, ir.Jump):
            self._jump(event, at)
        return at.falls_through and event.completes

    def _fresh(self, event: Event, sort: int) -> Value:
        named = self._method.name(event.offset, sort)
        self._defined |= 1 << (named >> 2)
        event.is_fresh = True
        return Value.of(named)

    # Arithmetic

    def _computed(self, event: Event) -> Value:
        """Rule [wrapping]."""
        at, facts = event.at, self._facts
        if isinstance(at, ir.Number):
            return Value(Cell.EXACT, Term(at.value))
        is_narrow = self._method.is_narrow or (
            isinstance(at, ir.Compute) and at.operator is _O.TO_SHORT
        )
        term = _term_of(at, event.operands)
        if term is None or not term.is_small:
            return self._fresh(event, Sort.SHORT if is_narrow else Sort.INT)
        if is_narrow and facts.is_within(term, *LIMITS[Sort.SHORT]):
            return Value(Cell.EXACT, term)
        is_exact = all(each.kind is Cell.EXACT for each in event.operands)
        if not is_narrow and is_exact and facts.is_within(term, *LIMITS[Sort.INT]):
            return Value(Cell.EXACT, term)
        # A value that will be compared is better off with a symbol that facts can be about.
        if self._is_intermediate() or (is_narrow and facts.is_within(term, -0x8000, _MOST_OFFSET)):
            return Value(Cell.WRAPPED if is_narrow else Cell.LOOSE, term)
        return self._fresh(event, Sort.SHORT if is_narrow else Sort.INT)

    def _is_intermediate(self) -> bool:
        """Whether what this instruction gives is only computed with, and then cut to a short."""
        above, is_cut = 0, self._method.is_narrow
        if not self._ahead[self._position].gives:
            return False
        for at in self._ahead[self._position + 1 :]:
            if at.takes > above:
                if type(at) is not ir.Compute or at.operator not in _LINEAR:
                    return False
                if is_cut or at.operator is _O.TO_SHORT:
                    return True
                above = 0
            else:
                above += at.gives - at.takes
        return False

    # Signatures

    def _apply(self, event: Event) -> None:
        at, body, scope = event.at, self._method.body, self._scope
        signature = builtin(builtin_of(at))
        if type(at) is ir.Invoke:
            event.callee = callee = scope.callee(body, at)
            signature = Signature(scope.flags_of(callee))
            if callee.contract:
                signature = callee.contract.signature
            elif callee.body:
                signature = self._known.signature(callee.body)
                event.inner = self._known.methods[callee.body]
            event.completes = not self._known.never_returns(body, at)
        event.signature, plan = signature, _plan(signature)
        if at.offset in body.initialising:
            event.stamps = self._stamps = {None: at.offset + 1}
        is_looked_at = type(at) in (ir.Branch, ir.Return) or event.inner is not None
        self._fit(event, range(at.takes) if is_looked_at else plan.numbers)
        if signature.flags & Flag.EXTENT:
            event.extent = self._method.name((at.offset, None), Sort.INT)
            self._defined |= 1 << (event.extent >> 2)
            event.imports = instances(event, plan.started, self._facts)
            event.started = self._facts = self._facts.adding(event.imports)
        if signature.flags & Flag.FORGETS:
            self._stamps = {None: -0x10000 - at.offset}
        self._fail(event)
        if not event.completes:
            return
        returned = plan.returned
        if isinstance(at, ir.FieldAccess):
            returned = self._use_field(event, at)
        elif type(at) is ir.Cast:
            event.result = event.operands[0]
        elif at.gives == 1:
            event.result = self._result(event, plan)
        found = instances(event, returned, event.started)
        event.imports |= {new: item for new, item in found.items() if new not in event.imports}
        event.after = self._facts = self._facts.adding(found)

    def _fit(self, event: Event, slots: Iterable[int]) -> None:
        assert event.signature is not None
        for slot in sorted(slots):
            old = event.operands[slot] if slot < min(len(event.operands), Index.GHOST) else UNKNOWN
            if old.kind is not Cell.WRAPPED or old.term is None:
                continue
            is_short = self._facts.is_within(old.term, *LIMITS[Sort.SHORT])
            may_be_offset = event.signature.flags & Flag.OFFSETS
            if is_short or (
                may_be_offset and self._facts.is_within(old.term, -0x8000, _MOST_OFFSET)
            ):
                event.operands[slot] = new = Value(Cell.EXACT, old.term)
                event.fits.append(Fit(len(self._slots) + slot, old, new, not is_short))

    def _result(self, event: Event, plan: _Plan) -> Value:
        at = event.at
        term = plan.equals.low.mapped(event.meaning) if plan.equals else None
        if term and term.is_small:
            return Value(Cell.EXACT, term)
        if plan.gives_apdu:
            return Value.of(APDU)
        word = Sort.SHORT if self._method.is_narrow else Sort.INT
        if isinstance(at, ir.Invoke | ir.Dynamic):
            result = self._method.body.calls[at.offset].result
            is_word = self._method.is_narrow and not result.is_reference
            return self._fresh(event, word if is_word else self._sort(result))
        if isinstance(at, ir.ArrayLoad):
            return self._fresh(
                event, _SORTS.get(at.element, word) if at.element else Sort.REFERENCE
            )
        operator = at.operator if isinstance(at, ir.Compute) else None
        if operator is _O.NULL or isinstance(at, ir.New | ir.NewArray | ir.ObjectConstant):
            return self._fresh(event, Sort.REFERENCE)
        if type(at) is ir.Subroutine or (type(at) is ir.Constant and at.value is None):
            return UNKNOWN
        return self._fresh(event, Sort.BYTE if operator is _O.TO_BYTE else word)

    def _sort(self, declared: ValueType) -> Sort:
        word = Sort.SHORT if self._method.is_narrow else Sort.INT
        return Sort.REFERENCE if declared.is_reference else _SORTS.get(declared.element, word)

    def _use_field(self, event: Event, at: ir.FieldAccess) -> list[Item]:
        body, scope = self._method.body, self._scope
        event.field = used = scope.field(body, at)
        if type(at) is ir.Put:
            if used in scope.identified:
                self._stamps = {**self._stamps, used: at.offset + 1}
            return []
        holder = STATICS if at.is_static else event.operands[0].reference
        if used and used in scope.identified and holder is not None:
            named = self._method.in_field(holder, used, self._stamps)
            self._defined |= 1 << (named >> 2)
            event.result = Value.of(named)
        elif at.gives == 1 and at.field.type != STRING_TYPE:
            event.result = self._fresh(event, self._sort(at.field.type))
        if used is None or event.result is None:
            return []
        items = _plan(self._known.claim(used)).returned
        # Rule [not-null-field]. Only a store on every way here leaves a stamp above 0.
        builder = INITIALISER if used.is_static else CONSTRUCTOR
        is_unset = body.method.name == builder and self._stamps.get(used, 0) <= 0
        is_unset &= body.method.owner is used.cls
        return [each for each in items if not (is_unset and each.says is Says.NOT_NULL)]

    # Control

    def _edge(self, target: int, event: Event | None, facts: Facts, slots: list[Value]) -> Edge:
        edge = Edge(target, slots, facts, self._stamps, self._defined, self._block, event)
        self._edges.append(edge)
        if event:
            event.edges.append(edge)
        return edge

    def _fail(self, event: Event) -> None:
        """Every way in which the checker's walker takes the instruction to fail."""
        at, body = event.at, self._method.body
        assert event.signature is not None
        covering = body.covering(at.offset) if body.catches else []
        is_call = isinstance(at, ir.Invoke | ir.Dynamic)
        initialises = at.offset in body.initialising
        throws = is_call or initialises or type(at) is ir.Throw
        faults = is_call or type(at) is ir.New or at.may_fault
        if isinstance(at, ir.FieldAccess | ir.Return):
            faults = not at.is_static if isinstance(at, ir.FieldAccess) else bool(covering)
        event.can_fail = event.escapes = throws or faults
        if not covering:
            return
        way = route(covering, throws, faults, False)
        is_plain = not initialises and not event.signature.flags & Flag.THROWS
        is_stopped = is_plain and any(each.stops_faults for each in covering)
        event.escapes = (way.throws or way.faults) and not is_stopped
        errs = faults or isinstance(at, _ERR)
        failed = [target for target, _, _ in way.handlers]
        erred = [target for target, _, _ in route(covering, False, False, errs).handlers]
        slots = self._slots[: body.routine.max_locals]
        for target in dict.fromkeys((*failed, *erred)):
            edge = self._edge(target, event, self._facts, [*slots, UNKNOWN])
            edge.is_failure, edge.is_error = target in failed, target in erred

    def _jump(self, event: Event, at: ir.Jump) -> None:
        for target in at.targets:
            edge = self._edge(target, event, self._facts, self._slots[:])
            if isinstance(at, ir.Branch):
                edge.imports = instances(event, _plan(test_of(at, True)).returned, self._facts)
                edge.facts = self._facts.adding(edge.imports)
        if isinstance(at, ir.Branch):
            event.passed = instances(event, _plan(test_of(at, False)).returned, self._facts)
            self._facts = self._facts.adding(event.passed)


def _term_of(at: ir.Instruction, operands: Sequence[Value]) -> Term | None:
    terms = [each.term for each in operands if each.term and each.kind is not Cell.REFERENCE]
    if len(terms) < len(operands):
        return None
    if isinstance(at, ir.Increment):
        return terms[0].moved(at.amount)
    assert isinstance(at, ir.Compute)
    if at.operator in (_O.TO_SHORT, _O.NEG):
        return terms[0].times(-1 if at.operator is _O.NEG else 1)
    if at.operator in (_O.ADD, _O.SUB):
        return terms[0].plus(terms[1], 1 if at.operator is _O.ADD else -1)
    first, second = map(_small_number, operands)
    if at.operator is _O.SHL:
        return terms[0].times(1 << second) if second is not None and 0 <= second < 15 else None
    if first is not None:
        return terms[1].times(first)
    return None if second is None else terms[0].times(second)


def _small_number(value: Value) -> int | None:
    term = value.exact
    return term.constant if term and not term.linear and term.constant in SMALL_NUMBERS else None
