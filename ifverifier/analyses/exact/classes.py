"""Rules [exact-class], [fresh-not-null] and [fresh-empty]: which slots hold a new object.

A slot's *cell* is twice the number of the symbol that made its object, a class or a call site, plus
`OR_NULL` if it may be null instead. So `OR_NULL` alone is null, and 0 is anything.
"""

from collections.abc import Collection, Iterable, Iterator

from ifverifier.analyses.exact.slots import moved, replace_operands
from ifverifier.program import ir
from ifverifier.program.actions import Operator
from ifverifier.program.control import live_locals
from ifverifier.prover.link.body import Body, Call
from ifverifier.prover.solve.interface import COMPLETES, MethodAnalysis, Outcome
from ifverifier.prover.solve.walker import walk

OR_NULL = 1
_MOST_MAKERS = 0x8000
Cells = list[int]


class Classes(MethodAnalysis[Cells]):
    """It takes every edge that the checker could, since it knows nothing of what a callee does."""

    def __init__(self, body: Body, frames: Iterable[int] = ()) -> None:
        super().__init__(body)
        self.leaders = self.leaders.union(frames)
        self.receivers: dict[int, int] = {}
        """The cell of each call's or field's object, by offset."""
        self._frames = walk(self).frames

    def needed(self, offsets: Iterable[int], uses: Collection[int]) -> Iterator[tuple[int, ...]]:
        """What the frames at these offsets must say for the checker to know the receivers of
        `uses`: an offset, a slot and its cell."""
        routine, received = self.body.routine, {self.receivers[each] for each in uses}
        wanted = received | {cell & ~OR_NULL for cell in received}
        wanted |= {cell & OR_NULL for cell in received}
        live = live_locals(routine, self.leaders)
        for offset in offsets:
            for slot, cell in enumerate(self._frames[offset]):
                is_live = slot >= routine.max_locals or live[offset] >> slot & 1
                if cell and cell in wanted and is_live:
                    yield offset, slot, cell

    def entry(self) -> Cells:
        return [0] * self.body.routine.max_locals

    def copy(self, state: Cells) -> Cells:
        return state[:]

    def join(self, frame: Cells, state: Cells) -> Cells:
        joined = [_either(a, b) for a, b in zip(frame, state, strict=True)]
        return frame if joined == frame else joined

    def transfer(self, instruction: ir.Instruction, state: Cells) -> Outcome[Cells]:
        if moved(instruction, state):
            return COMPLETES
        result = 0
        match instruction:
            case ir.New():
                result = _made_by(instruction.cls.number)
            case ir.Cast():
                result = state[-1]
            case ir.Compute(operator=Operator.NULL):
                result = OR_NULL
            case ir.FieldAccess(is_static=False):
                self.receivers[instruction.offset] = state[-instruction.takes]
        return self._give(instruction, state, result)

    def apply(self, instruction: ir.Instruction, call: Call, state: Cells) -> Outcome[Cells]:
        if call.has_receiver:
            self.receivers[instruction.offset] = state[-instruction.takes]
        if isinstance(instruction, ir.Dynamic) and call.link is None:
            return self._give(instruction, state, _made_by(instruction.site.number))
        return self._give(instruction, state, 0)

    def _give(self, at: ir.Instruction, state: Cells, result: int) -> Outcome[Cells]:
        replace_operands(at, state, result)
        if not self.body.catches or isinstance(at, (*ir.PURE, ir.Increment, ir.Jump)):
            return COMPLETES
        caught = [*state[: self.body.routine.max_locals], 0]
        return Outcome(True, [(each.target, caught) for each in self.body.covering(at.offset)])


def _made_by(symbol: int) -> int:
    return symbol << 1 if symbol < _MOST_MAKERS else 0


def _either(first: int, second: int) -> int:
    is_one_class = first >> 1 == second >> 1 or OR_NULL in (first, second)
    return first | second if first and second and is_one_class else 0
