"""The cells that an instruction touches in all the turns of a loop, such as one that copies."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from ifverifier.analyses.ranges.terms import Term
from ifverifier.program import ir
from ifverifier.program.actions import Operator
from ifverifier.prover.ranges.closure import closure
from ifverifier.prover.ranges.model import Block, Event, Method, Value

_WIDEST_GAP = 3
"""Bytes that a loop may step over, and still be sure to meet a key or a PIN."""
_SIGNS = {Operator.ADD: 1, Operator.SUB: -1}


def without_overflow(events: Iterable[Event]) -> dict[Value, Term]:
    """The terms that sums and casts have if they do not overflow. An index that does would fail."""
    terms: dict[Value, Term] = {}
    for event in events:
        terms |= {each.new: terms[each.old] for each in event.fits if each.old in terms}
        given = [term for each in event.operands if (term := terms.get(each, each.term))]
        if not (isinstance(event.at, ir.Compute) and event.result and given):
            continue
        if event.at.operator is Operator.TO_SHORT:
            terms[event.result] = given[0]
        elif event.at.operator in _SIGNS and len(given) == len(event.operands) == 2:
            terms[event.result] = given[0].plus(given[1], _SIGNS[event.at.operator])
    return terms


class Loop:
    def __init__(self, method: Method, head: Block) -> None:
        self._method, self._head = method, head
        later = set(method.blocks[method.blocks.index(head) :])
        self.backs = [each for each in head.incoming if each.source in later]
        self._entries = [each for each in head.incoming if each.source not in later]
        blocks = closure((each.source for each in self.backs), self._before) | {head}
        self.events = [e for block in method.blocks if block in blocks for e in block.events]

    def _before(self, block: Block) -> Iterator[Block]:
        return (each.source for each in block.incoming if block is not self._head)

    def is_steady(self, name: int) -> bool:
        """Whether a symbol has one value in every turn."""
        is_defined = (self._method.is_defined(name, e.defined, e.stamps) for e in self._entries)
        return name not in self._head.named and all(is_defined)

    def stride(self, index: Term) -> int | None:
        """How far it moves in a turn, if that is always the same."""
        moving = [(name, times) for name, times in index.linear if not self.is_steady(name)]
        if not all(name in self._steps for name, _ in moving):
            return None
        return abs(sum(self._steps[name] * times for name, times in moving))

    @cached_property
    def _steps(self) -> dict[int, int]:
        meanings, steps = [self._head.meanings(each) for each in self.backs], dict[int, int]()
        for name in self._head.named:
            after = {each[name] for each in meanings}
            term = after.pop() if len(after) == 1 else None
            if term and term.linear == ((name, 1),):
                steps[name] = term.constant
        return steps


class Loops(dict[Block, Loop]):
    """Of a whole program, by their heads."""

    def __init__(self, methods: Iterable[Method]) -> None:
        super().__init__((b, Loop(m, b)) for m in methods for b in m.blocks if b.is_loop)
        self.around: dict[Event, list[Loop]] = {}
        """The innermost is first."""
        for loop in reversed(self.values()):
            for event in loop.events:
                self.around.setdefault(event, []).append(loop)

    def swept(
        self, event: Event, low: Term | None, high: Term | None
    ) -> tuple[Term | None, Term | None]:
        """A loop that jumps from item to item sweeps nothing."""
        facts = event.after
        for loop in self.around.get(event, ()):
            stride = loop.stride(low) if low else None
            if not (low and high and stride):
                break
            if stride > facts.least(high.minus(low)) + _WIDEST_GAP:
                break
            low, high = facts.lower(low, loop.is_steady), facts.upper(high, loop.is_steady)
        return low, high
