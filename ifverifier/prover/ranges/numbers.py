"""What holds of the values of a whole program: what each method is given and what it gives, and
the claims of its fields.

Methods are analysed callees first, then callers first, then callees first again. What is then
assumed anywhere is tested, and dropped if it does not hold, until all of it does.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from ifverifier.analyses.ranges.format import Index, Says, Sort, When
from ifverifier.analyses.ranges.items import Item, Signature, fact
from ifverifier.analyses.ranges.terms import APDU, LIMITS, Linear, Term, is_reference, symbol
from ifverifier.program import ir
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.graph import Link
from ifverifier.prover.ranges import joins
from ifverifier.prover.ranges.callees import Field, Scope
from ifverifier.prover.ranges.facts import Facts
from ifverifier.prover.ranges.joins import Way
from ifverifier.prover.ranges.model import Event, Method
from ifverifier.prover.ranges.unset import Unset
from ifverifier.prover.ranges.values import Values, declared

_SORTS = {"byte": Sort.BYTE, "short": Sort.SHORT, "int": Sort.INT}
_MOST_SITES = 40
"""A method with more callers is given only the bounds of each parameter."""


def _timed(items: Iterable[Item], when: When) -> tuple[Item, ...]:
    return tuple(each._replace(when=when) for each in items)


class Numbers:
    def __init__(self, scope: Scope, never_return: set[Link]) -> None:
        self.scope, self._never_return = scope, never_return
        self._values = {body: Values(body, scope, self) for body in scope.order}
        self.methods: dict[Body, Method] = {b: each.method for b, each in self._values.items()}
        self._declared = {body: tuple(declared(body, {})) for body in scope.order}
        self.given: dict[Body, tuple[Item, ...]] = dict.fromkeys(scope.order, ())
        self.gives: dict[Body, tuple[Item, ...]] = dict.fromkeys(scope.order, ())
        self.claims: dict[Field, tuple[Item, ...]] = {}
        self._callers: dict[Body, list[tuple[Body, int]]] = {body: [] for body in scope.order}
        self._readers: dict[Field | None, dict[Body, None]] = {}
        reads = Counter[Field | None]()
        for body in scope.order:
            for at in body.routine.instructions:
                if type(at) is ir.Invoke and (inner := scope.callee(body, at).body):
                    self._callers[inner].append((body, at.offset))
                elif type(at) is ir.Get:
                    field = scope.field(body, at)
                    self._readers.setdefault(field, {})[body] = None
                    reads[field] += 1
        self.unset = Unset(scope, reads)
        self._stale = set(scope.order)
        self._unguessed: set[Body] = set()
        """Those that have been analysed since what they give was last guessed."""
        self._solve()

    # What one method's analysis asks

    def signature(self, body: Body) -> Signature:
        items = (*self._declared[body], *self.given[body], *self.gives[body])
        return Signature(self.scope.flags[body], items=items)

    def claim(self, field: Field) -> Signature:
        return Signature(0, items=self.claims.get(field, ()))

    def never_returns(self, body: Body, call: ir.Invoke) -> bool:
        """By the flow section's claim for the class, which the checker goes by."""
        links = self.scope.program.references[body.method.owner].links
        return links.get(call.method.number) in self._never_return

    # The whole program

    def calls_of(self, body: Body) -> list[Event]:
        return self._events(self._callers[body])

    def stores_of(self, field: Field) -> list[Event]:
        return self._events(self.scope.stores[field])

    def _events(self, sites: Iterable[tuple[Body, int]]) -> list[Event]:
        found = (self.methods[body].events.get(offset) for body, offset in sites)
        return [each for each in found if each]

    def _solve(self) -> None:
        order = self.scope.order
        self._upwards()
        for _ in range(2):  # A constructor's arguments may be what a field is claimed to hold.
            self._guess_claims()
            for body in reversed(order):
                self._guess_given(body)
                self._analyse(body)
            self._upwards()
        while True:
            for body in order:
                self._analyse(body)
                self._test_gives(body)
            for body in order:
                self._test_given(body)
            for field in list(self.claims):
                self._test_claim(field)
            if not self._stale:
                return

    def _analyse(self, body: Body) -> None:
        if body in self._stale:
            self._stale.discard(body)
            self._values[body].run(self.signature(body))
            self._unguessed.add(body)

    def _upwards(self) -> None:
        for body in self.scope.order:
            self._analyse(body)
            if body in self._unguessed and self._callers[body]:
                self._unguessed.discard(body)
                self._set_gives(body, self._guess_gives(body))

    # Results

    def result_symbol(self, body: Body) -> int | None:
        result = body.method.type.result
        if result.is_reference:
            return symbol(Index.RESULT, Sort.REFERENCE)
        sort = _SORTS.get(result.element) if result.size == 1 else None
        if body.method.owner.by_words:
            sort = Sort.SHORT if result.size == 1 else None
        return None if sort is None else symbol(Index.RESULT, sort)

    def named_result(self, body: Body) -> int | None:
        return self._exits(body)[0]

    def _exits(self, body: Body) -> tuple[int | None, list[Way]]:
        """The result has no symbol unless it is known to fit its type."""
        named, exits = self.result_symbol(body), self.methods[body].returns()
        if named and not is_reference(named) and not body.method.owner.by_words:
            terms = ((each.operands[0].exact, each.after) for each in exits)
            fits = all(term and facts.is_within(term, *LIMITS[named & 3]) for term, facts in terms)
            named = named if fits else None
        ways = [Way(e.after, {named: e.operands[0].meaning(named)} if named else {}) for e in exits]
        return named, ways

    def _guess_gives(self, body: Body) -> tuple[Item, ...]:
        (named, ways), method = self._exits(body), self.methods[body]
        if not ways:
            return ()

        def is_shared(name: int) -> bool:
            return name in method.parameters

        entry, held = method.blocks[0].facts, joins.kept([way.facts for way in ways])
        items = [
            fact(Term(constant, linear))
            for linear, constant in held.constants.items()
            if all(is_shared(name) for name, _ in linear)
            and not entry.holds(Term(constant, linear))
        ]
        terms = {way.meanings[named] for way in ways} if named else set()
        term = terms.pop() if len(terms) == 1 else None
        if named and term and not is_reference(named) and all(map(is_shared, term.symbols)):
            items.append(Item(Says.EQUALS, terms=(term,)))
        elif named:
            items += joins.common(ways, entry, is_shared)
        return _timed(items, When.RETURNED)

    def _set_gives(self, body: Body, items: tuple[Item, ...]) -> None:
        if items != self.gives[body]:
            self.gives[body] = items
            self._stale.update(caller for caller, _ in self._callers[body])

    def _test_gives(self, body: Body) -> None:
        if not self.gives[body]:
            return
        named, ways = self._exits(body)
        known = {*self.methods[body].parameters, named}

        def holds(item: Item) -> bool:
            if item.says is Says.EQUALS:
                return named is not None and all(way.meanings[named] == item.low for way in ways)
            return all(way.shows(item) for way in ways)

        kept = (each for each in self.gives[body] if known.issuperset(each.symbols) and holds(each))
        self._set_gives(body, tuple(kept))

    # Parameters

    def _entries(self, body: Body) -> list[Way]:
        names = [each.symbol for each in self._declared[body]]
        return [Way(e.before, {n: e.meaning(n) for n in names}) for e in self.calls_of(body)]

    def _shorts(self, body: Body) -> dict[int, bool]:
        calls = self.calls_of(body)
        slots = (each.symbol >> 2 for each in self._declared[body] if not is_reference(each.symbol))
        return {slot: all(e.operands[slot].is_short(e.before) for e in calls) for slot in slots}

    def _declare(self, body: Body, shorts: dict[int, bool]) -> None:
        items = tuple(declared(body, shorts))
        if items != self._declared[body]:
            self._declared[body] = items
            names = {each.symbol >> 2: each.symbol for each in items}

            def name(old: int) -> int:
                return names.get(old >> 2, old)

            self.given[body] = tuple(each.renamed(name) for each in self.given[body])
            self.gives[body] = tuple(each.renamed(name) for each in self.gives[body])
            self._stale.update((body,), (caller for caller, _ in self._callers[body]))

    def _guess_given(self, body: Body) -> None:
        if body in self.scope.open or not self.calls_of(body):
            return
        self._declare(body, self._shorts(body))
        ways = self._entries(body)
        more = _room(list(ways[0].meanings)) if len(ways) <= _MOST_SITES else ()
        items = joins.common(ways, Facts.empty(), lambda name: name == APDU, more)
        has_this = not body.method.is_static
        items = [each for each in items if not (has_this and 0 in (s >> 2 for s in each.symbols))]
        self._set_given(body, _timed(items, When.GIVEN))

    def _set_given(self, body: Body, items: tuple[Item, ...]) -> None:
        if items != self.given[body]:
            self.given[body] = items
            self._stale.add(body)

    def _test_given(self, body: Body) -> None:
        if body in self.scope.open:
            return
        old = {each.symbol >> 2 for each in self._declared[body] if each.symbol & 3 == Sort.SHORT}
        self._declare(
            body, {slot: fits and slot in old for slot, fits in self._shorts(body).items()}
        )
        ways = self._entries(body)
        self._set_given(
            body, tuple(e for e in self.given[body] if all(way.shows(e) for way in ways))
        )

    # Fields

    def field_symbol(self, field: Field) -> int:
        held = field.declared.type
        return symbol(Index.RESULT, Sort.REFERENCE if held.is_reference else _SORTS[held.element])

    def _stored(self, field: Field) -> list[Way]:
        named = self.field_symbol(field)
        return [
            Way(e.after, {named: e.meaning(named)})
            for e in self.stores_of(field)
            if not self.stores_null(e)
        ]

    def stores_null(self, store: Event) -> bool:
        """Straight from the instruction that gives it."""
        events = store.method.events.values()
        maker = next((e for e in events if e.result is store.operands[-1] and e.is_fresh), None)
        return (
            maker is not None
            and type(maker.at) is ir.Compute
            and store.operands[-1].reference is not None
        )

    def _guess_claims(self) -> None:
        self.unset.find(self.stores_of, self.methods)
        for field in filter(self._readers.__contains__, self.scope.stores):
            self._set_claim(field, _timed(self._guess_claim(field), When.RETURNED))

    def _guess_claim(self, field: Field) -> Iterator[Item]:
        named, ways = self.field_symbol(field), self._stored(field)
        own, (least, greatest) = Term.of(named), LIMITS[named & 3]
        initial = field.initial_length if is_reference(named) else 0
        if field in self.unset.fields or (initial is not None and is_reference(named)):
            yield Item(Says.NOT_NULL, named)
        first = [] if initial is None else [initial]
        low = min((*first, *(way.least(own.linear) for way in ways)), default=least)
        high = max((*first, *(-way.least(own.times(-1).linear) for way in ways)), default=greatest)
        # A counter that is tested against its limit is often not negative only because it was not.
        low = 0 if low <= least + 1 <= 0 and high < greatest else low
        bounds = [own.moved(-low)] * (low > least) + [own.times(-1).moved(high)] * (high < greatest)
        yield from (fact(each) for each in bounds if each.is_small and low <= high)

    def _set_claim(self, field: Field, items: tuple[Item, ...]) -> None:
        if items != self.claims.get(field, ()):
            self.claims[field] = items
            self._stale.update(self._readers[field])

    def _test_claim(self, field: Field) -> None:
        ways, named = self._stored(field), self.field_symbol(field)
        fits = is_reference(named) or all(
            (term := way.meanings[named]) and way.facts.is_within(term, *LIMITS[named & 3])
            for way in ways
        )
        has_null = len(ways) < len(self.stores_of(field))
        kept = [
            each
            for each in self.claims[field]
            if fits and all(way.shows(each) for way in ways)
            if not (each.says is Says.NOT_NULL and has_null)
        ]
        self._set_claim(field, tuple(kept))


def _room(names: list[int]) -> Iterator[Linear]:
    """What is left of an array after the offset that follows it, and after a length too."""
    numbers = [each for each in names if not is_reference(each)]
    for array in filter(is_reference, names):
        offset = next((each for each in numbers if each >> 2 == (array >> 2) + 1), None)
        if offset is not None:
            left = Term.of(array).minus(Term.of(offset))
            yield left.linear
            yield from (left.minus(Term.of(each)).linear for each in numbers if each > offset)
