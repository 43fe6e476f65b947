"""A short seeded run of the lies about ranges; `soundness.liar_ranges` makes the long ones."""

from itertools import islice

import pytest
from soundness import liar_ranges

from ifverifier.loader.checker import Status

pytestmark = pytest.mark.slow

COUNT = 1500


@pytest.fixture(scope="module")
def results():
    return list(islice(liar_ranges.results(), COUNT))


def test_no_lie_is_accepted(results):
    assert [each[:3] for each in results if each.status == Status.OK] == []


def test_every_kind_of_lie_is_told(results):
    assert {each.kind for each in results} == {"code_changed", *liar_ranges.EDITS}


def test_most_lies_get_past_the_flow_pass_and_fail_in_many_ways(results):
    reasons = [each.reason for each in results if each.status == Status.BAD_RANGE_PROOF]
    assert len(reasons) > COUNT * 3 / 4
    assert len(set(reasons)) >= 15
