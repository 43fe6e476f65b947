"""What is known of the value in one slot. The checker's side is analyses/access/facts.c."""

from collections.abc import Callable, Collection, Iterator
from functools import cache, lru_cache, partial
from typing import NamedTuple

from ifverifier.certificate.book import Book, Compare, On, SlotIs
from ifverifier.program.actions import Range

ALL = 0xFFFF
"""Every condition: what holds after something that cannot happen."""
NARROW = SlotIs.SHORT | SlotIs.BYTE | SlotIs.BIT
_MOST_CASES = 24
_WEAKENING = SlotIs.GUARDED | SlotIs.STALE


class Fact(NamedTuple):
    flags: int = 0
    pivot: int = 0
    if_equal: int = 0
    """The conditions that hold if the value is the pivot."""
    if_other: int = 0
    """Those that hold if it is neither that nor one of the cases."""
    places: int = 0
    """That it was read from."""
    cases: tuple[tuple[int, int], ...] = ()
    """More numbers, each with the conditions that hold if the value is that."""

    @property
    def numbers(self) -> list[int]:
        return [self.pivot, *(number for number, _ in self.cases)]

    @property
    def is_constant(self) -> bool:
        return bool(self.flags & SlotIs.CONSTANT)

    @property
    def all_flags(self) -> int:
        """With the ranges that a constant is plainly in."""
        if not self.is_constant:
            return self.flags
        wide = Range.BYTE if -0x80 <= self.pivot < 0x80 else Range.SHORT
        return self.flags | range_flags(Range.BIT if self.pivot in (0, 1) else wide)

    def limited(self, conditions: int) -> "Fact":
        return self.mapped(conditions.__and__)

    def mapped(self, change: Callable[[int], int]) -> "Fact":
        """With each set of conditions changed."""
        flags, pivot, if_equal, if_other, places, cases = self
        cases = tuple((number, change(shown)) for number, shown in cases)
        return Fact(flags, pivot, change(if_equal), change(if_other), places, cases)


NOTHING = Fact()


def range_flags(within: Range) -> int:
    """A value in one range is in each wider one too. None is known to be in that of a char."""
    return ((1 << within) - 1) * SlotIs.SHORT


class Logic:
    """Reasons about facts under one book.

    It can do so in several *worlds* at once, which differ in what held when the method began. Each
    set of conditions then has 16 bits for each world.
    """

    def __init__(self, book: Book, worlds: int = 1) -> None:
        self.everywhere = sum(1 << 16 * world for world in range(worlds))
        """Multiply conditions by this to have them in every world."""
        self.tests = [each for each in book.entries if each.on is On.VALUE]
        self.passed = cache(self._passed)
        self.join = lru_cache(1 << 14)(self._join)

    def _passed(self, places: int, is_equal: bool, number: int) -> int:
        """Rule [access-test]. What a value from these places shows by being this number, or not."""
        passed = 0
        for each in self.tests:
            if is_equal:
                passes = each.test.passes(each.value, number)
            else:
                passes = each.test is Compare.OTHER and each.value == number
            if passes and each.places & places:
                passed |= each.mask
        return passed * self.everywhere

    def learn(self, fact: Fact, is_equal: bool, number: int = 0) -> int:
        """What holds if the value is this number, or if it is not."""
        if not is_equal:
            return self._if_none_of(fact, (number,)) | self._tests_of(fact, False, number)
        found = (shown for each, shown in _cases(fact) if each == number)
        return next(found, self._if_no_case(fact)) | self._tests_of(fact, True, number)

    def _if_no_case(self, fact: Fact) -> int:
        return ALL * self.everywhere if fact.is_constant else fact.if_other

    def _if_none_of(self, fact: Fact, numbers: Collection[int]) -> int:
        learnt = self._if_no_case(fact)
        for number, shown in _cases(fact):
            learnt &= -1 if number in numbers else shown
        return learnt

    def _tests_of(self, fact: Fact, is_equal: bool, number: int) -> int:
        is_tested = fact.places and not fact.flags & SlotIs.STALE
        return self.passed(fact.places, is_equal, number) if is_tested else 0

    def _otherwise(self, fact: Fact, numbers: list[int]) -> int:
        """What holds if the value is none of a claim's numbers, of which the pivot is the first."""
        return self._if_none_of(fact, numbers) | self._tests_of(fact, False, numbers[0])

    def covers(self, state: int, fact: Fact, claim: Fact) -> bool:
        """Rule [access-frame]. Whether a claim is true of a value with this fact, in this state."""
        is_guarded = fact.flags & SlotIs.GUARDED
        return not (
            claim.flags & ~fact.all_flags & ~_WEAKENING
            or (claim.is_constant and claim.pivot != fact.pivot)
            or claim.places & ~fact.places
            or (claim.places and fact.flags & ~claim.flags & SlotIs.STALE)
            or is_guarded & ~claim.flags
            or (is_guarded and claim.places not in (0, fact.places))
            or claim.if_equal & ~(state | self.learn(fact, True, claim.pivot))
            or claim.if_other & ~(state | self._otherwise(fact, claim.numbers))
            or any(shown & ~(state | self.learn(fact, True, each)) for each, shown in claim.cases)
        )

    def _join(
        self, first: tuple[int, Fact], second: tuple[int, Fact], most_cases: int = _MOST_CASES
    ) -> Fact:
        """A claim that covers both facts, each in its state. It omits what both states hold."""
        (one_state, one), (other_state, other) = first, second
        flags = one.all_flags & other.all_flags & ~SlotIs.MASKED
        flags |= (one.flags | other.flags) & _WEAKENING
        places = one.places & other.places
        if one.pivot != other.pivot:
            flags &= ~SlotIs.CONSTANT
        if flags & SlotIs.GUARDED and one.places != other.places:
            places = 0
        if not places:
            flags &= ~SlotIs.STALE

        def both(learn: Callable[[Fact], int]) -> int:
            shown = (one_state | learn(one)) & (other_state | learn(other))
            return shown & ~(one_state & other_state)

        def claim(numbers: list[int]) -> Fact:
            (pivot, if_equal), *cases = (
                (each, both(partial(self.learn, is_equal=True, number=each))) for each in numbers
            )
            if_other = both(partial(self._otherwise, numbers=numbers))
            return Fact(flags, pivot, if_equal, if_other, places, tuple(cases))

        if flags & SlotIs.CONSTANT:
            return claim([one.pivot])._replace(flags=flags & ~NARROW, if_other=0)
        numbers = sorted({*one.numbers, *other.numbers}, key=lambda each: (each != 0, each))
        if len(numbers) > most_cases + 1:
            best = max((claim([each]) for each in numbers), key=worth)
        elif flags & SlotIs.BIT:  # What is not 0 is 1.
            best = claim([0])
        else:
            best = claim(numbers)
            telling = [each for each, shown in _cases(best) if shown != best.if_other]
            best = best if telling == numbers else claim(telling or [0])
        if best.if_equal or best.if_other or best.cases or places:
            return best
        return Fact(flags & ~NARROW)


def _cases(fact: Fact) -> Iterator[tuple[int, int]]:
    """With the pivot. The checker cannot end the others' conditions one by one."""
    yield fact.pivot, fact.if_equal
    for number, shown in fact.cases:
        yield number, 0 if fact.flags & SlotIs.STALE else shown


def worth(claim: Fact) -> tuple[int, bool, int]:
    """Code compares a verdict with zero or, if it has two special values, with the good one."""
    told_apart = claim.if_equal ^ claim.if_other
    return told_apart.bit_count(), not claim.pivot, claim.if_equal.bit_count()
