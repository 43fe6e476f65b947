"""The ways by which commands come to each method, and the conditions that hold by then."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ifverifier.analyses.access.breaches import Site
from ifverifier.program.hierarchy import Member
from ifverifier.prover.commands.dispatch import Context, Dispatch, Visit, is_process
from ifverifier.prover.commands.naming import is_dispatched
from ifverifier.prover.commands.values import EVERY_COMMAND
from ifverifier.prover.link.body import Body

HeldAt = Callable[[Body, int, int], int | None]
"""The conditions that hold at an offset, given those that did when the method began. None if the
offset cannot be reached."""


class Arrival(NamedTuple):
    """Some commands of one entry come to the start of a method."""

    body: Body
    visit: Visit
    commands: int
    held: int
    handler: Member | None
    calls: tuple[Site, ...]
    """From the entry on."""


class _Node(NamedTuple):
    """A method is arrived at once for each of these, so that no command takes credit for a test
    that only another one makes."""

    context: Context
    held: int
    handler: Member | None = None
    """The method that the dispatch chose, or until then the one that `process` called."""
    is_chosen: bool = False


def arrivals(dispatch: Dispatch, entry: Body, start: int, held_at: HeldAt) -> Iterator[Arrival]:
    """Shortest ways first. Overrides that the platform calls back are not followed."""
    seen: dict[_Node, int] = {}
    pending = deque([(_Node(dispatch.start(entry), start), EVERY_COMMAND, tuple[Site, ...]())])
    while pending:
        node, arriving, calls = pending.popleft()
        arriving &= ~seen.get(node, 0)
        if not arriving:
            continue
        seen[node] = seen.get(node, 0) | arriving
        body, visit = node.context.body, dispatch.visit(node.context)
        yield Arrival(body, visit, arriving, node.held, node.handler, calls)
        chooses = is_process(entry.method) and not node.is_chosen
        # A handler may test that INS is its own. Only a dispatch sends commands different ways.
        dispatches = chooses and sum(map(is_dispatched, set(visit.reached.values()))) > 1
        for offset, callees in visit.callees.items():
            commands, held = arriving & visit.reached[offset], held_at(body, offset, node.held)
            if held is None:
                continue
            is_chosen = node.is_chosen or is_dispatched(commands)
            names_handler = chooses and (not calls or (is_chosen and dispatches))
            for callee in callees:
                handler = callee.body.method if names_handler else node.handler
                way = (*calls, Site(body.method, offset))
                pending.append((_Node(callee, held, handler, is_chosen), commands, way))
