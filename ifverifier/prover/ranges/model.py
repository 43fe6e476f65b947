"""A method as the range analysis sees it: blocks of events, over values that have terms."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ifverifier.analyses.ranges.format import Cell, Flag, Index, Safe, Says, Sort, When
from ifverifier.analyses.ranges.items import DEFAULT, Item, Signature
from ifverifier.analyses.ranges.terms import LIMITS, Term, is_reference, symbol
from ifverifier.program import ir
from ifverifier.prover.link.body import Body
from ifverifier.prover.ranges.callees import Callee, Field
from ifverifier.prover.ranges.facts import Facts

THIS = symbol(0, Sort.REFERENCE)

Stamps = Mapping[Field | None, int]
"""When each field that has an identity may last have been assigned; under None, any of them."""


class Value:
    """What a slot holds. It is compared by identity."""

    __slots__ = ("kind", "term")

    def __init__(self, kind: Cell, term: Term | None) -> None:
        self.kind, self.term = kind, term

    @staticmethod
    def of(named: int) -> Value:
        return Value(Cell.REFERENCE if is_reference(named) else Cell.EXACT, Term.of(named))

    @property
    def reference(self) -> int | None:
        return self.term.linear[0][0] if self.term and self.kind is Cell.REFERENCE else None

    @property
    def exact(self) -> Term | None:
        return self.term if self.kind is Cell.EXACT else None

    def meaning(self, named: int) -> Term | None:
        """Of a symbol that stands for it."""
        return (
            self.term
            if self.kind is (Cell.REFERENCE if is_reference(named) else Cell.EXACT)
            else None
        )

    def is_short(self, facts: Facts) -> bool:
        exact = self.exact
        return self.kind is Cell.WRAPPED or bool(
            exact and facts.is_within(exact, *LIMITS[Sort.SHORT])
        )


UNKNOWN = Value(Cell.LOOSE, None)


class Fit(NamedTuple):
    """Rule [wrapping]: a slot is shown to be exact."""

    slot: int
    old: Value
    new: Value
    is_offset: bool = False


class Held(NamedTuple):
    """What a symbol stands for that is read from a field."""

    holder: int
    field: Field
    stamp: tuple[int, int]


def stamp_of(stamps: Stamps, held: Field) -> tuple[int, int]:
    return stamps.get(None, 0), stamps.get(held, 0)


@dataclass(eq=False)
class Edge:
    target: int
    slots: list[Value]
    facts: Facts
    stamps: Stamps
    defined: int
    """A bit for the index of each symbol that has been given a value."""
    source: Block
    event: Event | None = None
    """None if it falls into its frame."""
    imports: dict[Item, Item] = field(default_factory=dict)
    fits: list[Fit] = field(default_factory=list)
    is_failure: bool = False
    """It leads to a handler, with what is thrown or with a fault."""
    is_error: bool = False
    """It leads to one with an error of linking or of memory, even if the instruction is safe."""

    @property
    def may_fit(self) -> bool:
        return self.event is None or type(self.event.at) is ir.Goto


@dataclass(eq=False)
class Block:
    """The code from one frame up to the next, or to where it cannot go on."""

    offset: int
    """-1 for what comes before a frame at 0."""
    slots: list[Value]
    facts: Facts
    stamps: Stamps
    defined: int
    incoming: list[Edge] = field(default_factory=list)
    named: dict[int, int] = field(default_factory=dict)
    """The symbols that the frame gives to what some slots hold, each with its slot."""
    dead: set[int] = field(default_factory=set)
    """The slots that are assigned before they are used again."""
    is_loop: bool = False
    events: list[Event] = field(default_factory=list)
    falls: Edge | None = None

    def meanings(self, edge: Edge) -> dict[int, Term | None]:
        return {name: edge.slots[slot].meaning(name) for name, slot in self.named.items()}


class Event:
    """An instruction that does more than move values."""

    def __init__(
        self,
        method: Method,
        at: ir.Instruction,
        operands: list[Value],
        facts: Facts,
        stamps: Stamps,
    ) -> None:
        self.method, self.at, self.operands, self.stamps = method, at, operands, stamps
        self.before = self.started = self.after = facts
        self.signature: Signature | None = None
        """None if it only computes a term."""
        self.callee: Callee | None = None
        self.inner: Method | None = None
        """The callee's, if its signature has symbols of its own."""
        self.field: Field | None = None
        self.fits: list[Fit] = []
        self.extent: int | None = None
        self.result: Value | None = None
        self.is_fresh = False
        """Whether the result is a new symbol."""
        self.imports: dict[Item, Item] = {}
        """What it adds to the facts, each with the signature's item that gives it."""
        self.passed: dict[Item, Item] = {}
        """The same for a branch that is not taken."""
        self.edges: list[Edge] = []
        self.can_fail = self.escapes = False
        self.completes = True

    @property
    def offset(self) -> int:
        return self.at.offset

    @property
    def makes(self) -> bool:
        return bool(self.signature and self.signature.flags & Flag.MAKES)

    @property
    def is_markable(self) -> bool:
        """Rule [mark]: each parameter of a call must be one slot."""
        call = self.method.body.calls.get(self.offset)
        return call is None or len(call.arguments) == self.at.takes

    def value(self, named: int) -> Value | None:
        """The operand or the result that a symbol of its signature stands for."""
        index = named >> 2
        if index < Index.GHOST:
            return self.operands[index] if index < len(self.operands) else _ZERO
        if index == Index.RESULT:
            return self.operands[-1] if type(self.at) is ir.Put else self.result
        return None

    def meaning(self, named: int) -> Term | None:
        index = named >> 2
        if index <= Index.RESULT:
            value = self.value(named)
            return value.meaning(named) if value else None
        if index == Index.EXTENT:
            return Term.of(self.extent) if self.extent else None
        if index < Index.LOCAL:
            return Term.of(named)
        assert self.inner is not None
        holder, held, _ = self.inner.held[named]
        outer = self.subject(holder)
        return None if outer is None else Term.of(self.method.in_field(outer, held, self.stamps))

    def subject(self, named: int) -> int | None:
        term = self.meaning(named)
        return term.lone if term else None

    def span(self, item: Item) -> tuple[int | None, Term | None, Term | None]:
        """The array and the ends of a range in its signature. For use once the bounds are found."""
        if item not in self._spans:
            low, high = (term.mapped(self.meaning) for term in item.terms)
            self._spans[item] = self.subject(item.symbol), low, high
        return self._spans[item]

    @cached_property
    def _spans(self) -> dict[Item, tuple[int | None, Term | None, Term | None]]:
        return {}

    @cached_property
    def nulls(self) -> tuple[list[int], list[int | None]]:
        """The operands that must not be null: those that are known not to be, and the others."""
        assert self.signature is not None
        needed = [each.symbol for each in self.signature.saying(Says.NOT_NULL, When.NEEDED)]
        call = self.method.body.calls.get(self.offset)
        is_instance = isinstance(self.at, ir.FieldAccess) and not self.at.is_static
        if is_instance or (call and call.has_receiver):
            needed.append(THIS)
        facts = self.started
        known = [each for each in needed if self.subject(each) in facts.not_null]
        doubtful = [self.subject(each) for each in needed if each not in known]
        return known, [*dict.fromkeys(filter(None, doubtful)), *(e for e in doubtful if e is None)]

    @cached_property
    def _has_room(self) -> bool:
        """Whether the facts hold that its signature needs."""
        if self.offset in self.method.body.initialising or any(f.is_offset for f in self.fits):
            return False
        items = (self.signature or DEFAULT).saying(Says.FACT, When.NEEDED)
        return all(t and self.started.holds(t) for t in (e.low.mapped(self.meaning) for e in items))

    def safety(self, is_total: Mapping[Body, bool]) -> int:
        """Rule [safe]."""
        flags = (self.signature or DEFAULT).flags
        is_faultless = is_total[self.inner.body] if self.inner else flags & Flag.FAULTLESS
        safe = Safe.IN_BOUNDS if is_faultless else Safe.FITS * bool(flags & Flag.MEASURES)
        return (safe and safe * self._has_room) | Safe.NOT_NULL * (not self.nulls[1])


