"""Runs calls on every path at once, and remembers what each did.

A call that touched nothing which is watched does the same in every world, and one that did not read
the INS byte does the same for every command. Most calls are of those kinds, and are run once.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from ifverifier.prover.channels.paths import numbers
from ifverifier.prover.channels.paths.code import Undecided
from ifverifier.prover.channels.paths.heap import (
    RUNTIME,
    Made,
    Part,
    Value,
    cells_in,
    joined,
    size_of,
)
from ifverifier.prover.channels.paths.numbers import Numbers
from ifverifier.prover.channels.paths.run import Run
from ifverifier.prover.channels.paths.shared import Budget, Shared, is_merged
from ifverifier.prover.channels.paths.state import MANY, Header, Mark, Outcome, Watch, World
from ifverifier.prover.channels.paths.summary import Request, Summary
from ifverifier.prover.link.body import Body

_DEEPEST = 80
_SHORT_METHOD = 40
"""Instructions. Such a method is cheap enough to run again for each of many arguments."""


class _Active(NamedTuple):
    summary: Summary
    depth: int


class Machine:
    def __init__(self, shared: Shared, budget: Budget, watch: Watch | None = None) -> None:
        """With no watch, it fills the heap."""
        self.shared, self.heap, self.budget = shared, shared.heap, budget
        self.is_watching, self.watch = watch is not None, watch or Watch()
        self.tracked = {cell: position for position, cell in enumerate(self.watch.tracked)}
        self.subject = self._subject()
        """The cells whose use makes a command matter to the question."""
        self._concerns = self.subject | (self.watch.secrets or 0) | self._noted()
        self._header = self.heap.bit(RUNTIME, Part.HEADER)
        self._memory: dict[
            tuple[object, ...], dict[tuple[Header | None, World | None], Summary]
        ] = {}
        self._contexts: dict[Body, set[tuple[Value, ...]]] = {}
        self._merged: dict[Body, tuple[Value, ...]] = {}
        self._matters: set[Body] = set()
        self._active: dict[Request, _Active] = {}
        self._assumed = _DEEPEST
        """The depth of the outermost unfinished call whose outcomes have been used."""

    def _subject(self) -> int:
        watch, heap = self.watch, self.heap
        subject = watch.carriers | watch.signals
        for cell in watch.tracked:
            subject |= heap.aliases(cell)
        for each in (watch.release, *watch.pin):
            subject |= heap.bit(RUNTIME, each) if each else 0
        return subject

    def _noted(self) -> int:
        """What else makes a call act on a world, or depend on it."""
        watch = self.watch
        noted: list[Hashable] = [*watch.credentials]
        noted += [Part.TRANSACTION] * watch.follows_transactions
        noted += [Part.OUTPUT] * bool(watch.signals)
        kept = sum(self.heap.bit(e, part) for e in watch.kept for part in (Part.ALL, Part.SOME))
        return kept | watch.kept_numbers | sum(self.heap.bit(RUNTIME, each) for each in noted)

    def forget(self, changed: int, *, installs: bool) -> None:
        """What was learnt from cells that have since grown: of installing, or of the moves."""
        for known in (each for key, each in self._memory.items() if key[3] == installs):
            for key in [key for key, summary in known.items() if summary.reads & changed]:
                del known[key]

    def publish(self) -> None:
        self.shared.quiet = {
            key: {header: summary for (header, _), summary in known.items()}
            for key, known in self._memory.items()
        }

    def call(self, request: Request, released: bool) -> tuple[Summary, list[Outcome]]:
        method = request.body.method
        is_counted = released and method is self.watch.release
        summary = self._summary(request._replace(arguments=self._context(request)))
        outcomes = summary.outcomes
        if not (summary.reads | summary.writes) & self._concerns and not summary.is_running:
            outcomes = [each._replace(world=request.world) for each in outcomes]
        return summary, self.counted(outcomes, summary.writes) if is_counted else outcomes

    def counted(self, outcomes: list[Outcome], writes: int, shown: int = 1) -> list[Outcome]:
        """Makes a call one use. Each of its outcomes can leave `shown` things in an array."""
        watch, answers = self.watch, 0
        writes &= ~watch.hidden
        telling = [
            each for each in outcomes if watch.secrets is None or each.world.marks & Mark.SAW_SECRET
        ]
        sizes = [self._answers(each, writes) for each in telling]
        if all(sizes):
            answers = shown * sum(sizes)
        return [
            each._replace(world=each.world.used(answers, MANY)) if each in telling else each
            for each in outcomes
        ]

    def _answers(self, outcome: Outcome, writes: int) -> int:
        """How many results, exceptions and stores to public places it stands for; 0 if unknown."""
        value, known = outcome.value, self.shared.exceptions.answers
        answers = size_of(value) or 0
        if outcome.throws and isinstance(value, frozenset):
            answers = sum(known[each] for each in value) if value <= known.keys() else 0
        for cell in cells_in(writes):
            thing, member = self.heap.cells[cell]
            if cell in self.tracked:
                answers *= size_of(outcome.world.cells[self.tracked[cell]]) or 0
            elif member is Part.ALL and thing.made is Made.ARRAY:
                continue  # The store is also noted under its index, or as `SOME`.
            elif thing.is_single and not isinstance(member, Part) and cell in self.heap.first:
                answers *= size_of(self.heap.ever(cell)) or 0
            else:
                return 0
        return answers

    def _context(self, request: Request) -> tuple[Value, ...]:
        body, arguments = request.body, request.arguments
        seen = self._contexts.setdefault(body, set())
        most = self.shared.most_contexts
        if body in self._matters or len(body.routine.instructions) < _SHORT_METHOD:
            most = max(most, 2000 if self.is_watching else 40)
        is_apart = request.installs and not is_merged(request.way)
        is_recursive = any(each.body is body for each in self._active)
        if is_recursive or (arguments not in seen and len(seen) >= most and not is_apart):
            arguments = tuple(_any_like(each) for each in arguments)
            if arguments not in seen and len(seen) >= 3 * most:
                arguments = tuple(map(joined, self._merged.get(body, arguments), arguments))
                self._merged[body] = arguments
        seen.add(arguments)
        return arguments

    def _summary(self, request: Request) -> Summary:
        key, header, world = request[:5], request.header, request.world
        known = self._memory.setdefault(key, {})
        for each in ((None, None), (header, None), (None, world), (header, world)):
            if each in known:
                return known[each]
        quiet = self.shared.quiet.get(key, {})
        found = quiet.get(None) or quiet.get(header)
        if found and not (found.reads | found.writes) & self._concerns:
            return found
        if active := self._active.get(request):
            self._assumed = min(self._assumed, active.depth)
            return active.summary
        summary, depth = self._solve(request), len(self._active)
        touched = summary.reads | summary.writes
        if touched & self.subject:
            self._matters.add(request.body)
        if self._assumed >= depth:
            self._assumed = _DEEPEST
            by_header, by_world = touched & self._header, touched & self._concerns
            known[header if by_header else None, world if by_world else None] = summary
        return summary

    def _solve(self, request: Request) -> Summary:
        depth = len(self._active)
        if depth >= _DEEPEST:
            raise Undecided(f"calls of {request.body.method} nest too deeply")
        summary, outer = Summary(request.body, request.arguments), self._assumed
        self._active[request] = _Active(summary, depth)
        try:
            while True:
                before = summary.outcomes, summary.reads, summary.writes
                self._assumed = _DEEPEST
                Run(self, request, summary).finish()
                is_stable = before == (summary.outcomes, summary.reads, summary.writes)
                outer = min(outer, self._assumed if self._assumed < depth else _DEEPEST)
                if self._assumed > depth or is_stable:
                    break
        finally:
            del self._active[request]
        self._assumed, summary.is_running = outer, False
        return summary


def _any_like(value: Value) -> Value:
    if not isinstance(value, Numbers):
        return value
    return next(each for each in (numbers.BYTE, numbers.SHORT, numbers.INT) if value.lies_in(each))
