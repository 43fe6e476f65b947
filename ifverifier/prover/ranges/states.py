"""The holes and the clean ranges at one point, and what is left of them where ways meet."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from itertools import product
from operator import attrgetter
from types import MappingProxyType
from typing import NamedTuple

from ifverifier.analyses.ranges.format import Says
from ifverifier.analyses.ranges.items import Item
from ifverifier.analyses.ranges.terms import ZERO, Term, is_reference
from ifverifier.prover.link.body import Body
from ifverifier.prover.ranges.chains import Cells, bound_links, find_chain, links_of, uncovered
from ifverifier.prover.ranges.facts import Facts

MOST_CLEAN = 10
_MOST_HOLES = 4
"""In one array. With more, one covers them all."""


class Site(NamedTuple):
    """An operand of an instruction."""

    body: Body
    offset: int
    slot: int | None
    """None if it is no operand that a mark could be about."""

    def order(self) -> tuple[str, str, int, int]:
        """The same in every run."""
        method = self.body.method
        return method.owner.name, method.name, self.offset, self.slot or 0


Holes = Mapping[Item, frozenset[Site]]
"""Each with the writes that may have made it."""


class State(NamedTuple):
    holes: Holes = MappingProxyType({})
    cleans: tuple[Item, ...] = ()
    """The newest last. Some say SHOWN."""
    is_unsent: bool = True

    def at_least(self, says: Says) -> list[Item]:
        return [each for each in self.cleans if says is Says.CLEAN or each.says is says]


def with_hole(holes: Holes, hole: Item, origins: frozenset[Site]) -> Holes:
    return {**holes, hole: holes.get(hole, origins) | origins}


class Arrival(NamedTuple):
    """One way into a frame, or out of a method."""

    state: State
    facts: Facts
    meanings: Mapping[int, Term | None]
    cells: Callable[[Item], Cells]

    def covers(self, clean: Item) -> bool:
        """Whether a clean range of the place holds on this way."""
        if clean in self.state.cleans and self.meanings.keys().isdisjoint(clean.symbols):
            return True
        bound = next(bound_links([clean], self.meanings), None)
        if bound is None or bound.subject is None:
            return False
        goal = self.cells(Item(clean.says, bound.subject, (bound.low, bound.high)))
        return find_chain(self.facts, goal, links_of(self.state.at_least(clean.says))) is not None

    def is_within(self, hole: Item, holes: Iterable[Item]) -> bool:
        """Whether a hole on this way is covered by those of the place."""
        if hole in holes and self.meanings.keys().isdisjoint(hole.symbols):
            return True
        bound = bound_links(holes, self.meanings) if self.meanings else links_of(holes)
        links = [*links_of(self.state.cleans), *bound]
        return find_chain(self.facts, self.cells(hole), links) is not None


class Meeting:
    """A place where ways meet. Its ranges may name only some symbols, and those that it binds."""

    def __init__(
        self, has_array: Callable[[int], bool], is_shared: Callable[[int], bool] | None = None
    ) -> None:
        self._has_array, self._is_shared = has_array, is_shared or has_array
        self.lost: list[tuple[Item, frozenset[Site], Facts]] = []
        """The holes in arrays that it cannot name."""

    def _renamed(self, way: Arrival, term: Term) -> Iterator[Term]:
        for name, meaning in way.meanings.items():
            if meaning and not is_reference(name):
                rest = term.minus(meaning)
                if all(map(self._is_shared, rest.symbols)) and len(rest.linear) <= len(term.linear):
                    yield rest.plus(Term.of(name))

    def _subjects(self, way: Arrival, array: int) -> list[int]:
        """A number that is the array's length has the same term, but is no name for it."""
        named = [name for name, each in way.meanings.items() if each and each.lone == array]
        return [array] if self._has_array(array) else list(filter(is_reference, named))

    def _widened(self, way: Arrival, hole: Item, subject: int) -> Item:
        def may_stay(name: int) -> bool:
            return self._is_shared(name) or name == hole.symbol == subject

        def renamed(term: Term) -> Term | None:
            """Not one that moves as a loop goes round: each round would need another hole."""
            moves = not way.meanings.keys().isdisjoint(term.symbols)
            return None if moves else next(self._renamed(way, term), None)

        low, high = hole.terms
        if not all(map(may_stay, low.symbols)):
            low = renamed(low) or way.facts.lower(low, may_stay) or ZERO
        if not all(map(may_stay, high.symbols)):
            fixed = renamed(high) or way.facts.upper(high, may_stay) or Term.of(subject)
            high = self._cursor(way, hole) or fixed
        return Item(Says.HOLE, subject, (low, high))

    def _cursor(self, way: Arrival, hole: Item) -> Term | None:
        """A loop that parses a buffer leaves its holes behind the offset that it reads on from.
        One that steps by a single cell is a copy, whose end is the better bound."""
        for name, after in way.meanings.items():
            is_past = after and name in after.symbols and name in hole.high.symbols
            if (
                after
                and is_past
                and after.moved(-1) != hole.low
                and way.facts.is_below(hole.high, after)
            ):
                return Term.of(name)
        return None

    def holes(self, ways: Sequence[Arrival], known: Holes, *, are_all: bool = True) -> Holes:
        """`known`, and whatever more the ways need. Unless they `are_all`, some of `known` is for
        other ways, which will not be looked at again."""
        holes = known
        for position, way in enumerate(ways):
            for hole, origins in way.state.holes.items():
                for piece in uncovered(way.facts, hole, way.state.cleans):
                    subjects = self._subjects(way, piece.symbol)
                    if not subjects:
                        self.lost.append((piece, origins, way.facts))
                        continue
                    wide = self._shared_form(way, piece, subjects[0], ways[position + 1 :])
                    if wide not in holes and way.is_within(piece, holes):
                        wide = next((each for each in holes if each.symbol == subjects[0]), wide)
                    holes = with_hole(holes, wide, origins)
                    if not way.is_within(hole, holes) and way.is_within(piece, ()):
                        holes = with_hole(holes, _whole(subjects[0]), origins)
        for way in ways:
            for hole, origins in way.state.holes.items():
                subjects = self._subjects(way, hole.symbol)
                if subjects and not way.is_within(hole, holes):
                    holes = with_hole(holes, _whole(subjects[0]), origins)
        return _fewer(holes, ways if are_all else ())

    def _shared_form(
        self, way: Arrival, hole: Item, subject: int, later: Sequence[Arrival]
    ) -> Item:
        """A hole whose end differs from way to way, as a slot does, ends at the slot's symbol."""
        wide = self._widened(way, hole, subject)
        theirs = [
            (w, h) for w in later for h in w.state.holes if h.symbol == hole.symbol and h != hole
        ]
        for high in self._renamed(way, hole.high) if theirs else ():
            if all(high in self._renamed(other, each.high) for other, each in theirs):
                return wide._replace(terms=(wide.low, high))
        return wide

    def _narrowed(self, way: Arrival, clean: Item) -> Iterator[Item]:
        for subject in self._subjects(way, clean.symbol):

            def may_stay(name: int, subject: int = subject) -> bool:
                return self._is_shared(name) or name == clean.symbol == subject

            lows = (way.facts.upper(clean.low, may_stay), *self._renamed(way, clean.low))
            highs = (*self._renamed(way, clean.high), way.facts.lower(clean.high, may_stay))
            for low, high in product(filter(None, lows), filter(None, highs)):
                is_empty = low.linear == high.linear and low.constant >= high.constant
                if not is_empty and low.is_small and high.is_small:
                    yield Item(clean.says, subject, (low, high))

    def cleans(
        self,
        ways: Sequence[Arrival],
        facts: Facts,
        refuted: Container[Item] = (),
        known: Iterable[Item] = (),
    ) -> tuple[Item, ...]:
        """`facts` are those of the place. One that a loop has `refuted` must not oust a smaller.
        Those that are `known` from another walk are tried too."""
        kept = [each for each in ways[0].state.cleans if self._is_common(each, ways, refuted)]
        moves = any(way.meanings for way in ways)
        seeds = ((way, each) for way in ways[:4] for each in way.state.cleans)
        guesses = (g for way, e in seeds if moves or e not in kept for g in self._narrowed(way, e))
        order = list(ways)
        for guess in dict.fromkeys((*guesses, *known)):
            if guess in refuted or guess in kept:
                continue
            if failed := next((way for way in order if not way.covers(guess)), None):
                order.sort(key=lambda way: way is not failed)  # The next may well fail there too.
            elif not facts.is_below(guess.high, guess.low) and not any(
                _contains(facts, each, guess) for each in kept
            ):
                kept = [each for each in kept if not _contains(facts, guess, each)] + [guess]
        return tuple(kept[-MOST_CLEAN:])

    def _is_common(self, clean: Item, ways: Sequence[Arrival], refuted: Container[Item]) -> bool:
        return (
            clean not in refuted
            and self._has_array(clean.symbol)
            and all(self._is_shared(name) for term in clean.terms for name in term.symbols)
            and all(clean in way.state.cleans for way in ways)
        )


