"""Gives each value of one method a term, and finds the facts that hold at each instruction."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count

from ifverifier.analyses.ranges.format import Cell, Flag, Index, Says, Sort, When
from ifverifier.analyses.ranges.items import Item, Signature
from ifverifier.analyses.ranges.terms import LIMITS, ZERO, Term, symbol
from ifverifier.certificate.format import RESULT_SEEN
from ifverifier.program import ir
from ifverifier.program.actions import Operator
from ifverifier.prover.link.body import Body
from ifverifier.prover.ranges import joins
from ifverifier.prover.ranges.callees import Scope
from ifverifier.prover.ranges.facts import Facts
from ifverifier.prover.ranges.joins import Way
from ifverifier.prover.ranges.loops import ENTRY, Guesses, Layout
from ifverifier.prover.ranges.model import THIS, UNKNOWN, Block, Edge, Fit, Method, Stamps, Value
from ifverifier.prover.ranges.steps import Known, Stepper

_MOST_SWEEPS = 6
"""After so many, every guess is dropped."""

_Waiting = dict[int, list[Edge]]
"""The edges that have been found, by their target."""


class StackHeightError(Exception):
    """The flow analysis does not see this in a handler that nothing can reach."""

    def __init__(self, body: Body) -> None:
        self.body = body


class SideEntryError(Exception):
    """A loop is entered only past its head, which javac never does."""

    def __init__(self, body: Body) -> None:
        self.body = body


@dataclass
class _Head:
    """A loop's, in one sweep."""

    block: Block
    entries: list[Way]
    assumed: list[tuple[object, Item]] = field(default_factory=list)


