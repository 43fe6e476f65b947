"""What the checker must be told of each method and field. It starts as nothing, and grows with what
the proofs of the marks turn out to use."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum

from ifverifier.analyses.ranges.format import Colour, Flag, Index, Says, Sort, When
from ifverifier.analyses.ranges.items import DEFAULT, Item, Signature
from ifverifier.analyses.ranges.terms import APDU, STATICS, Term, is_reference, symbol
from ifverifier.program import ir
from ifverifier.prover.link.body import Body
from ifverifier.prover.ranges.buffers import Buffers
from ifverifier.prover.ranges.callees import Callee, Field
from ifverifier.prover.ranges.model import THIS, Event, Method
from ifverifier.prover.ranges.touches import outermost

Key = tuple[object, int]
"""A unit, and the number of one of its constants."""


class Detail(IntEnum):
    """How much of a contract a class repeats."""

    NONE = 0
    FLAGS = 1
    ALL = 2


@dataclass
class Spared:
    """What a call must be known not to do."""

    reads: int = 0
    writes: int = 0
    flags: int = 0

    def add(self, reads: int, writes: int, flags: int) -> bool:
        old = self.reads, self.writes, self.flags
        self.reads, self.writes, self.flags = old[0] | reads, old[1] | writes, old[2] | flags
        return old != (self.reads, self.writes, self.flags)

    def header(self) -> Signature:
        return Signature(
            DEFAULT.flags & ~self.flags, Colour.ANY & ~self.reads, Colour.ANY & ~self.writes
        )


@dataclass
class Own:
    """Of one method's signature."""

    spared: Spared = field(default_factory=Spared)
    is_faultless: bool = False
    symbols: dict[int, None] = field(default_factory=dict)
    items: dict[Item, None] = field(default_factory=dict)


