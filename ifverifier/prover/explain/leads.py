"""A crossing with the way to it. Most are never shown, so each fact waits until it is asked for."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.rules.judge import Leak
from ifverifier.policy import FieldKey
from ifverifier.program import ir
from ifverifier.prover.explain import wording
from ifverifier.prover.explain.crossings import CallPath, Site
from ifverifier.prover.explain.holes import Exposed, Material, Spot
from ifverifier.prover.explain.ways import Stop, Way, Ways, stop_of
from ifverifier.prover.findings import LeakKind, Place
from ifverifier.prover.infer.inference import Promotion
from ifverifier.prover.link.body import Body
from ifverifier.prover.ranges.buffers import Why
from ifverifier.prover.ranges.material.deeds import handles_keys, is_cipher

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
            return (self.earlier or self.way)[0]
        return next((each for each in self._written(self._last) if each.label), self.onwards[-1])

    @property
    def earlier(self) -> Way:
        """If the way starts at a read of a buffer: how the secret came to be there."""
        return () if self.keeps_public else self.ways.earlier(self.way[0])

    @property
    def material(self) -> Material | None:
        """Set if the secret is one only because it becomes a key."""
        return self.ways.navigator.holes.material.get(self.start.spot)

    @property
    def decryption(self) -> Spot | None:
        """The call, if the secret is key material that it has decrypted."""
        spot = self.start.spot
        call = spot[0].calls.get(spot[1]) if self.material and self.material.is_source else None
        link = call.link if call else None
        return spot if link and link.resolved and is_cipher(link.resolved) else None

    @property
    def reader(self) -> Body | None:
        """The method, if the secret is a key's byte that it tests, or rewrites where it lies."""
        if not (self.material and isinstance(self.start.instruction, ir.ArrayLoad)):
            return None
        is_sent = self.exposed and self.exposed[1].why is Why.SENT
        is_shown = is_sent or self.places or self.leak.target == nodes.EX
        is_rewritten = (self.exposed or self.earlier) and not is_shown
        return self.start.trace.body if self.is_decision or is_rewritten else None

    @property
    def is_decision(self) -> bool:
        return self.kind == "implicit" or self.leak.target == nodes.FAULT

    @property
    def is_key(self) -> bool:
        """Whether the secret is key material, or what a platform call gives out of a key."""
        call = self.start.trace.body.calls.get(self.start.offset)
        method = call.link.resolved if call and call.link else None
        return bool(self.material or handles_keys(method))

    @cached_property
    def secret(self) -> str:
        if self.material is None:
            return wording.secret_name(self.start)
        return wording.material_name(self.start.spot, self.material)

    @cached_property
    def exposed(self) -> tuple[Spot, Exposed] | None:
        """The write, if it is public only because something would see its hole."""
        holes = self.ways.navigator.holes
        for site in self._last.sites() if holes.has_any and self.kind != "reference" else ():
            spot = stop_of(site).spot
            for slot in holes.exposed_slots(spot):
                if _through(site, slot) and (exposed := holes.exposed(spot, slot)):
                    return spot, exposed
        return None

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
        material = self.ways.navigator.holes.material.get(stop.spot)
        # The call's other writes, such as a generator's to itself, may go to the same node.
        operand = _through(route.site, material.slot) if material and stop == self.way[0] else 0
        return own + self.ways.holders(route, operand or route.site.write.through)


def _through(site: Site, slot: int) -> int:
    """The reference in an operand, if a site's write goes through it."""
    trace, write, _ = site
    if write.target < 0:
        return 0
    calls = trace.calls.get(write.offset, {}).values()
    found = [each.application.destination(nodes.public_node(slot)) for each in calls]
    through = found[0] if found else write.through
    return through if through & nodes.pointer(write.target) else 0


def _promotions(holders: list[Stop], site: Site, contents: bool = False) -> list[Promotion]:
    promotions = []
    for stop in holders:
        key = stop.field_key
        is_value = stop.puts and not contents and not site.bits & nodes.POINTS
        label = Label.SECRET if is_value else Label.CONTENTS
        if key and label > stop.label:
            promotions.append((key, label))
    return list(dict.fromkeys(promotions))
