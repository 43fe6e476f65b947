"""The locals and the stack, for facts that are just copied with their values."""

from collections.abc import Iterator
from typing import TypeVar

from ifverifier.program import ir
from ifverifier.prover.link.body import Body

_Fact = TypeVar("_Fact")


def moved(at: ir.Instruction, slots: list[_Fact]) -> bool:
    """Carries out an instruction that only moves values, and returns whether it is one."""
    if isinstance(at, ir.Load):
        slots += slots[at.local : at.local + at.gives]
    elif isinstance(at, ir.Store):
        for half in reversed(range(at.takes)):
            slots[at.local + half] = slots.pop()
    elif isinstance(at, ir.Duplicate):
        slots[-at.takes : -at.takes] = slots[-at.size :]
    elif isinstance(at, ir.Swap):
        slots[-2:] = slots[-1], slots[-2]
    else:
        return False
    return True


def replace_operands(at: ir.Instruction, slots: list[_Fact], result: _Fact) -> None:
    slots[len(slots) - at.takes :] = [result] * at.gives


def stretches(body: Body) -> Iterator[list[ir.Instruction]]:
    """The pieces of code inside which the flow proof can have no frame, where the checker would
    forget what it knows. A region may end after whatever has more than one way on."""
    stretch: list[ir.Instruction] = []
    for at in body.routine.instructions:
        if at.offset in body.routine.targets and stretch:
            yield stretch
            stretch = []
        stretch.append(at)
        is_caught = body.catches and (at.may_fault or _may_throw(at)) and body.covering(at.offset)
        if is_caught or isinstance(at, ir.Jump) or not at.falls_through:
            yield stretch
            stretch = []


def _may_throw(at: ir.Instruction) -> bool:
    return isinstance(at, ir.FieldAccess | ir.Invoke | ir.Dynamic | ir.New)