class Values:
    def __init__(self, body: Body, scope: Scope, known: Known) -> None:
        self.method, self._scope, self._known = Method(body), scope, known
        self._layout = Layout(body)
        self._no_facts = Facts.empty()
        self._guesses: dict[int, Guesses] = {}
        self._heads: dict[int, _Head] = {}

    def run(self, given: Signature) -> None:
        """`given` declares the parameters."""
        self._guesses = {head: Guesses() for head in self._layout.loops}
        method, waiting = self.method, {offset: list[Edge]() for offset in self._layout.order}
        method.blocks, method.stretches, method.events = [], [], {}
        for stretch in self._layout.stretches:
            for sweeps in count(1):
                blocks, gives_up = self._sweep(stretch, given, waiting), sweeps >= _MOST_SWEEPS
                if not sum(self._revise(head, gives_up) for head in self._heads.values()):
                    break
                self._forget(blocks, waiting)
            method.blocks += blocks
            method.stretches.append(blocks)
        walked = {block.offset for block in method.blocks}
        if any(edges and offset not in walked for offset, edges in waiting.items()):
            raise SideEntryError(method.body)

    def _sweep(self, stretch: list[int], given: Signature, waiting: _Waiting) -> list[Block]:
        method, layout, blocks = self.method, self._layout, list[Block]()
        self._heads = {}
        for offset in stretch:
            if offset != ENTRY and not waiting[offset]:
                continue
            block = self._entry(given) if offset == ENTRY else self._frame(offset, waiting[offset])
            blocks.append(block)
            stepper = Stepper(method, block, self._scope, self._known)
            for edge in stepper.run(layout.code[offset], layout.falls.get(offset)):
                waiting[edge.target].append(edge)
                first = waiting[edge.target][0]
                if not method.body.routine.max_locals <= len(edge.slots) == len(first.slots):
                    raise StackHeightError(method.body)
        return blocks

    def _forget(self, blocks: list[Block], waiting: _Waiting) -> None:
        sources = set(blocks)
        for offset, edges in waiting.items():
            waiting[offset] = [each for each in edges if each.source not in sources]
        for event in (each for block in blocks for each in block.events):
            del self.method.events[event.offset]

    def _entry(self, given: Signature) -> Block:
        method = self.method
        slots = [UNKNOWN] * method.body.routine.max_locals
        declared = (each.symbol for each in given.saying(Says.COLOURS))
        method.parameters = {each: Value.of(each) for each in declared if each >> 2 < Index.GHOST}
        for named, value in method.parameters.items():
            slots[named >> 2] = value
        items = [each for each in given.items if each.when is When.GIVEN]
        items += [Item(Says.NOT_NULL, THIS)] * (not method.body.method.is_static)
        return Block(ENTRY, slots, self._no_facts.adding(items), {}, 0)

    def _frame(self, offset: int, incoming: list[Edge]) -> Block:
        """`incoming` gains the edges that come back to it, as they are found."""
        guesses, defined = self._guesses.get(offset), -1
        for edge in incoming:
            defined &= edge.defined
        facts = joins.kept([edge.facts for edge in incoming])
        stamps = self._stamps(offset, [edge.stamps for edge in incoming])
        block = Block(offset, [], facts, stamps, defined, incoming, is_loop=guesses is not None)
        self._take_slots(block, guesses)
        ways = [Way(edge.facts, block.meanings(edge)) for edge in incoming]
        if guesses is not None:
            self._heads[offset] = head = _Head(block, ways, list(guesses.at_entry(ways)))
            facts = facts.only({}, frozenset()) if guesses.is_bare else facts
            block.facts = facts.adding(item for _, item in head.assumed)
        elif block.named:
            block.facts = facts.adding(joins.common(ways, facts, self._sharing(block)))
        for named in block.named:
            block.defined |= 1 << (named >> 2)
        return block

    def _sharing(self, block: Block) -> partial[bool]:
        defined = block.defined & ~sum(1 << (named >> 2) for named in block.named)
        return partial(self.method.is_defined, defined=defined, stamps=block.stamps)

    def _loop_code(self, head: int) -> list[ir.Instruction]:
        layout = self._layout
        return [at for block in layout.loops.get(head, ()) for at in layout.code[block]]

    def _stamps(self, offset: int, incoming: Sequence[Stamps]) -> Stamps:
        scope, body, own = self._scope, self.method.body, -1 - offset
        keys = {key for each in incoming for key in each}
        changed = {key for key in keys if len({each.get(key) for each in incoming}) > 1}
        for at in self._loop_code(offset):
            is_call = isinstance(at, ir.Invoke | ir.Dynamic | ir.Monitor)
            if at.offset in body.initialising or (
                is_call and scope.flags_of(scope.callee(body, at)) & Flag.FORGETS
            ):
                changed.add(None)
            elif type(at) is ir.Put and (stored := scope.field(body, at)) in scope.identified:
                changed.add(stored)
        if None in changed:
            return {None: own}
        return {**incoming[0], **dict.fromkeys(changed, own)} if changed else incoming[0]

    def _take_slots(self, block: Block, guesses: Guesses | None) -> None:
        locals_ = self.method.body.routine.max_locals
        live, assigned = self._layout.live[block.offset] | -1 << locals_, -1 << locals_
        for at in self._loop_code(block.offset):
            if isinstance(at, ir.Store | ir.Increment):
                assigned |= (1 << max(at.takes, 1)) - 1 << at.local
        for slot, first in enumerate(block.incoming[0].slots):
            values = [edge.slots[slot] for edge in block.incoming]
            is_same = all(
                v is first or (v.kind, v.term) == (first.kind, first.term) for v in values
            )
            block.dead |= {slot} if not live >> slot & 1 else set()
            if slot in block.dead or (guesses and slot in guesses.lost):
                block.slots.append(UNKNOWN)
            elif is_same and not (guesses and (assigned >> slot & 1 or guesses.is_bare)):
                block.slots.append(first)
            else:
                block.slots.append(self._name_slot(block, slot, guesses))

    def _name_slot(self, block: Block, slot: int, guesses: Guesses | None) -> Value:
        values = [_fitted(edge, slot) for edge in block.incoming]
        references = sum(each.kind is Cell.REFERENCE for each in values)
        if any(each is UNKNOWN for each in values) or 0 < references < len(values):
            return UNKNOWN
        is_short = self.method.is_narrow or (
            not (guesses and slot in guesses.wide)
            and all(edge.slots[slot].is_short(edge.facts) for edge in block.incoming)
        )
        sort = Sort.REFERENCE if references else Sort.SHORT if is_short else Sort.INT
        named = self.method.name((block.offset, slot), sort)
        block.named[named] = slot
        return Value.of(named)

    def _gaps(self, head: Block) -> Iterator[Term]:
        for at in self._loop_code(head.offset):
            event = self.method.events.get(at.offset)
            if event and isinstance(at, ir.Branch) and at.operator in (Operator.EQ, Operator.NE):
                first, second = (*(each.exact for each in event.operands), ZERO)[:2]
                yield from [first.minus(second)] if first and second else ()

    def _revise(self, head: _Head, gives_up: bool) -> bool:
        """Holds a loop's guesses to the edges that come back. Returns whether any has changed."""
        block, guesses = head.block, self._guesses[head.block.offset]
        backs, changed = block.incoming[len(head.entries) :], False
        for edge in backs:
            for named, slot in block.named.items():
                value = _fitted(edge, slot)
                if (value.kind is Cell.REFERENCE) != (named & 3 == Sort.REFERENCE):
                    guesses.lost.add(slot)
                    changed = True
        if not guesses.is_bare and not all(_keeps(block, edge) for edge in backs):
            guesses.is_bare = changed = True
        if changed or not backs:
            return changed
        ways = [Way(edge.facts, block.meanings(edge)) for edge in backs]
        if guesses.bounds is None:  # A short that only wraps may be exact once these are assumed.
            loose = [
                Way(e.facts, {n: e.slots[s].term for n, s in block.named.items()}) for e in backs
            ]
            guesses.make(head.entries[0], loose, self._sharing(block), self._gaps(block))
            changed = bool(guesses.bounds)
        for guess, item in head.assumed:
            if gives_up or not all(way.shows(item) for way in ways):
                guesses.drop(guess)
                changed = True
        for named, slot in block.named.items() if not self.method.is_narrow else ():
            if named & 3 == Sort.SHORT and not all(e.slots[slot].is_short(e.facts) for e in backs):
                guesses.wide.add(slot)
                guesses.bounds = None  # They name the symbol of the old sort.
                changed = True
        return changed


