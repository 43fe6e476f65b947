"""Chooses the marks: the flow analysis says which writes are secret, and the range analysis which
reads may see them, until neither has more to say.

A write whose hole would come to light stays natural. The flow analysis then reports it, as it would
have without any of this.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.analyses.flow.rules.transfer import FlowRules
from ifverifier.analyses.ranges.format import Colour, Index, Safe, Says, Sort, View
from ifverifier.analyses.ranges.marks import NATURAL, NONE, Marks, Views
from ifverifier.analyses.ranges.terms import is_reference, symbol
from ifverifier.program import ir
from ifverifier.program.hierarchy import Member
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.graph import Provider
from ifverifier.prover.ranges.buffers import AllMarks, Buffers, Exposure, Found, Why
from ifverifier.prover.ranges.callees import Field
from ifverifier.prover.ranges.closure import closure
from ifverifier.prover.ranges.heat import Heat
from ifverifier.prover.ranges.helpers import helpers_of, lent_the_buffer
from ifverifier.prover.ranges.material.keys import Keys
from ifverifier.prover.ranges.model import Event, Method
from ifverifier.prover.ranges.places import APDU_BUFFER, Colours, Places
from ifverifier.prover.ranges.slices import Slices
from ifverifier.prover.ranges.states import Site
from ifverifier.prover.ranges.touches import Sites
from ifverifier.prover.ranges.tours import Tours
from ifverifier.prover.ranges.walks import AFTER_HEADER, Walk
from ifverifier.prover.solve import fixpoint

_MOST_ROUNDS = 24
_OLDEST = 0, False

Toured = dict[tuple[int, bool, frozenset[Method]], Tours]
"""By what decides the colours."""


def name_of(member: Member) -> tuple[str, str, str]:
    """The same in every linking of a program."""
    return member.owner.name, *member.key


class Totality(dict[Body, bool]):
    """Whether nothing in a method can fail."""

    def __init__(self, places: Places) -> None:
        self._numbers = places.numbers

    def __missing__(self, body: Body) -> bool:
        events = self._numbers.methods[body].events.values()
        failing = (each for each in events if each.can_fail)
        return self.setdefault(body, all(each.safety(self) == Safe.TOTAL for each in failing))


@dataclass
class Marking:
    """The marks that a solved flow analysis relies on, and why some writes have none."""

    slices: Slices
    colours: Colours
    is_total: Totality
    twins: Mapping[Body, Body]
    """For each method as it was analysed for ranges, the same in the flow analysis's program."""
    marks: AllMarks = field(default_factory=dict)
    helpers: set[Body] = field(default_factory=set)
    exposed: dict[Site, Exposure] = field(default_factory=dict)
    demoted: set[Site] = field(default_factory=set)
    """The writes to a secret array that would be shown, did no secret decide them."""
    dirty: Mapping[Site, Sites] = field(default_factory=dict)
    walks: Mapping[Body, Walk] = field(default_factory=dict)
    seen: set[tuple[Site, Site]] = field(default_factory=set)
    """Each read and write that were in `dirty` in some round, though it be exposed since."""


def twins_of(places: Places, flows: Flows) -> dict[Body, Body]:
    theirs = {name_of(body.method): body for body in flows.methods}
    return {body: theirs[name_of(body.method)] for body in places.numbers.scope.order}


