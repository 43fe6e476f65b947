"""The numbers that a slot may hold: a few of them, or all between two."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from ifverifier.program.actions import Operator
from ifverifier.prover.commands.values import BINARY, TESTS, UNARY, signed

_FEW = 16
_MOST_TRIED = 300
"""An operator is tried on each pair of operands, if there are no more."""
_STEPS = (0, 1, 0x7F, 0xFF, 0x7FFF, 0xFFFF, 0x7FFFFFFF)
"""Where a growing bound stops next."""

OPPOSITE = {
    Operator.EQ: Operator.NE,
    Operator.NE: Operator.EQ,
    Operator.LT: Operator.GE,
    Operator.GE: Operator.LT,
    Operator.GT: Operator.LE,
    Operator.LE: Operator.GT,
}
MIRRORED = {
    Operator.LT: Operator.GT,
    Operator.GT: Operator.LT,
    Operator.LE: Operator.GE,
    Operator.GE: Operator.LE,
}


class Numbers(NamedTuple):
    low: int
    high: int
    only: frozenset[int] | None = None
    """Set if not all between the two are possible."""

    @property
    def size(self) -> int:
        return len(self.only) if self.only else self.high - self.low + 1

    @property
    def constant(self) -> int | None:
        return self.low if self.low == self.high else None

    def each(self) -> Sequence[int]:
        return sorted(self.only) if self.only else range(self.low, self.high + 1)

    def has(self, number: int) -> bool:
        return number in self.only if self.only else self.low <= number <= self.high

    def lies_in(self, other: Numbers) -> bool:
        if self.low < other.low or self.high > other.high:
            return False
        return not other.only or (self.size <= other.size and other.only.issuperset(self.each()))


@cache
def exactly(number: int) -> Numbers:
    return Numbers(number, number)


def of(numbers: Iterable[int], most: int = _MOST_TRIED) -> Numbers:
    only = frozenset(numbers)
    low, high = min(only), max(only)
    return Numbers(low, high, only if len(only) <= min(most, high - low) else None)


ZERO, ONE, BOOLEAN = exactly(0), exactly(1), Numbers(0, 1)
BYTE, SHORT, CHAR = Numbers(-0x80, 0x7F), Numbers(-0x8000, 0x7FFF), Numbers(0, 0xFFFF)
INT = Numbers(-0x80000000, 0x7FFFFFFF)
OF_TYPE = {"boolean": BOOLEAN, "byte": BYTE, "short": SHORT, "char": CHAR, "int": INT}
NARROWING = {"byte": Operator.TO_BYTE, "short": Operator.TO_SHORT, "char": Operator.TO_CHAR}
_CONVERTED = {NARROWING[name]: OF_TYPE[name] for name in NARROWING}


def joined(first: Numbers, second: Numbers) -> Numbers:
    if second.lies_in(first):
        return first
    if first.lies_in(second):
        return second
    if first.size + second.size <= _FEW:
        return of((*first.each(), *second.each()))
    return Numbers(min(first.low, second.low), max(first.high, second.high))


def widened(old: Numbers, new: Numbers) -> Numbers:
    """Covers `new`, which covers `old`, and can grow only a few more times."""
    high = new.high if new.high == old.high else min(s for s in _STEPS if s >= new.high)
    lows = (0, *(~step for step in _STEPS))
    return Numbers(new.low if new.low == old.low else max(s for s in lows if s <= new.low), high)


def calculate(operator: Operator, first: int, second: int, width: int) -> int:
    """As the machine does, on numbers of so many bits. A divisor must not be zero."""
    if operator in (Operator.DIV, Operator.REM):
        quotient = abs(first) // abs(second) * (1 if (first < 0) == (second < 0) else -1)
        return signed(quotient if operator is Operator.DIV else first - quotient * second, width)
    return signed(
        UNARY[operator](first) if operator in UNARY else BINARY[operator](first, second), width
    )


def is_arithmetic(operator: Operator) -> bool:
    return operator in UNARY or operator in BINARY or operator in (Operator.DIV, Operator.REM)


@lru_cache(1 << 16)
def computed(operator: Operator, first: Numbers, second: Numbers, width: int = 32) -> Numbers:
    """A unary operator ignores `second`. A division that always fails gives zero."""
    whole = SHORT if width == 16 else INT
    if operator in _CONVERTED and first.lies_in(_CONVERTED[operator]):
        return first
    if first.size * second.size <= _MOST_TRIED:
        divides = operator in (Operator.DIV, Operator.REM)
        seconds = [each for each in second.each() if each or not divides]
        results = [calculate(operator, a, b, width) for a in first.each() for b in seconds]
        return of(results or [0], _MOST_TRIED if first.only or second.only else _FEW)
    result = _CONVERTED.get(operator) or _bounds(operator, first, second)
    return result if result and result.lies_in(whole) else whole


def _bounds(operator: Operator, first: Numbers, second: Numbers) -> Numbers | None:
    """Before any wrapping."""
    ends = [(a, b) for a in first[:2] for b in second[:2]]
    largest = max(abs(each) for pair in ends for each in pair)
    is_natural = first.low >= 0 and second.low >= 0
    match operator:
        case Operator.ADD | Operator.SUB | Operator.MUL:
            results = [BINARY[operator](a, b) for a, b in ends]
        case Operator.SHL | Operator.SHR if second.constant is not None:
            results = [BINARY[operator](a, b) for a, b in ends]
        case Operator.AND if first.low >= 0 or second.low >= 0:
            results = [0, min(each.high for each in (first, second) if each.low >= 0)]
        case Operator.AND | Operator.OR | Operator.XOR:
            above = 1 << max(max(each, ~each) for pair in ends for each in pair).bit_length()
            results = [0 if is_natural else -above, above - 1]
        case Operator.DIV | Operator.SHR | Operator.USHR if is_natural:
            results = [0, first.high]
        case Operator.REM if is_natural:
            results = [0, max(second.high - 1, 0)]
        case Operator.DIV | Operator.REM | Operator.NEG:
            results = [-largest, largest]
        case _:
            return None
    return Numbers(min(results), max(results))


def fitted(value: Numbers, type_name: str) -> Numbers:
    """What is read back from a field or an element of that type."""
    if type_name == "boolean":
        return value if value.lies_in(BOOLEAN) else BYTE
    return computed(NARROWING[type_name], value, ZERO) if type_name in NARROWING else value


def short_of(high: Numbers, low: Numbers) -> Numbers:
    upper = computed(Operator.SHL, fitted(high, "byte"), exactly(8))
    return computed(Operator.ADD, upper, computed(Operator.AND, low, exactly(0xFF)))


@lru_cache(1 << 16)
def such_that(first: Numbers, test: Operator, second: Numbers) -> Numbers | None:
    """Those of the first that pass the test against one of the second. None if none does."""
    low, high, _ = first
    if test in (Operator.EQ, Operator.LT, Operator.LE):
        high = min(high, second.high - (test is Operator.LT))
    if test in (Operator.EQ, Operator.GT, Operator.GE):
        low = max(low, second.low + (test is Operator.GT))
    if low > high:
        return None
    excluded = second.constant if test is Operator.NE else None
    if first.only or high - low < _FEW:
        kept = [
            each
            for each in first.only or range(low, high + 1)
            if low <= each <= high and each != excluded
            if test is not Operator.EQ or second.has(each)
        ]
        return of(kept) if kept else None
    return Numbers(low + (low == excluded), high - (high == excluded))


def passes(test: Operator, first: int, second: int) -> bool:
    return TESTS[test](first, second)
