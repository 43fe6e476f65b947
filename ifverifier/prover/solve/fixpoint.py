"""Finds an analysis's signatures for a whole program: callees first, recursion by iteration."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable
from heapq import heappop, heappush
from typing import Generic

from ifverifier.program.refusal import Unresolved
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.graph import Link, Provider
from ifverifier.prover.solve.components import components
from ifverifier.prover.solve.interface import ProgramAnalysis, Summary
from ifverifier.prover.solve.progress import Progress as Progress
from ifverifier.prover.solve.progress import begin


def solve(analysis: ProgramAnalysis[Summary], progress: Progress | None = None) -> None:
    """Fills `analysis.signatures`. A method that cannot be analysed is added to the refusals."""
    program, fixpoint = analysis.program, _Fixpoint(analysis)
    done, total = 0, len(program.bodies)
    begin(progress, "solving methods")
    for component in components(program.roots(), fixpoint.needs):
        solved = fixpoint.solve(component)
        for body in solved:
            analysis.settled(body)
        done += len(solved)
        if progress and solved:
            progress(done, total)


def solve_again(
    analysis: ProgramAnalysis[Summary], touched: Container[Provider], above: Collection[Provider]
) -> None:
    """After a change to some methods of a solved program. `above` has those, and all that depends
    on them. Of these it solves only the ones that a change reaches, each from nothing, so that a
    signature can shrink too. It makes no proofs."""
    fixpoint, signatures = _Fixpoint(analysis), analysis.signatures
    needed: dict[Provider, Iterable[Provider]] = {}
    changed: set[Provider] = set()

    def needs(provider: Provider) -> list[Provider]:
        needed[provider] = fixpoint.needs(provider)
        return [each for each in needed[provider] if each in above or each not in signatures]

    def is_stale(provider: Provider) -> bool:
        is_new = provider in touched or provider not in signatures
        return is_new or not changed.isdisjoint(needed[provider])

    for component in components(above, needs):
        if any(map(is_stale, component)):
            old = {each: signatures.pop(each, None) for each in component}
            fixpoint.solve(component)
            changed.update(each for each in component if signatures[each] != old[each])


class _Fixpoint(Generic[Summary]):
    def __init__(self, analysis: ProgramAnalysis[Summary]) -> None:
        self._analysis, self._signatures = analysis, analysis.signatures
        self._users: dict[Provider, list[Provider]] = defaultdict(list)
        self._joined: dict[tuple[Link, int], Summary] = {}
        """What each implementation's signature was when its link last took it in."""
        self._solved: dict[Body, None] = {}

    def needs(self, provider: Provider) -> Iterable[Provider]:
        needed = self._analysis.program.needs(provider)
        for each in needed:
            self._users[each].append(provider)
        return needed

    def solve(self, component: list[Provider]) -> list[Body]:
        """Sweeps in order, so that a change reaches its users at most once a sweep. Returns the
        methods that it solved."""
        position = {each: at for at, each in enumerate(component)}
        queue = [(0, at) for at in range(len(component))]
        waiting, self._solved = set(component), {}
        while queue:
            sweep, at = heappop(queue)
            provider = component[at]
            waiting.remove(provider)
            old = new = self._signatures[provider]
            if isinstance(provider, Link):
                new = self._of_link(provider, old)
            elif isinstance(provider, Body):
                new = self._of_body(provider, old)
            if new == old:
                continue
            self._signatures[provider] = new
            for user in self._users[provider]:
                if user in position and user not in waiting:
                    waiting.add(user)
                    heappush(queue, (sweep + (position[user] <= at), position[user]))
        self._joined.clear()
        return list(self._solved)

    def _of_link(self, link: Link, joined: Summary) -> Summary:
        """Rule [assumption]: what a class assumes of a call covers all that the call may run."""
        analysis = self._analysis
        for position, implementation in enumerate(link.implementations):
            signature = self._signatures[implementation.provider]
            if self._joined.get((link, position)) is not signature:
                self._joined[link, position] = signature
                joined = analysis.join(joined, analysis.adapt(link, implementation, signature))
        return analysis.finish(link, joined)

    def _of_body(self, body: Body, old: Summary) -> Summary:
        analysis = self._analysis
        try:
            joined = analysis.join(old, analysis.solve(body))
        except Unresolved as cause:
            analysis.program.refuse_method(body.method, str(cause))
            return old
        self._solved[body] = None
        return old if joined == old else analysis.widen(body, old, joined)
