"""Rule [chain]: finds the ranges that cover some cells."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ifverifier.analyses.ranges.format import Bound, Colour, Says
from ifverifier.analyses.ranges.items import Item
from ifverifier.analyses.ranges.terms import APDU, ZERO, Term
from ifverifier.prover.ranges.facts import Facts


class Cells(NamedTuple):
    """A range in a method's own symbols. What is not known exactly is None."""

    array: int | None
    """As the code names it."""
    low: Term | None
    high: Term | None
    colours: int

    @property
    def subject(self) -> int | None:
        """As a state names it: there is one APDU buffer."""
        return APDU if self.colours == Colour.APDU else self.array

    @property
    def length(self) -> Term | None:
        return None if self.array is None else Term.of(self.array)

    def item(self, says: Says) -> Item | None:
        """At least these cells."""
        low, high = self.low or ZERO, self.high or self.length
        if self.subject is None or high is None:
            return None
        high = high if high.is_small else self.length or high
        return Item(says, self.subject, (low if low.is_small else ZERO, high))


class Link(NamedTuple):
    item: Item
    """As a proof refers to it."""
    subject: int | None
    low: Term
    high: Term


def links_of(items: Iterable[Item]) -> list[Link]:
    return [Link(each, each.symbol, *each.terms) for each in items]


def bound_links(items: Iterable[Item], meanings: Mapping[int, Term | None]) -> Iterator[Link]:
    """Of a frame or of an exit, which gives some symbols their meanings."""
    for each in items:
        array, low, high = (t.replaced(meanings) for t in (Term.of(each.symbol), *each.terms))
        if array and low and high:
            yield Link(each, array.lone, low, high)


class Chain(NamedTuple):
    start: Bound
    end: Bound
    links: tuple[tuple[Link, Term], ...]
    """Each with the term that must not be negative for it to be reached."""
    last: Term


def find_chain(
    facts: Facts, goal: Cells, links: Sequence[Link] = (), other: Cells | None = None
) -> Chain | None:
    """That covers the cells which are in both ranges, or all of the goal."""
    if other is None or (goal.colours | other.colours) & Colour.VIEW:
        other = Cells(None, None, None, 0)
    subjects = {goal.subject, other.subject} - {None}
    left = [each for each in links if each.subject in subjects]
    ends = [(Bound.OWN, goal.high), (Bound.OTHER, other.high), (Bound.ARRAY, goal.length)]
    starts = [(Bound.OWN, goal.low), (Bound.OTHER, other.low), (Bound.ARRAY, ZERO)]
    reached: list[tuple[Bound, Term, tuple[tuple[Link, Term], ...]]] = [
        (start, term, ()) for start, term in starts if term
    ]
    for start, cursor, way in reached:
        for end, term in ends:
            if term and facts.is_below(term, cursor):
                return Chain(start, end, way, cursor.minus(term))
        for link in [each for each in left if facts.is_below(each.low, cursor)]:
            left.remove(link)
            reached.append((start, link.high, (*way, (link, cursor.minus(link.low)))))
    return None


def uncovered(facts: Facts, hole: Item, cleans: Iterable[Item]) -> list[Item]:
    """What is left of a hole, as far as its order among the clean ranges is known."""
    pieces, length = [hole], Term.of(hole.symbol)
    for clean in (each for each in cleans if each.symbol == hole.symbol):
        rest, (first, last) = [], clean.terms
        for piece in pieces:
            low, high = piece.terms
            from_start = facts.is_below(first, low) or facts.is_below(first, ZERO)
            to_end = facts.is_below(high, last) or facts.is_below(length, last)
            has_head = not from_start and facts.is_below(first, high)
            has_tail = not to_end and facts.is_below(low, last)
            is_apart = facts.is_below(last, low) or facts.is_below(high, first)
            if (from_start or has_head) and (to_end or has_tail) and not is_apart:
                rest += [piece._replace(terms=(low, first))] * has_head
                rest += [piece._replace(terms=(last, high))] * has_tail
            else:
                rest.append(piece)
        pieces = [each for each in rest if not facts.is_below(each.high, each.low)]
    return pieces
