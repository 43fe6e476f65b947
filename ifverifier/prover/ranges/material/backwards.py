"""Searches backwards from some cells, through the writes that may have given them their values."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from functools import reduce
from operator import or_
from typing import NamedTuple

from ifverifier.analyses.ranges.format import Says
from ifverifier.prover.ranges.material.contexts import Context
from ifverifier.prover.ranges.material.copiers import Copiers
from ifverifier.prover.ranges.material.deeds import Deeds
from ifverifier.prover.ranges.material.met import Copy, Met, Start
from ifverifier.prover.ranges.material.origins import Origins
from ifverifier.prover.ranges.material.passing import Pass, Passes
from ifverifier.prover.ranges.material.sought import Sought
from ifverifier.prover.ranges.material.sweeps import Loop
from ifverifier.prover.ranges.model import Block, Edge, Event, Method
from ifverifier.prover.ranges.places import UNFOLLOWED

_MOST_STEPS = 400_000
"""Of all the searches for one setter."""
_LATER_SHARE = 4
"""Once one has spent them, the next are likely to as well, and get only a part."""
_STEPS_TO_LEARN = 10
"""To pass an instruction for the first time takes so much longer than to pass it again."""

Callers = Mapping[Method, Collection[Event]]


class _Step(NamedTuple):
    stops: bool
    """Whether the instruction gives all the cells their values."""
    more: list[Start]
    met: Met | None


class Quest(NamedTuple):
    """For a search that follows the cells, and not where their values came from. Each instruction
    has the cells that it reads, or none if it need only be reached."""

    takers: Mapping[Event, list[Sought]]
    """What it looks for."""
    ends: Mapping[Event, list[Sought]] = {}
    """Where it stops."""
    closed: Collection[Edge | Event] = ()
    """The ways that it does not go, as `order.py` gives them."""


class Backwards:
    def __init__(self, deeds: Deeds, origins: Origins, quest: Quest | None = None) -> None:
        self._deeds, self._quest = deeds, quest or Quest({})
        self.passes = Passes(deeds, origins, follows=quest is None)
        self.copiers, self.anywhere = Copiers(deeds, origins), Context(deeds)
        readers = {*quest.takers, *quest.ends} if quest else deeds.loads
        scope = deeds.places.numbers.scope
        self._entries, self._shared = set(scope.entries), scope.program.entries.shared
        self._touched = {
            event: places
            for event, places in deeds.touched.items()
            if deeds[event].may_write or event in readers
        }
        self._touched |= {each: -1 for each in self._quest.closed if isinstance(each, Event)}
        self._steps = self._allowed = _MOST_STEPS
        self._passed: dict[tuple[Event, Sought, Context], _Step] = {}
        self._through: dict[tuple[Context, Sought, bool], tuple[list[Sought], Met]] = {}
        """What a search through a callee has left, and what it met."""
        self._fills: dict[tuple[Loop, Context], list[Sought]] = {}
        self._entered: set[Method] = set()

    @property
    def is_spent(self) -> bool:
        return self._steps <= 0

    def renew(self) -> None:
        """For the next setter. What a search has left unfinished is forgotten."""
        if self.is_spent:
            self._passed, self._through = {}, {}
            self._allowed = _MOST_STEPS // _LATER_SHARE
        self._steps = self._allowed

    def run(self, starts: Iterable[Start], callers: Callers | None = None) -> Met:
        """Back to the beginning of the command. From some methods, only to the `callers` named."""
        return self._upwards(Met(elsewhere=dict.fromkeys(starts)), callers or {})

    def copies(self, events: Iterable[Event]) -> list[Copy]:
        """All that begin at these instructions."""
        return [each for event in events for each in self.passes.copies(event, self.anywhere)]

    def within(self, start: Start) -> Met:
        """Back to the beginning of the method."""
        self._back(start[0].method, [start], self.anywhere, met := Met())
        return self._upwards(met, {})

    def _upwards(self, met: Met, callers: Callers) -> Met:
        """From callee to caller."""
        pending: dict[Method, list[Start]] = {}
        seen: set[Start] = set()
        while True:
            for start in (each for each in met.elsewhere if each not in seen):
                seen.add(start)
                pending.setdefault(start[0].method, []).append(start)
            met.elsewhere = {}
            if not pending:
                return met
            method = next(iter(pending))
            for left in self._back(method, pending.pop(method), self.anywhere, met):
                if method.body in self._entries and left.parameter is None:
                    met.unfound |= {} if left.is_filled else {left.bare.adrift: None}
                elif method.body in self._shared:  # From another applet, or the card manager.
                    met.is_handed_in = True
                for call in callers.get(method, self._deeds.calls.get(method, ())):
                    sought = self.anywhere.in_caller(call, method, left)
                    if (call, sought.bare) not in seen:
                        seen.add((call, sought.bare))
                        pending.setdefault(call.method, []).append((call, sought))

    def _back(
        self, method: Method, starts: list[Start], context: Context, met: Met
    ) -> list[Sought]:
        """Returns what is still sought at the method's entry."""
        spots, touched, closed = self._deeds.spots, self._touched, self._quest.closed
        written = self._deeds.cells.same.written
        pending = [(*spots[event], self._recast(sought)) for event, sought in starts]
        seen, left, parts = set(pending), dict[Sought, None](), dict[Met, None]()

        def add(block: Block, position: int, sought: Sought) -> None:
            sought = self._recast(sought)
            if (block, position, sought) not in seen:
                seen.add((block, position, sought))
                pending.append((block, position, sought))

        def take(step: _Step) -> bool:
            self._steps -= 1
            for start, each in step.more:
                add(*spots[start], each)
            if step.met is not None:
                parts[step.met] = None
            return step.stops

        while pending and self._steps > 0:
            block, position, sought = pending.pop()
            places = -1 if sought.places & UNFOLLOWED else sought.places | UNFOLLOWED
            offset = reduce(or_, (each.places for each in sought.anchors), 0)
            events = (
                each
                for each in reversed(block.events[:position])
                if touched.get(each, 0) & places or (offset and written.get(each, 0) & offset)
            )
            if any(e in closed or take(self._over(e, sought, context)) for e in events):
                continue
            if not block.incoming:
                left[sought] = None
            for edge in (each for each in block.incoming if each not in closed):
                arriving = self._along(edge, block, sought, context)
                if edge.is_failure and edge.event and edge.event in self._deeds.runs:
                    take(self._into(edge.event, arriving, context, has_failed=True))
                end = spots[edge.event][1] + 1 if edge.event else len(edge.source.events)
                add(edge.source, end - (edge.event in closed), arriving)
        for each in parts:
            met.add(each)
        return list(left)

    def _recast(self, sought: Sought) -> Sought:
        """For a search that knows less of the cells."""
        return sought

    def _along(self, edge: Edge, block: Block, sought: Sought, context: Context) -> Sought:
        """A loop that may fill the cells is taken to run, though the way past it is searched."""
        loop = self._deeds.loops.get(block)
        if loop is None:
            return sought if block.named.keys().isdisjoint(sought.symbols) else sought.bare
        sought = sought.keeping(loop.is_steady)
        if sought.anchors and edge in loop.backs:  # Each turn could move them further.
            written = self._deeds.cells.same.written
            sought = sought.before_writing(reduce(or_, (written.get(e, 0) for e in loop.events)))
        fills = () if edge in loop.backs else self._filled_by(loop, context)
        is_filled = any(each.places == sought.places and each.may_span(sought) for each in fills)
        return sought._replace(is_filled=True) if is_filled else sought

    def _filled_by(self, loop: Loop, context: Context) -> list[Sought]:
        if (loop, context) not in self._fills:
            self._fills[loop, context] = fills = []
            deeds = ((e, self._deeds[e]) for e in loop.events if e in self._deeds)
            for event, ranges in ((e, each) for e, deed in deeds for each in deed.contracts):
                for item in ranges.signature.saying(Says.WRITE):
                    written = context.cells(event, item)
                    sources = self.passes.sources(event, ranges, context)
                    # A loop over a store's records, which sets a flag in each, fills none.
                    is_scratch = written.places & ~self._deeds.places.lasting
                    is_flag = not (sources or ranges.draws or is_scratch)
                    if not (written.is_fixed or sources & written.places or is_flag):
                        fills.append(context.swept(event, item))
        return self._fills[loop, context]

    def _over(self, event: Event, sought: Sought, context: Context) -> _Step:
        key = event, sought, context
        if key not in self._passed:
            self._steps -= _STEPS_TO_LEARN
            self._passed[key] = self._anchored_over(*key)
        return self._passed[key]

    def _anchored_over(self, event: Event, sought: Sought, context: Context) -> _Step:
        """An anchor may be wrong. So it only adds to what is met and sought without it."""
        anchors, written = self._deeds.cells.anchors, self._deeds.cells.same.written.get(event, 0)
        step, placed = self._first_over(event, sought, context), anchors.placed(event, sought)
        onwards = [] if step.stops else [sought]
        if placed != sought:
            there, met = self._first_over(event, placed, context), Met()
            for each in filter(None, (step.met, there.met)):
                met.add(each)
            onwards += [] if step.stops or there.stops else [placed]
            step = _Step(step.stops, [*step.more, *there.more], met or None)
        if not any(each.places & written for each in sought.anchors):
            return step._replace(more=[*step.more, *((event, each) for each in onwards[1:])])
        # What comes out of a callee has passed its writes already.
        is_call = event in self._deeds.runs
        more = step.more if is_call else [(at, anchors.before(at, e)) for at, e in step.more]
        return _Step(True, [*more, *((event, anchors.before(event, e)) for e in onwards)], step.met)

    def _first_over(self, event: Event, sought: Sought, context: Context) -> _Step:
        if event not in self._touched:
            return _Step(False, [], None)
        if _meets(self._quest.ends, event, sought, context):
            return _Step(True, [], None)
        deed, one = self._deeds[event], Pass(self.passes, event, sought, context)
        stops = [one.stops(each) for each in deed.contracts]
        if _meets(self._quest.takers, event, sought, context):
            one.met.takers[event] = None
        if event in self._deeds.loads and self.passes.follows:
            one.read()
        if deed.runs:
            inside = self._into(event, sought, context, has_failed=False)
            stops.append(inside.stops)
            one.more += inside.more
            one.met.add(inside.met or Met())
        if deed.fills and self.passes.follows:
            stops.append(False)
            one.fill_unseen()
        return _Step(bool(stops) and deed.is_known and all(stops), one.more, one.met or None)

    def _into(self, call: Event, sought: Sought, context: Context, *, has_failed: bool) -> _Step:
        stops, more, met = not has_failed, list[Start](), Met()
        same = self._deeds.cells.same[call.method]
        written = self._deeds.cells.same.written.get(call, 0)
        for inner in self._deeds.runs[call]:
            inside, given = sought.in_callee(call, inner, same), context.inside(call, inner)
            key = given, inside, has_failed
            if key not in self._through and inner not in self._entered:
                self._entered.add(inner)
                self._through[key] = self._from_exits(inner, *key)
                self._entered.remove(inner)
            left, below = self._through.get(key) or ([inside], Met())
            met.add(self.copiers.seen_by(call, context, below) if self.copiers[inner] else below)
            met.calls |= {call: None} if below.draws else {}
            loose = inside.adrift
            untouched = loose, loose.bare, loose._replace(facts=None)
            changed = [each for each in left if each.adrift not in untouched]
            stops &= changed == left
            more += ((call, context.in_caller(call, inner, each)) for each in changed)
            if any(each.places & written for each in inside.anchors):
                outer = (context.in_caller(call, inner, e) for e in left if e not in changed)
                more += ((call, sought._replace(anchors=e.anchors)) for e in outer if e.anchors)
        return _Step(stops, more, met or None)

    def _from_exits(
        self, method: Method, context: Context, sought: Sought, has_failed: bool
    ) -> tuple[list[Sought], Met]:
        exits = [e for e in method.events.values() if e.escapes] if has_failed else method.returns()
        starts, met = [(each, sought) for each in exits], Met()
        for each in filter(self._deeds.runs.__contains__, exits):
            step = self._into(each, sought, context, has_failed=True)
            starts += step.more
            met.add(step.met or Met())
        return self._back(method, starts, context, met), met


def _meets(
    wanted: Mapping[Event, list[Sought]], event: Event, sought: Sought, context: Context
) -> bool:
    if event not in wanted or sought.is_filled:
        return False
    read = [context.fitted(event, each) for each in wanted[event]]
    return not read or any(map(sought.surely_holds, read))
