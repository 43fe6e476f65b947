"""Rule [key-material]: what lies behind a key's bytes, in earlier commands and behind a hash."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property, reduce
from operator import or_

from ifverifier.policy import FieldKey
from ifverifier.program import ir
from ifverifier.prover.ranges.backwards import Backwards, Met, Operand
from ifverifier.prover.ranges.deeds import Deeds, reads_a_key
from ifverifier.prover.ranges.model import Event
from ifverifier.prover.ranges.places import APDU_BUFFER, UNFOLLOWED
from ifverifier.prover.ranges.sought import Sought


class Pasts:
    def __init__(self, deeds: Deeds, search: Backwards) -> None:
        self._deeds, self._places, self._search = deeds, deeds.places, search
        self._earlier: dict[Sought, Met] = {}
        self._hashed: dict[Event, Met] = {}
        rules = deeds.places.numbers.scope.program.rules
        self._labelled = self._held_by(rules.labels)
        self._stores = self._places.lasting & ~self._held_by(rules.public)

    def _held_by(self, keys: Iterable[FieldKey]) -> int:
        named, fields = set(keys), self._places.numbers.scope.stores
        held = (self._places.in_field(e) for e in fields if (e.cls.name, *e.key) in named)
        return reduce(or_, held, 0) & ~(APDU_BUFFER | UNFOLLOWED)

    def earlier(self, met: Met) -> Iterator[Met]:
        """What this command has not put in an array, an earlier one has left there."""
        pending = self._stale(met)
        for sought in pending:
            if sought not in self._earlier:
                self._earlier[sought] = self._search.run((each, sought) for each in self._ends)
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

    @cached_property
    def _ends(self) -> list[Event]:
        """Where a command or an installation may end on purpose."""
        entries = set(self._places.numbers.scope.entries)
        return [
            each
            for each in self._deeds
            if (type(each.at) is ir.Return and each.method.body in entries)
            or type(each.at) is ir.Throw
            or not (each.completes or each.inner)
        ]

    # A key is made from some secret. Beside one that is known, a nonce or a serial number may be
    # public. With none, all that the card has drawn or stored for it is taken for that secret.

    def seeds(self, met: Met) -> Iterator[Operand]:
        """The calls that give or store what the bytes are computed or hashed from."""
        whole = self._with_earlier(met)
        if not (whole.draws or self._has_secret(whole)):
            yield from self._storing(whole, whole.loaded)
        for call, _ in whole.draws:
            if self._is_hash(call):
                yield from self._of_hash(call)

    def _of_hash(self, last: Event) -> Iterator[Operand]:
        hashes, whole = [last], Met()
        for call in hashes:
            if call not in self._hashed:
                self._hashed[call] = self._search.run((call, e) for e in self._reads(call))
            if self._has_secret(self._hashed[call]):
                return
            whole.add(self._with_earlier(self._hashed[call]))
            hashes += [e for e, _ in whole.draws if self._is_hash(e) and e not in hashes]
        if not self._has_secret(whole):
            keyed = [each for each in whole.draws if self._reads(each[0]) and each[0] not in hashes]
            yield from keyed or (*whole.draws, *self._storing(whole, self._stores))

    def _with_earlier(self, met: Met) -> Met:
        whole = Met()
        for each in (met, *self.earlier(met)):
            whole.add(each)
        return whole

    def _has_secret(self, met: Met) -> bool:
        return met.is_from_a_key or any(each.places & self._labelled for each in met.unfound)

    def _storing(self, met: Met, places: int) -> Iterator[Operand]:
        for copy in met.relays:
            target = self._places.of(copy.call.method, copy.call.operands[copy.target].reference)
            if target & places and not target & ~self._stores and not reads_a_key(copy.call):
                yield copy.call, copy.target

    def _reads(self, call: Event) -> list[Sought]:
        reads = self._deeds[call].reads
        return [
            Sought.of(call, e, self._places.of(call.method, call.subject(e.symbol))) for e in reads
        ]

    def _is_hash(self, call: Event) -> bool:
        return any(each.symbol >> 2 == 0 for each in self._deeds[call].reads)
