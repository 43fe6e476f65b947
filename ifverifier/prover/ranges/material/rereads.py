"""An offset that is kept in a field or a cell, or that a method gives, gets a new symbol each
time, and so does a sum that may overflow. The search for key material takes the reads for one,
until something may have changed it, and the sum for its terms.
From method to method, an anchor stands for them: see `anchors.py`."""

from __future__ import annotations

from collections.abc import Hashable, Mapping

from ifverifier.analyses.ranges.terms import Term
from ifverifier.program import ir
from ifverifier.prover.ranges.material.sweeps import Loops, without_overflow
from ifverifier.prover.ranges.model import Block, Event, Method
from ifverifier.prover.ranges.places import UNFOLLOWED, Places

Held = dict[tuple[int, Method | None, tuple[Term | None, ...]], Term]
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


def _equate(same: dict[int, Term], fresh: Term | None, total: Term) -> None:
    if fresh and fresh.lone is not None:
        same[fresh.lone] = total.replaced(same) or total


class Rereads(dict[Method, dict[int, Term]]):
    """For each later symbol of a method, what it is in terms of the first."""

    def __init__(
        self, loops: Loops, read: Mapping[Event, int], written: Mapping[Event, int]
    ) -> None:
        """These have a bit for each field, and for each place of arrays."""
        self._loops, self._read, self.written = loops, read, written
        self._before: dict[Event, Held] = {}
        self._after: dict[Event, Held] = {}

    def before(self, event: Event) -> Held:
        return self._around(event, self._before)

    def after(self, event: Event) -> Held:
        return self._around(event, self._after)

    def _around(self, event: Event, at: Mapping[Event, Held]) -> Held:
        if event.method not in self:
            self[event.method] = self._follow(event.method)
        return at.get(event, {})

    def __missing__(self, method: Method) -> dict[int, Term]:
        return self.setdefault(method, self._follow(method))

    def _follow(self, method: Method) -> dict[int, Term]:
        same, sums = dict[int, Term](), without_overflow(method.events.values())
        at: dict[Event | Block, Held] = {}
        for block in method.blocks:
            ways = [at[e.event or e.source] for e in block.incoming if (e.event or e.source) in at]
            held = {k: v for k, v in (ways or [{}])[0].items() if all(e.get(k) == v for e in ways)}
            for event in self._loops[block].events if block.is_loop else ():
                held = self._past(event, held)
            for event in block.events:
                self._before[event] = held
                at[event] = self._after[event] = held = self._past(event, held)
                self._note(event, held, same)
                if event.is_fresh and event.result in sums:
                    _equate(same, event.result.term, sums[event.result])
            at[block] = held
        return same

    def _note(self, event: Event, held: Held, same: dict[int, Term]) -> None:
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

    def _past(self, event: Event, held: Held) -> Held:
        written = self.written.get(event, 0)
        return {key: term for key, term in held.items() if not key[0] & written}
