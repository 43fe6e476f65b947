"""What one instruction that runs no analysed code means for the cells that are sought."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from itertools import product
from operator import or_

from ifverifier.analyses.ranges.format import Flag, Index, Says
from ifverifier.analyses.ranges.items import Item
from ifverifier.analyses.ranges.terms import ZERO, Term
from ifverifier.platform.ranges import Ranges
from ifverifier.program.names import CONSTRUCTOR
from ifverifier.prover.ranges.closure import closure
from ifverifier.prover.ranges.material.contexts import Context
from ifverifier.prover.ranges.material.deeds import Deeds, reads_a_key
from ifverifier.prover.ranges.material.met import Copy, Met, Start, Use
from ifverifier.prover.ranges.material.origins import Origins
from ifverifier.prover.ranges.material.sought import Sought
from ifverifier.prover.ranges.model import Event, Method, Value
from ifverifier.prover.ranges.places import APDU_BUFFER, UNFOLLOWED

_MOST_PARTS = 16
"""Of one copy's source. A copy within one array would else shift the cells sought without end."""
_SHORT_HEADER, _HEADER = 5, 7
"""Of a command, and of an extended one."""


class Passes:
    """What the passes of one search share."""

    def __init__(self, deeds: Deeds, origins: Origins, *, follows: bool) -> None:
        """Unless it `follows`, it is not asked where the values came from."""
        self.deeds, self.origins, self.follows = deeds, origins, follows
        self._parts: dict[Event, set[Sought]] = {}

    def part(self, copy: Copy, sought: Sought, written: Sought) -> Sought:
        part, parts = sought.shifted(copy.cells, written), self._parts.setdefault(copy.event, set())
        if len(parts) < _MOST_PARTS:
            parts.add(part.bare)
        return part if part.bare in parts else copy.cells

    def sources(self, event: Event, ranges: Ranges, context: Context) -> int:
        """The places from which a write takes its values."""
        if ranges.draws is not None:
            return 0
        is_copy = ranges.signature.saying(Says.READ)
        loads = [event] if is_copy else self.origins.loads(event.method, event.operands[-1])
        read = (context.cells(load, item) for load in loads for item in self.deeds[load].reads)
        return reduce(or_, (each.places for each in read), 0)

    def takes_the_command(self, copy: Copy) -> bool:
        """Whether it starts at the header or the data, and has the length that came with those."""
        cells, call = copy.cells, copy.event
        if cells.is_fixed or not (cells.has_arrived and cells.low and cells.high):
            return False
        loads = self.origins.loads(call.method, call.operands[-1])
        if not cells.places & APDU_BUFFER:
            is_given = not (loads or cells.has_one_size)
            return is_given and self._starts_the_parameters(call.method, cells.low.lone)
        read = [each for load in loads for each in self.deeds.read(load)]
        if not read or any(each.places != APDU_BUFFER or each.end > _HEADER for each in read):
            return False
        is_lc = all(each.least < _SHORT_HEADER <= each.end for each in read)
        span = min(each.least for each in read), max(each.end for each in read)
        is_extended = span == (_SHORT_HEADER, _HEADER) and cells.start == Term(_HEADER)
        return cells.low == ZERO or is_extended or (is_lc and cells.latest <= _HEADER)

    def _starts_the_parameters(self, method: Method, offset: int | None) -> bool:
        """Whether an offset may be the one that `install` or a constructor is given."""

        def passed(given: tuple[Method, int]) -> Iterator[tuple[Method, int]]:
            for call in self.deeds.calls.get(given[0], ()):
                term = call.meaning(given[1])
                if term and term.lone is not None and term.lone in call.method.parameters:
                    yield call.method, term.lone

        if offset is None or offset not in method.parameters:
            return False
        names = (each.body.method.name for each, _ in closure([(method, offset)], passed))
        return any(each in ("install", CONSTRUCTOR) for each in names)

    def tapped(self, copy: Copy) -> Sought:
        """What it reads. A whole command holds a key wherever a parser finds that."""
        return copy.cells._replace(low=ZERO) if self.takes_the_command(copy) else copy.cells

    def copies(self, event: Event, context: Context) -> Iterator[Copy]:
        """All that begin at an instruction."""
        deed = self.deeds[event]
        if event in self.deeds.loads:
            yield from self.moves(event, context)
        for ranges in (each for each in deed.contracts if each.draws is None):
            for write, read in product(ranges.signature.saying(Says.WRITE), deed.reads):
                use = Use(event, read.symbol >> 2, context.swept(event, read))
                if write.symbol >> 2 < len(event.operands):
                    into = context.cells(event, write).places
                    yield Copy.of(use, (event, write.symbol >> 2), into)

    def moves(self, load: Event, context: Context) -> Iterator[Copy]:
        """To each write that a read's number goes to."""
        for item in self.deeds[load].reads:
            use = Use(load, item.symbol >> 2, context.swept(load, item))
            for store, slot in self.origins.stores.get(load, ()):
                is_field = slot == Index.RESULT
                into = 0 if is_field else context.of(store.method, store.operands[slot].reference)
                yield Copy.of(use, (store, slot), into)


