"""One method's part in `buffers.py`: the state at each frame and instruction, and its summary."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from ifverifier.analyses.ranges.format import Colour, Flag, Index, Safe, Says, View, When
from ifverifier.analyses.ranges.items import DEFAULT, Item
from ifverifier.analyses.ranges.marks import NONE, Marks
from ifverifier.analyses.ranges.terms import APDU, STATICS, ZERO, Term, is_reference
from ifverifier.program import ir
from ifverifier.prover.link.body import Body
from ifverifier.prover.ranges.buffers import Buffers, ColoursOf, Exposure, Found, Why
from ifverifier.prover.ranges.chains import Cells
from ifverifier.prover.ranges.facts import Facts
from ifverifier.prover.ranges.material.nulls import may_fail_on_null
from ifverifier.prover.ranges.model import Block, Edge, Event, Method
from ifverifier.prover.ranges.states import Arrival, Holes, Meeting, Site, State, with_hole
from ifverifier.prover.ranges.touches import (
    Cutter,
    Read,
    Sites,
    Summary,
    Trail,
    gained,
    outermost,
    view_of,
)

_MOST_GHOSTS = Index.RESULT - Index.GHOST
_MOST_SWEEPS = 12
AFTER_HEADER = Term(5)
"""Rule [key-material]. A setter leaves the command's header public."""


@dataclass
class _Loop:
    holes: Holes = field(default_factory=dict)
    guesses: dict[Item, None] = field(default_factory=dict)
    """Clean ranges that grow as the loop goes round."""
    refuted: set[Item] = field(default_factory=set)
    is_unsent: bool = True


