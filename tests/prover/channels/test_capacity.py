"""Capacities that are known in closed form."""

import math

import pytest

from ifverifier.prover.channels.capacity import Run, best_strategy, capacity_of

GOLDEN = math.log2((1 + math.sqrt(5)) / 2)


@pytest.mark.parametrize(
    ("runs", "capacity"),
    [
        ({0: [Run(1, 0), Run(1, 0)]}, 1),
        ({0: [Run(1, 0), Run(2, 0)]}, GOLDEN),
        ({0: [Run(3, 0)] * 8}, 1),
        ({0: [Run(1, 0), Run(1, 1)], 1: [Run(1, 0)]}, GOLDEN),
        ({0: [Run(1, 1)] * 4, 1: [Run(1, 0)]}, 1),
    ],
)
def test_capacity(runs, capacity):
    assert capacity_of(runs) == pytest.approx(capacity, abs=1e-5)


def test_the_receiver_gives_up_a_rich_probe_that_leads_nowhere():
    strategy = best_strategy([[[Run(1, 1)] * 16, [Run(1, 0), Run(2, 0)]], [[Run(1, 1)]]])
    assert strategy == (pytest.approx(GOLDEN, abs=1e-5), {0: 1})


def test_a_choice_that_cannot_be_repeated_has_no_strategy():
    assert best_strategy([[[Run(1, 0), Run(2, 1)]], [[Run(1, 1)]]]) is None
