"""The cells that the search for key material is looking for, and what a write does to them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import filterfalse
from typing import NamedTuple

from ifverifier.analyses.ranges.format import Cell
from ifverifier.analyses.ranges.terms import ZERO, Term, is_reference
from ifverifier.prover.ranges.facts import Facts
from ifverifier.prover.ranges.material.holders import Holder
from ifverifier.prover.ranges.model import Event, Method
from ifverifier.prover.ranges.places import APDU_BUFFER, UNFOLLOWED

LONGEST = 1 << 16
_SHORTEST_KEY = 8
_LONGER_HEADER = 2
"""The data of an extended command begins so much later."""


class Anchor(NamedTuple):
    """Where some cells lie from an offset that any method may read again. See `anchors.py`."""

    places: int
    """All that the offset is read from."""
    getter: Method | None
    constants: tuple[int | None, ...]
    """The operands that select it. None stands for any object."""
    holder: Holder | None
    """The object or the array that it is read from, if there are several."""
    low: int = 0
    high: int | None = None


class Sought(NamedTuple):
    """Some cells, by constant bounds and, while the search stays in one method, by terms too."""

    places: int
    least: int
    end: int
    sure_end: int = 0
    """A key's size may be known only roughly. It reaches this far at least."""
    parameter: int | None = None
    """The array, if the method's callers can say better which it is."""
    is_filled: bool = False
    """A later write of the same command may have covered them, at indexes that are not known."""
    low: Term | None = None
    high: Term | None = None
    facts: Facts | None = None
    array: int | None = None
    latest: int = LONGEST
    """They start here at the latest."""
    is_vague: bool = False
    """They may hold more than the key, or only something that it is computed from."""
    anchors: tuple[Anchor, ...] = ()

    @staticmethod
    def of(
        event: Event, array: int | None, low: Term | None, high: Term | None, places: int
    ) -> Sought:
        parameter = array if array in event.method.parameters else None
        cells = Sought(places, 0, LONGEST, parameter=parameter, facts=event.after, array=array)
        return cells.between(low, high)

    @staticmethod
    def whole(event: Event, slot: int, places: int) -> Sought:
        """All the cells of an operand."""
        array = event.operands[slot].reference
        return Sought(places, 0, LONGEST, 0, array if array in event.method.parameters else None)

    def between(self, low: Term | None, high: Term | None) -> Sought:
        """The same cells by other terms, and within the bounds that those have."""
        facts, cells = self.facts, self._replace(low=low, high=high)
        if facts and low:
            least, latest = max(facts.least(low), self.least), min(facts.greatest(low), self.latest)
            cells = cells._replace(least=least, latest=latest)
        if facts and high:
            end, sure = min(facts.greatest(high), self.end), max(facts.least(high), self.sure_end)
            cells = cells._replace(end=end, sure_end=sure)
        return cells

    def given(self, terms: Mapping[int, Term]) -> Sought:
        if terms.keys().isdisjoint(self.symbols):
            return self
        return self.between(*(each and each.replaced(terms) for each in (self.low, self.high)))

    @property
    def is_plain(self) -> bool:
        """Whether they hold the key here, as far as is known."""
        return not (self.is_filled or self.is_vague)

    @property
    def has_arrived(self) -> bool:
        """In the APDU buffer, or in a parameter that the card fills, as that of `install`."""
        return bool(self.places & APDU_BUFFER or (self.places & UNFOLLOWED and self.parameter))

    @property
    def bare(self) -> Sought:
        return self._replace(low=self.start, high=None, facts=None, array=None)

    @property
    def adrift(self) -> Sought:
        return self._replace(anchors=()) if self.anchors else self

    def before_writing(self, places: int) -> Sought:
        """Before an offset is changed, they do not lie at it."""
        return self._replace(anchors=tuple(e for e in self.anchors if not e.places & places))

    def _renamed(self, names: Callable[[Holder], Iterable[Holder]]) -> tuple[Anchor, ...]:
        """The anchors, for another method."""
        return tuple(
            anchor._replace(holder=each)
            for anchor in self.anchors
            for each in (names(anchor.holder) if anchor.holder else [None])
        )

    def keeping(self, holds: Callable[[int], bool]) -> Sought:
        """With no facts, and just the terms whose symbols still mean the same."""
        if self.start or not (self.low and all(map(holds, self.low.symbols))):
            return self.bare
        high = self.high if self.high and all(map(holds, self.high.symbols)) else None
        return self._replace(high=high, facts=None)

    @property
    def start(self) -> Term | None:
        """`low`, if that is a constant."""
        return self.low if self.low and not self.low.linear else None

    @property
    def symbols(self) -> list[int]:
        return [name for term in (self.low, self.high) if term for name in term.symbols]

    @property
    def is_fixed(self) -> bool:
        return bool(self.low and self.high and not self.low.linear and not self.high.linear)

    @property
    def is_placed(self) -> bool:
        return self.latest - self.least <= _LONGER_HEADER

    @property
    def is_at_cursor(self) -> bool:
        return not self.is_placed and bool(self.low and self.low.linear)

    @property
    def has_one_size(self) -> bool:
        if not (self.low and self.high and self.facts):
            return False
        size = self.high.minus(self.low)
        return self.facts.least(size) == self.facts.greatest(size)

    def is_apart(self, other: Sought) -> bool:
        if not (self.places & other.places or (self.places | other.places) & UNFOLLOWED):
            return True
        if self.end <= other.least or other.end <= self.least:
            return True
        pairs = ((self.high, other.low), (other.high, self.low))
        return any(self.facts and a and b and self.facts.is_below(a, b) for a, b in pairs)

    def may_span(self, other: Sought) -> bool:
        """Whether these cells may be all of the other's, as far as it is known where those lie."""
        if not other.start:
            return self.end - self.least >= min(_SHORTEST_KEY, other.end - other.least)
        return self.least <= other.least and other.sure_end <= self.end

    def surely_holds(self, key: Sought) -> bool:
        """Whether these cells of a command are known to take in some of a key, or are all of the
        command. Two offsets that a parser has found are mostly those of different items."""
        if not self.places & key.places or self.is_apart(key) or key.is_apart(self):
            return False
        if self.is_placed and key.is_placed:
            return self.least < max(key.sure_end, key.least + 1) and key.latest < self.end
        is_whole = self.low == ZERO and not self.is_fixed and self.may_span(key)
        is_inside = key.latest <= self.least and self.end <= key.sure_end
        is_across = self._starts_before_end(key) and key._starts_before_end(self)
        return bool(is_whole or is_inside or is_across or (self.low and self.low == key.low))

    def _starts_before_end(self, other: Sought) -> bool:
        if not (self.low and other.high):
            return False
        gap, known = other.high.minus(self.low), filter(None, (self.facts, other.facts))
        return any(each.least(gap) > 0 for each in known) if gap.linear else gap.constant > 0

    def sized(self, size: int) -> Sought:
        """For a key of so many bytes."""
        if not (self.low and self.facts):
            return self
        high = self.low.moved(size)
        end = min(self.facts.greatest(high), self.end)
        return self._replace(end=end, sure_end=min(self.least + size, end), high=high)

    def is_within(self, other: Sought) -> bool:
        if self.is_fixed:
            return other.least <= self.least and self.end <= other.end
        return (self.low, self.high) == (other.low, other.high) or self._is_as_long(other)

    def _is_as_long(self, other: Sought) -> bool:
        """The search may have forgotten the other's terms, and not its bounds."""
        return self.low == other.low and self.end <= other.end <= other.sure_end

    def is_piece_of(self, key: Sought) -> bool:
        """Whether these cells, at a cursor, may be what one command of a chain adds to a key."""
        is_loose = not self.is_placed and self.low != key.low
        is_inside = key.start and key.least < self.least < key.sure_end <= self.end
        return is_loose and self.places == key.places and bool(is_inside or self.may_span(key))

    def before(self, written: Sought, *, is_drawn: bool, is_fill: bool) -> Sought | None:
        """What is left to seek before a write to the same array. A key that starts where an output
        starts is taken to be just that, unless it is known to be longer. Padding, or a short
        prefix, is never the whole key, and a copy of any length may leave some of it as it was."""
        if written.is_fixed:
            if written.least <= self.least and self.end <= written.end:
                return None
            if self.least < written.least < self.sure_end <= written.end:
                end = written.least if self.end <= written.end else self.end
                return self._replace(end=end, sure_end=written.least)
            if written.least <= self.least < written.end < self.sure_end:
                return self._replace(least=written.end, low=written.high)
        if written.low is None or written.low != self.low:
            return self
        if self.facts is None and self.low.linear:  # In a callee, which knows only their start.
            return self
        gap = self.high.minus(written.high) if self.high and written.high else None
        if gap and self.facts and self.facts.holds(gap.times(-1)):
            return None
        is_longer = gap and self.facts and self.facts.holds(gap.moved(-1))
        is_short = written.end - written.least < (3 if is_drawn else _SHORTEST_KEY)
        if is_short:
            return self
        is_part = is_longer or (is_fill and not written.is_fixed)
        if is_part:
            return self._replace(low=written.high)
        is_all = is_drawn or written.has_one_size or self.is_vague
        return None if is_all else self._replace(is_filled=True)

    def is_filled_by(self, fill: Sought) -> bool:
        """Surely. Unless the fill is fixed, both must be in the terms of one method."""
        if not self.places == fill.places == APDU_BUFFER:
            return False
        if fill.is_fixed:
            return fill.least <= self.least and self.end <= fill.end
        pairs = ((fill.low, self.low), (self.high, fill.high))
        return all(fill.facts and a and b and fill.facts.is_below(a, b) for a, b in pairs)

    def shifted(self, source: Sought, written: Sought) -> Sought:
        """The part of a copy's source that goes to these cells, if the offsets are constants."""
        if not (source.low and written.low) or source.low.linear or written.low.linear:
            return source
        shift = source.least - written.least
        least, end = max(source.least, self.least + shift), min(source.end, self.end + shift)
        if (least, end) == (source.least, source.end):
            return source
        low = Term(least) if self.start else None
        sure_end = max(min(self.sure_end + shift, end), 0)
        return Sought(
            source.places, least, end, sure_end, source.parameter, low=low, array=source.array
        )

    def in_callee(self, call: Event, callee: Method, same: Mapping[int, Term]) -> Sought:
        """Where they start is still known if the call is given just that offset."""
        anchors = self._renamed(lambda each: each.in_callee(call, callee))
        inside = self.bare._replace(parameter=None, anchors=anchors)
        offsets = (
            filterfalse(is_reference, callee.parameters) if self.low and not self.start else ()
        )
        terms = ((each, _passed(call, each)) for each in offsets)
        given = next((e for e, term in terms if term and term.replaced(same) == self.low), None)
        return inside if given is None else inside._replace(low=Term.of(given))

    def in_caller(self, call: Event, callee: Method) -> Sought:
        low, high = self.low, self.high
        if not all(name in callee.parameters for name in self.symbols):
            high = None
            low = low if low and all(name in callee.parameters for name in low.symbols) else None
        low, high = (term and term.mapped(partial(_passed, call)) for term in (low, high))
        least = max(call.before.least(low), self.least) if low else self.least
        end = min(call.before.greatest(high), self.end) if high else self.end
        sure_end = max(call.before.least(high), self.sure_end) if high else self.sure_end
        array = None if self.parameter is None else call.subject(self.parameter)
        parameter = array if array in call.method.parameters else None
        return Sought(
            self.places,
            least,
            end,
            sure_end,
            parameter,
            self.is_filled,
            low,
            high,
            call.before,
            array,
            min(call.before.greatest(low), self.latest) if low else self.latest,
            self.is_vague,
            self._renamed(lambda each: each.in_caller(call, callee)),
        )


def _passed(call: Event, parameter: int) -> Term | None:
    """A sum that may wrap is taken not to, since an offset that does is refused."""
    value = call.value(parameter)
    return value.term if value and value.kind is Cell.WRAPPED else call.meaning(parameter)
