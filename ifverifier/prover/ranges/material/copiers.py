"""A call of a helper that only copies, draws or hashes is taken for that deed, so that its other
callers are not blamed for a key."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ifverifier.program import ir
from ifverifier.prover.ranges.material.contexts import Context
from ifverifier.prover.ranges.material.deeds import Deeds, is_released
from ifverifier.prover.ranges.material.met import Copy, Met, Operand
from ifverifier.prover.ranges.material.origins import Origins
from ifverifier.prover.ranges.model import Event, Method
from ifverifier.prover.ranges.places import APDU_BUFFER

_USES = ir.Branch, ir.Switch, ir.Return, ir.Invoke


class Copiers(dict[Method, bool]):
    """Whether a method has several callers, reads in one place at most, and can keep nothing."""

    def __init__(self, deeds: Deeds, origins: Origins) -> None:
        self._deeds, self._origins = deeds, origins

    def __missing__(self, method: Method) -> bool:
        self[method] = False  # If it is recursive.
        calls = self._deeds.calls.get(method, [])
        own = [each for each in method.events.values() if each in self._deeds]
        self[method] = (
            len(self._readers(method)) <= 1
            and bool(calls)
            and not any(type(each.at) is ir.Put or is_released(each) for each in own)
            and not (method.body.released or self._tells(method))
            and all(each.inner is method for each in calls)
            and (len(calls) > 1 or self[calls[0].method])
        )
        return self[method]

    def _tells(self, method: Method) -> bool:
        """Whether a number that it has read may go anywhere but to an array."""
        own = {each for each in self._readers(method) if each in self._deeds.loads}
        users = (each for each in method.events.values() if own and isinstance(each.at, _USES))
        values = (e for each in users for e in each.operands if not self._writes(each))
        return any(own.intersection(self._origins.loads(method, each)) for each in values)

    def _writes(self, event: Event) -> bool:
        return event in self._deeds and self._deeds[event].may_write

    def _readers(self, method: Method) -> list[Event]:
        own = ((each, self._deeds[each]) for each in method.events.values() if each in self._deeds)
        return [e for e, deed in own if deed.reads or deed.runs or deed.fills or deed.is_foreign]

    def lifts(self, reader: Event, written: Operand) -> bool:
        """Whether a write is better marked at the calls of its method. The APDU buffer is not."""
        writer, slot = written
        method = writer.method
        if not (
            method is reader.method and self[method] and self._readers(method) in ([], [reader])
        ):
            return False
        array = writer.operands[slot].reference
        return array in method.parameters and self._deeds.places.of(method, array) != APDU_BUFFER

    def lifted(self, copy: Copy, call: Event, context: Context) -> Copy:
        """`context` is the caller's."""
        written = self._written_by(call, copy.event, copy.written)
        if written == copy.written:
            return copy
        cells = context.in_caller(call, copy.event.method, copy.cells)
        into = context.of(call.method, call.operands[written[1]].reference)
        return Copy(copy.use, call, cells, written, into)

    def outermost(self, copies: Iterable[Copy], context: Context) -> Iterator[Copy]:
        """Each as it would be marked: a helper's once for each of its calls."""
        pending = list(copies)
        for copy in pending:
            if self.lifts(copy.event, copy.written):
                calls = self._deeds.calls[copy.event.method]
                pending += (self.lifted(copy, each, context) for each in calls)
            else:
                yield copy

    def seen_by(self, call: Event, context: Context, met: Met) -> Met:
        """What was met in a copier."""
        seen = met.with_copies(lambda each: self.lifted(each, call, context))
        seen.outputs = {(draw, self._written_by(call, at[0], at)): None for draw, at in met.outputs}
        lifted = {each.use.event for each in seen.sure_taps if each.event is call}
        seen.reads = {each: None for each in met.reads if each[0] not in lifted}
        return seen

    def _written_by(self, call: Event, reader: Event, written: Operand) -> Operand:
        writer, slot = written
        if call.inner is not writer.method or not self.lifts(reader, written):
            return written
        return call, (writer.operands[slot].reference or 0) >> 2
