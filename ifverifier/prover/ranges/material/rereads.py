"""An offset that is kept in a field or a cell, or that a method gives, gets a new symbol each
time. The search for key material takes them for one, until something may have changed it.
From method to method, an anchor stands for them."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping

from ifverifier.analyses.ranges.terms import Term, is_reference
from ifverifier.program import ir
from ifverifier.prover.ranges.material.sought import Anchor, Sought
from ifverifier.prover.ranges.material.sweeps import Loops
from ifverifier.prover.ranges.model import Block, Event, Method
from ifverifier.prover.ranges.places import UNFOLLOWED, Places

_Held = dict[tuple[int, Method | None, tuple[Term | None, ...]], Term]
"""By where it is read from, the method that gives it, and the operands that select it."""
_Masks = dict[Event, int]
_STATELESS = "javacard.framework.Util."
_ABORT = "javacard.framework.JCSystem.abortTransaction"


def field_of(event: Event) -> Hashable:
    use = event.method.body.fields[event.offset]
    return use.declaring, use.symbol.key


def accesses(places: Places, read: _Masks, written: _Masks) -> tuple[_Masks, _Masks]:
    """Adds to the arrays that each instruction reads and writes all else that a number may come
    from. An array that is not followed may be any."""
    filed = 1 << max((UNFOLLOWED, *read.values(), *written.values())).bit_length()
    unseen, fields = filed << 1, dict[Hashable, int]()
    read, written = (
        {event: filed - 1 if own & UNFOLLOWED else own for event, own in each.items()}
        for each in (read, written)
    )
    for event in (e for each in places.numbers.methods.values() for e in each.events.values()):
        at, call = event.at, event.method.body.calls.get(event.offset)
        if isinstance(at, ir.FieldAccess):
            bit = fields.setdefault(field_of(event), unseen << 1 + len(fields))
            (written if type(at) is ir.Put else read)[event] = bit
        elif isinstance(at, ir.ArrayLoad | ir.ArrayStore) and not at.element:
            (written if type(at) is ir.ArrayStore else read)[event] = filed
        elif call and not event.inner:
            name = call.link.name if call.link else ""
            is_unseen = event.result is not None and not name.startswith(_STATELESS)
            read[event] = read.get(event, 0) | unseen * is_unseen
            written[event] = written.get(event, 0) | (-1 if name == _ABORT else unseen * is_unseen)
    return read, written


class Rereads(dict[Method, dict[int, Term]]):
    """For each later symbol of a method, the first."""

    def __init__(
        self, loops: Loops, read: Mapping[Event, int], written: Mapping[Event, int], many: int
    ) -> None:
        """These have a bit for each field, and for each place of arrays. An anchor does not tell
        objects apart, so there is none in the `many` that several objects or arrays have."""
        self._many = many
        self._loops, self._read, self.written = loops, read, written
        self._before: dict[Event, _Held] = {}
        self._after: dict[Event, _Held] = {}

    def anchored(self, event: Event, cells: Sought) -> Sought:
        """At each offset that is held before an instruction, and that they lie at."""
        low, high, anchors = cells.low, cells.high, dict.fromkeys(cells.anchors)
        if cells.is_placed or not (low and low.linear):
            return cells
        for anchor, term in self._anchors(event, self._before):
            if term.linear == low.linear:
                end = high.constant - term.constant if high and high.linear == low.linear else None
                anchors[anchor._replace(low=low.constant - term.constant, high=end)] = None
        return cells._replace(anchors=tuple(anchors))

    def placed(self, event: Event, cells: Sought) -> Sought:
        """By an anchor whose offset is held after an instruction."""
        for own in () if cells.low else cells.anchors:
            for anchor, term in self._anchors(event, self._after):
                if anchor == own._replace(low=0, high=None):
                    high = None if own.high is None else term.moved(own.high)
                    return cells._replace(low=term.moved(own.low), high=high, facts=None)
        return cells

    def _anchors(self, event: Event, at: Mapping[Event, _Held]) -> Iterator[tuple[Anchor, Term]]:
        if event.method not in self:
            self.__missing__(event.method)
        for (places, getter, selects), term in at.get(event, {}).items():
            numbers = [e if e and not any(map(is_reference, e.symbols)) else None for e in selects]
            is_one = not (places & self._many or any(each and each.linear for each in numbers))
            if term.linear and is_one:
                constants = tuple(each.constant if each else None for each in numbers)
                yield Anchor(places, getter, constants), term

    def __missing__(self, method: Method) -> dict[int, Term]:
        same = self[method] = {}
        at: dict[Event | Block, _Held] = {}
        for block in method.blocks:
            ways = [at[e.event or e.source] for e in block.incoming if (e.event or e.source) in at]
            held = {k: v for k, v in (ways or [{}])[0].items() if all(e.get(k) == v for e in ways)}
            for event in self._loops[block].events if block.is_loop else ():
                held = self._past(event, held)
            for event in block.events:
                self._before[event] = held
                at[event] = self._after[event] = held = self._past(event, held)
                self._note(event, held, same)
            at[block] = held
        return same

    def _note(self, event: Event, held: _Held, same: dict[int, Term]) -> None:
        is_read = event.inner or type(event.at) in (ir.Get, ir.ArrayLoad)
        is_store = type(event.at) in (ir.Put, ir.ArrayStore) and not event.edges
        if not (is_read or is_store):
            return
        terms = tuple(e.term and e.term.replaced(same) for e in event.operands)
        term = event.result.exact if event.result else None
        if is_store and None not in terms and (stored := terms[-1]) and stored.linear:
            held[self.written[event], None, terms[:-1]] = stored
        elif is_read and term and term.lone is not None:
            key = self._read[event], event.inner, terms
            if None not in terms and held.setdefault(key, term) != term:
                same[term.lone] = held[key]

    def _past(self, event: Event, held: _Held) -> _Held:
        written = self.written.get(event, 0)
        return {key: term for key, term in held.items() if not key[0] & written}
