"""Foresees, in one pass, the fields that a secret would come to if each on its way were labelled.

Solving the program shows only the next field. A chain of 1,000 would take 1,000 solutions. This
only proposes labels: the program is then solved under them, so a wrong forecast proves nothing.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ifverifier.analyses.flow.lattice import Level
from ifverifier.analyses.flow.rules.plugin import Flows
from ifverifier.certificate.format import Role
from ifverifier.policy import FieldKey
from ifverifier.program import ir
from ifverifier.program.control import EXIT
from ifverifier.prover.infer.copies import (
    CONSTANT,
    OUTPUT,
    PARAMETERS,
    UNKNOWN,
    Copies,
    Walk,
    each_place,
)
from ifverifier.prover.link.body import Body, Call
from ifverifier.prover.solve.interface import Outcome


class Passage(NamedTuple):
    """How a secret comes to a field."""

    origin: FieldKey | None
    """The field before. None if it comes straight from a source or a key."""
    field: FieldKey
    body: Body
    offset: int


class Forecast(Copies):
    def __init__(self, flows: Flows) -> None:
        super().__init__(flows)
        self.onwards: dict[int, dict[int, tuple[Body, int]]] = defaultdict(dict)
        """For each place, those that its data goes to, each with an instruction that does it."""
        self.runs: dict[Body, int] = defaultdict(self.new_place)
        """A place for what decides that a method is called."""
        self.follow(self.entries())
        self.enter()
        self._keys = {place: key for key, place in self.fields.items()}

    def walk_of(self, body: Body) -> Walk:
        return _BranchWalk(self, body)

    def reached(
        self, secrets: Iterable[FieldKey | None], may_label: Callable[[FieldKey], bool]
    ) -> dict[FieldKey, Passage]:
        """The further fields that these come to. None stands for the sources and the keys."""
        origins = {self.fields[key] if key else UNKNOWN: key for key in secrets}
        found, pending = {}, list(origins)
        for place in pending:
            for target, site in self.onwards[place].items():
                key = self._keys.get(target)
                if target in origins or target == OUTPUT or (key and not may_label(key)):
                    continue
                if key:
                    found[key] = Passage(origins[place], key, *site)
                origins[target] = key or origins[place]
                pending.append(target)
        return found

    def shown(self) -> set[FieldKey]:
        """The fields whose data may come to an output. A label on one only moves the leak."""
        backwards: dict[int, int] = defaultdict(int)
        for place, targets in self.onwards.items():
            for target in targets:
                backwards[target] |= place
        shown = self.closure(OUTPUT, 0, backwards)
        return {key for key, place in self.fields.items() if place & shown}


class _BranchWalk(Walk):
    """Also follows what a branch or an index decides. A branch's region is taken to be the code
    from it to where its ways meet, as it is in what a compiler writes."""

    graph: Forecast

    def __init__(self, graph: Forecast, body: Body) -> None:
        super().__init__(graph, body)
        regions = graph.flows.methods[body].region_ends
        is_counted = graph.program.rules.level is not Level.EXPLICIT
        self._ends = regions.ends if regions and is_counted else {}
        self._open: dict[int, int] = {}
        """For each end of a region, what decides the branches that lead there."""
        self._offset = self._context = 0

    def _move_to(self, offset: int) -> None:
        if offset < self._offset:  # Once more round a loop.
            self._open.clear()
        self._offset, self._context = offset, 0
        self._open = {end: by for end, by in self._open.items() if end == EXIT or end > offset}
        for condition in self._open.values():
            self._context |= condition

    def transfer(self, instruction: ir.Instruction, state: list[int]) -> Outcome[list[int]]:
        self._move_to(instruction.offset)
        match instruction:
            case ir.Branch() | ir.Switch() if instruction.offset in self._ends:
                end = self._ends[instruction.offset]
                for operand in state[-instruction.takes :]:
                    self._open[end] = self._open.get(end, 0) | operand
            case ir.ArrayLoad(element=str()):
                state[-2] |= state[-1]
            case ir.ArrayStore(element=str()):
                state[-1] |= state[1 - instruction.takes]
        outcome = super().transfer(instruction, state)
        if isinstance(instruction, ir.Number | ir.Constant):
            state[-1] |= self._context
        return outcome

    def apply(
        self, instruction: ir.Instruction, call: Call, state: list[int]
    ) -> Outcome[list[int]]:
        self._move_to(instruction.offset)
        roles = call.link.roles if call.link else 0
        for argument in state[len(state) - instruction.takes :] if roles & Role.SINK else ():
            self.copies(OUTPUT, argument)
        outcome = super().apply(instruction, call, state)
        if roles & Role.SOURCE and instruction.gives:
            state[-1] |= UNKNOWN
        return outcome

    def call_body(self, callee: Body, arguments: list[int]) -> int:
        self.copies(self.graph.runs[callee], 0)
        return super().call_body(callee, arguments)

    def copies(self, targets: int, sources: int) -> None:
        # CONSTANT keeps a write to a parameter among the effects, for the caller's context to join.
        sources |= self._context | CONSTANT
        super().copies(targets, sources)
        self._join(sources & ~CONSTANT | self.graph.runs[self.body], targets)

    def keeps(self, holders: int, objects: int) -> None:
        super().keeps(holders, objects)
        self._join(objects, holders)
        self._join(holders, objects)

    def _join(self, sources: int, targets: int) -> None:
        for source in each_place(sources & ~PARAMETERS):
            for target in each_place(targets & ~PARAMETERS & ~UNKNOWN):
                self.graph.onwards[source].setdefault(target, (self.body, self._offset))
