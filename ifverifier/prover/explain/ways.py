"""The way that a secret takes to a crossing, and on from it to the public place."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.nodes import EX, FAULT, FIRST_PARAMETER, POINTS, RESULT, THROWN, R
from ifverifier.policy import FieldKey
from ifverifier.program import ir
from ifverifier.prover.explain.crossings import CallPath, Navigator, Site, is_known_secret
from ifverifier.prover.explain.tracing import Term, Trace
from ifverifier.prover.link.body import FieldUse

_MOST_HOLDERS = 8
_WORK_A_SITE = 4
"""To follow a value back through a method takes about as long as to look at so many sites."""


class Stop(NamedTuple):
    """An instruction on the way."""

    trace: Trace
    offset: int

    @property
    def instruction(self) -> ir.Instruction:
        return self.trace.instructions[self.offset]

    @property
    def field(self) -> FieldUse | None:
        return self.trace.body.fields.get(self.offset)

    @property
    def field_key(self) -> FieldKey | None:
        return self.field.key if self.field else None

    @property
    def label(self) -> Label:
        """Of the field that it uses, if it uses one."""
        return self.trace.method.labels[self.offset].label if self.field else Label.PUBLIC

    @property
    def puts(self) -> bool:
        return isinstance(self.instruction, ir.Put)

    @property
    def callee(self) -> str | None:
        call = self.trace.body.calls.get(self.offset)
        return call.link.name if call and call.link else None

    @property
    def is_branch(self) -> bool:
        return isinstance(self.instruction, ir.Branch | ir.Switch | ir.Resume)


Way = tuple[Stop, ...]


def stop_of(site: Site) -> Stop:
    return Stop(site.trace, site.write.offset)


def _strongest(bits: int) -> int:
    """What to look for upstream. A pointer into a secret node leads to where it was loaded."""
    pointers = sum(4 << 3 * node for node, _ in nodes.entries(bits))
    return pointers | (bits & nodes.EXPLICIT or bits)


def _passed(trace: Trace, value: int) -> set[int]:
    """The offsets that a pointer has come through."""
    found: set[int] = set()
    pending = list(trace.sources(value & POINTS))
    for at in pending:
        if at not in found:
            found.add(at)
            pending += trace.sources(trace.inputs[at] & POINTS)
    return found


class Decided(NamedTuple):
    """A decision, the write that it reaches in its own method, and the way on from that write."""

    decision: Site
    site: Site
    onwards: Way

    def way(self) -> Way:
        """From just after the decision."""
        trace, write, _ = self.site
        between = trace.between(self.decision.write.offset, write)
        return (*(Stop(trace, at) for at in between if at != write.offset), *self.onwards)


def _brings_secret(term: Term) -> bool:
    return is_known_secret(term) and not nodes.is_secret(term.target)


def _stays(trace: Trace, term: Term) -> bool:
    """Whether the caller can go on to use what a callee gives in this term."""
    if term.target in (R, RESULT):
        return True
    if term.target in (EX, FAULT, THROWN):
        return term.applied.application.covered
    return bool(term.applied.application.destination(term.target) & trace.heap.private)


class Ways:
    def __init__(self, navigator: Navigator) -> None:
        self.navigator = navigator
        self._stores: dict[Trace, list[tuple[Stop, set[int]]]] = {}
        """Each write of a field, with the offsets that its value has come through."""

    def _secret_terms(self, trace: Trace, offset: int, bits: int) -> list[Term]:
        terms = trace.terms(offset, None, bits)
        return [each for each in terms if _brings_secret(each) and _stays(trace, each)]

    def _starts(self, trace: Trace, offset: int, bits: int) -> bool:
        if offset < 0:
            return bool(trace.body.ports >> -1 - offset & 1)
        stop = Stop(trace, offset)
        if isinstance(stop.instruction, ir.Get):
            return bool(stop.label)
        return bool(self._secret_terms(trace, offset, bits))

    def is_start(self, stop: Stop) -> bool:
        return self._starts(stop.trace, stop.offset, -1)

    def towards(self, site: Site, *, is_crossing: bool) -> Iterator[Way | Decided]:
        """How secrets come to a site: each way that passes no decision, from where the secret is
        read to the site itself; and the last decision on each of the others. What a callee does by
        itself at a crossing is left out, since that is a crossing of its own."""
        pending: list[tuple[Site | None, Way]] = [(site, (stop_of(site),))]
        seen = {(stop_of(site), site.write.target)}
        while pending:
            at, way = pending.pop()
            if at is None:
                yield way
                continue
            trace, write, bits = at
            self.navigator.spend(_WORK_A_SITE)
            for branch in trace.decisions_behind(write, bits & nodes.DEPENDS):
                decision = Site(trace, branch, branch.direct & bits & nodes.DEPENDS)
                yield Decided(decision, at, way)
            if not write.direct & bits:
                continue
            found: list[tuple[Site | None, Way]] = []
            for start, terms in self._sources(at, way, is_crossing and at is site):
                inner = [list(self.navigator.descend(term)) for term in terms]
                for each in (each for sites in inner for each in sites):
                    if (key := (stop_of(each), each.write.target)) not in seen:
                        seen.add(key)
                        found.append((each, (stop_of(each), *start)))
                if not (inner and all(inner)):
                    found.append((None, start))
            pending += reversed(found)

    def _sources(self, site: Site, way: Way, is_crossing: bool) -> list[tuple[Way, list[Term]]]:
        """Where a site's own method gets the secret, and if from a call, by which terms."""
        trace, write, bits = site
        bits = _strongest(write.direct & bits)
        if self._starts(trace, write.offset, 0):
            return [(way, [])]
        own = list(filter(_brings_secret, trace.terms(write.offset, write.target, bits)))
        if is_crossing:
            own = [term for term in own if not any(self.navigator.descend(term))]
        found = [(way, own)] if own else []
        ends = partial(self._starts, trace, bits=bits)
        for path in trace.paths(write.value, bits, ends):
            if found and not (path and ends(path[0])):
                break
            stops = (Stop(trace, at) for at in path if at >= 0 and at != write.offset)
            start = path[0] if path else write.offset
            # With no way to it, the call's own fault decides whether it writes.
            terms = self._secret_terms(trace, start, bits)
            found.append(((*stops, *way), terms))
        return found

    def onwards(self, route: CallPath) -> CallPath:
        """Into the callees that are handed the secret, as far as the write itself."""
        seen = {stop_of(route.site)}
        while True:
            trace, write, bits = route.site
            terms = trace.terms(write.offset, write.target, bits)
            # A callee that copies the secret may first write something that only depends on it.
            terms.sort(key=lambda term: (not term.bits & POINTS, not term.bits & nodes.EXPLICIT))
            inner: Iterable[Site] = (s for term in terms for s in self.navigator.descend(term))
            if not terms:
                inner = self._under_context(route.site)
            deeper = next((each for each in inner if stop_of(each) not in seen), None)
            if deeper is None:
                return route
            seen.add(stop_of(deeper))
            route = CallPath(deeper, route)

    def _under_context(self, site: Site) -> Iterator[Site]:
        """Every write of a callee depends on the condition under which it is called."""
        for body, target in self.navigator.writers(site):
            trace = self.navigator.trace(body)
            yield from (Site(trace, write, 0) for write in trace.writes(target))

    def holders(self, route: CallPath, pointer: int) -> list[Stop]:
        """The loads of fields, and the platform's calls, that a pointer at a site came from."""
        found: dict[Stop, None] = {}
        pending: list[tuple[Trace, int, CallPath | None]] = [
            (route.site.trace, pointer, route.caller)
        ]
        seen = set()
        for trace, value, caller in pending:
            if (trace, value) in seen or len(found) >= _MOST_HOLDERS:
                continue
            seen.add((trace, value))

            def ends(at: int, trace: Trace = trace) -> bool:
                return at < 0 or isinstance(trace.instructions[at], ir.Get | ir.Invoke | ir.Dynamic)

            for path in trace.paths(value & POINTS, trace.heap.pointers, ends):
                if path and ends(path[0]):
                    self._follow(Stop(trace, path[0]), caller, found, pending)
        return list(found)

    def keepers(self, route: CallPath) -> list[Stop]:
        """The stores that put the object written at a site in a field, in the same method."""
        trace, write, _ = route.site
        written = _passed(trace, write.through)
        if trace not in self._stores:
            puts = ((Stop(trace, each.offset), each.value) for each in trace.writes())
            self._stores[trace] = [(at, _passed(trace, value)) for at, value in puts if at.puts]
        stores = self._stores[trace]
        return [at for at, passed in stores if at.offset != write.offset and written & passed]

    def _follow(
        self,
        origin: Stop,
        caller: CallPath | None,
        found: dict[Stop, None],
        pending: list[tuple[Trace, int, CallPath | None]],
    ) -> None:
        trace, offset = origin
        if offset < 0:
            for applied in (
                caller.site.trace.calls[caller.site.write.offset].values() if caller else ()
            ):
                assert caller is not None
                arguments = applied.application.arguments
                for argument in arguments[-1 - offset :][:1] or arguments[:1]:
                    pending.append((caller.site.trace, argument, caller.caller))
            return
        terms = [t for t in trace.terms(offset, None, POINTS) if t.target == RESULT]
        inner = [site for term in terms for site in self.navigator.descend(term)]
        call = (
            CallPath(Site(trace, inner[0].write._replace(offset=offset), 0), caller)
            if inner
            else None
        )
        pending += ((site.trace, site.write.value, call) for site in inner)
        passed = [term for term in terms if FIRST_PARAMETER <= term.node < nodes.FIRST_FAMILY]
        if not inner and (origin.field or not passed):
            found[origin] = None
        if origin.field or (passed and not inner):
            pending.append((trace, trace.inputs[offset], caller))
