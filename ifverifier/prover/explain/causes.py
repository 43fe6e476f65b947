"""Sorts the crossings by their causes, so that each cause is one finding.

    if (Util.arrayCompare(mac, ...) != 0)   // the cause: a decision on a secret
        ISOException.throwIt(...);          // a crossing
    counter++;                              // another, as is all that the command goes on to do

A cause is the first place on a secret's way where it is copied out, or decides something that is
seen. A later decision on a secret is a cause of its own, so mending one never brings more to light.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple, get_args

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.rules.judge import Leak
from ifverifier.prover.explain.crossings import CallPath, Navigator, Site
from ifverifier.prover.explain.leads import Lead, kind_of
from ifverifier.prover.explain.ways import Decided, Stop, Way, Ways, stop_of
from ifverifier.prover.findings import LeakKind
from ifverifier.prover.solve.progress import Progress, counted

STRONGEST_FIRST = get_args(LeakKind)


@dataclass(eq=False)
class Cause:
    stop: Stop
    lead: Lead
    """Its way passes the stop, and ends at the nearest crossing."""
    others: list[Lead] = field(default_factory=list)
    """The other ways from it to a crossing."""
    followers: list[Lead] = field(default_factory=list)
    """The crossings that only come after its decisions. A way of these has just its two ends."""

    @property
    def leads(self) -> tuple[Lead, ...]:
        return self.lead, *self.others, *self.followers


def causes_of(
    navigator: Navigator, routes: list[tuple[Leak, CallPath]], progress: Progress | None
) -> list[Cause]:
    navigator.renew()
    return _Search(Ways(navigator), routes).run(progress)


class _Reached(NamedTuple):
    """The best way that is known from a decision to a crossing."""

    rank: tuple[bool, int, bool, int]
    decided: Decided
    crossing: int
    then: Way
    """After the site at which `decided` ends."""


_Point = int | tuple[Stop, int]
"""A crossing by its number, or a decision with the secrets that are followed."""


class _Search:
    """Goes back from all the crossings at once, so that each decision is visited once."""

    def __init__(self, ways: Ways, routes: list[tuple[Leak, CallPath]]) -> None:
        self._ways, self._routes = ways, routes
        self._causes: dict[Stop, Cause] = {}
        self._cause_at: dict[Stop, Cause] = {}
        """For each crossing that has a way of its own."""
        self._cause_of: dict[_Point, Cause] = {}
        self._reached: dict[tuple[Stop, int], _Reached] = {}
        self._followers: dict[_Point, list[_Point]] = {}

    def run(self, progress: Progress | None) -> list[Cause]:
        own: dict[int, list[Way]] = {}
        for number, (_, route) in enumerate(counted(self._routes, progress, "finding causes")):
            if ways := self._visit(number, route.site, number, ()):
                own[number] = ways
        self._add_crossings(own)
        self._add_decisions()
        self._add_followers()
        return list(self._causes.values())

    def _lead(self, number: int, way: Way, kind: LeakKind | None = None) -> Lead:
        leak, route = self._routes[number]
        return Lead(self._ways, leak, route, kind or kind_of(route.site), way)

    def _visit(self, point: _Point, site: Site, crossing: int, then: Way) -> list[Way]:
        """Notes the decisions behind a site, and returns the ways that pass none."""
        ways: list[Way] = []
        if self._ways.navigator.is_spent:
            return ways
        is_fault = self._routes[crossing][0].target == nodes.FAULT
        for found in self._ways.towards(site, is_crossing=isinstance(point, int)):
            if not isinstance(found, Decided):
                ways.append(found)
                continue
            key = stop_of(found.decision), found.decision.bits
            self._followers.setdefault(key, []).append(point)
            # Of the crossings that come after it, the first in the code is shown.
            distance = found.site.write.offset - key[0].offset
            rank = is_fault, len(found.onwards) + len(then), distance < 0, distance
            if key not in self._reached or rank < self._reached[key].rank:
                self._reached[key] = _Reached(rank, found, crossing, then)
        return ways

    def _add(self, point: _Point, lead: Lead, earlier: Cause | None, stop: Stop) -> Cause:
        cause = earlier or self._causes.get(stop)
        if cause is None:
            cause = self._causes[stop] = Cause(stop, lead)
        else:
            cause.others.append(lead)
        self._cause_of[point] = cause
        return cause

    def _add_crossings(self, own: dict[int, list[Way]]) -> None:
        """One that lies on another's way comes first, and is the cause of both."""
        leads = {number: self._lead(number, ways[0]) for number, ways in own.items()}

        crossed = {(lead.here, lead.kind == "implicit") for lead in leads.values()}

        def order(number: int) -> tuple[object, ...]:
            lead = leads[number]
            is_implicit = lead.kind == "implicit"
            is_later = any((stop, is_implicit) in crossed for stop in lead.way[:-1])
            strength = STRONGEST_FIRST.index(lead.kind)
            return is_implicit, is_later and len(lead.way), not lead.keeps_public, strength

        by_start: dict[Stop, Cause] = {}
        keeping: Cause | None = None
        for number in sorted(leads, key=order):
            lead = leads[number]
            earlier = self._first_on(lead.way)
            if lead.kind == "implicit":
                earlier = earlier or by_start.get(lead.way[0])
            elif lead.kind == "reference" and not (lead.keeps_public or lead.has_start):
                # An object that a secret place keeps counts as secret, wherever else it goes.
                earlier = earlier or keeping
            cause = self._add(number, lead, earlier, lead.here)
            self._cause_at.setdefault(lead.here, cause)
            if lead.kind != "implicit":
                by_start.setdefault(lead.way[0], cause)
            if lead.keeps_public:
                keeping = keeping or cause

    def _first_on(self, way: Way) -> Cause | None:
        return next((self._cause_at[stop] for stop in way if stop in self._cause_at), None)

    def _add_decisions(self) -> None:
        done: set[_Point] = set()
        while fresh := [key for key in self._reached if key not in done]:
            done.update(fresh)
            for key in fresh:
                _, decided, crossing, then = self._reached[key]
                then = (*decided.way(), *then)
                if then[0] == key[0]:
                    then = then[1:]  # A call that throws is both the decision and the write.
                if ways := self._visit(key, decided.decision, crossing, then):
                    way = next((each for each in ways if not self._first_on(each)), ways[0])
                    lead = self._lead(crossing, (*way, *then), "implicit")
                    self._add(key, lead, self._first_on(way), key[0])

    def _add_followers(self) -> None:
        pending = list(self._cause_of)
        for point in pending:
            cause = self._cause_of[point]
            for each in self._followers.get(point, ()):
                if each not in self._cause_of:
                    self._cause_of[each] = cause
                    pending.append(each)
                    if isinstance(each, int):
                        way = (cause.lead.way[0], stop_of(self._routes[each][1].site))
                        cause.followers.append(self._lead(each, way, "implicit"))
        navigator = self._ways.navigator
        for number, (leak, route) in enumerate(self._routes):
            if navigator.is_spent:  # Even one that has a cause may have others.
                navigator.untraced.append(leak)
            elif number not in self._cause_of:  # No way to it was found, but it must be reported.
                here = stop_of(route.site)
                self._add(number, self._lead(number, (here,)), self._cause_at.get(here), here)
