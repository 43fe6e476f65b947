"""Facts that hold on every run, and that the checker can follow if the proof asks it to."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ifverifier.images.opcodes import Rule

if TYPE_CHECKING:
    from ifverifier.prover.link.body import Operation

_FOLLOWED = 16


def _stack_effect(operation: Operation) -> tuple[int, int] | None:
    """The slots that it takes and gives, if it is one that an expression can hold."""
    rule, _, first, second = operation
    match rule:
        case Rule.COMPUTE | Rule.DIVIDE | Rule.LENGTH | Rule.TEST | Rule.CONSTANT:
            return first, second
        case Rule.LOAD:
            return 0, second
        case Rule.ARRAY_LOAD:
            return 2, first
        case Rule.NEW:
            return 0, 1
        case Rule.CAST:
            return 1, 1
        case Rule.GET:
            return int(not first.is_static), first.size
        case Rule.INVOKE:
            return first.size, first.result_size
        case Rule.DUPLICATE if not second:
            return 0, first
    return None


def exact_throws(operations: list[Operation], targets: set[int]) -> dict[int, tuple[int, str]]:
    """For each `throw new C(...)` with no jump into it: the offset of its `new`, and C."""
    found = {}
    for position, (rule, offset, _, _) in enumerate(operations):
        above = 0
        while rule == Rule.THROW and position and operations[position][1] not in targets:
            position -= 1
            earlier = operations[position]
            effect = _stack_effect(earlier)
            if effect is None or above < effect[1]:
                if earlier[0] == Rule.NEW:
                    found[offset] = earlier[1], earlier[3]
                break
            above += effect[0] - effect[1]
    return found


def uses_of_this(operations: list[Operation], targets: set[int]) -> dict[int, int]:
    """The calls and the uses of fields whose receiver was loaded from local 0 since the last jump
    target, each with the offset of that load. Only the stack's first 16 slots are followed."""
    found: dict[int, int] = {}
    heights = {0: 0}
    stack: list[int | None] | None = None
    for operation in operations:
        rule, offset, first, second = operation
        if offset in targets or not offset:
            # A target that nothing has jumped to yet is a handler, or the top of a loop.
            height = len(stack) if stack is not None else heights.get(offset, _FOLLOWED // 2)
            stack = [None] * height
        if stack is None:
            continue
        takes, gives = _slots(operation)
        taken = stack[len(stack) - takes :] if takes else []
        del stack[len(stack) - len(taken) :]
        has_receiver = rule == Rule.INVOKE and first.has_receiver
        has_receiver |= rule in (Rule.GET, Rule.PUT) and not first.is_static
        if has_receiver and taken and taken[0] is not None:
            found[offset] = taken[0]
        if rule == Rule.DUPLICATE:
            stack += taken[-first:] + taken
        elif rule == Rule.SWAP:
            stack += taken[::-1]
        else:
            stack += [offset if rule == Rule.LOAD and not first else None] * gives
        stack[_FOLLOWED:] = [None] * (len(stack) - _FOLLOWED)
        if rule in (Rule.BRANCH, Rule.GOTO, Rule.SWITCH):
            heights.update(dict.fromkeys(second, len(stack)))
        if rule in (Rule.GOTO, Rule.SWITCH, Rule.RETURN, Rule.THROW):
            stack = None
    return found


def _slots(operation: Operation) -> tuple[int, int]:
    """The stack slots that any instruction takes and gives. A dup or a swap takes all it moves."""
    rule, _, first, second = operation
    match rule:
        case Rule.DUPLICATE:
            return first + second, 2 * first + second
        case Rule.STORE:
            return second, 0
        case Rule.ARRAY_STORE:
            return 2 + first, 0
        case Rule.PUT:
            return first.size + (not first.is_static), 0
        case Rule.NEW_ARRAY:
            return first, 1
        case Rule.SWAP:
            return 2, 2
        case Rule.BRANCH | Rule.GOTO | Rule.SWITCH | Rule.RETURN | Rule.THROW | Rule.MONITOR:
            return first, 0
    return _stack_effect(operation) or (0, 0)


class Agreed(NamedTuple):
    """A constant that every edge into some offset has just put in one slot."""

    slot: int
    """A local, or -1 for the top of the stack."""
    byte: int
    pushed_at: list[int]


def _just_set(
    operations: list[Operation], end: int, targets: set[int], pushed: dict[int, int]
) -> dict[int, int]:
    """The slots that are filled with constants just before a position: where each is pushed."""
    slots: dict[int, int] = {}
    if end and operations[end - 1][1] in pushed:
        return {-1: operations[end - 1][1]}
    while end > 1 and operations[end - 1][0] == Rule.STORE and operations[end - 2][1] in pushed:
        (_, push, _, _), (_, store, local, _) = operations[end - 2 : end]
        if store in targets:
            break
        slots.setdefault(local, push)
        end = 0 if push in targets else end - 2
    return slots


def agreed_constants(
    operations: list[Operation], targets: set[int], pushed: dict[int, int], others: set[int]
) -> dict[int, list[Agreed]]:
    """`pushed` has the byte that each small constant is, and `others` the handlers' offsets."""
    edges: dict[int, list[dict[int, int]]] = {target: [] for target in targets - others}
    falls = True
    for position, (rule, offset, _, jumps) in enumerate(operations):
        if falls and offset in edges:
            edges[offset].append(_just_set(operations, position, targets, pushed))
        falls = rule not in (Rule.GOTO, Rule.SWITCH, Rule.RETURN, Rule.THROW)
        for target in jumps if rule in (Rule.GOTO, Rule.BRANCH, Rule.SWITCH) else ():
            plain = rule == Rule.GOTO and offset not in targets
            slots = _just_set(operations, position, targets, pushed) if plain else {}
            edges.get(target, []).append(slots)
    agreed: dict[int, list[Agreed]] = {}
    for target, incoming in edges.items():
        for slot, first in incoming[0].items() if len(incoming) > 1 else ():
            if all(slot in each and pushed[each[slot]] == pushed[first] for each in incoming):
                fact = Agreed(slot, pushed[first], [each[slot] for each in incoming])
                agreed.setdefault(target, []).append(fact)
    return agreed
