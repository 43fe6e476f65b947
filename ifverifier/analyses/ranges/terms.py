"""Terms: a constant plus some symbols, each times a coefficient."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from ifverifier.analyses.ranges.format import MOST_CONSTANT, MOST_FACTOR, Index, Sort

Linear = tuple[tuple[int, int], ...]
"""Symbols in their order, each with a coefficient that is not 0."""

LIMITS = (
    (-(1 << 31), (1 << 31) - 1),
    (-0x8000, 0x7FFF),
    (-0x80, 0x7F),
    (0, (1 << 31) - 1),
)
"""The least and the greatest value of a symbol, by its sort."""


def symbol(index: int, sort: int) -> int:
    return index << 2 | sort


def is_reference(named: int) -> bool:
    return named & 3 == Sort.REFERENCE


APDU = symbol(Index.APDU, Sort.REFERENCE)
STATICS = symbol(Index.STATICS, Sort.REFERENCE)


@lru_cache(1 << 14)
def combined(first: Linear, times: int, second: Linear, more: int) -> Linear:
    merged = {name: each * times for name, each in first}
    for name, each in second:
        if total := merged.get(name, 0) + each * more:
            merged[name] = total
        else:
            merged.pop(name, None)
    return tuple(sorted(merged.items()))


class Term(NamedTuple):
    constant: int
    linear: Linear = ()

    @staticmethod
    @cache
    def of(named: int) -> Term:
        return Term(0, ((named, 1),))

    def plus(self, other: Term, times: int = 1) -> Term:
        constant = self.constant + other.constant * times
        if not other.linear or not times:
            return Term(constant, self.linear)
        return Term(constant, combined(self.linear, 1, other.linear, times))

    def minus(self, other: Term) -> Term:
        return self.plus(other, -1)

    def moved(self, amount: int) -> Term:
        return Term(self.constant + amount, self.linear)

    def times(self, factor: int) -> Term:
        scaled = tuple((name, each * factor) for name, each in self.linear if factor)
        return Term(self.constant * factor, scaled)

    @property
    def symbols(self) -> list[int]:
        return [name for name, _ in self.linear]

    @property
    def lone(self) -> int | None:
        """The symbol, if the term is just that."""
        is_lone = len(self.linear) == 1 and self.linear[0][1] == 1 and not self.constant
        return self.linear[0][0] if is_lone else None

    @property
    def is_small(self) -> bool:
        """Whether a certificate can spell it."""
        fits = all(abs(each) <= MOST_FACTOR for _, each in self.linear)
        return fits and len(self.linear) <= 5 and abs(self.constant) <= MOST_CONSTANT

    def mapped(self, meaning: Callable[[int], Term | None]) -> Term | None:
        """None if some symbol has no meaning."""
        constant, linear = self.constant, ZERO.linear
        for name, each in self.linear:
            term = meaning(name)
            if term is None:
                return None
            constant += term.constant * each
            if term.linear:
                is_same = each == 1 and not linear
                linear = term.linear if is_same else combined(linear, 1, term.linear, each)
        return Term(constant, linear)

    def replaced(self, terms: Mapping[int, Term | None]) -> Term | None:
        """A symbol that is not listed stays."""
        if not any(name in terms for name, _ in self.linear):
            return self
        return self.mapped(lambda name: terms[name] if name in terms else Term.of(name))


ZERO = Term(0)
