"""Follows the holes and the clean ranges through a program, under given marks for its writes. It
finds the reads that must be hidden, those that may be shown, and the holes that no proof allows."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ifverifier.analyses.ranges.format import Colour, Flag, Index, Says, View
from ifverifier.analyses.ranges.items import Item, Signature
from ifverifier.analyses.ranges.marks import Marks
from ifverifier.prover.link.body import Body
from ifverifier.prover.ranges.facts import Facts
from ifverifier.prover.ranges.model import Event, Method
from ifverifier.prover.ranges.places import Colours
from ifverifier.prover.ranges.slices import Slices
from ifverifier.prover.ranges.states import Site
from ifverifier.prover.ranges.touches import Sites, Summary

AllMarks = Mapping[Body, Mapping[int, Marks]]


class Why(Enum):
    """How a hole comes to light."""

    READ = auto()
    SENT = auto()
    CALLED = auto()
    """Code runs of which nothing is known."""
    RETURNS = auto()
    FAILS = auto()
    LOST = auto()
    """The proof can no longer name its array."""
    LATE = auto()
    """It is made in the APDU buffer after a send."""


class Exposure(NamedTuple):
    why: Why
    body: Body
    offset: int
    first: int | None = None
    last: int | None = None
    """The indexes that the hole lies within, as far as they are known."""

    def of(self, hole: Item, facts: Facts) -> Exposure:
        first, last = max(facts.least(hole.low), 0), facts.greatest(hole.high) - 1
        return self._replace(first=first, last=last if last < 0x7000 else None)


@dataclass
class Found:
    dirty: dict[Site, Sites] = field(default_factory=dict)
    """The reads that may see a hole, each with the writes that make it."""
    showable: set[Site] = field(default_factory=set)
    exposed: dict[Site, Exposure] = field(default_factory=dict)
    """The hidden writes that cannot stay so."""
    mixed: set[Site] = field(default_factory=set)
    """The operands through which a callee writes where another, hidden one may have."""

    def add(self, other: Found) -> None:
        for reader, origins in other.dirty.items():
            self.dirty[reader] = self.dirty.get(reader, origins) | origins
        self.showable |= other.showable
        self.mixed |= other.mixed
        for origin, how in other.exposed.items():
            self.exposed.setdefault(origin, how)


class Buffers:
    """What is shared by the walks of all methods: see `walks.py`."""

    def __init__(
        self,
        slices: Slices,
        colours: Colours,
        marks: AllMarks,
        is_total: Mapping[Body, bool],
        helpers: Iterable[Body],
    ) -> None:
        """An operand of one of the `helpers` is marked where it is passed, and not inside."""
        self.colours, self.marks, self.is_total = colours, marks, is_total
        self.numbers, self.helpers = colours.places.numbers, set(helpers)
        self.slices = slices
        self.hidden, self.shown = 0, colours.of_places(slices.closed)
        """The colours that have such writes."""
        for body, own in marks.items():
            method = self.numbers.methods[body]
            for offset, each in own.items():
                for slot, views in enumerate(each.operands):
                    mask = colours.of(method, method.events[offset].operands[slot].reference)
                    self.hidden |= mask * (views.write is View.HIDDEN)
                    self.shown |= mask * (views.write is View.SHOWN or views.resets)
        self.active = self.hidden | self.shown
        self.summaries: dict[Body, Summary] = {}
        self.found = Found()
        """By the walk that is under way."""

    def expose(self, origins: Sites, how: Exposure) -> None:
        for each in sorted(origins, key=Site.order):
            self.found.exposed.setdefault(each, how)

    def meet(self, readers: Sites, hole: Item, origins: Sites, facts: Facts) -> None:
        """Some reads may see a hole."""
        dirty = self.found.dirty
        for reader in sorted(readers, key=Site.order):
            if reader.slot is not None:
                dirty[reader] = dirty.get(reader, origins) | origins
                continue
            if reader[:2] in self.numbers.scope.exits:
                continue
            event = self.numbers.methods[reader.body].events[reader.offset]
            how = Exposure(_how_it_reads(event), reader.body, reader.offset)
            self.expose(origins, how.of(hole, facts))

    def summary(self, event: Event) -> Summary:
        """Of what an instruction runs. The sites of a contract or an instruction are its own."""
        if event.inner:
            return self.summaries[event.inner.body]
        if not (event.callee and event.callee.several):
            return _of_event(event)
        here = frozenset({Site(event.method.body, event.offset, None)})
        summary = Summary()
        for part in event.callee.several:
            other = (
                self.summaries[part]
                if isinstance(part, Body)
                else _of_signature(part.signature, here)
            )
            for reach, sites in other.reads.items():
                colours = reach if isinstance(reach, int) else Colour.ANY
                summary.reads[colours] = summary.reads.get(colours, sites) | sites
            summary.writes |= {e if isinstance(e, int) else Colour.ANY: None for e in other.writes}
        return summary

    def readers(self, event: Event, item: Item, sites: Sites) -> Sites:
        """Those to mark if an item of a callee's summary sees a hole."""
        slot, body = item.symbol >> 2, event.method.body
        assert event.signature is not None
        is_here = (
            event.inner.body in self.helpers
            if event.inner
            else not event.signature.flags & Flag.SENDS
        )
        is_here = is_here and slot < Index.GHOST and event.is_markable
        return frozenset({Site(body, event.offset, slot)}) if is_here else sites


def _how_it_reads(event: Event) -> Why:
    flags = event.signature.flags if event.signature else 0
    if flags & Flag.CONTRACT:
        return Why.SENT if flags & Flag.SENDS else Why.READ
    is_known = event.inner and event.offset not in event.method.body.initialising
    return Why.READ if is_known else Why.CALLED


_OF_EVENTS = WeakKeyDictionary[Event, Summary]()


def _of_event(event: Event) -> Summary:
    assert event.signature is not None
    if event not in _OF_EVENTS:
        here = frozenset({Site(event.method.body, event.offset, None)})
        _OF_EVENTS[event] = _of_signature(event.signature, here)
    return _OF_EVENTS[event]


def _of_signature(signature: Signature, here: Sites) -> Summary:
    summary = Summary()
    summary.reads = dict.fromkeys(
        filter(None, (signature.reads, *signature.saying(Says.READ))), here
    )
    summary.writes = dict.fromkeys(filter(None, (signature.writes, *signature.saying(Says.WRITE))))
    summary.cleans = [e for e in signature.items if e.says in (Says.CLEAN, Says.RESET)]
    return summary


class ColoursOf(dict[int, int]):
    """By the symbols of one method."""

    def __init__(self, colours: Colours, method: Method) -> None:
        self._colours, self._method = colours, method

    def __missing__(self, named: int) -> int:
        return self.setdefault(named, self._colours.of(self._method, named))
