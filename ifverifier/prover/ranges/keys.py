"""Rule [key-material]: finds the bytes that become a key or a PIN, and the calls that make them.

From each setter it searches backwards, through the writes that may reach the cells which it reads.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from ifverifier.analyses.ranges.format import Index, Says
from ifverifier.analyses.ranges.items import Item
from ifverifier.analyses.ranges.marks import NONE, Marks
from ifverifier.analyses.ranges.terms import is_reference
from ifverifier.platform.ranges import Ranges
from ifverifier.program import ir
from ifverifier.program.names import INITIALISER
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.program import Program
from ifverifier.prover.ranges.deeds import deed_of
from ifverifier.prover.ranges.model import Block, Event, Method
from ifverifier.prover.ranges.origins import Origins
from ifverifier.prover.ranges.places import APDU_BUFFER, UNFOLLOWED, Places
from ifverifier.prover.ranges.sought import Sought
from ifverifier.prover.ranges.states import Site

_MOST_STEPS = 60_000
_MOST_PARTS = 16
"""Of one copy's source. A copy within one array would else shift the cells sought without end."""

Start = tuple[Event, Sought]
"""What to seek, and before which instruction."""


@dataclass
class _Met:
    """What a search has met on its way."""

    filled: int = 0
    """The places in which the setter's own command has put data that is sought."""
    is_handed_in: bool = False
    """Whether code that is not followed may have put those bytes in the APDU buffer."""
    copies: dict[Site, None] = field(default_factory=dict)
    """The operands to which they are copied from there before they are set."""

    def add(self, other: _Met) -> None:
        self.filled |= other.filled
        self.is_handed_in |= other.is_handed_in
        self.copies |= other.copies


def sets_keys(program: Program) -> bool:
    members = (each for each in program.linker.contracts if each.contract)
    return any(each.ranges.keeps is not None for each in members)


