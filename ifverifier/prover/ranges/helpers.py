"""Rule [mark]: the methods whose array parameters are marked by their callers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from ifverifier.analyses.ranges.format import Flag
from ifverifier.program import ir
from ifverifier.prover.link.body import Body
from ifverifier.prover.ranges.model import Event, Method, Value
from ifverifier.prover.ranges.numbers import Numbers
from ifverifier.prover.ranges.places import APDU_BUFFER, Places


def helpers_of(numbers: Numbers, twins: Mapping[Body, Body]) -> set[Body]:
    """Methods that only compute, for several callers, each with arrays of its own. One that has a
    release needs marks of its own, to show what it releases."""
    return set(_shared(numbers, (e for e in numbers.scope.order if not _has_release(twins[e]))))


def lent_the_buffer(places: Places, helpers: set[Body]) -> frozenset[Method]:
    """The methods in whose place a caller can mark the APDU buffer: helpers, and those that a call
    gives it twice, where one operand may hide what the other writes. They must hand it on only to
    each other."""
    numbers, scope = places.numbers, places.numbers.scope
    chosen, lent = set(helpers), set[Method]()

    def is_buffer(event: Event, value: Value | None) -> bool:
        return bool(value and places.of(event.method, value.reference) & APDU_BUFFER)

    def count(event: Event) -> int:
        return sum(is_buffer(event, each) for each in event.operands)

    for body in (each for each in _shared(numbers, scope.order) if each not in helpers):
        if body in chosen or any(count(each) > 1 for each in numbers.calls_of(body)):
            chosen.update((body, *scope.called_by(body)))
    for method in (numbers.methods[each] for each in scope.order if each in chosen):
        uses = list(filter(count, method.events.values()))
        is_kept = any(
            type(e.at) in (ir.Put, ir.Return) or e.inner not in (None, *lent) for e in uses
        )
        is_got = any(is_buffer(each, each.result) for each in method.events.values())
        if uses and not (is_kept or is_got):
            lent.add(method)
    return frozenset(lent)


def _has_release(body: Body) -> bool:
    return body.released or any(each.link and each.link.released for each in body.calls.values())


def _shared(numbers: Numbers, bodies: Iterable[Body]) -> Iterator[Body]:
    """Of those that send nothing, the ones with several callers, and all below. Callers first."""
    scope, plain = numbers.scope, set[Body]()
    for body in bodies:
        if not scope.flags[body] & Flag.SENDS and plain.issuperset(scope.called_by(body)):
            plain.add(body)
    shared = {body for body in plain if len(numbers.calls_of(body)) > 1}
    for body in reversed(scope.order):
        if body in shared and body not in scope.open:
            shared.update(scope.called_by(body))
            yield body
