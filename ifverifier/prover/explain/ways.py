"""The way that a secret takes to a crossing, and on from it to the public place."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.lattice import Label
from ifverifier.analyses.flow.nodes import FIRST_PARAMETER, POINTS, RESULT
from ifverifier.policy import FieldKey
from ifverifier.program import ir
from ifverifier.prover.explain.crossings import CallPath, Navigator, Site, Term, is_known_secret
from ifverifier.prover.explain.tracing import Trace
from ifverifier.prover.link.body import FieldUse

_MOST_HOLDERS = 8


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


class Ways:
    def __init__(self, navigator: Navigator) -> None:
        self._navigator = navigator

    def _secret_terms(self, trace: Trace, offset: int, target: int | None, bits: int) -> list[Term]:
        terms = self._navigator.terms(trace, offset, target, bits)
        return [
            each for each in terms if is_known_secret(each) and not nodes.is_secret(each.target)
        ]

    def _starts(self, trace: Trace, offset: int, bits: int) -> bool:
        if offset < 0:
            return bool(trace.body.ports >> -1 - offset & 1)
        stop = Stop(trace, offset)
        if isinstance(stop.instruction, ir.Get):
            return bool(stop.label)
        return bool(self._secret_terms(trace, offset, None, bits))

    def towards(self, site: Site) -> list[Stop]:
        """From where the secret is read to just before the site."""
        way: list[Stop] = []
        seen = {stop_of(site)}
        while True:
            trace, write, bits = site
            bits = _strongest(bits)
            terms = self._secret_terms(trace, write.offset, write.target, bits)
            if not terms and not self._starts(trace, write.offset, 0):
                ends = partial(self._starts, trace, bits=bits)
                path = [at for at in next(trace.paths(write.value, bits, ends)) if at >= 0]
                way[:0] = (Stop(trace, at) for at in path if at != write.offset)
                # With no way to it, the call's own fault decides whether it writes.
                terms = self._secret_terms(trace, path[0] if path else write.offset, None, bits)
            inner = (each for term in terms for each in self._navigator.descend(term))
            deeper = next((each for each in inner if stop_of(each) not in seen), None)
            if deeper is None:
                return way
            site = deeper
            seen.add(stop_of(site))
            way.insert(0, stop_of(site))

    def onwards(self, route: CallPath) -> CallPath:
        """Into the callees that are handed the secret, as far as the write itself."""
        seen = {stop_of(route.site)}
        while True:
            trace, write, bits = route.site
            terms = self._navigator.terms(trace, write.offset, write.target, bits)
            inner: Iterable[Site] = (s for term in terms for s in self._navigator.descend(term))
            if not terms:
                inner = self._under_context(route.site)
            deeper = next((each for each in inner if stop_of(each) not in seen), None)
            if deeper is None:
                return route
            seen.add(stop_of(deeper))
            route = CallPath(deeper, route)

    def _under_context(self, site: Site) -> Iterator[Site]:
        """Every write of a callee depends on the condition under which it is called."""
        for body, target in self._navigator.writers(site):
            trace = self._navigator.trace(body)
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
        stores = (
            Stop(trace, each.offset)
            for each in trace.writes()
            if each.offset != write.offset and written & _passed(trace, each.value)
        )
        return [stop for stop in stores if stop.puts]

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
        terms = [
            t for t in self._navigator.terms(trace, offset, None, POINTS) if t.target == RESULT
        ]
        inner = [site for term in terms for site in self._navigator.descend(term)]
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
