"""From a leak in an entry's signature to the instructions where the secret first crosses.

That is in the deepest method where the secret is known for one. A helper that copies one of its
parameters to another is never the place: its caller is.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.lattice import Level
from ifverifier.analyses.flow.nodes import EX, FAULT, RESULT, THROWN
from ifverifier.analyses.flow.rules.judge import Leak
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.analyses.flow.signature import Signature
from ifverifier.prover.explain.tracing import Applied, Trace, Write
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.graph import Link


class Site(NamedTuple):
    """A write, and the bits of it that are followed."""

    trace: Trace
    write: Write
    bits: int


class CallPath(NamedTuple):
    """A site, and the calls that lead to it from an entry."""

    site: Site
    caller: CallPath | None

    def sites(self) -> Iterator[Site]:
        at: CallPath | None = self
        while at:
            yield at.site
            at = at.caller


class Crossing(NamedTuple):
    leak: Leak
    route: CallPath | None
    """None if the entry has no code here."""


class Term(NamedTuple):
    """One entry of a callee's signature."""

    applied: Applied
    target: int
    node: int
    bits: int
    """Of the caller's value, that it accounts for."""


class Navigator:
    """Moves between a call and the code that it runs."""

    def __init__(self, flows: Flows) -> None:
        self.flows, self._signatures = flows, flows.signatures
        self._traces: dict[Body, Trace] = {}

    def trace(self, body: Body) -> Trace:
        if body not in self._traces:
            self._traces[body] = Trace(self.flows.methods[body], self.flows.callees)
        return self._traces[body]

    def terms(self, trace: Trace, offset: int, target: int | None, bits: int) -> list[Term]:
        """How the callees at an offset bring some bits to a target, or with None to anything."""
        terms = []
        for applied in trace.calls.get(offset, {}).values():
            application = applied.application
            for row, value in application.plan.signature.rows:
                if target is not None and not _lands(applied, row, target):
                    continue
                masks = dict(application.terms(row))
                for node, kind in nodes.entries(value):
                    fixed = application.plan.rows[row][0] & kind << 3 * node
                    brought = fixed or (
                        masks.get(node, 0) and application.expand(node) & masks[node]
                    )
                    if brought & bits:
                        terms.append(Term(applied, row, node, brought & bits))
        return terms

    def inside(self, term: Term) -> list[tuple[Body, int, int]]:
        """The bodies that have the flow of a term: each with its own row, and the bits in it."""
        found = []
        wanted = 7 if term.bits & nodes.POINTS else 3 if term.bits & nodes.EXPLICIT else 1
        queue: list[tuple[Link, int, int]] = [(term.applied.link, term.target, term.node)]
        for link, target, node in queue:
            for callee in link.implementations:
                provider = callee.provider
                if not isinstance(provider, Body | Link):
                    continue
                bare = self.flows.adapt(link, callee, Signature()).row(target) or 0
                for row, value in self._signatures[provider].rows:
                    for own, bits in nodes.entries(value):
                        alone = Signature(
                            ((row, bits << 3 * own),), self._signatures[provider].flags
                        )
                        seen = self.flows.adapt(link, callee, alone).row(target) or 0
                        if (seen & ~bare) >> 3 * node & wanted != wanted:
                            continue
                        if isinstance(provider, Body):
                            found.append((provider, row, wanted << 3 * own))
                        elif (provider, row, own) not in queue:
                            queue.append((provider, row, own))
        return found

    def writers(self, site: Site) -> Iterator[tuple[Body, int]]:
        """The bodies that a call runs, each with a row that lands on the site's target."""
        for applied in site.trace.calls.get(site.write.offset, {}).values():
            link = applied.link
            rows = [
                row
                for row, _ in self._signatures[link].rows
                if _lands(applied, row, site.write.target)
            ]
            for callee in link.implementations:
                body = callee.provider
                for row, _ in self._signatures[body].rows if isinstance(body, Body) else ():
                    adapted = self.flows.adapt(link, callee, Signature(((row, 0),)))
                    if isinstance(body, Body) and any(target in rows for target, _ in adapted.rows):
                        yield body, row

    def sites(self, body: Body, target: int, bits: int) -> list[Site]:
        trace = self.trace(body)
        bits |= (bits & nodes.DEPENDS) << 1
        writes = trace.writes(target)
        if body.released:
            bits &= nodes.POINTS if not nodes.is_secret(target) else -1
            if target == nodes.IO_SECRET:
                writes = [each for each in trace.writes() if each.target < trace.heap.first_private]
        return [Site(trace, each, each.value & bits) for each in writes if each.value & bits]

    def descend(self, term: Term) -> Iterator[Site]:
        for body, target, bits in self.inside(term):
            yield from self.sites(body, target, _counted(bits))


def _counted(bits: int) -> int:
    """Only the strongest plane of each node: the weaker ones come with it."""
    return sum((1 << kind.bit_length() - 1) << 3 * node for node, kind in nodes.entries(bits))


def _lands(applied: Applied, row: int, target: int) -> bool:
    if row < 0 or target < 0:
        return row == target and row in (EX, FAULT)
    if row == THROWN == target:
        return True
    if row in (RESULT, THROWN) and row not in applied.application.plan.allocating:
        return False
    return bool(applied.application.expand(row) & nodes.pointer(target))


def is_known_secret(term: Term) -> bool:
    """Whether the callee knows that one end of this flow is secret."""
    return nodes.is_secret(term.node) or (
        nodes.is_secret(term.target) and bool(term.bits & nodes.POINTS)
    )


def _offending(leak: Leak) -> int:
    """A secret place may depend on a public one. It may only not point into it."""
    return sum(
        (bits if nodes.is_secret(node) else bits & 4) << 3 * node
        for node, bits in nodes.entries(leak.bits)
    )


def crossings(navigator: Navigator) -> list[Crossing]:
    flows = navigator.flows
    ignored = nodes.DEPENDS if flows.program.rules.level is Level.EXPLICIT else 0
    found, seen = [], set()
    for leak in flows.judge.leaks():
        bits = _offending(leak)
        bits ^= bits & ignored
        providers = [leak.entry.provider]
        if isinstance(leak.entry.provider, Link):
            providers = [callee.provider for callee in leak.entry.provider.implementations]
        sites = [
            site
            for provider in providers
            if isinstance(provider, Body)
            for site in navigator.sites(provider, leak.target, bits)
        ]
        if not sites:
            found.append(Crossing(leak, None))
        pending = [CallPath(site, None) for site in sites]
        for route in pending:
            trace, write, bits = route.site
            if (trace, write.offset, write.target, bits) in seen:
                continue
            seen.add((trace, write.offset, write.target, bits))
            deeper, explained = [], 0
            terms = navigator.terms(trace, write.offset, write.target, bits)
            for term in filter(is_known_secret, terms):
                if inner := list(navigator.descend(term)):
                    deeper += inner
                    explained |= term.bits
            pending += (CallPath(site, route) for site in deeper)
            here = bits & ~explained | bits & write.pc
            for term in terms:
                if not is_known_secret(term):
                    here |= term.bits
            if here:
                found.append(Crossing(leak, CallPath(Site(trace, write, here), route.caller)))
    return found
