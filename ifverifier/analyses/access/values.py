"""Rule [access-verdict]: how a verdict goes through arithmetic, and what a branch on it shows."""

from collections.abc import Iterator
from typing import NamedTuple

from ifverifier.analyses.access.facts import ALL, NARROW, NOTHING, Fact, Logic
from ifverifier.certificate.book import Compare, SlotIs
from ifverifier.program import ir
from ifverifier.program.actions import RANGES, Operator, Range
from ifverifier.program.types import CardType

_ALLOWS_EQUAL = (Operator.EQ, Operator.GE, Operator.LE)
_CASTS = {Operator.TO_BYTE: Range.BYTE, Operator.TO_SHORT: Range.SHORT}
_SIGNS = {-0x80: SlotIs.BYTE, -0x8000: SlotIs.SHORT}
"""The sign of a byte or a short is one bit, though on the stack it fills all those above it."""


def computed(logic: Logic, operator: Operator, operands: list[Fact]) -> Fact:
    if operator is Operator.NULL:
        return Fact(SlotIs.CONSTANT)
    if operator in _CASTS:
        (whole,) = operands
        return whole if whole.flags & SlotIs.MASKED else narrowed(logic, whole)
    if operator not in (Operator.AND, Operator.OR, Operator.ADD):
        return NOTHING
    first_zero, second_zero = (logic.learn(each, True) for each in operands)
    first, second = (logic.learn(each, False) for each in operands)
    if operator is not Operator.AND:
        return Fact(0, 0, (first_zero | second_zero) * (operator is Operator.OR), first & second)
    # A zero shows nothing, since 1 & 2 is zero.
    result = _masked(logic, Fact(if_other=first | second), *operands)
    return result if result.pivot else _masked(logic, result, *reversed(operands))


def narrowed(logic: Logic, fact: Fact) -> Fact:
    """What is left once some of the value's bits may have been dropped: a zero stays zero."""
    return Fact(if_other=logic.learn(fact, False))


def _masked(logic: Logic, result: Fact, value: Fact, bits: Fact) -> Fact:
    """For `has`. If `value & bits` is all of `bits`, then the value has them."""
    shown = widest = 0
    for each in logic.tests if bits.is_constant and not value.flags & SlotIs.STALE else ():
        is_tested = each.test is Compare.HAS and each.places & value.places
        if is_tested and each.test.passes(each.value, bits.pivot):
            shown |= each.mask * logic.everywhere
            widest |= each.value & 0xFFFF
    if value.flags & _SIGNS.get(bits.pivot, 0) or (bits.pivot >= 0 and bits.pivot.bit_count() <= 1):
        return result._replace(if_other=result.if_other | shown)
    if not shown or bits.pivot == -0x8000:
        return result
    return Fact(SlotIs.MASKED * (widest <= 0xFF), bits.pivot, shown)


def given_range(at: ir.Instruction) -> Range:
    if isinstance(at, ir.Compute):
        return _CASTS.get(at.operator, Range.ANY)
    name = None
    if isinstance(at, ir.Invoke) and isinstance(result := at.method.type.result, CardType):
        return Range.SHORT if result.size == 1 and not result.is_reference else Range.ANY
    if isinstance(at, ir.Get) and isinstance(at.field.type, CardType):  # A boolean is a byte.
        name = str(at.field.type).replace("boolean", "byte")
    elif isinstance(at, ir.ArrayLoad):
        name = at.element
    elif isinstance(at, ir.Get | ir.Invoke):
        name = str(at.field.type if isinstance(at, ir.Get) else at.method.type.result)
    return Range.ANY if name in (None, "char") else RANGES.get(str(name), Range.ANY)


class Lesson(NamedTuple):
    """An operand is this number, or is not."""

    position: int
    is_equal: bool
    number: int
    refines: bool = True


def ways(jump: ir.Jump, target: int | None, operands: list[Fact]) -> Iterator[list[Lesson]]:
    """For each way from a jump to one target, what it shows."""
    if isinstance(jump, ir.Branch):
        yield list(_of_branch(jump.operator, target is not None, operands))
    elif isinstance(jump, ir.Switch):
        cases = [each for each in jump.cases if -0x8000 <= each < 0x8000]
        if target == jump.default:
            yield [Lesson(0, False, each, refines=False) for each in cases]
        for number in (number for number, at in jump.cases.items() if at == target):
            yield [Lesson(0, True, number)] if -0x8000 <= number < 0x8000 else []
    else:
        yield []


def _of_branch(test: Operator, is_taken: bool, operands: list[Fact]) -> Iterator[Lesson]:
    is_equal = test is (Operator.EQ if is_taken else Operator.NE)
    if not is_equal and (test in _ALLOWS_EQUAL) == is_taken:
        return
    if len(operands) == 1:
        yield Lesson(0, is_equal, 0)
    elif operands[1].is_constant:
        yield Lesson(0, is_equal, operands[1].pivot)
    elif operands[0].is_constant:
        yield Lesson(1, is_equal, operands[0].pivot)


def refined(logic: Logic, fact: Fact, lesson: Lesson) -> Fact | None:
    """The fact of the local that the tested value was loaded from, if that is now better known."""
    if not lesson.refines or fact.is_constant:
        return None
    flags = fact.flags & ~SlotIs.MASKED
    if lesson.is_equal:
        return Fact(flags | SlotIs.CONSTANT, lesson.number, 0, 0, fact.places)
    # A fact has room for one number that the value is not. Only the first two worlds count here.
    if lesson.number and not any(fact.limited(0xFFFFFFFF)._replace(flags=fact.flags & ~NARROW)):
        fact = Fact(flags, lesson.number)
    if lesson.number == fact.pivot:
        return fact._replace(flags=flags, if_equal=ALL * logic.everywhere)
    return None
