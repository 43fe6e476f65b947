"""Solves a program's methods from bottom: callees first, and recursion by iteration."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from typing import TYPE_CHECKING

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.signature import Signature
from ifverifier.certificate.format import Bounds
from ifverifier.program.hierarchy import Unresolved
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.links import Link, Provider
from ifverifier.prover.solve import placement
from ifverifier.prover.solve.interpreter import Interpreter

if TYPE_CHECKING:
    from ifverifier.prover.link.program import Program

Progress = Callable[[int, int], None]


def components(
    roots: Iterable[Provider], needs: Callable[[Provider], Iterable[Provider]]
) -> Iterator[list[Provider]]:
    """Tarjan's strongly connected components, each after those that it needs."""
    number: dict[Provider, int] = {}
    low: dict[Provider, int] = {}
    finished: list[Provider] = []
    for root in roots:
        if root in number:
            continue
        number[root] = low[root] = len(number)
        path = [(root, iter(needs(root)), len(finished))]
        while path:
            node, rest, start = path[-1]
            for needed in rest:
                if needed not in number:
                    number[needed] = low[needed] = len(number)
                    path.append((needed, iter(needs(needed)), len(finished)))
                    break
                if needed in low:
                    low[node] = min(low[node], low[needed])
            else:
                path.pop()
                finished.append(node)
                if path and low[node] < number[node]:
                    low[path[-1][0]] = min(low[path[-1][0]], low[node])
                    continue
                component = finished[start:]
                del finished[start:]
                for each in component:
                    del low[each]
                yield component


class Fixpoint:
    def __init__(self, program: Program, bounds: Bounds) -> None:
        self.program = program
        self._nodes = bounds.nodes - min(len(program.domains.families), _USUAL_FAMILIES)
        self._last: dict[Body, Interpreter] = {}

    def run(self, progress: Progress | None) -> None:
        done, total = 0, len(self.program.bodies)
        for component in components(self.program.roots(), self.program.needs):
            self._solve(component)
            for body, interpreter in self._last.items():
                body.proof, body.interpreted = placement.proof_of(interpreter), interpreter.count
            done += len(self._last)
            if progress and self._last:
                progress(done, total)
            self._last.clear()

    def _solve(self, component: list[Provider]) -> None:
        """Sweeps in order, so that a change reaches its users at most once a sweep."""
        position = {each: at for at, each in enumerate(component)}
        queue = [(0, at) for at in range(len(component))]
        waiting = set(component)
        while queue:
            sweep, at = heappop(queue)
            provider = component[at]
            waiting.remove(provider)
            signature = self._signature(provider)
            if signature == provider.signature:
                continue
            provider.signature = signature
            for user in provider.users:
                if user in position and user not in waiting:
                    waiting.add(user)
                    heappush(queue, (sweep + (position[user] <= at), position[user]))

    def _signature(self, provider: Provider) -> Signature:
        if isinstance(provider, Link):
            return provider.update(self.program.domains)
        if not isinstance(provider, Body):
            return provider.signature
        try:
            interpreter = placement.solve(provider, self._nodes - nodes.value_node(provider.arity))
        except Unresolved as cause:
            self.program.refuse(provider.method.owner.name, provider.method.name, str(cause))
            return provider.signature
        provider.solved += 1
        self._last[provider] = interpreter
        return provider.signature.join(placement.signature_of(interpreter))


_USUAL_FAMILIES = 8
"""Left free for families, in a program that has so many. A class that uses more may not fit."""