class Walk:
    def __init__(self, buffers: Buffers, method: Method, model: Walk | None = None) -> None:
        """What a `model` found clean under more hidden writes is clean here, but might not be
        guessed."""
        self._model = model
        self._buffers, self.method, self._body = buffers, method, method.body
        self._scope = buffers.numbers.scope
        self._marks: Mapping[int, Marks] = buffers.marks.get(method.body, {})
        self.colours = ColoursOf(buffers.colours, method)
        self._loops = {block: _Loop() for block in method.blocks if block.is_loop}
        self._ghosts: set[int] = set()
        self._is_open = method.body in self._scope.open
        self.states: dict[Block | Edge, State] = {}
        """Of those that can be reached."""
        self.trails: dict[Event, Trail] = {}
        self.summary = Summary()
        self.consulted = 0
        """The colours of which it has asked whether they have marks."""
        buffers.found = Found()
        for stretch in method.stretches:
            if loops := {each: self._loops[each] for each in stretch if each.is_loop}:
                self._settle(stretch, loops)
            else:
                self._sweep(stretch)
        self._leave()

    def _settle(self, stretch: list[Block], loops: Mapping[Block, _Loop]) -> None:
        """Only the last sweep counts: it knows what the loops clean."""
        buffers, found, summary = self._buffers, self._buffers.found, self.summary

        def guessed() -> int:
            return sum(len(loop.guesses) for loop in loops.values())

        for sweep in range(_MOST_SWEEPS + len(loops) * _MOST_SWEEPS):
            self._forget(stretch)
            buffers.found = Found()
            self.summary = replace(summary, reads=dict(summary.reads), writes=dict(summary.writes))
            self._sweep(stretch)
            before = guessed()
            if not sum(self._revise(*each, sweep) for each in loops.items()):
                break
            if guessed() > before:  # Some of the holes that went round may now be clean.
                for loop in loops.values():
                    loop.holes = {}
        found.add(buffers.found)
        buffers.found = found

    def _forget(self, stretch: list[Block]) -> None:
        for block in stretch:
            for each in (block, block.falls, *(edge for e in block.events for edge in e.edges)):
                self.states.pop(each or block, None)
            for event in block.events:
                self.trails.pop(event, None)

    def _sweep(self, stretch: list[Block]) -> None:
        for block in stretch:
            state = self._arrive(block) if block.incoming else State()
            if state is None:
                continue
            self.states[block] = state
            for event in block.events:
                state = self._step(event, state) if event.signature else state
            if block.falls:
                self.states[block.falls] = state

    # Frames

    def arrival(self, block: Block, edge: Edge) -> Arrival:
        state, trail = self.states[edge], self.trails.get(edge.event) if edge.event else None
        if edge.is_failure and trail:
            state = self._without_null(state, trail)
        return Arrival(
            state, edge.facts, block.meanings(edge), Cutter(edge.facts, self.colours).cells
        )

    def _without_null(self, state: State, trail: Trail) -> State:
        return state._replace(
            holes={h: o for h, o in state.holes.items() if h.symbol != trail.null}
        )

    def _meeting(self, block: Block) -> Meeting:
        defined = block.defined & ~sum(1 << (named >> 2) for named in block.named)
        return Meeting(partial(self.method.is_defined, defined=defined, stamps=block.stamps))

    def _arrive(self, block: Block) -> State | None:
        ways = [self.arrival(block, edge) for edge in block.incoming if edge in self.states]
        loop = self._loops.get(block)
        if not ways or (len(ways) == 1 and loop is None and len(block.incoming) == 1):
            return ways[0].state if ways else None
        is_unsent = all(way.state.is_unsent for way in ways) and (loop is None or loop.is_unsent)
        if loop is None and not any(way.state.holes or way.state.cleans for way in ways):
            return State(is_unsent=is_unsent)
        meeting = self._meeting(block)
        known = self._model.states.get(block, State()).cleans if self._model else ()
        cleans = meeting.cleans(ways, block.facts, loop.refuted if loop else (), known)
        if loop:
            grown = [each for each in loop.guesses if all(way.covers(each) for way in ways)]
            cleans = tuple(
                each for each in dict.fromkeys((*cleans, *grown)) if each not in loop.refuted
            )
        holes = meeting.holes(ways, loop.holes if loop else {})
        self._lose(meeting, block.offset)
        return State(holes, cleans, is_unsent)

    def _lose(self, meeting: Meeting, offset: int) -> None:
        for hole, origins, facts in meeting.lost:
            self._buffers.expose(origins, Exposure(Why.LOST, self._body, offset).of(hole, facts))

    def _revise(self, block: Block, loop: _Loop, sweep: int) -> bool:
        """It stops guessing some sweeps before it gives up, so that its guesses can settle."""
        may_guess, gives_up = sweep < _MOST_SWEEPS // 2, sweep >= _MOST_SWEEPS
        head = self.states.get(block)
        if head is None:
            return False
        edges = [edge for edge in block.incoming if edge in self.states]
        ways, meeting = [self.arrival(block, edge) for edge in edges], self._meeting(block)
        refuted = {
            each for each in head.cleans if gives_up or not all(w.covers(each) for w in ways)
        }
        holes = meeting.holes(ways, head.holes)
        self._lose(meeting, block.offset)
        is_unsent = all(way.state.is_unsent for way in ways)
        changed = bool(refuted) or holes != head.holes or is_unsent != head.is_unsent
        loop.holes, loop.is_unsent = holes if holes != head.holes else loop.holes, is_unsent
        loop.refuted |= refuted
        # A range from before the loop may hide what a round adds, until it has been refuted.
        grown = [e for e in self._grown(block, ways) if e not in loop.guesses and may_guess]
        loop.guesses |= dict.fromkeys(grown)
        return changed or bool(grown)

    def _grown(self, block: Block, ways: Sequence[Arrival]) -> Iterator[Item]:
        """From where one round's range was in the first round, up to where it is in this one."""
        defined = block.defined
        for clean in dict.fromkeys(each for way in ways[1:] for each in way.state.cleans):
            first, last = (term.replaced(ways[0].meanings) for term in clean.terms)
            is_known = all(self.method.is_defined(e, defined, block.stamps) for e in clean.symbols)
            if (
                is_known
                and first
                and last
                and first != clean.low
                and clean.symbol not in block.named
            ):
                yield clean._replace(terms=(first, clean.low))
                yield clean._replace(terms=(clean.high, last))

    # Instructions

    def cells(self, event: Event, item: Item) -> Cells:
        array, low, high = event.span(item)
        return Cells(array, low, high, Colour.ANY if array is None else self.colours[array])

    def _is_active(self, event: Event, item: Item) -> bool:
        array = event.span(item)[0]
        self.consulted |= Colour.ANY if array is None else self.colours[array]
        return array is None or bool(self.colours[array] & self._buffers.active)

    def _step(self, event: Event, state: State) -> State:
        assert event.signature is not None
        marks, flags = self._marks.get(event.offset, NONE), event.signature.flags
        self.trails[event] = trail = Trail(state)
        summary = self._buffers.summary(event) if self._buffers.active else Summary()
        if event.offset in self._body.initialising:
            here = frozenset({Site(self._body, event.offset, None)})
            unseen = Summary({DEFAULT.reads: here}, {DEFAULT.writes: None})
            trail.before = state = self._anywhere(event, state, unseen, DEFAULT.flags)
        state = self._anywhere(event, state, summary, flags)
        state = self._touch(event, state, summary, marks, trail)
        self.states |= {edge: trail.erring(event.at) for edge in event.edges if edge.is_error}
        if event.can_fail:
            self._fail(event, state, summary, marks, trail)
        if event.completes and (summary.holes or summary.cleans):
            state = self._complete(event, state, summary, marks, trail)
        for shown, claimed in self._buffers.slices.of_read(event, Says.SHOWN).items():
            state = Cutter(event.after, self.colours).gain(state, shown, claimed, trail)
        if isinstance(event.at, ir.Jump):
            self.states |= dict.fromkeys(event.edges, state)
        return state

    def _anywhere(self, event: Event, state: State, summary: Summary, flags: int) -> State:
        """Rule [range-default]."""
        buffers, cutter = self._buffers, Cutter(event.started, self.colours)
        if summary.hides_reply:
            self._hide_reply(event, state, summary.hides_reply)
        for colours, readers in summary.reads.items():
            self.consulted |= colours if isinstance(colours, int) else 0
            if isinstance(colours, int) and colours & buffers.active:
                for hole in cutter.aliases(state.holes, colours):
                    buffers.meet(readers, hole, state.holes[hole], event.started)
                self._note_read(colours, readers)
        if written := summary.anywhere(Says.WRITE):
            self.summary.writes[written] = None
            spoilt = cutter.aliases(state.at_least(Says.SHOWN), written)
            state = state._replace(
                cleans=tuple(each for each in state.cleans if each not in spoilt)
            )
        return state._replace(is_unsent=False) if flags & Flag.SENDS else state

    def _hide_reply(self, event: Event, state: State, origins: Sites) -> None:
        """Rule [reply]."""
        self.summary.hides_reply |= origins
        if not state.is_unsent:
            self._buffers.expose(origins, Exposure(Why.LATE, self._body, event.offset))

    def _touch(
        self, event: Event, state: State, summary: Summary, marks: Marks, trail: Trail
    ) -> State:
        reads = [e for e in summary.reads if isinstance(e, Item) and self._is_active(event, e)]
        writes = [e for e in summary.writes if isinstance(e, Item) and self._is_active(event, e)]
        if marks.keyed is not None:  # Rule [key-material].
            keyed = [e for e in reads if e.symbol >> 2 == marks.keyed]
            writes += (each._replace(says=Says.WRITE) for each in keyed)
        hidden = [slot for slot, each in enumerate(marks.operands) if each.write is View.HIDDEN]
        for slot in hidden:
            self._check_hidden(event, state, summary, slot)
        first = [each for each in writes if event.inner and each.symbol >> 2 in hidden]
        for item in first:
            state = self._write(event, state, item, marks, trail)
        for item in reads:
            readers = self._buffers.readers(event, item, summary.reads[item])
            self._read(event, state, item, view_of(marks, item)[0], readers, trail)
        for slot in {each.symbol >> 2 for each in reads} if self._buffers.active else ():
            if self._may_show(event, state, summary, slot):
                self._buffers.found.showable.add(Site(self._body, event.offset, slot))
        for item in (each for each in writes if each not in first):
            if event.inner and hidden:
                self._read_written(event, state, item, trail)
        for item in (each for each in writes if each not in first):
            state = self._write(event, state, item, marks, trail)
        return state

    def _read_written(self, event: Event, state: State, item: Item, trail: Trail) -> None:
        """Rule [mark]. A callee may read what it has written, after its hidden writes."""
        buffers, cells, slot = self._buffers, self.cells(event, item), item.symbol >> 2
        may_hide = slot < Index.GHOST and not cells.colours & ~buffers.colours.unlabelled
        if may_hide and Cutter(event.started, self.colours).seen(state, cells):
            buffers.found.mixed.add(Site(self._body, event.offset, slot))
        here = frozenset({Site(self._body, event.offset, None)})
        self._read(event, state, item, View.NATURAL, here, trail)

    def _may_show(self, event: Event, state: State, summary: Summary, slot: int) -> bool:
        """Rule [mark]. Whether all that is read through an operand is shown."""
        is_operand = slot < Index.GHOST and event.is_markable
        array = event.operands[slot].reference if is_operand else None
        colours = 0 if array is None else self.colours[array]
        self.consulted |= colours
        if not colours & self._buffers.shown or colours & ~self._buffers.colours.labelled:
            return False
        if event.inner:
            written = (self.cells(event, e).colours for e in summary.writes if isinstance(e, Item))
            others = summary.anywhere(Says.READ), summary.anywhere(Says.WRITE), *written
            if any(colours & each for each in others):
                return False
        cutter = Cutter(event.started, self.colours)
        reads = (e for e in summary.reads if isinstance(e, Item) and e.symbol >> 2 == slot)
        return all(cutter.is_covered(state, self.cells(event, e), Says.SHOWN) for e in reads)

    def _check_hidden(self, event: Event, state: State, summary: Summary, slot: int) -> None:
        """Rule [mark]."""
        array, origins = (
            event.operands[slot].reference,
            frozenset({Site(self._body, event.offset, slot)}),
        )
        assert array is not None
        if self.colours[array] & Colour.APDU:
            self._hide_reply(event, state, origins)
        if self.colours[array] & (summary.anywhere(Says.READ) | summary.anywhere(Says.WRITE)):
            self._buffers.expose(origins, Exposure(Why.LOST, self._body, event.offset))

    def _read(
        self, event: Event, state: State, item: Item, view: View, readers: Sites, trail: Trail
    ) -> None:
        buffers, cutter, cells = (
            self._buffers,
            Cutter(event.started, self.colours),
            self.cells(event, item),
        )
        trail.reads[item] = Read(cells, view, state)
        if view is View.HIDDEN:
            return
        if view is View.SHOWN or not cells.colours & buffers.active:
            return
        for hole, origins in cutter.seen(state, cells).items():
            buffers.meet(readers, hole, origins, event.started)
        if not cutter.is_covered(state, cells, Says.CLEAN):
            reach = self._reach(event.started, cells, Says.READ)
            if isinstance(reach, Item) and (rest := cutter.without_tail(state, cells)) != cells:
                less = self._reach(event.started, rest, Says.READ)
                if isinstance(less, Item) and event.started.is_below(less.high, reach.high):
                    reach = less
            self._note_read(reach, readers)

    def _note_read(self, reach: Item | int, readers: Sites) -> None:
        reads = self.summary.reads
        reads[reach] = reads[reach] | readers if reach in reads else readers

    def _write(self, event: Event, state: State, item: Item, marks: Marks, trail: Trail) -> State:
        cells, view = self.cells(event, item), view_of(marks, item)[1]
        is_keyed = marks.keyed == item.symbol >> 2 and cells.subject == APDU
        if is_keyed and not (cells.low and _is_placed(event.started, cells.low)):
            cells = cells._replace(low=AFTER_HEADER)
        origins = frozenset({Site(self._body, event.offset, item.symbol >> 2)})
        state, trail.writes[item] = Cutter(event.started, self.colours).write(
            state, cells, view, origins
        )
        self.summary.writes[self._reach(event.started, cells, Says.WRITE)] = None
        return state

    def _take_holes(
        self, event: Event, state: State, summary: Summary, when: When, trail: Trail
    ) -> State:
        cutter = Cutter(event.started, self.colours)
        for item, origins in summary.holes.items():
            if item.when is when:
                state, write = cutter.write(state, self.cells(event, item), View.HIDDEN, origins)
                trail.writes[item] = write
                if write.hole is None:
                    self._buffers.expose(origins, Exposure(Why.LOST, self._body, event.offset))
        return state

    def _fail(
        self, event: Event, state: State, summary: Summary, marks: Marks, trail: Trail
    ) -> None:
        """Rule [safe]. It is shown only where that keeps a hole off an edge."""
        assert event.signature is not None
        trail.safe = marks.safe
        numbers, keyed = self._buffers.numbers, marks.keyed
        may_be_safe = state.holes and (keyed is None or not may_fail_on_null(numbers, event, keyed))
        if may_be_safe and (safe := event.safety(self._buffers.is_total)) & Safe.IN_BOUNDS:
            trail.safe |= safe
        trail.is_late = not (trail.safe & Safe.IN_BOUNDS or event.signature.flags & Flag.WHOLE)
        if trail.safe & Safe.IN_BOUNDS:
            nulls = event.nulls[1]
            if not nulls:
                return
            is_one = (
                len(nulls) == 1
                and nulls[0] is not None
                and not self.colours[nulls[0]] & Colour.APDU
            )
            trail.null = nulls[0] if is_one else None
        failing = (
            self._take_holes(event, state, summary, When.THROWN, trail)
            if trail.is_late
            else trail.before
        )
        trail.failing = failing
        self.states |= {edge: failing for edge in event.edges if edge.is_failure}

    def _complete(
        self, event: Event, state: State, summary: Summary, marks: Marks, trail: Trail
    ) -> State:
        state = self._take_holes(event, state, summary, When.RETURNED, trail)
        cutter = Cutter(event.after, self.colours)
        for item in summary.cleans:
            says = gained(item, marks)
            if says is None or not self._is_active(event, item):
                continue
            cells = self.cells(event, item)
            is_useful = says is Says.SHOWN or cells.colours & self._buffers.hidden
            if is_useful and cells.subject is not None and cells.low and cells.high:
                state = cutter.gain(
                    state, Item(says, cells.subject, (cells.low, cells.high)), item, trail
                )
        return cutter.drop_holes(state, trail) if trail.gains else state

    # The signature

    def _is_nameable(self, named: int) -> bool:
        """By the method's signature."""
        method = self.method
        if named in (APDU, STATICS) or named in self._ghosts:
            return True
        if named in method.parameters or self._is_open:
            return not self._is_open
        held = method.held.get(named)
        if held is None or self._scope.flags[self._body] & Flag.FORGETS:
            return False
        if self._is_nameable(held.holder) and len(self._ghosts) < _MOST_GHOSTS:
            self._ghosts.add(named)
        return named in self._ghosts

    def _is_parameter(self, named: int) -> bool:
        return not self._is_open and named in self.method.parameters

    def _reach(self, facts: Facts, cells: Cells, says: Says) -> Item | int:
        subject = cells.subject
        if subject is None or self._is_open or not self._is_nameable(subject):
            return cells.colours

        def may_stay(name: int) -> bool:
            return self._is_parameter(name) and not is_reference(name)

        low = cells.low and facts.lower(cells.low, may_stay)
        high = cells.high and facts.upper(cells.high, may_stay)
        if cells.array != subject and not high:  # Only the code's own name has a known length.
            return cells.colours
        low = ZERO if low is None or (not low.linear and low.constant < 0) else low
        return Item(says, subject, (low, high or Term.of(subject)))

    def exits(self, when: When) -> dict[Event, Arrival]:
        found, result = {}, self._buffers.numbers.named_result(self._body)
        for event, trail in self.trails.items():
            cells = Cutter(event.started, self.colours).cells
            if when is When.RETURNED and type(event.at) is ir.Return:
                meanings = {result: event.operands[0].meaning(result)} if result else {}
                found[event] = Arrival(trail.before, event.started, meanings, cells)
            elif when is When.THROWN and event.escapes and trail.failing and trail.failing.holes:
                found[event] = Arrival(
                    self._without_null(trail.failing, trail), event.started, {}, cells
                )
        return found

    def _failures(self, exits: Mapping[Event, Arrival]) -> dict[Site, tuple[Body, int]]:
        """A call tells more than an array access, and that more than the write's own failure."""
        found: dict[Site, tuple[Body, int]] = {}
        own: dict[Site, tuple[Body, int]] = {}
        for event in sorted(exits, key=lambda each: type(each.at) is not ir.Invoke):
            inner = self._buffers.summaries[event.inner.body].failures if event.inner else {}
            for origin in frozenset().union(*exits[event].state.holes.values()):
                at = inner.get(origin, (self._body, event.offset))
                (own if at == origin[:2] else found).setdefault(origin, at)
        return own | found

    def _leave(self) -> None:
        if not self._buffers.active:
            return
        self.summary.writes = dict.fromkeys(outermost(self.summary.writes))
        takes_commands = self._scope.takes_commands(self._body)

        def has_array(named: int) -> bool:
            return named == APDU and takes_commands if self._is_open else self._is_nameable(named)

        for when, why in ((When.RETURNED, Why.RETURNS), (When.THROWN, Why.FAILS)):
            exits, holes = self.exits(when), dict[Item, Sites]()
            failures = self._failures(exits) if when is When.THROWN else {}
            self.summary.failures |= failures
            for event, way in exits.items():
                meeting = Meeting(has_array, self._is_parameter)
                ways = [way._replace(meanings=_numbers(way.meanings))]
                holes = dict(meeting.holes(ways, holes, are_all=not holes))
                for hole, origins, facts in meeting.lost:
                    for origin in origins:
                        how = Exposure(why, *failures.get(origin, (self._body, event.offset)))
                        self._buffers.expose(frozenset({origin}), how.of(hole, facts))
            if self._is_open and holes:
                whole = Item(Says.HOLE, APDU, (ZERO, Term.of(APDU)))
                holes = dict(with_hole({}, whole, frozenset().union(*holes.values())))
            self.summary.holes |= {hole._replace(when=when): each for hole, each in holes.items()}
            if when is When.RETURNED and exits and not self._is_open:
                ways = [way._replace(meanings=_numbers(way.meanings)) for way in exits.values()]
                promised = self._model.summary.cleans if self._model else ()
                known = (each._replace(when=When.ALWAYS) for each in promised)
                known = (each for each in known if has_array(each.symbol))
                cleans = Meeting(has_array, self._is_parameter).cleans(
                    ways, self.method.blocks[0].facts, (), known
                )
                self.summary.cleans = [each._replace(when=when) for each in cleans]
        if self._is_open and not takes_commands:
            self._buffers.expose(self.summary.hides_reply, Exposure(Why.LATE, self._body, 0))


def _is_placed(facts: Facts, low: Term) -> bool:
    """Whether a key is known to start after the header, or to have been moved over it."""
    return facts.is_below(AFTER_HEADER, low) or facts.is_below(low.moved(1), AFTER_HEADER)


def _numbers(meanings: Mapping[int, Term | None]) -> dict[int, Term | None]:
    return {name: term for name, term in meanings.items() if not is_reference(name)}
