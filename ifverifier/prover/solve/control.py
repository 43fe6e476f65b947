"""Control flow: where exceptions go, where each branch's region ends, and which locals are live."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ifverifier.analyses.flow.section.model import EXIT
from ifverifier.images.opcodes import Rule
from ifverifier.prover.link.body import Body, Handler
from ifverifier.prover.link.constants import Call

Exits = tuple[bool, bool, bool]
"""Whether an instruction may complete, throw and fault."""

_BEFORE = -2
_STOPS = {Rule.GOTO, Rule.SWITCH, Rule.RETURN, Rule.THROW}
_JUMPS = {Rule.GOTO, Rule.SWITCH, Rule.BRANCH}
_FAULTS = {Rule.DIVIDE, Rule.LENGTH, Rule.ARRAY_LOAD, Rule.ARRAY_STORE}
_FAULTS |= {Rule.RETURN, Rule.NEW_ARRAY, Rule.CAST, Rule.MONITOR}
_PLAIN = {Rule.COMPUTE, Rule.LOAD, Rule.STORE, Rule.INCREMENT, Rule.DUPLICATE, Rule.SWAP}


class Route(NamedTuple):
    handlers: list[tuple[int, bool, bool]]
    """Each one's offset, and whether it may get what is thrown, and a fault."""
    throws: bool
    faults: bool
    """Whether each may leave the method."""


def route(
    covering: Iterable[Handler],
    throws: bool,
    faults: bool,
    links: bool,
    exact: tuple[int, str] | None,
) -> Route:
    handlers = []
    for _, _, target, catches_errors, catches_faults, stops_faults, stops_all, name in covering:
        if throws or (catches_faults and faults) or (catches_errors and links):
            handlers.append((target, throws, faults and catches_faults))
        faults &= not stops_faults
        if stops_all:
            throws = links = False
        if exact and name == exact[1]:
            throws = False
    return Route(handlers, throws, faults)


def covering(body: Body, offset: int) -> list[Handler]:
    return [each for each in body.handlers if each.start <= offset < each.end]


def _graph(body: Body, exits: dict[int, Exits]) -> tuple[dict[int, list[int]], dict[int, int]]:
    """The successors of each block, by its first offset; and the block that each branch ends."""
    successors: dict[int, list[int]] = {}
    ended: dict[int, int] = {}
    block: int | None = None
    falling: list[int] | None = None
    for rule, offset, first, second in body.operations:
        if block is not None and offset in body.targets:
            successors[block], block = [offset], None
        if block is None:
            block = offset
            if falling is not None:
                falling.append(offset)
        falling = None
        if rule in _PLAIN:
            continue
        completes, throws, faults = rule not in _STOPS, rule == Rule.THROW, rule in _FAULTS
        if rule == Rule.INVOKE:
            completes, throws, faults = exits[offset]
            faults |= first.has_receiver and not first.constructs and offset not in body.on_this
        elif rule in (Rule.GET, Rule.PUT):
            throws, faults = first.initialises, not first.is_static and offset not in body.on_this
        elif rule == Rule.NEW:
            throws = first
        others = list(second) if rule in _JUMPS else []
        if body.handlers and (throws or faults):
            handlers, throws, _ = route(
                covering(body, offset), throws, faults, False, body.throws.get(offset)
            )
            others += (target for target, _, _ in handlers)
        if throws or rule == Rule.RETURN:
            others.append(EXIT)
        if others or not completes:
            successors[block], ended[offset], block = others, block, None
            falling = others if completes else None
    if block is not None:
        successors[block] = []
    return successors, ended


def _reaching_exit(successors: dict[int, list[int]]) -> list[int]:
    """In post-order, walking backwards from the exit."""
    predecessors: dict[int, list[int]] = {block: [] for block in (*successors, EXIT)}
    for block, following in successors.items():
        for each in following or [EXIT]:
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


def _post_order(successors: dict[int, list[int]]) -> list[int]:
    """A loop with no exit is given one, from a block of its own that comes just before its head."""
    while len(order := _reaching_exit(successors)) <= len(successors):
        head = min(successors[max(successors.keys() - order)])
        for following in successors.values():
            following[:] = (_BEFORE - head if each == head else each for each in following)
        successors[_BEFORE - head] = [head, EXIT]
    return order


def region_ends(
    body: Body, exits_of: Callable[[Call], Exits]
) -> tuple[dict[int, int], dict[int, int]]:
    """The immediate post-dominator of each branch, and for each of those a rank that is the higher
    the further out it lies. Uses the algorithm of Cooper, Harvey and Kennedy."""
    if not body.targets:
        return {}, {EXIT: 0}
    exits = {offset: exits_of(call) for offset, call in body.calls.items()}
    if body.region_ends is None or body.region_ends[0] != exits:
        successors, ended = _graph(body, exits)
        order = _post_order(successors)
        rank = {block: position for position, block in enumerate(order)}
        parent, changed = {EXIT: EXIT}, True
        while changed:
            changed = False
            for block in reversed(order[:-1]):
                common, *others = (each for each in successors[block] or [EXIT] if each in parent)
                for other in others:
                    while other != common:
                        if rank[other] < rank[common]:
                            other = parent[other]
                        else:
                            common = parent[common]
                if parent.get(block) != common:
                    parent[block], changed = common, True
        ends = {offset: parent[block] for offset, block in ended.items()}
        ends = {offset: end if end >= EXIT else _BEFORE - end for offset, end in ends.items()}
        # The checker forgets a class, and which slots hold `this`, at a frame. Each end has one.
        for end in set(ends.values()) - body.targets:
            if lost := [use for use, load in body.on_this.items() if load < end <= use]:
                body.on_this = {use: at for use, at in body.on_this.items() if use not in lost}
                return region_ends(body, exits_of)
        for throw, (made, _) in list(body.throws.items()):
            if any(made < end <= throw for end in ends.values()):
                del body.throws[throw]
                return region_ends(body, exits_of)
        body.region_ends = exits, ends, rank
    return body.region_ends[1:]


def live_locals(body: Body, leaders: Iterable[int]) -> dict[int, int]:
    """At each of these offsets, one bit for each local that may be read before it is written."""
    live = dict.fromkeys(leaders, 0)
    changed = True
    while changed:
        changed, now = False, 0
        for rule, offset, first, second in reversed(body.operations):
            if rule == Rule.LOAD or rule == Rule.INCREMENT:
                now |= (3 if second == 2 else 1) << first
            elif rule == Rule.STORE:
                now &= ~((3 if second == 2 else 1) << first)
            elif rule != Rule.COMPUTE:
                if rule in _STOPS:
                    now = 0
                for target in second if rule in _JUMPS else ():
                    now |= live[target]
                for handler in body.handlers:
                    if handler.start <= offset < handler.end:
                        now |= live[handler.target]
            if live.get(offset, now) != now:
                live[offset], changed = now, True
    return live
