"""What a method is given by one call, so that a helper's callers are told apart."""

from __future__ import annotations

from collections.abc import Hashable

from ifverifier.analyses.ranges.items import Item
from ifverifier.analyses.ranges.terms import Term, is_reference
from ifverifier.prover.ranges.material.deeds import Deeds
from ifverifier.prover.ranges.material.sought import Sought
from ifverifier.prover.ranges.model import Event, Method


class Context:
    """With no method, it stands for every call of each."""

    def __init__(self, deeds: Deeds, method: Method | None = None) -> None:
        self._deeds, self._method = deeds, method
        self._arrays: dict[int | None, int] = {}
        self._constants: dict[int, Term] = {}
        self._known: dict[Hashable, Context] = {}

    def inside(self, call: Event, callee: Method) -> Context:
        """Calls that give the same have the same one."""
        inner = Context(self._deeds, callee)
        for name in callee.parameters:
            value = call.operands[name >> 2]
            if is_reference(name):
                inner._arrays[name] = self.of(call.method, value.reference)
            elif (term := self._term(call, value.exact)) and not term.linear:
                inner._constants[name] = term
        inner._known = self._known
        key = callee, *inner._arrays.values(), *inner._constants.items()
        return self._known.setdefault(key, inner)

    def _term(self, event: Event, term: Term | None) -> Term | None:
        return term.replaced(self._constants) if term and event.method is self._method else term

    def of(self, method: Method, array: int | None) -> int:
        """The places of an array."""
        is_given = method is self._method and array in self._arrays
        return self._arrays[array] if is_given else self._deeds.places.of(method, array)

    def cells(self, event: Event, item: Item) -> Sought:
        return self.fitted(event, self._deeds.cells.of(event, item))

    def swept(self, event: Event, item: Item) -> Sought:
        return self.fitted(event, self._deeds.cells.swept(event, item))

    def whole(self, call: Event) -> dict[int, Sought]:
        """Each array that a call is given."""
        arrays = ((slot, call.operands[slot].reference) for slot in self._deeds[call].arrays)
        return {s: Sought.whole(call, s, self.of(call.method, each)) for s, each in arrays}

    def fitted(self, event: Event, cells: Sought) -> Sought:
        if event.method is not self._method:
            return cells
        places = self._arrays.get(cells.parameter, cells.places)
        return cells.given(self._constants)._replace(places=places)

    def in_caller(self, call: Event, callee: Method, cells: Sought) -> Sought:
        same, anchors = self._deeds.cells.same, self._deeds.cells.anchors
        outer = anchors.tied(call, cells.in_caller(call, callee).given(same[call.method]))
        if cells.parameter is not None:
            outer = outer._replace(places=self.of(call.method, call.subject(cells.parameter)))
        return self.fitted(call, outer)
