"""Questions about control flow that need no analysis's facts."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ifverifier.program import ir

EXIT = -1
"""Stands, among offsets, for leaving the method."""

_BEFORE = -2
"""`_BEFORE - head` names the block that is added in front of an endless loop's head."""


class PostDominators(NamedTuple):
    nearest: dict[int, int]
    """For each block, the first block that every path from it to the exit passes; or EXIT."""
    rank: dict[int, int]
    """A block's post-dominators have the higher a rank, the further from it they are."""


def post_dominators(successors: Mapping[int, Iterable[int]]) -> PostDominators:
    """Blocks are named by their offsets, and one with no successor leads to EXIT. This is the
    algorithm of Cooper, Harvey and Kennedy."""
    graph = {block: list(following) or [EXIT] for block, following in successors.items()}
    order = _post_order(graph)
    rank = {block: position for position, block in enumerate(order)}
    parent, changed = {EXIT: EXIT}, True
    while changed:
        changed = False
        for block in reversed(order[:-1]):
            common, *others = (each for each in graph[block] if each in parent)
            for other in others:
                while other != common:
                    if rank[other] < rank[common]:
                        other = parent[other]
                    else:
                        common = parent[common]
            if parent.get(block) != common:
                parent[block], changed = common, True
    nearest = {block: parent[block] for block in successors}
    return PostDominators({b: p if p >= EXIT else _BEFORE - p for b, p in nearest.items()}, rank)


def _post_order(graph: dict[int, list[int]]) -> list[int]:
    """An endless loop has no path to the exit, and so no post-dominator. It is given such a path,
    from a new block just before its head, so that a branch inside it still ends."""
    while len(order := _reaching_exit(graph)) <= len(graph):
        head = min(graph[max(graph.keys() - order)])
        for following in graph.values():
            following[:] = (_BEFORE - head if each == head else each for each in following)
        graph[_BEFORE - head] = [head, EXIT]
    return order


def _reaching_exit(graph: dict[int, list[int]]) -> list[int]:
    """In post-order, walking backwards from the exit."""
    predecessors: dict[int, list[int]] = {block: [] for block in (*graph, EXIT)}
    for block, following in graph.items():
        for each in following:
            predecessors[each].append(block)
    order, seen, stack = [], {EXIT}, [(EXIT, iter(predecessors[EXIT]))]
    while stack:
        for block in stack[-1][1]:
            if block not in seen:
                seen.add(block)
                stack.append((block, iter(predecessors[block])))
                break
        else:
            order.append(stack.pop()[0])
    return order


def live_locals(routine: ir.Routine, offsets: Iterable[int]) -> dict[int, int]:
    """At each offset, one bit for each local that may be read before it is written. The offsets
    must include the routine's targets."""
    live = dict.fromkeys(offsets, 0)
    changed = True
    while changed:
        changed, now = False, 0
        for each in reversed(routine.instructions):
            if type(each) is ir.Load:
                now |= (1 << each.gives) - 1 << each.local
            elif type(each) is ir.Store:
                now &= ~((1 << each.takes) - 1 << each.local)
            elif type(each) is ir.Increment:
                now |= 1 << each.local
            elif type(each) not in ir.PURE:
                if not each.falls_through:
                    now = 1 << each.local if type(each) is ir.Resume else 0
                for target in each.targets if isinstance(each, ir.Jump) else ():
                    now |= live[target]
                for handler in routine.handlers:
                    if handler.start <= each.offset < handler.end:
                        now |= live[handler.target]
            if live.get(each.offset, now) != now:
                live[each.offset], changed = now, True
    return live
