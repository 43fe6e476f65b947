"""The way that a secret takes to a crossing, and on from it to the public place."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.nodes import FIRST_PARAMETER, POINTS, RESULT
from ifverifier.images.opcodes import Rule
from ifverifier.prover.explain.crossings import Chain, Navigator, Site, Term, is_known_secret
from ifverifier.prover.explain.tracing import Trace
from ifverifier.prover.link.constants import FieldUse

_MOST_HOLDERS = 8


class Stop(NamedTuple):
    """An instruction on the way."""

    trace: Trace
    offset: int

    @property
    def rule(self) -> int:
        return self.trace.operations[self.offset][0]

    @property
    def field(self) -> FieldUse | None:
        operand = self.trace.operations[self.offset][2]
        return operand if isinstance(operand, FieldUse) else None

    @property
    def callee(self) -> str | None:
        call = self.trace.body.calls.get(self.offset)
        return call.link.name if call and call.link else None

    @property
    def is_branch(self) -> bool:
        return self.rule in (Rule.BRANCH, Rule.SWITCH)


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
        if stop.field and stop.rule == Rule.GET:
            return bool(stop.field.label.label)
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

    def onwards(self, chain: Chain) -> Chain:
        """Into the callees that are handed the secret, as far as the write itself."""
        seen = {stop_of(chain.site)}
        while True:
            trace, write, bits = chain.site
            terms = self._navigator.terms(trace, write.offset, write.target, bits)
            inner: Iterable[Site] = (s for term in terms for s in self._navigator.descend(term))
            if not terms:
                inner = self._under_context(chain.site)
            deeper = next((each for each in inner if stop_of(each) not in seen), None)
            if deeper is None:
                return chain
            seen.add(stop_of(deeper))
            chain = Chain(deeper, chain)

    def _under_context(self, site: Site) -> Iterator[Site]:
        """Every write of a callee depends on the condition under which it is called."""
        for body, target in self._navigator.writers(site):
            trace = self._navigator.trace(body)
            yield from (Site(trace, write, 0) for write in trace.writes(target))

    def holders(self, chain: Chain, pointer: int) -> list[Stop]:
        """The loads of fields, and the platform's calls, that a pointer at a site came from."""
        found: dict[Stop, None] = {}
        pending: list[tuple[Trace, int, Chain | None]] = [(chain.site.trace, pointer, chain.caller)]
        seen = set()
        for trace, value, caller in pending:
            if (trace, value) in seen or len(found) >= _MOST_HOLDERS:
                continue
            seen.add((trace, value))

            def ends(at: int, trace: Trace = trace) -> bool:
                return at < 0 or trace.operations[at][0] in (Rule.GET, Rule.INVOKE)

            for path in trace.paths(value & POINTS, trace.heap.pointers, ends):
                if path and ends(path[0]):
                    self._follow(Stop(trace, path[0]), caller, found, pending)
        return list(found)

    def keepers(self, chain: Chain) -> list[Stop]:
        """The stores that put the object written at a site in a field, in the same method."""
        trace, write, _ = chain.site
        written = _passed(trace, write.through)
        stores = (
            Stop(trace, each.offset)
            for each in trace.writes()
            if each.offset != write.offset and written & _passed(trace, each.value)
        )
        return [stop for stop in stores if stop.rule == Rule.PUT]

    def _follow(
        self,
        origin: Stop,
        caller: Chain | None,
        found: dict[Stop, None],
        pending: list[tuple[Trace, int, Chain | None]],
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
            Chain(Site(trace, inner[0].write._replace(offset=offset), 0), caller) if inner else None
        )
        pending += ((site.trace, site.write.value, call) for site in inner)
        passed = [term for term in terms if FIRST_PARAMETER <= term.node < nodes.FIRST_FAMILY]
        if not inner and (origin.field or not passed):
            found[origin] = None
        if origin.field or (passed and not inner):
            pending.append((trace, trace.inputs[offset], caller))
