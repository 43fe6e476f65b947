"""The scenario of a channel between applets: a strategy, played on the model card."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from ifverifier.prover.channels.capacity import Run, best_strategy
from ifverifier.prover.channels.model.card import Model, Step
from ifverifier.prover.channels.model.search import Terminal, on_model
from ifverifier.prover.channels.model.values import (
    SELECTED,
    STATICS,
    Instance,
    State,
    Trace,
    Unsupported,
)
from ifverifier.prover.channels.paths.code import Undecided
from ifverifier.prover.channels.paths.heap import Part
from ifverifier.prover.channels.paths.shared import Budget
from ifverifier.prover.channels.results import Channel, Exchange, Scenario, Symbol, Witness
from ifverifier.prover.channels.signals import Route

_MOST_STATES = 800
_MOST_STEPS = 400_000
"""For one way of giving out the AIDs."""
_LONGEST_PROBE = 3
_NEGLIGIBLE = 16
"""A run that costs so much more than the second cheapest adds next to nothing."""
_MOST_WORK = 400_000
_MESSAGE = (0, 1, 1, 0, 2, 3)
"""Which of its choices the sender takes in the script, in turn, as far as it has so many."""

Exchanges = tuple[Exchange, ...]


class _Arc(NamedTuple):
    exchanges: Exchanges
    target: int
    heard: tuple[bytes, ...]


class _Option(NamedTuple):
    run: Run
    exchanges: Exchanges
    heard: tuple[bytes, ...]


class _Graph:
    """The states of the model that were reached. A strategy within them is one for the card."""

    def __init__(self, model: Model, route: Route) -> None:
        self.model, self.route = model, route
        self.idles: list[list[_Arc]] = []
        self.sends: list[list[_Arc]] = []
        self.probes: list[dict[tuple[str, bytes], _Arc]] = []
        """The commands of the receiver and of third applets, whose order is agreed beforehand."""
        self.paths: list[Exchanges] = [()]
        with suppress(Undecided):
            self._explore()

    def _explore(self) -> None:
        model, route = self.model, self.route
        terminal = Terminal(model, route.relevant, lambda pin: True, route.deciding)
        states, numbers = [model.start], {terminal.key(model.start): 0}
        limit = model.budget.steps - _MOST_STEPS

        def arc(source: int, step: Step, *, is_heard: bool = False) -> _Arc:
            target = numbers.setdefault(terminal.key(step.state), len(states))
            if target == len(states):
                states.append(step.state)
                self.paths.append(self.paths[source] + step.exchanges)
            return _Arc(step.exchanges, target, (step.exchanges[-1].response,) if is_heard else ())

        for number, state in enumerate(states):
            if number == _MOST_STATES or model.budget.steps < limit:
                return
            idle, sends, probes = self._idle(state), [], {}
            idles = [arc(number, idle)] if idle else []
            for move, step in terminal.steps(state, varies=True):
                wrong = [e.release for e in step.trace.uses if isinstance(e.release, Instance)]
                if not all(map(self._carries, [*wrong, *step.trace.replaced])):
                    continue
                if move.package == route.sender:
                    sends.append(arc(number, step))
                else:
                    is_heard = move.package == route.receiver
                    probes[step.exchanges[-1].applet, step.command] = arc(
                        number, step, is_heard=is_heard
                    )
            self.idles.append(idles)
            self.sends.append(sends)
            self.probes.append(probes)

    def _idle(self, state: State) -> Step | None:
        """The terminal selects the sender even if it has nothing to send. Otherwise the receiver
        could tell that it was deselected, which is no doing of the sender's."""
        own = (each for each in self.route.moves if each.package == self.route.sender)
        applet = next(filter(None, map(self.model.applet_of, own)), None)
        if not applet or self.route.selection_speaks or state.get((STATICS, SELECTED)) is applet:
            return Step((), state, Trace())
        with suppress(Unsupported):
            return self.model.select(state, applet)
        return None

    def _carries(self, pin: Instance) -> bool:
        """Whether a PIN is a signal itself. Any other is only to be given right."""
        heap = self.route.card.heap
        things = (each for each in heap.things.values() if each.way == pin.way)
        return any(self.route.spoken & heap.bit(each, Part.STATE) for each in things)

    def choices(self, state: int) -> list[tuple[int, int, Exchanges]]:
        """Where the sender can take the card, with the cost and the commands, cheapest first."""
        found = [
            (e.target, 0, e.exchanges) for e in self.idles[state] if e.target < len(self.sends)
        ]
        seen = {at for at, *_ in found}
        for at, cost, exchanges in found:
            for arc in self.sends[at]:
                if arc.target not in seen and arc.target < len(self.sends):
                    seen.add(arc.target)
                    found.append((arc.target, cost + 1, exchanges + arc.exchanges))
        return found

    def options(self, state: int, length: int) -> Iterator[list[_Option]]:
        """For each probe of at most so many commands, the cheapest run for each answer."""
        choices = self.choices(state)
        for size in range(1, length + 1):
            for probe in product(self.probes[state], repeat=size):
                found: dict[tuple[bytes, ...], _Option] = {}
                second = 0
                for at, cost, exchanges in choices:
                    if len(found) > 1 and cost > second + _NEGLIGIBLE:
                        break
                    second = cost if len(found) < 2 else second
                    arcs = self._follow(at, probe)
                    heard = tuple(each for arc in arcs for each in arc.heard)
                    if arcs and heard not in found:
                        exchanges += tuple(each for arc in arcs for each in arc.exchanges)
                        found[heard] = _Option(Run(cost + size, arcs[-1].target), exchanges, heard)
                if found:
                    yield list(found.values())

    def _follow(self, state: int, probe: tuple[tuple[str, bytes], ...]) -> list[_Arc]:
        arcs = []
        for command in probe:
            arc = self.probes[state].get(command)
            if not arc or arc.target >= len(self.sends):
                return []
            arcs.append(arc)
            state = arc.target
        return arcs

    def games(self) -> Iterator[list[list[list[_Option]]]]:
        """With ever longer probes, while that is cheap."""
        states = range(len(self.sends))
        reach = [len(self.choices(each)) for each in states]
        for length in range(1, _LONGEST_PROBE + 1):
            if sum(reach[each] * len(self.probes[each]) ** length for each in states) > _MOST_WORK:
                return
            game = []
            for state in states:
                distinct = {
                    tuple(e.run for e in each): each
                    for each in [*self.options(state, length)][::-1]
                }
                game.append([*distinct.values()][::-1])
            yield game


