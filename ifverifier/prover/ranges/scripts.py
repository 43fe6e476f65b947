"""Turns the plan of one method into bytes: gives its items registers, and its symbols numbers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from ifverifier.analyses.ranges import section
from ifverifier.analyses.ranges.format import REGISTERS, Cell, Command, Frame, Index, Part, Says
from ifverifier.analyses.ranges.items import Item, encoded_term, renamed
from ifverifier.analyses.ranges.terms import Term, is_reference, symbol
from ifverifier.certificate.numbers import number
from ifverifier.prover.ranges.callees import Field
from ifverifier.prover.ranges.model import Block, Value
from ifverifier.prover.ranges.plans import Plan
from ifverifier.prover.ranges.steps import SMALL_NUMBERS
from ifverifier.prover.ranges.tokens import (
    UNSENT,
    Aside,
    ByRegister,
    FramePlan,
    Hold,
    Name,
    Put,
    Spelt,
    Token,
    Tokens,
    UnprovedError,
    Use,
)

_MOST_TERM_BYTES = Cell.SYMBOL


def _flat(tokens: Tokens) -> Iterator[Token]:
    """Each part is listed after what it is in, so that an item is held for all of that."""
    for token in tokens:
        if isinstance(token, Aside):
            yield from _flat(token.tokens)
        elif isinstance(token, ByRegister):
            yield from (each for part in token.parts.values() for each in _flat(part))
            yield from map(Hold, token.parts)
        else:
            yield token


class _Registers:
    def __init__(self, items: Iterable[Item], tokens: Tokens) -> None:
        self.of = {item: number for number, item in enumerate(items)}
        self._left: dict[Item, int] = {}
        """How many uses each item still has."""
        for token in _flat(tokens):
            if isinstance(token, Use | Hold | Put):
                self._left[token.item] = self._left.get(token.item, 0) + 1
        if len(self.of) > REGISTERS:
            raise UnprovedError

    def use(self, item: Item) -> int:
        self._left[item] -= 1
        if item not in self.of:
            raise UnprovedError
        return self.of[item]

    def put(self, item: Item) -> int:
        """A command's proof may use the item that it replaces."""
        self._left[item] -= 1
        if item not in self.of:
            holders = {number: each for each, number in self.of.items()}
            free = (n for n in range(REGISTERS) if n not in holders or self._is_spent(holders[n]))
            number = next(free, None)
            if number is None:
                raise UnprovedError
            if number in holders:
                del self.of[holders[number]]
            self.of[item] = number
        return self.of[item]

    def _is_spent(self, item: Item) -> bool:
        return item.says is not Says.HOLE and not self._left.get(item)