class Needs:
    def __init__(self, buffers: Buffers) -> None:
        self.buffers, self.colours, self.numbers = buffers, buffers.colours, buffers.numbers
        self.scope = self.numbers.scope
        self.own = {body: Own() for body in self.scope.order}
        self.claims: dict[Field, dict[Item, None]] = {}
        self.details: dict[Key, Detail] = {}
        self.several: dict[Key, Spared] = {}
        self.stale = dict.fromkeys(self.scope.order)
        """The methods whose proofs must be planned again."""
        self._signatures: dict[Body, Signature] = {}
        self._users: dict[object, dict[Body, None]] = {}
        """By a constant's key, a method or a field."""
        for body, method in self.numbers.methods.items():
            for event in method.events.values():
                called = self.key(event) if event.callee else None
                for used in (called, event.inner and event.inner.body, event.field):
                    self._users.setdefault(used, {})[body] = None
        self.slices = buffers.slices
        for each in self.slices.claims:
            self.claim(each)

    def key(self, call: Event) -> Key:
        assert isinstance(call.at, ir.Invoke)
        return call.method.body.method.owner.unit, call.at.method.number

    # Methods

    def _changed(self, body: Body) -> None:
        self._signatures.pop(body, None)
        self.stale |= {body: None, **self._users.get(body, {})}

    def declare(self, body: Body, named: int) -> None:
        """A parameter, a ghost or the result."""
        own, held = self.own[body], self.numbers.methods[body].held.get(named)
        if named not in own.symbols and named not in (APDU, STATICS):
            if held:
                self.declare(body, held.holder)
            own.symbols[named] = None
            self._changed(body)

    def state(self, body: Body, item: Item) -> None:
        """Something that a method is given, or gives."""
        if item not in self.own[body].items:
            self.own[body].items[item] = None
            self._changed(body)
            for named in item.symbols:
                self.declare(body, named)
            if item.says is Says.EQUALS and (result := self.numbers.named_result(body)):
                self.declare(body, result)

    def spare(self, call: Event, reads: int = 0, writes: int = 0, flags: int = 0) -> None:
        callee = call.callee
        if callee is None or not (reads or writes or flags):
            return
        if callee.contract:
            self.describe(call, Detail.ALL if reads or writes else Detail.FLAGS)
        elif callee.several and self.several.setdefault(self.key(call), Spared()).add(
            reads, writes, flags
        ):
            self.stale |= self._users[self.key(call)]
        for each in (callee.body, *callee.several):
            if isinstance(each, Body) and self.own[each].spared.add(reads, writes, flags):
                self._changed(each)
                for reach in self._ranges(each):
                    self.state(each, reach)

    def describe(self, call: Event, detail: Detail = Detail.ALL) -> None:
        if call.callee and call.callee.contract and self.details.get(self.key(call), 0) < detail:
            self.details[self.key(call)] = detail
            self.stale |= self._users[self.key(call)]

    def rely_on_faultless(self, call: Event) -> None:
        self.describe(call)
        if call.inner and not self.own[call.inner.body].is_faultless:
            self.own[call.inner.body].is_faultless = True
            self._changed(call.inner.body)

    def _ranges(self, body: Body) -> Iterator[Item]:
        """Those that it touches in the colours that it spares otherwise."""
        summary, spared = self.buffers.summaries[body], self.own[body].spared
        method = self.numbers.methods[body]
        for reaches, colours in ((summary.reads, spared.reads), (summary.writes, spared.writes)):
            items = [
                e
                for e in reaches
                if isinstance(e, Item) and self.colours.of(method, e.symbol) & colours
            ]
            yield from outermost(items)

    def signature(self, body: Body) -> Signature:
        """In the symbols of the method's analysis."""
        if body not in self._signatures:
            self._signatures[body] = self._signature(body)
        return self._signatures[body]

    def _signature(self, body: Body) -> Signature:
        own, method = self.own[body], self.numbers.methods[body]
        declared = [
            Item(Says.COLOURS, each, other=self._declared(method, each)) for each in own.symbols
        ]
        ghosts = [self.field_item(method, each) for each in own.symbols if each in method.held]
        flags = own.spared.header().flags | Flag.FAULTLESS * own.is_faultless
        flags |= Flag.UNSENT * bool(self.buffers.summaries[body].hides_reply)
        items = (*declared, *(each._replace(when=When.GIVEN) for each in ghosts), *own.items)
        return own.spared.header()._replace(flags=flags, items=items)

    def _declared(self, method: Method, named: int) -> int:
        if not is_reference(named):
            return 0
        if named >> 2 == Index.RESULT:
            return self.colours.of_places(self.colours.places.returned(method))
        return self.spelt_colours(method, named)

    def spelt_colours(self, method: Method, named: int) -> int:
        places = self.colours.places.of(method, named)
        return self.slices.spelt(self.colours.of(method, named), places)

    def ghosts(self, body: Body) -> dict[int, int]:
        """The symbol that each has in the certificate."""
        held = self.numbers.methods[body].held
        found = (each for each in self.own[body].symbols if each in held)
        return {each: symbol(Index.GHOST + n, Sort.REFERENCE) for n, each in enumerate(found)}

    def assumed(self, key: Key, callee: Callee) -> Signature:
        """What a class says of one of its constants."""
        if callee.body:
            return self.signature(callee.body)
        detail = self.details.get(key)
        if callee.contract and detail:
            whole = callee.contract.signature
            return whole if detail is Detail.ALL else Signature(whole.flags & DEFAULT.flags)
        return self.several[key].header() if key in self.several else DEFAULT

    # Fields

    def field_item(self, method: Method, named: int) -> Item:
        held = method.held[named]
        return Item(Says.FIELD, named, other=held.holder, field=held.field.identity)

    def claim(self, used: Field, item: Item | None = None) -> None:
        """With no item, only its colours."""
        if used not in self.claims or (item and item not in self.claims[used]):
            self.claims.setdefault(used, {}).update({item: None} if item else {})
            self.stale |= self._users.get(used, {})
            if item and item.says is Says.NOT_NULL and used in self.numbers.unset.fields:
                self.identify(used)
                self._build(used)

    def identify(self, used: Field) -> None:
        self.claim(
            used,
            Item(Says.FIELD, self.numbers.field_symbol(used), other=STATICS, field=used.identity),
        )

    def _build(self, used: Field) -> None:
        for body, fields in self.numbers.unset.builders.items():
            if used in fields:
                self._changed(body)
                if not body.method.is_static:
                    self.declare(body, THIS)

    def unset(self, body: Body) -> frozenset[Field]:
        """What a constructor or an initialiser must assign."""
        fields = self.numbers.unset.builders.get(body, ())
        return frozenset(each for each in fields if self.is_never_null(each))

    def is_never_null(self, used: Field) -> bool:
        return any(each.says is Says.NOT_NULL for each in self.claims.get(used, ()))

    def claimed(self, used: Field | None) -> Signature:
        if used is None or used not in self.claims:
            return DEFAULT
        named, items = self.numbers.field_symbol(used), self.claims[used]
        places = self.colours.places.in_field(used)
        colours = self.slices.spelt(self.colours.of_places(places), places) * is_reference(named)
        first = [Item(Says.COLOURS, named, other=colours)]
        if is_reference(named) and used.initial_length is None:
            first += (Item(Says.EQUALS, terms=(Term(least),)) for least in _least(items))
        return Signature(0, items=(*first, *items))


def _least(items: Iterable[Item]) -> Iterator[int]:
    """The length that null is to count as having."""
    for each in items:
        if each.says is Says.FACT and each.low.linear[0][1] > 0:
            yield -each.low.constant
