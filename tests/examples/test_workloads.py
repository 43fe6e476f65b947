"""Each benchmark workload checks its own result, and is proved under its policy."""

import json
import re
from pathlib import Path

import pytest

from support.java import compile_java, java_run

WORKLOADS = Path(__file__).parents[2] / "benchmarks/workloads"
MAINS = {
    "check": "Check",
    "compress": "Compress",
    "crypt": "Crypt",
    "dhrystone": "Dhrystone",
    "fft": "Fft",
    "lufact": "Lufact",
    "raytracer": "RayTracer",
}

each_workload = pytest.mark.parametrize("name", MAINS)


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    return compile_java(WORKLOADS, tmp_path_factory.mktemp("workloads"))


def policy_of(name):
    return WORKLOADS / name / f"{name}.policy"


@each_workload
def test_it_runs_and_checks_its_result(classes, name):
    assert java_run(classes, f"{name}.{MAINS[name]}").stdout.endswith(f"{name}: ok\n")


@pytest.mark.slow
@each_workload
def test_it_is_proved_and_accepted_and_still_runs(run, classes, name, tmp_path):
    proved = tmp_path / "proved"
    run("ifverifier", "prove", classes / name, "-p", policy_of(name), "-o", proved)
    run("ifverifier", "check", proved, "-p", policy_of(name))
    assert java_run(proved, f"{name}.{MAINS[name]}").stdout.endswith(f"{name}: ok\n")


@pytest.mark.slow
@each_workload
def test_its_secret_reaches_the_output_without_the_releases(run, classes, name, tmp_path):
    policy = tmp_path / "no-releases.policy"
    policy.write_text(re.sub(r"(?m)^declassify .*$", "", policy_of(name).read_text()))
    report = run("ifverifier", "prove", classes / name, "-p", policy, "--format", "json", status=1)
    assert json.loads(report)["findings"]
