"""Every case, against the prover and against the C checker."""

import pytest

from ifverifier.loader.checker import Status
from support.cases import all_cases


def programs(*, leaks):
    return [
        pytest.param(case, release, id=f"{case}-{release}", marks=marks(case))
        for case in all_cases()
        if case.leaks == leaks
        for release in case.releases
    ]


def marks(case):
    assert not (case.leaks and case.notes("false alarm")), "a missed leak is never expected"
    return [
        pytest.mark.xfail(reason=f"false alarm: {cause}", raises=AssertionError, strict=True)
        for cause in case.notes("false alarm")
    ]


def lines_named(findings):
    steps = [step for finding in findings for step in finding.trace + finding.consequences]
    return {item.place.line for item in findings + steps}


@pytest.mark.parametrize(("case", "release"), programs(leaks=True))
class TestLeak:
    def test_prover_finds_it(self, case, release):
        analysis = case.compiled(release).analysis
        assert analysis.refusals == []
        assert analysis.findings
        assert case.line is None or case.line in lines_named(analysis.findings)

    @pytest.mark.parametrize("floor", [False, True], ids=["own-policy", "floor"])
    def test_checker_rejects_its_truthful_certificate(self, case, release, floor):
        _, outcome = case.compiled(release).check(floor=floor)
        if floor and case.notes("floor"):
            assert outcome.status == Status.WEAK_POLICY
        else:
            flows = (Status.LEAK, Status.NOT_SHARED)
            assert outcome.status in ((Status.UNGUARDED,) if case.area == "access" else flows)


@pytest.mark.parametrize(("case", "release"), programs(leaks=False))
class TestSafe:
    def test_prover_passes_it(self, case, release):
        analysis = case.compiled(release).analysis
        assert analysis.refusals == []
        assert analysis.findings == []

    @pytest.mark.parametrize("floor", [False, True], ids=["own-policy", "floor"])
    def test_checker_accepts_it(self, case, release, floor):
        program = case.compiled(release)
        assert program.analysis.classes.keys() == program.classes.keys()
        rejected, outcome = program.check(floor=floor)
        if floor and case.notes("floor"):
            assert outcome.status == Status.WEAK_POLICY
        else:
            assert (rejected, outcome.status) == (None, Status.OK)
