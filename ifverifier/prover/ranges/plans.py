"""Plans the proof of one method: what each frame holds, and the script of each edge."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from ifverifier.analyses.ranges.format import (
    REGISTERS,
    Index,
    Part,
    Says,
    Sort,
    When,
)
from ifverifier.analyses.ranges.items import Item
from ifverifier.analyses.ranges.terms import symbol
from ifverifier.program import ir
from ifverifier.prover.ranges import unset
from ifverifier.prover.ranges.arguments import meaning_by
from ifverifier.prover.ranges.chains import bound_links
from ifverifier.prover.ranges.facts import Facts
from ifverifier.prover.ranges.instructions import Instructions
from ifverifier.prover.ranges.model import THIS, Block, Edge, Event, Value
from ifverifier.prover.ranges.needs import Needs
from ifverifier.prover.ranges.states import State
from ifverifier.prover.ranges.steps import test_of
from ifverifier.prover.ranges.tokens import (
    UNSENT,
    Aside,
    FramePlan,
    Hold,
    Token,
    Tokens,
)
from ifverifier.prover.ranges.touches import Cutter
from ifverifier.prover.ranges.walks import Walk

_DEAD = Value.of(symbol(Index.EXTENT, Sort.REFERENCE))
"""Rule [slice]. What a frame says of a slot that may be closed, but is not used again."""


class Plan(Instructions):
    def __init__(self, needs: Needs, walk: Walk, on_this: Collection[int]) -> None:
        """At the offsets of `on_this` the checker's walker knows that the receiver is not null."""
        super().__init__(needs, walk, on_this)
        self.frames = {block: FramePlan() for block in walk.method.blocks if block in walk.states}
        for block, frame in self.frames.items():
            frame.items = dict.fromkeys(walk.states[block].holes)
        self._dead = needs.slices.dead(walk.method)
        self._at = {block.offset: block for block in self.frames}
        for hole in walk.summary.holes:
            needs.state(self.body, hole)

    def run(self) -> None:
        """Until the frames hold all that their blocks ask for."""
        self.unset = {}
        if fields := self.needs.unset(self.body):
            self.unset = dict(unset.states(self.method, fields))
        while True:
            before = self._size()
            for block in reversed(self.frames):
                self._block(block)
            if self._size() == before:
                return

    def _size(self) -> int:
        return len(self.peeked) + sum(
            len(each.items) + len(each.cells) for each in self.frames.values()
        )

    def _block(self, block: Block) -> None:
        self.live, self.needed = {}, set()
        scripts: list[tuple[int, Part, Tokens]] = []
        if block.falls:
            arrival = self._edge(block.falls, self.walk.states[block.falls])
            scripts.append((block.falls.target, Part.ARRIVE, arrival))
        for event in reversed(block.events):
            if isinstance(event.at, ir.Branch):
                test = test_of(event.at, False)
                scripts.append(
                    (
                        event.offset,
                        Part.PASS,
                        [*self.imports(event, event.passed, test, event.after), 0],
                    )
                )
            if isinstance(event.at, ir.Jump):
                scripts.append(
                    (event.offset, Part.EDGES, [self._jump(edge) for edge in event.edges])
                )
            scripts.append((event.offset, Part.MAIN, self.instruction(event)))
        frame = self.frames[block]
        frame.scripts = scripts[::-1]
        if block.incoming:
            self._fill(block, frame)
        else:
            for named, value in self.method.parameters.items():
                if value in self.needed:
                    self.needs.declare(self.body, named)

    def _fill(self, block: Block, frame: FramePlan) -> None:
        frame.items |= {each: None for each in self.live if each.says is not Says.FIELD}
        frame.unset = self.unset.get(block, frozenset())
        named = {name for item in frame.items if item != UNSENT for name in item.symbols}
        for slot, value in enumerate(block.slots):
            is_closed = self.needs.slices.is_closed(self.method, value.reference)
            if value.term and (value in self.needed or is_closed):
                frame.cells[slot] = value
                named.update(value.term.symbols)
        frame.cells |= dict.fromkeys(self._dead[block], _DEAD)
        if self.unset and not self.body.method.is_static:
            frame.cells[0] = self.method.parameters[THIS]
        for name, slot in block.named.items():
            if name in named or any(self.method.held.get(n, (None,))[0] == name for n in named):
                frame.cells[slot] = block.slots[slot]
        for name in sorted(named):
            for each in self.peeks(name, block.stamps):
                frame.items[each.item] = None
                holder = each.item.other
                frame.cells |= (
                    {block.named[holder]: block.slots[block.named[holder]]}
                    if holder in block.named
                    else {}
                )

    # Edges

    def _jump(self, edge: Edge) -> Aside:
        after, self.live = self.live, {}
        tokens = self._edge(edge, self.walk.states[edge])
        self.live |= after
        return Aside(edge.target + 1, tokens)

    def _edge(self, edge: Edge, state: State) -> Tokens:
        """Its commands, and what shows that the frame holds."""
        block = self._at[edge.target]
        frame, meanings = self.frames[block], block.meanings(edge)
        trail = self.walk.trails.get(edge.event) if edge.event else None
        commands: list[Token] = []
        tokens: list[Token] = []
        for slot in sorted(frame.cells):
            self.needed |= set() if frame.cells[slot] is _DEAD else {edge.slots[slot]}
            for named in (name for name, at in block.named.items() if at == slot):
                tokens += self.bind(edge.facts, named, edge.slots[slot])
        items = [each for each in frame.items if each != UNSENT]
        self.live |= {UNSENT: None} if UNSENT in frame.items else {}
        for item in items:
            if item.says is Says.FIELD:
                commands += self.peeks(item.symbol, block.stamps)
                tokens += (Hold(item), 0)
            elif item.says is not Says.HOLE:
                tokens += self._frame_item(edge.facts, state, item, meanings)
        holes = [each for each in items if each.says is Says.HOLE]
        links = [
            (link, REGISTERS + items.index(link.item)) for link in bound_links(holes, meanings)
        ]
        carried = [each for each in holes if meanings.keys().isdisjoint(each.symbols)]
        null = trail.null if trail and edge.is_failure else None
        tokens.append(self.leave(edge.facts, state, links, carried, null))
        if edge.event and isinstance(edge.event.at, ir.Branch):
            commands += self.imports(
                edge.event, edge.imports, test_of(edge.event.at, True), edge.event.after
            )
        return [*self.fits(edge.facts, edge.fits), *commands, 0, *tokens]

    def _frame_item(self, facts: Facts, state: State, item: Item, meanings: Mapping) -> list[Token]:  # type: ignore[type-arg]
        is_held = item in state.cleans or (
            item.says is Says.FACT and facts.constants.get(item.low.linear) == item.low.constant
        )
        is_held |= item.says in (Says.NOT_NULL, Says.FREE)
        if is_held and meanings.keys().isdisjoint(item.symbols):
            self.live[item] = None
            return [Hold(item), 0]
        cells = Cutter(facts, self.walk.colours).cells
        return [1, *self.establish(facts, item, meaning_by(meanings), cells, state.cleans)]

    def failures(self, event: Event, failing: State | None) -> list[Token]:
        trail, asides = self.walk.trails[event], list[Token]()
        for edge in (*event.edges, *[None] * event.escapes):
            after, self.live = self.live, {}
            key = edge.target + 1 if edge else 0
            if failing and (edge is None or edge.is_failure):
                tokens = self._edge(edge, failing) if edge else [0, self._escape(event, failing)]
                left = self.left_holes(event, When.THROWN) if trail.is_late else []
                asides.append(Aside(key, [*left, *tokens]))
            elif edge and edge.is_error:
                asides.append(Aside(key, self._edge(edge, trail.erring(event.at))))
            self.live |= after
        return asides

    def _escape(self, event: Event, state: State) -> Token:
        return self.leave(
            event.started, state, self.own_holes(When.THROWN, {}), (), self.walk.trails[event].null
        )