class Keys:
    def __init__(self, places: Places) -> None:
        self._places, self._numbers = places, places.numbers
        self.sources: dict[Site, Site] = {}
        """Each call that makes key material, with a setter that it reaches."""
        self.staged: list[Site] = []
        """The operands that hold a key after it has been set."""
        self._steps = _MOST_STEPS
        self._through: dict[object, tuple[list[Sought], _Met]] = {}
        """What a search through a callee has left, and what it met."""
        self._parts: dict[Event, set[Sought]] = {}
        self._begun: set[Start] = set()
        self._in_earlier: set[Sought] = set()
        self._entered: set[Method] = set()
        self._events = [e for each in self._numbers.methods.values() for e in each.events.values()]
        methods = self._numbers.methods
        self._deeds = {each: deed_of(each, methods) for each in self._events if each.signature}
        self._runs = {event: each.runs for event, each in self._deeds.items() if each.runs}
        self._writers = {event for event, each in self._deeds.items() if each.may_write}
        self._spots = {
            event: (block, position)
            for method in methods.values()
            for block in method.blocks
            for position, event in enumerate(block.events)
        }
        self.calls: dict[Method, list[Event]] = {}
        """All that may run each method."""
        for event, runs in self._runs.items():
            for each in runs:
                self.calls.setdefault(each, []).append(event)
        self._origins = Origins(self._events, self._runs, self.calls)
        self._variable = self._variable_places()
        self._many = self._places_of_many_arrays()
        self._setter = Site(self._numbers.scope.order[0], 0, None)
        self._found = False
        """Whether the setter's own method makes the bytes, or code that is not followed."""
        self._met = _Met()
        for event, deed in self._deeds.items():
            if kept := deed.kept:
                self._from_setter(event, *kept)

    def marks(self) -> dict[Body, dict[int, Marks]]:
        marks: dict[Body, dict[int, Marks]] = {}
        for body, offset, slot in self.sources:
            marks.setdefault(body, {})[offset] = Marks(drawn=slot)
        for body, offset, slot in self.staged:
            own = marks.setdefault(body, {})
            own[offset] = own.get(offset, NONE)._replace(keyed=slot)
        return marks

    def is_stage(self, places: int) -> bool:
        """Whether a key that is set from there stays secret there, whoever made it."""
        return bool(places & (UNFOLLOWED | self._variable & ~APDU_BUFFER))

    def _variable_places(self) -> int:
        """The others are tables: only constants are ever stored in them."""
        places = 0
        for event in self._events:
            is_variable = event.method.body.method.name != INITIALISER
            term = event.operands[-1].term if type(event.at) is ir.ArrayStore else None
            if is_variable and event.signature and not (term and not term.linear):
                for item in event.signature.saying(Says.WRITE):
                    places |= self._places.of(event.method, event.subject(item.symbol))
        for event in self._runs:  # What such a callee does with an array is not followed.
            for value in () if event.inner else event.operands:
                places |= self._places.of(event.method, value.reference) * bool(value.reference)
        return places

    def _places_of_many_arrays(self) -> int:
        """Where a method makes arrays for several callers, a write to one leaves the others."""
        places = 0
        for event in self._events:
            if event.makes and event.result and len(self.calls.get(event.method, ())) > 1:
                made = self._places.of(event.method, event.result.reference)
                places |= made & self._places.returned(event.method)
        return places

    def _from_setter(self, event: Event, slot: int, items: list[Item]) -> None:
        self._setter, self._found = Site(event.method.body, event.offset, slot), False
        self._begun.clear()
        self._met = _Met()
        places = self._places.of(event.method, event.operands[slot].reference)
        left = self._upwards((event, Sought.of(event, item, places)) for item in items)
        if self._met.is_handed_in:
            self._found = True
            self.sources |= dict.fromkeys(self._met.copies, self._setter) | self.sources
        self._stage(event, slot, set())
        # What this command has not put in an array, an earlier one has left there.
        stale = self._variable & ~(APDU_BUFFER | UNFOLLOWED | self._met.filled)
        earlier = dict.fromkeys(each.bare._replace(parameter=None) for each in left)
        for sought in (each for each in earlier if each.places & stale):
            sought = sought._replace(places=sought.places & ~(APDU_BUFFER | UNFOLLOWED))
            if sought not in self._in_earlier:
                self._in_earlier.add(sought)
                self._upwards((each, sought) for each in self._ends())
        if self._steps <= 0:
            self._take_all_for_sources()

    def _ends(self) -> Iterator[Event]:
        """Where a command or an installation may end on purpose."""
        entries = set(self._numbers.scope.entries)
        for event in self._events:
            is_exit = type(event.at) is ir.Return and event.method.body in entries
            if is_exit or type(event.at) is ir.Throw or not (event.completes or event.inner):
                yield event

    def _take_all_for_sources(self) -> None:
        for event, deed in self._deeds.items():
            for slot in {each.draws for each in deed.contracts} - {None}:
                self.sources.setdefault(Site(event.method.body, event.offset, slot), self._setter)

    def _upwards(self, starts: Iterable[Start]) -> list[Sought]:
        """Searches from callee to caller. Returns what is still sought where an entry begins."""
        pending: dict[Method, list[Start]] = {}
        for start in starts:
            pending.setdefault(start[0].method, []).append(start)
        seen: set[Start] = set()
        unfound: list[Sought] = []
        while pending:
            method = next(iter(pending))
            for left in dict.fromkeys(self._back(method, pending.pop(method), {})):
                unfound += [left] * (method.body in self._numbers.scope.entries)
                for call in self.calls.get(method, ()):
                    sought = self._in_caller(call, method, left, {})
                    if (call, sought.bare) not in seen:
                        seen.add((call, sought.bare))
                        pending.setdefault(call.method, []).append((call, sought))
        return unfound

    def _in_caller(
        self, call: Event, callee: Method, sought: Sought, given: Mapping[int, int]
    ) -> Sought:
        outer = sought.in_caller(call, callee)
        if sought.parameter is None:
            return outer
        return outer._replace(places=self._of(call.method, call.subject(sought.parameter), given))

    def _stage(self, event: Event, slot: int, seen: set[tuple[Event, int]]) -> None:
        """What the terminal has sent stays public in the APDU buffer and the installation's
        parameters, and so does a table. So if the operand may be those, its method's callers each
        have their own say."""
        seen.add((event, slot))
        method, array = event.method, event.operands[slot].reference
        places = self._places.of(method, array)
        is_mixed = places & UNFOLLOWED or (places & self._variable and places & ~self._variable)
        if is_mixed and array in method.parameters and self._may_mark_calls(method, array >> 2):
            for call in self.calls.get(method, ()):
                if (call, array >> 2) not in seen:
                    self._stage(call, array >> 2, seen)
        elif self.is_stage(places) or places & APDU_BUFFER * self._found:
            self.staged.append(Site(method.body, event.offset, slot))

    def _may_mark_calls(self, method: Method, slot: int) -> bool:
        """A call's mark names one operand."""
        calls = {(each.method.body, each.offset) for each in self.calls.get(method, ())}
        return all(e.slot == slot for e in self.staged if (e.body, e.offset) in calls)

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
                    if edge.is_failure and edge.event and edge.event in self._runs:
                        add_before(self._into(edge.event, arriving, given, has_failed=True)[1])
                    add(edge.source, end, arriving)
        return left

    def _of(self, method: Method, array: int | None, given: Mapping[int, int]) -> int:
        return (
            given[array] if array in given and array is not None else self._places.of(method, array)
        )

    def _over(
        self, event: Event, sought: Sought, given: Mapping[int, int]
    ) -> tuple[bool, list[Start]]:
        """Whether the instruction gives all the cells their values; and what else to seek."""
        deed = self._deeds[event]
        outcomes = [self._written(event, each, sought, given) for each in deed.contracts]
        if deed.runs:
            outcomes.append(self._into(event, sought, given, has_failed=False))
        if deed.fills:
            outcomes.append((False, self._filled_unseen(event, sought, given)))
        stops = bool(outcomes) and deed.is_known and all(each for each, _ in outcomes)
        return stops, [each for _, more in outcomes for each in more]

    def _filled_unseen(self, call: Event, sought: Sought, given: Mapping[int, int]) -> list[Start]:
        """Such code may make the bytes itself, or take them from any other array that it gets."""
        deed, method = self._deeds[call], call.method
        places = {s: self._of(method, call.operands[s].reference, given) for s in deed.arrays}
        filled = [slot for slot in deed.fills if places[slot] & sought.places]
        self._met.is_handed_in |= any(places[s] & sought.places & APDU_BUFFER for s in filled)
        others = (slot for slot in deed.arrays if filled and filled != [slot])
        return [(call, Sought.whole(call, slot, places[slot])) for slot in others]

    def _written(
        self, event: Event, ranges: Ranges, sought: Sought, given: Mapping[int, int]
    ) -> tuple[bool, list[Start]]:
        method, rest, more = event.method, [sought], list[Start]()
        for item in ranges.signature.saying(Says.WRITE):
            slot = item.symbol >> 2
            places = self._of(method, event.subject(item.symbol), given)
            if slot >= Index.GHOST or not places & ~self._places.digests:
                continue
            written = Sought.of(event, item, places)
            if sought.is_apart(written):
                self._note_copy(event, ranges, slot, sought, given)
                continue
            if places == sought.places and not places & (UNFOLLOWED | self._many):
                rest = list(filter(None, (each.before(written) for each in rest)))
            if ranges.draws == slot:
                self.sources.setdefault(Site(method.body, event.offset, slot), self._setter)
                self._found |= method.body is self._setter.body
                self._met.filled |= places
                continue
            reads = ranges.signature.saying(Says.READ)
            for each in reads:
                source = Sought.of(event, each, self._of(method, event.subject(each.symbol), given))
                part, parts = sought.shifted(source, written), self._parts.setdefault(event, set())
                if len(parts) < _MOST_PARTS:
                    parts.add(part.bare)
                more.append((event, part if part.bare in parts else source))
            loads = [] if reads else self._origins.loads(event)
            more += self._loaded(method, loads, given)
            self._met.filled |= places * bool(reads or loads)
        if rest == [sought]:
            return False, more
        return True, [*more, *((event, each) for each in rest)]

    def _note_copy(
        self, event: Event, ranges: Ranges, slot: int, sought: Sought, given: Mapping[int, int]
    ) -> None:
        """The flow analysis follows only the copies that are made once the bytes are secret."""
        if sought.places & APDU_BUFFER and ranges.draws is None:
            for each in ranges.signature.saying(Says.READ):
                places = self._of(event.method, event.subject(each.symbol), given)
                is_given = each.symbol >> 2 < Index.GHOST and places == APDU_BUFFER
                if is_given and not sought.is_apart(Sought.of(event, each, places)):
                    self._met.copies[Site(event.method.body, event.offset, slot)] = None

    def _loaded(self, method: Method, loads: list[Event], given: Mapping[int, int]) -> list[Start]:
        """Those of other methods are searched for at once."""
        own: list[Start] = []
        for load in loads:
            assert load.signature is not None
            for item in load.signature.saying(Says.READ):
                array = load.subject(item.symbol)
                places = self._of(load.method, array, given if load.method is method else {})
                start = load, Sought.of(load, item, places)
                if load.method is method:
                    own.append(start)
                elif start not in self._begun:
                    self._begun.add(start)
                    self._upwards([start])
        return own

    def _into(
        self, call: Event, sought: Sought, given: Mapping[int, int], *, has_failed: bool
    ) -> tuple[bool, list[Start]]:
        inside, stops, more = sought.bare._replace(parameter=None), True, list[Start]()
        for inner in self._runs[call]:
            passed = {
                n: self._of(call.method, call.operands[n >> 2].reference, given)
                for n in filter(is_reference, inner.parameters)
            }
            key = inner, inside, has_failed, tuple(passed.values())
            if key not in self._through and inner not in self._entered:
                self._entered.add(inner)
                outer, self._met = self._met, _Met()
                left = self._from_exits(inner, inside, passed, has_failed)
                self._through[key], self._met = (left, self._met), outer
                self._entered.remove(inner)
            left, met = self._through.get(key) or ([inside], _Met())
            self._met.add(met)
            stops &= inside not in left
            more += ((call, self._in_caller(call, inner, e, given)) for e in left if e != inside)
        return stops, more

    def _from_exits(
        self, method: Method, sought: Sought, given: Mapping[int, int], has_failed: bool
    ) -> list[Sought]:
        exits = [e for e in method.events.values() if e.escapes] if has_failed else method.returns()
        starts = [(each, sought) for each in exits]
        for each in filter(self._runs.__contains__, exits):
            starts += self._into(each, sought, given, has_failed=True)[1]
        return list(dict.fromkeys(self._back(method, starts, given)))
