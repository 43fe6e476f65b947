"""A program has one verdict, as class files and as CAP files, and the checker of those agrees."""

import shutil

import pytest
from soundness.containers.both import verdicts
from soundness.containers.trial import card_sink, trials

from support.cases import all_cases
from support.converter import Unconvertible

pytestmark = pytest.mark.slow

COUNTS = {"source": 60, "applets": 20, "access": 30}
AREAS = ("access", "javacard", "releases", "sharing", "defaults")
OTHERWISE = {
    "releases/safe/OneCallOfAnInheritedMethod": "a call names the class that declares its method",
    "sharing/leak/CopyStrict": "its policy makes one class a domain",
}


@pytest.mark.parametrize("kind", COUNTS)
def test_random_programs(kind):
    results = dict(trials(kind, 0, COUNTS[kind]))
    assert {seed: each for seed, each in results.items() if not each.agree} == {}
    assert len(results) > COUNTS[kind] / 2
    assert sum(each.is_excused for each in results.values()) <= len(results) / 20
    assert {each.packages for each in results.values()} == {True, False}


def test_the_cases_that_a_card_could_hold(tmp_path):
    sink, results = card_sink(tmp_path), {}
    for case in all_cases():
        if case.area in AREAS and "8" in case.releases and str(case) not in OTHERWISE:
            program, work = case.compiled("8"), tmp_path / str(case)
            folder = shutil.copytree(program.folder, work / "in")
            if not case.on_card:
                shutil.copy(sink, folder)
            try:
                results[str(case)] = verdicts([([folder], program.policy)], work)
            except Unconvertible:
                continue
    assert {name: each for name, each in results.items() if not each.agree} == {}
    assert len(results) > 120
