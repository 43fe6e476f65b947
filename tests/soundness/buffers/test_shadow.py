"""Seeded runs of the buffer programs. IFVERIFIER_BUFFER_PROGRAMS sets the size of the longer."""

import os

import pytest
from soundness.buffers import programs, trial
from soundness.generated.verdicts import judge

LONGER = int(os.environ.get("IFVERIFIER_BUFFER_PROGRAMS", "100"))


def faults(results):
    return [(each.program.name, each.fault, each.detail) for each in results if each.fault]


def test_a_few_get_the_right_verdict():
    results = list(trial.trials(7, 6))
    assert faults(results) == []
    assert any(each.leak for each in results)
    assert any(each.accepted for each in results)


@pytest.mark.slow
@pytest.mark.parametrize(("count", "as_cap"), [(LONGER, False), (max(LONGER // 3, 40), True)])
def test_no_leak_is_accepted_and_most_of_the_rest_are(count, as_cap):
    results = list(trial.trials(0, count, as_cap=as_cap))
    assert faults(results) == []
    quiet = [each for each in results if not each.leak]
    assert len(quiet) <= count * 3 / 4
    assert sum(each.accepted for each in quiet) >= len(quiet) * 3 / 4
    correct = (r for seed, r in enumerate(results) if programs.kind_of(seed) == programs.CORRECT)
    assert [each.leak for each in correct if each.leak] == []


@pytest.mark.slow
def test_a_leak_that_is_accepted_is_reported(tmp_path):
    (part,) = trial.build([programs.generate(1)], tmp_path)
    assert judge([part], leaks=True)[:2] == (True, "missed leak")


@pytest.mark.slow
def test_a_shrunk_program_is_smaller_and_still_leaks():
    result = min(
        (each for each in trial.trials(9, 8) if each.leak), key=lambda r: len(r.program.listing())
    )
    shrunk = trial.shrunk(result)
    assert shrunk.leak
    assert len(shrunk.program.listing()) < len(result.program.listing())
