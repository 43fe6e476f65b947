"""Holds a release with `of` to the cells that it names."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ifverifier.analyses.ranges.format import Flag, Says
from ifverifier.analyses.ranges.items import Item
from ifverifier.analyses.ranges.terms import Term
from ifverifier.policy import Release
from ifverifier.policy.rules import Slice
from ifverifier.policy.statements import MAX_CELLS
from ifverifier.program import ir
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.program import Program
from ifverifier.prover.link.sites import released_calls
from ifverifier.prover.ranges.model import Event
from ifverifier.prover.ranges.numbers import Numbers


class Stray(NamedTuple):
    """A call that is not shown to read only its release's cells."""

    release: Release
    body: Body
    offset: int
    read: Slice | None


def strays(program: Program, numbers: Numbers | None) -> Iterator[Stray]:
    for body in program.bodies:
        method = numbers.methods.get(body) if numbers else None
        for release, offset in released_calls(body, program.roles):
            event = method.events.get(offset) if method else None
            read = read_by(event) if event and release.of else None
            if release.of and not (read and release.of.holds(read)):
                yield Stray(release, body, offset, read)


def read_by(call: Event) -> Slice | None:
    """If it is a platform call that reads one array, which comes straight from a field."""
    signature = call.signature
    if not (signature and signature.flags & Flag.CONTRACT) or signature.reads:
        return None
    has_receiver = call.method.body.calls[call.offset].has_receiver
    reads = [each for each in signature.saying(Says.READ) if each.symbol >> 2 or not has_receiver]
    if len(reads) != 1 or (array := call.subject(reads[0].symbol)) is None:
        return None
    gets = (each for each in call.method.events.values() if type(each.at) is ir.Get)
    field = next((e.field for e in gets if e.result and e.result.reference == array), None)
    return Slice(field.cls.name, field.key[0], _cells(call, reads[0])) if field else None


def reads_fixed_cells(call: Event) -> bool:
    reads = call.signature.saying(Says.READ) if call.signature else []
    terms = (term for each in reads for term in call.span(each)[1:])
    return all(each is not None and not each.linear for each in terms)


def _cells(call: Event, read: Item) -> tuple[int, int] | None:
    array, low, high = call.span(read)
    if array is None or low is None:
        return None
    first = max(call.started.least(low), 0)
    end = min(map(call.started.greatest, filter(None, (high, Term.of(array)))))
    return (first, end) if first < end <= MAX_CELLS else None
