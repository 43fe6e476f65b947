"""Which instructions may run in one command, and in what order."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import dropwhile

from ifverifier.program import ir
from ifverifier.prover.ranges.closure import closure
from ifverifier.prover.ranges.material.deeds import Deeds
from ifverifier.prover.ranges.material.origins import Origins
from ifverifier.prover.ranges.model import Block, Edge, Event, Method
from ifverifier.prover.ranges.places import APDU_BUFFER

_INS = APDU_BUFFER, 1, 2


def after(deeds: Deeds, events: Collection[Event]) -> set[Event]:
    """At least all that may run after one of these in the same command."""
    holders = closure((each.method for each in events), deeds.callers)
    firsts = {*events, *(call for each in holders for call in deeds.calls.get(each, ()))}
    found = set[Event]().union(*(_onwards(each, firsts) for each in holders))
    called = closure((m for each in found for m in deeds.runs.get(each, ())), deeds.callees)
    return found.union(*(each.events.values() for each in called))


def _onwards(method: Method, firsts: set[Event]) -> set[Event]:
    """Those of them that are in the method, and all that may follow there."""
    targets, found = _targets(method), set[Event]()

    def leave(block: Block, events: list[Event]) -> list[Block]:
        found.update(events)
        edges = (*(edge for each in events for edge in each.edges), block.falls)
        return [targets[each] for each in edges if each in targets]

    tails = ((b, list(dropwhile(lambda e: e not in firsts, b.events))) for b in method.blocks)
    starts = [each for block, tail in tails if tail for each in leave(block, tail)]
    closure(starts, lambda block: leave(block, block.events))
    return found


def _targets(method: Method) -> dict[Edge | None, Block]:
    return {edge: block for block in method.blocks for edge in block.incoming}


def other_arms(deeds: Deeds, origins: Origins, goal: Event) -> set[Edge | Event]:
    """The ways that a command takes only if its INS does not lead to the goal. They are edges, and
    instructions past which it does not go on, such as a branch that it must take."""
    holders = closure([goal.method], deeds.callers)
    goals = {goal, *(call for each in holders for call in deeds.calls.get(each, ()))}

    def tests_ins(jump: Event) -> bool:
        loads = (each for value in jump.operands for each in origins.recent(jump.method, value))
        read = [cells for each in loads for cells in deeds.read(each)]
        return bool(read) and all((e.places, e.least, e.end) == _INS for e in read)

    ways = (each for method in holders for each in _turning_away(method, goals))
    closed = {way for jump, way in ways if tests_ins(jump)}
    return closed.union(*(_behind(method, closed) for method in holders))


def _behind(method: Method, closed: set[Edge | Event]) -> set[Event]:
    """The instructions that no other way leads to."""
    targets, reached = _targets(method), set[Event]()

    def onwards(block: Block) -> Iterator[Block]:
        for event in block.events:
            reached.add(event)
            yield from (targets[e] for e in event.edges if e in targets and e not in closed)
            if event in closed:
                return
        yield from [targets[block.falls]] if block.falls in targets else ()

    closure(method.blocks[:1], onwards)
    return set(method.events.values()) - reached


def _turning_away(method: Method, goals: set[Event]) -> Iterator[tuple[Event, Edge | Event]]:
    holding = (block for block in method.blocks if not goals.isdisjoint(block.events))
    leading = closure(holding, lambda block: (each.source for each in block.incoming))
    onwards = {edge for block in leading for edge in block.incoming}
    for block in method.blocks:
        leads = block.falls in onwards
        for event in reversed(block.events):
            is_taken = not onwards.isdisjoint(event.edges)
            if isinstance(event.at, ir.Branch | ir.Switch) and (leads or is_taken):
                yield from ((event, each) for each in event.edges if each not in onwards)
                yield from [(event, event)] * (not leads)
            leads = leads or is_taken or event in goals