def _fitted(edge: Edge, slot: int) -> Value:
    old = edge.slots[slot]
    term = old.term if old.kind is Cell.WRAPPED and edge.may_fit else None
    if term and edge.facts.is_within(term, *LIMITS[Sort.SHORT]):
        edge.slots[slot] = Value(Cell.EXACT, term)
        edge.fits.append(Fit(slot, old, edge.slots[slot]))
    return edge.slots[slot]


def _keeps(head: Block, back: Edge) -> bool:
    """Whether what the head took from the ways into the loop is still so."""
    named, theirs = head.named, back.facts.constants
    for slot, value in enumerate(head.slots):
        is_kept = value is not UNKNOWN and slot not in named.values()
        if is_kept and (value.kind, value.term) != (back.slots[slot].kind, back.slots[slot].term):
            return False
    return head.facts.not_null - named.keys() <= back.facts.not_null and all(
        theirs.get(linear, each + 1) <= each or any(name in named for name, _ in linear)
        for linear, each in head.facts.constants.items()
    )


def declared(body: Body, shorts: Mapping[int, bool]) -> list[Item]:
    """The parameters that a signature can name. `shorts` says which slots hold shorts."""
    if body.ports & RESULT_SEEN:  # Rule [port]: it may have no signature.
        return []
    items, slot = [], 0
    types = ([None] if not body.method.is_static else []) + list(body.method.type.parameters)
    for each in types:
        size = 1 if each is None else each.size
        sort = Sort.SHORT if body.method.owner.by_words or shorts.get(slot) else Sort.INT
        sort = Sort.REFERENCE if each is None or each.is_reference else sort
        if size == 1 and slot < Index.GHOST:
            items.append(Item(Says.COLOURS, symbol(slot, sort)))
        slot += size
    return items
