"""From a leak in an entry's signature to the instructions where the secret first crosses.

That is in the deepest method where the secret is known for one. A helper that copies one of its
parameters to another is never the place: its caller is.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.lattice import Level
from ifverifier.analyses.flow.rules.judge import Leak
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.analyses.flow.signature import Signature
from ifverifier.prover.explain.holes import Holes
from ifverifier.prover.explain.tracing import Term, Trace, Write, lands
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.graph import Implementation, Link
from ifverifier.prover.solve.progress import Progress, counted

_MOST_WORK = 150_000
"""Sites that one stage of an explanation may look at. In a large library one secret can reach
thousands of entries by millions of ways. The bound is not the clock, so every machine agrees."""
_MANY_LEAKS = 200
"""With more, the work may not last for all, so the plainest are traced first."""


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


_Row = tuple[Body, int, int]
"""A body, a row of its signature, and some bits in it."""
_Entries = list[tuple[int, int, dict[int, int]]]
"""Each row and node of an implementation's signature, and the rows that it gives the call's."""


class Navigator:
    """Moves between a call and the code that it runs."""

    def __init__(self, flows: Flows, holes: Holes, earlier: Navigator | None = None) -> None:
        """What an `earlier` one has found out about a link holds wherever the signatures agree."""
        self.flows, self.holes, self._signatures = flows, holes, flows.signatures
        self.traces: dict[Body, Trace] = {}
        self._inside: dict[tuple[Link, int, int, int], list[_Row]] = {}
        self._sites: dict[_Row, list[Site]] = {}
        self._entries: dict[tuple[Link, Implementation, Signature], _Entries] = (
            earlier._entries if earlier else {}
        )
        self._left = _MOST_WORK
        self.worked = 0
        """Over all stages."""
        self.untraced: list[Leak] = []
        """Those that were not followed to the end, since the work was spent."""

    @property
    def is_spent(self) -> bool:
        return self._left < 0

    def spend(self, work: int) -> None:
        self._left -= work
        self.worked += work

    def renew(self) -> None:
        self._left = _MOST_WORK

    def trace(self, body: Body) -> Trace:
        if body not in self.traces:
            self.traces[body] = self._traced(body)
        return self.traces[body]

    def _traced(self, body: Body) -> Trace:
        return Trace(self.flows.methods[body], self.flows.callees)

    def inside(self, term: Term, wanted: int) -> list[_Row]:
        """The bodies that have the flow of a term, with at least the planes that are wanted."""
        key = term.applied.link, term.target, term.node, wanted
        if key in self._inside:
            return self._inside[key]
        found = self._inside[key] = []
        queue = [key[:3]]
        for link, target, node in queue:
            for callee in link.implementations:
                provider = callee.provider
                for row, own, seen in self._entries_of(link, callee):
                    if seen.get(target, 0) >> 3 * node & wanted != wanted:
                        continue
                    if isinstance(provider, Body):
                        found.append((provider, row, _strongest(wanted) << 3 * own))
                    elif isinstance(provider, Link) and (provider, row, own) not in queue:
                        queue.append((provider, row, own))
        return found

    def _entries_of(self, link: Link, callee: Implementation) -> _Entries:
        if not isinstance(callee.provider, Body | Link):
            return []
        signature = self._signatures[callee.provider]
        key = link, callee, signature
        if key not in self._entries:
            bare = dict(self.flows.adapt(link, callee, Signature()).rows)
            self._entries[key] = entries = []
            for row, value in signature.rows:
                for own, bits in nodes.entries(value):
                    alone = Signature(((row, bits << 3 * own),), signature.flags)
                    seen = self.flows.adapt(link, callee, alone).rows
                    entries.append((row, own, {to: of & ~bare.get(to, 0) for to, of in seen}))
        return self._entries[key]

    def writers(self, site: Site) -> Iterator[tuple[Body, int]]:
        """The bodies that a call runs, each with a row that lands on the site's target."""
        for applied in site.trace.calls.get(site.write.offset, {}).values():
            link = applied.link
            rows = [
                row
                for row, _ in self._signatures[link].rows
                if lands(applied, row, site.write.target)
            ]
            for callee in link.implementations:
                body = callee.provider
                for row, _ in self._signatures[body].rows if isinstance(body, Body) else ():
                    adapted = self.flows.adapt(link, callee, Signature(((row, 0),)))
                    if isinstance(body, Body) and any(target in rows for target, _ in adapted.rows):
                        yield body, row

    def sites(self, body: Body, target: int, bits: int) -> list[Site]:
        key = body, target, bits
        if key not in self._sites:
            trace = self.trace(body)
            bits |= (bits & nodes.DEPENDS) << 1
            writes = trace.writes(target)
            if body.released:
                bits &= nodes.POINTS if not nodes.is_secret(target) else -1
                if target == nodes.IO_SECRET:
                    writes = [w for w in trace.writes() if w.target < trace.heap.first_private]
            self._sites[key] = [Site(trace, w, w.value & bits) for w in writes if w.value & bits]
        self.spend(1 + len(self._sites[key]))
        return self._sites[key]

    def descend(self, term: Term) -> Iterator[Site]:
        """The writes in the callees that have the term's strongest kind of flow."""
        for row in self.inside(term, _planes(term.bits)[0]):
            yield from self.sites(*row)