_ZERO = Value(Cell.EXACT, Term(0))
"""What a branch with one operand compares it with."""


class Method:
    def __init__(self, body: Body) -> None:
        self.body = body
        self.is_narrow = body.method.owner.by_words
        self.blocks: list[Block] = []
        """The first is the entry's, and each comes after those that lead to it but by a loop."""
        self.stretches: list[list[Block]] = []
        """The same, cut wherever no loop goes back across."""
        self.events: dict[int, Event] = {}
        self.held: dict[int, Held] = {}
        self.parameters: dict[int, Value] = {}
        """By symbol."""
        self._indexes: dict[Hashable, int] = {}

    def name(self, site: Hashable, sort: int) -> int:
        """A place that gives values has one index, however often the method is analysed."""
        return symbol(self._indexes.setdefault(site, Index.LOCAL + len(self._indexes)), sort)

    def in_field(self, holder: int, held: Field, stamps: Stamps) -> int:
        what = Held(holder, held, stamp_of(stamps, held))
        named = self.name(what, Sort.REFERENCE)
        self.held[named] = what
        return named

    def is_current(self, named: int, stamps: Stamps) -> bool:
        """Whether a symbol is of a field that cannot have been assigned since."""
        held = self.held.get(named)
        return held is not None and held.stamp == stamp_of(stamps, held.field)

    def is_defined(self, named: int, defined: int, stamps: Stamps) -> bool:
        if named >> 2 < Index.LOCAL or defined >> (named >> 2) & 1:
            return True
        is_current = self.is_current(named, stamps)
        return is_current and self.is_defined(self.held[named].holder, defined, stamps)

    def read_from(self, reference: int) -> Field | None:
        """The field that an instruction here gets it from."""
        gets = (e for e in self.events.values() if type(e.at) is ir.Get)
        return next((e.field for e in gets if e.result and e.result.reference == reference), None)

    def returns(self) -> list[Event]:
        return [each for each in self.events.values() if type(each.at) is ir.Return]
