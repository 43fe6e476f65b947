"""A crossing with the way to it. Most are never shown, so each fact waits until it is asked for."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.rules.judge import Leak
from ifverifier.policy import FieldKey
from ifverifier.prover.explain import wording
from ifverifier.prover.explain.crossings import CallPath, Site
from ifverifier.prover.explain.ways import Stop, Way, Ways, stop_of
from ifverifier.prover.findings import LeakKind, Place
from ifverifier.prover.infer.inference import Promotion

_MOST_HOPS = 64


def kind_of(site: Site) -> LeakKind:
    if site.bits & nodes.POINTS:
        return "reference"
    return "value" if site.bits & nodes.EXPLICIT else "implicit"


@dataclass(eq=False)
class Lead:
    ways: Ways
    leak: Leak
    route: CallPath
    kind: LeakKind
    way: Way
    """From where the secret is read to the crossing."""

    @property
    def here(self) -> Stop:
        return self.way[-1]

    @cached_property
    def place(self) -> Place:
        return wording.place_at(self.here)

    @cached_property
    def keeps_public(self) -> bool:
        """Whether it is a public object that is put in a secret place, and not the other way."""
        node, _ = next(nodes.entries(self.route.site.bits))
        return nodes.is_secret(self.leak.target) and not nodes.is_secret(node)

    @property
    def has_start(self) -> bool:
        """False if the way could not be followed back to a secret field or a source."""
        return self.ways.is_start(self.way[0])

    @cached_property
    def _last(self) -> CallPath:
        return self.ways.onwards(self.route)

    @cached_property
    def onwards(self) -> list[Stop]:
        """From the crossing, into the callees that are handed the secret, to the write itself."""
        stops = [stop_of(each) for each in self._last.sites()][::-1]
        return stops[stops.index(self.here) :]

    @cached_property
    def holders(self) -> list[Stop]:
        """Where the public object came from."""
        if self.keeps_public:
            return self.ways.holders(self.route, self.route.site.write.value)
        return self._written(self._last)

    @cached_property
    def start(self) -> Stop:
        """Where the secret is named."""
        if not self.keeps_public:
            return self.way[0]
        return next((each for each in self._written(self._last) if each.label), self.onwards[-1])

    @cached_property
    def target(self) -> str:
        flows, last = self.ways.navigator.flows, self.onwards[-1]
        return wording.target(flows, self.leak, self.route, last, self.holders, self.keeps_public)

    # What inference asks: see its `Lead`.

    @property
    def origin(self) -> FieldKey | None:
        return self.start.field_key

    @cached_property
    def places(self) -> list[Promotion]:
        last = self._last
        if not self.keeps_public and not any(stop.field for stop in self.holders):
            # A new object is public because of where it is stored, which may be after the write.
            return _promotions(self.ways.keepers(last), last.site, contents=True)
        return _promotions(self.holders, last.site, self.keeps_public)

    @cached_property
    def hops(self) -> list[Promotion]:
        before = () if self.keeps_public else self.way[:-1][-_MOST_HOPS:]
        return [promotion for stop in before for promotion in self._hop(stop)]

    def _hop(self, stop: Stop) -> list[Promotion]:
        trace, promotions = stop.trace, []
        for write in trace.writes():
            if write.offset == stop.offset and write.through and write.value & trace.secret:
                site = Site(trace, write, write.value & trace.secret)
                last = self.ways.onwards(CallPath(site, None))
                promotions += _promotions(self._written(last), last.site)
        return promotions

    def _written(self, route: CallPath) -> list[Stop]:
        """The field that a site writes, if it does, and where its object came from."""
        stop = stop_of(route.site)
        own = [stop] if stop.puts and route.site.write.through else []
        return own + self.ways.holders(route, route.site.write.through)


def _promotions(holders: list[Stop], site: Site, contents: bool = False) -> list[Promotion]:
    promotions = []
    for stop in holders:
        key = stop.field_key
        is_value = stop.puts and not contents and not site.bits & nodes.POINTS
        label = Label.SECRET if is_value else Label.CONTENTS
        if key and label > stop.label:
            promotions.append((key, label))
    return list(dict.fromkeys(promotions))
