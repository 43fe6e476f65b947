"""Where the region of each branch ends.

A branch's *region* is the code that runs, or does not, because of it. Whatever that code writes
depends on the branch's condition. The region ends where all the ways from the branch meet again.
"""

from ifverifier.analyses.flow.rules.callees import Callees
from ifverifier.analyses.flow.rules.method import Exits, MethodFacts, RegionEnds
from ifverifier.analyses.ranges.format import Safe
from ifverifier.program import ir
from ifverifier.program.control import EXIT, post_dominators
from ifverifier.prover.link.handlers import route

_STRAIGHT = {*ir.PURE, ir.Load, ir.Store, ir.Increment, ir.Duplicate, ir.Swap}


def region_ends(method: MethodFacts, callees: Callees) -> RegionEnds:
    """Rule [region-end]. They move as the callees' signatures grow, since a call that may throw is
    a branch too."""
    body = method.body
    if not body.routine.targets:
        return RegionEnds({}, {}, {EXIT: 0})
    exits = {offset: callees.exits(call, body) for offset, call in body.calls.items()}
    while method.region_ends is None or method.region_ends.exits != exits:
        successors, ended = _blocks(method, exits)
        nearest, rank = post_dominators(successors)
        ends = {offset: nearest[block] for offset, block in ended.items()}
        if not _forget_across(method, set(ends.values())):
            method.region_ends = RegionEnds(exits, ends, rank)
    return method.region_ends


def _forget_across(method: MethodFacts, ends: set[int]) -> bool:
    """Each end has a frame, where the checker forgets which slots hold `this`, and the class of a
    new object. Returns whether a fact is lost, which adds edges and may move the ends."""
    for end in ends - method.body.routine.targets:
        if lost := [use for use, load in method.on_this.items() if load < end <= use]:
            method.on_this = {use: at for use, at in method.on_this.items() if use not in lost}
            return True
    for throw, made in method.throws.items():
        if any(made.offset < end <= throw for end in ends):
            del method.throws[throw]
            return True
    return False


def _exits(method: MethodFacts, at: ir.Instruction, calls: dict[int, Exits]) -> Exits:
    throws = isinstance(at, ir.Throw) or at.offset in method.body.initialising
    can_fault = method.safety(at.offset) != Safe.TOTAL
    if call := calls.get(at.offset):
        faults = (call.faults and can_fault) or method.may_have_null_receiver(at.offset)
        return Exits(call.completes, throws or call.throws, faults)
    if isinstance(at, ir.FieldAccess):
        return Exits(True, throws, not at.is_static and method.may_have_null_receiver(at.offset))
    return Exits(at.falls_through, throws, at.may_fault and can_fault)


def _blocks(
    method: MethodFacts, calls: dict[int, Exits]
) -> tuple[dict[int, list[int]], dict[int, int]]:
    """The successors of each block, by its first offset; and the block that each branch ends. A
    fault that no handler catches is no edge: it ends the run, and has its own row."""
    body = method.body
    successors: dict[int, list[int]] = {}
    ended: dict[int, int] = {}
    block: int | None = None
    falling: list[int] | None = None  # The successors of a block that runs on into the next.
    for at in body.routine.instructions:
        offset = at.offset
        if block is not None and offset in body.routine.targets:
            successors[block], block = [offset], None
        if block is None:
            block = offset
            if falling is not None:
                falling.append(offset)
        falling = None
        if type(at) in _STRAIGHT:
            continue
        completes, throws, faults = _exits(method, at, calls)
        others = list(at.targets) if isinstance(at, ir.Jump) else []
        if body.catches and (throws or faults):
            way = route(body.covering(offset), throws, faults, False, method.exact_class(offset))
            others += (target for target, _, _ in way.handlers)
            throws = way.throws
        if throws or isinstance(at, ir.Return):
            others.append(EXIT)
        if others or not completes:
            successors[block], ended[offset], block = others, block, None
            falling = others if completes else None
    if block is not None:
        successors[block] = []
    return successors, ended
