"""Which calls each command reaches, and which conditions have been seen to hold by then."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ifverifier.analyses.access.breaches import Site
from ifverifier.program.hierarchy import Member
from ifverifier.prover.access.conditions import Conditions
from ifverifier.prover.access.sensitive import Use
from ifverifier.prover.commands.dispatch import Context, Dispatch, is_process
from ifverifier.prover.commands.naming import is_dispatched
from ifverifier.prover.commands.values import EVERY_COMMAND
from ifverifier.prover.link.body import Body


class Reach(NamedTuple):
    """A call, as some commands of one entry come to it."""

    use: Use
    commands: int
    handler: Member | None
    held: int
    """One bit for each of `Conditions.names`."""
    way: tuple[Site, ...]
    """One way from the entry, with the call last."""


class _Node(NamedTuple):
    """A method is walked again for each of these, so that no command takes credit for a test
    that only another one makes."""

    context: Context
    held: int
    handler: Member | None = None
    """The method that the dispatch chose, or until then the one that `process` called."""
    is_chosen: bool = False


def reaches(dispatch: Dispatch, conditions: Conditions, entries: Sequence[Body]) -> list[Reach]:
    return [each for entry in entries for each in _from_entry(dispatch, conditions, entry)]


def _from_entry(dispatch: Dispatch, conditions: Conditions, entry: Body) -> Iterator[Reach]:
    first = _Node(dispatch.start(entry), 0)
    seen: dict[_Node, int] = {}
    pending: deque[tuple[_Node, int, tuple[Site, ...]]] = deque([(first, EVERY_COMMAND, ())])
    while pending:
        node, arriving, before = pending.popleft()
        arriving &= ~seen.get(node, 0)
        if not arriving:
            continue
        seen[node] = seen.get(node, 0) | arriving
        body, visit = node.context.body, dispatch.visit(node.context)
        chooses = is_process(entry.method) and not node.is_chosen
        # A handler may test that INS is its own. Only a dispatch sends commands different ways.
        dispatches = sum(map(is_dispatched, set(visit.reached.values()))) > 1
        for offset, arguments in visit.arguments.items():
            commands, link = arriving & visit.reached[offset], body.calls[offset].link
            held = conditions.at(body, offset, node.held)
            if not commands or link is None or held is None:
                continue
            way = (*before, Site(body.method, offset))
            yield Reach(Use(link, arguments, body.method), commands, node.handler, held, way)
            for callee in visit.callees[offset]:
                inner = node._replace(context=callee, held=held)
                if chooses:
                    is_chosen = is_dispatched(commands)
                    is_handler = not before or (is_chosen and dispatches)
                    handler = callee.body.method if is_handler else node.handler
                    inner = _Node(callee, held, handler, is_chosen)
                pending.append((inner, commands, way))
