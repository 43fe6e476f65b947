"""Objects and cells in words: by the fields that hold them."""

from collections import Counter

from ifverifier.program.names import java_name
from ifverifier.prover.channels.card import Card
from ifverifier.prover.channels.paths.heap import (
    ABSENT,
    CARD,
    RUNTIME,
    STATICS,
    Made,
    Part,
    Thing,
)
from ifverifier.prover.explain.wording import place_of

_OF_CARD = {
    Part.MEMORY: "the card's free memory",
    Part.SELECTION: "which applets are selected",
    Part.LIFE_CYCLE: "an applet's life cycle",
    Part.STATE: "the card's registry",
}
_DEEPEST = 6


class Names:
    def __init__(self, card: Card) -> None:
        self._heap = heap = card.heap
        self._holders: dict[Thing, list[int]] = {}
        for cell, value in heap.stored.items():
            member = heap.cells[cell].member
            if isinstance(value, frozenset) and (member is Part.SOME or type(member) is not Part):
                for each in value:
                    self._holders.setdefault(each, []).append(cell)
        held = (heap.cells[each] for each in heap.stored)
        self._owners = Counter(each.member for each in held if each.thing is not RUNTIME)

    def _home(self, thing: Thing) -> int | None:
        """Of the cells that may hold it, the one that may hold the fewest others."""

        def crowd(cell: int) -> int:
            value = self._heap.stored[cell]
            return (
                sum(each.made is not Made.RUNTIME for each in value)
                if type(value) is frozenset
                else 0
            )

        return min(self._holders.get(thing, ()), key=lambda cell: (crowd(cell), cell), default=None)

    def is_several(self, thing: Thing, depth: int = 0) -> bool:
        """Whether it may stand for several objects that are in use at once."""
        if thing.is_single or thing.made is Made.RUNTIME:
            return False
        cells = [self._heap.cells[each] for each in self._holders.get(thing, ())]
        elements = [each.member for each in cells if each.thing.made is Made.ARRAY]
        if Part.SOME in elements or len(elements) > 1 or depth > _DEEPEST:
            return True
        return any(self.is_several(each.thing, depth + 1) for each in cells)

    def of_thing(self, thing: Thing, depth: int = 0) -> str:
        if thing.made is Made.RUNTIME:
            return "code that was not given" if thing is ABSENT else thing.name
        home = self._home(thing)
        if home is not None and depth < _DEEPEST:
            holder = self._heap.cells[home].thing
            if holder.made is Made.ARRAY and self.is_several(thing):
                return f"{self.of_thing(holder, depth + 1)}[]"
            return self.of_cell(home, depth + 1)
        if not thing.way or thing.way[-1][1] < 0:
            return thing.name
        place = place_of(*thing.way[-1])
        where = f"line {place.line}" if place.line else f"offset {place.offset}"
        return f"the object from {place.class_name}.{place.method}, {where}"

    def of_cell(self, cell: int, depth: int = 0) -> str:
        """A field is named by its class, unless several objects have it."""
        thing, member = self._heap.cells[cell]
        if isinstance(member, Part):
            return _OF_CARD[member] if thing is CARD else self.of_thing(thing, depth)
        if not isinstance(member, tuple):
            return f"{self.of_thing(thing, depth)}[{member}]"
        if thing is STATICS or self._owners[member] < 2 or self._home(thing) is None:
            is_shared = thing.cls and self._owners[member] > 1
            owner = thing.cls.name if thing.cls and is_shared else member[0]
            return f"{java_name(owner)}.{member[1]}"
        return f"{self.of_thing(thing, depth)}.{member[1]}"
