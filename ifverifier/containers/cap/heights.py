"""Follows the height of the stack through a method.

That refuses code which no card would run. It is also the only way to learn what a method gives, if
it is abstract or never returns, and no Descriptor component says.
"""

from collections.abc import Mapping
from itertools import product

from ifverifier.program.actions import Action, Operator

from .instructions import Decoded
from .members import Callee
from .methods import MethodInfo
from .semantics import MNEMONICS, SIZES, Word
from .unit import Unit

_MOST_TRIED = 5
"""The unknown results in one method whose every combination is tried."""
_SETTERS = (Action.STORE, Action.PUT)
_ON_REFERENCES = ("ifnull", "ifnonnull", "if_acmp", "checkcast", "instanceof", "arraylength")


def infer_results(unit: Unit) -> None:
    """A compiler leaves nothing spare on the stack at a return, which tells a result from none."""

    def unknown(method: MethodInfo) -> list[Callee]:
        return list(dict.fromkeys(each for _, each in unit.calls(method) if each.result is None))

    for method in sorted(filter(unknown, unit.methods.values()), key=lambda m: len(unknown(m))):
        callees = unknown(method)
        if len(callees) > _MOST_TRIED or not is_measured(unit, method):
            continue
        for results in product((Word.NONE, Word.SHORT, Word.INT), repeat=len(callees)):
            tried = dict(zip(callees, results, strict=True))
            if _fits(unit, method, tried, leaves_nothing=True):
                for callee, result in tried.items():
                    is_object = result is Word.SHORT and _is_used_as_object(unit, method, callee)
                    callee.measure(result=Word.REFERENCE if is_object else result)
                break


def is_measured(unit: Unit, method: MethodInfo) -> bool:
    """Whether it is known how many words each of its calls takes."""
    return all(callee.words is not None for _, callee in unit.calls(method))


def check_heights(unit: Unit, method: MethodInfo) -> None:
    if method.instructions and not _fits(unit, method, {}, leaves_nothing=False):
        raise method.fault("does not keep its stack as a card's verifier demands")


def _is_used_as_object(unit: Unit, method: MethodInfo, callee: Callee) -> bool:
    calls = {at.offset for at, each in unit.calls(method) if each is callee}
    pairs = zip(method.instructions, method.instructions[1:], strict=False)
    return any(
        (after.meaning.word is Word.REFERENCE and after.meaning.kind in (*_SETTERS, Action.RETURN))
        or MNEMONICS[after.opcode].startswith(_ON_REFERENCES)
        for call, after in pairs
        if call.offset in calls
    )


def _fits(
    unit: Unit, method: MethodInfo, results: Mapping[Callee, Word], *, leaves_nothing: bool
) -> bool:
    positions = {each.offset: at for at, each in enumerate(method.instructions)}
    heights: dict[int, int] = {}
    waiting = [(0, 0), *((positions[each.target], 1) for each in method.handlers)]
    while waiting:
        position, height = waiting.pop()
        if position in heights:
            if heights[position] != height:
                return False
            continue
        heights[position], instruction = height, method.instructions[position]
        takes, gives = _effect(unit, instruction, results)
        after, kind = height - takes + gives, instruction.meaning.kind
        if takes > height or max(height, after) > method.max_stack:
            return False
        if kind is Action.RETURN and leaves_nothing and after:
            return False
        waiting += ((positions[target], after) for target in instruction.targets)
        if instruction.falls_through:
            waiting.append((position + 1, height if kind is Action.SUBROUTINE else after))
    return True


def _effect(unit: Unit, at: Decoded, results: Mapping[Callee, Word]) -> tuple[int, int]:
    kind, operator, _, takes, gives, *_ = at.meaning
    if kind is Action.INVOKE:
        callee = unit.callee(at)
        result = results.get(callee, callee.result or Word.NONE)
        return (callee.words or 0) + (operator is not Operator.STATIC), SIZES[result]
    if kind in (Action.DUPLICATE, Action.SWAP):
        top = takes or at.operand
        return top + at.extra, top + at.extra + top * (kind is Action.DUPLICATE)
    if kind in _SETTERS:
        return takes + gives, 0
    return takes, 0 if kind is Action.ARRAY_STORE else gives
