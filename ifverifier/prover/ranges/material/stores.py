"""Rule [key-material], where a search is cut short: what may be stored as a key or as its seed.

A second search tells only arrays apart, and not their cells, so it needs far fewer steps. Whatever
is copied to a persistent array that it comes to is taken for key material."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from operator import or_

from ifverifier.prover.ranges.material.backwards import Backwards
from ifverifier.prover.ranges.material.deeds import Deeds, reads_a_key
from ifverifier.prover.ranges.material.met import Copy, Start
from ifverifier.prover.ranges.material.origins import Origins
from ifverifier.prover.ranges.material.sought import LONGEST, Sought
from ifverifier.prover.ranges.places import APDU_BUFFER, UNFOLLOWED


class _Roughly(Backwards):
    def _recast(self, sought: Sought) -> Sought:
        return Sought(sought.places, 0, LONGEST, parameter=sought.parameter, is_vague=True)


def stored_for(deeds: Deeds, origins: Origins, starts: Iterable[Start], stores: int) -> list[Copy]:
    """`stores` are the places that may hold a seed."""
    search = _Roughly(deeds, origins)
    outermost = search.copiers.outermost(search.copies(deeds), search.anywhere)
    storing = [each for each in outermost if _stores(deeds, each, stores)]
    hashes = [each for each in deeds if deeds[each].hashes]
    seen = dict.fromkeys(starts)
    pending, reached = list(seen), 0
    while pending:
        met = search.run(pending)
        reached = reduce(or_, (each.places for each in met.unfound), reached)
        reached |= deeds.records * bool(reached & UNFOLLOWED) | stores * search.is_spent
        drawn = {each for each, _ in met.draws}
        lasts = (e for e in hashes if e in drawn or deeds.written(e) & reached & stores)
        more = [(last, each) for last in lasts for each in deeds.read(last)]
        more += (each.start for each in storing if each.into & reached)
        pending = [each for each in more if each not in seen]
        seen |= dict.fromkeys(pending)
    return [each for each in storing if each.into & reached]


def _stores(deeds: Deeds, copy: Copy, stores: int) -> bool:
    """Whether it puts something new in one, and not a table or what that array held."""
    is_new = copy.cells.places & ~copy.into & (deeds.variable | APDU_BUFFER | UNFOLLOWED)
    is_stored = copy.into and not copy.into & ~stores
    return bool(is_new and is_stored) and not reads_a_key(copy.use.event)
