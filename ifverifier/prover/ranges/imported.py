"""Rule [key-material]: a key that the terminal sends is public only where it arrives.

    key.setKey(buffer, offset);
    Util.arrayCopy(buffer, offset, log, ZERO, SIZE);    // a source

If the search runs out of steps, each copy that may follow a setter is taken for one.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from ifverifier.analyses.ranges.format import Says
from ifverifier.analyses.ranges.terms import ZERO
from ifverifier.prover.ranges.backwards import Backwards, Copy, Met
from ifverifier.prover.ranges.deeds import Deeds, reads_a_key, releases_its_input
from ifverifier.prover.ranges.model import Event
from ifverifier.prover.ranges.places import APDU_BUFFER, UNFOLLOWED
from ifverifier.prover.ranges.sought import Sought

_HEADER = 7
"""Of an extended command."""


class Imported:
    def __init__(self, deeds: Deeds) -> None:
        self._deeds, self._places = deeds, deeds.places
        self._takers: dict[Event, Event] = {}
        """The calls that take a key from where it arrives, each with the setter that gets it."""
        self._before: dict[Copy, Event] = {}
        self._relays: set[Copy] = set()

    def add(self, setter: Event, read: Sequence[Sought], pasts: Sequence[Met]) -> None:
        for met in pasts:  # Any array may seem to be a parameter that is not followed.
            seeming = (each for each in met.sure_taps if each.cells.places & UNFOLLOWED)
            self._relays |= met.relays.keys() - seeming
        if releases_its_input(setter):
            return
        if any(map(_has_arrived, read)):
            self._takers[setter] = setter
        for met in pasts:
            self._before |= dict.fromkeys(met.sure_taps, setter)
            exact = (each for each in met.aligned if met.aligned[each] and _has_arrived(each.cells))
            self._takers |= {each.call: setter for each in exact}

    def kept(self) -> Iterator[tuple[Copy, Event]]:
        """The copies that take a key elsewhere, and lead to no setter; each with its setter."""
        yield from ((copy, setter) for copy, setter in self._before.items() if self._keeps(copy))
        if not self._takers:
            return
        search = Backwards(self._deeds, self._takers)
        for event in filter(self._deeds.after(self._takers).__contains__, self._deeds):
            for copy in filter(self._keeps, self._copies(event)):
                if copy.cells.is_fixed or copy.cells.low != ZERO or self._is_command(event, search):
                    met = search.run([(event, copy.cells)])
                    takers = self._takers if search.is_spent else met.takers
                    yield from ((copy, self._takers[each]) for each in takers)

    def _copies(self, event: Event) -> Iterator[Copy]:
        deed = self._deeds[event]
        reads = list(zip(deed.reads, self._deeds.read(event), strict=True))
        for ranges in (each for each in deed.contracts if each.draws is None):
            for write, (read, cells) in product(ranges.signature.saying(Says.WRITE), reads):
                yield Copy(event, read.symbol >> 2, write.symbol >> 2, cells)

    def _keeps(self, copy: Copy) -> bool:
        call = copy.call
        if copy in self._relays or copy.target >= len(call.operands) or reads_a_key(call):
            return False
        written = self._places.of(call.method, call.operands[copy.target].reference)
        is_elsewhere = written != copy.cells.places and written & ~self._places.digests
        return _has_arrived(copy.cells) and bool(is_elsewhere) and written != APDU_BUFFER

    def _is_command(self, copy: Event, search: Backwards) -> bool:
        """Whether its length comes from the header alone. If not, it copies the reply by now."""
        loads = search.origins.loads(copy.method, copy.operands[-1])
        read = [cells for each in loads for cells in self._deeds.read(each)]
        return bool(read) and all(e.places == APDU_BUFFER and e.end <= _HEADER for e in read)


def _has_arrived(cells: Sought) -> bool:
    """In the APDU buffer, or in a parameter that the card fills, as that of `install`."""
    return bool(cells.places & APDU_BUFFER or (cells.places & UNFOLLOWED and cells.parameter))
