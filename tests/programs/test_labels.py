"""The verdict of each plain Java case is checked by running it with different secrets."""

import pytest

from ifverifier.analyses.flow.lattice import Level
from support.cases import all_cases, lab
from support.lab import differing

INPUTS = (0, 1, 2, 7)
SECRETS = (0, 1, 2, 5, 42, -3)


def runs(case):
    return next((note.split()[0] for note in case.notes("runs")), None)


RUNNABLE = [case for case in all_cases() if not case.on_card and runs(case) != "never"]


def witness(case):
    program = case.compiled()
    folder, faults = program.folder, program.rules().level is Level.FAULTS
    if runs(case) == "apart":
        first, again, other = lab().observe_apart(folder, case.name, (0, 0, 1), (0, 0))
        assert first == again, "runs with the same secret differ"
        return differing([first, other], faults=faults)
    for value in INPUTS:
        records = lab().observe(folder, case.name, SECRETS, (value, value))
        if different := differing(records, faults=faults):
            assert lab().observe(folder, case.name, SECRETS, (value, value)) == records, "unstable"
            return different
    return []


@pytest.mark.slow
@pytest.mark.parametrize("case", RUNNABLE, ids=str)
def test_runs_agree_with_the_label(case):
    expected = {"same": False, "differ": True}.get(runs(case), case.leaks)
    assert bool(witness(case)) == expected
