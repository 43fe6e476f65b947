"""What is known of some symbols at one point, and what follows from that."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ifverifier.analyses.ranges.format import Says
from ifverifier.analyses.ranges.items import Item
from ifverifier.analyses.ranges.terms import Linear, Term, combined, is_reference
from ifverifier.prover.ranges.weakening import Forms, Rest, Sides, floor_of, side_of, weakened

_VAGUE = 0x7000
"""A bound with so large a constant only says that some number is a short."""
_MOST_KEPT = 4
"""Searches for one term, in one method."""


class Proof(NamedTuple):
    """Rule [inequality]: `scale` times the term, less each fact times its factor."""

    scale: int = 1
    uses: tuple[tuple[Term, int], ...] = ()


class _Found(NamedTuple):
    """A search. It has the same outcome wherever the sides that it consulted have these facts."""

    bound: int
    rest: Rest
    is_best: bool
    sides: tuple[int, ...]
    facts: tuple[object, ...]


class _Shared(NamedTuple):
    """By all the facts that come from one `Facts.empty`."""

    forms: Forms
    searches: dict[Linear, list[_Found]]


class Facts:
    """Each fact says that a term is not negative. It is never changed, so it can keep what it has
    found."""

    __slots__ = ("_best", "_shared", "_sides", "constants", "not_null")

    def __init__(
        self,
        constants: dict[Linear, int],
        not_null: frozenset[int],
        sides: Sides,
        shared: _Shared,
    ) -> None:
        self.constants, self.not_null = constants, not_null
        self._sides, self._shared = sides, shared
        self._best: dict[Linear, _Found] = {}

    @staticmethod
    def empty() -> Facts:
        return Facts({}, frozenset(), {}, _Shared(Forms(), {}))

    def only(self, constants: dict[Linear, int], not_null: frozenset[int]) -> Facts:
        """Some of these facts, perhaps weaker."""
        sides = dict(self._sides)
        changed = self.constants.items() - constants.items()
        for side in {side_of(*each) for linear, _ in changed for each in linear}:
            forms = (form for form, _ in sides.pop(side) if form.linear in constants)
            if kept := tuple((form, constants[form.linear]) for form in forms):
                sides[side] = kept
        return Facts(constants, not_null, sides, self._shared)

    def is_news(self, item: Item) -> bool:
        """Whether it is at least as strong as what is known in that form."""
        if item.says is Says.NOT_NULL:
            return True
        constant, linear = term = item.low
        known = self.constants.get(linear)
        if known is None:
            return bool(linear) and floor_of(linear) + constant < 0 and term.is_small
        return constant <= known and term.is_small

    def adding(self, items: Iterable[Item]) -> Facts:
        not_null, news = self.not_null, dict[Linear, int]()
        for item in items:
            if item.says is Says.NOT_NULL:
                not_null = not_null if item.symbol in not_null else not_null | {item.symbol}
                continue
            constant, linear = item.low
            if constant < news.get(linear, self.constants.get(linear, constant + 1)):
                news[linear] = constant
        if not news:
            is_same = not_null is self.not_null
            return self if is_same else Facts(self.constants, not_null, self._sides, self._shared)
        sides = dict(self._sides)
        for linear, constant in news.items():
            form = self._shared.forms[linear]
            for _, side, _ in form.sides:
                if linear in self.constants:
                    sides[side] = tuple(
                        (f, constant if f.linear == linear else c) for f, c in sides[side]
                    )
                else:
                    sides[side] = (*sides.get(side, ()), (form, constant))
        return Facts(self.constants | news, not_null, sides, self._shared)

    def latest_about(self, name: int, count: int) -> list[Linear]:
        """So many that bound it from above, and so many from below."""
        sides = (self._sides.get(side_of(name, sign), ()) for sign in (-1, 1))
        return [form.linear for facts in sides for form, _ in facts[-count:]]

    def least(self, term: Term) -> int:
        return (
            term.constant + self._search(term.linear, None).bound if term.linear else term.constant
        )

    def greatest(self, term: Term) -> int:
        return -self.least(term.times(-1))

    def holds(self, term: Term) -> bool:
        if not term.linear:
            return term.constant >= 0
        return self._search(term.linear, -term.constant).bound + term.constant >= 0

    def is_below(self, low: Term, high: Term) -> bool:
        gap = low.constant - high.constant
        if low.linear == high.linear:
            return gap <= 0
        return self._search(combined(high.linear, 1, low.linear, -1), gap).bound >= gap

    def is_within(self, term: Term, least: int, greatest: int) -> bool:
        return self.holds(term.moved(-least)) and self.holds(term.times(-1).moved(greatest))

    def prove(self, term: Term) -> Proof | None:
        if floor_of(term.linear) + term.constant >= 0:
            return Proof()
        if not self.holds(term):
            return None
        _, _, scale, used, factors = self._best[term.linear].rest
        facts = (Term(self.constants[each.linear], each.linear) for each in used)
        return Proof(scale, tuple(zip(facts, factors, strict=True)))

    def _search(self, linear: Linear, wanted: int | None) -> _Found:
        """For the best lower bound, or for the first that is enough."""
        found = self._best.get(linear)
        if found and (found.is_best or (wanted is not None and found.bound >= wanted)):
            return found
        earlier, facts_of = self._shared.searches.setdefault(linear, []), self._sides.get
        for found in earlier:
            is_enough = found.is_best or (wanted is not None and found.bound >= wanted)
            if is_enough and tuple(map(facts_of, found.sides)) == found.facts:
                break
        else:
            found = self._search_anew(linear, wanted)
            earlier[:] = found, *earlier[: _MOST_KEPT - 1]
        self._best[linear] = found
        return found

    def _search_anew(self, linear: Linear, wanted: int | None) -> _Found:
        consulted = set[int]()
        rests = weakened(linear, self._shared.forms, self._sides, consulted)
        best = next(rests)
        bound = best[0].floor
        for rest in () if wanted is not None and bound >= wanted else rests:
            if (least := -(-(rest[1] + rest[0].floor) // rest[2])) > bound:
                bound, best = least, rest
                if wanted is not None and bound >= wanted:
                    break
        is_best = wanted is None or bound < wanted
        sides = tuple(consulted)
        return _Found(bound, best, is_best, sides, tuple(map(self._sides.get, sides)))

    def lower(self, term: Term, may_stay: Callable[[int], bool]) -> Term | None:
        """The best lower bound that has only some symbols."""
        if all(may_stay(name) for name, _ in term.linear):
            return term
        best: Term | None = None
        for form, rest, scale, _, _ in weakened(
            term.linear, self._shared.forms, self._sides, set(), may_stay
        ):
            kept = tuple(each for each in form.linear if may_stay(each[0]))
            if any(each % scale for _, each in kept):
                continue
            constant = term.constant - (-(rest + form.floor - floor_of(kept)) // scale)
            bound = Term(constant, tuple((name, each // scale) for name, each in kept))
            if bound.is_small and (best is None or self._is_better(bound, best)):
                best = bound if self.is_below(bound, term) else best
        # That search ignores what is known of the symbols that may stay, such as a key's size.
        stays = tuple(each for each in term.linear if may_stay(each[0]))
        plain = Term(self.least(term.minus(Term(0, stays))), stays)
        is_better = best is not None and plain.is_small and self._is_better(plain, best)
        return plain if is_better and self.is_below(plain, term) else best

    def upper(self, term: Term, may_stay: Callable[[int], bool]) -> Term | None:
        bound = self.lower(term.times(-1), may_stay)
        return bound and bound.times(-1)

    def _is_better(self, new: Term, old: Term) -> bool:
        if self.is_below(new, old):
            return False
        if self.is_below(old, new) or _vagueness(new) < _vagueness(old):
            return True
        if old.linear:
            return False
        # A search among many relations may end before it has tried each symbol's own bound.
        apart = sum(self.least(Term(0, (each,))) for each in new.linear)
        return new.constant + apart >= old.constant


def _vagueness(term: Term) -> tuple[bool, bool]:
    return any(map(is_reference, term.symbols)), abs(term.constant) >= _VAGUE
