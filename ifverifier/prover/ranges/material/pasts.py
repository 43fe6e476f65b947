"""Rule [key-material]: what lies behind a key's bytes, in earlier commands and behind a hash."""

from __future__ import annotations

from collections.abc import Container, Iterator
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

from ifverifier.policy import FieldKey
from ifverifier.prover.ranges.material.backwards import Backwards, Callers
from ifverifier.prover.ranges.material.deeds import Deeds, is_released, reads_a_key
from ifverifier.prover.ranges.material.met import Met, Operand
from ifverifier.prover.ranges.material.order import after
from ifverifier.prover.ranges.material.sought import Sought
from ifverifier.prover.ranges.model import Event, Method
from ifverifier.prover.ranges.places import APDU_BUFFER, UNFOLLOWED

_DEEPEST_HELPER = 4
"""Calls above a hash that are told apart."""


class Password(NamedTuple):
    last: Event
    """The call that gives its hash."""
    found_by: Met
    hashed: Met
    """The search from what that call is given."""


class Pasts:
    def __init__(self, deeds: Deeds, search: Backwards) -> None:
        self._deeds, self._places, self._search = deeds, deeds.places, search
        self._earlier: dict[Sought, Met] = {}
        self._inputs: dict[tuple[Event, ...], Met] = {}
        self._seeds: dict[tuple[Event, ...], tuple[list[Met], bool]] = {}
        rules = deeds.places.numbers.scope.program.rules
        self._labelled = self._held_by(rules.labels) & ~self._places.digests
        self.labelled_stores = self._labelled & self._places.lasting & ~self._places.fallbacks
        self.stores = self._places.lasting & ~self._held_by(rules.public)

    def _held_by(self, keys: Container[FieldKey]) -> int:
        return self._places.held_by(keys) & ~(APDU_BUFFER | UNFOLLOWED)

    def earlier(self, met: Met) -> Iterator[Met]:
        """What this command has not put in an array, an earlier one has left there."""
        pending = self._stale(met)
        for sought in pending:
            if sought not in self._earlier:
                self._earlier[sought] = self._search.run((e, sought) for e in self._deeds.ends)
            yield (met := self._earlier[sought])
            # A scratch array holds something of every command. So only a store leads further, or
            # the very cells that are copied to where the key starts.
            waiting = {each.cells.places for each in met.aligned if each.cells.start}
            pending += [
                each
                for each in self._stale(met)
                if each not in pending
                and (not each.places & self._places.transient or each.places in waiting)
            ]

    def _stale(self, met: Met) -> list[Sought]:
        stale, records = self._deeds.variable & ~(APDU_BUFFER | UNFOLLOWED), self._deeds.records
        found = []
        for each in met.unfound:
            places = each.places | records * bool(each.places & UNFOLLOWED)
            if places & (stale | records & ~UNFOLLOWED):
                found.append(each._replace(places=places & ~(APDU_BUFFER | UNFOLLOWED)))
        return list(dict.fromkeys(found))

    # A key is made from some secret. Beside one that is known, a nonce or a serial number may be
    # public. With none, all that the card has drawn or stored for it is taken for that secret.

    def seeds(self, met: Met) -> Iterator[Met]:
        """Their `draws` give or store what the bytes are computed or hashed from."""
        whole = self._with_earlier(met)
        if not (whole.draws or self._has_secret(whole)):
            yield whole.drawing(self._storing(whole, whole.loaded))
        for call in (each for each, _ in whole.draws if self._is_hash(each)):
            yield from self._of_callers(call, {}, call.method, whole)

    def passwords(self, key: Met) -> Iterator[Password]:
        """Of each hash that has neither a secret nor a seed, but for other such hashes."""
        lasts = {each: key for each, _ in key.draws if self._is_hash(each)}
        pending = list(lasts)
        for last in pending:
            seeds, has_secret = self._of_hash_for(last, {})
            if not has_secret and all(self._is_hash(e) for each in seeds for e, _ in each.draws):
                hashed = self._hashed(last, {})
                yield Password(last, lasts[last], hashed)
                inner = {e: hashed for e, _ in hashed.draws if self._is_hash(e) and e not in lasts}
                lasts |= inner
                pending += inner

    def _hashed(self, call: Event, callers: Callers) -> Met:
        if (known := _way(call, callers)) not in self._inputs:
            starts = ((call, each) for each in self._deeds.read(call))
            self._inputs[known] = self._search.run(starts, callers)
        return self._inputs[known]

    def _of_hash_for(self, last: Event, callers: Callers) -> tuple[list[Met], bool]:
        if (known := _way(last, callers)) not in self._seeds:
            self._seeds[known] = self._of_hash(last, callers)
        return self._seeds[known]

    def _of_callers(self, last: Event, callers: Callers, method: Method, key: Met) -> Iterator[Met]:
        """One caller's secret says nothing of what another has hashed. `callers` are those of the
        methods below this one."""
        seeds, has_secret = self._of_hash_for(last, callers)
        yield from seeds
        if has_secret and method not in callers and len(callers) < _DEEPEST_HELPER:
            calls = self._deeds.calls.get(method, [])
            for call in [each for each in calls if each in key.calls] or calls:
                yield from self._of_callers(last, {**callers, method: [call]}, call.method, key)

    def _of_hash(self, last: Event, callers: Callers) -> tuple[list[Met], bool]:
        """Its seeds, and whether it may be given a known secret."""
        hashes, recent, whole = [last], Met(), Met()
        for call in hashes:
            met = self._hashed(call, callers)
            recent.add(met)
            if self._has_secret(met):
                return [*self._labelled_seeds(met), met.drawing(self._alone(met, call))], True
            whole.add(self._with_earlier(met))
            hashes += [e for e, _ in whole.draws if self._is_hash(e) and e not in hashes]
        if self._has_secret(whole):
            return [], True
        draws = [e for e in whole.draws if not (e[0] in hashes or is_released(e[0]))]
        keyed = [each for each in draws if self._deeds[each[0]].reads]
        aside = [e for e in draws if e in recent.draws and not self._written(e) & APDU_BUFFER]
        stored = self._storing(whole, self.stores)
        return [whole.drawing(keyed or aside or (*whole.draws, *stored))], False

    def _alone(self, met: Met, last: Event) -> Iterator[Operand]:
        """The draws that are hashed in place of the known secret, as on another branch."""
        deeds, secrets = self._deeds, {*met.getters, *self._labelled_reads}
        secrets.update(e[0] for e in met.draws if not self._written(e) & ~self.labelled_stores)
        draws = [e for e in met.draws if not (self._is_hash(e[0]) or is_released(e[0]))]
        with_one = after(deeds, secrets) if draws else set()
        for draw in (each for each in draws if each[0] not in with_one):
            if last not in after(deeds, secrets & after(deeds, [draw[0]])):
                yield draw

    @cached_property
    def _labelled_reads(self) -> list[Event]:
        deeds = self._deeds
        takers = (each for each in deeds if deeds[each].may_write or each in deeds.loads)
        return [e for e in takers if any(each.places & self._labelled for each in deeds.read(e))]

    def _labelled_seeds(self, met: Met) -> Iterator[Met]:
        """A label on a store does not cover the buffers that its contents have come through."""
        stores, passing = self.labelled_stores, self._labelled & ~self._scratch
        secrets = (each.places for each in met.unfound if each.places & self._labelled)
        if not met.getters and all(each & passing & self._places.transient for each in secrets):
            stores |= passing  # Beside another secret, it may hold a nonce.
        yield met.drawing(e for e in met.draws if self._written(e) & stores)
        yield from self.earlier(
            Met(unfound={e: None for e in met.unfound if not e.places & ~stores})
        )

    @cached_property
    def _scratch(self) -> int:
        """The places that a hash, a cipher or the like writes to. A transient array that is only
        copied or drawn into is a store too, as of a session's seed."""
        deeds = self._deeds
        calls = (e for e in deeds if deeds[e].reads and e.offset in e.method.body.calls)
        engines = (each for each in calls if each.method.body.calls[each.offset].has_receiver)
        return reduce(or_, map(deeds.written, engines), 0)

    def _written(self, operand: Operand) -> int:
        call, slot = operand
        return self._places.of(call.method, call.operands[slot].reference)

    def _with_earlier(self, met: Met) -> Met:
        whole = Met()
        for each in (met, *self.earlier(met)):
            whole.add(each)
        return whole

    def _has_secret(self, met: Met) -> bool:
        return (
            bool(met.getters)
            or any(each.places & self._labelled for each in met.unfound)
            or any(not self._written(each) & ~self.labelled_stores for each in met.draws)
        )

    def _storing(self, met: Met, places: int) -> Iterator[Operand]:
        for copy in (each for each in met.relays if not reads_a_key(each.use.event)):
            if copy.into & places and not copy.into & ~self.stores:
                yield copy.written

    def _is_hash(self, call: Event) -> bool:
        return self._deeds[call].hashes


def _way(call: Event, callers: Callers) -> tuple[Event, ...]:
    return call, *(each for calls in callers.values() for each in calls)
