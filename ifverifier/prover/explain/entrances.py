"""How a method is reached: by which calls from an entry, and by which commands."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, cached_property

from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.prover.commands.dispatch import Dispatch, is_process, providers_of
from ifverifier.prover.commands.naming import names_of
from ifverifier.prover.commands.routes import Arrival, arrivals
from ifverifier.prover.explain.wording import place_of
from ifverifier.prover.findings import Step
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.graph import Link, Provider

Call = tuple[Body, int, Body]
"""The caller, the call's offset, and the callee."""


class Entrances:
    def __init__(self, flows: Flows) -> None:
        self._flows = flows
        self._arrivals = cache(self._arrivals_from)

    @cached_property
    def dispatch(self) -> Dispatch:
        return Dispatch(self._flows.program)

    def calls_to(self, body: Body) -> list[Call]:
        """The fewest. The body may be that of another attempt, which linked the classes anew."""
        method = body.method.owner.name, body.method.key
        at = next((b for b in self._callers if (b.method.owner.name, b.method.key) == method), None)
        calls = []
        while at and (call := self._callers[at]):
            calls.append(call)
            at = call[0]
        return calls[::-1]

    def commands_at(self, calls: Sequence[Call], body: Body, offset: int) -> tuple[str, ...]:
        """All that reach an instruction from the entry at which `calls` start."""
        entry, commands = calls[0][0] if calls else body, 0
        for each in self._arrivals(entry).get(body, ()) if is_process(entry.method) else ():
            commands |= each.commands & each.visit.reached.get(offset, 0)
        return names_of(entry.method, commands)

    def _arrivals_from(self, entry: Body) -> dict[Body, list[Arrival]]:
        found: dict[Body, list[Arrival]] = {}
        for each in arrivals(self.dispatch, entry, 0, lambda *_: 0):
            found.setdefault(each.body, []).append(each)
        return found

    @cached_property
    def _callers(self) -> dict[Body, Call | None]:
        """For each method, the last call on a shortest way from an entry."""
        pending = [body for entry in self._flows.judge.judged() for body in _bodies(entry.provider)]
        callers: dict[Body, Call | None] = dict.fromkeys(pending)
        for body in pending:
            for offset, call in body.calls.items():
                for callee in _bodies(call.link) if call.link else ():
                    if callee not in callers:
                        callers[callee] = body, offset, callee
                        pending.append(callee)
        return callers


def steps_of(calls: Sequence[Call]) -> list[Step]:
    return [Step(place_of(body, at), f"calls {callee.method}") for body, at, callee in calls]


def _bodies(provider: Provider) -> list[Body]:
    found = providers_of(provider) if isinstance(provider, Link) else [provider]
    return [each for each in found if isinstance(each, Body)]
