"""The states of a few cells, and the moves between them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ifverifier.prover.channels.card import Card, Kind, Move
from ifverifier.prover.channels.paths.code import Undecided
from ifverifier.prover.channels.paths.heap import NOTHING, Part, Thing, Value
from ifverifier.prover.channels.paths.machine import Machine
from ifverifier.prover.channels.paths.numbers import ZERO
from ifverifier.prover.channels.paths.shared import Budget
from ifverifier.prover.channels.paths.state import Mark, Outcome, Watch, World
from ifverifier.prover.solve.components import components

MOST_STATES = 2000
_MOST_STEPS = 120_000
_MOST_PLAIN_STEPS = 400_000
RESET = "reset"


class Edge(NamedTuple):
    source: int
    target: int | None
    """None once the PIN that is being guessed is gone."""
    move: Move | None
    """None if a transient array is cleared."""
    outcome: Outcome

    @property
    def world(self) -> World:
        return self.outcome.world

    @property
    def name(self) -> str:
        return self.move.names[0] if self.move else RESET


Weight = Callable[[Edge], int]


class Arena:
    """Any move may follow any other, since logical channels let applets be selected together."""

    def __init__(self, card: Card, watch: Watch) -> None:
        self.card, self.watch = card, watch
        self._budget = card.budgets[bool(watch.tracked)]
        self._steps = min(_MOST_STEPS if watch.tracked else _MOST_PLAIN_STEPS, self._budget.steps)
        self._machine = Machine(card.shared, Budget(self._steps), watch)
        self.moves = [each for each in card.moves if self._matters(each)]
        self.states: list[World] = []
        self.edges: list[Edge] = []
        self.cut: str | None = None
        """Why some states or edges are missing."""
        self._numbers: dict[World, int] = {}

    def _matters(self, move: Move) -> bool:
        watch, card, summary = self.watch, self.card, move.summary
        written, read = watch.carriers, watch.signals
        for cell in watch.tracked:
            written |= card.heap.aliases(cell)
        for each in (watch.release, *watch.pin):
            read |= card.noted(each) if each else 0
        for each in watch.credentials:  # It may come to be known.
            written |= card.heap.bit(each, Part.STATE)
        return bool(summary.writes & written or summary.reads & read)

    def explore(
        self,
        starts: Iterable[World] | None = None,
        known: int = -1,
        is_enough: Callable[[Arena], object] = lambda arena: False,
    ) -> Arena:
        """From the states after installation, unless others are given."""
        try:
            for each in self._installed(known) if starts is None else starts:
                self._number(each._replace(known=known))
            for number, state in enumerate(self.states):
                if number.bit_count() == 1 and is_enough(self):
                    raise Undecided("its search ended early")
                if number == MOST_STATES:
                    raise Undecided(f"it has over {MOST_STATES:,} states")
                self._expand(number, state)
        except Undecided as cause:
            self.cut = str(cause)
        self._pay()
        return self

    def _pay(self) -> None:
        self._budget.steps -= self._steps - self._machine.budget.steps
        self._steps = self._machine.budget.steps

    def _installed(self, known: int) -> list[World]:
        card = self.card
        first = (card.presets.get(each, card.heap.first[each]) for each in self.watch.tracked)
        return card.install(self._machine, World(tuple(first), known))[0]

    def _number(self, world: World) -> int:
        state = World(world.cells, world.known)
        if state not in self._numbers:
            self._numbers[state] = len(self.states)
            self.states.append(state)
        return self._numbers[state]

    def _outcomes(self, move: Move, state: World) -> Iterator[Outcome]:
        """The runtime aborts a transaction that is left open."""
        self._machine.budget.spend(3)
        request = move.request._replace(world=state)
        for each in self._machine.call(request, request.body.released)[1]:
            world = self.watch.rolled_back(each.world, self.card.heap)
            yield each._replace(world=world._replace(saved=each.world.saved))

    def _expand(self, number: int, state: World) -> None:
        for move in self.moves:
            outcomes = list(self._outcomes(move, state))
            over = Mark.REPLACED * self.watch.learns
            known: dict[tuple[Value, ...], int] = {}  # To know more never hinders a terminal.
            for world in (each.world for each in outcomes if not each.world.marks & over):
                known[world.cells] = known.get(world.cells, 0) | world.known
            for each in outcomes:
                cells, is_over = each.world.cells, each.world.marks & over
                target = None if is_over else self._number(World(cells, known[cells]))
                self.edges.append(Edge(number, target, move, each))
        for array in self._transients():
            if (cleared := self._cleared(state, {array})) != state:
                outcome = Outcome(cleared, False, None, False, 0)
                self.edges.append(Edge(number, self._number(cleared), None, outcome))

    def _transients(self) -> list[Thing]:
        things = (self.card.heap.cells[each].thing for each in self.watch.tracked)
        return [each for each in dict.fromkeys(things) if each.is_transient]

    def _cleared(self, state: World, arrays: set[Thing]) -> World:
        def cleared(cell: int, value: Value) -> Value:
            if self.card.heap.cells[cell].thing not in arrays:
                return value
            return NOTHING if isinstance(value, frozenset) else ZERO

        return state._replace(cells=tuple(map(cleared, self.watch.tracked, state.cells)))

    def after_power_up(self, moves: Sequence[Move]) -> list[World]:
        """Each state as the next terminal finds it, before it can make one of these moves."""
        worlds = [self._cleared(each, set(self._transients())) for each in self.states]
        applets = {each.applet for each in moves}
        if len(applets) == 1 and all(each.kind in (Kind.COMMAND, Kind.SELECTION) for each in moves):
            selections = [e for e in self.moves if e.applet in applets and e.names == ["SELECT"]]
            selections.sort(key=lambda each: each.request.body.method.name != "select")
            for move in selections if len(selections) <= 2 else ():
                ends = (e.world for each in worlds for e in self._outcomes(move, World(each.cells)))
                worlds = [*dict.fromkeys(World(each.cells) for each in ends)]
            self._pay()
        return [*dict.fromkeys(World(each.cells) for each in worlds)]

    # The graph

    def _leaving(self, edges: Iterable[Edge]) -> list[list[Edge]]:
        leaving: list[list[Edge]] = [[] for _ in self.states]
        for each in edges:
            leaving[each.source].append(each)
        return leaving

    def _groups(self, leaving: list[list[Edge]]) -> Iterator[list[int]]:
        """The states that can reach each other, each group after those that it leads to."""

        def targets(state: int) -> list[int]:
            return [each.target for each in leaving[state] if each.target is not None]

        return components(range(len(self.states)), targets)

    def longest(self, weight: Weight, *, loop: int | None = None) -> int | None:
        """The most weight on any path. A cycle that has weight counts as `loop`, once."""
        leaving, most = self._leaving(self.edges), dict[int | None, int]({None: 0})
        for group in self._groups(leaving):
            inside, edges = set(group), [each for state in group for each in leaving[state]]
            repeats = any(weight(each) for each in edges if each.target in inside)
            if repeats and loop is None:
                return None
            onward = [weight(e) + most[e.target] for e in edges if e.target not in inside]
            most |= dict.fromkeys(group, max(onward, default=0) + repeats * (loop or 0))
        return max(most.values())

    def cycle(self, *wanted: Weight, among: Weight = lambda edge: True) -> list[Edge]:
        """A short one that has an edge of each wanted kind, the first first. Empty if none has."""
        leaving = self._leaving(filter(among, self.edges))
        for group in reversed(list(self._groups(leaving))):
            inside = set(group)
            edges = [e for state in sorted(group) for e in leaving[state] if e.target in inside]
            if all(any(map(kind, edges)) for kind in wanted):
                within = self._leaving(edges)
                firsts = sorted(filter(wanted[0], edges), key=lambda e: e.source != e.target)
                return min((_tour(within, each, wanted) for each in firsts[:8]), key=len)
        return []


def _tour(leaving: list[list[Edge]], first: Edge, wanted: Sequence[Weight]) -> list[Edge]:
    tour = [first]
    for kind in wanted:
        if not any(map(kind, tour)):
            tour += _path(leaving, tour[-1], kind)
    if tour[-1].target != first.source:
        tour += _path(leaving, tour[-1], lambda edge: edge.target == first.source)
    return tour


def _path(leaving: list[list[Edge]], after: Edge, is_last: Weight) -> list[Edge]:
    """The shortest. The states can all reach each other, and there is such an edge."""
    paths: dict[int | None, list[Edge]] = {after.target: []}
    queue = [after.target]
    for state in queue:
        for edge in leaving[state or 0]:
            if is_last(edge):
                return [*paths[state], edge]
            if edge.target not in paths:
                paths[edge.target] = [*paths[state], edge]
                queue.append(edge.target)
    raise AssertionError("no such edge")
