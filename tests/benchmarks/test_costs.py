"""The parts `devices` and `analyses`, on one small workload."""

import pytest

from benchmarks import analyses, devices, instructions, markdown, programs
from benchmarks.bench import Bench
from benchmarks.proved import proved
from benchmarks.verifiers import NotAccepted
from support.devices import require

pytestmark = pytest.mark.slow

PROFILE = """\
fl=native/src/base/storage.c
fn=ifv_u1'ifv_join'ifv_walk
10 5
+1 2
fn=ifv_u1'ifv_walk
10 30
fl=native/src/analyses/flow/values.c
fn=ifv_join'ifv_walk
3 100
cfn=ifv_u1'ifv_join'ifv_walk
calls=1 10
* 7
fn=ifv_keep'ifv_walk
8 10
fl=native/src/walk/walker.c
fn=ifv_walk
1 1000
"""


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    return Bench(tmp_path_factory.mktemp("bench"), 1)


@pytest.fixture(scope="module")
def crypt(bench):
    return programs.own("crypt").compiled(bench)


def test_a_read_counts_for_its_caller_and_a_call_only_once():
    assert instructions.parts_in(PROFILE) == {"flow": 117, "shared": 1030}


def test_the_costs_of_the_analyses_add_up(bench, crypt, monkeypatch):
    monkeypatch.setattr(instructions, "_OPTIONS", ("-O0",))  # It compiles ten times as fast.
    row, result = analyses.measure(bench, crypt), proved(bench, crypt)
    plain = sum(file.stat().st_size for file in crypt.classes.rglob("*.class"))
    assert sum(row["certificate_bytes"].values()) == sum(map(len, result.load.units)) - plain
    assert row["checker_instructions"]["flow"] > 100 * row["bytecode_bytes"]
    assert row["prover_seconds"]["flow"] > 0
    assert "| crypt | flow |" in markdown.report({"analyses": [row]})
    with pytest.raises(NotAccepted, match="DUPLICATE"):
        instructions.by_part(bench, result.load._replace(units=result.load.units * 2))


@pytest.mark.device
def test_a_whole_load_takes_at_least_as_long_as_the_line(bench, crypt):
    require("avr")
    require("cortex-m0")
    row, sent = devices.measure(bench, crypt), sum(map(len, proved(bench, crypt).load.units))
    assert row["seconds"] > sent * 10 / 38_400 > 0.8 * row["line_seconds"]
    assert f"| crypt | classes | {row['bytecode_bytes']:,} |" in markdown.report({"devices": [row]})
