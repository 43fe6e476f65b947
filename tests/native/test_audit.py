"""The scenarios are enough: see audit.py."""

import shutil

import pytest
from native.scenario import all_runs

from native import audit
from support.cases import all_cases

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not shutil.which("gcov"), reason="needs gcc and gcov"),
]


@pytest.mark.parametrize(
    ("kinds", "least"),
    [(audit.REJECTIONS, 390), (audit.DEMANDS, 240)],
    ids=["rejections", "demands"],
)
def test_a_scenario_fails_whichever_site_is_switched_off(tmp_path, kinds, least):
    """Sites are found by patterns, so code that is moved or renamed could drop out unseen."""
    results = audit.killers(tmp_path, all_runs(), kinds)
    assert len(results) >= least
    assert [str(site) for site, _, killer in results if not killer] == []


def test_a_rejection_that_no_scenario_needs_is_reported(tmp_path):
    runs = [run for run in all_runs() if run.name == "container: a wrong magic number"]
    (killed,) = (site for site, _, killer in audit.killers(tmp_path, runs) if killer)
    assert "0xCAFEBABE" in killed.text


def test_nearly_every_line_is_run(tmp_path):
    counts = audit.line_counts(tmp_path, all_runs(), all_cases())
    assert audit.coverage(counts) >= audit.LEAST_COVERAGE
