"""A call of a helper that only copies is taken for the copy, so that its other callers are not
blamed for a key."""

from __future__ import annotations

from ifverifier.program import ir
from ifverifier.prover.ranges.material.contexts import Context
from ifverifier.prover.ranges.material.deeds import Deeds, is_released
from ifverifier.prover.ranges.material.met import Copy
from ifverifier.prover.ranges.model import Event, Method
from ifverifier.prover.ranges.places import APDU_BUFFER


class Copiers(dict[Method, bool]):
    """Whether a method has several callers, reads in one place, and can keep nothing."""

    def __init__(self, deeds: Deeds) -> None:
        self._deeds = deeds

    def __missing__(self, method: Method) -> bool:
        self[method] = False  # If it is recursive.
        deeds, calls = self._deeds, self._deeds.calls.get(method, [])
        own = [(each, deeds[each]) for each in method.events.values() if each in deeds]
        readers = [e for e, deed in own if deed.reads or deed.runs or deed.fills or deed.is_foreign]
        writers = [each for each, deed in own if deed.may_write]
        self[method] = (
            len(readers) == 1
            and bool(writers and calls)
            and not any(type(each.at) is ir.Put or is_released(each) for each, _ in own)
            and not method.body.released
            and all(each.inner is method for each in calls)
            and (len(calls) > 1 or self[calls[0].method])
        )
        return self[method]

    def lifts(self, copy: Copy) -> bool:
        writer, slot = copy.written
        method = writer.method
        if not (method is copy.event.method and copy.into != APDU_BUFFER and self[method]):
            return False
        return writer.operands[slot].reference in method.parameters

    def lifted(self, copy: Copy, call: Event, context: Context) -> Copy:
        """As a call sees it. `context` is the caller's."""
        writer, slot = copy.written
        if call.inner is not writer.method or not self.lifts(copy):
            return copy
        slot = (writer.operands[slot].reference or 0) >> 2
        cells = context.in_caller(call, writer.method, copy.cells)
        into = context.of(call.method, call.operands[slot].reference)
        return Copy(copy.use, call, cells, (call, slot), into)
