"""A short seeded run of the dishonest prover; `soundness.liar` makes the long ones."""

from collections import Counter
from contextlib import suppress

import pytest
from native.driver import Crashed, Driver, build
from soundness import liar
from soundness.liar_cap import CapLiar
from soundness.liar_class import judge
from soundness.liar_lies import EDITS, STORIES

from ifverifier.analyses.flow.section import read
from ifverifier.containers.classfile import parse
from ifverifier.loader.checker import Status
from native import audit
from support.cases import all_cases, case

pytestmark = pytest.mark.slow

COUNT = 3000


@pytest.fixture(scope="module")
def results():
    return list(liar.results(COUNT, cases=[each for each in all_cases() if each.leaks][::10]))


def test_no_lie_is_accepted(results):
    assert len(results) == COUNT
    assert [each[:3] for each in results if each.status == Status.OK] == []


def test_every_kind_of_lie_is_told(results):
    assert {each.kind for each in results} == {lie.__name__ for lie in (*STORIES, *EDITS)}


def test_the_lies_are_well_formed(results):
    for result in results[::20]:
        assert all(read(parse(data, name)) for name, data in result.classes.items())
    statuses = Counter(each.status for each in results)
    assert statuses[Status.BAD_CLASS] + statuses[Status.BAD_CERTIFICATE] < COUNT / 50


def test_most_lies_get_past_the_judging_of_entries(results):
    assert sum(each.status == Status.LEAK for each in results) < COUNT / 4


def test_no_lie_about_a_load_file_is_accepted():
    cases = [each for each in all_cases() if each.leaks][::12]
    results = list(liar.results(1000, cases=cases, liars_of=liar.cap_liars))
    statuses = Counter(each.status for each in results)
    assert (len(results), statuses[Status.OK]) == (1000, 0)
    assert statuses[Status.BAD_SIGNATURE] > 100 and statuses[Status.LEAK] < 250
    assert {each.kind for each in results} >= {lie.__name__ for lie in CapLiar.stories}


def test_a_seed_always_gives_the_same_lies():
    cases = [case("control/leak/EarlyReturn")]
    first, again, other = (list(liar.results(40, seed, cases)) for seed in (1, 1, 2))
    assert first == again != other


def test_many_lies_would_be_accepted_but_for_one_check(results, tmp_path):
    audit.instrument(tmp_path / "src")
    program = build(tmp_path, "host", ["-w"], tmp_path / "src")

    def judged(result, site_off=-1):
        with Driver(program, site_off=site_off) as checker, suppress(Crashed):
            checker.format(result.floor)
            return judge(checker, result.classes), checker.reached()
        return None, set()

    endless = (Status.NO_FRAME, Status.NO_ASSUMPTION)  # These checks also end a loop.
    sample = [each for each in results[::10] if each.status not in endless]
    near = [r for r in sample if any(judged(r, site)[0] == Status.OK for site in judged(r)[1])]
    assert len(near) > len(sample) / 8
    assert {each.status for each in near} >= {Status.BAD_SIGNATURE, Status.WEAK_POLICY}
