"""The cells that an item of an instruction's signature touches."""

from __future__ import annotations

from functools import partial

from ifverifier.analyses.ranges.items import Item
from ifverifier.analyses.ranges.terms import Term
from ifverifier.prover.ranges.material.anchors import Anchors
from ifverifier.prover.ranges.material.rereads import Rereads
from ifverifier.prover.ranges.material.sought import Sought
from ifverifier.prover.ranges.material.sweeps import Loops, without_overflow
from ifverifier.prover.ranges.model import Event
from ifverifier.prover.ranges.places import Places


class Cells:
    def __init__(self, places: Places, loops: Loops, same: Rereads, many: int) -> None:
        self._places, self._loops, self.same = places, loops, same
        self.anchors = Anchors(same, many)
        events = (e for each in places.numbers.methods.values() for e in each.events.values())
        self._sums = without_overflow(filter(loops.around.__contains__, events))
        self._once: dict[tuple[Event, Item], Sought] = {}
        self._swept: dict[tuple[Event, Item], Sought] = {}

    def of(self, event: Event, item: Item) -> Sought:
        if (event, item) not in self._once:
            array, low, high = event.span(item)
            cells = Sought.of(event, array, low, high, self._places.of(event.method, array))
            cells = cells.given(self.same[event.method])
            self._once[event, item] = self.anchors.tied(event, cells)
        return self._once[event, item]

    def swept(self, event: Event, item: Item) -> Sought:
        """In all the turns of a loop, if no index overflows."""
        if event not in self._loops.around:
            return self.of(event, item)
        if (event, item) not in self._swept:
            terms = (each.mapped(partial(self._unwrapped, event)) for each in item.terms)
            low, high = (each and each.replaced(self.same[event.method]) for each in terms)
            ends = self._loops.swept(event, low, high)
            cells = self.of(event, item).adrift.between(*ends)
            self._swept[event, item] = self.anchors.tied(event, cells)
        return self._swept[event, item]

    def _unwrapped(self, event: Event, name: int) -> Term | None:
        value = event.value(name)
        if value is None or value.reference is not None:
            return event.meaning(name)
        return self._sums.get(value, value.term)
