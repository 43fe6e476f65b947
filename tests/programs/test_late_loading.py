"""A class that arrives after the others were proved and accepted cannot break their proofs."""

import pytest

from ifverifier.loader.checker import Status
from ifverifier.prover.analysis import analyse
from support.cases import all_cases, load_order

CASES = [case for case in all_cases() if case.name.startswith("Late")]
PARENTS = bytes([0, 0, 0])
LOADERS = {"one loader": (0, 0), "child": (0, 1), "parent": (1, 0), "sibling": (1, 2)}
"""The loaders of the main class and of the late one. All other classes are in the root."""


@pytest.mark.parametrize("floor", [False, True], ids=["own-policy", "floor"])
@pytest.mark.parametrize("late_first", [False, True], ids=["late-last", "user-last"])
@pytest.mark.parametrize("loaders", LOADERS)
@pytest.mark.parametrize("case", CASES, ids=str)
def test_classes_proved_apart(case, loaders, late_first, floor):
    program, late = case.compiled(), f"{case.name}$Late"
    early = {name: cls for name, cls in program.classes.items() if name != late}
    proved = analyse(early, {}, program.rules())
    assert proved.ok
    checker = program.checker(floor=floor)
    for name in load_order(proved.classes):
        if name != case.name:
            assert checker.load(proved.classes[name], 0, PARENTS).status == Status.OK

    classes = (proved.classes[case.name], program.analysis.classes[late])
    arrivals = list(zip(classes, LOADERS[loaders], strict=True))
    first, second = reversed(arrivals) if late_first else arrivals
    statuses = [checker.load(*arrival, PARENTS).status for arrival in (first, second)]
    if not late_first:
        assert statuses[0] == Status.OK
    if case.leaks:
        assert {Status.BAD_ASSUMPTION, Status.LEAK} & set(statuses)
    else:
        assert [*statuses, checker.verdict().status] == [Status.OK] * 3
