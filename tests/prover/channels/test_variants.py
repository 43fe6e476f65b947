"""A change of a line or two turns a channel from bounded to unbounded, and `channels` sees it."""

import pytest

from support.channels import VARIANTS, subject_of

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", VARIANTS)
def test_verdict_and_figures(found, name):
    variant, channel = VARIANTS[name], subject_of(found(name), name)
    assert channel.verdict == variant.verdict, channel.reason
    assert bool(channel.reason) == (variant.verdict == "unknown")
    figures = {
        "bits": channel.at_most.bits_per_command,
        "uses": channel.at_most.uses,
        "total": channel.at_most.total_bits,
        "capacity": channel.capacity and round(channel.capacity, 3),
        "through": [each.removeprefix(f"{name}.") for each in channel.through],
        "unblockers": [(each.name.rpartition(".")[2], each.guesses) for each in channel.unblockers],
        "refilled_with": [each.rpartition(".")[2] for each in channel.refilled_with],
    }
    for key in variant.expected.keys() - {"replays", "witnessed"}:
        assert figures.get(key, getattr(channel, key, None)) == variant.expected[key], key


@pytest.mark.parametrize("name", [n for n, each in VARIANTS.items() if each.verdict != "closed"])
def test_the_scenario_keeps_to_a_bound_and_goes_past_what_looks_like_one(found, name):
    variant, channel = VARIANTS[name], subject_of(found(name), name)
    if variant.verdict == "unknown" or not variant.expected.get("witnessed", True):
        assert channel.at_most.uses is None
    elif variant.verdict == "unbounded":
        assert channel.scenario.witnessed.uses > 3
    elif channel.kind == "release":
        assert 0 < channel.scenario.witnessed.uses <= channel.at_most.uses
    else:
        assert channel.scenario.witnessed.uses == 1
