"""A short seeded run of the random programs; `soundness.generated` makes the long ones."""

import pytest
from soundness.generated import bytecode, trial
from soundness.generated.verdicts import Part, judge

from ifverifier.prover import sharpen
from support.cases import OUT, PROGRAMS, Case, lab

pytestmark = pytest.mark.slow

COUNTS = {"source": 150, "bytecode": 50, "hierarchies": 30, "applets": 50, "fresh": 50}


@pytest.fixture(scope="module")
def results():
    return {kind: list(trial.trials(0, count, [kind])) for kind, count in COUNTS.items()}


@pytest.mark.parametrize("kind", trial.KINDS)
def test_no_leak_is_missed_and_prover_and_checker_agree(results, kind):
    assert [(r.program.name, r.fault, r.detail) for r in results[kind] if r.fault] == []


@pytest.mark.parametrize("kind", trial.KINDS)
def test_some_leak_and_some_are_accepted(results, kind):
    least = COUNTS[kind] / (4 if kind == "source" else 10)
    assert sum(each.leaks for each in results[kind]) >= least
    assert sum(each.accepted for each in results[kind]) >= least


@pytest.mark.parametrize("kind", ["hierarchies", "applets"])
def test_libraries_are_accepted_both_proved_apart_and_together(results, kind):
    assert {each.program.apart for each in results[kind] if each.accepted} == {True, False}


def test_some_new_objects_are_accepted_only_by_exact_facts(monkeypatch):
    relying = sum(each.accepted for each in trial.trials(0, 20, ["fresh"]))
    monkeypatch.setattr(sharpen, "facts_of", lambda *_: [])
    assert sum(each.accepted for each in trial.trials(0, 20, ["fresh"])) < relying


def test_a_seed_always_gives_the_same_program():
    for seed in range(8):
        assert trial.generate(seed).listing() == trial.generate(seed).listing()


@pytest.mark.parametrize("kind", trial.KINDS)
def test_a_leak_that_is_accepted_is_reported(results, kind, tmp_path):
    program = next(each.program for each in results[kind] if each.accepted)
    ((_, parts),) = trial.build([program], tmp_path, "8")
    assert judge(parts, leaks=True)[:2] == (True, "missed leak")


@pytest.mark.parametrize(
    "kind", ["source", "bytecode", pytest.param("applets", marks=pytest.mark.slow)]
)
def test_a_shrunk_program_is_smaller_and_still_leaks(results, kind, tmp_path):
    result = next(each for each in results[kind] if each.leaks)
    shrunk = trial.shrink_result(result, "8")
    path = trial.write_regression(shrunk, tmp_path)
    assert path.parent.name == "leak"
    assert len(shrunk.program.listing()) < len(result.program.listing())
    if kind != "bytecode":
        assert Case(path).policy_text.endswith(shrunk.program.policy)


@pytest.mark.parametrize("path", sorted(PROGRAMS.glob("*/*/*.txt")), ids=lambda path: path.stem)
def test_bytecode_case(path, tmp_path):
    listing, folder, policy = path.read_text(), tmp_path / "classes", tmp_path / "case.policy"
    lab().compile([OUT], folder)
    bytecode.assemble(path.stem, listing).write(folder)
    policy.write_text(listing.partition("\n")[0].removeprefix("policy "))
    leaks = path.parent.name == "leak"
    accepted, fault, detail = judge([Part([folder], policy)], leaks=leaks)
    assert (accepted, fault) == (not leaks, None), detail
