"""Finds the leaks that only follow from a decision on a secret.

    if (work[0] != 0) ISOException.throwIt(...);    // a leak, with `secret work`
    Util.arrayCopy(serial, 0, work, 0, 4);          // runs on that secret, so it cleans nothing
    Util.arrayCopy(work, 0, reply, 0, 4);           // and this seems to send the secret array

No way leads from the first line to the last, since it is the marks that differ. So the decision is
released in a trial with new marks, to see what goes with it.
"""

from collections.abc import Sequence

from ifverifier.analyses.flow import nodes
from ifverifier.prover.explain.holes import Spot
from ifverifier.prover.explain.leaks import Explained, are_traced
from ifverifier.prover.explain.openings import ANYTHING, Openings
from ifverifier.prover.explain.trials import Trials
from ifverifier.prover.solve.progress import Progress, counted

_MOST_DECISIONS = 3
"""Each trial takes as long as a proof."""


def sequels_in(leaks: Sequence[Explained], progress: Progress | None) -> dict[Explained, Explained]:
    """Each with the decision that it follows from."""
    placed = [each for each in leaks if each.lead]
    decisions = [e for e in placed if e.shown.is_decision and e.leak.target != nodes.FAULT]
    if not (decisions and placed[1:] and are_traced(leaks)):
        return {}
    navigator, sequels = placed[0].shown.ways.navigator, dict[Explained, Explained]()
    if not (navigator.holes.marking and navigator.holes.marking.demoted):
        return {}
    trials = Trials(navigator)
    openings = Openings(trials)
    for decision in counted(decisions[:_MOST_DECISIONS], progress, "finding what follows"):
        if decision in sequels:
            continue
        trials.renew()
        choices = (openings.of(cause)[:1] for cause in decision.causes)
        changes = [each.change for own in choices for each in own if each.breadth < ANYTHING]
        with trials.applied(changes, anew=True) as left:
            if left is None:
                continue
            stays = {spot for each in left for spot in each.spots}
        for other in (e for e in placed if e is not decision and e not in sequels.values()):
            if stays.isdisjoint(other.spots) and _passed(other).isdisjoint(changes):
                sequels.setdefault(other, decision)
    return sequels


def _passed(leak: Explained) -> set[Spot]:
    """A leak that goes through the released call itself is one of its own."""
    return {stop.spot for cause in leak.causes for each in cause.leads for stop in each.way}
