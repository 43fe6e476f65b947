"""Which calls each command reaches, and which conditions have been seen to hold by then."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ifverifier.analyses.access.breaches import Site
from ifverifier.program.hierarchy import Member
from ifverifier.prover.access.conditions import Conditions
from ifverifier.prover.access.sensitive import Use
from ifverifier.prover.commands.dispatch import Context, Dispatch, is_process, providers_of
from ifverifier.prover.commands.naming import is_dispatched
from ifverifier.prover.commands.values import EVERY_COMMAND
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.graph import Implementation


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
        for offset, arguments in visit.arguments.items():
            commands, link = arriving & visit.reached[offset], body.calls[offset].link
            held = conditions.at(body, offset, node.held)
            if not commands or link is None or held is None:
                continue
            way = (*before, Site(body.method, offset))
            yield Reach(Use(link, arguments), commands, node.handler, held, way)
            for callee in visit.callees[offset]:
                inner = node._replace(context=callee, held=held)
                if is_process(entry.method) and not node.is_chosen:
                    if is_dispatched(commands) or not before:
                        inner = _Node(callee, held, callee.body.method, is_dispatched(commands))
                pending.append((inner, commands, way))
            for override in _called_back(dispatch, body, link.implementations):
                pending.append((node._replace(context=Context(override), held=0), commands, way))


def _called_back(
    dispatch: Dispatch, body: Body, called: Sequence[Implementation]
) -> Iterator[Body]:
    for provider, *_ in called:
        for group in range(provider.callbacks.bit_length()):
            if provider.callbacks >> group & 1:
                overrides = providers_of(dispatch.program.linker.callback(group, body.domain))
                yield from (each for each in overrides if isinstance(each, Body))
