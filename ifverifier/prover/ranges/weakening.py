"""The search for a lower bound of a term: it subtracts facts, each of which cancels a symbol."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from math import gcd
from operator import itemgetter

from ifverifier.analyses.ranges.format import MOST_FACTOR, Sort
from ifverifier.analyses.ranges.terms import LIMITS, Linear, combined

_MOST_STEPS = 80
"""Of one search. It is bounded by work, so that every machine finds the same proofs."""
_MOST_FACTS = 6
_MOST_SCALE = 64
_MOST_SYMBOLS = 7
_MOST_TIMES = MOST_FACTOR // 4


def floor_of(linear: Linear) -> int:
    """By the sorts of its symbols alone."""
    return sum(each * LIMITS[name & 3][each < 0] for name, each in linear)


def side_of(name: int, coefficient: int) -> int:
    """A fact can cancel a symbol only if it has the symbol with the same sign."""
    return name << 1 | (coefficient > 0)


class Form:
    """A term's symbols and coefficients. It keeps what each fact leaves of it, since most searches
    take steps that others have taken."""

    __slots__ = ("floor", "linear", "sides")

    def __init__(self, linear: Linear) -> None:
        self.linear, self.floor = linear, floor_of(linear)
        self.sides: list[tuple[int, int, dict[Form, Step | None]]] = [
            (name, side_of(name, each), {}) for name, each in reversed(linear)
        ]


class Forms(dict[Linear, Form]):
    """One for each, within a method."""

    def __missing__(self, linear: Linear) -> Form:
        return self.setdefault(linear, Form(linear))

    def less(self, form: Form, fact: Form, name: int) -> Step | None:
        has, gives = abs(dict(form.linear)[name]), abs(dict(fact.linear)[name])
        common = gcd(has, gives)
        scale, times = gives // common, has // common
        linear = combined(form.linear, scale, fact.linear, -times)
        is_large = scale * times > 1 and max(times, 0, *(n for _, n in linear)) > _MOST_TIMES
        if is_large or len(linear) > _MOST_SYMBOLS:
            return None
        return self[linear], scale, times


Step = tuple[Form, int, int]
"""What is left of a form, once it is multiplied by one number and a fact by the other."""
Sides = Mapping[int, tuple[tuple[Form, int], ...]]
"""The facts that have each side of a symbol, with their constants."""
Rest = tuple[Form, int, int, tuple[Form, ...], tuple[int, ...]]
"""A form, a constant and a scale: that scale times the term is at least the form plus the constant.
Then the facts that show it, and what each is multiplied by."""


def weakened(
    linear: Linear,
    forms: Forms,
    sides: Sides,
    consulted: set[int],
    may_stay: Callable[[int], bool] | None = None,
) -> Iterator[Rest]:
    """Cancels the latest symbol by each fact in turn, or leaves it, and so on with the rest. It
    adds to `consulted` the sides whose facts it has looked at."""
    pending: list[tuple[int, Rest, tuple[int, ...]]] = [(0, (forms[linear], 0, 1, (), ()), ())]
    for _ in range(_MOST_STEPS):
        if not pending:
            return
        _, rest, left = pending.pop()
        yield rest
        form, constant, scale, used, factors = rest
        if len(used) == _MOST_FACTS:
            continue
        ways = []
        for name, side, steps in form.sides:
            if name in left or (may_stay and may_stay(name)):
                continue
            consulted.add(side)
            rank = len(left) * (_MOST_SYMBOLS + 1)
            for fact, its_constant in sides.get(side, ()):
                if fact in used:
                    continue
                if fact not in steps:
                    steps[fact] = forms.less(form, fact, name)
                if (step := steps[fact]) is None:
                    continue
                less, by, times = step
                scaled = factors if by == 1 else tuple(each * by for each in factors)
                if by > 1 and (scale * by > _MOST_SCALE or max(scaled, default=0) > _MOST_TIMES):
                    continue
                total = constant * by - its_constant * times
                way = less, total, scale * by, (*used, fact), (*scaled, times)
                ways.append((rank + len(less.linear), way, left))
            left = (*left, name)
            if ways and name & 3 == Sort.INT:  # One that is left bounds nothing.
                break
        ways.sort(key=itemgetter(0))
        pending += reversed(ways)
