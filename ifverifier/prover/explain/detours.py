"""Holds a release with `through` to its ways out.

The proof that is certified has the release, and takes those calls for ordinary ones. So nothing
else can leave by them. A second proof releases those calls in its place: whatever leaks there has
found a way round them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ifverifier.policy import Release, Rules
from ifverifier.prover.explain.leaks import Explained
from ifverifier.prover.explain.telling import findings_of
from ifverifier.prover.findings import Finding, Place, Remedy
from ifverifier.prover.infer.inference import Attempt

_ADVICE = (
    "The policy releases {} only through {}, and this goes round that. Make every way out pass "
    "it, with all of the bytes."
)
_LAST = " It may only follow from another leak, so settle those first."


class Detour(NamedTuple):
    rules: Rules
    """Those of the second proof."""
    withheld: list[Release]
    """The releases that it lacks."""


def detours(rules: Rules) -> Iterator[Detour]:
    groups: dict[frozenset[Release], list[Release]] = {}
    for each in (*rules.releases, *rules.released_reads):
        if each.through:
            exits = frozenset(way._replace(reason="") for way in each.through)
            groups.setdefault(exits, []).append(each)
    # Of two releases on one way, each would let the bytes out in the other's proof.
    together = [each for group in groups.values() for each in group]
    for withheld in (*groups.values(), *[together] * (len(groups) > 1)):
        calls = [each for each in rules.releases if each not in withheld]
        reads = [each for each in rules.released_reads if each not in withheld]
        ways = list(dict.fromkeys(way for each in withheld for way in each.through))
        second = replace(rules, releases=[*calls, *ways], released_reads=reads, exits=ways)
        yield Detour(second, withheld)


def findings_of_detour(
    detour: Detour, attempt: Attempt[Explained], known: Sequence[Finding]
) -> list[Finding]:
    """Those that are not `known` already."""
    names = " and ".join(dict.fromkeys(each.calls for each in detour.withheld))
    ways = " or ".join(dict.fromkeys(each.calls for each in detour.rules.exits))
    remedy = Remedy(_ADVICE.format(names, ways) + _LAST * bool(known))
    told = {part for each in known for part in _parts(each)}
    return [each for each in findings_of(attempt, remedy=remedy) if not _parts(each) <= told]


def _parts(finding: Finding) -> set[tuple[Place, str, str]]:
    return {(each.place, each.secret, each.target) for each in (finding, *finding.alike)}
