"""Facts that hold on every run, and that the checker can follow if the proof asks it to.

The checker follows them only in straight code, and forgets them at each frame. So must these.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ifverifier.program import ir
from ifverifier.program.actions import Operator

_FOLLOWED = 16
"""How many slots of the stack the checker follows `this` through."""
_IN_EXPRESSIONS = {
    *(ir.Compute, ir.Number, ir.Constant, ir.ObjectConstant, ir.Divide, ir.Length, ir.InstanceOf),
    *(ir.Load, ir.ArrayLoad, ir.New, ir.Cast, ir.Get, ir.Invoke, ir.Dynamic),
}


class Made(NamedTuple):
    """An object that has just been made."""

    offset: int
    class_name: str


def exact_throws(routine: ir.Routine) -> dict[int, Made]:
    """Rule [exact-throw]. Each `throw new C(...)` with no jump into it, by its offset. A handler
    for C is then sure to catch it, so the method does not throw."""
    found = {}
    for position, instruction in enumerate(routine.instructions):
        if isinstance(instruction, ir.Throw) and (new := _maker_of_top(routine, position)):
            found[instruction.offset] = Made(new.offset, new.cls.name)
    return found


def _maker_of_top(routine: ir.Routine, position: int) -> ir.New | None:
    above = 0  # The slots that lie on top of the one that is sought.
    while position and routine.instructions[position].offset not in routine.targets:
        position -= 1
        earlier = routine.instructions[position]
        if isinstance(earlier, ir.Duplicate) and earlier.takes == earlier.size:
            takes, gives = 0, earlier.size
        elif type(earlier) in _IN_EXPRESSIONS:
            takes, gives = earlier.takes, earlier.gives
        else:
            break
        if above < gives:
            return earlier if isinstance(earlier, ir.New) else None
        above += takes - gives
    return None


def writes_local_0(routine: ir.Routine) -> bool:
    writers = (ir.Store, ir.Increment)
    return any(isinstance(each, writers) and not each.local for each in routine.instructions)


def uses_of_this(routine: ir.Routine, *, of_new: bool = False) -> dict[int, int]:
    """Rule [this-not-null]. The calls and the uses of fields whose receiver was loaded from local 0
    since the last jump target, each with the offset of that load. They cannot fault on null.
    With `of_new`, the same for receivers that `new` gave."""
    found: dict[int, int] = {}
    heights, targets = {0: 0}, routine.targets
    stack: list[int | None] | None = None  # For a slot that holds `this`, where it was loaded.
    for each in routine.instructions:
        offset = each.offset
        if offset in targets or not offset:
            # A target that nothing has jumped to yet is a handler, or the top of a loop.
            height = len(stack) if stack is not None else heights.get(offset, _FOLLOWED // 2)
            stack = [None] * height
        if stack is None:
            continue
        taken = stack[len(stack) - each.takes :] if each.takes else []
        del stack[len(stack) - len(taken) :]
        if taken and taken[0] is not None and _has_receiver(each):
            found[offset] = taken[0]
        if type(each) is ir.Duplicate:
            stack += taken[-each.size :] + taken
        elif type(each) is ir.Swap:
            stack += taken[::-1]
        else:
            is_origin = type(each) is ir.New if of_new else type(each) is ir.Load and not each.local
            stack += [offset if is_origin else None] * each.gives
        stack[_FOLLOWED:] = [None] * (len(stack) - _FOLLOWED)
        if isinstance(each, ir.Jump):
            heights.update(dict.fromkeys(each.targets, len(stack)))
        if not each.falls_through:
            stack = None
    return found


def _has_receiver(instruction: ir.Instruction) -> bool:
    if isinstance(instruction, ir.Invoke):
        return instruction.dispatch is not Operator.STATIC
    return isinstance(instruction, ir.FieldAccess) and not instruction.is_static


class Agreed(NamedTuple):
    """A constant that every edge into some offset has just put in one slot."""

    slot: int
    """A local, or -1 for the top of the stack."""
    byte: int
    pushed_at: list[int]


def agreed_constants(routine: ir.Routine) -> dict[int, list[Agreed]]:
    """Rule [agreed-constant]. After `if (secret) x = 0; else x = 0;`, x tells nothing."""
    instructions, targets = routine.instructions, routine.targets
    handlers = {each.target for each in routine.handlers}
    edges: dict[int, list[dict[int, ir.Number]]] = {target: [] for target in targets - handlers}
    falls = True
    for position, each in enumerate(instructions):
        if falls and each.offset in edges:
            edges[each.offset].append(_just_set(instructions, position, targets))
        falls = each.falls_through
        for target in each.targets if isinstance(each, ir.Jump) else ():
            is_plain = isinstance(each, ir.Goto) and each.offset not in targets
            slots = _just_set(instructions, position, targets) if is_plain else {}
            edges.get(target, []).append(slots)
    agreed: dict[int, list[Agreed]] = {}
    for target, incoming in edges.items():
        for slot, first in incoming[0].items() if len(incoming) > 1 else ():
            if all(slot in edge and edge[slot].value == first.value for edge in incoming):
                fact = Agreed(slot, first.value & 0xFF, [edge[slot].offset for edge in incoming])
                agreed.setdefault(target, []).append(fact)
    return agreed


def _just_set(
    instructions: Sequence[ir.Instruction], end: int, targets: frozenset[int]
) -> dict[int, ir.Number]:
    """The slots that are filled with small constants just before a position."""
    slots: dict[int, ir.Number] = {}
    if end and (top := _small(instructions[end - 1])):
        return {-1: top}
    while end > 1:
        push, store = _small(instructions[end - 2]), instructions[end - 1]
        if not (push and isinstance(store, ir.Store)) or store.offset in targets:
            break
        slots.setdefault(store.local, push)
        end = 0 if push.offset in targets else end - 2
    return slots


def _small(instruction: ir.Instruction) -> ir.Number | None:
    """The checker follows 0 to 5 if the opcode implies them, and a number spelt in one byte."""
    if not isinstance(instruction, ir.Number) or instruction.width > 1:
        return None
    return instruction if instruction.width or instruction.value >= 0 else None
