"""Rule [key-material]: if a key is hashed from a password, another hash of it may be that key.

    md.doFinal(buffer, offset, length, work, ZERO);
    key.setKey(work, ZERO);
    md.doFinal(buffer, offset, length, buffer, ZERO);    // a source

Only the same command counts. A later one hashes what the terminal has sent again.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ifverifier.prover.ranges.material.backwards import Backwards, Quest
from ifverifier.prover.ranges.material.deeds import Deeds
from ifverifier.prover.ranges.material.met import Copy, Met, Operand, Start, Use
from ifverifier.prover.ranges.material.origins import Origins
from ifverifier.prover.ranges.material.sought import Sought
from ifverifier.prover.ranges.model import Event


class Rehashes:
    def __init__(self, deeds: Deeds, origins: Origins) -> None:
        self._deeds, self._origins = deeds, origins
        self._passwords: dict[Operand, Event] = {}
        """Where the hash of each is written, with its setter."""
        self._used: set[Operand] = set()
        """The outputs that lead to a setter or a check, and are judged as such."""

    def add(self, met: Met) -> None:
        self._used.update(output for _, output in met.outputs)

    def add_password(self, setter: Event, last: Event, met: Met) -> None:
        """`met` is the search that has come to the hash."""
        self._passwords |= {output: setter for draw, output in met.outputs if draw[0] is last}

    def found(self) -> Iterator[tuple[Operand, Event]]:
        """The outputs of the other hashes, each with the setter."""
        inputs = self._inputs() if self._passwords else {}
        for password, setter in self._passwords.items():
            own = inputs.get(password, [])
            for output, other in inputs.items():
                is_other = own and other and output not in self._used
                if is_other and (self._rereads(other, own) or self._rereads(own, other)):
                    yield output, setter

    def _inputs(self) -> dict[Operand, list[Start]]:
        """What each hash may take from the command, by where its output would be marked."""
        deeds, search = self._deeds, Backwards(self._deeds, self._origins)
        parts = [each for event in deeds if deeds[event].hashes for each in self._parts(event)]
        starts: dict[Operand, list[Start]] = {}
        for part in search.copiers.outermost(parts, search.anywhere):
            starts.setdefault(part.written, []).append(part.start)
        for own in starts.values():
            met = search.run(own)
            own += ((feed, cells) for feed in met.feeds for cells in deeds.read(feed))
            own += (each.start for each in met.carriers)
            search.renew()
        return {
            output: [e for e in own if self._is_passing(e[1])] for output, own in starts.items()
        }

    def _parts(self, call: Event) -> Iterator[Copy]:
        deed = self._deeds[call]
        for slot in {each.draws for each in deed.contracts if each.draws is not None}:
            for item in deed.reads:
                use = Use(call, item.symbol >> 2, self._deeds.cells.of(call, item))
                yield Copy.of(use, (call, slot), 0)

    def _is_passing(self, cells: Sought) -> bool:
        """A table or a public salt is no password."""
        places = self._deeds.places
        return cells.has_arrived or bool(cells.places & places.transient & ~places.digests)

    def _rereads(self, later: list[Start], earlier: Iterable[Start]) -> bool:
        takers: dict[Event, list[Sought]] = {}
        for event, cells in earlier:
            takers.setdefault(event, []).append(cells)
        search = Backwards(self._deeds, self._origins, Quest(takers))
        return bool(search.run(later).takers) or search.is_spent
