"""A short seeded run of the fuzzer, whose seeds must also mean to it what they mean elsewhere."""

import re
import shutil

import pytest
from native.fuzz.fuzzer import Fuzzer

from ifverifier.loader.checker import Status
from support.cases import all_cases

RUNS = 4000
CASES = [case for case in all_cases() if case.area in ("control", "exceptions", "linking")][::3]

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("clang"), reason="libFuzzer needs clang"),
]


@pytest.fixture(scope="module", params=["small", "host"])
def fuzzer(request, tmp_path_factory):
    fuzzer = Fuzzer(request.param, tmp_path_factory.mktemp("fuzz"))
    fuzzer.build()
    return fuzzer


@pytest.fixture(scope="module")
def seeds(fuzzer):
    return {case: fuzzer.seed(case) for case in CASES}


def test_safe_seeds_are_accepted_and_leaking_ones_are_not(fuzzer, seeds):
    result = fuzzer.replay(seeds.values(), capture_output=True)
    assert result.returncode == 0, result.stderr
    lines = result.stdout.splitlines()[::2]  # Each input runs twice.
    for case, line in zip(seeds, lines, strict=True):
        statuses = {Status(int(word)) for word in line.split()}
        refused = case.leaks or case.notes("false alarm") or case.notes("floor")
        assert (statuses != {Status.OK}) == bool(refused), f"{case}: {statuses}"


def test_mutants_of_load_files_find_new_paths_and_no_fault(tmp_path):
    fuzzer = Fuzzer("cap-small", tmp_path)
    fuzzer.build()
    fuzzer.seed_scenarios()
    assert_it_finds_paths_and_no_fault(fuzzer)


def test_mutants_find_new_paths_and_no_fault(fuzzer, seeds):
    fuzzer.seed_scenarios()
    assert_it_finds_paths_and_no_fault(fuzzer)


def assert_it_finds_paths_and_no_fault(fuzzer):
    result = fuzzer.fuzz("-seed=1", f"-runs={RUNS}", capture_output=True)
    assert result.returncode == 0, result.stderr[-4000:]
    coverage = [int(edges) for edges in re.findall(r" cov: (\d+)", result.stderr)]
    assert f"Done {RUNS} runs" in result.stderr and coverage[-1] > coverage[0]
