"""Rule [key-material]: a key that the terminal sends is public only where it arrives.

    key.setKey(buffer, offset);
    Util.arrayCopy(buffer, offset, log, ZERO, SIZE);    // a source

If the search runs out of steps, each copy that may follow a setter is taken for one.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import product

from ifverifier.analyses.ranges.format import Index, Safe, Says
from ifverifier.analyses.ranges.terms import ZERO
from ifverifier.program import ir
from ifverifier.prover.ranges.closure import closure
from ifverifier.prover.ranges.material.backwards import Backwards, Quest
from ifverifier.prover.ranges.material.deeds import Deeds, reads_a_key, releases_its_input
from ifverifier.prover.ranges.material.met import Copy, Met, Operand
from ifverifier.prover.ranges.material.order import after, other_arms
from ifverifier.prover.ranges.material.origins import Origins
from ifverifier.prover.ranges.material.sought import LONGEST, Sought
from ifverifier.prover.ranges.model import Event, Method
from ifverifier.prover.ranges.places import APDU_BUFFER, UNFOLLOWED

_FILL = "javacard.framework.Util.arrayFill"


class Imported:
    def __init__(self, deeds: Deeds, origins: Origins) -> None:
        self._deeds, self._places, self._origins = deeds, deeds.places, origins
        scope, methods = self._places.numbers.scope, self._places.numbers.methods
        firsts = (methods[each] for each in (*scope.entries, *scope.open) if each in methods)
        self._reached = closure(firsts, deeds.callees)
        self._stays: dict[tuple[Event, Event], bool] = {}
        self._takers: dict[Event, list[Sought]] = {}
        """The instructions that take a key from where it arrives, each with what it reads."""
        self._setters: dict[Event, Event] = {}
        """For each of those, one that gets the key."""
        self._before: dict[Copy, Event] = {}
        self._staging: dict[Copy, Event] = {}
        self._relays: set[tuple[Event, Operand]] = set()
        """The copies that lead to a setter. Each is judged as such, and not as a second copy."""
        self._shared: set[tuple[Event, Operand]] = set()
        """The copies of a fixed record that hold a key which is set from elsewhere."""

    def add(self, setter: Event, read: list[Sought], now: Met, earlier: Sequence[Met]) -> None:
        is_set = not self._deeds[setter].only_tries  # The copy for a check may hold a new PIN too.
        for met in (now, *earlier) if is_set else ():
            # Any array may seem to be a parameter that is not followed.
            seeming = {each.ends for each in met.sure_taps if each.cells.places & UNFOLLOWED}
            self._relays |= {each.ends for each in met.relays} - seeming
        if not self.counts(setter):
            return
        records = {each.ends for each in now.sure_taps if each.cells.is_fixed}
        self._shared |= records - {each.ends for each in now.relays}
        for cells in (each for each in read if each.has_arrived):
            self._take(setter, cells, setter)
        for met in (now, *earlier):
            taps = (e for e in met.sure_taps if met is not now or self._is_with(e, setter))
            self._before |= dict.fromkeys(taps, setter)
            for copy in (each for each in met.aligned if each in met.exact or each in met.stages):
                self._take(*copy.start, setter)
        self._stage(setter, read, now, earlier)

    def counts(self, setter: Event) -> bool:
        """The release of a comparison is for its verdict, which tells of the stored secret."""
        is_released = releases_its_input(setter) and self._deeds[setter].guess is None
        return setter.method in self._reached and not is_released

    def _stage(self, setter: Event, read: list[Sought], now: Met, earlier: Sequence[Met]) -> None:
        """A whole command is public while it is parsed, but not if it waits for the next."""
        for copy in filter(self._is_to_work, (each for met in earlier for each in met.carriers)):
            self._staging.setdefault(copy, setter)
        pieces = [*now.pieces, *(each for piece in now.pieces for each in self._fellows(piece))]
        records = (each for each in now.carriers if each.cells.is_fixed)
        for copy in filter(self._is_to_work, (*now.stages, *records, *pieces)):
            is_new = copy not in self._staging
            if is_new and self._may_stay(copy, setter, read, is_piece=copy in pieces):
                self._staging[copy] = setter

    def add_password(self, setter: Event, hashes: Iterable[Event], met: Met) -> None:
        """A key that is hashed from nothing else is as secret as what the terminal sent for it."""
        for call in hashes:
            for cells in self._deeds.read(call):
                self._take(call, cells, setter)
        self._before |= {each: setter for each in met.sure_taps if self._is_with(each, setter)}

    def _fellows(self, piece: Copy) -> list[Copy]:
        """The earlier commands of a chain may add to the same array by other code."""
        return [each for each in self._at_cursors if each.into == piece.into]

    @cached_property
    def _at_cursors(self) -> list[Copy]:
        def has_cursor(writer: Event) -> bool:
            ranges = self._deeds[writer].contracts
            items = (item for each in ranges for item in each.signature.saying(Says.WRITE))
            return any(self._deeds.cells.swept(writer, each).is_at_cursor for each in items)

        return [e for e in self._all_copies if self._is_to_work(e) and has_cursor(e.written[0])]

    @cached_property
    def _all_copies(self) -> list[Copy]:
        return Backwards(self._deeds, self._origins).copies(self._deeds)

    def _is_with(self, tap: Copy, setter: Event) -> bool:
        """A number may be read for every command, and stored by one that sets no key."""
        store, deeds = tap.written[0], self._deeds
        if store is tap.event or not self._keeps(tap):
            return True
        return setter in after(deeds, [store]) or store in after(deeds, [setter])

    def _take(self, event: Event, cells: Sought, setter: Event) -> None:
        if cells.has_arrived:
            self._takers.setdefault(event, []).append(cells)
            self._setters[event] = setter

    def _is_to_work(self, copy: Copy) -> bool:
        """A key in a persistent array is secret from where it is set or fetched."""
        is_work = copy.into & self._places.transient and not copy.into & APDU_BUFFER
        return bool(is_work and copy.cells.has_arrived) and not reads_a_key(copy.use.event)

    def _may_stay(self, copy: Copy, setter: Event, read: list[Sought], *, is_piece: bool) -> bool:
        """Whether the setter's command can end after the copy, with neither that nor a wipe."""
        if self._deeds[setter].guess is not None:  # Its release would undo a mark of its own.
            return True
        keys = [each.bare._replace(parameter=None) for each in read if each.places & copy.into]
        writer = copy.written[0]
        if (writer, setter) not in self._stays:
            later = after(self._deeds, [writer]) - {setter}
            sought = [e._replace(places=copy.into) for e in keys or [Sought(0, 0, LONGEST)]]
            # The pieces of a chain may come with another INS than its last.
            closed = () if is_piece else other_arms(self._deeds, self._origins, setter)
            ends = {setter: read}
            if self._deeds[setter].only_tries:  # The proof holds these wipes to what is checked.
                checked = after(self._deeds, [setter])
                ends |= {e: [] for e, own in self._fills if own.places & copy.into and e in checked}
            quest = Quest({writer: [], copy.use.event: []}, ends, closed)
            search = Backwards(self._deeds, self._origins, quest)
            met = search.run(product(filter(later.__contains__, self._last), sought))
            self._stays[writer, setter] = bool(met.takers) or search.is_spent
        return self._stays[writer, setter]

    @cached_property
    def _last(self) -> list[Event]:
        """What may end a command, with no handler to come."""
        deeds, entries = self._deeds, self._places.numbers.scope.entries

        def uncovered(method: Method) -> Iterator[Method]:
            calls = (each for each in method.events.values() if each.escapes)
            return (each for call in calls for each in deeds.runs.get(call, ()))

        methods = self._places.numbers.methods
        bare = closure((methods[each] for each in entries if each in methods), uncovered)
        fails = (e for e in deeds if e.escapes and e.method in bare and not e.inner)
        ends = dict.fromkeys(deeds.ends)
        returns = (each for each in ends if type(each.at) is ir.Return)
        return [*returns, *(each for each in fails if each in ends or not _is_safe(each))]

    def kept(self) -> Iterator[tuple[Copy, Event]]:
        """The copies that take a key to another array or a field, each with its setter."""
        yield from self._staging.items()
        yield from ((copy, setter) for copy, setter in self._before.items() if self._keeps(copy))
        if not self._takers:
            return
        search = Backwards(self._deeds, self._origins, Quest(self._takers))
        later = list(self._later(search))
        if search.run(each.start for each in later).takers or search.is_spent:
            for copy in later:
                met = search.run([copy.start])
                left = (each for each in met.takers if not self._is_wiped(each, copy))
                takers = self._takers if search.is_spent else left
                yield from ((copy, self._setters[each]) for each in takers)

    def _is_wiped(self, taker: Event, copy: Copy) -> bool:
        """On every way to a copy. The search forgets a wipe in the middle of the cells it seeks."""
        keys = self._takers[taker]
        wipes: dict[Event, list[Sought]] = {
            event: []
            for event, cells in self._fills
            if cells.is_fixed or event.method is taker.method
            if all(each.is_filled_by(cells) for each in keys)
        }
        moves = (each.cells.bare for each in self._all_copies if each.into & APDU_BUFFER)
        if not wipes or not all(key.bare.is_apart(each) for each in moves for key in keys):
            return False
        search = Backwards(self._deeds, self._origins, Quest({taker: keys}, wipes))
        return not (search.run([copy.start]).takers or search.is_spent)

    @cached_property
    def _fills(self) -> list[tuple[Event, Sought]]:
        deeds = self._deeds
        calls = (
            (e, e.method.body.calls.get(e.offset)) for e in deeds if e not in deeds.loops.around
        )
        return [
            (event, deeds.cells.of(event, item))
            for event, call in calls
            if call and call.link and call.link.name.startswith(_FILL)
            for ranges in deeds[event].contracts
            for item in ranges.signature.saying(Says.WRITE)
        ]

    def _later(self, search: Backwards) -> Iterator[Copy]:
        """The copies that may follow a taker, and take some of the command's data elsewhere."""
        later = after(self._deeds, self._takers)
        copies = search.copies(filter(later.__contains__, self._deeds))
        for copy in copies:
            if copy.ends in self._relays or not (copy.event in later and copy.cells.has_arrived):
                continue
            if search.copiers.lifts(copy.event, copy.written):
                calls = self._deeds.calls[copy.event.method]
                copies += (search.copiers.lifted(copy, each, search.anywhere) for each in calls)
            elif self._keeps(copy):
                # Any other from the start, that may be empty, copies the reply by now.
                cells = copy.cells
                is_reply = cells.places & APDU_BUFFER and cells.low == ZERO and not cells.sure_end
                if search.passes.takes_the_command(copy) or not is_reply:
                    yield copy._replace(cells=search.passes.tapped(copy))

    def _keeps(self, copy: Copy) -> bool:
        is_relay = copy.ends in self._relays and copy.ends not in self._shared
        if is_relay or reads_a_key(copy.use.event):
            return False
        is_field, into = copy.written[1] == Index.RESULT, copy.into
        is_array = into not in (copy.cells.places, APDU_BUFFER) and into & ~self._places.digests
        is_key = copy.cells.has_arrived or copy.cells.places & self._deeds.variable
        return bool(is_key and (is_field or is_array))


def _is_safe(event: Event) -> bool:
    return not event.can_fail or event.safety({}) == Safe.TOTAL
