"""What is known of some symbols at one point, and the search for what follows from that."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from math import gcd
from typing import NamedTuple

from ifverifier.analyses.ranges.format import MOST_FACTOR, Says
from ifverifier.analyses.ranges.items import Item
from ifverifier.analyses.ranges.terms import LIMITS, Linear, Term, combined, is_reference

_MOST_STEPS = 80
"""Of one search. It is bounded by work, so that every machine finds the same proofs."""
_MOST_FACTS = 6
_MOST_SCALE = 64
_MOST_SYMBOLS = 7
_VAGUE = 0x7000
"""A bound with so large a constant only says that some number is a short."""

_Uses = tuple[tuple[Linear, int], ...]


class Proof(NamedTuple):
    """Rule [inequality]: `scale` times the term, less each fact times its factor."""

    scale: int = 1
    uses: tuple[tuple[Term, int], ...] = ()


class _Rest(NamedTuple):
    """`scale` times the term that is searched is at least this."""

    linear: Linear
    constant: int
    scale: int
    uses: _Uses


def floor_of(linear: Linear) -> int:
    """By the sorts of its symbols alone."""
    return sum(each * LIMITS[name & 3][each < 0] for name, each in linear)


class Facts:
    """Each fact says that a term is not negative. It is never changed, so it can keep what it has
    found."""

    __slots__ = ("_about", "_best", "constants", "not_null")

    def __init__(
        self,
        constants: dict[Linear, int],
        not_null: frozenset[int],
        about: dict[int, dict[Linear, int]],
    ) -> None:
        """`about` is shared by all of one method: each linear part, under each of its symbols."""
        self.constants, self.not_null, self._about = constants, not_null, about
        self._best: dict[Linear, tuple[int, _Rest, bool]] = {}

    @staticmethod
    def empty() -> Facts:
        return Facts({}, frozenset(), {})

    def only(self, constants: dict[Linear, int], not_null: frozenset[int]) -> Facts:
        """Some of these facts, perhaps weaker."""
        return Facts(constants, not_null, self._about)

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
        constants, not_null = self.constants, self.not_null
        for item in items:
            if item.says is Says.NOT_NULL:
                not_null = not_null if item.symbol in not_null else not_null | {item.symbol}
                continue
            constant, linear = item.low
            if constant < constants.get(linear, constant + 1):
                constants = dict(constants) if constants is self.constants else constants
                constants[linear] = constant
                for name, each in linear:
                    self._about.setdefault(name, {})[linear] = each
        is_same = constants is self.constants and not_null is self.not_null
        return self if is_same else Facts(constants, not_null, self._about)

    def about(self, name: int) -> list[Linear]:
        return [each for each in self._about.get(name, ()) if each in self.constants]

    def least(self, term: Term) -> int:
        return term.constant + self._search(term.linear, None)[0] if term.linear else term.constant

    def greatest(self, term: Term) -> int:
        return -self.least(term.times(-1))

    def holds(self, term: Term) -> bool:
        if not term.linear:
            return term.constant >= 0
        return self._search(term.linear, -term.constant)[0] + term.constant >= 0

    def is_below(self, low: Term, high: Term) -> bool:
        if low.linear == high.linear:
            return low.constant <= high.constant
        return self.holds(high.minus(low))

    def is_within(self, term: Term, least: int, greatest: int) -> bool:
        return self.holds(term.moved(-least)) and self.holds(term.times(-1).moved(greatest))

    def prove(self, term: Term) -> Proof | None:
        if floor_of(term.linear) + term.constant >= 0:
            return Proof()
        if not self.holds(term):
            return None
        rest = self._best[term.linear][1]
        return Proof(rest.scale, tuple((Term(self.constants[f], f), n) for f, n in rest.uses))

    def _search(self, linear: Linear, wanted: int | None) -> tuple[int, _Rest, bool]:
        """The best lower bound, or the first that is enough; how; and whether it is the best."""
        found = self._best.get(linear)
        if found and (found[2] or (wanted is not None and found[0] >= wanted)):
            return found
        found = None
        for rest in self._weakened(linear, lambda _: False):
            bound = -(-(rest.constant + floor_of(rest.linear)) // rest.scale)
            if found is None or bound > found[0]:
                found = bound, rest, False
                if wanted is not None and bound >= wanted:
                    break
        else:
            assert found is not None
            found = found[0], found[1], True
        self._best[linear] = found
        return found

    def _weakened(self, linear: Linear, may_stay: Callable[[int], bool]) -> Iterator[_Rest]:
        """Cancels the latest symbol by each fact in turn, or leaves it, and so on with the rest."""
        constants, about = self.constants, self._about
        pending: list[tuple[_Rest, tuple[int, ...]]] = [(_Rest(linear, 0, 1, ()), ())]
        for _ in range(_MOST_STEPS):
            if not pending:
                return
            rest, left = pending.pop()
            yield rest
            if len(rest.uses) == _MOST_FACTS:
                continue
            ways = []
            for name, has in reversed(rest.linear):
                if name in left or may_stay(name):
                    continue
                for other, each in about.get(name, {}).items():
                    if (each > 0) != (has > 0) or other not in constants:
                        continue
                    if step := _less(rest, other, constants[other], abs(has), abs(each)):
                        ways.append((step, left))
                left = (*left, name)
                if ways and name & 3 == 0:  # An int that is left bounds nothing.
                    break
            ways.sort(key=lambda way: (len(way[1]), len(way[0].linear)))
            pending += reversed(ways)

    def lower(self, term: Term, may_stay: Callable[[int], bool]) -> Term | None:
        """The best lower bound that has only some symbols."""
        if all(may_stay(name) for name, _ in term.linear):
            return term
        best: Term | None = None
        for rest in self._weakened(term.linear, may_stay):
            kept = tuple(each for each in rest.linear if may_stay(each[0]))
            if any(each % rest.scale for _, each in kept):
                continue
            lost = floor_of(tuple(each for each in rest.linear if each not in kept))
            constant = term.constant - (-(rest.constant + lost) // rest.scale)
            bound = Term(constant, tuple((name, each // rest.scale) for name, each in kept))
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
        return self.is_below(old, new) or _vagueness(new) < _vagueness(old)


def _vagueness(term: Term) -> tuple[bool, bool]:
    return any(map(is_reference, term.symbols)), abs(term.constant) >= _VAGUE


def _less(rest: _Rest, fact: Linear, constant: int, has: int, gives: int) -> _Rest | None:
    if any(used == fact for used, _ in rest.uses):
        return None
    common = gcd(has, gives)
    scale, times = gives // common, has // common
    linear = combined(rest.linear, scale, fact, -times)
    uses = rest.uses if scale == 1 else tuple((used, n * scale) for used, n in rest.uses)
    if rest.scale * scale > _MOST_SCALE or len(linear) > _MOST_SYMBOLS:
        return None
    if (scale > 1 or times > 1) and max(
        times, *(n for _, n in (*uses, *linear)), 0
    ) > MOST_FACTOR // 4:
        return None
    constant = rest.constant * scale - constant * times
    return _Rest(linear, constant, rest.scale * scale, (*uses, (fact, times)))
