"""The capacity of a channel with few states, and the strategy that reaches it.

In each state the receiver makes some *probe*. Before it, the sender picks one of several runs, each
of which the probe answers differently. Let A(x) hold, for each two states, the sum of x to the
power of minus the cost of the runs between them. The capacity is log2 of the x at which A's
spectral radius is 1. This is the method of Hélouët, Zeitoun and Degorre.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ifverifier.prover.solve.components import components

_ROUNDS = 60
_PRECISION = 1e-7


class Run(NamedTuple):
    cost: int
    target: int


Probe = Sequence[Run]


class Strategy(NamedTuple):
    capacity: float
    probes: dict[int, int]
    """The one to make in each of some states, all of which can reach each other."""


def best_strategy(game: Sequence[Sequence[Probe]]) -> Strategy | None:
    """The game has the probes of each state. None if no choice can be made for ever."""
    best = None
    while True:
        x = 2 ** (best.capacity if best else 0.0)
        found = _best_part(game, _greedy(game, x))
        if not found or found.capacity < (best.capacity if best else 0) + 10 * _PRECISION:
            return best
        best = found


def _worth(runs: Probe, x: float, values: Mapping[int, float]) -> float:
    return sum(values.get(target, 0.0) / x**cost for cost, target in runs)


def _greedy(game: Sequence[Sequence[Probe]], x: float) -> dict[int, int]:
    """The probes with which the number of messages grows fastest, if a command costs a factor x."""
    values = {state: 1.0 for state, probes in enumerate(game) if probes}
    for _ in range(_ROUNDS if values else 0):
        values = {
            state: old + max(_worth(each, x, values) for each in game[state])
            for state, old in values.items()
        }
        largest = max(values.values())
        values = {state: each / largest for state, each in values.items()}
    return {
        state: max(range(len(game[state])), key=lambda at: _worth(game[state][at], x, values))
        for state in values
    }


def _best_part(game: Sequence[Sequence[Probe]], chosen: dict[int, int]) -> Strategy | None:
    def targets(state: int) -> list[int]:
        return [each.target for each in game[state][chosen[state]] if each.target in chosen]

    found = []
    for group in components(chosen, targets):
        inside = set(group)
        runs = {at: [e for e in game[at][chosen[at]] if e.target in inside] for at in sorted(group)}
        if any(len(each) > 1 for each in runs.values()):
            found.append(Strategy(capacity_of(runs), {at: chosen[at] for at in runs}))
    return max(found, key=lambda each: (round(each.capacity, 6), -min(each.probes)), default=None)


def capacity_of(runs: Mapping[int, Probe]) -> float:
    """In bits for each unit of cost. The states must all be able to reach each other."""
    low, high = 1.0, float(max(map(len, runs.values())))
    values = dict.fromkeys(runs, 1.0)
    while high - low > _PRECISION:
        x = (low + high) / 2
        # The radius lies between the least and the greatest of the ratios.
        for _ in range(20 * _ROUNDS):
            new = {state: _worth(runs[state], x, values) for state in runs}
            ratios = [new[state] / values[state] for state in runs]
            if min(ratios) > 1 or max(ratios) < 1 or max(ratios) - min(ratios) < _PRECISION:
                break
            largest = max(new.values())
            values = {state: (values[state] + new[state]) / largest for state in runs}
        low, high = (x, high) if min(ratios) > 1 else (low, x)
    return math.log2(low)
