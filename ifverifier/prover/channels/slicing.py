"""Chooses the cells that an arena tracks: those that guard what the question is about.

Any choice gives a true bound, so this may guess. A poor one gives a weak bound, or none.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from ifverifier.program import ir
from ifverifier.prover.channels.arena import Arena, Edge
from ifverifier.prover.channels.card import Card, Kind
from ifverifier.prover.channels.naming import Names
from ifverifier.prover.channels.paths.heap import RUNTIME, Made, Part, as_numbers, cells_in
from ifverifier.prover.channels.paths.numbers import Numbers
from ifverifier.prover.channels.paths.summary import Summary

_ROUNDS = 4
_MOST_TRACKED = 16
_MOST_FAILURES = 3
_FEW = 16
_MANY_VALUES = 64


class Slicer:
    def __init__(self, card: Card, names: Names) -> None:
        self.card, self.names = card, names
        self._flows: dict[Summary, list[list[int]]] = {}
        self._exits: dict[Summary, int] = {}
        self._results: dict[Summary, int] = {}
        self._counters: dict[int, bool] = {}
        self._summaries = [*dict.fromkeys(each for move in card.moves for each in move.summaries)]

    def can_track(self, cell: int) -> bool:
        card = self.card
        thing, member = card.heap.cells[cell]
        if not thing.is_single or isinstance(member, Part) or thing in card.shared.lent:
            return False
        may_change = card.writes & card.heap.aliases(cell) or thing.is_transient
        return bool(may_change) and card.heap.first.get(cell) is not None

    def guards(self, reads: int, writes: int) -> list[int]:
        """The flags and counters that decide whether a move reads or writes any of these."""
        cells = 0
        for summary, offsets in self._using(reads, writes):
            cells |= self._deciding(summary, offsets)
            stores = [at for at in offsets if summary.touches.get(at, (0, 0))[1] & writes]
            cells |= self._feeding(summary, self._positions(summary, stores))
        found = filter(self.can_track, cells_in(cells))
        return [each for each in found if self.is_flag(each) or self._is_counter(each)]

    def is_flag(self, cell: int) -> bool:
        heap = self.card.heap
        thing, value = heap.cells[cell].thing, heap.ever(cell)
        if thing.made is Made.ARRAY and as_numbers(self.card.stored(thing, Part.LENGTH)).low > _FEW:
            return False
        return value.size <= _FEW if isinstance(value, Numbers) else len(value or ()) <= _FEW

    def _is_counter(self, cell: int) -> bool:
        """Whether its new value is somewhere worked out from its old one."""
        if cell not in self._counters:
            self._counters[cell] = False
            for summary, offsets in self._using(0, 1 << cell):
                stores = [at for at in offsets if summary.touches.get(at, (0, 0))[1] >> cell & 1]
                fed = self._feeding(summary, self._positions(summary, stores))
                is_setter = stores and summary.body.method.arity > (
                    not summary.body.method.is_static
                )
                is_setter = is_setter and len(summary.body.routine.instructions) < _FEW
                self._counters[cell] |= bool(fed >> cell & 1 or is_setter)
        return self._counters[cell]

    def _using(self, reads: int, writes: int) -> Iterator[tuple[Summary, set[int]]]:
        """With the instructions that read or write any of these, or call what does."""

        def matters(summary: Summary) -> bool:
            return bool(summary.reads & reads or summary.writes & writes)

        for summary in filter(matters, self._summaries):
            own = (at for at, (r, w) in summary.touches.items() if r & reads or w & writes)
            calls = (at for at, callees in summary.callees.items() if any(map(matters, callees)))
            yield summary, {*own, *calls}

    def _positions(self, summary: Summary, offsets: Collection[int]) -> list[int]:
        instructions = summary.body.routine.instructions if offsets else ()
        return [at for at, each in enumerate(instructions) if each.offset in offsets]

    def _successors(self, summary: Summary) -> list[list[int]]:
        if summary not in self._flows:
            code = self.card.shared.codes[summary.body]
            self._flows[summary] = successors = []
            for position, each in enumerate(code.instructions):
                ends = isinstance(each, ir.Invoke) and each.offset not in summary.passed
                targets = each.targets if isinstance(each, ir.Jump) else ()
                successors.append([code.position[at] for at in targets])
                if (each.falls_through or isinstance(each, ir.Subroutine)) and not ends:
                    successors[-1].append(position + 1)
        return self._flows[summary]

    def _deciding(self, summary: Summary, offsets: set[int]) -> int:
        code, successors = self.card.shared.codes[summary.body], self._successors(summary)
        targets = self._positions(summary, offsets)
        for catch in summary.body.catches:  # A handler is reached by way of what it covers.
            if any(code.instructions[each].offset >= catch.target for each in targets):
                targets.append(code.position[catch.start])
        tests, before = set[int](), set[int]()
        for target in targets[:_FEW]:
            leading = _leading_to(successors, target)
            before |= leading - {target}
            tests.update(e for e in leading - {target} if not leading.issuperset(successors[e]))
        return self._feeding(summary, tests) | self._refusing(summary, before)

    def _refusing(self, summary: Summary, positions: Iterable[int]) -> int:
        """What decides whether the calls among these return."""
        cells, instructions = 0, summary.body.routine.instructions
        for position in positions:
            for callee in summary.callees.get(instructions[position].offset, ()):
                cells |= self._deciding_return(callee)
                if self._has_tests(callee):
                    cells |= self._feeding(summary, [position - 1])
        return cells

    def _has_tests(self, summary: Summary) -> bool:
        """Whether it may refuse, as `require(condition)` does."""
        calls = summary.body.calls
        return any(offset not in summary.passed for offset in calls) and len(calls) <= 2

    def _deciding_return(self, summary: Summary) -> int:
        if summary not in self._exits:
            self._exits[summary] = 0
            successors = self._successors(summary)
            instructions = self.card.shared.codes[summary.body].instructions
            returns = [at for at, each in enumerate(instructions) if isinstance(each, ir.Return)]
            leading = _leading_to(successors, *returns)
            tests = [each for each in leading if not leading.issuperset(successors[each])]
            self._exits[summary] = self._feeding(summary, tests) | self._refusing(summary, leading)
        return self._exits[summary]

    def _deciding_result(self, summary: Summary) -> int:
        if summary not in self._results:
            self._results[summary] = 0
            instructions = enumerate(summary.body.routine.instructions)
            kinds = ir.Return | ir.Branch | ir.Switch
            tests = [at for at, each in instructions if isinstance(each, kinds)]
            self._results[summary] = self._feeding(summary, tests)
        return self._results[summary]

    def _feeding(self, summary: Summary, positions: Iterable[int]) -> int:
        """What is read to work out the operands of these instructions."""
        code = self.card.shared.codes[summary.body]
        cells, seen, pending = 0, set[int](), list(positions)
        for end in pending:
            for position in range(end, code.statement_start(end) - 1, -1):
                if position in seen:
                    continue
                seen.add(position)
                at = code.instructions[position]
                cells |= summary.touches.get(at.offset, (0, 0))[0]
                for callee in summary.callees.get(at.offset, ()) if at.gives else ():
                    cells |= self._deciding_result(callee)
                pending += code.choosing(position)
                if isinstance(at, ir.Load):
                    pending += code.stores.get(at.local, ())
        return cells


def _leading_to(successors: list[list[int]], *targets: int) -> set[int]:
    before: dict[int, list[int]] = {}
    for position, following in enumerate(successors):
        for each in following:
            before.setdefault(each, []).append(position)
    found, queue = set(targets), list(targets)
    for position in queue:
        fresh = [each for each in before.get(position, ()) if each not in found]
        found.update(fresh)
        queue += fresh
    return found


class Settled(NamedTuple):
    arena: Arena
    cycle: list[Edge]
    reason: str | None
    """If set, neither the cycle nor the lack of one is to be trusted."""


def settle(
    slicer: Slicer,
    explore: Callable[[tuple[int, ...]], Arena],
    find_cycle: Callable[[Arena], list[Edge]],
    *,
    reads: int,
    writes: int = 0,
    first: Iterable[int] = (),
    barred: int = 0,
    refines: bool = True,
    is_hasty: bool = False,
) -> Settled:
    """Tracks more cells, and then the guards of those, for as long as that is cheap. If hasty, it
    stops at the first bound. A cycle that is left has only not been ruled out."""
    arena = explore(())
    best = Settled(arena, cycle := find_cycle(arena), None if cycle else arena.cut)
    tracked, failures, first = list[int](), 0, list(filter(slicer.can_track, first))
    for _ in range(_ROUNDS if cycle and refines else 0):
        writes |= sum(1 << each for each in tracked)
        guards = sorted(slicer.guards(reads, writes), key=lambda cell: not slicer.is_flag(cell))
        more = [
            e for e in dict.fromkeys((*first, *guards)) if e not in tracked and not barred >> e & 1
        ]
        del more[_MOST_TRACKED - len(tracked) :]
        while more and failures < _MOST_FAILURES:
            arena = explore((*tracked, *more))
            cycle = find_cycle(arena)
            if cycle or not arena.cut:
                if best.cycle or not cycle:
                    best = Settled(arena, cycle, best.reason if cycle else None)
                break
            failures += 1
            worst = max(more, key=lambda cell: _variety(arena, cell))
            dropped = [worst]
            if _variety(arena, worst) < _MANY_VALUES:  # No one cell is to blame.
                dropped = [e for e in more if not slicer.is_flag(e)] or more[len(more) // 2 :]
            elif best.cycle and any(
                e.move and e.move.summary.writes >> worst & 1 for e in best.cycle
            ):
                name = slicer.names.of_cell(worst)
                best = best._replace(reason=f"it depends on {name}, which takes too many values")
            if best.cycle and not is_hasty and slicer.card.budgets[True].steps < 0:
                best = best._replace(reason=best.reason or arena.cut)
            barred |= sum(1 << each for each in dropped)
            more = [each for each in more if each not in dropped]
        if not more or failures == _MOST_FAILURES or (is_hasty and not best.cycle):
            break
        tracked += more
    return best._replace(reason=best.reason or (None if best.cycle else _reentry(best.arena)))


def _variety(arena: Arena, cell: int) -> int:
    position = arena.watch.tracked.index(cell)
    return len({each.cells[position] for each in arena.states})


def _reentry(arena: Arena) -> str | None:
    """An arena has no move in the middle of another."""
    outside = arena.card.heap.bit(RUNTIME, Part.OUTSIDE)
    services = [each for each in arena.moves if each.kind is Kind.SERVICE]
    if arena.watch.tracked and services and any(e.summary.reads & outside for e in arena.moves):
        return f"an applet that was not given is called, and may call {services[0].names[0]} back"
    return None
