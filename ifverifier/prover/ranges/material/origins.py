"""Which reads of arrays a stored number is computed from, for the search for key material."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property

from ifverifier.analyses.ranges.format import Index, Says
from ifverifier.program import ir
from ifverifier.prover.ranges.material.deeds import Deeds
from ifverifier.prover.ranges.material.met import Operand
from ifverifier.prover.ranges.material.rereads import field_of
from ifverifier.prover.ranges.model import Event, Method, Value
from ifverifier.prover.ranges.places import APDU_BUFFER, UNFOLLOWED


class Origins:
    def __init__(self, deeds: Deeds) -> None:
        self._deeds, self._runs, self._calls = deeds, deeds.runs, deeds.calls
        self._stores: dict[object, list[Event]] = {}
        for each in deeds:
            if type(each.at) is ir.Put:
                self._stores.setdefault(field_of(each), []).append(each)
        self._makers: dict[Method, dict[Value, Event]] = {}
        self._loads: dict[tuple[Method, Value], list[Event]] = {}

    def loads(self, method: Method, value: Value) -> list[Event]:
        """And the calls that give it, if they are not followed."""
        if (method, value) not in self._loads:
            self._loads[method, value] = list(self._search(method, value, self._stores))
        return self._loads[method, value]

    def recent(self, method: Method, value: Value) -> list[Event]:
        """The same but for those by way of a field, which an earlier command may have stored."""
        return list(self._search(method, value, {}))

    @cached_property
    def stores(self) -> dict[Event, list[Operand]]:
        """The other way round: for each read, the writes of a number that is computed from it."""
        found: dict[Event, list[Operand]] = {}
        for store, deed in self._deeds.items():
            plain = (each for each in deed.contracts if each.draws is None and not deed.reads)
            slots = {e.symbol >> 2 for each in plain for e in each.signature.saying(Says.WRITE)}
            slots = {Index.RESULT} if type(store.at) is ir.Put else slots & {0}
            for slot in slots:
                for load in self.loads(store.method, store.operands[-1]):
                    found.setdefault(load, []).append((store, slot))
        return found

    def _search(
        self, method: Method, value: Value, puts: Mapping[object, list[Event]]
    ) -> Iterator[Event]:
        """Each value goes with whether it was reached through its method's result. The arguments
        of just that call are followed then, and not those of every call."""
        pending = dict.fromkeys([(method, value, False)])
        seen = set(pending)
        while pending:
            (method, value, is_result), _ = pending.popitem()
            if value.reference is not None:
                continue
            maker = self._makers_in(method).get(value)
            if maker is None:
                more = [(method, each, is_result) for each in _merged(method, value)]
                more += [] if is_result else self._arguments(method, value)
            elif maker in self._runs:
                exits = (each for inner in self._runs[maker] for each in inner.returns())
                more = [(each.method, each.operands[0], True) for each in exits]
                more += [(method, each, is_result) for each in maker.operands]
            elif type(maker.at) is ir.Get:
                stores = puts.get(field_of(maker), ())
                more = [(each.method, each.operands[-1], False) for each in stores]
            elif (deed := self._deeds.get(maker)) and (
                deed.reads or deed.arrays or deed.is_foreign
            ):
                yield maker
                # What a table gives, such as a digit, tells the index.
                array = maker.operands[0].reference if type(maker.at) is ir.ArrayLoad else None
                is_table = not self._deeds.places.of(method, array) & (
                    self._deeds.variable | UNFOLLOWED | APDU_BUFFER
                )
                more = [(method, each, is_result) for each in maker.operands if is_table]
            elif isinstance(maker.at, ir.Compute | ir.Divide | ir.Increment | ir.Invoke):
                more = [(method, each, is_result) for each in maker.operands]
            else:
                continue
            pending |= dict.fromkeys(each for each in more if each not in seen)
            seen.update(more)

    def _arguments(self, method: Method, value: Value) -> list[tuple[Method, Value, bool]]:
        slots = [name >> 2 for name, each in method.parameters.items() if each is value]
        calls = self._calls.get(method, ())
        return [(call.method, call.operands[slot], False) for slot in slots for call in calls]

    def _makers_in(self, method: Method) -> dict[Value, Event]:
        if method not in self._makers:
            events = method.events.values()
            makers = {e.result: e for e in events if e.result and type(e.at) is not ir.Cast}
            makers |= {f.new: makers[f.old] for e in events for f in e.fits if f.old in makers}
            self._makers[method] = makers
        return self._makers[method]


def _merged(method: Method, value: Value) -> Iterator[Value]:
    """What arrives at the frame that names it."""
    for block in method.blocks:
        for slot in block.named.values():
            if block.slots[slot] is value:
                yield from (edge.slots[slot] for edge in block.incoming)