class Script:
    def __init__(self, plan: Plan, ranks: Mapping[Field, int]) -> None:
        self._plan, self._ranks = plan, ranks
        declaration = plan.body.method.declaration
        assert declaration is not None and declaration.code is not None
        self._start_of = declaration.code.start_of
        self._names = plan.needs.ghosts(plan.body)
        self._locals: list[int] = []
        self._terms: dict[Term, int] = {}
        self._items: dict[Item, int] = {}
        self._pool = bytearray(1)

    def proof(self, marks: Mapping[int, bytes], framed: Iterable[int]) -> bytes:
        """`framed` are the offsets of the checker's frames. Empty if there is nothing to say."""
        plan, frames, steps = self._plan, dict[int, bytes](), dict[int, bytes]()
        for frame in plan.frames.values():  # A cell can name only the start of the pool.
            spelt = (
                t.value for _, _, ts in frame.scripts for t in _flat(ts) if isinstance(t, Spelt)
            )
            for value in (*frame.cells.values(), *spelt):
                self._cell(value)
        if len(self._pool) > _MOST_TERM_BYTES:
            raise UnprovedError
        for block, frame in plan.frames.items():
            frames[block.offset] = self._frame(block, frame)
            steps |= self._steps(frame)
        reached = {block.offset for block in plan.frames}
        is_plain = not (marks or any(frames.values()) or any(steps.values()))
        for offset in framed:
            is_dead = offset in plan.body.routine.targets
            if offset not in reached and (is_dead or not is_plain):
                frames[self._start_of(offset)] = bytes((Frame.THROUGH, 0, 0))
        colours = (
            plan.needs.spelt_colours(plan.method, each) if is_reference(each) else 0
            for each in self._locals
        )
        placed = {self._start_of(offset): each for offset, each in marks.items()}
        return section.proof(placed, bytes(self._pool), colours, frames, steps)

    def _name(self, named: int) -> int:
        if named >> 2 >= Index.LOCAL and named not in self._names:
            if Index.LOCAL + len(self._locals) == Index.END:
                raise UnprovedError
            self._names[named] = symbol(Index.LOCAL + len(self._locals), named & 3)
            self._locals.append(named)
        return self._names.get(named, named)

    def _cell(self, value: Value) -> int:
        term = value.term
        assert term is not None
        if not term.linear and term.constant in SMALL_NUMBERS:
            return value.kind | Cell.ZERO + term.constant
        if term.lone is not None:
            return value.kind | Cell.SYMBOL | self._name(term.lone)
        if term not in self._terms:
            self._terms[term] = len(self._pool)
            self._pool += encoded_term(renamed(term, self._name))
        return value.kind | self._terms[term]

    def _item(self, item: Item) -> int:
        if item not in self._items:
            self._items[item] = len(self._pool)
            self._pool += item.renamed(self._name).encoded()
        return self._items[item]

    def _frame(self, block: Block, frame: FramePlan) -> bytes:
        if not (frame.items or frame.cells or frame.unset):
            return b""
        named = set(block.named.values())
        cells = b"".join(
            number(slot << 1 | (slot in named)) + number(self._cell(value))
            for slot, value in sorted(frame.cells.items())
        )
        head = (
            Frame.UNSENT * (UNSENT in frame.items),
            sum(self._ranks[each] for each in frame.unset),
        )
        items = (self._item(each) for each in frame.items if each != UNSENT)
        return b"".join((*map(number, (*head, len(cells))), cells, *map(number, items)))

    def _steps(self, frame: FramePlan) -> dict[int, bytes]:
        tokens = [each for _, _, script in frame.scripts for each in script]
        registers = _Registers((each for each in frame.items if each != UNSENT), tokens)
        steps, edges = {}, dict[int, dict[int, bytes]]()
        for offset, part, script in frame.scripts:
            start = self._start_of(offset)
            if data := self._bytes(script, registers, edges.setdefault(start, {})):
                steps[start << 2 | part] = data
        return steps | {
            start << 2 | Part.EDGES: section.listed(each) for start, each in edges.items()
        }

    def _bytes(self, tokens: Tokens, registers: _Registers, edges: dict[int, bytes]) -> bytes:
        numbers = list(self._numbers(tokens, registers, edges))
        while numbers and not numbers[-1]:
            numbers.pop()
        if any(each > 0xFFFF for each in numbers):
            raise UnprovedError
        return b"".join(map(number, numbers))

    def _numbers(
        self, tokens: Tokens, registers: _Registers, edges: dict[int, bytes]
    ) -> Iterator[int]:
        for token in tokens:
            match token:
                case Use(item):
                    yield registers.use(item)
                case Hold(item):
                    registers.use(item)
                case Put(Command.DROP, item):
                    yield registers.use(item) << 3 | Command.DROP
                    del registers.of[item]
                case Put(_, item) if item.says in (Says.FIELD, Says.HOLE) and item in registers.of:
                    registers.use(item)
                case Put(command, item):
                    yield from (registers.put(item) << 3 | command, self._item(item))
                case Name(named):
                    yield self._name(named)
                case Spelt(value):
                    yield self._cell(value)
                case ByRegister(parts, is_numbered):
                    for item in sorted(parts, key=lambda each: registers.of.get(each, 0)):
                        yield from [registers.use(item) + 1][:is_numbered]
                        yield from self._numbers(parts[item], registers, edges)
                case Aside(key, inner):
                    saved = dict(registers.of)
                    edges[key] = self._bytes(inner, registers, edges)
                    registers.of = saved
                case int():
                    yield token
