"""Searches backwards from some cells, through the writes that may have given them their values."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from ifverifier.analyses.ranges.format import Flag, Index, Says
from ifverifier.analyses.ranges.items import Item
from ifverifier.analyses.ranges.terms import is_reference
from ifverifier.platform.ranges import Ranges
from ifverifier.prover.ranges.deeds import Deeds, reads_a_key
from ifverifier.prover.ranges.model import Block, Event, Method, Value
from ifverifier.prover.ranges.origins import Origins
from ifverifier.prover.ranges.places import UNFOLLOWED
from ifverifier.prover.ranges.sought import Sought

_MOST_STEPS = 60_000
"""Of all the searches in one program."""
_MOST_PARTS = 16
"""Of one copy's source. A copy within one array would else shift the cells sought without end."""

Start = tuple[Event, Sought]
"""What to seek, and before which instruction."""
Operand = tuple[Event, int]


@dataclass(frozen=True)
class Copy:
    call: Event
    source: int
    target: int
    cells: Sought = field(compare=False)
    """Those that it reads."""


@dataclass(eq=False)
class Met:
    """What a search has met on its way."""

    draws: dict[Operand, None] = field(default_factory=dict)
    is_handed_in: bool = False
    """Whether code that is not followed may have made the bytes, as another applet does."""
    relays: dict[Copy, None] = field(default_factory=dict)
    """The copies by which the bytes have come."""
    aligned: dict[Copy, bool] = field(default_factory=dict)
    """Of those, the ones that start where the bytes do, each with whether it brings no more."""
    taps: dict[Copy, None] = field(default_factory=dict)
    """Those that may take them elsewhere too."""
    sure_taps: dict[Copy, None] = field(default_factory=dict)
    takers: dict[Event, None] = field(default_factory=dict)
    """Of the calls that are looked for, those that have surely read some of the bytes."""
    loaded: int = 0
    """The places of the cells that the bytes are computed from, a number at a time."""
    is_from_a_key: bool = False
    unfound: dict[Sought, None] = field(default_factory=dict)
    """What is still sought where an entry begins."""

    def add(self, other: Met) -> None:
        self.draws |= other.draws
        self.is_handed_in |= other.is_handed_in
        self.relays |= other.relays
        self.aligned |= other.aligned
        self.taps |= other.taps
        self.sure_taps |= other.sure_taps
        self.takers |= other.takers
        self.loaded |= other.loaded
        self.is_from_a_key |= other.is_from_a_key
        self.unfound |= other.unfound