def _contains(facts: Facts, outer: Item, inner: Item) -> bool:
    is_alike = outer.symbol == inner.symbol and outer.says >= inner.says
    return (
        is_alike and facts.is_below(outer.low, inner.low) and facts.is_below(inner.high, outer.high)
    )


def _whole(array: int) -> Item:
    return Item(Says.HOLE, array, (ZERO, Term.of(array)))


def _hull(holes: Sequence[Item], rest: Sequence[Item], ways: Sequence[Arrival]) -> Item:
    """One hole for all those of an array. `rest` are the holes of other arrays."""
    lows, highs = ([each.terms[end] for each in holes] for end in (0, 1))
    is_fixed = not any(each.linear for each in highs)
    high = max(highs, key=attrgetter("constant")) if is_fixed else Term.of(holes[0].symbol)
    if not any(each.linear for each in lows):
        return Item(Says.HOLE, holes[0].symbol, (min(lows, key=attrgetter("constant")), high))
    for hull in (Item(Says.HOLE, holes[0].symbol, (low, high)) for low in lows if ways):
        if all(way.is_within(each, [hull, *rest]) for way in ways for each in way.state.holes):
            return hull
    return Item(Says.HOLE, holes[0].symbol, (ZERO, high))


def _fewer(holes: Holes, ways: Sequence[Arrival]) -> Holes:
    """`ways` are all that the holes must cover, or none if some are not at hand."""
    wide: dict[int, Item] = {}
    for array in dict.fromkeys(each.symbol for each in holes):
        own = [each for each in holes if each.symbol == array]
        if _whole(array) in own:
            wide[array] = _whole(array)
        elif len(own) > _MOST_HOLES:
            rest = [wide.get(each.symbol, each) for each in holes if each.symbol != array]
            wide[array] = _hull(own, rest, ways)
    fewer: Holes = {}
    for hole, origins in holes.items():
        fewer = with_hole(fewer, wide.get(hole.symbol, hole), origins)
    return fewer
