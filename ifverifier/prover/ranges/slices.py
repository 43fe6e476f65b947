"""Rule [slice]: the writes that may touch the public cells of a secret array, and the proof that
the others do not."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import pairwise

from ifverifier.analyses.ranges.format import Colour, Index, Says, Sort, When
from ifverifier.analyses.ranges.items import Item
from ifverifier.analyses.ranges.terms import ZERO, Term, is_reference, symbol
from ifverifier.program import ir
from ifverifier.program.hierarchy import Member
from ifverifier.program.names import java_name
from ifverifier.prover.link.body import Body
from ifverifier.prover.ranges.callees import Field
from ifverifier.prover.ranges.chains import Cells, find_chain, links_of
from ifverifier.prover.ranges.model import Block, Event, Method, Value
from ifverifier.prover.ranges.places import UNFOLLOWED, Places
from ifverifier.prover.ranges.states import Site

_HELD = symbol(Index.RESULT, Sort.REFERENCE)


class Slices:
    def __init__(self, places: Places) -> None:
        self._places, self._numbers = places, places.numbers
        scope, stated = places.numbers.scope, places.numbers.scope.program.rules.slices
        self.claims: dict[Field, list[Item]] = {
            each: list(_claimed(stated[each.cls.name, each.key[0]]))
            for each in scope.stores
            if (each.cls.name, each.key[0]) in stated
        }
        self.closed = 0
        """The places of their arrays."""
        for each in self.claims:
            self.closed |= places.in_field(each) & (places.transient | places.lasting)
        self.shown: set[Site] = set()
        """The writes that may reach a slice."""
        self.given: dict[Body, dict[Item, frozenset[Site]]] = {}
        """The cells of its parameters that a method takes to be free, for some writes."""
        for _ in range(2 * bool(self.claims)):  # The second time leaves out what is shown.
            for body in scope.order:
                self.given[body] = {}
                self._account(self._numbers.methods[body])

    def is_closed(self, method: Method, named: int | None) -> bool:
        return bool(self.closed and named and self._places.of(method, named) & self.closed)

    def spelt(self, colours: int, places: int) -> int:
        """As the checker is told."""
        return colours | Colour.CLOSED * bool(places & self.closed)

    def of_read(self, event: Event, says: Says) -> dict[Item, Item]:
        """What a read of a field may import, each with the item of the claim."""
        array = event.result.reference if event.result and type(event.at) is ir.Get else None
        items = self.claims.get(event.field, ()) if event.field and array else ()
        return {
            each.renamed(lambda _: array or 0)._replace(when=When.ALWAYS): each
            for each in items
            if each.says is says
        }

    def free(self, method: Method, array: int | None) -> list[Item]:
        """The free cells of an array that was read from its field."""
        reads = (e for e in method.events.values() if e.result and e.result.reference == array)
        return next(filter(None, (list(self.of_read(e, Says.FREE)) for e in reads)), [])

    def _asked(self, event: Event) -> Iterator[tuple[Item, frozenset[Site]]]:
        if event.inner:
            yield from self.given[event.inner.body].items()
        elif event.signature:
            for item in event.signature.saying(Says.WRITE):
                site = Site(event.method.body, event.offset, item.symbol >> 2)
                yield from [(item, frozenset({site}))] * (site not in self.shown)

    def _account(self, method: Method) -> None:
        given = self.given[method.body]

        def may_stay(name: int) -> bool:
            return name in method.parameters and not is_reference(name)

        for event in method.events.values():
            for item, writes in self._asked(event):
                array, facts = event.subject(item.symbol), event.started
                if array is None or not self.is_closed(method, array):
                    continue
                _, low, high = event.span(item)
                if array in method.parameters:
                    low = (low and facts.lower(low, may_stay)) or ZERO
                    high = (high and facts.upper(high, may_stay)) or Term.of(array)
                    free = Item(Says.FREE, array, (low, high), when=When.GIVEN)
                    given[free] = given.get(free, writes) | writes
                    continue
                known = event.before if event.inner else facts
                links = links_of(self.free(method, array))
                if not find_chain(known, Cells(array, low, high, 0), links):
                    self.shown |= writes

    # What the checker cannot follow

    def refusals(self) -> Iterator[tuple[Member, str]]:
        for method in self._numbers.methods.values() if self.claims else ():
            for places, cause in self._losses(method):
                held = next(each for each in self.claims if self._places.in_field(each) & places)
                name = f"{java_name(held.cls.name)}.{held.key[0]}"
                yield method.body.method, f"{name} has slices, so its array must not {cause}"
                break

    def _losses(self, method: Method) -> Iterator[tuple[int, str]]:
        def places_of(value: Value) -> int:
            return self._places.of(method, value.reference) if value.reference else 0

        events = list(method.events.values())
        for before, event in pairwise([None, *events]):
            assert event is not None
            if type(event.at) is ir.Put and event.field in self.claims:
                if not _is_new(self._numbers.stores_null(event), before, event):
                    own = self._places.in_field(event.field)
                    yield own, "be anything but a new one, assigned as it is made"
                continue
            for slot, value in enumerate(event.operands):
                places = places_of(value)
                if places & self.closed and (cause := self._loss(event, slot, places)):
                    yield places & self.closed, cause
        for block in method.blocks:
            for edge in block.incoming:
                for slot, value in enumerate(edge.slots):
                    is_lost = block.slots[slot].reference is None and slot not in block.dead
                    if is_lost and places_of(value) & self.closed:
                        yield places_of(value) & self.closed, "share a variable with a number"

    def _loss(self, event: Event, slot: int, places: int) -> str | None:
        if Site(event.method.body, event.offset, slot) in self.shown and places & UNFOLLOWED:
            return "share a write to its public cells with arrays that cannot be followed"
        if type(event.at) is ir.Return:
            return "be returned"
        if isinstance(event.at, ir.Put | ir.ArrayStore) and slot == len(event.operands) - 1:
            return "be stored anywhere else"
        if event.inner:
            is_followed = event.inner.body not in self._numbers.scope.open and slot < Index.GHOST
        else:
            declared = event.signature.saying(Says.COLOURS) if event.signature else ()
            is_followed = any(e.symbol >> 2 == slot and e.other & Colour.CLOSED for e in declared)
        return None if is_followed else "be passed to code whose use of it cannot be followed"

    def dead(self, method: Method) -> Mapping[Block, list[int]]:
        """The slots that each frame must say are dead, since they may hold such an array."""
        ever = {
            slot
            for block in (method.blocks if self.closed else ())
            for edge in block.incoming
            for slot, value in enumerate(edge.slots)
            if self.is_closed(method, value.reference)
        }
        return {block: sorted(ever & block.dead) for block in method.blocks if block.incoming}


def _is_new(is_null: bool, before: Event | None, store: Event) -> bool:
    if is_null or before is None or before.result is not store.operands[-1]:
        return is_null
    instructions = store.method.body.routine.instructions
    between = (at for at in instructions if before.offset < at.offset < store.offset)
    is_copied = any(isinstance(at, ir.Store) or at.gives > max(at.takes, 1) for at in between)
    return before.makes and not is_copied


def _claimed(public: tuple[tuple[int, int], ...]) -> Iterator[Item]:
    ends = [ZERO, *(Term(end) for each in public for end in each), Term.of(_HELD)]
    for position, terms in enumerate(pairwise(ends)):
        if terms[0] != terms[1]:
            says = Says.SHOWN if position % 2 else Says.FREE
            yield Item(says, _HELD, terms, when=When.RETURNED)
