"""Which values of the flow analysis may be secret, in some call of their method."""

from __future__ import annotations

from collections.abc import Mapping

from ifverifier.analyses.flow import nodes
from ifverifier.analyses.flow.lattice import Level
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.analyses.flow.rules.transfer import FlowRules
from ifverifier.prover.link.body import Body


class Heat:
    """It leaves out the methods that run only under a release, since nothing in them leaks."""

    def __init__(self, flows: Flows, walked: Mapping[Body, FlowRules]) -> None:
        self._walked = walked
        self._counts = nodes.EXPLICIT if flows.program.rules.level is Level.EXPLICIT else nodes.DATA
        self._hot: dict[Body, int] = {}
        """The bits of a value that make it secret."""
        self._under_secret: set[Body] = set()
        pending = [each.provider for each in flows.judge.judged()]
        self._pending = {each: None for each in pending if isinstance(each, Body)}
        for body in list(self._pending):
            self._warm(body, 0, False)
        while self._pending:
            body = next(iter(self._pending))
            del self._pending[body]
            if body in self._hot:
                self._pass_on(body)

    def has(self, body: Body) -> bool:
        return body in self._hot

    def is_hot(self, body: Body, value: int) -> bool:
        return body in self._under_secret or bool(value & self._hot[body] & self._counts)

    def is_value(self, body: Body, value: int) -> bool:
        """Whether it may be a secret itself, and not only depend on one."""
        return bool(value & self._hot[body] & nodes.EXPLICIT)

    def written(self, body: Body, offset: int, slot: int) -> int | None:
        """What an instruction writes to an operand's cells, if it writes any."""
        watched = self._walked[body].watched
        if offset not in watched.calls:
            return watched.stores.get(offset) if not slot else None
        application, context = watched.calls[offset]
        cells = nodes.public_node(slot)
        return context | application.evaluate(cells) if cells in application.plan.rows else None

    def given(self, body: Body, offset: int, node: int) -> int:
        """The secret bits that a call may find in a node of its callee. What decides that the call
        is made does not count, since no release covers that."""
        if not self.has(body):
            return 0
        application, context = self._walked[body].watched.calls[offset]
        own = application.source(node) & ~(context & ~nodes.EXPLICIT)
        return own & self._hot[body] & self._counts

    def is_public_place(self, body: Body, offset: int, slot: int) -> bool:
        """Whether the flow analysis may take the operand for one."""
        rules = self._walked[body]
        if offset not in rules.watched.calls:
            return True
        reached = (
            rules.watched.calls[offset][0].expand(nodes.public_node(slot)) & rules.heap.pointers
        )
        return any(
            not nodes.is_secret(node) or node >= rules.heap.first_private
            for node, _ in nodes.entries(reached)
        )

    def is_called_in_secret(self, body: Body, offset: int) -> bool:
        application, context = self._walked[body].watched.calls[offset]
        return self.is_hot(body, context | application.argument(0))

    def secret_faults(self, body: Body) -> list[int]:
        faults = self._walked[body].watched.faults
        return [offset for offset, cause in faults.items() if self.is_hot(body, cause)]

    def _warm(self, body: Body, bits: int, is_under_secret: bool) -> None:
        if body.released or body not in self._walked:
            return
        heap = self._walked[body].heap
        families = nodes.span(nodes.FIRST_FAMILY, heap.first_private) if heap.families else 0
        bits |= self._hot.get(body, nodes.secret_bits(body.method.arity) | families)
        is_under_secret &= self._counts == nodes.DATA
        if bits != self._hot.get(body) or (is_under_secret and body not in self._under_secret):
            self._hot[body], self._pending[body] = bits, None
            self._under_secret |= {body} if is_under_secret else set()

    def _pass_on(self, body: Body) -> None:
        for offset, (application, context) in self._walked[body].watched.calls.items():
            link = body.calls[offset].link
            assert link is not None
            callees = [
                e for e in link.implementations if isinstance(e.provider, Body) and not e.released
            ]
            bits = 0
            for position in range(len(application.arguments)) if callees else ():
                for node in (nodes.value_node(position), nodes.public_node(position)):
                    value = application.source(node) & self._hot[body] & self._counts
                    bits |= nodes.explicit(node) * bool(value)
            for each in callees:
                assert isinstance(each.provider, Body)
                self._warm(each.provider, bits, self.is_hot(body, context))
