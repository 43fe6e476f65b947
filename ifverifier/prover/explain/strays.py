"""Says first, of a leak through a call that strays from its release's `of`, that this is the cause.
A release further on would settle it too, and hide the wrong offset."""

from collections.abc import Iterable
from dataclasses import replace

from ifverifier.prover.explain.wording import line_of, place_of
from ifverifier.prover.findings import Finding, Remedy
from ifverifier.prover.ranges.limits import Stray


def with_strays(finding: Finding, strays: Iterable[Stray]) -> Finding:
    passed = {line_of(each.place) for each in (*finding.trace, *finding.consequences)}
    own = (each for each in strays if line_of(place_of(each.body, each.offset)) in passed)
    return replace(finding, remedies=(*map(_remedy, own), *finding.remedies))


def _remedy(stray: Stray) -> Remedy:
    place = place_of(stray.body, stray.offset)
    where = f"line {place.line}" if place.line else f"offset {place.offset}"
    read = f"may read {stray.read}" if stray.read else "is not shown to read just that"
    return Remedy(
        f"The policy releases only {stray.release.of}, and the call at {where} of "
        f"{stray.body.method.name} {read}. Mend what it reads."
    )
