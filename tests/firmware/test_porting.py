"""The porting guide's program, built and run as the guide says."""

import subprocess
import sys

import pytest

from support.devices import ROOT

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def minimal(tmp_path_factory):
    work = tmp_path_factory.mktemp("porting")
    sources = [ROOT / "examples/porting/minimal.c", *sorted(ROOT.glob("native/src/*.c"))]
    options = ["-std=c99", "-Wall", "-Wextra", "-Werror", "-DIFV_SMALL", f"-I{ROOT}/native/include"]
    subprocess.run(["cc", *options, *sources, "-o", work / "minimal"], check=True)
    command = [sys.executable, "-m", "ifverifier", "images", "--contracts", "core", "-o", work]
    subprocess.run(command, check=True, cwd=ROOT)

    image = (work / "contracts.bin").read_bytes()

    def run(*classes, contracts=lambda image: image):
        (work / "contracts.bin").write_bytes(contracts(image))
        for number, data in enumerate(classes):
            (work / f"{number}.class").write_bytes(data)
        command = ["./minimal", "contracts.bin", "policy.bin"]
        command += (f"{n}.class" for n in range(len(classes)))
        done = subprocess.run(command, capture_output=True, text=True, cwd=work)
        return done.returncode, done.stdout.splitlines()[-1]

    return run


def test_it_accepts_a_program(minimal, shop):
    assert minimal(shop["first"]["First"], shop["first"]["Service"]) == (0, "verdict: 0")


def test_it_waits_for_a_missing_class(minimal, shop):
    assert minimal(shop["first"]["First"]) == (1, "verdict: 1")


def test_it_rejects_a_class_that_breaks_an_assumption(minimal, shop):
    assert minimal(shop["first"]["First"], shop["both"]["Service"]) == (1, "verdict: 32")


def test_it_refuses_contracts_that_were_made_for_another_checker(minimal, shop):
    status, said = minimal(shop["first"]["First"], contracts=lambda image: b"old!" + image[4:])
    assert status == 1 and said.endswith(": 63")