class Marker:
    def __init__(
        self, places: Places, slices: Slices, flows: Flows, keys: Keys | None, toured: Toured
    ) -> None:
        """`flows` is solved, under the marks of `keys` alone. It is solved again in place."""
        scope, self._flows = places.numbers.scope, flows
        self._keys: AllMarks = keys.marks() if keys else {}
        self._unwrapped = keys.recent if keys else set()
        self._numbers, self._scope = places.numbers, scope
        labelled = [each for each in scope.stores if self._is_labelled(each)]
        may_last = not scope.is_card and not flows.judge.is_open()
        twins = twins_of(places, flows)
        helpers = helpers_of(places.numbers, twins)
        self._lent = lent = lent_the_buffer(places, helpers)
        self._colours = Colours(places, labelled, may_last, lent)
        self._tours = toured.setdefault((self._colours.labelled_places, may_last, lent), Tours())
        self.marking = Marking(slices, self._colours, Totality(places), twins, self._keys, helpers)
        self._walked: dict[Body, FlowRules] = {}
        self._safe: dict[tuple[Body, int], int] = {}
        self._opened: set[Body] = set()
        """The helpers that have been tried with marks of their own."""
        self._round = 0
        self._ages: dict[Site, tuple[int, bool]] = {}
        """When each write was first hidden, and whether only its condition was secret."""
        self._markable: set[Site] = set()
        self._mixed: set[Site] = set()
        """Those that are hidden only because another operand is."""
        self._views: dict[Site, Views] = {}
        """Of the operands that are written."""

    def _is_labelled(self, each: Field) -> bool:
        return bool(self._flows.labels.get((each.cls.name, *each.key)))

    def run(self) -> Marking:
        marking = self.marking
        self._solve(dict.fromkeys(marking.twins, None))
        hides = False
        for _ in range(_MOST_ROUNDS):
            self._round += 1
            heat, helpers = Heat(self._flows, self._walked), set(marking.helpers)
            self._mark_safe(heat)
            self._mark_writes(heat, hides)
            marks = self._with_reads()
            marking.seen |= {(read, each) for read, of in marking.dirty.items() for each in of}
            changed = {
                b: None for b in marking.twins if marks.get(b, {}) != marking.marks.get(b, {})
            }
            marking.marks = marks
            self._solve(changed)
            if not changed and marking.helpers == helpers:
                if not any(self._flows.judge.leaks()) or (hides and not self._open_handlers()):
                    break
                hides = True
        return marking

    def _solve(self, changed: Mapping[Body, None]) -> None:
        self._walked |= watched(self._flows, self.marking, changed)

    def _events(self, heat: Heat) -> Iterator[tuple[Body, Event]]:
        for body, twin in self.marking.twins.items():
            if heat.has(twin):
                yield from (
                    (twin, e) for e in self._numbers.methods[body].events.values() if e.signature
                )

    def _mark_safe(self, heat: Heat) -> None:
        for body, twin in self.marking.twins.items():
            events = self._numbers.methods[body].events
            for offset in heat.secret_faults(twin) if heat.has(twin) else ():
                event = events.get(offset)
                if event and event.can_fail and (body, offset) not in self._safe:
                    self._safe[body, offset] = self._useful_safety(event)

    def _useful_safety(self, event: Event) -> int:
        if event.inner:  # Its own marks take its faults from its signature.
            return Safe.NOT_NULL * bool(event.nulls[0] and not event.nulls[1])
        safe = event.safety(self.marking.is_total)
        if isinstance(event.at, ir.FieldAccess | ir.Length | ir.Divide):
            return safe if safe == Safe.TOTAL else 0
        has_receiver = (
            isinstance(event.at, ir.Invoke) and event.method.body.calls[event.offset].has_receiver
        )
        return safe if safe & Safe.IN_BOUNDS or has_receiver else 0

    def _written(self, event: Event) -> Iterator[int]:
        """The operands that a mark at this instruction can give another view for writing."""
        assert event.signature is not None
        keyed = self._keys.get(event.method.body, {}).get(event.offset, NONE).keyed
        if not event.is_markable:
            return
        if event.callee and not (event.inner or event.callee.contract):
            return  # It has no range in which to make a hole.
        if event.inner:
            slots = {
                n >> 2
                for n in event.inner.parameters
                if is_reference(n) and self._passes(event.inner.body, n)
            }
        else:
            slots = {each.symbol >> 2 for each in event.signature.saying(Says.WRITE)}
        for slot in sorted(slots if keyed is None else slots | {keyed}):
            array = event.operands[slot].reference if slot < Index.GHOST else None
            if array is not None and not self._passes(event.method.body, array):
                yield slot

    def _lent_to(self, call: Event) -> Iterator[Site]:
        """The operands that can be marked, if need be, though the callee has marks of its own."""
        if call.inner and call.is_markable and call.inner in self._lent:
            for name in filter(is_reference, call.inner.parameters):
                is_named = name >> 2 < Index.GHOST and call.operands[name >> 2].reference
                if is_named and self._colours.of(call.inner, name) & Colour.APDU:
                    yield Site(call.method.body, call.offset, name >> 2)

    def _passes(self, body: Body, array: int) -> bool:
        """Whether an array is a parameter that the method's callers mark in its place."""
        method = self._numbers.methods[body]
        if array not in method.parameters or body in self._scope.open:
            return False
        colours, palette = self._colours.of(method, array), self._colours
        if colours == Colour.APDU:  # Rule [mark]. Its ranges do not name the parameter.
            return False
        is_uniform = not colours & ~palette.unlabelled or not colours & ~palette.labelled
        return body in self.marking.helpers or not is_uniform

    def _mark_writes(self, heat: Heat, hides: bool) -> None:
        views = {}
        for twin, event in self._events(heat):
            lent = set(self._lent_to(event))
            self._markable |= lent
            mixed = (each.slot or 0 for each in lent & self._mixed)
            for slot in sorted({*self._written(event), *mixed}):
                site = Site(event.method.body, event.offset, slot)
                value = heat.written(twin, event.offset, slot)
                self._markable.add(site)
                if (
                    value is not None
                    and (chosen := self._view(heat, event, site, value, hides)) != NATURAL
                ):
                    views[site] = chosen
                    if chosen.write is View.HIDDEN:
                        self._ages.setdefault(site, (self._round, not heat.is_value(twin, value)))
        if hides:
            self.marking.demoted |= {
                s for s, old in self._views.items() if old.write is View.SHOWN and s not in views
            }
        self._views = views

    def _view(self, heat: Heat, event: Event, site: Site, value: int, hides: bool) -> Views:
        assert site.slot is not None and event.signature is not None
        twin, palette = self.marking.twins[site.body], self._colours
        colours = palette.of(event.method, event.operands[site.slot].reference)
        resets = not site.slot and bool(event.signature.saying(Says.RESET))
        resets = resets and not heat.is_called_in_secret(twin, event.offset)
        is_hot = heat.is_hot(twin, value) or site in self._mixed
        if colours and not colours & ~palette.unlabelled:
            is_hidden = hides and is_hot and site not in self.marking.exposed
            is_hidden = is_hidden and heat.is_public_place(twin, event.offset, site.slot)
            read = View.HIDDEN if event.inner else View.NATURAL
            return Views(read, View.HIDDEN, resets) if is_hidden else NATURAL
        if not colours or colours & ~palette.labelled or event.inner:
            return NATURAL
        # Its condition may be secret only because it reads what this very write would show.
        may_show = not (is_hot if hides else heat.is_value(twin, value))
        may_show &= site not in self.marking.demoted
        # Rule [key-material]. A key that is unwrapped into a secret array stays secret there.
        may_show &= site not in self._unwrapped
        if self._scope.is_card and not colours & Colour.TRANSIENT:
            # The label of a lasting array speaks of whatever is put there, a PIN or a random key.
            call = twin.calls.get(event.offset)
            may_show &= bool(call and call.link and call.link.released)
        return Views(View.NATURAL, View.SHOWN if may_show else View.NATURAL, resets)

    def _with_reads(self) -> AllMarks:
        marking = self.marking
        while True:
            buffers = Buffers(
                marking.slices,
                self._colours,
                self._marks(self._views),
                marking.is_total,
                marking.helpers,
            )
            found = self._tours.run(buffers) if buffers.active else Found()
            if mixed := found.mixed & self._markable - self._mixed - marking.exposed.keys():
                self._mixed |= mixed
                self._views |= dict.fromkeys(mixed, Views(View.HIDDEN, View.HIDDEN))
                continue
            if not found.exposed:
                break
            blame = {site: self._blame(site, how) for site, how in found.exposed.items()}
            most = max(blame.values())
            for site in (each for each in blame if blame[each] == most):
                self._give_up(site, found.exposed[site])
        marking.dirty, shown = found.dirty, 0
        marking.walks = self._tours.walks() if buffers.active else {}
        views = dict(self._views)
        for site in found.dirty:
            views[site] = views.get(site, NATURAL)._replace(read=View.HIDDEN)
        for site in found.showable:
            views[site] = views.get(site, NATURAL)._replace(read=View.SHOWN)
            shown |= self._colours_at(site)
        # A shown write is of use only to a shown read.
        idle = self._colours.labelled & ~shown
        return self._marks(
            {s: v for s, v in views.items() if v.read or self._colours_at(s) & ~idle}
        )

    def _give_up(self, site: Site, how: Exposure) -> None:
        """A helper's own marks may do better than its callers'. If they do not, it is a helper
        again, so that the finding is about the caller at fault and not about all of them."""
        marking, method = self.marking, self._numbers.methods[site.body]
        event = method.events[site.offset]
        assert site.slot is not None
        self._views.pop(site, None)
        if event.inner and event.inner.body in marking.helpers - self._opened:
            marking.helpers.remove(event.inner.body)
            self._opened.add(event.inner.body)
        elif site.body in self._opened and event.operands[site.slot].reference in method.parameters:
            marking.helpers.add(site.body)
        elif not (event.inner and self._has_own_marks(event.inner.body, site.slot)):
            marking.exposed[site] = self._first_cause(how)

    def _open_handlers(self) -> bool:
        """A command's handler with two callers looks like a helper. But a caller's mark hides all
        that it reads of the APDU buffer, even the header, so it is tried with marks of its own."""
        marking, places, found = self.marking, self._colours.places, set[Body]()
        for body, offset, slot in (*marking.dirty, *self._views):
            inner = self._numbers.methods[body].events[offset].inner
            if inner and places.of(inner, symbol(slot or 0, Sort.REFERENCE)) == APDU_BUFFER:
                found |= {inner.body} & marking.helpers - self._opened
        marking.helpers -= found
        self._opened |= found
        if found:
            marking.demoted.clear()  # The header may be all that decided them.
        return bool(found)

    def _has_own_marks(self, helper: Body, slot: int) -> bool:
        is_opened = helper in self._opened - self.marking.helpers
        return is_opened and not self._passes(helper, symbol(slot, Sort.REFERENCE))

    def _first_cause(self, how: Exposure) -> Exposure:
        """A call may seem to read a hole only because its own write over it is no longer hidden."""
        given_up = (each for each in self.marking.exposed if each in self._mixed)
        over = next((each for each in given_up if each[:2] == (how.body, how.offset)), None)
        if over is None or how.why is not Why.READ:
            return how
        return self.marking.exposed[over]._replace(first=how.first, last=how.last)

    def _blame(self, site: Site, how: Exposure) -> tuple[int, bool, bool, bool]:
        """The highest become natural first, since the other holes may then be seen no more. A later
        write may clean them, as may one in the method that sends; and one that may start in the
        command's header widens every hole that it is joined with."""
        inside = closure([how.body], self._scope.called_by)
        event = self._numbers.methods[site.body].events[site.offset]
        assert event.signature is not None
        writes = (e for e in event.signature.saying(Says.WRITE) if e.symbol >> 2 == site.slot)
        lows = [event.span(each)[1] for each in writes]
        is_placed = lows and all(e and event.started.is_below(AFTER_HEADER, e) for e in lows)
        return *self._ages.get(site, _OLDEST), site.body in inside, not is_placed

    def _colours_at(self, site: Site) -> int:
        method = self._numbers.methods[site.body]
        assert site.slot is not None
        return self._colours.of(method, method.events[site.offset].operands[site.slot].reference)

    def _marks(self, views: Mapping[Site, Views]) -> AllMarks:
        marks = {body: dict(own) for body, own in self._keys.items()}
        for (body, offset), safe in self._safe.items():
            if safe:
                own = marks.setdefault(body, {})
                own[offset] = own.get(offset, NONE)._replace(safe=safe)
        sliced = self.marking.slices.shown
        views = {**views, **{e: views.get(e, NATURAL)._replace(write=View.SHOWN) for e in sliced}}
        for (body, offset, slot), each in views.items():
            own = marks.setdefault(body, {})
            old: Marks = own.get(offset, NONE)
            assert slot is not None
            size = max(slot + 1, len(old.operands))
            own[offset] = old._replace(
                operands=tuple(each if n == slot else old.of(n) for n in range(size))
            )
        return marks


def watched(flows: Flows, marking: Marking, changed: Iterable[Body]) -> dict[Body, FlowRules]:
    """Solves some methods again under their marks, and gives what was seen in each that was."""
    touched = set[Provider]()
    for body in changed:
        twin = marking.twins[body]
        method = flows.methods[twin]
        method.marks, method.is_watched = marking.marks.get(body, {}), True
        method.region_ends = None
        touched.add(twin)
    if not touched:
        return {}
    fixpoint.solve_again(flows, touched, dict.fromkeys(_everything(flows)))
    return {body: each.rules for body, each in flows.take_solutions().items()}


def _everything(flows: Flows) -> Iterator[Provider]:
    yield from flows.program.roots()
    yield from flows.program.linker.links.values()
    yield from (link for body in flows.program.bodies for link in body.sites.values())