def _winning(graph: _Graph) -> tuple[Scenario, float] | None:
    for game in graph.games():
        runs = [[[each.run for each in probe] for probe in probes] for probes in game]
        if strategy := best_strategy(runs):
            numbers = {state: at for at, state in enumerate(strategy.probes)}
            symbols = [
                [
                    Symbol(each.exchanges, each.heard, numbers[each.run.target])
                    for each in game[state][probe]
                    if each.run.target in numbers
                ]
                for state, probe in strategy.probes.items()
            ]
            setup = graph.paths[next(iter(numbers))]
            return _played(graph.model, setup, symbols), strategy.capacity
    return None


def _played(model: Model, setup: Exchanges, strategy: list[list[Symbol]]) -> Scenario:
    exchanges, state, uses = [*setup], 0, 0
    while uses < len(_MESSAGE):
        choices = strategy[state]
        choice = _MESSAGE[uses] % len(choices)
        *first, last = choices[choice].exchanges
        is_choice = len(choices) > 1
        exchanges += [*first, last._replace(note=f"symbol {choice}" * is_choice)]
        state, uses = choices[choice].next, uses + is_choice
    commands = sum(not each.is_select for each in exchanges[len(setup) :])
    return Scenario(model.installs, exchanges, Witness(uses, commands), len(setup), strategy)


def _once(graph: _Graph) -> Scenario | None:
    """The receiver's answer before the sender acts, and another after it has."""
    for state in range(len(graph.sends)):
        for options in graph.options(state, 1):
            quiet, *others = options
            if not others or quiet.run.cost > 1:
                continue
            probe = quiet.exchanges[-1].command
            for again in graph.options(quiet.run.target, 1):
                changed = [
                    e for e in again if e.exchanges[-1].command == probe and e.heard != quiet.heard
                ]
                if changed and changed[0].run.cost > 1:
                    *first, last = changed[0].exchanges
                    played = [
                        *quiet.exchanges,
                        *first,
                        last._replace(note="the answer has changed"),
                    ]
                    witness = Witness(1, sum(not each.is_select for each in played))
                    return Scenario(graph.model.installs, [*graph.paths[state], *played], witness)
    return None


def witness(channel: Channel, route: Route, budget: Budget) -> None:
    """Gives the channel a scenario, and a capacity, if one is found."""
    if channel.verdict == "bounded":
        channel.scenario = on_model(route.card, budget, lambda model: _once(_Graph(model, route)))
    elif found := on_model(route.card, budget, lambda model: _winning(_Graph(model, route))):
        channel.scenario, channel.capacity = found
        channel.verdict, channel.reason = "unbounded", None