class Backwards:
    def __init__(self, deeds: Deeds, takers: Collection[Event] = ()) -> None:
        """One that looks for `takers` follows the cells, and not where their values came from."""
        self._takers, self._follows = takers, not takers
        self._deeds, self._places, self._runs = deeds, deeds.places, deeds.runs
        scope = deeds.places.numbers.scope
        self._entries, self._shared = set(scope.entries), scope.program.entries.shared
        self.origins = Origins(deeds)
        self._writers = {e for e, d in deeds.items() if d.may_write or e in takers}
        self._spots = {
            event: (block, position)
            for method in deeds.places.numbers.methods.values()
            for block in method.blocks
            for position, event in enumerate(block.events)
        }
        self._steps = _MOST_STEPS
        self._through: dict[object, tuple[list[Sought], Met]] = {}
        """What a search through a callee has left, and what it met."""
        self._parts: dict[Event, set[Sought]] = {}
        self._begun: set[Start] = set()
        self._entered: set[Method] = set()
        self._met = Met()

    @property
    def is_spent(self) -> bool:
        return self._steps <= 0

    def run(self, starts: Iterable[Start]) -> Met:
        """Back to the beginning of the command."""
        self._begun, self._met = set(), Met()
        self._upwards(starts)
        return self._met

    def within(self, start: Start) -> Met:
        """Back to the beginning of the method."""
        self._begun, self._met = set(), Met()
        self._back(start[0].method, [start], {})
        return self._met

    def _upwards(self, starts: Iterable[Start]) -> None:
        """From callee to caller."""
        pending: dict[Method, list[Start]] = {}
        for start in starts:
            pending.setdefault(start[0].method, []).append(start)
        seen: set[Start] = set()
        while pending:
            method = next(iter(pending))
            for left in dict.fromkeys(self._back(method, pending.pop(method), {})):
                if method.body in self._entries and left.parameter is None:
                    self._met.unfound |= {} if left.is_filled else {left.bare: None}
                elif method.body in self._shared:  # From another applet, or the card manager.
                    self._met.is_handed_in = True
                for call in self._deeds.calls.get(method, ()):
                    sought = self._in_caller(call, method, left, {})
                    if (call, sought.bare) not in seen:
                        seen.add((call, sought.bare))
                        pending.setdefault(call.method, []).append((call, sought))

    def _in_caller(
        self, call: Event, callee: Method, sought: Sought, given: Mapping[int, int]
    ) -> Sought:
        outer = sought.in_caller(call, callee)
        if sought.parameter is None:
            return outer
        return outer._replace(places=self._of(call.method, call.subject(sought.parameter), given))

    def _back(self, method: Method, starts: list[Start], given: Mapping[int, int]) -> list[Sought]:
        """Returns what is still sought at the method's entry. `given` has its arguments' places."""
        pending = [(*self._spots[event], sought) for event, sought in starts]
        seen, left = set(pending), []

        def add(block: Block, position: int, sought: Sought) -> None:
            if (block, position, sought) not in seen:
                seen.add((block, position, sought))
                pending.append((block, position, sought))

        def add_before(starts: list[Start]) -> None:
            for start, each in starts:
                add(*self._spots[start], each)

        while pending and self._steps > 0:
            block, position, sought = pending.pop()
            for event in filter(self._writers.__contains__, reversed(block.events[:position])):
                self._steps -= 1
                stops, more = self._over(event, sought, given)
                add_before(more)
                if stops:
                    break
            else:
                left += [sought] * (not block.incoming)
                for edge in block.incoming:
                    end = self._spots[edge.event][1] + 1 if edge.event else len(edge.source.events)
                    is_renamed = not block.named.keys().isdisjoint(sought.symbols)
                    arriving = sought.bare if is_renamed or block.is_loop else sought
                    if block.is_loop and self._is_filled_by_loop(block, arriving, given):
                        arriving = arriving._replace(is_filled=True)
                    if edge.is_failure and edge.event and edge.event in self._runs:
                        add_before(self._into(edge.event, arriving, given, has_failed=True)[1])
                    add(edge.source, end, arriving)
        return left

    def _is_filled_by_loop(self, head: Block, sought: Sought, given: Mapping[int, int]) -> bool:
        """Such a loop is taken to run, though the way past it is searched too."""
        for event in self._deeds.looped(head):
            for ranges in self._deeds[event].contracts:
                for item in ranges.signature.saying(Says.WRITE):
                    written = self._cells(event, item, given)
                    if written.places == sought.places and written.may_span(sought):
                        sources = self._sources(event, ranges, given)
                        # A loop over a store's records, which sets a flag in each, fills none.
                        is_flag = not (sources or ranges.draws or self._is_scratch(written))
                        if not (written.is_fixed or sources & written.places or is_flag):
                            return True
        return False

    def _is_scratch(self, cells: Sought) -> bool:
        return bool(cells.places & ~self._places.lasting)

    def _sources(self, event: Event, ranges: Ranges, given: Mapping[int, int]) -> int:
        """The places from which a write takes its values."""
        reads = ranges.signature.saying(Says.READ)
        loads = [event] if reads else self.origins.loads(event.method, event.operands[-1])
        places = 0
        for load in loads if ranges.draws is None else ():
            for item in self._deeds[load].reads:
                places |= self._cells(
                    load, item, given if load.method is event.method else {}
                ).places
        return places

    def _of(self, method: Method, array: int | None, given: Mapping[int, int]) -> int:
        return (
            given[array] if array in given and array is not None else self._places.of(method, array)
        )

    def _over(
        self, event: Event, sought: Sought, given: Mapping[int, int]
    ) -> tuple[bool, list[Start]]:
        """Whether the instruction gives all the cells their values; and what else to seek."""
        deed = self._deeds[event]
        step = self._written if sought.places & ~self._places.digests else self._hashed
        outcomes = [step(event, each, sought, given) for each in deed.contracts]
        for item in deed.reads if event in self._takers and not sought.is_filled else ():
            if sought.surely_holds(self._cells(event, item, given)):
                self._met.takers[event] = None
        if deed.runs:
            outcomes.append(self._into(event, sought, given, has_failed=False))
        if deed.fills and self._follows:
            outcomes.append((False, self._filled_unseen(event, sought, given)))
        stops = bool(outcomes) and deed.is_known and all(each for each, _ in outcomes)
        return stops, [each for _, more in outcomes for each in more]

    def _whole(self, call: Event, given: Mapping[int, int]) -> dict[int, Sought]:
        """Each array that a call is given."""
        arrays = ((slot, call.operands[slot].reference) for slot in self._deeds[call].arrays)
        return {s: Sought.whole(call, s, self._of(call.method, each, given)) for s, each in arrays}

    def _filled_unseen(self, call: Event, sought: Sought, given: Mapping[int, int]) -> list[Start]:
        """A call with no ranges may make the bytes itself, or take them from any other operand."""
        deed, arrays, more = self._deeds[call], self._whole(call, given), list[Start]()
        for target in deed.fills:
            is_filled = bool(arrays[target].places & sought.places)
            for slot, cells in arrays.items():
                if slot != target and is_filled:
                    self._met.relays[Copy(call, slot, target, cells)] = None
                    more.append((call, cells))
                elif slot != target and cells.places & sought.places:
                    self._met.taps[Copy(call, slot, target, cells)] = None
            self._met.is_handed_in |= is_filled and deed.is_foreign
            more += self._stored(call, call.operands, given) if is_filled else ()
            for keeper in self._deeds.keepers if is_filled and call in self._deeds.keepers else ():
                for cells in self._whole(keeper, {}).values() if keeper is not call else ():
                    self._begin((keeper, cells))
        return more

    def _hashed(
        self, event: Event, ranges: Ranges, digest: Sought, given: Mapping[int, int]
    ) -> tuple[bool, list[Start]]:
        """A digest holds what it has been given since it was last reset."""
        writes = (self._cells(event, each, given) for each in ranges.signature.saying(Says.WRITE))
        fed = next((each for each in writes if each.places & digest.places), None)
        if fed is None:
            return False, []
        if ranges.signature.saying(Says.RESET):
            return fed.places == digest.places and fed.places.bit_count() == 1, []
        reads = [self._cells(event, each, given) for each in ranges.signature.saying(Says.READ)]
        return False, [(event, each) for each in reads]

    def _written(
        self, event: Event, ranges: Ranges, sought: Sought, given: Mapping[int, int]
    ) -> tuple[bool, list[Start]]:
        method, rest, more = event.method, [sought], list[Start]()
        for item in ranges.signature.saying(Says.WRITE):
            slot = item.symbol >> 2
            places = self._of(method, event.subject(item.symbol), given)
            if slot >= Index.GHOST or not places & ~self._places.digests:
                continue
            written, is_drawn = Sought.of(event, item, places), ranges.draws == slot
            is_apart = sought.is_apart(written)
            copies = [] if is_drawn else self._copies(event, ranges, slot, given)
            is_another = len({written.parameter, sought.parameter} - {None}) > 1
            if is_apart or places != sought.places or (is_another and places & UNFOLLOWED):
                overlapping = (each for each in copies if each.cells.places & sought.places)
                taps = [each for each in overlapping if not sought.is_apart(each.cells)]
                self._met.taps |= dict.fromkeys(taps)
                sure = (each for each in taps if each.cells.surely_holds(sought))
                self._met.sure_taps |= dict.fromkeys(() if sought.is_filled else sure)
            if is_apart:
                continue
            is_fill = not (is_drawn or copies or ranges.signature.flags & Flag.EXTENT)
            is_same = written.array is not None and written.array == sought.array
            if is_same or (
                places == sought.places and not places & (UNFOLLOWED | self._deeds.many)
            ):
                left = (each.before(written, is_drawn=is_drawn, is_fill=is_fill) for each in rest)
                rest = list(filter(None, left))
            if rest == [sought] and not is_fill and _may_cover(event, written, sought, is_drawn):
                is_moved = self._sources(event, ranges, given) & places
                rest = rest if is_moved else [sought._replace(is_filled=True)]
            self._met.is_from_a_key |= not is_drawn and reads_a_key(event)
            if is_drawn:
                self._met.draws[event, slot] = None
            elif copies and self._follows:
                self._met.relays |= dict.fromkeys(copies)
                if places & sought.places and written.low and written.low == sought.low:
                    self._met.aligned |= dict.fromkeys(copies, written.is_within(sought))
                more += ((event, self._part(each, sought, written)) for each in copies)
            elif self._follows:
                more += self._stored(event, event.operands[-1:], given)
        if rest == [sought]:
            return False, more
        return True, [*more, *((event, each) for each in rest)]

    def _copies(
        self, event: Event, ranges: Ranges, target: int, given: Mapping[int, int]
    ) -> list[Copy]:
        reads = ranges.signature.saying(Says.READ)
        return [Copy(event, e.symbol >> 2, target, self._cells(event, e, given)) for e in reads]

    def _cells(self, event: Event, item: Item, given: Mapping[int, int]) -> Sought:
        return Sought.of(event, item, self._of(event.method, event.subject(item.symbol), given))

    def _part(self, copy: Copy, sought: Sought, written: Sought) -> Sought:
        part, parts = sought.shifted(copy.cells, written), self._parts.setdefault(copy.call, set())
        if len(parts) < _MOST_PARTS:
            parts.add(part.bare)
        return part if part.bare in parts else copy.cells

    def _stored(self, store: Event, values: list[Value], given: Mapping[int, int]) -> list[Start]:
        """What to seek in the store's method, for the reads that some numbers are computed from.
        Those of other methods are searched for at once."""
        own: list[Start] = []
        for load in (each for value in values for each in self.origins.loads(store.method, value)):
            deed, known = self._deeds[load], given if load.method is store.method else {}
            self._met.is_handed_in |= deed.is_foreign
            reads = [self._cells(load, each, known) for each in deed.reads]
            for cells in reads or self._whole(load, known).values():
                self._met.loaded |= cells.places
                if load.method is store.method:
                    own.append((load, cells))
                else:
                    self._begin((load, cells))
        return own

    def _begin(self, start: Start) -> None:
        if start not in self._begun:
            self._begun.add(start)
            self._upwards([start])

    def _into(
        self, call: Event, sought: Sought, given: Mapping[int, int], *, has_failed: bool
    ) -> tuple[bool, list[Start]]:
        stops, more = True, list[Start]()
        for inner in self._runs[call]:
            inside = sought.in_callee(call, inner)
            passed = {
                n: self._of(call.method, call.operands[n >> 2].reference, given)
                for n in filter(is_reference, inner.parameters)
            }
            key = inner, inside, has_failed, tuple(passed.values())
            if key not in self._through and inner not in self._entered:
                self._entered.add(inner)
                outer, self._met = self._met, Met()
                left = self._from_exits(inner, inside, passed, has_failed)
                self._through[key], self._met = (left, self._met), outer
                self._entered.remove(inner)
            left, met = self._through.get(key) or ([inside], Met())
            self._met.add(met)
            changed = [each for each in left if each not in (inside, inside.bare)]
            stops &= changed == left
            more += ((call, self._in_caller(call, inner, each, given)) for each in changed)
        return stops, more

    def _from_exits(
        self, method: Method, sought: Sought, given: Mapping[int, int], has_failed: bool
    ) -> list[Sought]:
        exits = [e for e in method.events.values() if e.escapes] if has_failed else method.returns()
        starts = [(each, sought) for each in exits]
        for each in filter(self._runs.__contains__, exits):
            starts += self._into(each, sought, given, has_failed=True)[1]
        return list(dict.fromkeys(self._back(method, starts, given)))


def _may_cover(event: Event, written: Sought, sought: Sought, is_drawn: bool) -> bool:
    """Whether a call is taken to give all the cells, though their indexes cannot be compared. That
    is so of the copy that gathers a chain of commands, but a cipher may have begun in another."""
    if written.places != sought.places:
        return False
    if written.start and (sought.start or not written.may_span(sought)):
        return written.may_span(sought)
    is_passed = written.low and all(e in event.method.parameters for e in written.low.symbols)
    return bool(is_passed or not (is_drawn and sought.start))