class Pass:
    def __init__(self, passes: Passes, event: Event, sought: Sought, context: Context) -> None:
        self._passes, self._deeds, self._places = passes, passes.deeds, passes.deeds.places
        self._event, self._sought, self._context = event, sought, context
        self.met = Met()
        self.more: list[Start] = []
        """What else to seek in its method."""

    def stops(self, ranges: Ranges) -> bool:
        """Whether by this contract it gives all the cells their values."""
        is_digest = not self._sought.places & ~self._places.digests
        return self._hashes(ranges) if is_digest else self._writes(ranges)

    def read(self) -> None:
        """It makes a number of some cells."""
        event, sought = self._event, self._sought
        read = (self._context.swept(event, each) for each in self._deeds[event].reads)
        for cells in (each for each in read if sought.is_plain and each.surely_holds(sought)):
            self.met.reads[event, cells] = None
            self.met.sure_taps |= dict.fromkeys(self._passes.moves(event, self._context))

    def fill_unseen(self) -> None:
        """A call with no ranges may make the bytes itself, or take them from any other operand."""
        call, sought, met = self._event, self._sought, self.met
        deed, arrays = self._deeds[call], self._context.whole(call)
        for target in deed.fills:
            is_filled = bool(arrays[target].places & sought.places)
            for slot, cells in arrays.items():
                copy = Copy.of(Use(call, slot, cells), (call, target), arrays[target].places)
                if slot != target and is_filled:
                    met.relays[copy] = None
                    self.more.append((call, cells))
                elif slot != target and cells.places & sought.places:
                    met.taps[copy] = None
            if not is_filled:
                continue
            met.is_handed_in |= deed.is_foreign
            self._follow(call.operands)
            for keeper in self._deeds.keepers if call in self._deeds.keepers else ():
                kept = Context(self._deeds).whole(keeper).values() if keeper is not call else ()
                met.elsewhere |= {(keeper, each): None for each in kept}

    def _hashes(self, ranges: Ranges) -> bool:
        """A digest holds what it has been given since it was last reset."""
        event, digest, saying = self._event, self._sought, ranges.signature.saying
        writes = (self._context.cells(event, each) for each in saying(Says.WRITE))
        fed = next((each for each in writes if each.places & digest.places), None)
        if fed is None:
            return False
        if saying(Says.RESET):
            return fed.places == digest.places and fed.places.bit_count() == 1
        self.met.feeds[event] = None
        self.more += ((event, self._context.cells(event, each)) for each in saying(Says.READ))
        return False

    def _writes(self, ranges: Ranges) -> bool:
        event, sought, rest = self._event, self._sought, [self._sought]
        for item in ranges.signature.saying(Says.WRITE):
            slot, written = item.symbol >> 2, self._context.cells(event, item)
            if slot >= Index.GHOST or not written.places & ~self._places.digests:
                continue
            is_drawn = ranges.draws == slot
            reads = () if is_drawn else ranges.signature.saying(Says.READ)
            uses = (Use(event, e.symbol >> 2, self._context.swept(event, e)) for e in reads)
            copies = [Copy.of(each, (event, slot), written.places) for each in uses]
            self._tap(copies, written)
            if sought.is_apart(written):
                continue
            rest = self._left(rest, ranges, written, is_drawn=is_drawn, is_copy=bool(copies))
            if not is_drawn and reads_a_key(event):
                self.met.getters[event] = None
            if is_drawn:
                self.met.draws[event, slot] = None
                self.met.outputs[(event, slot), (event, slot)] = None
            elif copies and self._passes.follows:
                for copy in copies:
                    self._relay(copy, self._context.swept(event, item))
            elif self._passes.follows:
                self._compute(item)
        if rest == [sought]:
            return False
        self.more += ((event, each) for each in rest)
        return True

    def _tap(self, copies: list[Copy], written: Sought) -> None:
        sought = self._sought
        is_another = len({written.parameter, sought.parameter} - {None}) > 1
        is_elsewhere = written.places != sought.places or sought.is_apart(written)
        for copy in copies if is_elsewhere or (is_another and sought.places & UNFOLLOWED) else ():
            if copy.cells.places & sought.places and not sought.is_apart(copy.cells):
                self.met.taps[copy] = None
                is_live = sought.is_plain or (copy.cells.has_arrived and not sought.is_filled)
                if is_live and self._passes.tapped(copy).surely_holds(sought):
                    self.met.sure_taps[copy] = None

    def _left(
        self, rest: list[Sought], ranges: Ranges, written: Sought, *, is_drawn: bool, is_copy: bool
    ) -> list[Sought]:
        """What is still sought before a write."""
        event, sought, places = self._event, self._sought, written.places
        is_fill = not (is_drawn or is_copy or ranges.signature.flags & Flag.EXTENT)
        is_same = written.array is not None and written.array == sought.array
        if is_same or (places == sought.places and not places & (UNFOLLOWED | self._deeds.many)):
            left = (each.before(written, is_drawn=is_drawn, is_fill=is_fill) for each in rest)
            rest = list(filter(None, left))
        if rest == [sought] and not is_fill and _may_cover(event, written, sought, is_drawn):
            is_moved = self._passes.sources(event, ranges, self._context) & places
            return rest if is_moved else [sought._replace(is_filled=True)]
        return rest

    def _relay(self, copy: Copy, written: Sought) -> None:
        sought, met = self._sought, self.met
        is_aligned = written.places & sought.places and written.low and written.low == sought.low
        is_sure, is_piece = written.surely_holds(sought), written.is_piece_of(sought)
        is_just = written.is_within(sought) or bool(is_aligned and not written.is_fixed)
        is_all = is_piece or (is_sure and is_just)
        met.relays[copy] = None
        if is_aligned:
            met.aligned[copy] = None
            met.exact |= {copy: None} if written.is_within(sought) else {}
        if sought.is_plain and (is_sure or is_piece):
            met.carriers[copy] = None
            met.stages |= {copy: None} if is_all else {}
            met.pieces |= {copy: None} if is_piece and written.is_at_cursor else {}
        part = self._passes.part(copy, sought, written)
        is_plain = sought.is_plain and is_sure and (is_all or part != copy.cells)
        self._seek(copy.event, part._replace(is_vague=not is_plain))

    def _compute(self, item: Item) -> None:
        """A write of a number. If that comes from one array alone, it is a copy."""
        store, context = self._event, self._context
        written, loads = context.swept(store, item), self._loads(store.operands[-1:])
        varying = self._deeds.variable | UNFOLLOWED | APDU_BUFFER
        uses = [
            Use(load, each.symbol >> 2, context.swept(load, each))
            for load in filter(self._deeds.loads.__contains__, loads)
            for each in self._deeds[load].reads
        ]
        uses = [each for each in uses if each.cells.places & varying]
        is_sure = written.surely_holds(self._sought) or written.is_piece_of(self._sought)
        is_copy = is_sure and len({each.cells.places for each in uses}) == 1
        is_swept = written != context.cells(store, item)
        for use in uses if is_sure or is_swept else ():
            copy = Copy.of(use, (store, item.symbol >> 2), written.places)
            is_moved = use.cells.places != written.places or use.cells.is_apart(written)
            if is_copy and is_moved:
                self._relay(copy, written)
                self.met.loaded |= use.cells.places
                loads = [each for each in loads if each is not use.event]
            elif is_moved:
                self.met.relays[copy] = None
        self._seek_loads(loads)

    def _follow(self, values: list[Value]) -> None:
        self._seek_loads(self._loads(values))

    def _loads(self, values: list[Value]) -> list[Event]:
        origins, method = self._passes.origins, self._event.method
        loads = [each for value in values for each in origins.loads(method, value)]
        self.met.is_handed_in |= any(self._deeds[each].is_foreign for each in loads)
        return loads

    def _seek_loads(self, loads: list[Event]) -> None:
        for load in loads:
            reads = [self._context.cells(load, each) for each in self._deeds[load].reads]
            for cells in reads or self._context.whole(load).values():
                self.met.loaded |= cells.places
                self._seek(load, cells._replace(is_vague=True))

    def _seek(self, event: Event, cells: Sought) -> None:
        if event.method is self._event.method:
            self.more.append((event, cells))
        else:
            self.met.elsewhere[event, cells] = None


def _may_cover(event: Event, written: Sought, sought: Sought, is_drawn: bool) -> bool:
    """Whether a call is taken to give all the cells, though their indexes cannot be compared. That
    is so of the copy that gathers a chain of commands, but a cipher may have begun in another."""
    if written.places != sought.places:
        return False
    if written.start and (sought.start or not written.may_span(sought)):
        return written.may_span(sought)
    is_passed = written.low and all(e in event.method.parameters for e in written.low.symbols)
    return bool(is_passed or not (is_drawn and sought.start))
