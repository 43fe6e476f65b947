"""Rule [key-material], where a search is cut short: what may be stored as a seed.

A second search tells only arrays apart, and not their cells, so it needs far fewer steps. Whatever
is copied to a persistent array that one of its hashes reads is taken for a seed.

An array that is first copied to a buffer does not count. Where buffers are shared, that would be
nearly every array, a certificate's and a counter's too."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from operator import or_

from ifverifier.prover.ranges.material.backwards import Backwards
from ifverifier.prover.ranges.material.deeds import Deeds, reads_a_key
from ifverifier.prover.ranges.material.met import Copy, Start
from ifverifier.prover.ranges.material.origins import Origins
from ifverifier.prover.ranges.material.sought import LONGEST, Sought
from ifverifier.prover.ranges.model import Event
from ifverifier.prover.ranges.places import APDU_BUFFER, UNFOLLOWED


class _Roughly(Backwards):
    def _recast(self, sought: Sought) -> Sought:
        return Sought(sought.places, 0, LONGEST, parameter=sought.parameter, is_vague=True)


def stored_for(deeds: Deeds, origins: Origins, starts: Iterable[Start], stores: int) -> list[Copy]:
    """`stores` are the places that may hold a seed."""
    search = _Roughly(deeds, origins)
    read = (cells.places for each in _hashing(deeds, search, starts) for cells in deeds.read(each))
    hashed = reduce(or_, read, 0)
    hashed |= deeds.records * bool(hashed & UNFOLLOWED)
    copies = (each for event in deeds for each in search.passes.copies(event, search.anywhere))
    outermost = search.copiers.outermost(copies, search.anywhere)
    return [each for each in outermost if each.into & hashed and _stores(deeds, each, stores)]


def _hashing(deeds: Deeds, search: Backwards, starts: Iterable[Start]) -> list[Event]:
    """The calls that may give their input to a hash from which the cells come."""
    pending, found = list(starts), dict[Event, None]()
    while pending:
        met = search.run(pending)
        lasts = [each for each, _ in met.draws if deeds[each].hashes and each not in found]
        found |= dict.fromkeys((*lasts, *met.feeds))
        pending = [(last, each) for last in lasts for each in deeds.read(last)]
    if search.is_spent:
        return [e for e in deeds if deeds.written(e) & deeds.places.digests]
    return list(found)


def _stores(deeds: Deeds, copy: Copy, stores: int) -> bool:
    """Whether it puts something new in one, and not a table or what that array held."""
    is_new = copy.cells.places & ~copy.into & (deeds.variable | APDU_BUFFER | UNFOLLOWED)
    is_stored = copy.into and not copy.into & ~stores
    return bool(is_new and is_stored) and not reads_a_key(copy.use.event)
