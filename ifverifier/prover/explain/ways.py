"""The way that a secret takes to a crossing, and on from it to the public place."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.nodes import EX, FAULT, FIRST_PARAMETER, POINTS, RESULT, THROWN, R
from ifverifier.analyses.ranges.format import View
from ifverifier.policy import FieldKey
from ifverifier.program import ir
from ifverifier.prover.commands.dispatch import providers_of
from ifverifier.prover.explain.crossings import CallPath, Navigator, Site, is_known_secret
from ifverifier.prover.explain.holes import Spot
from ifverifier.prover.explain.tracing import Term, Trace
from ifverifier.prover.link.body import FieldUse

_MOST_HOLDERS = 8
_MOST_MAKERS = 24
"""Writes and calls that are looked at, to find where a secret in a buffer came from."""
_SECRET = nodes.explicit(nodes.SEC)
_WORK_A_SITE = 4
"""To follow a value back through a method takes about as long as to look at so many sites."""


class Stop(NamedTuple):
    """An instruction on the way."""

    trace: Trace
    offset: int

    @property
    def spot(self) -> Spot:
        return self.trace.body, self.offset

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


def _sees_hole(term: Term) -> bool:
    """Whether the callee gets a secret from an operand that is read through the hidden view."""
    views = term.applied.application.views.get(term.node)
    is_hidden = views is not None and views.read is View.HIDDEN
    return is_hidden and bool(term.bits & _SECRET) and not nodes.is_secret(term.target)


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
        self._earlier: dict[Stop, Way] = {}

    def _secret_terms(self, trace: Trace, offset: int, bits: int) -> list[Term]:
        terms = trace.terms(offset, None, bits)
        return [each for each in terms if _brings_secret(each) and _stays(trace, each)]

    def _starts(self, trace: Trace, offset: int, bits: int) -> bool:
        if offset < 0:
            return bool(trace.body.ports >> -1 - offset & 1)
        stop = Stop(trace, offset)
        if stop.spot in self.navigator.holes.material and not stop.callee:
            return True
        if isinstance(stop.instruction, ir.Get):
            return bool(stop.label)
        return bool(self._secret_terms(trace, offset, bits)) or self._reads_hole(stop, bits)

    def _reads_hole(self, stop: Stop, bits: int) -> bool:
        trace, offset = stop
        if offset not in trace.method.marks or not bits & _SECRET:
            return False
        if isinstance(stop.instruction, ir.ArrayLoad):
            return trace.method.marks[offset].of(0).read is View.HIDDEN
        return any(_sees_hole(t) and _stays(trace, t) for t in trace.terms(offset, None, bits))

    def is_hidden_read(self, stop: Stop) -> bool:
        """Whether a way that starts here has its secret from a buffer, and not from the call."""
        marks = stop.trace.method.marks.get(stop.offset)
        if marks is None or not any(each.read is View.HIDDEN for each in marks.operands):
            return False
        material = self.navigator.holes.material.get(stop.spot)
        return not (material and material.is_source)

    def earlier(self, start: Stop) -> Way:
        """What comes before a way that starts at a hidden read: from where the secret is named to
        the write that put it in the buffer. Empty if there is none, or it is not found."""
        if start not in self._earlier:
            self._earlier[start] = self._before(start) if self.is_hidden_read(start) else ()
        return self._earlier[start]

    def _before(self, read: Stop) -> Way:
        pending: list[tuple[Spot, Way]] = [(each, ()) for each in self._makers(read)]
        seen = {spot for spot, _ in pending}
        for (body, offset), then in islice(pending, _MOST_MAKERS):
            stop = Stop(self.navigator.trace(body), offset)
            more: list[tuple[Spot, Way]] = []
            for way in self._into_hole(stop):
                if self.is_hidden_read(way[0]):
                    more += ((each, (*way, *then)) for each in self._makers(way[0]))
                elif self._names_secret(way[0]):
                    return tuple(dict.fromkeys(e for e in (*way, *then) if e != read))
            # If its method was handed the secret, each call of that writes to a secret too.
            more = more or [(each, (stop, *then)) for each in self._callers.get(body, ())]
            pending += (each for each in more if each[0] not in seen)
            seen.update(spot for spot, _ in more)
        return ()

    def _names_secret(self, stop: Stop) -> bool:
        """A key's getter does, even where it writes to an array that its method was handed."""
        terms = stop.trace.terms(stop.offset, None, -1)
        return self.is_start(stop) or any(map(_brings_secret, terms))

    def _makers(self, read: Stop) -> list[Spot]:
        """A helper may read back what it has itself put in its operand."""
        return list(dict.fromkeys((*self.navigator.holes.makers(read.spot), read.spot)))

    def _into_hole(self, stop: Stop) -> Iterator[Way]:
        trace = stop.trace
        writes = (each for each in trace.writes(nodes.SEC) if each.offset == stop.offset)
        sites = (Site(trace, each, each.value & trace.secret & nodes.DATA) for each in writes)
        pending: list[tuple[Site, Way]] = [(each, ()) for each in sites if each.bits]
        for site, then in islice(pending, _MOST_MAKERS):
            for found in self.towards(site, is_crossing=False):
                if isinstance(found, Decided):
                    pending.append((found.decision, (*found.way(), *then)))
                else:
                    yield (*found, *then)

    @cached_property
    def _callers(self) -> dict[object, list[Spot]]:
        found: dict[object, list[Spot]] = {}
        for body in self.navigator.flows.program.bodies:
            for offset, call in body.calls.items():
                for callee in providers_of(call.link) if call.link else ():
                    found.setdefault(callee, []).append((body, offset))
        return found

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
        given = trace.terms(write.offset, write.target, bits)
        own, is_hidden = list(filter(_brings_secret, given)), any(map(_sees_hole, given))
        if is_crossing:
            own = [term for term in own if not any(self.navigator.descend(term))]
        found = [(way, own)] if own else []
        ends = partial(self._starts, trace, bits=bits)
        for path in trace.paths(write.value, bits, ends):
            if (found or is_hidden) and not (path and ends(path[0])):
                break
            stops = (Stop(trace, at) for at in path if at >= 0 and at != write.offset)
            start = path[0] if path else write.offset
            # With no way to it, the call's own fault decides whether it writes.
            terms = self._secret_terms(trace, start, bits)
            found.append(((*stops, *way), terms))
        return [*found, (way, [])] if is_hidden else found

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
