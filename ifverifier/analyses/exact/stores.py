"""Rule [last-store]: in straight code, a field or an element holds what was last stored in it.

Values get *names*, so that two slots with one name hold the same object or index. A store is kept
in one of a few *memos*, until something may overwrite it.
"""

from collections.abc import Iterator
from itertools import cycle
from typing import NamedTuple

from ifverifier.analyses.exact.slots import moved, replace_operands, stretches
from ifverifier.analyses.flow.depth import depth_of
from ifverifier.certificate.format import MEMOS, Type
from ifverifier.program import ir
from ifverifier.program.symbols import FieldSymbol
from ifverifier.prover.link.body import Body

_NAMED_BELOW = 0x8000
"""The checker has no names for the results of instructions from this offset on."""
_NUMBERS = range(256)
"""These have names of their own, so two of them are known to be different indexes."""
_ZEROS_FOLLOWED = frozenset(range(16))

_Name = int | str
"""A number itself; or the slot or the instruction that a value came from."""


class Reload(NamedTuple):
    offset: int
    memo: int
    stores: dict[int, int]
    """The memo of each store that must be kept for it, by offset."""


class _Memo(NamedTuple):
    offset: int
    holder: _Name
    selector: FieldSymbol | _Name | frozenset[int]
    """A field, an index, or the indexes at which a new array is still zero."""
    value: _Name | None


def reloads(body: Body) -> Iterator[Reload]:
    for stretch in stretches(body):
        if any(isinstance(at, ir.Put | ir.ArrayStore | ir.NewArray) for at in stretch):
            yield from _reloads(body, [at for at in stretch if at.offset < _NAMED_BELOW])


def _reloads(body: Body, stretch: list[ir.Instruction]) -> Iterator[Reload]:
    # The stack may be of any height at the start.
    height = body.routine.max_locals + body.routine.max_stack
    slots: list[_Name] = [f"slot {slot}" for slot in range(height)]
    memos: dict[int, _Memo] = {}
    needed: dict[int, int] = {}
    turns = cycle(range(1, MEMOS + 1))
    for at in stretch:
        if moved(at, slots):
            continue
        operands, result = slots[len(slots) - at.takes :], _name_of(at, slots)
        if isinstance(at, ir.Increment):
            slots[at.local] = result
        elif at.offset in body.calls or at.offset in body.initialising or type(at) is ir.Monitor:
            memos.clear()
        elif (selector := _selector(at, operands)) is None:
            if isinstance(at, ir.NewArray) and at.takes == 1:
                memos[next(turns)] = _Memo(at.offset, result, _ZEROS_FOLLOWED, None)
        elif not at.gives:
            left = ((number, _after_store(memo, selector)) for number, memo in memos.items())
            memos = {number: memo for number, memo in left if memo}
            memos[next(turns)] = _Memo(at.offset, operands[0], selector, operands[-1])
        elif number := next((n for n in memos if _holds(memos[n], operands[0], selector)), 0):
            needed[memos[number].offset] = number
            yield Reload(at.offset, number, dict(needed))
            if _gives_object(at) and (stored := memos[number].value) is not None:
                result = stored
        replace_operands(at, slots, result)


def _name_of(at: ir.Instruction, slots: list[_Name]) -> _Name:
    if isinstance(at, ir.Number) and at.value in _NUMBERS:
        return at.value
    return slots[-1] if isinstance(at, ir.Cast) else f"offset {at.offset}"


def _selector(at: ir.Instruction, operands: list[_Name]) -> FieldSymbol | _Name | None:
    if isinstance(at, ir.FieldAccess) and not at.is_static:
        return at.field
    return operands[1] if isinstance(at, ir.ArrayLoad | ir.ArrayStore) else None


def _gives_object(at: ir.Instruction) -> bool:
    """A number may have been cut to fit, so it does not keep its name."""
    if isinstance(at, ir.Get):
        return depth_of(at.field.type) is not Type.VALUE
    return isinstance(at, ir.ArrayLoad) and at.element is None


def _holds(memo: _Memo, holder: _Name, selector: FieldSymbol | _Name) -> bool:
    if memo.holder != holder:
        return False
    if isinstance(memo.selector, frozenset):
        return selector in memo.selector
    if isinstance(memo.selector, FieldSymbol):
        return isinstance(selector, FieldSymbol) and memo.selector.number == selector.number
    return memo.selector == selector


def _after_store(memo: _Memo, written: FieldSymbol | _Name) -> _Memo | None:
    """Any two objects may be the same, so only the field's name or the index tells them apart."""
    kept = memo.selector
    if isinstance(kept, FieldSymbol) and isinstance(written, FieldSymbol):
        return None if kept.key[0] == written.key[0] else memo
    if isinstance(kept, FieldSymbol) or isinstance(written, FieldSymbol):
        return memo
    if not isinstance(written, int):
        return None
    if isinstance(kept, frozenset):
        return memo._replace(selector=kept - {written})
    return memo if isinstance(kept, int) and kept != written else None
