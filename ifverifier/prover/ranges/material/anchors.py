"""Ties the cells that are sought to an offset that is kept, so that another method, which reads
that offset anew, knows where they lie. An anchor may be wrong, and so never ends a search."""

from __future__ import annotations

from collections.abc import Iterator

from ifverifier.analyses.ranges.terms import Term, is_reference
from ifverifier.prover.ranges.material.holders import Holder
from ifverifier.prover.ranges.material.rereads import Held, Rereads
from ifverifier.prover.ranges.material.sought import Anchor, Sought
from ifverifier.prover.ranges.model import Event, Method


class Anchors:
    def __init__(self, same: Rereads, many: int) -> None:
        """`many` are the fields and the places that several objects or arrays have."""
        self._same, self._many = same, many

    def tied(self, event: Event, cells: Sought) -> Sought:
        """To each offset that is held before an instruction, and that they lie at."""
        low, high, anchors = cells.low, cells.high, dict.fromkeys(cells.anchors)
        if cells.is_placed or not (low and low.linear):
            return cells
        for anchor, term in self._offsets(event.method, self._same.before(event)):
            if term.linear == low.linear:
                end = high.constant - term.constant if high and high.linear == low.linear else None
                anchors[anchor._replace(low=low.constant - term.constant, high=end)] = None
        return cells._replace(anchors=tuple(anchors))

    def placed(self, event: Event, cells: Sought) -> Sought:
        """By an anchor whose offset is held after an instruction."""
        for own in cells.anchors:
            for anchor, term in self._offsets(event.method, self._same.after(event)):
                if anchor == own._replace(low=0, high=None) and term.moved(own.low) != cells.low:
                    high = None if own.high is None else term.moved(own.high)
                    facts = cells.facts if cells.low else None
                    return cells._replace(low=term.moved(own.low), high=high, facts=facts)
        return cells

    def before(self, event: Event, cells: Sought) -> Sought:
        """Without the anchors that an instruction changes. If it only moves an offset, they are
        tied to its old value."""
        written = self._same.written.get(event, 0)
        kept = (e for e in cells.anchors if not (e.places & written and _may_change(event, e)))
        return self.tied(event, cells._replace(anchors=tuple(kept)))

    def _offsets(self, method: Method, held: Held) -> Iterator[tuple[Anchor, Term]]:
        for (places, getter, selects), term in held.items():
            objects = [e.lone for e in selects if e and any(map(is_reference, e.symbols))]
            numbers = [e if e and not any(map(is_reference, e.symbols)) else None for e in selects]
            if not term.linear or any(each and each.linear for each in numbers):
                continue
            constants = tuple(each.constant if each else None for each in numbers)
            owner = objects[0] if objects and places & self._many else None
            holder = None if owner is None else Holder.of(method, owner)
            yield Anchor(places, getter, constants, holder), term


def _may_change(event: Event, anchor: Anchor) -> bool:
    """An object that is reached by other fields is taken for another."""
    holder = anchor.holder
    references = filter(None, (each.reference for each in event.operands))
    given = [Holder.of(event.method, each) for each in references]
    if holder is None or not given:
        return True
    return any(each.leads_to(holder) or holder.leads_to(each) for each in given)
