"""A call of the platform, and what its contract says that it may do."""

from __future__ import annotations

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.signature import HANDLES_SECRETS, REFLECTION, Group, Signature
from ifverifier.program import ir
from ifverifier.program.actions import Operator
from ifverifier.program.hierarchy import Class, Member
from ifverifier.program.refusal import Unresolved
from ifverifier.prover.channels.paths import exceptions, numbers
from ifverifier.prover.channels.paths.heap import (
    ABSENT,
    ANYTHING,
    BUFFER,
    CARD,
    FOREIGN,
    NOTHING,
    NULL,
    SYSTEM,
    Made,
    Part,
    Thing,
    Things,
    Value,
    any_of,
    as_numbers,
    as_things,
)
from ifverifier.prover.channels.paths.numbers import BYTE, ZERO, Numbers, exactly
from ifverifier.prover.channels.paths.ports import Caller
from ifverifier.prover.channels.paths.state import Frame, Mark, Outcome
from ifverifier.prover.link.body import Body

ANYWHERE = Numbers(0, 0x7FFF)
_MOST_COPIED = 32
"""So many elements are copied one by one, if their places are known."""


class Call:
    """It changes its frame as it goes, and notes each way in which it ends."""

    def __init__(
        self, caller: Caller, at: ir.Invoke, target: Member, arguments: list[Value], frame: Frame
    ) -> None:
        self.caller, self.at, self.target = caller, at, target
        self.arguments, self.frame = arguments, frame
        self.shared, self.memory = caller.shared, caller.memory
        self.heap, self.watch = caller.shared.heap, caller.memory.watch
        self.site = caller.request.body, at.offset
        self.outcomes: list[Outcome] = []
        self.shown = 0
        """If it is known: how many different things it can leave in the arrays that it writes."""

    # How it ends

    def returns(self, value: Value = ZERO) -> None:
        self.outcomes.append(self.frame.ending(False, value))

    def throws(self, thrown: Things | None = None) -> None:
        self.outcomes.append(self.frame.ending(True, thrown or self.shared.exceptions.of_platform))

    def faults(self, name: str) -> None:
        self.throws(self.shared.exceptions.fault(name))

    def doubt(self, what: str) -> None:
        self.shared.doubts[f"{self.site[0].method} {what}"] = None

    # Its arguments, by slot

    def number(self, slot: int) -> Numbers:
        return as_numbers(self.arguments[slot])

    def things(self, slot: int) -> Things:
        return as_things(self.arguments[slot]) - NOTHING

    @property
    def receiver(self) -> Thing:
        """The platform's methods are called on one thing at a time."""
        return next(iter(self.things(0)))

    def span(self, slot: int, start: Numbers, length: Numbers) -> Things:
        """The arrays, after the faults of a part that may not lie within them."""
        if NULL in as_things(self.arguments[slot]):
            self.faults(exceptions.NULL_POINTER)
        arrays = self.things(slot)
        shortest = min((self.memory.length(self.frame, each).low for each in arrays), default=0)
        if start.low < 0 or length.low < 0 or start.high + length.high > shortest:
            self.faults(exceptions.BAD_INDEX)
        return arrays

    def read(self, arrays: Things, start: Numbers, length: Numbers) -> list[Numbers]:
        """Each element, if their places are known. Otherwise one value for them all."""
        found = []
        for index in _indices(start, length):
            values = [self.memory.load(self.frame, each, index, "byte") for each in arrays]
            found.append(_union([as_numbers(each) for each in values]))
        return found

    def write(self, arrays: Things, start: Numbers, length: Numbers, values: list[Numbers]) -> None:
        indices = _indices(start, length)
        is_sure = len(arrays) == 1 and start.size == length.size == 1
        if len(values) != len(indices):
            values = [_union(values)] * len(indices)
        for index, value in zip(indices, values, strict=True):
            for each in arrays:
                self.memory.store(self.frame, each, index, value, is_sure)

    # Objects of the platform

    def state(self, thing: Thing) -> int:
        return self.heap.bit(thing, Part.STATE)

    def held(self, thing: Thing, part: Part = Part.HOLDS) -> Things:
        cell = self.heap.cell(thing, part)
        self.memory.reads |= 1 << cell
        return as_things(self.heap.stored.get(cell, frozenset()))

    def hold(self, thing: Thing, held: Things) -> None:
        if held:
            self.heap.add(self.heap.cell(thing, Part.HOLDS), held)

    def setting(self, thing: Thing, part: Part) -> Numbers:
        cell = self.heap.cell(thing, part)
        self.memory.reads |= 1 << cell
        return as_numbers(self.heap.stored.get(cell))

    def allocates(self, made: Made = Made.PLATFORM) -> Thing:
        if not self.caller.request.installs:
            self.memory.note_read(self.frame, self.heap.bit(CARD, Part.MEMORY))
            self.memory.note_write(self.frame, self.heap.bit(CARD, Part.MEMORY))
        self.throws()
        cls = self._result_class() if made is Made.PLATFORM else None
        return self.caller.allocate(self.at.offset, made, cls)

    def _result_class(self) -> Class | None:
        name = self.target.type.result.class_name
        try:
            return self.shared.program.hierarchy.find(name) if name else None
        except Unresolved:
            return None

    def sends(self) -> None:
        self.frame.spoilt = True
        self.memory.note(self.frame, Part.OUTPUT)
        self.memory.note_write(self.frame, self.heap.bit(BUFFER, Part.ALL))
        if self.watch.signals:
            self.frame.world = self.frame.world.marked(Mark.SENT)

    # What has no model of its own

    def by_contract(self) -> None:
        contract = self.target.contract
        if contract is None or self.target.is_outside:
            self._outside()
            return
        self.effects(contract)
        if contract.row(nodes.R) is not None:
            self.returns(self._result(contract))

    def effects(self, contract: Signature) -> None:
        """All but the result."""
        self._check_callbacks(contract)
        references = self._references()
        given = frozenset[Thing]().union(*map(self.things, references.values()))
        self._consult(given)
        if contract.flags & HANDLES_SECRETS or self.target.release:
            self.memory.note(self.frame, Part.SECRET)
        for node, value in contract.rows:
            if node >= nodes.FIRST_PARAMETER:
                position = (node - nodes.FIRST_PARAMETER) // 3
                self._fill(references[position], given, bool(value & nodes.POINTS))
            elif node == nodes.STATIC and not self.target.is_static:
                self.memory.note_write(self.frame, self.state(self.receiver))
            elif node == nodes.IO:
                self.sends()
        if contract.row(nodes.FAULT) is not None or contract.row(nodes.EX) is not None:
            self.throws()

    def _references(self) -> dict[int, int]:
        """The slot of each parameter that is a reference, by its position."""
        found = {} if self.target.is_static else {0: 0}
        slot = len(found)
        for position, each in enumerate(self.target.type.parameters, slot):
            if each.is_reference:
                found[position] = slot
            slot += each.size
        return found

    def _consult(self, given: Things) -> None:
        things = list(given)
        for each in things:
            if each.made is Made.ARRAY or each in (BUFFER, FOREIGN):
                self.memory.note_read(self.frame, self.heap.bit(each, Part.ALL))
            else:
                self.memory.note_read(self.frame, self.state(each))
                things += self.held(each).difference(things)

    def _fill(self, slot: int, given: Things, keeps: bool) -> None:
        """Every array of the API that is written is followed by the offset to write at."""
        after = self.arguments[slot + 1 : slot + 2]
        start = max(after[0].low, 0) if after and isinstance(after[0], Numbers) else 0
        rest, element = (
            Numbers(start, max(start + _MOST_COPIED, ANYWHERE.high)),
            self._element(slot),
        )
        for each in self.things(slot):
            if each.made is Made.ARRAY or each in (BUFFER, FOREIGN):
                self.memory.recall(self.frame, given)
                self._scramble(each, rest, element)
            else:
                self.memory.note_write(self.frame, self.state(each))
                self.hold(each, given - {each} if keeps else _objects(given - {each}))

    def _scramble(self, array: Thing, indices: Numbers, element: Value) -> None:
        """An array that is given as an Object may hold references, which may change places."""
        held = self.heap.stored.get(self.heap.cell(array, Part.ALL))
        value = held | ANYTHING if isinstance(held, frozenset) else element
        self.memory.store(self.frame, array, indices, value, False)

    def _element(self, slot: int) -> Value:
        position = next(at for at, each in self._references().items() if each == slot)
        parameters = self.target.type.parameters
        position -= not self.target.is_static
        declared = parameters[position] if position >= 0 else None
        if declared and declared.dimensions and declared.is_class:
            return ANYTHING
        return numbers.OF_TYPE.get(declared.element, numbers.INT) if declared else numbers.INT

    def _result(self, contract: Signature) -> Value:
        declared = self.target.type.result
        if not declared.is_reference:
            return any_of(declared) if declared.size else ZERO
        points = (contract.row(nodes.RESULT) or 0) & nodes.POINTS
        if points == nodes.pointer(nodes.RESULT):
            made = self.allocates(Made.ARRAY if declared.dimensions else Made.PLATFORM)
            if declared.dimensions:
                self.memory.store(self.frame, made, ANYWHERE, BYTE, False)
            self.hold(
                made, _objects(frozenset().union(*map(self.things, self._references().values())))
            )
            if self.target.name in ("getInstance", "open") and self.arguments:
                self._configure(made)
            return frozenset({made})
        if self.target.is_static:
            return frozenset({NULL, FOREIGN if declared.dimensions else SYSTEM})
        owner = self.receiver
        if owner.made is Made.RUNTIME:
            return frozenset({NULL, owner, SYSTEM})
        name = self.target.name
        part = self.heap.thing((owner.way, name), Thing(name, Made.PLATFORM, self._result_class()))
        self.hold(part, frozenset({owner}))
        self.hold(owner, frozenset({part}))
        return self.held(owner) | {NULL, owner, part}

    def _configure(self, engine: Thing) -> None:
        """An engine is asked for by its algorithm, or by its parts, of which padding is second."""
        kinds = [each.element for each in self.target.type.parameters]
        is_by_parts = kinds[:2] == ["byte", "byte"]
        setting = self.number(0)
        if is_by_parts:
            setting = numbers.computed(Operator.ADD, self.number(1), exactly(BY_PADDING))
        self.heap.add(self.heap.cell(engine, Part.SETTING), setting)

    def _check_callbacks(self, contract: Signature) -> None:
        offers = self.shared.program.linker.callback_offers
        for group in (each for each in Group if contract.callbacks >> each & 1):
            providers = (offer.implementation.provider for offer in offers.get(group, ()))
            if any(isinstance(each, Body) for each in providers):
                self.doubt(f"calls {self.target}, which may call the program back")

    def _outside(self) -> None:
        """A vendor's library, native code, or the service of an applet that was not given."""
        if self.target.contract == REFLECTION or self._is_native():
            self.doubt(f"calls {self.at.method.name}, which may do anything")
        self.memory.note(self.frame, Part.SECRET)
        if self.target.contract is None:
            self.memory.note(self.frame, Part.OUTSIDE)
        world = self.state(ABSENT)
        self.memory.note_read(self.frame, world)
        self.memory.note_write(self.frame, world)
        self.sends()
        given = frozenset[Thing]().union(*map(self.things, self._references().values()))
        self._consult(given)
        for slot in self._references().values():
            for each in self.things(slot):
                self._lend(each, self._element(slot))
        self.throws(self.shared.exceptions.of_outside)
        declared = self.target.type.result
        if declared.is_reference:
            self.returns(self.held(ABSENT) | {NULL, FOREIGN})
        else:
            self.returns(any_of(declared) if declared.size else ZERO)

    def _is_native(self) -> bool:
        return self.target in self.shared.program.providers

    def _lend(self, thing: Thing, element: Value) -> None:
        if thing.made is Made.ARRAY or thing is BUFFER:
            self.shared.lent.add(thing)
            self._scramble(thing, ANYWHERE, element)
        elif thing.made is not Made.RUNTIME:
            self.memory.note_write(self.frame, self.state(thing))
        cls = thing.cls
        is_pin = cls and any(each.name.endswith("framework/PIN") for each in cls.supertypes)
        if self.target.contract and (is_pin or (cls and cls.file)):
            self.doubt(f"gives an object to {self.at.method.name}, which has no contract")
        if thing.made is not Made.RUNTIME:
            self.hold(ABSENT, frozenset({thing}))


BY_PADDING = 0x100
"""Added to an engine's setting, if that names its padding and not its algorithm."""


def _indices(start: Numbers, length: Numbers) -> list[Numbers]:
    if length.high <= 0 or start.high < 0:
        return []
    if start.size == length.size == 1 and length.high <= _MOST_COPIED:
        return [exactly(start.low + each) for each in range(length.high)]
    low = max(start.low, 0)
    return [Numbers(low, max(low, start.high + length.high - 1))]


def _union(values: list[Numbers]) -> Numbers:
    value = values[0] if values else ZERO
    for each in values[1:]:
        value = numbers.joined(value, each)
    return value


def _objects(things: Things) -> Things:
    return frozenset(each for each in things if each.made in (Made.NEW, Made.PLATFORM))
