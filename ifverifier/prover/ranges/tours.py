"""Walks a whole program, callees first. Choosing the marks takes many tours, so a method is walked
again only if something that it depends on has changed."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from ifverifier.analyses.ranges.items import DEFAULT
from ifverifier.prover.link.body import Body
from ifverifier.prover.ranges.buffers import Buffers, Found
from ifverifier.prover.ranges.states import Site
from ifverifier.prover.ranges.touches import Summary
from ifverifier.prover.ranges.walks import Walk

_MOST_KEPT = 64
"""Walks of one method. A second choice of marks mostly goes the way of the first."""


class _Walked(NamedTuple):
    walk: Walk
    found: Found
    given: tuple[object, ...]
    colours: tuple[int, int]


class Tours:
    """Under one choice of colours."""

    def __init__(self, models: Mapping[Body, Walk] | None = None) -> None:
        self._models = models or {}
        self._walked: dict[Body, _Walked] = {}
        self._earlier: dict[Body, list[_Walked]] = {}

    def walks(self) -> dict[Body, Walk]:
        """Of the last tour."""
        return {body: each.walk for body, each in self._walked.items()}

    def run(self, buffers: Buffers) -> Found:
        scope, found = buffers.numbers.scope, Found()
        for body in scope.recursive:
            here = frozenset({Site(body, 0, None)})
            buffers.summaries[body] = Summary({DEFAULT.reads: here}, {DEFAULT.writes: None})
        for body in scope.order:
            self._walked[body] = walked = self._walk(buffers, body)
            buffers.summaries.setdefault(body, walked.walk.summary)
            found.add(walked.found)
        return found

    def _walk(self, buffers: Buffers, body: Body) -> _Walked:
        earlier, given = self._earlier.setdefault(body, []), _given(buffers, body)
        for old in reversed(earlier):
            if old.colours == _colours(buffers, old.walk) and old.given == given:
                return old
        walk = Walk(buffers, buffers.numbers.methods[body], self._models.get(body))
        earlier.append(_Walked(walk, buffers.found, given, _colours(buffers, walk)))
        del earlier[:-_MOST_KEPT]
        return earlier[-1]


def _given(buffers: Buffers, body: Body) -> tuple[object, ...]:
    called = buffers.numbers.scope.called_by(body)
    callees = [(buffers.summaries[each], each in buffers.helpers) for each in called]
    return buffers.marks.get(body), bool(buffers.active), callees


def _colours(buffers: Buffers, walk: Walk) -> tuple[int, int]:
    return buffers.hidden & walk.consulted, buffers.shown & walk.consulted
