"""Runs an analysis's rules over one method until its frames are stable."""

from heapq import heappop, heappush
from typing import Generic, NamedTuple

from ifverifier.program import ir
from ifverifier.program.refusal import Unresolved
from ifverifier.prover.solve.interface import COMPLETES, MethodAnalysis, State


class Walked(NamedTuple, Generic[State]):
    frames: dict[int, State]
    """By offset. A leader that cannot be reached has none."""
    steps: int
    """How many instructions were stepped over."""


ILL_FORMED = "its code does not pass the JVM's own verification"


def walk(analysis: MethodAnalysis[State]) -> Walked[State]:
    """Raises Unresolved if the code is ill-formed."""
    try:
        return _Walker(analysis).run()
    except (IndexError, ValueError):
        raise Unresolved(ILL_FORMED) from None


class _Walker(Generic[State]):
    """It sweeps the code in order, and a jump backwards waits for the next sweep. So the code after
    a loop is not walked again for each change inside the loop."""

    def __init__(self, analysis: MethodAnalysis[State]) -> None:
        self._analysis, self._instructions = analysis, analysis.body.routine.instructions
        self._frames: dict[int, State] = {}
        self._pending: list[tuple[int, int]] = []
        """A heap of frames to step on from: by sweep, then by offset."""
        self._queued: set[int] = set()
        self._now = (0, -1)
        self._steps = 0

    def run(self) -> Walked[State]:
        analysis, frames = self._analysis, self._frames
        numbered = enumerate(self._instructions if analysis.leaders else ())
        position = {each.offset: at for at, each in numbered}
        while True:
            self._pending = [(0, offset) for offset in sorted(frames)]
            self._queued, self._now = set(frames), (0, -1)
            if 0 in analysis.leaders:
                self._edge(0, analysis.entry(), False)
            else:
                self._block(0, analysis.entry())
            while self._pending:
                _, offset = self._now = heappop(self._pending)
                self._queued.remove(offset)
                self._block(position[offset], analysis.resume(offset, frames[offset]))
            if not analysis.again():
                return Walked(frames, self._steps)

    def _block(self, start: int, state: State) -> None:
        """Steps from one instruction until control stops, or reaches a leader."""
        analysis, instructions, at = self._analysis, self._instructions, start
        transfer, calls, leaders = analysis.transfer, analysis.body.calls, analysis.leaders
        instruction = instructions[at]
        while True:
            at, offset = at + 1, instruction.offset
            if offset in calls:
                outcome = analysis.apply(instruction, calls[offset], state)
            else:
                outcome = transfer(instruction, state)
            if outcome is not COMPLETES:
                for target, caught in outcome.caught:
                    self._edge(target, caught, target <= offset)
                if not outcome.completes:
                    break
            if isinstance(instruction, ir.Jump):
                following = self._jump(instruction, state)
                if following is None:
                    break
                state = following
            elif not instruction.falls_through:
                break
            instruction = instructions[at]
            if instruction.offset in leaders:
                self._edge(instruction.offset, state, False)
                break
        self._steps += at - start

    def _jump(self, jump: ir.Jump, state: State) -> State | None:
        """Returns the state in which the next instruction follows, if it can."""
        for target in jump.targets:
            assumed = self._analysis.assume(jump, target, state)
            if assumed is not None:
                self._edge(target, assumed, target <= jump.offset)
        return self._analysis.assume(jump, None, state) if jump.falls_through else None

    def _edge(self, target: int, state: State, backwards: bool) -> None:
        """Rule [frame]: a frame covers every state that reaches it."""
        analysis, old = self._analysis, self._frames.get(target)
        new = analysis.arrive(target, state)
        if old is not None:
            new = analysis.join(old, new)
            if new is old:
                return
            if backwards:
                new = analysis.widen(target, old, new)
        self._frames[target] = new
        if target not in self._queued:
            self._queued.add(target)
            sweep, offset = self._now
            heappush(self._pending, (sweep + (target <= offset), target))
