"""Finds the exact facts of a method, and writes those that its proof relies on as claims."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ifverifier.analyses.exact.callees import exact_link, has_one_callee
from ifverifier.analyses.exact.classes import OR_NULL, Classes
from ifverifier.analyses.exact.section import Claim
from ifverifier.analyses.exact.stores import reloads
from ifverifier.certificate.format import MAX_LOCAL_ASSUMPTIONS, Exact
from ifverifier.program import ir
from ifverifier.program.refusal import Unresolved
from ifverifier.program.symbols import CallSite, Key
from ifverifier.prover.link.body import Body
from ifverifier.prover.link.program import Program

Known = dict[tuple[Exact, int], int]
"""What a method's proof relies on: for a kind of claim and an offset, the claim's value."""


class Fact(NamedTuple):
    """It is the same however often the program is linked."""

    cls: str
    method: Key
    kind: Exact
    offset: int
    value: int = 1


def facts_of(program: Program, body: Body) -> list[Fact]:
    """A CAP file has no place for them."""
    if program.hierarchy.by_words:
        return []
    try:
        found = list(_of_receivers(program, body))
        found += ((Exact.RELOAD, each.offset, each.memo) for each in reloads(body))
    except (Unresolved, IndexError):  # Ill-formed code is for the flow analysis to refuse.
        return []
    return [Fact(body.method.owner.name, body.method.key, *each) for each in found]


def _of_receivers(program: Program, body: Body) -> Iterator[tuple[Exact, int, int]]:
    if not any(isinstance(each, ir.New | ir.Dynamic) for each in body.routine.instructions):
        return
    receivers = Classes(body).receivers
    shared = program.references[body.method.owner].links
    room = MAX_LOCAL_ASSUMPTIONS - len(body.sites) - len(body.released_reads)
    room -= sum(shared.get(symbol) is not link for (symbol, _), link in body.links.items())
    constructors = {offset for offset, call in body.calls.items() if call.constructs}
    used = {cell >> 1 for offset, cell in receivers.items() if offset not in constructors}
    for at in body.routine.instructions:
        cell = receivers.get(at.offset, 0)
        # A constructor's fact matters only if it is given something, and its object is added to.
        matters = at.offset not in constructors or (at.takes > 1 and cell >> 1 in used)
        if cell and not cell & OR_NULL and matters:
            yield Exact.FRESH, at.offset, 1
        is_made = cell > OR_NULL and room > 0
        if is_made and isinstance(at, ir.Invoke) and has_one_callee(program, body, at, cell >> 1):
            yield Exact.RECEIVER, at.offset, cell >> 1
            room -= 1


def rely_on(program: Program, body: Body, facts: Iterable[Fact]) -> Known:
    """Gives each exact call its link, and adds the stores that must be kept."""
    known = {(each.kind, each.offset): each.value for each in facts}
    for at in body.routine.instructions:
        if isinstance(at, ir.Invoke) and (maker := known.get((Exact.RECEIVER, at.offset))):
            body.assume_at(at.offset, exact_link(program, body, at, maker))
    for reload in reloads(body):
        if (Exact.RELOAD, reload.offset) in known:
            known |= {(Exact.KEEP, offset): memo for offset, memo in reload.stores.items()}
    return known


def claims_of(body: Body, position: int, known: Known, frames: list[int]) -> Iterator[Claim]:
    """`position` is the method's in its class, and `frames` are the offsets of its flow proof's."""
    for (kind, offset), value in known.items():
        yield Claim(kind, position, offset, value=value)
    if uses := [offset for kind, offset in known if kind in (Exact.RECEIVER, Exact.FRESH)]:
        for offset, slot, cell in Classes(body, frames).needed(frames, uses):
            yield Claim(Exact.SLOT, position, offset, slot, cell)
    symbols = body.method.owner.symbols().by_number
    for at in body.routine.instructions:
        maker = symbols.get(known.get((Exact.RECEIVER, at.offset), 0))
        if isinstance(at, ir.Invoke) and isinstance(maker, CallSite):
            yield Claim(Exact.PLAIN_METHOD, 0, at.method.number)
