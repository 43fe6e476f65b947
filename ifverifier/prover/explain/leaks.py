"""Makes one finding for each place where a secret first crosses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.rules.judge import Leak
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.policy import FieldKey
from ifverifier.program.names import java_name
from ifverifier.prover.explain.crossings import CallPath, Crossing, Navigator, Site, crossings
from ifverifier.prover.explain.inferred import traced_back
from ifverifier.prover.explain.ways import Stop, Ways, stop_of
from ifverifier.prover.explain.wording import (
    Wording,
    apart_from,
    line_of,
    one_to_a_line,
    place_of,
    secret_name,
    step_at,
)
from ifverifier.prover.findings import Finding, Place, Step
from ifverifier.prover.infer.inference import Attempt, Promotion

_MOST_HOPS = 64
_KINDS = ("reference", "value", "implicit")


@dataclass
class Explained:
    """A finding, and what it tells inference: see `Lead`."""

    finding: Finding
    cause: object
    """Crossings with the same cause are one finding."""
    origin: FieldKey | None
    places: list[Promotion]
    hops: list[Promotion]
    way: Sequence[Stop] = ()
    """From the secret to the crossing."""
    folded: Sequence[Explained] = ()


def explained(flows: Flows) -> list[Explained]:
    return _Explainer(flows).explained()


def findings_of(attempt: Attempt[Explained]) -> list[Finding]:
    return [traced_back(attempt, leak) for leak in attempt.leaks]


class _Explainer:
    def __init__(self, flows: Flows) -> None:
        self._wording = Wording(flows)
        self._navigator = Navigator(flows)
        self._ways = Ways(self._navigator)

    def explained(self) -> list[Explained]:
        """Explicit ones first. Of the crossings that have one cause, the first stands for all."""
        causes: dict[object, list[Explained]] = {}
        for each in _with_causes([self._explain(one) for one in crossings(self._navigator)]):
            causes.setdefault(each.cause, []).append(each)
        first_at: dict[object, Explained] = {}
        for first in sorted(map(_folded, causes.values()), key=_order):
            line = line_of(first.finding.place)
            kept = first_at.setdefault(line, first)
            if kept is not first:
                first_at[line] = _folded([kept, first])
        return list(first_at.values())

    def _explain(self, crossing: Crossing) -> Explained:
        leak, route = crossing
        if route is None:
            return self._without_code(leak)
        site, here = route.site, stop_of(route.site)
        kind: Literal["reference", "value", "implicit"] = "implicit"
        if site.bits & (nodes.POINTS | nodes.EXPLICIT):
            kind = "reference" if site.bits & nodes.POINTS else "value"
        last = self._ways.onwards(route)
        onwards = [stop_of(each) for each in last.sites()][::-1]
        onwards = onwards[onwards.index(here) :]
        written = self._holders(last)
        before = self._ways.towards(site)
        origin = (before or [here])[0]
        keeps_public = nodes.is_secret(leak.target) and not nodes.is_secret(
            next(nodes.entries(site.bits))[0]
        )
        if keeps_public:
            origin = next((each for each in written if each.label), onwards[-1])
            before, written = [], self._ways.holders(route, site.write.value)
        target = self._wording.target(leak, route, onwards[-1], written, keeps_public)
        steps = [*map(step_at, before), *map(step_at, onwards)]
        steps[-1] = replace(steps[-1], text=f"{steps[-1].text}, which reaches {target}")
        places = self._promotions(written, last.site, keeps_public)
        if not keeps_public and not any(stop.field for stop in written):
            # A new object is public because of where it is stored, which may be after the write.
            places = self._promotions(self._ways.keepers(last), last.site, contents=True)
        finding = Finding(
            kind,
            place_of(site.trace.body, site.write.offset),
            secret_name(origin),
            target,
            str(leak.entry.provider.member or "a lambda"),
            one_to_a_line(steps),
            self._wording.consequences(here, written) if kind != "implicit" else (),
            self._wording.remedies(leak, kind, [*before, *onwards], here, places),
        )
        hops = [promotion for stop in before[-_MOST_HOPS:] for promotion in self._hop(stop)]
        return Explained(finding, here, origin.field_key, places, hops, [*before, here])

    def _without_code(self, leak: Leak) -> Explained:
        member, cls = leak.entry.provider.member, java_name(leak.entry.owner.name)
        name, descriptor = (member.name, member.descriptor) if member else ("a lambda", "")
        place = Place(cls, name, descriptor, None, None, 0)
        step = Step(place, "has no code here, and its signature has the flow")
        kind: Literal["value", "implicit"] = "value" if leak.bits & nodes.EXPLICIT else "implicit"
        finding = Finding(kind, place, "a secret", "a public place", f"{cls}.{name}", (step,))
        return Explained(finding, place, None, [], [])

    def _holders(self, route: CallPath) -> list[Stop]:
        """The field that a site writes, if it does, and where its object came from."""
        stop = stop_of(route.site)
        own = [stop] if stop.puts and route.site.write.through else []
        return own + self._ways.holders(route, route.site.write.through)

    def _promotions(
        self, holders: list[Stop], site: Site, contents: bool = False
    ) -> list[Promotion]:
        promotions = []
        for stop in holders:
            key = stop.field_key
            is_value = stop.puts and not contents and not site.bits & nodes.POINTS
            label = Label.SECRET if is_value else Label.CONTENTS
            if key and label > stop.label:
                promotions.append((key, label))
        return list(dict.fromkeys(promotions))

    def _hop(self, stop: Stop) -> list[Promotion]:
        trace, heap = stop.trace, stop.trace.heap
        secret = nodes.secret_bits(trace.method.arity) | nodes.span(
            heap.parameters_end, heap.first_private
        )
        promotions = []
        for write in trace.writes():
            if write.offset == stop.offset and write.through and write.value & secret:
                last = self._ways.onwards(CallPath(Site(trace, write, write.value & secret), None))
                promotions += self._promotions(self._holders(last), last.site)
        return promotions


def _order(each: Explained) -> tuple[object, ...]:
    place = each.finding.place
    return (
        each.finding.kind == "implicit",
        place.class_name,
        place.line or 0,
        place.method,
        place.offset,
    )


def _folded(group: list[Explained]) -> Explained:
    def nearest(each: Explained) -> tuple[object, ...]:
        finding = each.finding
        is_near = (
            isinstance(each.cause, Stop)
            and each.cause.trace.body.method.name == finding.place.method
        )
        is_cause = each.cause in each.way[-1:]
        return not is_cause, _KINDS.index(finding.kind), not is_near, finding.place.offset

    first, *others = sorted(group, key=nearest)
    steps = list(first.finding.consequences)
    for other in others:
        steps += (
            Step(other.finding.place, f"reaches {other.finding.target}"),
            *other.finding.consequences,
        )
    finding = replace(first.finding, consequences=apart_from(steps, first.finding.place))
    return replace(
        first,
        finding=finding,
        folded=[*first.folded, *(each for o in others for each in (o, *o.folded))],
    )


def _with_causes(found: list[Explained]) -> Iterator[Explained]:
    """The cause of a crossing is the first explicit one on its way, which may be itself. Failing
    that it is the first line that branches, an explicit crossing of the same secret, or itself."""
    ways = [each.way for each in found if each.way and each.finding.kind != "implicit"]
    crossed = {way[-1] for way in ways}
    explicit = {way[-1]: next(filter(crossed.__contains__, way)) for way in reversed(ways)}
    by_origin = {way[0]: explicit[way[-1]] for way in reversed(ways)}
    branches: dict[object, Stop] = {}
    for each in found:
        causes = [explicit[stop] for stop in each.way if stop in explicit]
        causes += (
            branches.setdefault(line_of(step_at(stop).place), stop)
            for stop in each.way
            if stop.is_branch
        )
        causes += (by_origin[stop] for stop in each.way[:1] if stop in by_origin)
        yield replace(each, cause=causes[0]) if causes else each
