"""Names an object across calls, so that the offsets of a class's instances are told apart."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ifverifier.analyses.ranges.terms import STATICS, is_reference
from ifverifier.prover.ranges.callees import Field
from ifverifier.prover.ranges.model import Event, Method


class Holder(NamedTuple):
    """By a reference of one method, and the fields that lead on from it, as in `this.reader`."""

    root: int
    fields: tuple[Field, ...] = ()

    @staticmethod
    def of(method: Method, reference: int) -> Holder:
        held = method.held.get(reference)
        if held is None:
            return Holder(reference)
        return Holder.of(method, held.holder)._then(held.field)

    def _then(self, *fields: Field) -> Holder:
        return Holder(self.root, (*self.fields, *fields))

    def leads_to(self, other: Holder) -> bool:
        return self.root == other.root and self.fields == other.fields[: len(self.fields)]

    def in_callee(self, call: Event, callee: Method) -> Iterator[Holder]:
        """Each name that it has there."""
        if self.root == STATICS:
            yield self
        for name in filter(is_reference, callee.parameters):
            given = call.operands[name >> 2].reference
            if given is not None and (start := Holder.of(call.method, given)).leads_to(self):
                yield Holder(name, self.fields[len(start.fields) :])

    def in_caller(self, call: Event, callee: Method) -> Iterator[Holder]:
        if self.root == STATICS:
            yield self
        elif self.root in callee.parameters:
            given = call.operands[self.root >> 2].reference
            yield from [] if given is None else [Holder.of(call.method, given)._then(*self.fields)]