def _planes(bits: int) -> list[int]:
    """The kinds of flow that a value has, each with the weaker ones. The strongest is first."""
    kinds = ((nodes.POINTS, 7), (nodes.EXPLICIT, 3), (nodes.DEPENDS, 1))
    return [kind for plane, kind in kinds if bits & plane]


def _strongest(kind: int) -> int:
    return 1 << kind.bit_length() - 1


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


def _remoteness(flows: Flows, leak: Leak) -> tuple[bool, int]:
    """An entry that uses a secret field itself, and makes few calls, is the quickest to explain."""
    body = leak.entry.provider
    if not isinstance(body, Body):
        return True, 0
    return not any(each.label for each in flows.methods[body].labels.values()), len(body.calls)


def crossings(navigator: Navigator, progress: Progress | None = None) -> list[Crossing]:
    """Those of a leak are found together, the nearest to the entry first."""
    flows = navigator.flows
    ignored = nodes.DEPENDS if flows.program.rules.level is Level.EXPLICIT else 0
    found: list[Crossing] = []
    seen: set[object] = set()
    leaks = list(flows.judge.leaks())
    if len(leaks) > _MANY_LEAKS:
        leaks.sort(key=lambda leak: _remoteness(flows, leak))
    for leak in counted(leaks, progress, "tracing leaks"):
        if navigator.is_spent:
            navigator.untraced.append(leak)
            continue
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
        found += (Crossing(leak, route) for route in _below(navigator, sites, seen))
        if navigator.is_spent:
            navigator.untraced.append(leak)
    # The verdict goes by the findings, so a leak that cannot be placed must still make one.
    return found if found or navigator.untraced else [Crossing(leak, None) for leak in leaks]


def _below(navigator: Navigator, sites: list[Site], seen: set[object]) -> Iterator[CallPath]:
    pending = [CallPath(site, None) for site in sites]
    for route in pending:
        if navigator.is_spent:
            return
        trace, write, bits = route.site
        if (trace, write.offset, write.target, bits) in seen:
            continue
        seen.add((trace, write.offset, write.target, bits))
        rows: dict[tuple[Body, int], int] = {}
        explained = handed = direct = 0
        for term in trace.terms(write.offset, write.target, bits):
            if not is_known_secret(term):
                handed, direct = handed | term.bits, direct | term.direct
                continue
            # A weaker flow is looked for too, or it would show only once the stronger is mended.
            for wanted in _planes(term.bits):
                for body, target, own in navigator.inside(term, wanted):
                    if navigator.sites(body, target, own):
                        rows[body, target] = rows.get((body, target), 0) | own
                        explained |= term.bits
        for (body, target), own in rows.items():
            pending += (CallPath(site, route) for site in navigator.sites(body, target, own))
        if here := bits & ~explained | bits & write.pc | handed:
            if explained:
                write = write._replace(direct=write.direct & ~explained | direct)
            yield CallPath(Site(trace, write, here), route.caller)
