"""Rule [key-material]: a key that the terminal sends is public only while it is in the APDU buffer.

key.setKey(buffer, offset);
Util.arrayCopy(buffer, offset, log, ZERO, SIZE);    // a source
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from ifverifier.analyses.ranges.format import Says
from ifverifier.analyses.ranges.terms import ZERO
from ifverifier.prover.ranges.backwards import Backwards, Met, Operand
from ifverifier.prover.ranges.deeds import Deeds, is_released_setter, reads_a_key
from ifverifier.prover.ranges.model import Event
from ifverifier.prover.ranges.places import APDU_BUFFER, Places
from ifverifier.prover.ranges.sought import Sought


def kept_before(places: Places, setter: Event, met: Met) -> Iterator[Operand]:
    """The copies that take the key from there, and do not lead to the setter."""
    if not (met.draws or is_released_setter(setter)):
        for copy in (each for each in met.sure_taps if each not in met.relays):
            if _keeps(places, copy.call, copy.cells, copy.target):
                yield copy.call, copy.target


def kept_after(deeds: Deeds) -> Iterator[tuple[Operand, Operand]]:
    """The same for those that follow a setter, each with that setter."""
    places, search = deeds.places, Backwards(deeds, meets_setters=True)
    setters = [
        event
        for event, deed in deeds.items()
        if deed.kept and not is_released_setter(event)
        if places.of(event.method, event.operands[deed.kept[0]].reference) & APDU_BUFFER
    ]
    for event in filter(deeds.after(setters).__contains__, deeds):
        for cells, target in _copies(deeds, event):
            # What starts in the header, and has no fixed length, is the reply by now.
            if _keeps(places, event, cells, target) and (cells.is_fixed or cells.low != ZERO):
                met = search.run([(event, cells)])
                yield from (((event, target), e) for e in met.setters if e[0] in setters)


def _copies(deeds: Deeds, event: Event) -> Iterator[tuple[Sought, int]]:
    for ranges in (each for each in deeds[event].contracts if each.draws is None):
        for write, read in product(*map(ranges.signature.saying, (Says.WRITE, Says.READ))):
            places = deeds.places.of(event.method, event.subject(read.symbol))
            yield Sought.of(event, read, places), write.symbol >> 2


def _keeps(places: Places, copy: Event, cells: Sought, target: int) -> bool:
    if not cells.places & APDU_BUFFER or target >= len(copy.operands) or reads_a_key(copy):
        return False
    written = places.of(copy.method, copy.operands[target].reference)
    return bool(written & ~(APDU_BUFFER | places.digests))
